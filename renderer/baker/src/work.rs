//! The steps of a bake, in order.

use crate::{
    BakeError, Progress,
    bounce::Bounce,
    denoise::Light,
    gather::Gathering,
    quality::{Budget, SKETCH},
    sources::Direct,
    stage::{Plan, STEP_SHARE, Stage},
};
use glam::Vec3;
use moodroom_assets::{BakedLight, LightmapPlace, ObjectId, Scene};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The share of the progress that the first estimate of the bounces stands for, and that all the rounds do.
const BOUNCE_SHARE: f32 = 0.08;
const ROUNDS_SHARE: f32 = 0.95 - BOUNCE_SHARE - 3.0 * STEP_SHARE;
/// The rays to each kind of source, for baked direct light until the last round, and for mixed.
const EARLY_SHADOW_RAYS: [u32; 2] = [2, 1];
/// Denoising steps for light that is only bounced, and for light that is shown.
const ROUGH_STEPS: u32 = 8;
const FINE_STEPS: u32 = 32;

/// A bake that is under way.
pub struct Work {
    pub stage: Stage,
    budget: &'static Budget,
    progress: Progress,
    earlier: Option<Arc<BakedLight>>,
    lighting: u64,
    places: FxHashMap<ObjectId, LightmapPlace>,
    /// The direct light that goes into the lightmaps, if any does.
    baked: Vec<Light>,
    /// All direct light.
    direct: Vec<Vec3>,
    bounce: Bounce,
    gathering: Gathering,
    rounds_done: usize,
}

impl Work {
    pub fn new(
        scene: &Scene,
        plan: Plan,
        budget: &'static Budget,
        earlier: Option<Arc<BakedLight>>,
        progress: Progress,
    ) -> Result<Self, BakeError> {
        let (lighting, places) = (scene.lighting().fingerprint(), plan.places(earlier.as_deref()));
        let stage = Stage::new(scene, plan, &progress)?;
        let baked = stage.direct_light(Direct::Baked, EARLY_SHADOW_RAYS[0], &[], &progress)?;
        let mut direct = vec![Vec3::ZERO; stage.samples.all.len()];
        for part in [&baked, &stage.direct_light(Direct::Mixed, EARLY_SHADOW_RAYS[1], &[], &progress)?] {
            direct.par_iter_mut().zip(part).for_each(|(sum, light)| *sum += Vec3::from(light.color));
        }
        let bounce = Bounce::solve(&stage, &direct, &progress)?;
        progress.advance(BOUNCE_SHARE);
        let gathering = Gathering::new(&stage);
        Ok(Self {
            stage,
            budget,
            progress,
            earlier,
            lighting,
            places,
            baked,
            direct,
            bounce,
            gathering,
            rounds_done: 0,
        })
    }

    pub fn is_done(&self) -> bool {
        self.rounds_done == self.budget.rounds.len()
    }

    pub fn round(&mut self) -> Result<(), BakeError> {
        let (rounds, round) = (self.budget.rounds, self.rounds_done);
        if round > 0 {
            let rough = self.gathering.measured().denoised(&self.stage.links, ROUGH_STEPS, &self.progress)?;
            self.bounce.update(&self.stage, &self.direct, &rough);
            self.gathering.plan(&self.stage, &rough);
        }
        let share = ROUNDS_SHARE * rounds[round] as f32 / rounds.iter().sum::<u32>() as f32;
        self.rounds_done += 1;
        self.gathering.round(&self.stage, &self.bounce, rounds[round], share, &self.progress)
    }

    /// The light so far.
    pub fn light(&mut self) -> Result<BakedLight, BakeError> {
        let (is_done, stage, progress) = (self.is_done(), &self.stage, &self.progress);
        let mut light = self.gathering.measured().denoised(&stage.links, FINE_STEPS, progress)?;
        if is_done {
            self.bounce.update(stage, &self.direct, &light);
            self.baked = stage.direct_light(Direct::Baked, self.budget.shadow_rays, &light, progress)?;
        }
        let outlooks = self.gathering.outlooks();
        let leaks = stage.leaks(&light, &outlooks);
        light.par_iter_mut().zip(&self.baked).for_each(|(light, &baked)| *light += baked);
        light = stage.fill_hidden(&light, &outlooks);
        leaks.into_iter().for_each(|(sample, other)| light[sample] = light[other]);
        if let Some(earlier) = self.earlier.as_ref().filter(|_| !is_done) {
            light = stage.with_detail_of(earlier, light, progress)?;
        }
        let for_probes = if is_done { self.budget } else { &SKETCH };
        let baked = BakedLight {
            lighting: self.lighting,
            lightmaps: stage.lightmaps(&light),
            places: self.places.clone(),
            probes: stage.probe_grid(&self.bounce, for_probes),
            reflections: stage.reflection_probes(&self.bounce, for_probes),
        };
        progress.check().map(|()| baked)
    }
}
