use glam::{Mat4, Vec3, Vec3A, Vec4};
use moodroom_assets::Aabb;

/// The space that a projection shows.
#[derive(Clone, Copy)]
pub struct Frustum {
    /// Relative to `origin`, facing inward.
    planes: [Vec4; 6],
    origin: Vec3,
}

impl Frustum {
    pub fn new(clip_from_relative: Mat4, origin: Vec3) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_relative.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, w - z, z], origin }
    }

    /// The same, with its far plane where clip space's w is `distance`.
    pub fn ending_at(mut self, distance: f32) -> Self {
        if distance.is_finite() {
            self.planes[5] = Vec4::W * distance - (self.planes[0] + self.planes[1]) / 2.0;
        }
        self
    }

    /// Whether a box in world space may be inside.
    pub fn touches(&self, bounds: &Aabb) -> bool {
        self.faces(bounds, 0.5)
    }

    /// Whether all of a box in world space is inside.
    pub fn holds(&self, bounds: &Aabb) -> bool {
        self.faces(bounds, -0.5)
    }

    /// Whether every plane faces the box's innermost corner (at `toward` 0.5) or its outermost (at −0.5).
    fn faces(&self, bounds: &Aabb, toward: f32) -> bool {
        let (centre, half) = ((bounds.centre() - self.origin).extend(1.0), Vec3A::from(bounds.size() * toward));
        self.planes.iter().all(|plane| plane.dot(centre) + Vec3A::from_vec4(plane.abs()).dot(half) >= 0.0)
    }
}
