//! Temporal anti-aliasing.

use super::{Kit, Shot};
use crate::{
    frame::{Depth, Frame, cover},
    gpu::LIGHT,
    pipelines::{Pipeline, Recipe},
    shaders::shader,
};

pub struct Temporal(Pipeline);

impl Temporal {
    pub fn plan(kit: &mut Kit) -> Self {
        let layouts = [&kit.layouts.eye, &kit.layouts.post];
        Self(kit.request(Recipe::screen(shader!("temporal.wgsl"), "blend_history", layouts, Some(LIGHT))))
    }

    pub fn draw<'a>(&self, frame: &mut Frame, shot: &Shot<'a>) -> &'a wgpu::TextureView {
        let (histories, turn) = (shot.film.targets.history(frame.gpu), shot.film.frames_drawn % 2);
        let post = shot.post(frame, &shot.film.targets.light, Some(&histories[1 - turn]));
        let mut pass = shot.cropped(frame.pass("temporal", Some((&histories[turn], frame.overwrite)), Depth::None));
        cover(&mut pass, &self.0, [&shot.eye, &post]);
        &histories[turn]
    }
}
