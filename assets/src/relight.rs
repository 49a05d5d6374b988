//! Other light for a bake, as a coarse map of what its texels are multiplied by. It is small enough to change on every
//! frame, which lightmaps are not.

use crate::{BakedLight, Lightmap, ProbeGrid, ReflectionProbe, luminance};
use glam::{Vec2, Vec3, Vec4};
use half::{f16, slice::HalfFloatSliceExt};
use rayon::prelude::*;
use std::sync::Arc;

/// What a scene's [`BakedLight`] is shown as. The baker's `Relighting` makes one, and the renderer applies it on the GPU.
#[derive(Clone, Debug, PartialEq)]
pub struct Relight {
    /// For each texel of each lightmap, where it lies among the `ratios`. There may be none.
    pub spots: Arc<[Vec<Spot>]>,
    /// The coarse texels, row by row: the new light over the old, then the old light's luminance. Both are times `unit`.
    pub ratios: Vec<[f16; 4]>,
    /// See `ratios`.
    pub unit: Vec4,
    /// The coarse texels in a row.
    pub width: u32,
    /// Nits that are added to each texel first, so that a place that was black can be lit.
    pub floor: f32,
    /// The ratio for a texel that has no spot.
    pub typical: Vec3,
    /// The highest ratio for light that the coarse texels know nothing of.
    pub low: Vec3,
    /// In nits. No texel gets much brighter.
    pub brightest: f32,
    /// In place of the bake's, and in the same cells.
    pub probes: Option<ProbeGrid>,
    /// In place of the bake's.
    pub reflections: Vec<ReflectionProbe>,
}

impl Relight {
    /// A coarse texel speaks for at most this many times its own light. One that is buried in a wall knows nothing of
    /// the sunlit face, which would glow by night.
    pub const MOST_DETAIL: f32 = 3.0;

    /// What becomes of the `light` of one texel of a lightmap.
    pub fn texel(&self, lightmap: usize, texel: usize, light: Vec3) -> Vec3 {
        let weighted = |index: usize| {
            let mut ratio = Vec4::ZERO;
            self.ratios.get(index)?.convert_to_f32_slice(ratio.as_mut());
            ratio *= self.unit;
            // By the light that they had: the ratio of a dark texel behind a picture says little of the wall beside it.
            Some(ratio.with_w(1.0) * ratio.w)
        };
        let (light, spot) = (light + self.floor, self.spots.get(lightmap).and_then(|spots| spots.get(texel)));
        let Some(sum) = spot.and_then(|spot| spot.read(self.width, weighted)) else { return light * self.typical };
        let (ratio, explained) = (sum.truncate() / sum.w, (Self::MOST_DETAIL * sum.w / luminance(light)).min(1.0));
        light * ratio.min(self.low).lerp(ratio, explained)
    }

    /// A copy of the bake as it is shown. Its `lighting` is 0, so a scene must [keep it though it is
    /// stale](crate::Scene::keep_stale_baked_light).
    pub fn applied_to(&self, baked: &BakedLight) -> BakedLight {
        let relit = |(page, map): (usize, &Lightmap)| {
            let texels = (0..map.light.len()).into_par_iter().with_min_len(1 << 12);
            let light: Vec<_> = texels.map(|at| self.texel(page, at, map.light.get(at).unwrap_or_default())).collect();
            Lightmap { size: map.size, light: light.into(), slope: map.slope.clone() }
        };
        BakedLight {
            lighting: 0,
            lightmaps: baked.lightmaps.iter().enumerate().map(relit).collect(),
            places: baked.places.clone(),
            probes: self.probes.clone(),
            reflections: self.reflections.clone(),
        }
    }
}

/// A point among coarse texels. Its low 24 bits count the texels up to the upper left of the four around it. The next
/// two fours say how far right and down from that it is, in sixteenths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Spot(u32);

impl Spot {
    /// Among none of them.
    pub const NOWHERE: Self = Self(u32::MAX);
    /// Coarse texels from this one on cannot be named.
    pub const MOST_TEXELS: u32 = (1 << 24) - 1;

    /// A `share` of the way, from 0 to 1, from the texel `first` to the next column and the next row.
    pub fn new(first: u32, share: Vec2) -> Self {
        let [right, down] = share.to_array().map(|share| ((share * 16.0 + 0.5) as u32).min(15));
        if first < Self::MOST_TEXELS { Self(first | right << 24 | down << 28) } else { Self::NOWHERE }
    }

    /// The values of the texels around it, which are `width` to a row, filtered bilinearly.
    #[inline]
    pub fn read(self, width: u32, value: impl Fn(usize) -> Option<Vec4>) -> Option<Vec4> {
        let first = Some(self.0 & Self::MOST_TEXELS).filter(|_| self != Self::NOWHERE)? as usize;
        let [right, down] = [24, 28].map(|shift| (self.0 >> shift & 15) as f32 / 16.0);
        let row = |first: usize| Some(value(first)?.lerp(value(first + 1)?, right));
        Some(row(first)?.lerp(row(first + width as usize)?, down))
    }
}
