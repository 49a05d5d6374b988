//! Where light comes from, and how much of it reaches a point directly.

mod glow;
mod lamps;
mod sky;

use crate::{
    denoise::brightness,
    sequence::{chance, hash, points},
    world::{Hit, Tracer, World},
};
use glam::{Vec2, Vec3A};
use glow::Glow;
use moodroom_assets::{Lamp, LightKind, LightMode, Lighting};
use sky::SplitSky;

/// More rays than this do not make the edge of a sharp shadow smoother.
const RAYS_FOR_AN_EDGE: f32 = 4.0;
/// As a share of the other light that a receiver has.
const FAINT: f32 = 0.05;

/// Light from one direction.
pub struct Arrival {
    pub toward: Vec3A,
    distance: f32,
    /// What a white matte surface that faces it returns, in nits.
    pub light: Vec3A,
}

/// Which direct light is asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Direct {
    /// What belongs in the lightmaps: baked lamps, the sky's bright part and emissive surfaces.
    Baked,
    /// What the renderer adds, and is needed here only for its bounces.
    Mixed,
}

/// What light arrives at.
pub struct Receiver {
    pub position: Vec3A,
    /// Zero for a probe, which faces every way.
    pub normal: Vec3A,
    /// The sides of the patch that rays start from.
    pub extent: [Vec3A; 2],
    /// The brightness of the light that it has besides, if that is known.
    pub ambient: f32,
    /// Its turn in the sequences, and which sequences.
    pub turn: u32,
    pub seed: u32,
}

pub struct Sources {
    pub sky: SplitSky,
    glow: Option<Glow>,
    baked_lamps: Vec<Lamp>,
    mixed_lamps: Vec<Lamp>,
}

impl Sources {
    pub fn new(lighting: &Lighting, world: &World) -> Self {
        let lamps = |mode| lamps::all_lamps(lighting, world.centre).filter(|lamp| lamp.light.mode == mode).collect();
        let (baked_lamps, mixed_lamps) = (lamps(LightMode::Baked), lamps(LightMode::Mixed));
        Self { sky: SplitSky::new(&lighting.sky), glow: Glow::new(world), baked_lamps, mixed_lamps }
    }

    pub fn has(&self, direct: Direct) -> bool {
        match direct {
            Direct::Baked => !self.baked_lamps.is_empty() || self.glow.is_some() || self.sky.has_bright_part(),
            Direct::Mixed => !self.mixed_lamps.is_empty(),
        }
    }

    /// The part of a hit surface's emission that is left to the ray that hit it.
    #[inline]
    pub fn glow_at(&self, world: &World, hit: &Hit, toward: Vec3A) -> Vec3A {
        let glow = self.glow.as_ref().filter(|_| hit.glows());
        glow.map_or(Vec3A::ZERO, |glow| glow.gathered(&world.point_of(hit), toward, hit.distance))
    }

    /// Tells `receive` arrivals that sum to the direct light, from about `rays` rays to each kind of source.
    pub fn shine(
        &self,
        tracer: &mut Tracer,
        direct: Direct,
        at: &Receiver,
        rays: u32,
        mut receive: impl FnMut(Arrival),
    ) {
        let world = tracer.world;
        let mut aim = |count: u32, weight: f32, salt: u32, is_lamp, source: &dyn Fn(Vec3A, Vec2) -> Option<Arrival>| {
            let seed = hash(at.seed) ^ salt;
            // Each texel shifts the starts, or they would pair up with the same points on the source everywhere.
            let shift = Vec2::new(chance(at.turn ^ seed), chance(!at.turn ^ seed));
            for (point, start) in points(at.turn, count, seed).zip(points(0, count, !seed)) {
                let start = (start + shift).fract() - 0.5;
                let origin = at.position + at.extent[0] * start.x + at.extent[1] * start.y;
                let Some(arrival) = source(origin, point).filter(|arrival| arrival.toward.dot(at.normal) >= 0.0) else {
                    continue;
                };
                // Light too faint to show beside the rest is traced only now and then, and counts for more.
                let (light, least) = (arrival.light * weight, FAINT * at.ambient);
                if brightness(light) > least * (start.x + 0.5) {
                    let seen = tracer.visibility(origin, arrival.toward, arrival.distance, is_lamp);
                    receive(Arrival {
                        light: light * seen * ((least / brightness(light)).max(1.0) / count as f32),
                        ..arrival
                    });
                }
            }
        };
        if direct == Direct::Baked && self.sky.has_bright_part() {
            aim(rays, 1.0, 1, false, &|_, point| self.sky.arrival(point));
        }
        if let Some(glow) = self.glow.as_ref().filter(|_| direct == Direct::Baked) {
            aim(rays, 1.0, 2, false, &|origin, point| glow.arrival(world, origin, point));
        }

        // Lamps share the rays by what they might give. Those that earn less than one take turns.
        let lamps = if direct == Direct::Baked { &self.baked_lamps } else { &self.mixed_lamps };
        let total: f32 = lamps.iter().map(|lamp| promise(lamp, at)).sum();
        let mut credit = chance(hash(at.turn) ^ at.seed);
        for (lamp, salt) in lamps.iter().zip(3..).filter(|_| total > 0.0) {
            let is_wide = matches!(lamp.light.kind, LightKind::Rectangle { .. });
            let earned = promise(lamp, at) / total * (rays * lamps.len().min(4) as u32) as f32;
            let earned = earned.min(if is_wide { rays as f32 } else { RAYS_FOR_AN_EDGE });
            credit += earned.min(1.0);
            if credit >= 1.0 && earned > 0.0 {
                credit -= 1.0;
                let count = 1 << (earned.round() as u32).max(1).ilog2();
                aim(count, 1.0 / earned.min(1.0), salt, true, &|origin, point| {
                    Some(lamps::arrival(lamp, origin, point))
                });
            }
        }
    }
}

/// Roughly what a lamp gives a receiver if nothing is in the way.
fn promise(lamp: &Lamp, at: &Receiver) -> f32 {
    let arrival = lamps::arrival(lamp, at.position, Vec2::splat(0.5));
    let is_wide = matches!(lamp.light.kind, LightKind::Rectangle { .. });
    if is_wide || arrival.toward.dot(at.normal) >= 0.0 { brightness(arrival.light) } else { 0.0 }
}
