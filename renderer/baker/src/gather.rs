//! Gathers the sky's and the surfaces' light at every sample, round by round.

use crate::{
    BakeError, Progress,
    bounce::Bounce,
    denoise::{Light, Noisy, brightness},
    guide::Guide,
    sequence::{Hemisphere, points},
    stage::Stage,
    world::Tracer,
};
use glam::Vec3A;
use rayon::prelude::*;
use std::ops::Range;

/// A cell gets from this many times fewer to this many times more rays than the average.
const SPREAD: f32 = 4.0;
/// Noise is judged against a sample's brightness plus this share of the typical one, as the eye does.
const DARK: f32 = 0.1;
/// Light that grazes a surface counts toward its gradient as if it came at this cosine, which bounds the noise.
const GRAZING: f32 = 0.2;
/// A ray that ends within this many texels has met something that covers the sample.
const COVERING: f32 = 0.3;

/// Sums over a sample's rays.
#[derive(Clone, Copy, Default)]
struct Tally {
    light: Light,
    squares: f32,
    /// The rays that met a back face or a cover.
    blocked: f32,
}

struct Cell {
    samples: Range<usize>,
    tallies: Vec<Tally>,
    /// For each of its samples, so far.
    rays: f32,
    guide: Guide,
    /// Its share of the next round, next to the average cell's.
    need: f32,
}

pub struct Gathering {
    cells: Vec<Cell>,
    rounds: u32,
}

impl Gathering {
    pub fn new(stage: &Stage) -> Self {
        let cell = |samples: &Range<usize>| Cell {
            samples: samples.clone(),
            tallies: vec![Tally::default(); samples.len()],
            rays: 0.0,
            guide: Guide::new(samples.len()),
            need: 1.0,
        };
        Self { cells: stage.samples.cells.iter().map(cell).collect(), rounds: 0 }
    }

    /// Adds about `rays` rays a sample, which is `share` of the whole bake.
    pub fn round(
        &mut self,
        stage: &Stage,
        bounce: &Bounce,
        rays: u32,
        share: f32,
        progress: &Progress,
    ) -> Result<(), BakeError> {
        self.rounds += 1;
        let gather = |tracer: &mut Tracer, cell: &mut Cell| {
            progress.check()?;
            cell.gather(
                stage,
                bounce,
                tracer,
                1 << (rays as f32 * cell.need).log2().round().max(1.0) as u32,
                self.rounds,
            );
            progress.advance(share * cell.samples.len() as f32 / stage.samples.all.len() as f32);
            Ok(())
        };
        self.cells.par_iter_mut().try_for_each_init(|| stage.world.tracer(), gather)
    }

    /// Shares out the next round by the noise that the denoiser would leave in `light`.
    pub fn plan(&mut self, stage: &Stage, light: &[Light]) {
        let mut levels: Vec<f32> =
            light.iter().step_by(64).map(|own| brightness(own.color)).filter(|&own| own > 0.0).collect();
        levels.sort_unstable_by(f32::total_cmp);
        let dark = DARK * levels.get(levels.len() / 2).unwrap_or(&1.0);
        let lone = 0.1;
        self.cells.par_iter_mut().for_each(|cell| {
            let noise = |(sample, tally): (usize, &Tally)| {
                let strengths = stage.links[sample].strengths;
                // Light is pooled along each axis that has links.
                let pooled =
                    (lone + (strengths.x + strengths.y).min(1.0)) * (lone + (strengths.z + strengths.w).min(1.0));
                let is_seen = 1.0 - (tally.blocked / cell.rays).min(1.0).powi(4);
                is_seen * tally.variance(cell.rays) / (brightness(light[sample].color) + dark).powi(2) / pooled
            };
            cell.need =
                (cell.samples.clone().zip(&cell.tallies).map(noise).sum::<f32>() / cell.tallies.len() as f32).sqrt();
        });
        for _ in 0..3 {
            let mean =
                self.cells.iter().map(|cell| cell.need * cell.tallies.len() as f32).sum::<f32>() / light.len() as f32;
            for cell in &mut self.cells {
                cell.need =
                    if mean.is_normal() { (cell.need / mean).clamp(1.0 / SPREAD, SPREAD) } else { 1.0 / SPREAD };
            }
        }
    }

    pub fn measured(&self) -> Noisy {
        let mean = |(tally, rays): (&Tally, f32)| (tally.light * (1.0 / rays), tally.variance(rays) / rays);
        let (light, variances) = self.tallies().map(mean).unzip();
        Noisy { light, variances }
    }

    /// For each sample, the share of its view that back faces and covers take.
    pub fn blocked(&self) -> Vec<f32> {
        self.tallies().map(|(tally, rays)| tally.blocked / rays).collect()
    }

    fn tallies(&self) -> impl Iterator<Item = (&Tally, f32)> {
        self.cells.iter().flat_map(|cell| cell.tallies.iter().map(|tally| (tally, cell.rays)))
    }
}

impl Tally {
    /// Of one ray.
    fn variance(&self, rays: f32) -> f32 {
        (self.squares - brightness(self.light.color).powi(2) / rays).max(0.0) / (rays - 1.0)
    }
}

impl Cell {
    fn gather(&mut self, stage: &Stage, bounce: &Bounce, tracer: &mut Tracer, rays: u32, round: u32) {
        let aim = self.guide.aim();
        for (sample, tally) in stage.samples.all[self.samples.clone()].iter().zip(&mut self.tallies) {
            let sides = [false, sample.is_two_sided].map(|is_back| {
                let (origin, normal) = sample.side(is_back);
                (origin, normal, Hemisphere::around(normal))
            });
            for (ray, point) in points(sample.turn(), rays, 16 + round).enumerate() {
                let (origin, normal, hemisphere) = sides[2 * ray / rays as usize];
                let (point, bin, weight) = aim.bend(point);
                let toward = hemisphere.direction(point);
                let seen = bounce.see(stage, tracer, origin, toward);
                self.guide.learn(bin, brightness(seen.radiance));

                let (color, cosine) = (seen.radiance * weight, toward.dot(normal));
                let along: Vec3A = (toward - normal * cosine) / cosine.max(GRAZING);
                tally.light += Light { color, gradient: along * brightness(color) };
                tally.squares += brightness(color).powi(2);
                if !sample.is_two_sided && (seen.is_back || seen.distance < COVERING * sample.size) {
                    tally.blocked += weight;
                }
            }
        }
        self.rays += rays as f32;
    }
}
