//! The playing track's picture, decoded off the frame loop.

use image::{ImageReader, Limits, imageops::FilterType};
use std::{
    io::Cursor,
    sync::{Arc, OnceLock},
};

/// A picture that would take more bytes than this to decode is not shown.
const MAX_DECODED: u64 = 128 << 20;

/// A square picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cover {
    /// Rows of sRGB red, green and blue, from the top.
    pub rgb: Arc<[u8]>,
}

impl Cover {
    /// In pixels.
    pub const SIDE: u32 = 96;

    fn decode(encoded: &[u8]) -> Option<Self> {
        let (mut reader, mut limits) =
            (ImageReader::new(Cursor::new(encoded)).with_guessed_format().ok()?, Limits::default());
        limits.max_alloc = Some(MAX_DECODED);
        reader.limits(limits);
        let picture = reader.decode().ok()?;
        let side = picture.width().min(picture.height());
        let square = picture.crop_imm((picture.width() - side) / 2, (picture.height() - side) / 2, side, side);
        Some(Self {
            rgb: square.resize_exact(Self::SIDE, Self::SIDE, FilterType::Triangle).into_rgb8().into_raw().into(),
        })
    }
}

/// The last encoded picture, and what has come of it.
#[derive(Default)]
pub(super) struct Sleeve {
    encoded: Option<Arc<[u8]>>,
    decoded: Arc<OnceLock<Cover>>,
}

impl Sleeve {
    pub fn follow(&mut self, encoded: Option<Arc<[u8]>>) {
        if self.encoded.as_ref().map(Arc::as_ptr) == encoded.as_ref().map(Arc::as_ptr) {
            return;
        }
        *self = Self { encoded: encoded.clone(), decoded: Arc::default() };
        if let Some(encoded) = encoded {
            let decoded = self.decoded.clone();
            std::thread::spawn(move || Cover::decode(&encoded).map(|cover| decoded.set(cover)));
        }
    }

    pub fn cover(&self) -> Option<Cover> {
        self.decoded.get().cloned()
    }
}
