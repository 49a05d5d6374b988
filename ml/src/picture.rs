//! Pictures as people have them, made into what a model takes.

use crate::Error;
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, RgbImage};
use std::borrow::Cow;
use std::path::Path;

/// Above the largest phone cameras' 200.
const MAX_MEGAPIXELS: u64 = 256;

/// Opens a PNG, JPEG, WebP or GIF file, whatever its name, and turns it the way up that its EXIF data says.
pub fn open_picture(path: impl AsRef<Path>) -> Result<DynamicImage, Error> {
    let path = path.as_ref();
    let failed = |cause| Error::Picture { path: path.into(), cause };
    let undecodable = |error| match error {
        ImageError::Unsupported(why) => failed(format!("expected a PNG, JPEG, WebP or GIF picture ({why})")),
        error => failed(error.to_string()),
    };
    let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
    let mut reader = reader.map_err(|error| failed(error.to_string()))?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(8 * MAX_MEGAPIXELS * 1_000_000);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(undecodable)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_MEGAPIXELS * 1_000_000 {
        return Err(failed(format!("it is {width}x{height}, over the limit of {MAX_MEGAPIXELS} megapixels")));
    }
    let orientation = decoder.orientation();
    let mut picture = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
    // Damaged EXIF data is no reason to refuse the pixels.
    if let Ok(orientation) = orientation {
        picture.apply_orientation(orientation);
    }
    Ok(picture)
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
    imageops::resize(smaller.as_ref().unwrap_or(picture), width, height, FilterType::CatmullRom)
}
