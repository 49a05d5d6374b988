//! Frames that are read back: pictures, and the faces of reflection probes.

use crate::{
    AntiAliasing, Channel, Error, Exposure, Gpu, Picture, Renderer, Settings, View, batches::INSPECTED, defs::Defs,
    renderer::Output, view::Jitter,
};
use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};
use moodroom_assets::{Aabb, Camera, CubeMap, Projection, ReflectionProbe, Reflections, linear_from_srgb8};
use std::sync::Arc;
use wgpu::TextureFormat;

impl Renderer {
    /// A finished, supersampled picture with the default settings. It blocks until the GPU is done.
    pub fn picture(&mut self, camera: &Camera, size: [u32; 2]) -> Result<Picture, Error> {
        self.still(
            camera,
            size,
            Channel::Final,
            Settings { anti_aliasing: AntiAliasing::Temporal, ..Settings::default() },
        )
    }

    /// One channel of a picture. It blocks until the GPU is done.
    ///
    /// Temporal anti-aliasing gives the mean of eight samples a pixel. It applies to the final picture and to
    /// radiance, and fast anti-aliasing to the final picture alone; all else is sampled at pixel centres.
    pub fn still(
        &mut self,
        camera: &Camera,
        size: [u32; 2],
        channel: Channel,
        settings: Settings,
    ) -> Result<Picture, Error> {
        self.gpu.clone().guard(|| self.photograph(camera, size, channel, settings))
    }

    fn photograph(
        &mut self,
        camera: &Camera,
        size: [u32; 2],
        channel: Channel,
        mut settings: Settings,
    ) -> Result<Picture, Error> {
        let (gpu, size) = (self.gpu.clone(), self.gpu.check_size(size)?);
        let show = match channel {
            Channel::Final | Channel::Radiance => None,
            Channel::Baked => Some(Defs::SHOW_BAKED),
            Channel::Albedo => Some(Defs::SHOW_ALBEDO),
            Channel::Normal => Some(Defs::SHOW_NORMAL),
            Channel::Depth => Some(Defs::SHOW_DEPTH),
        };
        let is_averaged = settings.anti_aliasing == AntiAliasing::Temporal && show.is_none();
        if settings.anti_aliasing == AntiAliasing::Temporal {
            settings.anti_aliasing = AntiAliasing::None;
        }
        if channel == Channel::Radiance {
            settings.exposure = Exposure::Manual(1.0);
        }
        let samples = if is_averaged { Jitter::PATTERN.len() } else { 1 };

        let out_of_memory = gpu.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let invalid = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let mut view = View::new(&gpu, Settings { wait_for_shaders: true, ..settings });
        let format = if show.is_some() { INSPECTED } else { TextureFormat::Rgba8UnormSrgb };
        let target = (channel != Channel::Radiance).then(|| gpu.target("still", size, format));
        let mut pixels = Vec::new();
        let drawn = (0..samples).try_for_each(|sample| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let targets = target.as_ref().map(|target| [target]);
            let output = match (&targets, show) {
                (Some([target]), Some(show)) => Output::Inspected(show, target),
                (Some(targets), None) => Output::Finished(targets),
                (None, _) => Output::Light(size),
            };
            if let (Output::Finished([target]), false) = (output, settings.background) {
                clear(&mut encoder, target);
            }
            view.still_sample = is_averaged.then_some(Jitter(sample));
            self.record(&mut encoder, &mut view, std::slice::from_ref(camera), output)?;
            gpu.queue.submit([encoder.finish()]);
            let film = &view.films[0];
            let (source, scale) =
                target.as_ref().map_or((&film.targets.light, 1.0 / film.pre_exposure), |target| (target, 1.0));
            add_pixels(&gpu, source.texture(), Vec3::splat(scale).extend(1.0) / samples as f32, &mut pixels)
        });
        let [invalid, out_of_memory] = [invalid, out_of_memory].map(|scope| pollster::block_on(scope.pop()));
        out_of_memory.or(invalid).map_or(drawn, |error| Err(Error::Unfinished(error.to_string())))?;
        Ok(Picture { channel, size, pixels })
    }

    /// Photographs the scene from `position`, as a probe for [`Scene::set_reflection_probes`](crate::Scene::set_reflection_probes)
    /// that applies within `bounds`. It blocks until the GPU is done.
    pub fn capture_probe(&mut self, position: Vec3, bounds: Aabb) -> Result<ReflectionProbe, Error> {
        const SIDE: u32 = 128;
        let mut texels = Vec::new();
        for face in 0..6 {
            let ahead = CubeMap::point(face, Vec2::ZERO);
            let up = CubeMap::point(face, Vec2::NEG_Y) - ahead;
            let camera = Camera {
                world_from_view: Affine3A::from_mat3_translation(
                    Mat3::from_cols(ahead.cross(up), up, -ahead),
                    position,
                ),
                projection: Projection::Perspective { fov: 90.0, near: bounds.size().length() * 1e-3 },
            };
            let picture = self.still(&camera, [SIDE; 2], Channel::Radiance, Settings::default())?;
            // A cube's faces are laid out as seen from outside.
            texels.extend(
                picture.pixels.chunks(SIDE as usize).flat_map(|row| row.iter().rev().map(|pixel| pixel.truncate())),
            );
        }
        let cube = CubeMap::from_texels(texels).ok_or(Error::Camera)?;
        Ok(ReflectionProbe { position, bounds, reflections: Arc::new(Reflections::new(cube)) })
    }
}

fn clear(encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView) {
    let attachment =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
}

/// Reads a texture back, a band at a time so that any size fits a buffer, and adds it to `sums`.
fn add_pixels(gpu: &Gpu, texture: &wgpu::Texture, weight: Vec4, sums: &mut Vec<Vec4>) -> Result<(), Error> {
    const BAND_ROWS: usize = 512;
    let decode: fn(&[u8]) -> Vec4 = match texture.format() {
        TextureFormat::Rgba8UnormSrgb => {
            |bytes| Vec3::from([0, 1, 2].map(|at| linear_from_srgb8(bytes[at]))).extend(f32::from(bytes[3]) / 255.0)
        }
        TextureFormat::Rgba16Float => |bytes| {
            // A light target's alpha runs past 1, for the exposure meter.
            let light = Vec4::from(bytemuck::pod_read_unaligned::<[half::f16; 4]>(bytes).map(f32::from));
            light.with_w(light.w.min(1.0))
        },
        _ => bytemuck::pod_read_unaligned,
    };
    let (width, pixel_size) = (texture.width() as usize, texture.format().block_copy_size(None).unwrap_or(16) as usize);
    let stride = (width * pixel_size).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    let buffer =
        gpu.buffer("read-back", stride * BAND_ROWS.min(texture.height() as usize), wgpu::BufferUsages::MAP_READ);
    sums.resize(width * texture.height() as usize, Vec4::ZERO);
    for (y, band) in (0..).step_by(BAND_ROWS).zip(sums.chunks_mut(width * BAND_ROWS)) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride as u32), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { height: (band.len() / width) as u32, ..texture.size() },
        );
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        gpu.queue.submit([encoder.finish()]);
        gpu.wait()?;
        let bytes = buffer.get_mapped_range(..).map_err(|cause| Error::Unfinished(cause.to_string()))?;
        for (sums, row) in band.chunks_mut(width).zip(bytes.chunks(stride)) {
            sums.iter_mut().zip(row.chunks(pixel_size)).for_each(|(sum, pixel)| *sum += decode(pixel) * weight);
        }
        drop(bytes);
        buffer.unmap();
    }
    Ok(())
}
