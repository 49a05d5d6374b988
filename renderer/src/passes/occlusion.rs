//! Ambient occlusion, for scenes that have no baked light.

use super::{Kit, Shot};
use crate::{
    defs::Defs,
    frame::{Depth, Frame, cover},
    pipelines::{Pipeline, Recipe},
    shaders::shader,
    view::OCCLUSION_FORMATS,
};

pub struct Occlusion([Pipeline; 2]);

impl Occlusion {
    pub fn plan(kit: &mut Kit, light: Defs) -> Self {
        Self([0, 1].map(|step| {
            let (entry, layouts) =
                (["find_horizons", "blur_horizons"][step], [&kit.layouts.eye, &kit.layouts.deferred]);
            let recipe = Recipe::screen(shader!("occlusion.wgsl"), entry, layouts, Some(OCCLUSION_FORMATS[step]));
            kit.request(Recipe { defs: light & Defs::SLIM, ..recipe })
        }))
    }

    pub fn draw<'a>(&self, frame: &mut Frame, shot: &Shot<'a>) -> &'a wgpu::TextureView {
        let [noisy, blurred] = shot.film.targets.occlusion(frame.gpu);
        for (pipeline, source, target) in [(&self.0[0], blurred, noisy), (&self.0[1], noisy, blurred)] {
            let deferred = shot.deferred(frame, source);
            let mut pass = shot.cropped(frame.pass("occlusion", Some((target, frame.overwrite)), Depth::None));
            cover(&mut pass, pipeline, [&shot.eye, &deferred]);
        }
        blurred
    }
}
