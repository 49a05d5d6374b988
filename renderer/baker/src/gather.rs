//! Gathers the sky's and the surfaces' light at every sample, round by round.

use crate::{
    BakeError, Progress,
    bounce::Bounce,
    denoise::{Light, Noisy, brightness},
    guide::Guide,
    rooms::NARROWEST,
    samples::Sample,
    sequence::{Hemisphere, points},
    sight::{Glance, Sight},
    stage::Stage,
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
/// What a sample with no neighbours along an axis has to average over, next to one with.
const ALONE: f32 = 0.3;
/// Past this many specks each gets fewer rays, since a crowd of them is slow to trace and is seen only as a whole.
const MANY_SPECKS: f32 = 8e4;
/// Rays that are cast together.
const BATCH: usize = 128;

/// Sums over a sample's rays.
#[derive(Clone, Copy, Default)]
struct Tally {
    light: Light,
    squares: f32,
    /// The rays that met a back face or a cover.
    blocked: f32,
    /// The rays that crossed a room.
    far: f32,
}

/// What a sample's rays tell of the space before it, as shares of its view.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// What back faces and covers take.
    pub blocked: f32,
    /// What is at least a narrow room away.
    pub far: f32,
}

struct Aimed {
    origin: Vec3A,
    toward: Vec3A,
    bin: usize,
    weight: f32,
}

struct Cell {
    samples: Range<usize>,
    tallies: Vec<Tally>,
    /// How much of one ray's variance is in the sum of a sample's rays.
    noise: f32,
    guide: Guide,
    /// Its share of the next round, next to the average cell's.
    need: f32,
    /// The part of that share that it gets: 1, unless it is in a crowd of specks.
    ration: f32,
}

pub struct Gathering {
    cells: Vec<Cell>,
    /// An average sample's rays so far. Every sample's are weighted to count as this many: if rounds were weighted
    /// by the rays that they really got, cells that had seen a rare bright spot would dilute it, and lose light.
    rays: u32,
}

impl Gathering {
    pub fn new(stage: &Stage) -> Self {
        let specks = |samples: &[Sample]| samples.iter().filter(|sample| sample.is_speck).count();
        let ration = (MANY_SPECKS / specks(&stage.samples.all) as f32).sqrt().min(1.0);
        let cell = |samples: &Range<usize>| Cell {
            samples: samples.clone(),
            tallies: vec![Tally::default(); samples.len()],
            noise: 0.0,
            guide: Guide::new(samples.len()),
            need: 1.0,
            ration: if 2 * specks(&stage.samples.all[samples.clone()]) > samples.len() { ration } else { 1.0 },
        };
        Self { cells: stage.samples.cells.iter().map(cell).collect(), rays: 0 }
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
        self.rays += rays;
        let gather = |sight: &mut Sight, cell: &mut Cell| {
            progress.check()?;
            cell.gather(stage, bounce, sight, rays, self.rays);
            progress.advance(share * cell.samples.len() as f32 / stage.samples.all.len() as f32);
            Ok(())
        };
        self.cells.par_iter_mut().try_for_each_init(|| Sight::new(stage), gather)
    }

    /// Shares out the next round by the noise that the denoiser would leave in `light`.
    pub fn plan(&mut self, stage: &Stage, light: &[Light]) {
        let mut levels: Vec<f32> =
            light.iter().step_by(64).map(|own| brightness(own.color)).filter(|&own| own > 0.0).collect();
        levels.sort_unstable_by(f32::total_cmp);
        let dark = DARK * levels.get(levels.len() / 2).unwrap_or(&1.0);
        let rays = self.rays as f32;
        self.cells.par_iter_mut().for_each(|cell| {
            let noise = |(sample, tally): (usize, &Tally)| {
                let strengths = stage.links[sample].strengths;
                // Light is pooled along each axis that has links.
                let pooled =
                    (ALONE + (strengths.x + strengths.y).min(1.0)) * (ALONE + (strengths.z + strengths.w).min(1.0));
                let is_seen = 1.0 - (tally.blocked / rays).min(1.0).powi(4);
                is_seen * tally.variance(rays) / (brightness(light[sample].color) + dark).powi(2) / pooled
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
        let (rays, count) = (self.rays as f32, self.cells.last().map_or(0, |cell| cell.samples.end));
        let mut noisy = Noisy { light: Vec::with_capacity(count), variances: Vec::with_capacity(count) };
        for Cell { tallies, noise, .. } in &self.cells {
            noisy.light.extend(tallies.iter().map(|tally| tally.light * (1.0 / rays)));
            noisy.variances.extend(tallies.iter().map(|tally| tally.variance(rays) * noise / (rays * rays)));
        }
        noisy
    }

    /// For each sample.
    pub fn outlooks(&self) -> Vec<Outlook> {
        let rays = self.rays as f32;
        let outlook = |tally: &Tally| Outlook { blocked: tally.blocked / rays, far: tally.far / rays };
        self.cells.iter().flat_map(|cell| &cell.tallies).map(outlook).collect()
    }
}

impl Tally {
    #[inline]
    fn add(&mut self, sample: &Sample, glance: &Glance, weight: f32, worth: f32) {
        let (color, normal) = (glance.radiance * weight, Vec3A::from(sample.normal));
        let cosine = glance.toward.dot(normal);
        let along = (glance.toward - normal * cosine) / cosine.abs().max(GRAZING);
        self.light += Light { color, gradient: along * brightness(color) } * worth;
        self.squares += brightness(color).powi(2) * worth;
        let is_blocked = glance.is_back | (glance.distance < COVERING * sample.size);
        self.blocked += weight * worth * f32::from(is_blocked);
        self.far += weight * worth * f32::from(!glance.is_back & (glance.distance > NARROWEST));
    }

    /// Of one ray.
    fn variance(&self, rays: f32) -> f32 {
        (self.squares - brightness(self.light.color).powi(2) / rays).max(0.0) / (rays - 1.0)
    }
}

impl Cell {
    fn gather(&mut self, stage: &Stage, bounce: &Bounce, sight: &mut Sight, average_rays: u32, seed: u32) {
        let rays = 1 << (average_rays as f32 * self.need * self.ration).log2().round().max(1.0) as u32;
        let worth = average_rays as f32 / rays as f32;
        let (aim, per_batch) = (self.guide.aim(), BATCH.div_ceil(rays as usize));
        let mut aimed = Vec::with_capacity(per_batch * rays as usize);
        let samples = stage.samples.all[self.samples.clone()].chunks(per_batch);
        for (samples, tallies) in samples.zip(self.tallies.chunks_mut(per_batch)) {
            aimed.clear();
            for sample in samples {
                let (origin, normal) = sample.side(false);
                let hemisphere = Hemisphere::around(normal);
                aimed.extend(points(sample.turn(), rays, seed).map(|point| {
                    let (point, bin, weight) = aim.bend(point);
                    Aimed { origin, toward: hemisphere.direction(point), bin, weight }
                }));
            }
            sight.look(aimed.iter().map(|ray| (ray.origin, ray.toward)));
            bounce.add_to(sight);

            let mut seen = aimed.iter().zip(&sight.glances);
            for (sample, tally) in samples.iter().zip(tallies) {
                for (ray, glance) in seen.by_ref().take(rays as usize) {
                    self.guide.learn(ray.bin, brightness(glance.radiance));
                    tally.add(sample, glance, ray.weight, worth);
                }
            }
        }
        self.noise += worth * average_rays as f32;
    }
}
