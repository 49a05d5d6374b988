//! Pictures as people have them, made into what a model takes.

use crate::Error;
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbImage};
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
    let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
    let mut decoder = reader.into_decoder().map_err(undecodable)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_MEGAPIXELS * 1_000_000 {
        return Err(failed(format!("it is {width}x{height}, over the limit of {MAX_MEGAPIXELS} megapixels")));
    }
    if is_jpeg && std::fs::read(path).is_ok_and(|bytes| is_cut_short(&bytes)) {
        return Err(failed("it is cut short".into()));
    }
    let orientation = decoder.orientation();
    let mut picture = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
    // Damaged EXIF data is no reason to refuse the pixels.
    if let Ok(orientation) = orientation {
        picture.apply_orientation(orientation);
    }
    Ok(picture)
}

/// Whether a JPEG's pixels have no end marker. The decoder would fill in grey for what is missing, and say nothing.
fn is_cut_short(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END: [u8; 2] = [0xff, 0xd9];
    // The headers are stepped over, as a thumbnail among them has an end of its own.
    let mut rest = jpeg.get(2..).unwrap_or_default();
    while let [0xff, marker @ ..=0xfe, high, low, ..] = *rest {
        if marker == START_OF_SCAN {
            return !rest.windows(2).rev().any(|pair| pair == END);
        }
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    false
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
