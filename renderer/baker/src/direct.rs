//! Light that reaches the samples straight from its source.

use crate::{
    BakeError, Progress,
    denoise::{Light, Noisy, brightness},
    samples::Sample,
    sources::{Direct, Receiver},
    stage::Stage,
    world::Tracer,
};
use glam::Vec3A;
use rayon::prelude::*;

const DENOISING_STEPS: u32 = 8;

impl Stage {
    /// Every sample's direct light, from about `rays` rays to each kind of source.
    pub fn direct_light(&self, direct: Direct, rays: u32, progress: &Progress) -> Result<Vec<Light>, BakeError> {
        if !self.sources.has(direct) {
            return Ok(vec![Light::default(); self.samples.all.len()]);
        }
        // Two halves, whose difference tells the noise.
        let measure = |tracer: &mut Tracer, sample: &Sample| {
            let rays = if progress.check().is_ok() { rays.div_ceil(2) } else { 0 };
            let [one, other] = [0, 1].map(|seed| self.direct_on_side(tracer, direct, (sample, false), rays, seed));
            ((one + other) * 0.5, (brightness(one.color - other.color) / 2.0).powi(2))
        };
        let (light, variances) = self.samples.all.par_iter().map_init(|| self.world.tracer(), measure).unzip();
        let steps = if direct == Direct::Baked { DENOISING_STEPS } else { 0 };
        Noisy { light, variances }.denoised(&self.links, steps, progress)
    }

    pub fn direct_on_side(
        &self,
        tracer: &mut Tracer,
        direct: Direct,
        side: (&Sample, bool),
        rays: u32,
        seed: u32,
    ) -> Light {
        let (sample, is_back) = side;
        let (position, normal) = sample.side(is_back);
        let extent = if sample.is_clear { sample.steps.map(Vec3A::from) } else { [Vec3A::ZERO; 2] };
        let mut light = Light::default();
        self.sources.shine(
            tracer,
            direct,
            &Receiver { position, normal, extent, turn: sample.turn(), seed },
            rays,
            |arrival| {
                let color = arrival.light * arrival.toward.dot(normal);
                light += Light { color, gradient: arrival.toward * brightness(arrival.light) };
            },
        );
        light
    }
}
