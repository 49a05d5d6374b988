use crate::linear_from_srgb8;
use glam::Vec4;
use std::path::{Path, PathBuf};

/// A picture with 8 bits a channel, top row first. The [`Slot`](crate::Slot) it is used in says whether it is sRGB.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    size: [u32; 2],
    texels: Vec<[u8; 4]>,
}

/// Why a picture cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct ImageError {
    path: PathBuf,
    cause: image::ImageError,
}

pub(crate) fn open(path: &Path) -> Result<image::DynamicImage, ImageError> {
    let decode = || image::ImageReader::open(path)?.with_guessed_format()?.decode();
    decode().map_err(|cause| ImageError { path: path.into(), cause })
}

impl Image {
    /// Reads a PNG, JPEG or WebP file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImageError> {
        Ok(open(path.as_ref())?.into_rgba8().into())
    }

    /// An image whose texel at (x, y) is `texel(x, y)`. It is at least one texel large.
    pub fn from_fn(size: [u32; 2], mut texel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        image::RgbaImage::from_fn(size[0].max(1), size[1].max(1), |x, y| texel(x, y).into()).into()
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Red, green, blue and straight alpha, row by row.
    pub fn texels(&self) -> &[[u8; 4]] {
        &self.texels
    }

    /// One texel from 0 to 1, with its colour decoded if it is `srgb`.
    #[inline]
    pub fn linear(&self, x: u32, y: u32, srgb: bool) -> Vec4 {
        let texel = self.texels[y as usize * self.size[0] as usize + x as usize];
        let raw = Vec4::from_array(texel.map(f32::from)) / 255.0;
        let decoded = |channel: usize| linear_from_srgb8(texel[channel]);
        if srgb { Vec4::new(decoded(0), decoded(1), decoded(2), raw.w) } else { raw }
    }
}

impl From<image::RgbaImage> for Image {
    fn from(picture: image::RgbaImage) -> Self {
        if picture.is_empty() {
            return Self { size: [1, 1], texels: vec![[0; 4]] };
        }
        let size = picture.dimensions().into();
        let texels = bytemuck::try_cast_vec(picture.into_raw());
        Self { size, texels: texels.unwrap_or_else(|(_, bytes): (_, Vec<u8>)| bytes.as_chunks().0.to_vec()) }
    }
}
