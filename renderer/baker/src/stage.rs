//! All that a bake works out once, before it gathers any light.

use crate::{
    BakeError, Progress,
    layout::Layout,
    links::{Links, link},
    quality::Budget,
    rooms::{Room, find_rooms},
    samples::Samples,
    sources::Sources,
    world::World,
};
use glam::Vec3;
use moodroom_assets::Scene;
use rayon::prelude::*;
use std::time::{Duration, Instant};

/// The share of a bake's progress that each of the three steps here stands for.
pub const STEP_SHARE: f32 = 0.04;

pub struct Stage {
    pub world: World,
    pub rooms: Vec<Room>,
    pub layout: Layout,
    pub samples: Samples,
    pub links: Vec<Links>,
    /// For each sample.
    pub albedos: Vec<Vec3>,
    pub sources: Sources,
    pub unwrapping: Duration,
}

impl Stage {
    pub fn new(scene: &Scene, budget: &Budget, progress: &Progress) -> Result<Self, BakeError> {
        let world = World::new(scene)?;
        let rooms = find_rooms(&world);
        progress.advance(STEP_SHARE);

        let start = Instant::now();
        let layout = Layout::new(&world, &rooms, budget, progress)?;
        let unwrapping = start.elapsed();
        progress.advance(STEP_SHARE);

        let samples = Samples::new(&world, &layout, progress)?;
        let links = link(&world, &samples);
        let albedos =
            samples.all.par_iter().map(|sample| world.point(sample.triangle, sample.weights).albedo()).collect();
        let sources = Sources::new(&scene.lighting(), &world);
        progress.advance(STEP_SHARE);
        Ok(Self { world, rooms, layout, samples, links, albedos, sources, unwrapping })
    }
}
