//! A picture in memory, and its files.

use crate::Error;
use glam::{Vec3, Vec4};
use moodroom_assets::{srgb8_from_linear, write_atomically};
use std::{io, path::Path};

/// What a still shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// What a display would: exposed, tone-mapped and graded.
    Final,
    /// Nits, before exposure, bloom and grading.
    Radiance,
    /// The baked light alone, in nits, as a white matte surface returns it. Normal maps are ignored.
    Baked,
    /// Base colour and paint, unlit.
    Albedo,
    /// The shading normal, in world space.
    Normal,
    /// Metres ahead of the camera, along its axis.
    Depth,
}

/// Linear values, row by row from the top. Alpha is 0 where nothing was drawn, and colour is premultiplied by it.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub(crate) channel: Channel,
    pub(crate) size: [u32; 2],
    pub(crate) pixels: Vec<Vec4>,
}

impl Picture {
    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Every pixel.
    pub fn pixels(&self) -> &[Vec4] {
        &self.pixels
    }

    /// One pixel, if it is in the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Vec4> {
        (x < self.size[0]).then(|| self.pixels.get(y as usize * self.size[0] as usize + x as usize).copied())?
    }

    /// Eight-bit pixels with straight alpha, to be looked at. Colours are sRGB, normals are mapped from −1…1, depth
    /// runs from white to black, and light is scaled so that its mean is a middle grey.
    pub fn to_rgba8(&self) -> Vec<[u8; 4]> {
        let covered = || self.pixels.iter().filter(|pixel| pixel.w > 0.0);
        let scale = match self.channel {
            Channel::Radiance | Channel::Baked => {
                0.75 * covered().count() as f32
                    / covered().map(|pixel| pixel.truncate().element_sum()).sum::<f32>().max(1e-20)
            }
            Channel::Depth => 1.0 / covered().fold(1e-20, |farthest, pixel| pixel.x.max(farthest)),
            _ => 1.0,
        };
        let byte = |unit: f32| (unit * 255.0).round() as u8;
        let encode = |pixel: &Vec4| {
            let value = if pixel.w > 0.0 { pixel.truncate() * scale / pixel.w } else { Vec3::ZERO };
            let [r, g, b] = match self.channel {
                Channel::Normal => (value * 0.5 + 0.5).to_array().map(byte),
                Channel::Depth => (1.0 - value).to_array().map(byte),
                _ => value.to_array().map(srgb8_from_linear),
            };
            [r, g, b, byte(pixel.w)]
        };
        self.pixels.iter().map(encode).collect()
    }

    /// Writes a `.png` of [`Self::to_rgba8`], or an `.exr` of the values as they are. A failure leaves any old file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        use image::{ExtendedColorType, ImageFormat};
        let (path, [width, height]) = (path.as_ref(), self.size);
        let write = |format, color: ExtendedColorType, bytes: &[u8]| {
            // In memory, as the EXR encoder would call a full disk a fault of the format.
            let mut encoded = io::Cursor::new(Vec::new());
            image::write_buffer_with_format(&mut encoded, bytes, width, height, color, format)
                .map_err(io::Error::other)?;
            write_atomically(path, |file| io::Write::write_all(file, encoded.get_ref()))
        };
        let written = match ImageFormat::from_path(path) {
            Ok(format @ ImageFormat::Png) => write(format, ExtendedColorType::Rgba8, self.to_rgba8().as_flattened()),
            Ok(format @ ImageFormat::OpenExr) => {
                write(format, ExtendedColorType::Rgba32F, bytemuck::cast_slice(&self.pixels))
            }
            _ => Err(io::Error::new(io::ErrorKind::InvalidInput, "the name must end in .png or .exr")),
        };
        written.map_err(|cause| Error::Save { path: path.into(), cause })
    }
}
