//! Somewhere to walk: the built-in room, or any scene.

mod arrival;

use crate::{Brush, Room};
pub(crate) use arrival::find_start;
use moodroom_assets::{BakedLight, Camera, ObjectId, Scene};

/// A scene, and what in it can be used.
pub struct Place {
    /// What is there.
    pub scene: Scene,
    /// The visitor's eyes on arrival. Left out, somewhere with room to stand and a view is found.
    pub start: Option<Camera>,
    /// A flat rectangle in its object's xy plane, facing +z and unscaled.
    pub canvas: Option<ObjectId>,
    /// What can be picked up to set the colour. The first paints until one is.
    pub brushes: Vec<Brush>,
    /// The parent of the music player's parts.
    pub player: Option<ObjectId>,
    /// Shown until a bake has given its first light.
    pub rough_light: Option<BakedLight>,
}

impl From<Room> for Place {
    fn from(Room { scene, start, canvas, brushes, player, rough_light }: Room) -> Self {
        Self {
            scene,
            start: Some(start),
            canvas: Some(canvas),
            brushes,
            player: Some(player),
            rough_light: Some(rough_light),
        }
    }
}

impl From<Scene> for Place {
    fn from(scene: Scene) -> Self {
        Self { scene, start: None, canvas: None, brushes: Vec::new(), player: None, rough_light: None }
    }
}

/// An object and all its descendants.
pub(crate) fn parts_of(scene: &Scene, root: ObjectId) -> Vec<ObjectId> {
    std::iter::once(root).chain(scene.children(root).flat_map(|child| parts_of(scene, child))).collect()
}
