//! How colour and relief are stored on the GPU.

use super::mips::{Area, within};
use glam::{UVec2, Vec2, Vec4};
use moodroom_assets::{MAX_RELIEF, PaintLayer, PaintTile, Slope, TileAt, srgb8_from_linear};
use std::sync::Arc;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
/// The most that relief rises from one texel to the next, in metres.
const STEEPEST: f32 = MAX_RELIEF / 4.0;

/// Slopes as unsigned texels that can be averaged, and are 0 where paint is flat: the two rises, each plus a lift,
/// then that lift, then the gloss.
pub fn relief_tile(layer: &PaintLayer, at: TileAt) -> Option<Arc<PaintTile>> {
    let (slopes, mut tile) = (layer.slopes(at)?, [[0; 4]; _]);
    for (texel, Slope { rise, gloss }) in tile.iter_mut().zip(slopes) {
        let rise = (rise / STEEPEST).clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        let lift = -rise.min(Vec2::ZERO).min_element();
        // Adding 2^23 leaves the nearest whole number in a float's low bits, with no slow conversion.
        let shifted = Vec4::new(rise.x + lift, rise.y + lift, lift, gloss) * 65535.0 + 8_388_608.0;
        *texel = [shifted.x, shifted.y, shifted.z, shifted.w].map(|value| value.to_bits() as u16);
    }
    Some(Arc::new(tile))
}

/// The texels of an area in [`FORMAT`]. Cover is dithered, since one of its steps would show in dark paint on white.
pub fn narrowed(texels: &[Vec4], area: Area) -> Vec<[u8; 4]> {
    const THRESHOLDS: [[f32; 2]; 2] = [[0.125, 0.625], [0.875, 0.375]];
    let narrow = |(texel, at): (&Vec4, UVec2)| {
        let cover = texel.w * 255.0 + THRESHOLDS[at.y as usize % 2][at.x as usize % 2];
        [srgb8_from_linear(texel.x), srgb8_from_linear(texel.y), srgb8_from_linear(texel.z), cover as u8]
    };
    let mut bytes = Vec::with_capacity(texels.len());
    bytes.extend(texels.iter().zip(within(area)).map(narrow));
    bytes
}
