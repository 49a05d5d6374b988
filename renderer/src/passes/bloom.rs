//! Bloom: down a chain of ever smaller pictures from a quarter of the size, and blended back up it.

use super::{Kit, Shot};
use crate::{
    bindings::Layouts,
    frame::{Depth, Frame, cover},
    gpu::LIGHT,
    pipelines::{Pipeline, Recipe},
    shaders::shader,
};
use wgpu::{BlendComponent, BlendFactor, TextureView};

pub struct Bloom {
    gather: Pipeline,
    shrink: Pipeline,
    enlarge: Pipeline,
}

pub fn recipe(layouts: &Layouts, entry: &'static str) -> Recipe {
    Recipe::screen(shader!("bloom.wgsl"), entry, [&layouts.eye, &layouts.post], Some(LIGHT))
}

impl Bloom {
    pub fn plan(kit: &mut Kit) -> Self {
        let mix = BlendComponent {
            src_factor: BlendFactor::Constant,
            dst_factor: BlendFactor::OneMinusConstant,
            ..Default::default()
        };
        Self {
            gather: kit.request(recipe(kit.layouts, "gather_bright")),
            shrink: kit.request(recipe(kit.layouts, "shrink")),
            enlarge: kit.request(recipe(kit.layouts, "enlarge").blended(wgpu::BlendState { color: mix, alpha: mix })),
        }
    }

    pub fn draw<'a>(&self, frame: &mut Frame, shot: &Shot<'a>, light: &TextureView) -> &'a TextureView {
        let (chain, scatter) =
            (shot.film.targets.bloom(frame.gpu), f64::from(shot.settings.bloom.scatter.clamp(0.0, 1.0)));
        let overwrite = frame.overwrite;
        let mut step = |pipeline, source, target, load| {
            let post = shot.post(frame, source, None);
            let mut pass = frame.pass("bloom", Some((target, load)), Depth::None);
            pass.set_blend_constant(wgpu::Color { r: scatter, g: scatter, b: scatter, a: scatter });
            cover(&mut pass, pipeline, [&shot.eye, &post]);
        };
        step(&self.gather, light, &chain[0], overwrite);
        chain.windows(2).for_each(|pair| step(&self.shrink, &pair[0], &pair[1], overwrite));
        chain.windows(2).rev().for_each(|pair| step(&self.enlarge, &pair[1], &pair[0], wgpu::LoadOp::Load));
        &chain[0]
    }
}
