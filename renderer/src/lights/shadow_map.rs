//! One shadow map, which is kept until its light moves, and redrawn only where a caster has.

use crate::{Gpu, batches::Frustum, gpu::slice_of};
use glam::{DMat4, DVec2, DVec3, Mat4, UVec2, Vec3};
use moodroom_assets::Aabb;

/// The first texel of a rectangle, and the one past its last.
pub type Texels = (UVec2, UVec2);

pub struct ShadowMap {
    pub target: wgpu::TextureView,
    clip_from_world: DMat4,
    /// Casters farther than this from a lamp do not matter.
    range: f32,
    /// What is out of date.
    pub stale: Option<Texels>,
}

/// The layers of one depth texture.
pub struct ShadowMaps {
    pub array: wgpu::TextureView,
    pub maps: Vec<ShadowMap>,
}

impl ShadowMaps {
    pub fn new(gpu: &Gpu, size: u32, count: usize, format: wgpu::TextureFormat) -> Self {
        let size = if count == 0 { [1; 3] } else { [size, size, count as u32] };
        let array = gpu.texture(
            "shadows",
            size,
            1,
            format,
            wgpu::TextureViewDimension::D2Array,
            wgpu::TextureUsages::RENDER_ATTACHMENT,
        );
        let map = |layer| ShadowMap {
            target: slice_of(&array, 0, layer),
            clip_from_world: DMat4::NAN,
            range: 0.0,
            stale: None,
        };
        Self { maps: (0..count as u32).map(map).collect(), array }
    }

    pub fn resize(&mut self, gpu: &Gpu, size: u32, count: usize, format: wgpu::TextureFormat) {
        if self.maps.len() != count || (count > 0 && (self.size(), self.array.texture().format()) != (size, format)) {
            *self = Self::new(gpu, size, count, format);
        }
    }

    pub fn size(&self) -> u32 {
        self.array.texture().width()
    }
}

impl ShadowMap {
    pub fn whole(&self) -> Texels {
        (UVec2::ZERO, UVec2::splat(self.target.texture().width()))
    }

    pub fn aim(&mut self, clip_from_world: DMat4, range: f32) {
        if (clip_from_world, range) != (self.clip_from_world, self.range) {
            (self.clip_from_world, self.range, self.stale) = (clip_from_world, range, Some(self.whole()));
        }
    }

    pub fn clip_from_relative(&self, origin: Vec3) -> Mat4 {
        (self.clip_from_world * DMat4::from_translation(origin.as_dvec3())).as_mat4()
    }

    /// What can cast into some of its texels.
    pub fn frustum(&self, (first, end): Texels, origin: Vec3) -> Frustum {
        let clip = |texel: UVec2| (texel.as_dvec2() / self.whole().1.as_dvec2() * 2.0 - 1.0) * DVec2::new(1.0, -1.0);
        let (centre, half) = (clip(first).midpoint(clip(end)), (clip(end) - clip(first)).abs() / 2.0);
        let crop = DMat4::from_scale((1.0 / half).extend(1.0)) * DMat4::from_translation(-centre.extend(0.0));
        Frustum::new((crop * self.clip_from_world * DMat4::from_translation(origin.as_dvec3())).as_mat4(), origin)
            .ending_at(self.range)
    }

    /// Marks the texels that a box in world space covers.
    pub fn disturb(&mut self, bounds: &Aabb) {
        let whole = self.whole();
        if self.stale == Some(whole) || bounds.is_empty() || !self.frustum(whole, bounds.centre()).touches(bounds) {
            return;
        }
        let (mut first, mut end) = self.stale.unwrap_or((whole.1, whole.0));
        for corner in bounds.corners() {
            let clip = self.clip_from_world * DVec3::from(corner).extend(1.0);
            let texel = (DVec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5) * whole.1.as_dvec2();
            // A corner behind a lamp can reach any texel.
            let (low, high) = if clip.w > 0.0 { ((texel - 1.0).as_uvec2(), (texel + 2.0).as_uvec2()) } else { whole };
            (first, end) = (first.min(low), end.max(high.min(whole.1)));
        }
        self.stale = first.cmplt(end).all().then_some((first, end));
    }
}
