//! A part of the world that is marked out on the ground.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// In metres: one level of the navigation mesh.
const LEEWAY: f32 = 0.02;

/// An upright prism in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    /// Its corners along x and z, either way round. It may be concave.
    pub outline: Vec<Vec2>,
    /// Its least and its greatest y.
    pub heights: [f32; 2],
}

impl Area {
    /// Whether a point is inside. One within 2 cm of its top or bottom is, so that it may lie flush with a floor.
    pub fn contains(&self, point: Vec3) -> bool {
        let (at, [bottom, top]) = (point.xz(), self.heights);
        let edges = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        let is_to_the_right = |&(from, to): &(&Vec2, &Vec2)| {
            (from.y > at.y) != (to.y > at.y) && ((to - from).perp_dot(at - from) > 0.0) == (to.y > from.y)
        };
        (bottom - LEEWAY..=top + LEEWAY).contains(&point.y) && edges.filter(is_to_the_right).count() % 2 == 1
    }

    /// Whether the box around its outline meets a rectangle.
    #[cfg(feature = "navigation")]
    pub(crate) fn may_touch(&self, min: Vec2, max: Vec2) -> bool {
        let corners = || self.outline.iter();
        (0..2).all(|axis| corners().any(|it| it[axis] >= min[axis]) && corners().any(|it| it[axis] <= max[axis]))
    }
}
