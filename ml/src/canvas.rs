//! Whether a picture is still a blank canvas. Models read one as calm, so this is decided beside them.

use image::RgbImage;

/// The size at which a canvas is judged, so that every model agrees on it.
pub(crate) const SIZE: [u32; 2] = [128, 128];
/// In 8-bit sRGB: the darkest that a bare ground's channels can be, the most that they can differ, and how far from
/// it a pixel must be to count as paint. A canvas covered in one colour is a painting.
const DARKEST_GROUND: u8 = 170;
const GROUND_TINT: u8 = 40;
const PAINT_CONTRAST: u8 = 20;
/// Shares of the canvas: with less paint than the first it is blank, and with more than the second a painting.
const BARELY_TOUCHED: [f32; 2] = [0.005, 0.015];

/// From 0 for a painting to 1 for a blank canvas.
pub(crate) fn blankness(picture: &RgbImage) -> f32 {
    let ground = [0, 1, 2].map(|channel| {
        let mut levels: Vec<u8> = picture.pixels().map(|pixel| pixel[channel]).collect();
        let middle = levels.len() / 2;
        *levels.select_nth_unstable(middle).1
    });
    let (darkest, lightest) = ground.iter().fold((u8::MAX, 0), |(low, high), &level| (level.min(low), level.max(high)));
    if darkest < DARKEST_GROUND || lightest - darkest > GROUND_TINT {
        return 0.0;
    }
    let painted = picture
        .pixels()
        .filter(|pixel| (0..3).any(|channel| pixel[channel].abs_diff(ground[channel]) > PAINT_CONTRAST));
    let coverage = painted.count() as f32 / picture.pixels().len() as f32;
    let [blank, painting] = BARELY_TOUCHED;
    ((painting - coverage) / (painting - blank)).clamp(0.0, 1.0)
}
