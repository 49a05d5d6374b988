//! Grass and trees that a room's unbroken walls hide from an eye inside it.

use glam::{Affine3A, Vec3};
use moodroom_assets::{Aabb, Alpha, Object, ObjectId, Ornament, Picker, Ray, Scene};

/// Metres: between the rays that look for an opening, how far inside the room's box they start, and how far they go.
const SPACING: f32 = 0.15;
const INSET: f32 = 0.2;
const THROUGH: f32 = 0.8;
/// A side that would take more rays is held to be open.
const MOST_RAYS: f32 = 20_000.0;
/// The sine of the elevation below which shadows are taken to grow no longer.
const LOWEST_SUN: f32 = 0.01;
/// Metres: how far the eye may go before grass is judged again, and the least that it is from a wall.
const STRAY: f32 = 0.4;
const HAIR: f32 = 1e-4;

/// The room that the eye is in, and the ornaments around it.
#[derive(Clone, Debug, Default)]
pub struct Shelter {
    room: Option<Room>,
    around: Vec<Scenery>,
    /// What they were last shown for: the box that the eye is in, and the direction of the sun.
    shown_for: Option<(Aabb, Vec3)>,
}

#[derive(Clone, Debug)]
struct Room {
    bounds: Aabb,
    /// The outward normals of its sides that have an opening.
    open: Vec<Vec3>,
}

#[derive(Clone, Debug)]
struct Scenery {
    id: ObjectId,
    /// In world space.
    bounds: Aabb,
    drawn_within: f32,
    casts_shadow: bool,
}

impl Shelter {
    /// It leaves alone what is neither in one of the `meadows` nor casts a shadow, such as a label.
    pub fn follow(&mut self, scene: &mut Scene, picker: &Picker, eye: Vec3, meadows: &[ObjectId]) {
        let mut rooms = scene.reflection_probes().iter().map(|probe| probe.bounds.grown(-INSET));
        let bounds = rooms.find(|room| room.contains(eye));
        if bounds != self.room.as_ref().map(|room| room.bounds) {
            self.leave(scene);
            bounds.into_iter().for_each(|bounds| self.enter(scene, picker, bounds, meadows));
        }
        let (Some(room), toward_sun) = (&self.room, scene.daylight().0.map_or(Vec3::Y, |sun| sun.toward)) else {
            return;
        };
        if self.shown_for.is_some_and(|(stand, sun)| stand.contains(eye) && sun == toward_sun) {
            return;
        }
        let stand = Aabb { min: room.bounds.min.max(eye - STRAY), max: room.bounds.max.min(eye + STRAY) };
        self.shown_for = Some((stand, toward_sun));
        for it in &self.around {
            // A shadow is taken to fall no lower than its caster's foot, or the room's floor.
            let height = it.bounds.max.y - room.bounds.min.y.min(it.bounds.min.y);
            let fall = -toward_sun.with_y(0.0) * height / toward_sun.y.max(LOWEST_SUN);
            let with_shadow = it.bounds.union(it.bounds.transformed(&Affine3A::from_translation(fall)));
            // Casters stay the same all over the room, or shadow maps would be drawn again at every step.
            let (eyes, bounds) = if it.casts_shadow { (&room.bounds, &with_shadow) } else { (&stand, &it.bounds) };
            it.show(scene, room.may_show(bounds, eyes));
        }
    }

    /// Has all of them drawn again.
    pub fn leave(&mut self, scene: &mut Scene) {
        std::mem::take(self).around.iter().for_each(|it| it.show(scene, true));
    }

    fn enter(&mut self, scene: &Scene, picker: &Picker, room: Aabb, meadows: &[ObjectId]) {
        let scenery = |(id, object): (ObjectId, &Object)| {
            let (placed, shape) = (scene.drawn(id)?, object.as_shape()?);
            let Ornament { bounds, drawn_within } = shape.ornament?;
            let (bounds, casts_shadow) = (bounds.transformed(&placed.world_from_object), shape.casts_shadow);
            let is_scenery = !placed.movable && (casts_shadow || object.parent.is_some_and(|it| meadows.contains(&it)));
            let is_in_reach = gap(&bounds, &room) <= drawn_within;
            (is_scenery && is_in_reach).then_some(Scenery { id, bounds, drawn_within, casts_shadow })
        };
        self.around = scene.objects().filter_map(scenery).collect();
        let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let open = sides.filter(|&side| !is_closed(scene, picker, room, side)).collect();
        self.room = Some(Room { bounds: room, open });
    }
}

impl Room {
    /// Whether a box is in the room, or a line to it from one of the `eyes` leaves by an open side.
    fn may_show(&self, bounds: &Aabb, eyes: &Aabb) -> bool {
        let (ends, eyes) = (bounds.corners(), eyes.corners());
        let is_through = |&side: &Vec3| {
            let wall = self.bounds.min.dot(side).max(self.bounds.max.dot(side));
            // Where such lines cross the side's plane, those between corners are the outermost.
            let crossing = |eye: Vec3, end: Vec3| {
                let (before, beyond) = ((wall - eye.dot(side)).max(HAIR), (end.dot(side) - wall).max(0.0));
                eye.lerp(end, before / (before + beyond))
            };
            let crossings = || Aabb::around(eyes.iter().flat_map(|&eye| ends.map(|end| crossing(eye, end))));
            ends.iter().any(|end| end.dot(side) > wall) && gap(&crossings(), &self.bounds.grown(INSET)) == 0.0
        };
        gap(bounds, &self.bounds) == 0.0 || self.open.iter().any(is_through)
    }
}

impl Scenery {
    /// By its reach, since whether it is visible is for the scene's owner to say.
    fn show(&self, scene: &mut Scene, is_shown: bool) {
        let drawn_within = if is_shown { self.drawn_within } else { 0.0 };
        let now = scene.object(self.id).and_then(|object| object.as_shape()?.ornament);
        if let Some(now) = now.filter(|now| now.drawn_within != drawn_within) {
            let ornament = Some(Ornament { drawn_within, ..now });
            scene.edit(self.id, |object| object.as_shape_mut().into_iter().for_each(|shape| shape.ornament = ornament));
        }
    }
}

fn gap(one: &Aabb, other: &Aabb) -> f32 {
    (one.min - other.max).max(other.min - one.max).max(Vec3::ZERO).length()
}

/// Whether something still and opaque lies behind all of one side of a box.
fn is_closed(scene: &Scene, picker: &Picker, room: Aabb, outward: Vec3) -> bool {
    let is_wall = |id| {
        scene
            .placed(id)
            .is_some_and(|it| !it.movable && it.material.alpha == Alpha::Opaque && it.material.transmission == 0.0)
    };
    // The rays reach nearly to the side's edges, where a clerestory would be.
    let rim = (1.0 - outward.abs()) * (INSET - SPACING / 2.0);
    let span = room.size() * (1.0 - outward.abs()) + 2.0 * rim;
    let (corner, steps) = (room.min - rim + room.size() * outward.max(Vec3::ZERO), (span / SPACING).ceil());
    let counts = (steps + 1.0).as_uvec3();
    let is_stopped = |index: u32| {
        let step = glam::uvec3(index % counts.x, index / counts.x % counts.y, index / (counts.x * counts.y));
        let origin = corner + span * step.as_vec3() / steps.max(Vec3::ONE);
        picker.cast_where(Ray { origin, direction: outward }, THROUGH, is_wall).is_some()
    };
    (steps + 1.0).element_product() <= MOST_RAYS && (0..counts.element_product()).all(is_stopped)
}
