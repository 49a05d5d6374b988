//! A shot for the keyer, which the command line's timings use too.

use image::{Rgb, RgbImage};

/// A disc before a green screen, at 16:9.
pub fn shot(pixels: u32) -> RgbImage {
    let height = (pixels * 9 / 16).isqrt();
    let is_subject = |x: u32, y: u32| x.abs_diff(height).pow(2) + y.abs_diff(height / 2).pow(2) < height * height / 6;
    let color = |x, y| Rgb(if is_subject(x, y) { [200, 140, 110] } else { [50, 150 + ((x ^ y) % 6) as u8, 70] });
    RgbImage::from_fn(height * 16 / 9, height, color)
}
