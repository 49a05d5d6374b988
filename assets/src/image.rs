use crate::linear_from_srgb8;
use glam::Vec4;
use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

/// A picture with 8 bits a channel, top row first. The [`Slot`](crate::Slot) it is used in says whether it is sRGB.
#[derive(Clone, Debug)]
pub struct Image {
    size: [u32; 2],
    texels: OnceLock<Vec<[u8; 4]>>,
    file: Option<Arc<ImageFile>>,
}

/// An image that only the GPU reads is kept as its file, which is about a tenth of the size.
#[derive(Debug)]
struct ImageFile {
    bytes: Box<[u8]>,
    /// What decoding it at import gave, for whoever asks first.
    unclaimed: Mutex<Option<Vec<[u8; 4]>>>,
}

/// Why a picture cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct ImageError {
    path: PathBuf,
    cause: image::ImageError,
}

/// 16,384 squared.
const MOST_PIXELS: u64 = 1 << 28;

pub(crate) fn open(path: &Path, most_pixels: u64) -> Result<image::DynamicImage, ImageError> {
    let picture = moodroom_files::picture_decoder(path, most_pixels).and_then(image::DynamicImage::from_decoder);
    picture.map_err(|cause| ImageError { path: path.into(), cause })
}

impl Image {
    /// Reads a PNG, JPEG or WebP file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImageError> {
        Ok(open(path.as_ref(), MOST_PIXELS)?.into_rgba8().into())
    }

    /// The bytes that [`Self::load`] would take for a file, if it can be read.
    #[cfg(feature = "prefabs")]
    pub(crate) fn cost(path: &Path) -> Option<u64> {
        let (width, height) =
            image::ImageDecoder::dimensions(&moodroom_files::picture_decoder(path, MOST_PIXELS).ok()?);
        Some(u64::from(width) * u64::from(height) * size_of::<[u8; 4]>() as u64)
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
        self.texels.get_or_init(|| self.decode())
    }

    /// The same image for one use, such as an upload. An image that came from a file is decoded into the copy
    /// alone, so its texels are freed with the copy.
    pub fn for_one_use(&self) -> Cow<'_, Self> {
        match self.texels.get() {
            Some(_) => Cow::Borrowed(self),
            None => Cow::Owned(Self { size: self.size, texels: self.decode().into(), file: None }),
        }
    }

    /// Remembers the PNG, JPEG or WebP file that it was just decoded from.
    pub(crate) fn backed_by(self, bytes: &[u8]) -> Self {
        let file = ImageFile { bytes: bytes.into(), unclaimed: Mutex::new(self.texels.into_inner()) };
        Self { size: self.size, texels: OnceLock::new(), file: Some(Arc::new(file)) }
    }

    /// The file that it came from, or else a PNG.
    pub(crate) fn to_file(&self) -> image::ImageResult<Vec<u8>> {
        if let Some(file) = &self.file {
            return Ok(file.bytes.to_vec());
        }
        let ([width, height], mut png) = (self.size, std::io::Cursor::new(Vec::new()));
        let (texels, kind) = (self.texels().as_flattened(), image::ColorType::Rgba8);
        image::write_buffer_with_format(&mut png, texels, width, height, kind, image::ImageFormat::Png)?;
        Ok(png.into_inner())
    }

    fn decode(&self) -> Vec<[u8; 4]> {
        let from_file = |file: &Arc<ImageFile>| {
            let unclaimed = file.unclaimed.lock().unwrap_or_else(PoisonError::into_inner).take();
            let mut reader = image::ImageReader::new(std::io::Cursor::new(&file.bytes)).with_guessed_format().ok()?;
            reader.no_limits();
            unclaimed.or_else(|| Self::from(reader.decode().ok()?.into_rgba8()).texels.into_inner())
        };
        // The file decoded once, so only a lack of memory could stop it now.
        self.file
            .as_ref()
            .and_then(from_file)
            .unwrap_or_else(|| vec![[0; 4]; self.size[0] as usize * self.size[1] as usize])
    }

    /// One texel from 0 to 1, with its colour decoded if it is `srgb`.
    #[inline]
    pub fn linear(&self, x: u32, y: u32, srgb: bool) -> Vec4 {
        let texel = self.texels()[y as usize * self.size[0] as usize + x as usize];
        let raw = Vec4::from_array(texel.map(f32::from)) / 255.0;
        let decoded = |channel: usize| linear_from_srgb8(texel[channel]);
        if srgb { Vec4::new(decoded(0), decoded(1), decoded(2), raw.w) } else { raw }
    }
}

impl From<image::RgbaImage> for Image {
    fn from(picture: image::RgbaImage) -> Self {
        if picture.is_empty() {
            return Self { size: [1, 1], texels: vec![[0; 4]].into(), file: None };
        }
        let size = picture.dimensions().into();
        let texels = bytemuck::try_cast_vec(picture.into_raw());
        let texels = texels.unwrap_or_else(|(_, bytes): (_, Vec<u8>)| bytes.as_chunks().0.to_vec());
        Self { size, texels: texels.into(), file: None }
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.texels() == other.texels()
    }
}

#[test]
fn an_image_kept_as_its_file_gives_the_same_texels_every_time() {
    let picture = image::RgbaImage::from_fn(3, 2, |x, y| [x as u8, y as u8, 7, 200].into());
    let mut file = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut file, image::ImageFormat::Png).unwrap();
    let plain = Image::from(picture);
    let kept = plain.clone().backed_by(file.get_ref());
    assert!(*kept.for_one_use() == plain && *kept.for_one_use() == plain);
    assert!(kept.texels.get().is_none());
    assert_eq!(kept, plain);
}
