//! Hands the frame's depth to a host's texture. It is drawn, as a copy could not change its format.

use super::{Kit, Shot};
use crate::{
    frame::{Depth, Frame, cover},
    pipelines::{Pipeline, Recipe},
    shaders::shader,
};

pub struct HandOver(Pipeline);

impl HandOver {
    pub fn plan(kit: &mut Kit, depth_format: wgpu::TextureFormat) -> Self {
        let recipe = Recipe::screen(shader!("depth.wgsl"), "hand_over", [&kit.layouts.eye, &kit.layouts.post], None);
        Self(kit.request(Recipe { depth: Some((wgpu::CompareFunction::Always, true)), depth_format, ..recipe }))
    }

    pub fn draw(&self, frame: &mut Frame, shot: &Shot, target: &wgpu::TextureView) {
        let post = shot.post(frame, &shot.film.targets.light, None);
        let mut pass = shot.cropped(frame.pass("depth", None, Depth::Clear(target)));
        if shot.settings.wait_for_shaders || self.0.is_ready() {
            cover(&mut pass, &self.0, [&shot.eye, &post]);
        }
    }
}
