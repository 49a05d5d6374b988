//! Grass that a room's unbroken walls hide from everywhere inside it.

use glam::Vec3;
use moodroom_assets::{Aabb, Alpha, ObjectId, Picker, Ray, Scene};

/// Metres: between the rays that look for an opening, how far inside the room's box they start, and how far they go.
const SPACING: f32 = 0.15;
const INSET: f32 = 0.2;
const THROUGH: f32 = 0.8;
/// A side that would take more rays is held to be open.
const MOST_RAYS: f32 = 20_000.0;

/// The room that the eye is in, and the cells that are hidden meanwhile.
#[derive(Clone, Debug, Default)]
pub struct Shelter {
    room: Option<Aabb>,
    hidden: Vec<ObjectId>,
}

impl Shelter {
    /// Edits the scene only as the eye enters or leaves a room.
    pub fn follow(&mut self, scene: &mut Scene, picker: &Picker, eye: Vec3, meadows: &[ObjectId]) {
        let mut rooms = scene.reflection_probes().iter().map(|probe| probe.bounds.grown(-INSET));
        let room = rooms.find(|room| room.contains(eye));
        if room == std::mem::replace(&mut self.room, room) {
            return;
        }
        self.hidden.drain(..).for_each(|cell| scene.edit(cell, |it| it.visible = true));
        let Some(room) = room else { return };
        let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let open = Vec::from_iter(sides.filter(|&outward| !is_closed(scene, picker, room, outward)));
        let furthest = |bounds: &Aabb, outward: Vec3| bounds.min.dot(outward).max(bounds.max.dot(outward));
        // A line of sight leaves by one of the open sides, so all that it meets lies beyond that side.
        let is_hidden = |&cell: &ObjectId| {
            let Some((cell, ornament)) = scene.drawn(cell).and_then(|it| Some((it, it.shape.ornament?))) else {
                return false;
            };
            let bounds = ornament.bounds.transformed(&cell.world_from_object);
            let gap = (bounds.min - room.max).max(room.min - bounds.max).max(Vec3::ZERO).length();
            let is_beyond = |&outward: &Vec3| furthest(&bounds, outward) > furthest(&room, outward);
            gap > 0.0 && gap <= ornament.drawn_within && !open.iter().any(is_beyond)
        };
        self.hidden = meadows.iter().flat_map(|&meadow| scene.children(meadow)).filter(is_hidden).collect();
        self.hidden.iter().for_each(|&cell| scene.edit(cell, |it| it.visible = false));
    }
}

/// Whether something still and opaque lies behind all of one side of a box.
fn is_closed(scene: &Scene, picker: &Picker, room: Aabb, outward: Vec3) -> bool {
    let is_wall = |id| {
        scene
            .placed(id)
            .is_some_and(|it| !it.movable && it.material.alpha == Alpha::Opaque && it.material.transmission == 0.0)
    };
    let span = room.size() * (1.0 - outward.abs());
    let (corner, steps) = (room.min + room.size() * outward.max(Vec3::ZERO), (span / SPACING).ceil());
    let counts = (steps + 1.0).as_uvec3();
    let is_stopped = |index: u32| {
        let step = glam::uvec3(index % counts.x, index / counts.x % counts.y, index / (counts.x * counts.y));
        let origin = corner + span * step.as_vec3() / steps.max(Vec3::ONE);
        picker.cast_where(Ray { origin, direction: outward }, THROUGH, is_wall).is_some()
    };
    (steps + 1.0).element_product() <= MOST_RAYS && (0..counts.element_product()).all(is_stopped)
}
