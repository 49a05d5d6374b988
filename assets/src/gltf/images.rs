//! Decodes a file's images. Their format is told by content, and colour profiles are ignored, as glTF asks.

use super::{
    error::{LoadFault, Result, invalid},
    file::File,
};
use crate::Image;
use image::{DynamicImage, ImageDecoder, ImageReader};
use std::io::Cursor;

const MAX_SIDE: u32 = 16384;
pub(super) const KTX2_MAGIC: &[u8] = b"\xABKTX 20\xBB";

impl File<'_> {
    pub fn image(&self, index: usize) -> Result<Image> {
        let bytes = self.encoded_image(index)?;
        let decoded = if bytes.starts_with(KTX2_MAGIC) { self.transcode(&bytes) } else { self.decode(&bytes) };
        decoded.map_err(|fault| match self.document.images[index].uri.as_ref().filter(|uri| !uri.contains(',')) {
            Some(name) if matches!(fault, LoadFault::Invalid(_)) => invalid(format!("image {name:?}: {fault}")),
            _ => fault.within("image", index),
        })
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

    fn decode(&self, bytes: &[u8]) -> Result<Image> {
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(invalid)?;
        let decoder = reader.into_decoder().map_err(invalid)?;
        self.spend_on_image(decoder.dimensions().into())?;
        Ok(Image::from(DynamicImage::from_decoder(decoder).map_err(invalid)?.into_rgba8()).backed_by(bytes))
    }

    #[cfg(feature = "basisu")]
    fn transcode(&self, bytes: &[u8]) -> Result<Image> {
        use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
        let damaged = |cause| invalid(format!("it is not a sound Basis Universal texture: {cause:?}"));
        let texture = Transcoder::new(bytes).map_err(damaged)?;
        let (width, height) = texture.base_dimensions();
        self.spend_on_image([width, height])?;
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

    #[cfg(not(feature = "basisu"))]
    fn transcode(&self, _: &[u8]) -> Result<Image> {
        Err(LoadFault::FeatureOff("basisu"))
    }
}
