//! Which samples are neighbours on a surface: across the borders of charts and meshes, but never through a wall.

use crate::{
    samples::{Sample, Samples},
    world::{Tracer, World},
};
use glam::{IVec2, Vec3A, Vec4};
use rayon::prelude::*;

/// The squared difference between unit normals at which a link has lost most of its strength.
const BEND: f32 = 0.05;
/// Weaker links are cut.
const WEAKEST: f32 = 0.01;
/// How far above the surface two samples must see one another, in texels, to allow for its curve.
const HEADROOM: f32 = 0.1;

/// A sample's neighbours to the left, the right, above and below. Where there is none, it names itself.
#[derive(Clone, Copy)]
pub struct Links {
    pub to: [u32; 4],
    /// How alike each one's light is expected to be, from 0 to 1.
    pub strengths: Vec4,
}

pub fn link(world: &World, samples: &Samples) -> Vec<Links> {
    let of_sample = |tracer: &mut Tracer, (index, own): (usize, &Sample)| {
        let mut links = Links { to: [index as u32; 4], strengths: Vec4::ZERO };
        for (way, offset) in [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y].into_iter().enumerate() {
            let in_chart = samples.at_texel(own.texel.as_ivec2() + offset).filter(|&other| other != index);
            let Some(other) = in_chart.or_else(|| over_the_border(tracer, samples, own, offset)) else { continue };
            let strength = (-own.normal.distance_squared(samples.all[other].normal) / BEND).exp();
            if other != index && strength > WEAKEST && in_sight(tracer, own, &samples.all[other]) {
                (links.to[way], links.strengths[way]) = (other as u32, strength);
            }
        }
        links
    };
    samples.all.par_iter().enumerate().map_init(|| world.tracer(), of_sample).collect()
}

/// Steps off the chart and drops a ray onto whatever carries the surface on.
fn over_the_border(tracer: &mut Tracer, samples: &Samples, own: &Sample, offset: IVec2) -> Option<usize> {
    let step = Vec3A::from(own.steps[0] * offset.x as f32 + own.steps[1] * offset.y as f32) * 0.45;
    let (origin, normal) = own.side(false);
    let hit =
        tracer.nearest(origin + step + normal * step.length(), -normal, 2.0 * (step.length() + own.lift.length()))?;
    samples.at_hit(&hit).filter(|_| !samples.is_back(&hit))
}

fn in_sight(tracer: &mut Tracer, one: &Sample, other: &Sample) -> bool {
    if one.is_clear && other.is_clear {
        return true;
    }
    let headroom = HEADROOM * one.origin.distance(other.origin);
    let [from, to] = [one, other].map(|sample| Vec3A::from(sample.origin + sample.normal * headroom));
    let (toward, distance) = (to - from).normalize_and_length();
    tracer.nearest_solid(from, toward, distance).is_none()
}
