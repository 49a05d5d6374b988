//! Copies of a part that are strewn along a path.

use super::{noise::signed, shapes::distances};
use fastrand::Rng;
use glam::{Affine3A, FloatExt, Quat, Vec2, Vec3};
use serde::Deserialize;
use std::{f32::consts::TAU, sync::Arc};

#[derive(Clone, Deserialize)]
pub struct Scatter {
    pub count: u32,
    along: Path,
    /// How far from the path a copy may be, on the level.
    #[serde(default)]
    spread: f32,
    /// The least and the most that a copy is scaled by.
    sizes: Option<[f32; 2]>,
    /// The most degrees that a copy's x axis is turned from the path's heading.
    spin: Option<f32>,
}

/// Each point, with how far along it is.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Vec<Vec3>")]
struct Path(Arc<[(Vec3, f32)]>);

impl TryFrom<Vec<Vec3>> for Path {
    type Error = &'static str;

    fn try_from(points: Vec<Vec3>) -> Result<Self, &'static str> {
        let walked = distances(&points);
        if points.is_empty() { Err("it needs a point") } else { Ok(Self(points.into_iter().zip(walked).collect())) }
    }
}

impl Path {
    /// The place at a share of its length, and its heading there.
    fn at(&self, share: f32) -> (Vec3, Vec3) {
        let last = self.0.len() - 1;
        let goal = share * self.0[last].1;
        let next = self.0.partition_point(|&(_, walked)| walked <= goal).min(last);
        let [(from, walked), (to, _)] = [self.0[next.saturating_sub(1)], self.0[next]];
        let heading = (to - from).normalize_or(Vec3::X);
        (from + heading * (goal - walked), heading)
    }
}

impl Scatter {
    /// Where one copy is. The part's own place shifts it, and its turn and scale are kept within the copy's.
    pub fn place(&self, copy: u32, holder_from_part: Affine3A) -> Affine3A {
        let start = self.along.0[0].0.element_sum().to_bits();
        let rng = &mut Rng::with_seed(u64::from(start ^ self.count) << 32 | u64::from(copy));
        let (on_path, heading) = self.along.at((copy as f32 + 0.5) / self.count as f32);
        let aside = Vec2::from_angle(rng.f32() * TAU) * rng.f32().sqrt() * self.spread;
        let turn = (-heading.z).atan2(heading.x) + self.spin.unwrap_or(180.0).to_radians() * signed(rng);
        // As among stones and trees, the small are the more common.
        let size = self.sizes.map_or(1.0, |[least, most]| least.lerp(most, rng.f32().powf(1.5)));
        let at = on_path + Vec3::new(aside.x, 0.0, aside.y) + Vec3::from(holder_from_part.translation);
        Affine3A::from_scale_rotation_translation(Vec3::splat(size), Quat::from_rotation_y(turn), at)
            * Affine3A::from_mat3(holder_from_part.matrix3.into())
    }
}
