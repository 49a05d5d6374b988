//! Pictures, whose headers can ask for any amount of memory.

use exr::{math::Vec2, meta::MetaData};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits};
use std::{
    io::{self, BufReader, Read},
    path::Path,
};

/// Four floats.
const MOST_BYTES_PER_PIXEL: u64 = 16;
/// Of an HDR or EXR file: room for 10,000 × 5,000.
pub const MOST_FLOAT_PIXELS: u64 = 50_000_000;
/// In bytes.
const LARGEST_EXR_BLOCK: u128 = 256 << 20;

/// A decoder for a picture of at most `most_pixels`. Its format is told by its first bytes, or else by its name.
pub fn picture_decoder(path: &Path, most_pixels: u64) -> ImageResult<impl ImageDecoder + use<>> {
    let mut reader = ImageReader::new(BufReader::new(crate::open(path)?));
    ImageFormat::from_path(path).into_iter().for_each(|format| reader.set_format(format));
    let (mut reader, mut limits) = (reader.with_guessed_format()?, Limits::default());
    limits.max_alloc = Some(most_pixels * MOST_BYTES_PER_PIXEL);
    reader.limits(limits);
    let format = reader.format();
    let is_float = matches!(format, Some(ImageFormat::Hdr | ImageFormat::OpenExr));
    let most_pixels = if is_float { most_pixels.min(MOST_FLOAT_PIXELS) } else { most_pixels };
    admit_exr(BufReader::new(crate::open(path)?))?;
    let decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > most_pixels {
        let cause = format!("it is {width}x{height}, over the limit of {} megapixels", most_pixels / 1_000_000);
        return Err(io::Error::other(cause).into());
    }
    if format == Some(ImageFormat::Jpeg) {
        let mut bytes = Vec::new();
        crate::open(path)?.read_to_end(&mut bytes)?;
        if is_cut_short(&bytes) {
            return Err(io::Error::other("it is cut short").into());
        }
    }
    Ok(decoder)
}

/// All that [`picture_decoder`] gives, turned the way up that its EXIF data says.
pub fn upright_picture(path: &Path, most_pixels: u64) -> ImageResult<DynamicImage> {
    let mut decoder = picture_decoder(path, most_pixels)?;
    let (orientation, mut picture) = (decoder.orientation(), DynamicImage::from_decoder(decoder)?);
    // Damaged EXIF data is no reason to refuse the pixels.
    if let Ok(orientation) = orientation {
        picture.apply_orientation(orientation);
    }
    Ok(picture)
}

/// Refuses an EXR file whose tiles or rows are huge, which they can be in a picture of any size. Other files pass.
pub fn admit_exr(file: impl Read) -> io::Result<()> {
    let headers = MetaData::read_from_buffered(file, false).into_iter().flat_map(|all| all.headers);
    for header in headers {
        let Vec2(width, height) = header.max_block_pixel_size();
        if width as u128 * height as u128 * header.channels.bytes_per_pixel as u128 > LARGEST_EXR_BLOCK {
            return Err(io::Error::other(format!("it is stored in blocks of {width}x{height}, which is too large")));
        }
    }
    Ok(())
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
