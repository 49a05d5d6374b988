//! The steps of a bake, in order.

use crate::{
    BakeError, Progress, Quality,
    bounce::Bounce,
    denoise::Light,
    gather::Gathering,
    quality::Budget,
    sources::Direct,
    stage::{STEP_SHARE, Stage},
};
use glam::Vec3;
use moodroom_assets::{BakedLight, LightmapPlace, ObjectId, Scene};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::{sync::Arc, time::Duration};

/// The share of the progress that the first estimate of the bounces stands for, and that all the rounds do.
const BOUNCE_SHARE: f32 = 0.08;
const ROUNDS_SHARE: f32 = 0.97 - BOUNCE_SHARE - 3.0 * STEP_SHARE;
/// The rays to each kind of source, for direct light that is only bounced or previewed.
const FEW_SHADOW_RAYS: u32 = 2;
/// Denoising steps for light that is only bounced, and for light that is shown.
const ROUGH_STEPS: u32 = 8;
const FINE_STEPS: u32 = 32;

/// A bake of a scene as it was when this was made. As an iterator it gives ever better light, the first soon;
/// [`Self::finish`] goes straight to the last.
///
/// The work is done in those calls, on the rayon pool that they are made in. The last light depends on nothing but
/// the scene and the quality.
pub struct Baker {
    scene: Scene,
    budget: &'static Budget,
    progress: Progress,
    earlier: Option<Arc<BakedLight>>,
    work: Option<Work>,
    rounds_done: usize,
    statistics: Statistics,
}

/// Figures about a bake. They are zero until its first light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Statistics {
    /// The time that cutting and packing charts took.
    pub unwrapping: Duration,
    /// The texels that light was gathered for, which leaves out gutters and gaps.
    pub texels: usize,
    /// Texels a metre where they are densest.
    pub density: f32,
}

struct Work {
    stage: Stage,
    places: FxHashMap<ObjectId, LightmapPlace>,
    /// The direct light that goes into the lightmaps.
    baked: Vec<Light>,
    /// All direct light.
    direct: Vec<Vec3>,
    bounce: Bounce,
    gathering: Gathering,
}

impl Baker {
    /// Takes a snapshot of the scene, which is cheap.
    pub fn new(scene: &Scene, quality: Quality) -> Self {
        let (scene, budget) = (scene.clone(), quality.budget());
        let (progress, statistics) = Default::default();
        Self { scene, budget, progress, earlier: None, work: None, rounds_done: 0, statistics }
    }

    /// Starts from light that was baked before the scene changed. The previews keep its detail, so that nothing
    /// turns rough again, and objects whose layout is the same keep its UVs.
    pub fn starting_from(self, earlier: Arc<BakedLight>) -> Self {
        Self { earlier: Some(earlier), ..self }
    }

    /// For watching and cancelling from another thread.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// Figures about the bake.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// Whether the last light has been given, or the bake has failed.
    pub fn is_finished(&self) -> bool {
        self.rounds_done == self.budget.rounds.len()
    }

    /// Does all that is left, with no previews. After the last light, it bakes anew.
    pub fn finish(&mut self) -> Result<BakedLight, BakeError> {
        self.rounds_done %= self.budget.rounds.len();
        self.advance(self.budget.rounds.len())
    }

    fn advance(&mut self, rounds: usize) -> Result<BakedLight, BakeError> {
        let light = self.run(rounds);
        self.rounds_done = if light.is_ok() { rounds } else { self.budget.rounds.len() };
        light
    }

    fn run(&mut self, rounds: usize) -> Result<BakedLight, BakeError> {
        let (budget, progress) = (self.budget, &self.progress);
        let mut work =
            self.work.take().map_or_else(|| Work::new(&self.scene, budget, self.earlier.as_deref(), progress), Ok)?;
        let Stage { unwrapping, samples, layout, .. } = &work.stage;
        self.statistics =
            Statistics { unwrapping: *unwrapping, texels: samples.all.len(), density: 1.0 / layout.finest_texel };

        for round in self.rounds_done..rounds {
            work.round(budget, round, progress)?;
        }
        let is_last = rounds == budget.rounds.len();
        let light = work.texel_light(budget, is_last, self.earlier.as_deref(), progress)?;
        let Work { stage, bounce, .. } = &work;
        let for_probes = if is_last { budget } else { Quality::Draft.budget() };
        let lightmaps = stage.lightmaps(&light);
        let baked = BakedLight {
            lighting: self.scene.lighting().fingerprint(),
            lightmaps,
            places: work.places.clone(),
            probes: stage.probe_grid(bounce, for_probes),
            reflections: stage.reflection_probes(bounce, for_probes),
        };
        progress.check()?;
        if is_last {
            progress.advance(1.0);
        } else {
            self.work = Some(work);
        }
        Ok(baked)
    }
}

impl Iterator for Baker {
    type Item = Result<BakedLight, BakeError>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.is_finished()).then(|| self.advance(self.rounds_done + 1))
    }
}

impl Work {
    fn new(
        scene: &Scene,
        budget: &Budget,
        earlier: Option<&BakedLight>,
        progress: &Progress,
    ) -> Result<Self, BakeError> {
        let stage = Stage::new(scene, budget, progress)?;
        let baked = stage.direct_light(Direct::Baked, 2 * FEW_SHADOW_RAYS, progress)?;
        let mixed = stage.direct_light(Direct::Mixed, FEW_SHADOW_RAYS, progress)?;
        let direct: Vec<Vec3> =
            baked.iter().zip(mixed).map(|(baked, mixed)| (baked.color + mixed.color).into()).collect();
        let bounce = Bounce::solve(&stage, &direct, progress)?;
        progress.advance(BOUNCE_SHARE);
        Ok(Self { places: stage.places(earlier), gathering: Gathering::new(&stage), stage, baked, direct, bounce })
    }

    fn round(&mut self, budget: &Budget, round: usize, progress: &Progress) -> Result<(), BakeError> {
        let rays = budget.rounds[round];
        let share = ROUNDS_SHARE * rays as f32 / budget.rounds.iter().sum::<u32>() as f32;
        self.gathering.round(&self.stage, &self.bounce, rays, share, progress)?;
        if round + 1 < budget.rounds.len() {
            let rough = self.gathering.measured().denoised(&self.stage.links, ROUGH_STEPS, progress)?;
            self.bounce.update(&self.stage, &self.direct, &rough);
            self.gathering.plan(&self.stage, &rough);
        }
        Ok(())
    }

    /// Each sample's light, as it goes into the lightmaps.
    fn texel_light(
        &mut self,
        budget: &Budget,
        is_last: bool,
        earlier: Option<&BakedLight>,
        progress: &Progress,
    ) -> Result<Vec<Light>, BakeError> {
        let stage = &self.stage;
        let mut light = self.gathering.measured().denoised(&stage.links, FINE_STEPS, progress)?;
        if is_last {
            self.bounce.update(stage, &self.direct, &light);
            self.baked = stage.direct_light(Direct::Baked, budget.shadow_rays, progress)?;
        }
        light.par_iter_mut().zip(&self.baked).for_each(|(light, &baked)| *light += baked);
        let light = stage.fill_hidden(&light, &self.gathering.blocked());
        match earlier.filter(|_| !is_last) {
            Some(earlier) => stage.with_detail_of(earlier, &light, progress),
            None => Ok(light),
        }
    }
}
