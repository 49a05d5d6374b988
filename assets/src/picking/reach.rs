//! The volumes that triangles are looked for in.

use super::tree::reciprocal;
use crate::Aabb;
use glam::{Affine3A, Vec3, Vec3A};

/// Every point within `radius` of the segment from `start` to `end`. With both ends in one place it is a ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// One end.
    pub start: Vec3,
    /// The other.
    pub end: Vec3,
    /// In metres.
    pub radius: f32,
}

impl Capsule {
    /// The point of its segment that is nearest to `point`.
    #[inline]
    pub fn nearest_on_axis(&self, point: Vec3) -> Vec3 {
        nearest_on_segment([self.start, self.end], point)
    }
}

/// A volume in world space.
pub(super) trait Reach {
    /// Something in another space that holds the volume.
    fn sweep(&self, local_from_world: &Affine3A) -> Sweep;
    fn touches(&self, triangle: [Vec3; 3]) -> bool;
}

/// A box that slides along a segment.
pub(super) struct Sweep {
    start: Vec3A,
    per_length: Vec3A,
    half_size: Vec3A,
}

impl Sweep {
    fn new(start: Vec3, along: Vec3, half_size: Vec3) -> Self {
        Self { start: start.into(), per_length: reciprocal(along.into()), half_size: half_size.into() }
    }

    #[inline]
    pub fn touches(&self, bounds: &obvhs::aabb::Aabb) -> bool {
        let [min, max] = [bounds.min, bounds.max].map(|corner| Vec3A::from_array(corner.to_array()));
        let low = (min - self.half_size - self.start) * self.per_length;
        let high = (max + self.half_size - self.start) * self.per_length;
        low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(1.0)
    }
}

impl Reach for Capsule {
    fn sweep(&self, local_from_world: &Affine3A) -> Sweep {
        let rows = Vec3::from_array([0, 1, 2].map(|axis| local_from_world.matrix3.row(axis).length()));
        let along = local_from_world.transform_vector3(self.end - self.start);
        Sweep::new(local_from_world.transform_point3(self.start), along, rows * self.radius)
    }

    fn touches(&self, [a, b, c]: [Vec3; 3]) -> bool {
        let (axis, edges) = ([self.start, self.end], [[a, b], [b, c], [c, a]]);
        let is_near = |gap: Vec3| gap.length_squared() <= self.radius * self.radius;
        if is_near(self.nearest_on_axis(a) - a) || edges.iter().any(|&edge| is_near(gap_between(axis, edge))) {
            return true;
        }
        // No edge is near, so only the face can be: under an end, or where the axis passes through it.
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return false };
        let is_over = |point: Vec3| edges.iter().all(|&[from, to]| (to - from).cross(point - from).dot(normal) >= 0.0);
        let heights = axis.map(|end| (end - a).dot(normal));
        let crosses = heights[0] * heights[1] < 0.0;
        (0..2).any(|end| heights[end].abs() <= self.radius && is_over(axis[end]))
            || crosses && is_over(self.start.lerp(self.end, heights[0] / (heights[0] - heights[1])))
    }
}

impl Reach for Aabb {
    fn sweep(&self, local_from_world: &Affine3A) -> Sweep {
        let local = self.transformed(local_from_world);
        Sweep::new(local.centre(), Vec3::ZERO, local.size() / 2.0)
    }

    /// By separating axes (Akenine-Möller 2001).
    fn touches(&self, triangle: [Vec3; 3]) -> bool {
        let ([a, b, c], half_size) = (triangle.map(|corner| corner - self.centre()), self.size() / 2.0);
        let across_edges = [b - a, c - b, a - c].into_iter().flat_map(|edge| Vec3::AXES.map(|axis| axis.cross(edge)));
        Vec3::AXES.into_iter().chain([(b - a).cross(c - a)]).chain(across_edges).all(|axis| {
            let (along, reach) = (Vec3::new(a.dot(axis), b.dot(axis), c.dot(axis)), half_size.dot(axis.abs()));
            along.min_element() <= reach && along.max_element() >= -reach
        })
    }
}

#[inline]
fn nearest_on_segment([start, end]: [Vec3; 2], point: Vec3) -> Vec3 {
    let along = end - start;
    start + along * ((point - start).dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// The shortest way from one segment to another (Ericson, Real-Time Collision Detection, 5.1.9).
fn gap_between(first: [Vec3; 2], second: [Vec3; 2]) -> Vec3 {
    let (along, other) = (first[1] - first[0], second[1] - second[0]);
    let across = along.cross(other);
    let share = (second[0] - first[0]).cross(other).dot(across) / across.length_squared().max(f32::MIN_POSITIVE);
    let on_second = nearest_on_segment(second, first[0] + along * share.clamp(0.0, 1.0));
    on_second - nearest_on_segment(first, on_second)
}
