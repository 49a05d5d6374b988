//! Finds a scene's rooms by looking around from points above its surfaces.

use crate::{
    sequence::{any_direction, chance, hash, points},
    world::{Tracer, World},
};
use glam::{Vec2, Vec3A};
use moodroom_assets::Aabb;
use rayon::prelude::*;

const LOOKOUTS: u32 = 128;
const RAYS: u32 = 256;
/// The parallel rays that are sent across a room toward each of its walls.
const RAYS_ACROSS: u32 = 128;
const MAX_ROOMS: usize = 8;
/// The share of a lookout's rays that must meet the front of a surface.
const ENCLOSED: f32 = 0.75;
/// A place that lacks a wall and sees this share of sky is out of doors.
const OPEN_SKY: f32 = 0.2;
/// In metres. A narrower space is furniture, unless the whole scene is that small.
pub const NARROWEST: f32 = 1.5;
/// A room's box reaches this share of its shortest side into its walls, so that they lie inside.
const MARGIN: f32 = 0.02;

#[derive(Clone, Copy)]
pub struct Room {
    /// An open place near its middle.
    pub lookout: Vec3A,
    pub bounds: Aabb,
    /// The geometric mean of the distance to what is seen from the lookout.
    openness: f32,
}

/// The most spacious first; none in a scene that is all outdoors.
pub fn find_rooms(world: &World) -> Vec<Room> {
    let look = |tracer: &mut Tracer, index: u32| {
        // Alternately by triangle and by object, since a room's walls may be a few triangles among millions.
        let pick = |count: usize, salt: u32| (chance(hash(index) ^ salt) * count as f32) as u32;
        let instance = world.instances.get(pick(world.instances.len(), 1) as usize)?;
        let of_object = instance.first_triangle + pick(instance.triangle_count(), 2);
        let point = world.point([of_object, pick(world.triangle_count(), 3)][index as usize % 2], [0.3; 2]);
        let origin = point.position() + point.face() * point.clearance();
        let opposite = tracer.nearest_solid(origin, point.face(), f32::MAX)?;
        let first = Room::seen_from(tracer, origin + point.face() * opposite.distance / 2.0)?;
        let from_middle = Room::seen_from(tracer, first.bounds.centre().into());
        let room = from_middle.filter(|room| room.openness > first.openness).unwrap_or(first);
        (!room.is_outdoors(tracer)).then_some(room)
    };
    let mut seen: Vec<Room> = (0..LOOKOUTS).into_par_iter().map_init(|| world.tracer(), look).flatten().collect();
    seen.sort_by(|a, b| b.openness.total_cmp(&a.openness));

    let narrowest = NARROWEST.min(world.bounds.size().max_element() / 5.0);
    let mut rooms: Vec<Room> = Vec::new();
    for room in seen.into_iter().filter(|room| room.bounds.size().min_element() > narrowest) {
        let is_new = |room: &Room| !rooms.iter().any(|known| known.holds(room) || room.holds(known));
        if rooms.len() < MAX_ROOMS && is_new(&room) {
            rooms.extend(Some(room.past_screens(&mut world.tracer())).filter(is_new));
        }
    }
    rooms
}

impl Room {
    fn holds(&self, other: &Room) -> bool {
        self.bounds.contains(other.lookout.into())
    }

    /// A nook at the foot of an outer wall is enclosed enough to pass for a room, but the middle of its box is not.
    fn is_outdoors(&self, tracer: &mut Tracer) -> bool {
        let (middle, size) = (self.bounds.centre().into(), Vec3A::from(self.bounds.size()));
        let mut sides = [Vec3A::X, Vec3A::NEG_X, Vec3A::Z, Vec3A::NEG_Z].into_iter();
        let lacks_wall = sides.any(|side| tracer.nearest(middle, side, side.abs().dot(size)).is_none());
        let escapes = |&toward: &Vec3A| tracer.nearest(middle, toward, f32::MAX).is_none();
        lacks_wall && points(0, RAYS, 0).map(any_direction).filter(escapes).count() as f32 > OPEN_SKY * RAYS as f32
    }

    /// From close by, a screen or a cupboard passes for a wall. Parallel rays tell them apart: a wall stops most.
    fn past_screens(self, tracer: &mut Tracer) -> Self {
        let (mut bounds, size) = (self.bounds, self.bounds.size());
        let margin = MARGIN * size.min_element();
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let toward = Vec3A::AXES[axis] * sign;
            let distance = |point: Vec2| {
                let mut origin = self.lookout;
                for (across, share) in [((axis + 1) % 3, point.x), ((axis + 2) % 3, point.y)] {
                    origin[across] = self.bounds.min[across] + size[across] * share;
                }
                tracer.nearest(origin, toward, f32::MAX).filter(|hit| !hit.is_back).map(|hit| hit.distance)
            };
            let mut distances: Vec<f32> = points(0, RAYS_ACROSS, 0).filter_map(distance).collect();
            distances.sort_unstable_by(f32::total_cmp);
            // Where most rays leave, as under an open roof, the rest say nothing of a wall.
            if distances.len() > RAYS_ACROSS as usize / 2 {
                let wall = self.lookout + toward * (distances[distances.len() / 2] + margin);
                bounds = bounds.union(Aabb::around([wall.into()]));
            }
        }
        Self { bounds, ..self }
    }

    fn seen_from(tracer: &mut Tracer, lookout: Vec3A) -> Option<Self> {
        // For each side of the box, how far away the surfaces that face the lookout from there are.
        let mut walls: [Vec<f32>; 6] = Default::default();
        let (mut seen, mut fronts, mut log_distances) = (Aabb::around([lookout.into()]), 0.0, 0.0);
        for toward in points(0, RAYS, 0).map(any_direction) {
            let Some(hit) = tracer.nearest(lookout, toward, f32::MAX).filter(|hit| !hit.is_back) else { continue };
            let (offset, face) = (toward * hit.distance, tracer.world.point_of(&hit).face());
            let axis = face.abs().max_position();
            if offset[axis] * face[axis] < 0.0 {
                walls[2 * axis + usize::from(offset[axis] > 0.0)].push(offset[axis].abs());
            }
            seen = seen.union(Aabb::around([(lookout + offset).into()]));
            fronts += 1.0;
            log_distances += hit.distance.ln();
        }
        if fronts < ENCLOSED * RAYS as f32 {
            return None;
        }
        // The upper quartile looks past furniture, yet not out of the windows.
        let walls = walls.map(|mut distances| {
            distances.sort_unstable_by(f32::total_cmp);
            distances.get(distances.len() * 3 / 4).copied().unwrap_or(f32::INFINITY)
        });
        let [below, above] = [0, 1].map(|side| Vec3A::new(walls[side], walls[2 + side], walls[4 + side]));
        let bounds = Aabb { min: seen.min.max((lookout - below).into()), max: seen.max.min((lookout + above).into()) };
        let bounds = bounds.grown(MARGIN * bounds.size().min_element());
        Some(Self { lookout, bounds, openness: (log_distances / fronts).exp() })
    }
}
