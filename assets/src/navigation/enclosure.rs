//! Whether a point is inside something.

use crate::{ObjectId, Picker, Ray};
use glam::Vec3;

impl Picker {
    /// The shape that a point is inside of, among those that `counts` accepts: the one whose back is the first thing
    /// seen above the point and on all four sides.
    pub fn enclosure(&self, point: Vec3, counts: impl Fn(ObjectId) -> bool) -> Option<ObjectId> {
        let back_toward = |direction| {
            let hit = self.cast_where(Ray { origin: point, direction }, f32::INFINITY, &counts)?;
            (!hit.front).then_some(hit.object)
        };
        let lid = back_toward(Vec3::Y)?;
        [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().all(|way| back_toward(way) == Some(lid)).then_some(lid)
    }
}
