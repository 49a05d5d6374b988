//! What the inspector shows.

use super::Editor;
use crate::place::{bounds_of, parts_of};
use glam::{Affine3A, Vec3};
use moodroom_assets::{
    Aabb, Grading, Material, MaterialId, Scene, Sun,
    scene_file::{Address, Entry, Override},
};
use std::sync::Arc;

/// More lamps than this are not marked in the view.
const MOST_LAMPS: usize = 200;

/// The inspector's face.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspector {
    /// The name of the scene's file.
    pub title: String,
    /// Whether its files say what it shows.
    pub is_saved: bool,
    /// Whether orders are still being carried out.
    pub is_busy: bool,
    /// Whether there is a step to undo.
    pub can_undo: bool,
    /// Whether there is one to redo.
    pub can_redo: bool,
    /// Whether it is the built-in studio or a model, and differs from its original.
    pub has_original: bool,
    /// Whether edits were set aside.
    pub has_aside: bool,
    /// Why the files on disk make no scene.
    pub fault: Option<String>,
    /// The scene's topmost things, each with its name.
    pub entries: Vec<(String, Address)>,
    /// The thing that is picked.
    pub selection: Option<Selection>,
    /// Where the lamps are, in world space.
    pub lamps: Vec<Vec3>,
    /// The sun, if there is one.
    pub sun: Option<Sun>,
    /// The scene's own grading.
    pub grading: Grading,
    /// The materials that the file defines, with their handles in the running scene.
    pub materials: Vec<(MaterialId, Material)>,
}

/// The thing that is picked.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// Which it is.
    pub address: Address,
    /// How it stands.
    pub entry: Entry,
    /// The name of what it lies within.
    pub holder: Option<String>,
    /// Those in it, and in all within it.
    pub overrides: Vec<Override>,
    /// The names of the materials that it shows.
    pub materials: Vec<String>,
    /// The box around its object, in that object's space, if there is anything to see.
    pub bounds: Option<Aabb>,
    /// Where that space is.
    pub world_from_object: Affine3A,
    /// Where its arrows start, in world space.
    pub pivot: Vec3,
    /// Where the space of its `at` is in the running scene.
    pub(super) world_from_holder: Affine3A,
}

impl Selection {
    /// How long its arrows are, so that they look the same size from any `eye`.
    pub fn arrow_length(&self, eye: Vec3) -> f32 {
        const RADIANS: f32 = 0.13;
        RADIANS * self.pivot.distance(eye)
    }
}

impl Editor {
    pub fn face(&self, scene: &Scene) -> Arc<Inspector> {
        let (file, source) = (&self.file, self.file.source());
        let material = |(_, id)| {
            let id = self.mirror.running_material(id)?;
            Some((id, scene.material(id)?.clone()))
        };
        let lamps = scene.lights().filter_map(|id| Some(scene.world_from_object(id)?.translation.into()));
        let face = || Inspector {
            title: source.model().unwrap_or(source.path()).file_name().unwrap_or_default().to_string_lossy().into(),
            is_saved: self.unsaved().is_empty(),
            is_busy: !self.queue.is_empty(),
            can_undo: !self.undo.is_empty(),
            can_redo: !self.redo.is_empty(),
            has_original: source.originals().iter().any(|(path, text)| file.texts().get(path) != Some(text)),
            has_aside: self.aside.latest().is_some(),
            fault: self.fault.clone(),
            entries: file.entries(),
            selection: self.selection.as_ref().and_then(|address| self.describe(address, scene)),
            lamps: lamps.take(MOST_LAMPS).collect(),
            sun: scene.daylight().0.or(scene.lighting().sun),
            grading: *scene.grading(),
            materials: file.materials().filter_map(material).collect(),
        };
        self.face.get_or_init(|| face().into()).clone()
    }

    pub(super) fn describe(&self, address: &Address, scene: &Scene) -> Option<Selection> {
        let mut entry = self.file.entry(address)?;
        let (written, object) = (self.file.scene(), entry.object?);
        // The studio may have moved or scaled the whole scene to suit the visitor.
        let root = std::iter::successors(Some(object), |&id| written.object(id)?.parent).last()?;
        let parent = scene.object(self.mirror.running(root)?)?.parent;
        let world_from_file = parent.and_then(|parent| scene.world_from_object(parent)).unwrap_or_default();

        let file_from_object = written.world_from_object(object)?;
        let parts = parts_of(written, object);
        let bounds = bounds_of(written, &parts, file_from_object.inverse()).filter(|bounds| bounds.size().is_finite());
        let mut materials =
            Vec::from_iter(parts.iter().filter_map(|&id| Some(written.placed(id)?.material.name.clone())));
        materials.sort();
        materials.dedup();

        let (mut world_from_object, world_from_holder) =
            (world_from_file * file_from_object, world_from_file * entry.world_from_holder);
        let is_whole = self.file.address_of(object) == Some(address);
        if let Some((_, at)) = self.queue.destination().filter(|&(moved, _)| moved == address) {
            let shift = world_from_holder.transform_vector3(at - std::mem::replace(&mut entry.at, at));
            if is_whole {
                world_from_object = Affine3A::from_translation(shift) * world_from_object;
            }
        }
        let middle = bounds.filter(|_| is_whole).map(|bounds| bounds.centre());
        Some(Selection {
            address: address.clone(),
            holder: entry.holder.as_ref().and_then(|holder| self.file.entry(holder)).map(|holder| holder.name),
            overrides: self.file.overrides(address),
            pivot: middle
                .map_or(world_from_holder.transform_point3(entry.at), |it| world_from_object.transform_point3(it)),
            entry,
            materials,
            bounds,
            world_from_object,
            world_from_holder,
        })
    }
}
