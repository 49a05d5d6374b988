//! What a headset's lenses do not show. It is drawn first, on the near plane, so that nothing there is shaded.

use super::{Kit, Shot};
use crate::{
    Gpu,
    batches::gbuffer_format,
    defs::Defs,
    frame::Frame,
    pipelines::{Pipeline, Recipe},
    shaders::shader,
};
use glam::Vec2;
use moodroom_assets::Camera;

/// A film's triangles, as `hidden.wgsl` takes them.
pub struct HiddenArea {
    corners: Vec<[Vec2; 2]>,
    buffer: wgpu::Buffer,
}

impl HiddenArea {
    pub fn new(gpu: &Gpu) -> Self {
        Self { corners: Vec::new(), buffer: gpu.buffer("hidden area", 16, wgpu::BufferUsages::STORAGE) }
    }

    /// Each camera's triangles are in its view space, one metre ahead. An eye with fewer is padded with empty ones.
    pub fn write(&mut self, gpu: &Gpu, cameras: &[Camera], triangles: &[&[Vec2]], size: [u32; 2]) {
        self.corners.clear();
        for (eye, (camera, points)) in cameras.iter().zip(triangles).enumerate() {
            let (clip_from_view, count) = (camera.viewport(size).clip_from_view, points.len() / 3 * 3);
            self.corners.resize(self.corners.len().max(count), [Vec2::ZERO; 2]);
            for (corner, point) in self.corners.iter_mut().zip(&points[..count]) {
                corner[eye] = clip_from_view.project_point3(point.extend(-1.0)).truncate();
            }
        }
        gpu.refill(&mut self.buffer, &self.corners);
    }
}

pub struct Hide(Pipeline);

impl Hide {
    pub fn plan(kit: &mut Kit, light: Defs) -> Self {
        let layouts = [&kit.layouts.eye, &kit.layouts.hidden];
        let recipe = Recipe::screen(shader!("hidden.wgsl"), "hide", layouts, Some(gbuffer_format(light)));
        Self(kit.request(Recipe { depth: Some((wgpu::CompareFunction::Always, true)), ..recipe }))
    }

    pub fn draw(&self, frame: &mut Frame, pass: &mut wgpu::RenderPass, shot: &Shot) {
        let (HiddenArea { corners, buffer }, Some(pipeline)) = (&shot.film.hidden, self.0.render()) else { return };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &shot.eye, &[0]);
        pass.set_bind_group(1, &frame.group(&frame.layouts.hidden, &[buffer.into()]), &[]);
        pass.draw(0..corners.len() as u32, 0..1 + self.0.spacers);
    }
}
