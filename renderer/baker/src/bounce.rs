//! The light that leaves every surface, so that a gathered ray ends at its first hit and still carries all bounces.
//!
//! It starts as a coarse radiosity solution: patches of samples send a few rays once, and light is then passed along
//! those same rays again and again, at no further cost in tracing. After that, the lightmap is its own cache.

use crate::{
    BakeError, Progress,
    denoise::Light,
    samples::cube,
    sequence::{Hemisphere, points},
    sight::Sight,
    sources::Direct,
    stage::Stage,
};
use glam::{Vec3, Vec3A};
use rayon::prelude::*;
use std::ops::Range;

/// Times that light is passed on. Each round of gathering adds one more bounce.
const PASSES: usize = 10;
/// Texels along the side of a patch.
const PATCH_SIDE: f32 = 4.0;
/// Small scenes send several rays from each sample, to have this many in all.
const FEWEST_RAYS: usize = 200_000;
/// From one sample.
const MOST_RAYS: usize = 16;

pub struct Bounce {
    /// For each sample, the radiance that its front and its back reflect.
    leaving: Vec<[Vec3; 2]>,
}

/// What a ray needs to know of the sample that it meets.
struct Target {
    albedo: Vec3,
    direct: Vec3,
    patch: u32,
}

/// One side of a patch: its light is `own`, plus `weight` times the light of each side that its rays met.
struct Side {
    own: Vec3A,
    met: Vec<(u32, Vec3)>,
}

impl Bounce {
    /// `direct` is all the direct light on each sample's front.
    pub fn solve(stage: &Stage, direct: &[Vec3], progress: &Progress) -> Result<Self, BakeError> {
        let patches: Vec<Vec<u32>> =
            stage.samples.cells.par_iter().flat_map_iter(|cell| patches_in(stage, cell)).collect();
        let target = |(&albedo, &direct)| Target { albedo, direct, patch: 0 };
        let mut targets: Vec<Target> = stage.albedos.par_iter().zip(direct).map(target).collect();
        for (members, patch) in patches.iter().zip(0..) {
            members.iter().for_each(|&sample| targets[sample as usize].patch = patch);
        }
        let rays = FEWEST_RAYS.div_ceil(direct.len().max(1)).next_power_of_two().min(MOST_RAYS) as u32;
        let look = |sight: &mut Sight, side: usize| {
            progress.check().map(|()| Side::new(stage, sight, &patches[side / 2], side % 2 == 1, rays, &targets))
        };
        let sides = (0..2 * patches.len()).into_par_iter().map_init(|| Sight::new(stage), look);
        let sides: Vec<Side> = sides.collect::<Result<_, BakeError>>()?;

        let mut light: Vec<Vec3A> = sides.iter().map(|side| side.own).collect();
        for _ in 1..PASSES {
            let passed = |&(other, weight): &(u32, Vec3)| light[other as usize] * Vec3A::from(weight);
            light = sides.par_iter().map(|side| side.own + side.met.iter().map(passed).sum::<Vec3A>()).collect();
        }
        let leaving = |&Target { albedo, direct, patch }: &Target| {
            let [front, back] = [0, 1].map(|side| Vec3::from(light[2 * patch as usize + side]));
            [albedo * (front + direct), albedo * back]
        };
        Ok(Self { leaving: targets.par_iter().map(leaving).collect() })
    }

    /// Takes the fronts' light from a better estimate.
    pub fn update(&mut self, stage: &Stage, direct: &[Vec3], gathered: &[Light]) {
        self.leaving.par_iter_mut().enumerate().for_each(|(sample, [front, _])| {
            *front = stage.albedos[sample] * (direct[sample] + Vec3::from(gathered[sample].color));
        });
    }

    /// Adds to each ray of a batch what the surfaces that it met reflect.
    pub fn add_to(&self, sight: &mut Sight) {
        for meeting in &sight.meetings {
            sight.glances[meeting.ray].radiance += meeting.share * self.reflected(meeting.sample, meeting.is_back);
        }
    }

    #[inline]
    pub fn reflected(&self, sample: Option<usize>, is_back: bool) -> Vec3A {
        sample.map_or(Vec3A::ZERO, |sample| self.leaving[sample][usize::from(is_back)].into())
    }
}

/// Splits a cell into small groups of linked samples, so that no patch reaches through a wall.
fn patches_in(stage: &Stage, cell: &Range<usize>) -> Vec<Vec<u32>> {
    let mut cubes: Vec<_> = stage.samples.all[cell.clone()]
        .iter()
        .map(|sample| Some(cube(sample.origin, sample.size * PATCH_SIDE)))
        .collect();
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
    fn new(stage: &Stage, sight: &mut Sight, members: &[u32], is_back: bool, rays: u32, targets: &[Target]) -> Self {
        // Few backs are ever seen, so fewer of their samples send rays.
        let members =
            members.iter().step_by(if is_back { 3 } else { 1 }).map(|&member| &stage.samples.all[member as usize]);
        let (per_member, mut own) = (1.0 / members.len() as f32, Vec3A::ZERO);
        for sample in members.clone().filter(|_| is_back) {
            for kind in [Direct::Baked, Direct::Mixed] {
                own += stage.sources.light_on(&mut sight.tracer, kind, &sample.receiver(true), 1).color * per_member;
            }
        }
        sight.look(members.flat_map(|sample| {
            let (origin, normal) = sample.side(is_back);
            let hemisphere = Hemisphere::around(normal);
            points(sample.turn(), rays, 3).map(move |point| (origin, hemisphere.direction(point)))
        }));
        let per_ray = per_member / rays as f32;
        own += sight.glances.iter().map(|glance| glance.radiance).sum::<Vec3A>() * per_ray;
        let mut met = Vec::with_capacity(sight.meetings.len());
        met.extend(sight.meetings.iter().filter_map(|meeting| {
            let target = &targets[meeting.sample?];
            let weight = Vec3::from(meeting.share) * per_ray * target.albedo;
            own += Vec3A::from(weight * target.direct) * f32::from(!meeting.is_back);
            Some((2 * target.patch + u32::from(meeting.is_back), weight))
        }));
        Self { own, met }
    }
}
