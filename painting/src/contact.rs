//! Where a point in the air meets the surfaces near it.

use glam::{Vec2, Vec3};
use moodroom_assets::{Capsule, ObjectId, Picker, PlacedTriangle, atlas::TexelTriangle};

/// The point of a triangle that is nearest to some point.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    pub on: PlacedTriangle,
    pub weights: Vec3,
    pub position: Vec3,
    /// The triangle's own, which a mirrored object has on its back.
    pub normal: Vec3,
}

impl Contact {
    /// Returns `None` for a triangle with no area.
    pub fn with(on: PlacedTriangle, point: Vec3) -> Option<Self> {
        let [a, b, c] = on.corners;
        let (right, longest) = ((b - a).try_normalize()?, a.distance(b).max(a.distance(c)));
        let normal = right.cross((c - a) / longest).try_normalize()?;
        let flat = |at: Vec3| Vec2::new((at - a).dot(right), (at - a).dot(normal.cross(right))) / longest;
        let (weights, _) = TexelTriangle::new(on.corners.map(flat), [1, 1]).nearest(flat(point));
        Some(Self { on, weights, position: a + (b - a) * weights.y + (c - a) * weights.z, normal })
    }

    /// The nearest within `reach` metres, among the objects that `counts` accepts.
    pub fn nearest(picker: &Picker, point: Vec3, reach: f32, counts: impl Fn(ObjectId) -> bool) -> Option<Self> {
        // Most points lie on a surface, and a small ball holds few triangles.
        [reach / 256.0, reach / 16.0, reach].into_iter().find_map(|radius| {
            let mut near = Vec::new();
            let ball = Capsule { start: point, end: point, radius };
            picker.triangles_in_capsule(ball, &counts, |triangle| near.extend(Self::with(triangle, point)));
            near.into_iter().min_by_key(|it| (it.position.distance(point).to_bits(), it.on.object, it.on.triangle))
        })
    }
}
