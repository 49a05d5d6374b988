//! Automatic exposure. It is metered and used within one frame, so a view's first frame is already right.

use super::{Kit, Shot};
use crate::{
    Exposure, Gpu, Settings,
    frame::Frame,
    pipelines::{Pipeline, Recipe},
    shaders::shader,
    view::Film,
};
use wgpu::BufferUsages;

/// A view's exposure, as `eye.wgsl` and `exposure.wgsl` hold it.
pub struct Metering {
    request: wgpu::Buffer,
    pub result: wgpu::Buffer,
}

impl Metering {
    pub fn new(gpu: &Gpu) -> Self {
        let result = gpu.buffer("exposure", 16, BufferUsages::UNIFORM | BufferUsages::STORAGE);
        Self { request: gpu.buffer("metering", 32, BufferUsages::UNIFORM), result }
    }

    /// `adaptation` is how much of the way to the metered exposure this frame goes.
    pub fn write(&self, gpu: &Gpu, settings: &Settings, film: &Film, adaptation: f32) {
        let write = |buffer, numbers: &[f32]| gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(numbers));
        match settings.exposure {
            Exposure::Automatic { compensation } => {
                let (dusk, [width, height]) =
                    (settings.open_air.map_or(0.0, |air| air.dusk), film.size.map(|side| side as f32));
                write(&self.request, &[film.pre_exposure, compensation.exp2(), adaptation, dusk, width, height]);
            }
            Exposure::Manual(of_nits) => write(&self.result, &[of_nits / film.pre_exposure, of_nits]),
        }
    }
}

pub struct Meter(Pipeline);

impl Meter {
    pub fn plan(kit: &mut Kit) -> Self {
        let layouts = [&kit.layouts.exposure, &kit.layouts.deferred];
        Self(kit.request(Recipe::screen(shader!("exposure.wgsl"), "meter", layouts, None)))
    }

    pub fn run(&self, frame: &mut Frame, shot: &Shot, metering: &Metering) {
        let Some(pipeline) = self.0.compute() else { return };
        let buffers = frame.group(&frame.layouts.exposure, &[(&metering.request).into(), (&metering.result).into()]);
        let pictures = shot.deferred(frame, &shot.film.targets.light);
        let mut pass = frame.compute_pass("exposure");
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &buffers, &[]);
        pass.set_bind_group(1, &pictures, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }
}
