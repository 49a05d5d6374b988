//! The scene's picture, saved as a PNG on another thread.

use anyhow::{Context, Result, bail};
use image::{ImageFormat, RgbImage};
use moodroom_renderer::Gpu;
use std::{
    path::{Path, PathBuf},
    sync::mpsc,
    thread::JoinHandle,
};
use wgpu::{Buffer, BufferUsages, CommandEncoder, Texture, TextureFormat};

/// A picture on its way back from the GPU.
pub struct Screenshot {
    buffer: Buffer,
    size: [u32; 2],
    format: TextureFormat,
}

impl Screenshot {
    pub fn record(gpu: &Gpu, encoder: &mut CommandEncoder, picture: &Texture) -> Self {
        let texel = picture.format().block_copy_size(None).unwrap_or(4);
        let row = (texel * picture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("screenshot"),
            size: u64::from(row) * u64::from(picture.height()),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(picture.as_image_copy(), destination, picture.size());
        Self { buffer, size: [picture.width(), picture.height()], format: picture.format() }
    }

    /// Call it once the encoder has been submitted.
    pub fn save(self, gpu: Gpu, folder: PathBuf) -> JoinHandle<Result<PathBuf>> {
        std::thread::spawn(move || {
            let saved = self.read(&gpu).and_then(|picture| write(&picture, &folder));
            saved.with_context(|| format!("cannot save a screenshot in {}", folder.display()))
        })
    }

    fn read(&self, gpu: &Gpu) -> Result<RgbImage> {
        let channels = match self.format.remove_srgb_suffix() {
            TextureFormat::Rgba8Unorm => [0, 1, 2],
            TextureFormat::Bgra8Unorm => [2, 1, 0],
            other => bail!("the window's format is {other:?}"),
        };
        let (sender, mapped) = mpsc::channel();
        self.buffer.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        gpu.wait()?;
        mapped.recv()??;
        let (bytes, [width, height]) = (self.buffer.get_mapped_range(..)?, self.size);
        let row = bytes.len() / height as usize;
        let pixel = |x: u32, y: u32| channels.map(|channel| bytes[y as usize * row + 4 * x as usize + channel]).into();
        Ok(RgbImage::from_fn(width, height, pixel))
    }
}

/// Under the first number that is free.
fn write(picture: &RgbImage, folder: &Path) -> Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    let mut names = (1..u32::MAX).map(|number| folder.join(format!("moodroom-{number:04}.png")));
    let file = names.find(|file| !file.exists()).context("no name is free")?;
    let encode = |writer: &mut _| picture.write_to(writer, ImageFormat::Png).map_err(std::io::Error::other);
    moodroom_assets::write_atomically(&file, encode)?;
    Ok(file)
}
