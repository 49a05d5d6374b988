//! The numbers that `post.wgsl` reads.

use super::finish::Encoding;
use crate::Settings;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

/// How much of the temporal average each frame replaces, once enough have been seen.
const LEAST_FRESHNESS: f32 = 0.1;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct PostUniform {
    pub previous_clip_from_clip: [Mat4; 2],
    pub white_balance: [Vec4; 3],
    pub slope: Vec3,
    pub saturation: f32,
    pub offset: Vec3,
    pub vignette: f32,
    pub power: Vec3,
    pub dither: f32,
    pub history_size: Vec2,
    pub bloom_threshold: f32,
    pub bloom_intensity: f32,
    pub freshness: f32,
    pub padding: Vec3,
}

impl PostUniform {
    /// `history` is how many frames the temporal average holds.
    pub fn new(
        settings: &Settings,
        encoding: Option<Encoding>,
        previous_clip_from_clip: [Mat4; 2],
        history: usize,
        history_size: [u32; 2],
    ) -> Self {
        let Settings { grade, bloom, .. } = settings;
        let balance = grade.white_balance();
        Self {
            previous_clip_from_clip,
            white_balance: [0, 1, 2].map(|column| balance.col(column).extend(0.0)),
            slope: grade.gain,
            saturation: grade.saturation,
            offset: grade.lift,
            vignette: grade.vignette.clamp(0.0, 1.0),
            power: 1.0 / grade.gamma.max(Vec3::splat(1e-3)),
            dither: encoding.filter(|_| settings.dither).and_then(Encoding::step).unwrap_or(0.0),
            history_size: UVec2::from(history_size).as_vec2(),
            bloom_threshold: bloom.threshold.max(0.0),
            bloom_intensity: bloom.intensity.min(1.0),
            freshness: (1.0 / (history + 1) as f32).max(LEAST_FRESHNESS),
            padding: Vec3::ZERO,
        }
    }
}
