//! Where a standing person fits: an upright cylinder, from above the highest step to the top of the head.

use glam::{Vec2, Vec3, Vec3Swizzles};
use moodroom_assets::{Aabb, ObjectId, Picker, Ray};

/// All in metres.
pub(crate) const RADIUS: f32 = 0.25;
pub(crate) const EYE_HEIGHT: f32 = 1.6;
pub(crate) const STEP_UP: f32 = 0.25;
const STEP_DOWN: f32 = 0.45;
/// From the eyes to the top of the head.
const BROW: f32 = 0.1;
/// The floor is felt for this far around the feet too, to bridge cracks and to find a stair early.
const STANCE: f32 = 0.12;
/// An overlap this small counts as touching.
const SKIN: f32 = 1e-3;
/// The upward part of the normal of the steepest floor.
const LEVEL_ENOUGH: f32 = 0.7;
/// Pushes that may be needed to settle in a corner.
const PUSHES: usize = 4;

/// A body among a scene's surfaces.
pub(crate) struct Body<'a> {
    pub picker: &'a Picker,
    /// What it carries, and so cannot bump into.
    pub carried: &'a [ObjectId],
    pub eye_height: f32,
    /// The height of an unseen floor without end, for a scene that has none.
    pub ground: Option<f32>,
}

impl<'a> Body<'a> {
    pub fn new(picker: &'a Picker) -> Self {
        Self { picker, carried: &[], eye_height: EYE_HEIGHT, ground: None }
    }

    /// Where the feet end up after a move that is well under [`RADIUS`], so that it cannot jump a wall. They slide
    /// along what is in the way, and stay put if there is no room or no floor.
    pub fn step(&self, feet: Vec3, by: Vec2) -> Vec3 {
        let mut place = feet.xz() + by;
        for _ in 0..PUSHES {
            let Some(next) = self.floor_near(Vec3::new(place.x, feet.y, place.y)) else { break };
            let overlap = self.overlap(next);
            // One who starts inside something may always get out of it.
            if overlap.length() <= SKIN || overlap.length() < self.overlap(feet).length() - SKIN {
                return if self.has_headroom(next) || !self.has_headroom(feet) { next } else { feet };
            }
            place += overlap;
            if place.distance(feet.xz()) > by.length() + SKIN {
                break;
            }
        }
        feet
    }

    /// Whether it can stand here and touch nothing.
    pub fn fits(&self, feet: Vec3) -> bool {
        self.overlap(feet) == Vec2::ZERO && self.has_headroom(feet)
    }

    /// A ceiling or a table top may cut through the body with all its edges out of reach.
    fn has_headroom(&self, feet: Vec3) -> bool {
        let spine = Ray { origin: feet + Vec3::Y * STEP_UP, direction: Vec3::Y };
        self.picker.cast_where(spine, self.eye_height + BROW - STEP_UP, |id| self.feels(id)).is_none()
    }

    /// The highest level surface within `depth` under `from`.
    pub fn floor_under(&self, from: Vec3, depth: f32) -> Option<f32> {
        let hit = self.picker.cast_where(Ray { origin: from, direction: Vec3::NEG_Y }, depth, |id| self.feels(id))?;
        (hit.normal.y >= LEVEL_ENOUGH).then_some(hit.position.y)
    }

    /// The feet, moved up or down by at most a step to rest on the floor.
    fn floor_near(&self, feet: Vec3) -> Option<Vec3> {
        let toes = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| feet + way * STANCE);
        let floors = toes.into_iter().filter_map(|toe| self.floor_under(toe + Vec3::Y * STEP_UP, STEP_UP + STEP_DOWN));
        floors.chain(self.ground).reduce(f32::max).map(|floor| feet.with_y(floor))
    }

    /// The level push that would free it from the surface that it is deepest in.
    fn overlap(&self, feet: Vec3) -> Vec2 {
        let (min, max) = (Vec3::new(-RADIUS, STEP_UP, -RADIUS), Vec3::new(RADIUS, self.eye_height + BROW, RADIUS));
        let mut nearest = Vec2::X * RADIUS;
        self.picker.triangles_in_box(
            Aabb { min: feet + min, max: feet + max },
            |id| self.feels(id),
            |triangle| {
                let slice = cut(&cut(&triangle.corners.map(|at| at - feet), |at| at.y - min.y), |at| max.y - at.y);
                let gaps = edges(&slice).map(|(from, to)| nearest_to_origin(from.xz(), to.xz()));
                nearest = gaps.fold(nearest, |best, gap| if gap.length() < best.length() { gap } else { best });
            },
        );
        -nearest.normalize_or(Vec2::X) * (RADIUS - nearest.length())
    }

    fn feels(&self, id: ObjectId) -> bool {
        !self.carried.contains(&id)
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
