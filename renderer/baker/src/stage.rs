//! All that a bake works out once, before it gathers any light.

use crate::{
    BakeError, Progress,
    layout::{Cutting, Layout},
    links::{Links, link},
    quality::{Budget, SKETCH},
    rooms::{Room, find_rooms},
    samples::Samples,
    sources::Sources,
    world::World,
};
use glam::Vec3;
use moodroom_assets::Scene;
use rayon::prelude::*;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};

/// The share of a bake's progress that each of the three steps here stands for.
pub const STEP_SHARE: f32 = 0.02;
/// A layout with more texels than this is slow to give its first light, so it is sketched on a coarser one first.
const SKETCHED_PAST: u64 = 300_000;

/// A scene with its lightmaps laid out.
pub struct Plan {
    pub world: Arc<World>,
    rooms: Vec<Room>,
    pub layout: Layout,
    pub unwrapping: Duration,
}

/// A plan with a sample for every texel.
pub struct Stage {
    pub world: Arc<World>,
    pub rooms: Vec<Room>,
    pub layout: Layout,
    pub samples: Samples,
    pub links: Vec<Links>,
    /// For each sample.
    pub albedos: Vec<Vec3>,
    pub sources: Sources,
}

impl Plan {
    /// The plan, and a coarser one for a sketch if that is both wanted and worth it.
    pub fn new(
        scene: &Scene,
        budget: &Budget,
        wants_sketch: bool,
        progress: &Progress,
    ) -> Result<(Self, Option<Self>), BakeError> {
        let world = Arc::new(World::new(scene)?);
        let rooms = find_rooms(&world);
        progress.advance(STEP_SHARE);

        let start = Instant::now();
        let cutting = Cutting::new(&world, &rooms, progress)?;
        let layout = cutting.lay_out(budget)?;
        let coarse = (wants_sketch && layout.area() > SKETCHED_PAST).then(|| cutting.lay_out(&SKETCH)).transpose()?;
        progress.advance(STEP_SHARE);
        let plan = |layout| Self { world: world.clone(), rooms: rooms.clone(), layout, unwrapping: start.elapsed() };
        Ok((plan(layout), coarse.map(plan)))
    }
}

impl Stage {
    pub fn new(scene: &Scene, Plan { world, rooms, layout, .. }: Plan, progress: &Progress) -> Result<Self, BakeError> {
        let samples = Samples::new(&world, &layout, progress)?;
        let links = link(&world, &samples);
        let albedos =
            samples.all.par_iter().map(|sample| world.point(sample.triangle, sample.weights).albedo()).collect();
        let sources = Sources::new(&scene.lighting(), &world);
        progress.advance(STEP_SHARE);
        Ok(Self { world, rooms, layout, samples, links, albedos, sources })
    }
}
