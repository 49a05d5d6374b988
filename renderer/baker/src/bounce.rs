//! The light that leaves every surface, so that a gathered ray ends at its first hit and still carries all bounces.
//!
//! It starts as a coarse radiosity solution: patches of samples send a few rays once, and light is then passed along
//! those same rays again and again, at no further cost in tracing. After that, the lightmap is its own cache.

use crate::{
    BakeError, Progress,
    denoise::Light,
    sequence::{Hemisphere, points},
    sources::Direct,
    stage::Stage,
    world::Tracer,
};
use glam::{Vec3, Vec3A};
use rayon::prelude::*;
use std::ops::Range;

/// Times that light is passed on. Each round of gathering adds one more bounce.
const PASSES: usize = 9;
/// Texels along the side of a patch.
const PATCH_SIDE: f32 = 4.0;
/// Small scenes send several rays from each sample, to have this many in all.
const FEWEST_RAYS: usize = 200_000;

pub struct Bounce {
    /// For each sample, the radiance that its front and its back reflect.
    leaving: Vec<[Vec3; 2]>,
}

/// What a ray sees.
pub struct Seen {
    pub radiance: Vec3A,
    /// To the first surface.
    pub distance: f32,
    /// Whether that was met from behind.
    pub is_back: bool,
}

/// One side of a patch: its light is `own`, plus `weight` times the light of each side that its rays met.
#[derive(Default)]
struct Side {
    own: Vec3A,
    met: Vec<(u32, Vec3)>,
}

impl Bounce {
    /// `direct` is all the direct light on each sample's front.
    pub fn solve(stage: &Stage, direct: &[Vec3], progress: &Progress) -> Result<Self, BakeError> {
        let patches: Vec<Vec<u32>> =
            stage.samples.cells.par_iter().flat_map_iter(|cell| patches_in(stage, cell)).collect();
        let mut patch_of = vec![0; direct.len()];
        for (members, patch) in patches.iter().zip(0..) {
            members.iter().for_each(|&sample| patch_of[sample as usize] = patch);
        }
        let rays = FEWEST_RAYS.div_ceil(direct.len().max(1)).next_power_of_two() as u32;
        let look = |tracer: &mut Tracer, side: usize| {
            progress.check()?;
            Ok(Side::new(stage, tracer, (&patches[side / 2], side % 2 == 1), rays, (direct, &patch_of)))
        };
        let sides = (0..2 * patches.len()).into_par_iter().map_init(|| stage.world.tracer(), look);
        let sides: Vec<Side> = sides.collect::<Result<_, BakeError>>()?;

        let mut light: Vec<Vec3A> = sides.iter().map(|side| side.own).collect();
        for _ in 1..PASSES {
            let passed = |&(other, weight): &(u32, Vec3)| light[other as usize] * Vec3A::from(weight);
            light = sides.par_iter().map(|side| side.own + side.met.iter().map(passed).sum::<Vec3A>()).collect();
        }
        let leaving = |((&patch, &albedo), &direct): ((&u32, &Vec3), &Vec3)| {
            let [front, back] = [0, 1].map(|side| Vec3::from(light[2 * patch as usize + side]));
            [albedo * (front + direct), albedo * back]
        };
        Ok(Self { leaving: patch_of.par_iter().zip(&stage.albedos).zip(direct).map(leaving).collect() })
    }

    /// Takes the fronts' light from a better estimate.
    pub fn update(&mut self, stage: &Stage, direct: &[Vec3], gathered: &[Light]) {
        self.leaving.par_iter_mut().enumerate().for_each(|(sample, [front, _])| {
            *front = stage.albedos[sample] * (direct[sample] + Vec3::from(gathered[sample].color));
        });
    }

    /// All light along a ray, but for what [`Sources::shine`](crate::sources::Sources::shine) brings.
    #[inline]
    pub fn see(&self, stage: &Stage, tracer: &mut Tracer, origin: Vec3A, toward: Vec3A) -> Seen {
        let mut seen = Seen { radiance: Vec3A::ZERO, distance: f32::INFINITY, is_back: false };
        let to_sky = tracer.follow(origin, toward, f32::MAX, |hit, share| {
            if share == Vec3A::ONE {
                (seen.distance, seen.is_back) = (hit.distance, stage.samples.is_back(hit));
            }
            seen.radiance += share * (self.reflected(stage, hit) + stage.sources.glow_at(&stage.world, hit, toward));
        });
        if to_sky != Vec3A::ZERO {
            seen.radiance += to_sky * stage.sources.sky.even_part(toward);
        }
        seen
    }

    #[inline]
    pub fn reflected(&self, stage: &Stage, hit: &crate::world::Hit) -> Vec3A {
        let side = usize::from(stage.samples.is_back(hit));
        stage.samples.at_hit(hit).map_or(Vec3A::ZERO, |sample| self.leaving[sample][side].into())
    }
}

/// Splits a cell into small groups of linked samples, so that no patch reaches through a wall.
fn patches_in(stage: &Stage, cell: &Range<usize>) -> Vec<Vec<u32>> {
    let mut cubes: Vec<_> =
        stage.samples.all[cell.clone()].iter().map(|sample| Some(sample.cube(PATCH_SIDE))).collect();
    let grow = |seed: usize| {
        let cube = cubes[seed - cell.start].take()?;
        let (mut members, mut done) = (vec![seed as u32], 0);
        while let Some(&member) = members.get(done) {
            for other in stage.links[member as usize].to.into_iter().filter(|&other| cell.contains(&(other as usize))) {
                members.extend(cubes[other as usize - cell.start].take_if(|own| *own == cube).map(|_| other));
            }
            done += 1;
        }
        Some(members)
    };
    cell.clone().filter_map(grow).collect()
}

impl Side {
    fn new(stage: &Stage, tracer: &mut Tracer, patch: (&[u32], bool), rays: u32, samples: (&[Vec3], &[u32])) -> Self {
        let ((members, is_back), (direct, patch_of)) = (patch, samples);
        // Few backs are ever seen, so fewer of their samples send rays.
        let members = members.iter().step_by(if is_back { 3 } else { 1 });
        let per_member = 1.0 / members.len() as f32;
        let mut side = Self { own: Vec3A::ZERO, met: Vec::with_capacity(members.len() * rays as usize) };
        for sample in members.map(|&member| &stage.samples.all[member as usize]) {
            for kind in [Direct::Baked, Direct::Mixed].into_iter().filter(|_| is_back) {
                side.own += stage.direct_on_side(tracer, kind, (sample, true), 1, 2).color * per_member;
            }
            let (origin, normal) = sample.side(is_back);
            let (hemisphere, per_ray) = (Hemisphere::around(normal), per_member / rays as f32);
            for toward in points(sample.turn(), rays, 3).map(|point| hemisphere.direction(point)) {
                let to_sky = tracer.follow(origin, toward, f32::MAX, |hit, share| {
                    side.own += share * per_ray * stage.sources.glow_at(&stage.world, hit, toward);
                    let Some(met) = stage.samples.at_hit(hit) else { return };
                    let (weight, is_back) =
                        (Vec3::from(share) * per_ray * stage.albedos[met], stage.samples.is_back(hit));
                    side.own += Vec3A::from(if is_back { Vec3::ZERO } else { weight * direct[met] });
                    side.met.push((2 * patch_of[met] + u32::from(is_back), weight));
                });
                if to_sky != Vec3A::ZERO {
                    side.own += to_sky * per_ray * stage.sources.sky.even_part(toward);
                }
            }
        }
        side
    }
}
