//! Decodes a file's images. Their format is told by content, and colour profiles are ignored, as glTF asks.

use super::{
    error::{LoadFault, Result, invalid},
    file::File,
};
use crate::Image;
use image::{DynamicImage, ImageDecoder, ImageReader};
use std::{borrow::Cow, io::Cursor};

const MAX_SIDE: u32 = 16384;
pub(super) const KTX2_MAGIC: &[u8] = b"\xABKTX 20\xBB";

/// An image whose texels have been paid for.
pub(super) struct Encoded<'a> {
    file: &'a File<'a>,
    index: usize,
    bytes: Cow<'a, [u8]>,
}

impl Encoded<'_> {
    pub fn decode(self) -> Result<Image> {
        let Self { file, index, bytes } = self;
        let decoded = if bytes.starts_with(KTX2_MAGIC) { ktx2::transcode(&bytes) } else { decode(&bytes) };
        decoded.map_err(|fault| file.in_image(index, fault))
    }
}

impl File<'_> {
    pub fn image(&self, index: usize) -> Result<Encoded<'_>> {
        let bytes = self.encoded_image(index)?;
        let size = if bytes.starts_with(KTX2_MAGIC) {
            ktx2::size(&bytes)
        } else {
            decoder(&bytes).map(|it| it.dimensions().into())
        };
        size.and_then(|size| self.spend_on_image(size)).map_err(|fault| self.in_image(index, fault))?;
        Ok(Encoded { file: self, index, bytes })
    }

    fn in_image(&self, index: usize, fault: LoadFault) -> LoadFault {
        match self.document.images[index].uri.as_ref().filter(|uri| !uri.contains(',')) {
            Some(name) if matches!(fault, LoadFault::Invalid(_)) => invalid(format!("image {name:?}: {fault}")),
            _ => fault.within("image", index),
        }
    }

    /// Pays for an image before it is made.
    pub fn spend_on_image(&self, [width, height]: [u32; 2]) -> Result<()> {
        if width.max(height) > MAX_SIDE {
            return Err(LoadFault::TooLarge(format!(
                "an image is {width}x{height}, and the most is {MAX_SIDE} a side"
            )));
        }
        self.overall_budget.spend((width * height) as usize, size_of::<[u8; 4]>())
    }
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder> {
    moodroom_files::admit_exr(bytes).map_err(invalid)?;
    ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(invalid)?.into_decoder().map_err(invalid)
}

fn decode(bytes: &[u8]) -> Result<Image> {
    Ok(Image::from(DynamicImage::from_decoder(decoder(bytes)?).map_err(invalid)?.into_rgba8()).backed_by(bytes))
}

#[cfg(feature = "basisu")]
mod ktx2 {
    use super::{Image, LoadFault, Result, invalid};
    use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};

    fn damaged(cause: impl std::fmt::Debug) -> LoadFault {
        invalid(format!("it is not a sound Basis Universal texture: {cause:?}"))
    }

    pub fn size(bytes: &[u8]) -> Result<[u32; 2]> {
        Ok(Transcoder::new(bytes).map_err(damaged)?.base_dimensions().into())
    }

    pub fn transcode(bytes: &[u8]) -> Result<Image> {
        let texture = Transcoder::new(bytes).map_err(damaged)?;
        let (width, height) = texture.base_dimensions();
        let is_allowed = matches!(texture.source_format(), SourceFormat::Etc1s | SourceFormat::UastcLdr);
        // The transcoder allocates whatever the first level says it inflates to, which is a byte a texel at most.
        const INFLATED_LENGTH_AT: usize = 96;
        let inflated = bytes.get(INFLATED_LENGTH_AT..).and_then(<[u8]>::first_chunk).copied().map(u64::from_le_bytes);
        let most = u64::from(width.next_multiple_of(4) * height.next_multiple_of(4));
        if !is_allowed || inflated.is_none_or(|length| length > most) {
            return Err(invalid("it is not one ETC1S or UASTC picture"));
        }
        let texels = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(damaged)?;
        image::RgbaImage::from_raw(width, height, texels).map(Image::from).ok_or_else(|| invalid("it lacks texels"))
    }
}

#[cfg(not(feature = "basisu"))]
mod ktx2 {
    use super::{Image, LoadFault, Result};

    pub fn size(_: &[u8]) -> Result<[u32; 2]> {
        Err(LoadFault::FeatureOff("basisu"))
    }

    pub fn transcode(_: &[u8]) -> Result<Image> {
        Err(LoadFault::FeatureOff("basisu"))
    }
}
