//! The sRGB transfer function (IEC 61966-2-1) and luminance.

use glam::Vec3;
use std::sync::LazyLock;

/// The luminance of a linear Rec. 709 colour.
pub fn luminance(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// Decodes one sRGB channel, 0 to 1.
pub fn linear_from_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// Encodes one linear channel, 0 to 1.
pub fn srgb_from_linear(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// Decodes one 8-bit sRGB channel, by table.
#[inline]
pub fn linear_from_srgb8(encoded: u8) -> f32 {
    static TABLE: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|i| linear_from_srgb(i as f32 / 255.0)));
    TABLE[usize::from(encoded)]
}

/// Encodes one linear channel in 8 bits, by table. Values outside 0 to 1 are clamped.
#[inline]
pub fn srgb8_from_linear(linear: f32) -> u8 {
    const LAST: usize = (1 << 14) - 1;
    static TABLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        (0..=LAST).map(|i| (srgb_from_linear(i as f32 / LAST as f32) * 255.0).round() as u8).collect()
    });
    TABLE[((linear * LAST as f32 + 0.5) as usize).min(LAST)]
}

#[test]
fn every_srgb_byte_survives_a_round_trip() {
    assert!((0..=255).all(|byte| srgb8_from_linear(linear_from_srgb8(byte)) == byte));
    assert_eq!(srgb8_from_linear(0.18), 118);
}
