//! Automatic exposure. It is metered and used within one frame, so a view's first frame is already right.

use super::{Kit, Shot};
use crate::{
    Exposure, Gpu, Settings,
    frame::Frame,
    pipelines::{Pipeline, Recipe},
    shaders::shader,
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
        Self { request: gpu.buffer("metering", 16, BufferUsages::UNIFORM), result }
    }

    /// `adaptation` is how much of the way to the metered exposure this frame goes.
    pub fn write(&self, gpu: &Gpu, settings: &Settings, pre_exposure: f32, adaptation: f32) {
        let (buffer, numbers) = match settings.exposure {
            Exposure::Automatic { compensation } => {
                let dusk = settings.open_air.map_or(0.0, |air| air.dusk);
                (&self.request, [pre_exposure, compensation.exp2(), adaptation, dusk])
            }
            Exposure::Manual(of_nits) => (&self.result, [of_nits / pre_exposure, of_nits, 0.0, 0.0]),
        };
        gpu.queue.write_buffer(buffer, 0, bytemuck::bytes_of(&numbers));
    }
}

pub struct Meter(Pipeline);

impl Meter {
    pub fn plan(kit: &mut Kit) -> Self {
        let layouts = [&kit.layouts.exposure, &kit.layouts.deferred];
        Self(kit.pipelines.request(Recipe::screen(shader!("exposure.wgsl"), "meter", layouts, None)))
    }

    pub fn run(&self, frame: &mut Frame, shot: &Shot, metering: &Metering) {
        let Some(pipeline) = self.0.compute() else { return };
        let buffers = frame.group(&frame.layouts.exposure, &[(&metering.request).into(), (&metering.result).into()]);
        let pictures = shot.deferred(frame, &shot.layer.targets.light);
        let mut pass = frame.compute_pass("exposure");
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &buffers, &[]);
        pass.set_bind_group(1, &pictures, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }
}
