//! From a texel to its point on a triangle.

use glam::{UVec2, Vec2, Vec3};
use std::ops::{Add, Mul, Range};

/// A triangle in a layout, measured in texels: the centre of the texel `[x, y]` is at (x + ½, y + ½).
#[derive(Clone, Copy, Debug)]
pub struct TexelTriangle {
    corners: [Vec2; 3],
    size: [u32; 2],
}

/// A texel on or near a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texel {
    /// Its column and row.
    pub at: [u32; 2],
    /// The barycentric weights of the triangle's nearest point to its centre.
    pub weights: Vec3,
    /// How far that point is, in texels; 0 inside. A texel that several triangles reach belongs to the nearest.
    pub distance: f32,
}

impl Texel {
    /// A value that is given at the triangle's corners, such as the position, at this texel's point.
    #[inline]
    pub fn blend<T: Mul<f32, Output = T> + Add<Output = T>>(&self, [a, b, c]: [T; 3]) -> T {
        a * self.weights.x + b * self.weights.y + c * self.weights.z
    }
}

impl TexelTriangle {
    /// The triangle with these UVs in a layout of `size` texels.
    pub fn new(uvs: [Vec2; 3], size: [u32; 2]) -> Self {
        Self { corners: uvs.map(|uv| uv * UVec2::from(size).as_vec2()), size }
    }

    /// Its corners, in texels.
    pub fn corners(&self) -> [Vec2; 3] {
        self.corners
    }

    /// Every texel whose centre is within `reach` texels of the triangle along both axes, row by row. Bilinear
    /// filtering reads those within 1. A triangle whose corners are all one point has none.
    pub fn texels(&self, reach: f32) -> impl Iterator<Item = Texel> + use<> {
        self.texels_in(reach, [0..self.size[0], 0..self.size[1]])
    }

    /// Those of [`Self::texels`] that lie in a range of columns and a range of rows, at the cost of only those.
    pub fn texels_in(&self, reach: f32, [columns, rows]: [Range<u32>; 2]) -> impl Iterator<Item = Texel> + use<> {
        let triangle = *self;
        let within = |range: Range<u32>, limit: &Range<u32>| range.start.max(limit.start)..range.end.min(limit.end);
        within(self.rows(reach), &rows)
            .flat_map(move |y| within(triangle.columns(y, reach), &columns).map(move |x| triangle.texel([x, y])))
    }

    /// The rows that [`Self::texels`] visits.
    pub fn rows(&self, reach: f32) -> Range<u32> {
        let [a, b, c] = self.corners;
        if a == b && b == c {
            return 0..0;
        }
        centres_between(a.y.min(b.y).min(c.y) - reach, a.y.max(b.y).max(c.y) + reach, self.size[1])
    }

    /// The columns that [`Self::texels`] visits in one of its rows.
    pub fn columns(&self, row: u32, reach: f32) -> Range<u32> {
        let (top, bottom) = (row as f32 + 0.5 - reach, row as f32 + 0.5 + reach);
        let (mut left, mut right) = (f32::INFINITY, f32::NEG_INFINITY);
        for (from, to) in self.edges().into_iter().filter(|(a, b)| a.y.min(b.y) <= bottom && a.y.max(b.y) >= top) {
            for (end, other) in [(from, to), (to, from)] {
                let outside = end.y.max(top).min(bottom) - end.y;
                let x = if outside == 0.0 { end.x } else { end.x + (other.x - end.x) * outside / (other.y - end.y) };
                (left, right) = (left.min(x), right.max(x));
            }
        }
        centres_between(left - reach, right + reach, self.size[0])
    }

    /// Any texel's nearest point on the triangle.
    #[inline]
    pub fn texel(&self, at: [u32; 2]) -> Texel {
        let (weights, distance) = self.nearest(UVec2::from(at).as_vec2() + 0.5);
        Texel { at, weights, distance }
    }

    /// The barycentric weights of the triangle's nearest point to a point in texels, and how far that is.
    #[inline]
    pub fn nearest(&self, point: Vec2) -> (Vec3, f32) {
        let [a, b, c] = self.corners;
        let area = (b - a).perp_dot(c - a);
        let (v, w) = ((point - a).perp_dot(c - a) / area, (b - a).perp_dot(point - a) / area);
        if v >= 0.0 && w >= 0.0 && v + w <= 1.0 {
            return (Vec3::new(1.0 - v - w, v, w), 0.0);
        }
        self.nearest_on_edges(point)
    }

    /// Apart, so that what most texels need is small enough to be inlined.
    fn nearest_on_edges(&self, point: Vec2) -> (Vec3, f32) {
        let mut nearest = (Vec3::X, f32::INFINITY);
        for (i, (from, to)) in self.edges().into_iter().enumerate() {
            let share =
                ((point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            let squared = (point - from - (to - from) * share).length_squared();
            if squared < nearest.1 {
                nearest = (Vec3::AXES[i] * (1.0 - share) + Vec3::AXES[(i + 1) % 3] * share, squared);
            }
        }
        (nearest.0, nearest.1.sqrt())
    }

    fn edges(&self) -> [(Vec2, Vec2); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }
}

/// The texels, of `count` in a line, whose centres lie from `low` to `high`.
fn centres_between(low: f32, high: f32, count: u32) -> Range<u32> {
    (low - 0.5).ceil() as u32..((high + 0.5) as u32).min(count)
}
