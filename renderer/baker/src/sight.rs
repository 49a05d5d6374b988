//! Casts a batch of rays and finds the samples they meet. Each step runs over the whole batch, so that the processor
//! waits for many cache misses at once, not for one after another.

use crate::{
    stage::Stage,
    world::{Hit, Tracer},
};
use glam::Vec3A;

/// One ray of a batch.
#[derive(Clone, Copy)]
pub struct Glance {
    pub toward: Vec3A,
    /// All light along it, but for what [`Sources::shine`](crate::sources::Sources::shine) brings. Until
    /// [`Bounce::add_to`](crate::bounce::Bounce::add_to), that is only the sky's and what surfaces emit.
    pub radiance: Vec3A,
    /// To the first surface.
    pub distance: f32,
    /// Whether that is solid, and was met from behind.
    pub is_back: bool,
}

/// A surface that a ray met. Through glass, one ray meets several.
pub struct Meeting {
    pub ray: usize,
    /// How much of the ray ended here.
    pub share: Vec3A,
    pub sample: Option<usize>,
    pub is_back: bool,
    hit: Hit,
}

/// Each thread needs its own.
pub struct Sight<'a> {
    stage: &'a Stage,
    pub tracer: Tracer<'a>,
    pub glances: Vec<Glance>,
    pub meetings: Vec<Meeting>,
}

impl<'a> Sight<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        Self { stage, tracer: stage.world.tracer(), glances: Vec::new(), meetings: Vec::new() }
    }

    /// Replaces the batch with these rays, each an origin and a unit direction.
    pub fn look(&mut self, rays: impl Iterator<Item = (Vec3A, Vec3A)>) {
        let Stage { world, samples, sources, .. } = self.stage;
        self.glances.clear();
        self.meetings.clear();
        for (ray, (origin, toward)) in rays.enumerate() {
            let mut radiance = Vec3A::ZERO;
            let to_sky = self.tracer.follow(origin, toward, f32::MAX, |&hit, share| {
                radiance += share * sources.glow_at(world, &hit, toward);
                self.meetings.push(Meeting { ray, share, sample: None, is_back: false, hit });
            });
            if to_sky != Vec3A::ZERO {
                radiance += to_sky * sources.sky.even_part(toward);
            }
            self.glances.push(Glance { toward, radiance, distance: f32::INFINITY, is_back: false });
        }
        for meeting in self.meetings.iter_mut().rev() {
            (meeting.sample, meeting.is_back) = (samples.at_hit(&meeting.hit), samples.is_back(&meeting.hit));
            let glance = &mut self.glances[meeting.ray];
            (glance.distance, glance.is_back) = (meeting.hit.distance, meeting.is_back && meeting.hit.is_solid());
        }
    }
}
