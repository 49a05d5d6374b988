//! One picture of a clip, as its decoder gave it.

use image::RgbaImage;
use std::time::Duration;

/// Which standard turns a video's luma and chroma into red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Matrix {
    Bt601,
    Bt709,
    Bt2020,
}

/// How a video's bytes stand for colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Encoding {
    pub matrix: Matrix,
    pub is_full_range: bool,
}

impl Encoding {
    /// The rows of an affine map from stored luma, Cb, Cr and 1, each from 0 to 1, to red, green and blue.
    pub fn rgb_from_stored(self) -> [[f32; 4]; 3] {
        let (red, blue) = match self.matrix {
            Matrix::Bt601 => (0.299, 0.114),
            Matrix::Bt709 => (0.2126, 0.0722),
            Matrix::Bt2020 => (0.2627, 0.0593),
        };
        let (black, luma, chroma) =
            if self.is_full_range { (0.0, 1.0, 1.0) } else { (16.0 / 255.0, 255.0 / 219.0, 255.0 / 224.0) };
        let (from_cr, from_cb, green) = (2.0 * (1.0 - red) * chroma, 2.0 * (1.0 - blue) * chroma, 1.0 - red - blue);
        [[0.0, from_cr], [-from_cb * blue / green, -from_cr * red / green], [from_cb, 0.0]]
            .map(|[cb, cr]| [luma, cb, cr, -luma * black - (cb + cr) * 128.0 / 255.0])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Rgba,
    /// A plane of luma, then one of Cb and Cr in pairs at half the size. The width divides by 4, the height by 2.
    Nv12(Encoding),
}

impl Layout {
    pub fn byte_count(self, [width, height]: [u32; 2]) -> usize {
        let pixels = width as usize * height as usize;
        if self == Self::Rgba { pixels * 4 } else { pixels * 3 / 2 }
    }
}

/// A picture and its time. Get one from a [`Clip`](crate::Clip), or from an [`RgbaImage`] of your own.
#[derive(Clone)]
pub struct Frame {
    pub(crate) size: [u32; 2],
    pub(crate) time: Duration,
    pub(crate) layout: Layout,
    pub(crate) bytes: Vec<u8>,
}

impl Frame {
    /// Width and height, in square pixels and the right way up.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// When it first shows, from the start of its clip.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// The same frame at another time. A keyer steadies frames that follow closely on each other.
    pub fn at(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// The sRGB colour and straight alpha of the pixel nearest to (x, y).
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        let [width, height] = self.size.map(|side| side as usize);
        let (x, y) = ((x as usize).min(width - 1), (y as usize).min(height - 1));
        let Layout::Nv12(encoding) = self.layout else { return self.bytes.as_chunks().0[y * width + x] };
        let chroma = (height + y / 2) * width + x / 2 * 2;
        let [luma, cb, cr] = [y * width + x, chroma, chroma + 1].map(|at| f32::from(self.bytes[at]));
        let channel = |row: [f32; 4]| (row[0] * luma + row[1] * cb + row[2] * cr + row[3] * 255.0 + 0.5) as u8;
        let [red, green, blue] = encoding.rgb_from_stored().map(channel);
        [red, green, blue, 255]
    }

    /// Lays `front`, rows of RGBA with straight alpha and of this frame's size, over this frame.
    pub fn put_behind(&self, front: &mut [u8]) {
        for (y, row) in (0..).zip(front.as_chunks_mut::<4>().0.chunks_mut(self.size[0] as usize)) {
            for (x, pixel) in (0..).zip(row).filter(|(_, pixel)| pixel[3] < 255) {
                let back = self.pixel(x, y);
                let (near, far) = (u32::from(pixel[3]) * 255, u32::from(back[3]) * u32::from(255 - pixel[3]));
                let total = (near + far).max(1);
                let blend =
                    |at: usize| ((u32::from(pixel[at]) * near + u32::from(back[at]) * far + total / 2) / total) as u8;
                *pixel = [blend(0), blend(1), blend(2), ((total + 127) / 255) as u8];
            }
        }
    }
}

impl From<RgbaImage> for Frame {
    /// An empty picture becomes one clear pixel.
    fn from(picture: RgbaImage) -> Self {
        let picture = if picture.is_empty() { RgbaImage::new(1, 1) } else { picture };
        Self {
            size: picture.dimensions().into(),
            time: Duration::ZERO,
            layout: Layout::Rgba,
            bytes: picture.into_raw(),
        }
    }
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Frame of {}x{} at {:?}", self.size[0], self.size[1], self.time)
    }
}
