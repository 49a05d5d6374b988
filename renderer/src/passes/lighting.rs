//! Lights the G-buffer, and fills what it leaves empty with the sky. The depth test tells the two apart.

use super::{Kit, Shot};
use crate::{
    Settings,
    defs::Defs,
    frame::{Depth, Frame, cover},
    gpu::LIGHT,
    pipelines::{Pipeline, Recipe},
    shaders::shader,
    stage::Stage,
};
use moodroom_assets::Sky;
use wgpu::CompareFunction::{Equal, Less};

pub struct Lighting {
    surfaces: Pipeline,
    /// A uniform sky in clear air is only the clear colour.
    sky: Option<Pipeline>,
    is_masked: bool,
}

impl Lighting {
    pub fn plan(kit: &mut Kit, stage: &Stage, settings: &Settings, light: Defs, is_masked: bool) -> Self {
        let layouts = kit.layouts;
        let mut request = |shader, entry, reads, defs, test| {
            let recipe = Recipe::screen(shader, entry, [&layouts.scene, reads], Some(LIGHT));
            kit.request(Recipe { defs, depth: Some((test, false)), ..recipe })
        };
        let on_surfaces = (light - Defs::MIP_BIAS) | Defs::HIDDEN_AREA.when(is_masked);
        let in_sky =
            (light & (Defs::FOG | Defs::OPEN_AIR)) | Defs::PANORAMA.when(matches!(stage.lighting.sky, Sky::Map(..)));
        let has_sky = settings.background && (!in_sky.is_empty() || is_masked);
        Self {
            surfaces: request(shader!("lighting.wgsl"), "light_surfaces", &layouts.deferred, on_surfaces, Less),
            sky: has_sky.then(|| request(shader!("sky.wgsl"), "show_sky", &layouts.sky, in_sky, Equal)),
            is_masked,
        }
    }

    pub fn draw(&self, frame: &mut Frame, shot: &Shot, occlusion: Option<&wgpu::TextureView>) {
        let clear = match shot.stage.lighting.sky {
            Sky::Uniform(radiance) if shot.settings.background && self.sky.is_none() => {
                (radiance * shot.film.pre_exposure).extend(1.0)
            }
            _ => glam::Vec4::ZERO,
        };
        let ([r, g, b, a], targets) = (clear.as_dvec4().to_array(), &shot.film.targets);
        let deferred = shot.deferred(frame, occlusion.unwrap_or(&targets.blank));
        let covers = self.sky.is_some() && !self.is_masked;
        let load =
            if covers { frame.overwrite } else { frame.clear("lighting", &targets.light, wgpu::Color { r, g, b, a }) };
        let mut pass = shot.cropped(frame.pass("lighting", Some((&targets.light, load)), Depth::Test(&targets.depth)));
        cover(&mut pass, &self.surfaces, [&shot.scene, &deferred]);
        if let Some(sky) = &self.sky {
            let panorama = frame.group(&frame.layouts.sky, &[(&shot.stage.environment.panorama).into()]);
            cover(&mut pass, sky, [&shot.scene, &panorama]);
        }
    }
}
