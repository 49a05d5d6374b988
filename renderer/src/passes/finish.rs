//! The one pass that ends a frame: anti-aliasing, bloom, exposure, white balance, tone mapping, grading and dither.

use super::{Kit, Shot};
use crate::{
    AntiAliasing, Grade, Settings, ToneMapping,
    bindings::Bound,
    defs::Defs,
    frame::{Depth, Frame, cover},
    gpu::slice_of,
    pipelines::{Pipeline, Recipe},
    shaders::shader,
};
use wgpu::{TextureFormat, TextureView};

/// How a target holds a finished picture.
#[derive(Clone, Copy)]
pub struct Encoding {
    pub format: TextureFormat,
    /// Whether a format that is neither sRGB nor float holds linear values. If not, it holds sRGB all the same.
    pub is_linear: bool,
}

impl Encoding {
    /// The size of one of its steps, or `None` for a float target.
    pub fn step(self) -> Option<f32> {
        match self.format {
            TextureFormat::Rgba16Float | TextureFormat::Rgba32Float | TextureFormat::Rg11b10Ufloat => None,
            TextureFormat::Rgb10a2Unorm => Some(1.0 / 1023.0),
            TextureFormat::Rgba16Unorm => Some(1.0 / 65535.0),
            _ => Some(1.0 / 255.0),
        }
    }

    fn defs(self) -> Defs {
        let own = if self.is_linear { Defs::LINEAR_STEPS } else { Defs::ENCODE_SRGB };
        own.when(self.step().is_some() && !self.format.is_srgb())
    }
}

pub struct Finish {
    pipeline: Pipeline,
    /// `MULTIVIEW` if one target takes both eyes.
    defs: Defs,
}

impl Finish {
    /// `is_apart` says that each eye has a target of its own.
    pub fn plan(kit: &mut Kit, settings: &Settings, encoding: Encoding, is_apart: bool) -> Self {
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
            | encoding.defs()
            | kit.layouts.defs.when(!is_apart);
        let layouts = [&kit.layouts.eye, if is_apart { &kit.layouts.flat_post } else { &kit.layouts.post }];
        let recipe =
            Recipe { defs, ..Recipe::screen(shader!("finish.wgsl"), "finish", layouts, Some(encoding.format)) };
        let recipe =
            if settings.background { recipe } else { recipe.blended(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING) };
        Self { pipeline: kit.pipelines.request(recipe), defs }
    }

    pub fn draw(
        &self,
        frame: &mut Frame,
        shot: &Shot,
        light: &TextureView,
        bloom: Option<&TextureView>,
        targets: &[TextureView],
    ) {
        // Opening the pass would wipe the last picture.
        if !(shot.settings.wait_for_shaders || self.pipeline.is_ready()) {
            return;
        }
        let load = if shot.settings.background { frame.overwrite } else { wgpu::LoadOp::Load };
        for (layer, target) in (0..).zip(targets) {
            let post = if targets.len() == 1 {
                shot.post(frame, light, bloom)
            } else {
                let [light, bloom, depth] = [light, bloom.unwrap_or(light), &shot.film.targets.depth]
                    .map(|view| Bound::Texture(slice_of(view, 0, layer)));
                frame.group(&frame.layouts.flat_post, &[(&shot.film.post).into(), light, bloom, depth])
            };
            let mut pass = shot.cropped(frame.pass_with(self.defs, "finish", Some((target, load)), Depth::None));
            cover(&mut pass, &self.pipeline, [&shot.eye, &post]);
        }
    }
}
