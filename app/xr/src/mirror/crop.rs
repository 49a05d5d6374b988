//! Fills a window with as much of an eye's picture as has the window's shape.

use crate::foreign::layer_of;
use glam::{UVec2, Vec2};
use moodroom_renderer::Gpu;

pub struct Crop {
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    corners: wgpu::Buffer,
}

impl Crop {
    /// Sampling any swapchain gives linear light, so the window's format must be sRGB.
    pub fn new(Gpu { device, .. }: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("crop.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("mirror"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() });
        let corners = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("mirror"),
            size: size_of::<[Vec2; 2]>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { pipeline, sampler, corners }
    }

    pub fn draw(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        (eyes, size, fov): (&wgpu::Texture, [u32; 2], openxr::Fovf),
        window: &wgpu::Texture,
    ) {
        let pixels = |texture: &wgpu::Texture| UVec2::new(texture.width(), texture.height()).as_vec2();
        // Half a texel in from each edge, since what lies beyond is black.
        let uv = |corner: Vec2| (corner * (UVec2::from(size).as_vec2() - 1.0) + 0.5) / pixels(eyes);
        gpu.queue.write_buffer(&self.corners, 0, bytemuck::cast_slice(&corners(fov, pixels(window)).map(uv)));
        let left = layer_of(eyes, 0);
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("mirror"),
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: self.corners.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&left) },
                wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::Sampler(&self.sampler) },
            ],
        });
        let view = &window.create_view(&Default::default());
        let target =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("mirror"),
            color_attachments: &[Some(target)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}

/// The window's top left and bottom right corners, from 0 to 1 across and down the eye's picture. Straight ahead is in
/// the middle, wherever the lens puts it.
fn corners(fov: openxr::Fovf, window: Vec2) -> [Vec2; 2] {
    let before = Vec2::new(-fov.angle_left.tan(), fov.angle_up.tan());
    let after = Vec2::new(fov.angle_right.tan(), -fov.angle_down.tan());
    let reach = window * (before.min(after) / window).min_element();
    [before - reach, before + reach].map(|corner| corner / (before + after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_looks_straight_ahead_and_stretches_nothing() {
        let [angle_left, angle_right, angle_up, angle_down] = [-1.5_f32, 0.5, 1.0, -3.0].map(f32::atan);
        let fov = openxr::Fovf { angle_left, angle_right, angle_up, angle_down };
        for (window, wanted) in
            [([200.0, 100.0], [[0.5, 0.1875], [1.0, 0.3125]]), ([100.0, 400.0], [[0.625, 0.0], [0.875, 0.5]])]
        {
            let found = corners(fov, window.into());
            assert!(
                found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff_eq(wanted.into(), 1e-5)),
                "{found:?}"
            );
        }
    }
}
