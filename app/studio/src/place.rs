//! Somewhere to walk: the built-in room, or any scene.

mod arrival;
mod fitting;
mod survey;

use crate::{Brush, Event, Room};
use arrival::find_start;
use glam::Affine3A;
use moodroom_assets::{
    Aabb, Area, BakedLight, Camera, NavOptions, ObjectId, Picker, Scene,
    scene_file::{SceneError, SceneFile},
};
use moodroom_scenery::Garden;
use std::path::{Path, PathBuf};

/// A scene, and what in it can be used.
#[derive(Default)]
pub struct Place {
    /// What is there.
    pub scene: Scene,
    /// The file that it was read from.
    pub file: Option<PathBuf>,
    /// The reading that `scene` began as a clone of. With one, the place follows its files and can be edited.
    pub source: Option<SceneFile>,
    /// Why the edits that were saved of it cannot be used.
    pub fault: Option<SceneError>,
    /// The visitor's eyes on arrival. Left out, somewhere with room to stand and a view is found.
    pub start: Option<Camera>,
    /// A flat rectangle in its object's xy plane, facing +z and unscaled.
    pub canvas: Option<ObjectId>,
    /// What can be picked up to set the colour. The first paints until one is.
    pub brushes: Vec<Brush>,
    /// The parent of the music player's parts.
    pub player: Option<ObjectId>,
    /// The object on whose unit square, which faces +z, finished paintings hang.
    pub gallery: Option<ObjectId>,
    /// Shown until a bake has given its first light.
    pub rough_light: Option<BakedLight>,
    /// Where one can sit down.
    pub seats: Vec<Seat>,
    /// Where one cannot walk. Nor can one on a shape whose name, or whose material's, ends in the word "water".
    pub unwalkable: Vec<Area>,
    /// The grass and the water that were added to `scene`.
    pub garden: Garden,
}

/// Somewhere to sit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    /// What is aimed at to sit down, with its descendants.
    pub object: ObjectId,
    /// The origin is the middle of the cushion's top, and the sitter faces +z.
    pub world_from_seat: Affine3A,
}

impl Place {
    /// The scene files, models, buffers and pictures that reading it led to.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.source.iter().flat_map(|file| file.stamps().paths()).chain(self.scene.files().iter().map(|path| &**path))
    }

    /// Readies the place for a visitor, and gives a picker that has followed it and where they start. A bare model is
    /// brought to their size, and lit if it is dark; a place that someone has laid out is left as it is.
    pub(crate) fn receive(&mut self, is_baked: bool, events: &mut Vec<Event>) -> (Picker, Camera) {
        let mut picker = Picker::new(&self.scene);
        picker.build_all();
        if let Some(start) = self.start {
            return (picker, start);
        }
        let extension = self.file.as_ref().and_then(|file| file.extension());
        let is_bare = !extension.is_some_and(|it| it.eq_ignore_ascii_case("toml"))
            && self.seats.is_empty()
            && self.unwalkable.is_empty();
        let scale = if is_bare { fitting::fit(&mut self.scene, &mut picker) } else { 1.0 };
        if scale != 1.0 {
            events.push(Event::notice(format!("to suit a visitor, the model is shown at {scale} times its size")));
        }
        let start = find_start(&self.scene, &picker, &self.unwalkable);
        if is_bare && is_baked && fitting::light_if_dark(&mut self.scene, &picker, start.eye()) {
            events.push(Event::notice("no light gets in here, so a lamp was hung"));
        }
        (picker, start)
    }
}

impl From<Room> for Place {
    fn from(
        Room { scene, start, canvas, brushes, player, rough_light, gallery, seats, unwalkable, garden }: Room,
    ) -> Self {
        Self {
            scene,
            start: Some(start),
            canvas: Some(canvas),
            brushes,
            player: Some(player),
            rough_light: Some(rough_light),
            gallery: Some(gallery),
            seats,
            unwalkable,
            garden,
            ..Self::default()
        }
    }
}

impl From<Scene> for Place {
    fn from(scene: Scene) -> Self {
        Self { scene, ..Self::default() }
    }
}

/// What a visitor keeps off in a scene.
pub(crate) fn rules(scene: &Scene, unwalkable: &[Area]) -> NavOptions {
    let water = scene.shapes().map(|placed| placed.id).filter(|&id| is_water(scene, id)).collect();
    NavOptions { unwalkable: unwalkable.into(), water, ..NavOptions::default() }
}

/// "Pool_Water.001" and "DeepWater" are, and "water tower" and "breakwater" are not.
pub(crate) fn is_water(scene: &Scene, id: ObjectId) -> bool {
    let says_so = |name: &str| {
        let name = name.trim_end_matches(|letter: char| !letter.is_alphabetic());
        let last_word = name.rsplit(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
        last_word.eq_ignore_ascii_case("water") || last_word.ends_with("Water")
    };
    scene
        .placed(id)
        .zip(scene.object(id))
        .is_some_and(|(it, object)| says_so(&it.material.name) || says_so(&object.name))
}

/// The box around the shapes among some objects, in a space of the caller's choice.
pub(crate) fn bounds_of(scene: &Scene, parts: &[ObjectId], space_from_world: Affine3A) -> Option<Aabb> {
    let shapes = parts.iter().filter_map(|&part| scene.placed(part));
    shapes.map(|it| it.mesh.bounds().transformed(&(space_from_world * it.world_from_object))).reduce(Aabb::union)
}

/// An object and all its descendants.
pub(crate) fn parts_of(scene: &Scene, root: ObjectId) -> Vec<ObjectId> {
    std::iter::once(root).chain(scene.children(root).flat_map(|child| parts_of(scene, child))).collect()
}
