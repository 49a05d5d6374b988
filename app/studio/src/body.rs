//! Where a standing person fits: an upright cylinder, from above the highest step to the top of the head.

use glam::{Vec2, Vec3, Vec3Swizzles};
use moodroom_assets::{Aabb, Hit, NavOptions, ObjectId, Picker, Ray};
use std::collections::BTreeSet;

/// All in metres.
pub(crate) const EYE_HEIGHT: f32 = 1.6;
/// From the eyes to the top of the head.
pub(crate) const BROW: f32 = 0.1;
/// The floor is felt for this far around the feet too, to bridge cracks and to find a stair early.
const STANCE: f32 = 0.12;
/// An overlap this small counts as touching.
const SKIN: f32 = 1e-3;
/// A floor that is less than this above water is awash.
const FREEBOARD: f32 = 0.02;
/// Pushes that may be needed to settle in a corner.
const PUSHES: usize = 4;
/// Surfaces overhead that are tried as the top of something around the body.
const LIDS: usize = 8;
/// Radians by which a move is turned, one after another, to slide along the edge of a floor.
const SWERVES: [f32; 6] = [0.4, -0.4, 0.8, -0.8, 1.25, -1.25];

/// A body among a scene's surfaces.
#[derive(Clone, Copy)]
pub(crate) struct Body<'a> {
    pub picker: &'a Picker,
    /// Its size and what it keeps off, which the navigation mesh goes by too.
    pub rules: &'a NavOptions,
}

impl Body<'_> {
    /// Where the feet end up after a move that is well under the radius, so that it cannot jump a wall. They slide
    /// along what is in the way and along the floor's edge. No step is taken that could not be taken back.
    pub fn step(&self, feet: Vec3, by: Vec2) -> Vec3 {
        let swerves = SWERVES.into_iter().map(|angle| Vec2::from_angle(angle).rotate(by) * angle.cos());
        std::iter::once(by).chain(swerves).find_map(|by| self.slide(feet, by)).unwrap_or(feet)
    }

    /// `None` if the move leaves the floor.
    fn slide(&self, feet: Vec3, by: Vec2) -> Option<Vec3> {
        let mut place = feet.xz() + by;
        for _ in 0..PUSHES {
            let next = self.floor_near(Vec3::new(place.x, feet.y, place.y))?;
            let overlap = self.overlap(next);
            // One who starts inside something may always get out of it.
            if overlap.length() <= SKIN || overlap.length() < self.overlap(feet).length() - SKIN {
                return Some(if self.has_headroom(next) || !self.has_headroom(feet) { next } else { feet });
            }
            place += overlap;
            if place.distance(feet.xz()) > by.length() + SKIN {
                break;
            }
        }
        Some(feet)
    }

    /// Whether it can stand here, at most leaning on something.
    pub fn fits(&self, feet: Vec3) -> bool {
        self.overlap(feet).length() <= 2.0 * SKIN && self.has_headroom(feet)
    }

    /// The shapes that it is inside of, whatever else is in there with it.
    pub fn enclosures(&self, feet: Vec3) -> BTreeSet<ObjectId> {
        let knees = feet + Vec3::Y * self.rules.step;
        let above = |at: Vec3| self.cast(Ray { origin: at + Vec3::Y * SKIN, direction: Vec3::Y }, f32::INFINITY);
        let overhead = std::iter::successors(above(knees), |hit| above(hit.position)).take(LIDS);
        overhead
            .filter(|hit| !hit.front)
            .filter_map(|lid| self.picker.enclosure(knees, |id| id == lid.object))
            .collect()
    }

    /// A ceiling or a table top may cut through the body with all its edges out of reach.
    fn has_headroom(&self, feet: Vec3) -> bool {
        let spine = Ray { origin: feet + Vec3::Y * self.rules.step, direction: Vec3::Y };
        self.cast(spine, self.rules.height - self.rules.step).is_none()
    }

    /// The first thing along a ray that it does not carry.
    pub fn cast(&self, ray: Ray, reach: f32) -> Option<Hit> {
        self.picker.cast_where(ray, reach, |id| self.feels(id))
    }

    /// The height of the first surface within `depth` under `from`, if it is level enough to stand on.
    pub fn floor_under(&self, from: Vec3, depth: f32) -> Option<f32> {
        let hit = self.cast(Ray { origin: from, direction: Vec3::NEG_Y }, depth);
        let floor = hit.filter(|hit| hit.normal.y >= self.rules.level_enough).map(|hit| hit.position.y);
        let ground = self.rules.ground.filter(|ground| (0.0..=depth).contains(&(from.y - ground)));
        floor.into_iter().chain(ground).reduce(f32::max)
    }

    /// The feet, moved up or down by at most a step to rest on a floor that may be walked on.
    pub fn floor_near(&self, feet: Vec3) -> Option<Vec3> {
        let (mut floor, step) = (None::<f32>, self.rules.step);
        for toe in [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| feet + way * STANCE) {
            let found = self.floor_under(toe + Vec3::Y * step, 2.0 * step);
            if found.is_some_and(|height| self.is_barred(toe.with_y(height))) {
                return None;
            }
            floor = floor.into_iter().chain(found).reduce(f32::max);
        }
        floor.map(|floor| feet.with_y(floor))
    }

    fn is_barred(&self, floor: Vec3) -> bool {
        let NavOptions { unwalkable, water, .. } = self.rules;
        let sounding = Ray { origin: floor + Vec3::Y * FREEBOARD, direction: Vec3::NEG_Y };
        unwalkable.iter().any(|area| area.contains(floor))
            || !water.is_empty()
                && self.picker.cast_where(sounding, 2.0 * FREEBOARD, |id| water.contains(&id)).is_some()
    }

    /// The box around it.
    pub fn bounds(&self, feet: Vec3) -> Aabb {
        let &NavOptions { radius, step, height, .. } = self.rules;
        Aabb { min: feet + Vec3::new(-radius, step, -radius), max: feet + Vec3::new(radius, height, radius) }
    }

    /// The level push that would free it from the surface that it is deepest in.
    fn overlap(&self, feet: Vec3) -> Vec2 {
        let &NavOptions { radius, step, height, .. } = self.rules;
        let mut nearest = Vec2::X * radius;
        self.picker.triangles_in_box(
            self.bounds(feet),
            |id| self.feels(id),
            |triangle| {
                let slice = cut(&cut(&triangle.corners.map(|at| at - feet), |at| at.y - step), |at| height - at.y);
                let gaps = edges(&slice).map(|(from, to)| nearest_to_origin(from.xz(), to.xz()));
                nearest = gaps.fold(nearest, |best, gap| if gap.length() < best.length() { gap } else { best });
            },
        );
        -nearest.normalize_or(Vec2::X) * (radius - nearest.length())
    }

    fn feels(&self, id: ObjectId) -> bool {
        !self.rules.ignored.contains(&id)
    }
}

fn edges(polygon: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| (from, to))
}

/// The part of a convex polygon where `height` is not negative (Sutherland and Hodgman).
fn cut(polygon: &[Vec3], height: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let kept = |(from, to): (Vec3, Vec3)| {
        let (start, end) = (height(from), height(to));
        [(start >= 0.0).then_some(from), (start * end < 0.0).then(|| from.lerp(to, start / (start - end)))]
    };
    edges(polygon).flat_map(kept).flatten().collect()
}

fn nearest_to_origin(from: Vec2, to: Vec2) -> Vec2 {
    let along = to - from;
    from + along * (-from.dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}
