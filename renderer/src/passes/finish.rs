//! The one pass that ends a frame: anti-aliasing, bloom, exposure, white balance, tone mapping, grading and dither.

use super::{Kit, Shot};
use crate::{
    AntiAliasing, Grade, Settings, ToneMapping,
    defs::Defs,
    frame::{Depth, Frame, OVERWRITE, cover},
    pipelines::{Pipeline, Recipe},
    shaders::shader,
};
use wgpu::{TextureFormat, TextureView};

pub struct Finish(Pipeline);

/// The size of one step of a target's sRGB encoding, or `None` for a float target, which holds linear light.
pub fn step_of(format: TextureFormat) -> Option<f32> {
    match format {
        TextureFormat::Rgba16Float | TextureFormat::Rgba32Float | TextureFormat::Rg11b10Ufloat => None,
        TextureFormat::Rgb10a2Unorm => Some(1.0 / 1023.0),
        TextureFormat::Rgba16Unorm => Some(1.0 / 65535.0),
        _ => Some(1.0 / 255.0),
    }
}

impl Finish {
    pub fn plan(kit: &mut Kit, settings: &Settings, format: TextureFormat) -> Self {
        let cdl = |grade: Grade| (grade.lift, grade.gamma, grade.gain, grade.saturation);
        let curve = match settings.tone_mapping {
            ToneMapping::Neutral => Defs::NEUTRAL,
            ToneMapping::Aces => Defs::ACES,
            ToneMapping::AgX => Defs::AGX,
            ToneMapping::Clip => Defs::empty(),
        };
        let defs = curve
            | Defs::SMOOTH_EDGES.when(settings.anti_aliasing == AntiAliasing::Fast)
            | Defs::BLOOM.when(settings.bloom.intensity > 0.0)
            | Defs::GRADE.when(cdl(settings.grade) != cdl(Grade::default()))
            | Defs::ENCODE_SRGB.when(step_of(format).is_some() && !format.is_srgb());
        let layouts = [&kit.layouts.eye, &kit.layouts.post];
        let recipe = Recipe { defs, ..Recipe::screen(shader!("finish.wgsl"), "finish", layouts, Some(format)) };
        Self(kit.pipelines.request(if settings.background {
            recipe
        } else {
            recipe.blended(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)
        }))
    }

    pub fn draw(
        &self,
        frame: &mut Frame,
        shot: &Shot,
        light: &TextureView,
        bloom: Option<&TextureView>,
        target: &TextureView,
    ) {
        // Opening the pass would wipe the last picture.
        if !(shot.settings.wait_for_shaders || self.0.is_ready()) {
            return;
        }
        let post = shot.post(frame, light, bloom);
        let load = if shot.settings.background { OVERWRITE } else { wgpu::LoadOp::Load };
        let mut pass = frame.pass("finish", Some((target, load)), Depth::None);
        cover(&mut pass, &self.0, [&shot.eye, &post]);
    }
}
