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
use wgpu::CompareFunction;

pub struct Lighting {
    surfaces: Pipeline,
    /// A uniform sky in clear air is only the clear colour.
    sky: Option<Pipeline>,
}

impl Lighting {
    pub fn plan(kit: &mut Kit, stage: &Stage, settings: &Settings, light: Defs) -> Self {
        let mut request = |shader, entry, defs, test| {
            let recipe = Recipe::screen(shader, entry, [&kit.layouts.scene, &kit.layouts.deferred], Some(LIGHT));
            kit.pipelines.request(Recipe { defs, depth: Some((test, false)), ..recipe })
        };
        let in_sky = light & (Defs::FOG | Defs::OPEN_AIR);
        let has_sky = settings.background && (matches!(stage.lighting.sky, Sky::Map(..)) || !in_sky.is_empty());
        Self {
            surfaces: request(
                shader!("lighting.wgsl"),
                "light_surfaces",
                light - Defs::MIP_BIAS,
                CompareFunction::Less,
            ),
            sky: has_sky.then(|| request(shader!("sky.wgsl"), "show_sky", in_sky, CompareFunction::Equal)),
        }
    }

    pub fn draw(&self, frame: &mut Frame, shot: &Shot, occlusion: Option<&wgpu::TextureView>) {
        let clear = match shot.stage.lighting.sky {
            Sky::Uniform(radiance) if shot.settings.background => (radiance * shot.layer.pre_exposure).extend(1.0),
            _ => glam::Vec4::ZERO,
        };
        let [r, g, b, a] = clear.as_dvec4().to_array();
        let (targets, panorama) = (&shot.layer.targets, &shot.stage.environment.panorama);
        let (for_surfaces, for_sky) =
            (shot.deferred(frame, occlusion.unwrap_or(panorama)), shot.deferred(frame, panorama));
        let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
        let mut pass = frame.pass("lighting", Some((&targets.light, load)), Depth::Test(&targets.depth));
        cover(&mut pass, &self.surfaces, [&shot.scene, &for_surfaces]);
        if let Some(sky) = &self.sky {
            cover(&mut pass, sky, [&shot.scene, &for_sky]);
        }
    }
}
