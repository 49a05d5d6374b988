//! The pass that shows lightmaps under other lights. Each change of light uploads only the coarse ratios.

use crate::{
    Gpu,
    gpu::{LIGHT, size_of_array, slice_of},
};
use glam::{Vec3, Vec4};
use moodroom_assets::{Relight, Spot};
use std::sync::Arc;
use wgpu::{TextureFormat, TextureUsages, TextureView, TextureViewDimension as Shape};

/// The ratios are wrapped into rows of this many, whatever their own width.
const ROW: u32 = 4096;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Uniform {
    unit: Vec4,
    typical: Vec3,
    floor: f32,
    low: Vec3,
    most_detail: f32,
    scales: [f32; 2],
    width: u32,
    count: u32,
}

pub struct RelightPass {
    pipeline: wgpu::RenderPipeline,
    uniform: wgpu::Buffer,
    /// What the pass draws.
    pub relit: TextureView,
    spots: TextureView,
    /// What they were made from, if they fill the lightmaps.
    spots_of: Option<Arc<[Vec<Spot>]>>,
    ratios: TextureView,
}

impl RelightPass {
    /// For lightmaps of the size of `baked`.
    pub fn new(gpu: &Gpu, baked: &TextureView) -> Self {
        let module = gpu.device.create_shader_module(wgpu::include_wgsl!("relight.wgsl"));
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("relight"),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(LIGHT.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let size = size_of_array(baked);
        Self {
            pipeline,
            uniform: gpu.buffer("relight", size_of::<Uniform>(), wgpu::BufferUsages::UNIFORM),
            relit: gpu.texture("relit lightmaps", size, 1, LIGHT, Shape::D2Array, TextureUsages::RENDER_ATTACHMENT),
            spots: gpu.table("spots", size, TextureFormat::R32Uint, Shape::D2Array),
            spots_of: None,
            ratios: gpu.table("no ratios", [1; 3], LIGHT, Shape::D2),
        }
    }

    /// `scales` are the nits in a unit of `baked`, and of what is drawn.
    pub fn draw(&mut self, gpu: &Gpu, baked: &TextureView, relight: &Relight, scales: [f32; 2]) {
        let count = if self.follow_spots(gpu, &relight.spots) { self.upload_ratios(gpu, relight) } else { 0 };
        let Relight { unit, typical, floor, low, width, .. } = *relight;
        let uniform = Uniform { unit, typical, floor, low, most_detail: Relight::MOST_DETAIL, scales, width, count };
        gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
        let textures = [baked, &self.spots, &self.ratios].map(wgpu::BindingResource::TextureView);
        let resources = [self.uniform.as_entire_binding()].into_iter().chain(textures);
        let entries = (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("relight"),
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &Vec::from_iter(entries),
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for layer in 0..self.relit.texture().depth_or_array_layers() {
            let view = &slice_of(&self.relit, 0, layer);
            let target = wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("relight"),
                color_attachments: &[Some(target)],
                ..Default::default()
            });
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            pass.draw(0..3, layer..layer + 1);
        }
        gpu.queue.submit([encoder.finish()]);
    }

    /// Says whether there is a spot for each texel.
    fn follow_spots(&mut self, gpu: &Gpu, spots: &Arc<[Vec<Spot>]>) -> bool {
        let [width, height, layers] = size_of_array(&self.spots);
        if spots.len() != layers as usize || spots.iter().any(|page| page.len() != (width * height) as usize) {
            return false;
        }
        if !self.spots_of.replace(spots.clone()).is_some_and(|known| Arc::ptr_eq(&known, spots)) {
            for (layer, page) in (0..).zip(spots.iter()) {
                gpu.write_texels(&self.spots, 0, [0, 0, layer], [width, height, 1], page);
            }
        }
        true
    }

    /// Says how many there are.
    fn upload_ratios(&mut self, gpu: &Gpu, relight: &Relight) -> u32 {
        let count = relight.ratios.len().min(Spot::MOST_TEXELS as usize) as u32;
        let (size, rows) = ([ROW, count.div_ceil(ROW).max(1), 1], count / ROW);
        if size_of_array(&self.ratios) != size {
            self.ratios = gpu.table("ratios", size, LIGHT, Shape::D2);
        }
        let (whole, rest) = relight.ratios[..count as usize].split_at((rows * ROW) as usize);
        for (top, size, ratios) in [(0, [ROW, rows, 1], whole), (rows, [count % ROW, 1, 1], rest)] {
            if !ratios.is_empty() {
                gpu.write_texels(&self.ratios, 0, [0, top, 0], size, ratios);
            }
        }
        count
    }
}
