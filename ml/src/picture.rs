//! Pictures as people have them, made into what a model takes.

use crate::Error;
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageError, RgbImage};
use std::borrow::Cow;
use std::path::Path;

/// Above the largest phone cameras' 200 million.
const MOST_PIXELS: u64 = 256_000_000;

/// Opens a PNG, JPEG, WebP or GIF file, whatever its name, and turns it the way up that its EXIF data says.
pub fn open_picture(path: impl AsRef<Path>) -> Result<DynamicImage, Error> {
    let path = path.as_ref();
    let failed = |cause| Error::Picture { path: path.into(), cause };
    let undecodable = |error| match error {
        ImageError::Unsupported(why) => failed(format!("expected a PNG, JPEG, WebP or GIF picture ({why})")),
        error => failed(error.to_string()),
    };
    moodroom_files::upright_picture(path, MOST_PIXELS).map_err(undecodable)
}

/// The picture in 8-bit RGB, laid over white.
pub(crate) fn flatten(picture: &DynamicImage) -> Cow<'_, RgbImage> {
    if !picture.color().has_alpha() {
        return picture.as_rgb8().map_or_else(|| Cow::Owned(picture.to_rgb8()), Cow::Borrowed);
    }
    let rgba = picture.as_rgba8().map_or_else(|| Cow::Owned(picture.to_rgba8()), Cow::Borrowed);
    let mut flat = RgbImage::new(rgba.width(), rgba.height());
    for (to, from) in flat.pixels_mut().zip(rgba.pixels()) {
        to.0 = [0, 1, 2].map(|channel| 255 - ((u16::from(255 - from[channel]) * u16::from(from[3]) + 127) / 255) as u8);
    }
    Cow::Owned(flat)
}

/// Stretches the whole picture to a size, with a bicubic filter that takes in every pixel.
pub(crate) fn stretch(picture: &RgbImage, [width, height]: [u32; 2]) -> RgbImage {
    // Averaging boxes first is several times quicker on a large picture, and hardly changes the result.
    let boxed = [picture.width().min(4 * width), picture.height().min(4 * height)];
    let is_large = picture.width() > 2 * boxed[0] || picture.height() > 2 * boxed[1];
    let smaller = is_large.then(|| imageops::thumbnail(picture, boxed[0], boxed[1]));
    // Width first, rounded to 8 bits, and then height, as Pillow does it for the models' makers: SigLIP can tell the
    // difference. `resize` starts with the height, so the picture is turned for the first step.
    let turned = imageops::rotate90(smaller.as_ref().unwrap_or(picture));
    let narrowed = imageops::resize(&turned, turned.width(), width, FilterType::CatmullRom);
    imageops::resize(&imageops::rotate270(&narrowed), width, height, FilterType::CatmullRom)
}

#[test]
fn stretching_gives_pillows_pixels() {
    let level = |x: u32, y: u32| if (x * x + 3 * y) % 5 < 2 { 255 } else { 0 };
    let stretched = stretch(&RgbImage::from_fn(7, 3, |x, y| image::Rgb([level(x, y); 3])), [4, 5]);
    let pillows = [255, 35, 193, 255, 159, 12, 110, 161, 0, 0, 0, 0, 78, 133, 76, 58, 148, 223, 139, 115];
    assert_eq!(Vec::from_iter(stretched.pixels().map(|pixel| pixel[0])), pillows);
}
