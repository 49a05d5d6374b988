//! Light that reaches the samples straight from its source.

use crate::{
    BakeError, Progress,
    denoise::{Light, Noisy, brightness},
    samples::Sample,
    sources::{Direct, Receiver, Sources},
    stage::Stage,
    world::Tracer,
};
use glam::Vec3A;
use rayon::prelude::*;

const DENOISING_STEPS: u32 = 16;

impl Stage {
    /// Every sample's direct light, from about `rays` rays to each kind of source; nothing if there is no source.
    /// `gathered` is their other light, or empty if that is not known yet.
    pub fn direct_light(
        &self,
        direct: Direct,
        rays: u32,
        gathered: &[Light],
        progress: &Progress,
    ) -> Result<Vec<Light>, BakeError> {
        if !self.sources.has(direct) {
            return Ok(Vec::new());
        }
        let measure = |tracer: &mut Tracer, (index, sample): (usize, &Sample)| {
            if progress.check().is_err() {
                return Default::default();
            }
            let ambient = gathered.get(index).map_or(0.0, |light| brightness(light.color));
            let mut half = |seed| {
                self.sources.light_on(
                    tracer,
                    direct,
                    &Receiver { ambient, seed, ..sample.receiver(false) },
                    rays.div_ceil(2),
                )
            };
            // Two halves, whose difference tells the noise.
            let one = half(0);
            let other = if rays > 1 { half(1) } else { one };
            ((one + other) * 0.5, (brightness(one.color - other.color) / 2.0).powi(2))
        };
        let (light, variances) =
            self.samples.all.par_iter().enumerate().map_init(|| self.world.tracer(), measure).unzip();
        if direct == Direct::Baked {
            Noisy { light, variances }.denoised(&self.links, DENOISING_STEPS, progress)
        } else {
            Ok(light)
        }
    }
}

impl Sample {
    pub fn receiver(&self, is_back: bool) -> Receiver {
        let (position, normal) = self.side(is_back);
        let extent = if self.is_clear { self.steps.map(Vec3A::from) } else { [Vec3A::ZERO; 2] };
        Receiver { position, normal, extent, ambient: 0.0, turn: self.turn(), seed: 2 }
    }
}

impl Sources {
    pub fn light_on(&self, tracer: &mut Tracer, direct: Direct, surface: &Receiver, rays: u32) -> Light {
        let mut light = Light::default();
        self.shine(tracer, direct, surface, rays, |arrival| {
            let color = arrival.light * arrival.toward.dot(surface.normal);
            light += Light { color, gradient: arrival.toward * brightness(arrival.light) };
        });
        light
    }
}
