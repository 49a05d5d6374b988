//! What every pass is handed, and the one place where a pass gets its label and its timestamps.

use crate::{
    Gpu, Statistics,
    bindings::{Bound, Groups, Layouts},
    defs::Defs,
    gpu::slice_of,
    pipelines::Pipeline,
    timing::{Stamps, Timer},
};
use wgpu::{LoadOp, Operations, StoreOp, TextureView};

pub struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub layouts: &'a Layouts,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub groups: &'a mut Groups,
    pub timer: Option<&'a mut Timer>,
    pub statistics: &'a mut Statistics,
    /// For a target that a pass covers.
    pub overwrite: LoadOp<wgpu::Color>,
}

/// On most GPUs a clear is free, and spares a read. A software driver reads for free, and clears layers on one thread.
pub fn overwrite(gpu: &Gpu, layers: usize) -> LoadOp<wgpu::Color> {
    if layers > 1 && gpu.is_software() { LoadOp::Load } else { LoadOp::Clear(wgpu::Color::TRANSPARENT) }
}

/// A pass's colour target, and how it starts.
pub type Color<'a> = (&'a TextureView, LoadOp<wgpu::Color>);

/// What a pass does with a depth target.
#[derive(Clone, Copy)]
pub enum Depth<'a> {
    None,
    Clear(&'a TextureView),
    Write(&'a TextureView),
    Test(&'a TextureView),
}

impl Frame<'_> {
    pub fn group(&mut self, layout: &wgpu::BindGroupLayout, held: &[Bound]) -> wgpu::BindGroup {
        self.groups.get(self.gpu, layout, held)
    }

    /// How the next pass starts, to find `color` in all of a target. Where clearing layers together is slow, they are
    /// cleared here, as a target each.
    pub fn clear(&mut self, name: &'static str, target: &TextureView, color: wgpu::Color) -> LoadOp<wgpu::Color> {
        if self.overwrite != LoadOp::Load {
            return LoadOp::Clear(color);
        }
        let layers = [0, 1].map(|layer| slice_of(target, 0, layer));
        self.pass_with(Defs::empty(), name, layers.iter().map(|layer| (layer, LoadOp::Clear(color))), Depth::None);
        LoadOp::Load
    }

    /// A pass for all of a film's layers.
    pub fn pass(&mut self, name: &'static str, color: Option<Color>, depth: Depth) -> wgpu::RenderPass<'static> {
        self.pass_with(self.layouts.defs, name, color, depth)
    }

    /// A pass whose targets have two layers only if `defs` say so.
    pub fn pass_with<'a>(
        &mut self,
        defs: Defs,
        name: &'static str,
        colors: impl IntoIterator<Item = Color<'a>>,
        depth: Depth,
    ) -> wgpu::RenderPass<'static> {
        let attach = |(view, load)| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Operations { load, store: StoreOp::Store },
        };
        let depth = match depth {
            Depth::None => None,
            Depth::Clear(view) => Some((view, Some(LoadOp::Clear(0.0)))),
            Depth::Write(view) => Some((view, Some(LoadOp::Load))),
            Depth::Test(view) => Some((view, None)),
        };
        let colors: Vec<_> = colors.into_iter().map(attach).map(Some).collect();
        let (encoder, stamps) = self.begin(name);
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: &colors,
            depth_stencil_attachment: depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: load.map(|load| Operations { load, store: StoreOp::Store }),
                stencil_ops: None,
            }),
            timestamp_writes: stamps.map(|stamps| wgpu::RenderPassTimestampWrites {
                query_set: stamps.queries,
                beginning_of_pass_write_index: stamps.start,
                end_of_pass_write_index: Some(stamps.end),
            }),
            multiview_mask: defs.multiview_mask(),
            ..Default::default()
        };
        encoder.begin_render_pass(&descriptor).forget_lifetime()
    }

    pub fn compute_pass(&mut self, name: &'static str) -> wgpu::ComputePass<'_> {
        let (encoder, stamps) = self.begin(name);
        let timestamp_writes = stamps.map(|stamps| wgpu::ComputePassTimestampWrites {
            query_set: stamps.queries,
            beginning_of_pass_write_index: stamps.start,
            end_of_pass_write_index: Some(stamps.end),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes })
    }

    /// Where a pass is recorded, and where its timestamps go.
    fn begin(&mut self, name: &'static str) -> (&mut wgpu::CommandEncoder, Option<Stamps<'_>>) {
        match &mut self.timer {
            Some(timer) => timer.next(name, self.gpu, self.encoder, self.statistics),
            None => (self.encoder, None),
        }
    }
}

/// Draws the triangle that covers the target. The first group holds the view's eye.
pub fn cover(pass: &mut wgpu::RenderPass, pipeline: &Pipeline, groups: [&wgpu::BindGroup; 2]) {
    if let Some(built) = pipeline.render() {
        pass.set_pipeline(built);
        pass.set_bind_group(0, groups[0], &[0]);
        pass.set_bind_group(1, groups[1], &[]);
        pass.draw(0..3, 0..1 + pipeline.spacers);
    }
}
