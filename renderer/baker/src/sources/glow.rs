//! Emissive surfaces. Aimed rays find the small and distant ones, gathered rays the large and near ones, and the two
//! share each point's light by Veach's power heuristic.

use super::Arrival;
use crate::{
    sequence::{Lottery, on_triangle},
    world::{Instance, Point, World},
};
use glam::{Vec2, Vec3A};
use std::f32::consts::PI;

/// How densely gathered rays are taken to cover the directions, per steradian, next to one aimed ray.
const GATHERED_DENSITY: f32 = 2.0 / PI;

pub struct Glow {
    triangles: Lottery<u32>,
}

impl Glow {
    pub fn new(world: &World) -> Option<Self> {
        let triangles = world.instances.iter().filter(|instance| instance.glows()).flat_map(|instance| {
            let power = move |triangle| instance.face(triangle).length() * strength(instance);
            (0..instance.triangle_count())
                .map(move |triangle| (power(triangle), instance.first_triangle + triangle as u32))
        });
        Some(Self { triangles: Lottery::new(triangles)? })
    }

    /// The aimed rays' share, from one point that stands for all the surfaces.
    pub fn arrival(&self, world: &World, position: Vec3A, point: Vec2) -> Option<Arrival> {
        let (triangle, point) = self.triangles.draw(point);
        let source = world.point(triangle, on_triangle(point));
        let (toward, distance) = (source.position() - position).normalize_and_length();
        let density = self.density(&source, toward, distance);
        let cover = if source.instance.is_translucent() { source.translucency().0 } else { 1.0 };
        let light = source.emission() * (cover * density / (density * density + GATHERED_DENSITY.powi(2)) / PI);
        let distance = distance * 0.999 - 4.0 * source.clearance();
        (light.is_finite() && !source.is_cut_away()).then_some(Arrival { toward, distance, light })
    }

    /// The gathered rays' share of a point's radiance.
    pub fn gathered(&self, source: &Point, toward: Vec3A, distance: f32) -> Vec3A {
        source.emission() / (1.0 + (self.density(source, toward, distance) / GATHERED_DENSITY).powi(2))
    }

    /// How densely aimed rays cover the directions around a point, per steradian.
    fn density(&self, source: &Point, toward: Vec3A, distance: f32) -> f32 {
        strength(source.instance) / self.triangles.total() * distance * distance
            / source.face().dot(toward).abs().max(1e-6)
    }
}

fn strength(instance: &Instance) -> f32 {
    instance.material.emissive.max_element()
}
