//! A few rays from each chart tell how many texels it deserves, and whether it was modelled inside out.

use crate::{
    rooms::Room,
    sequence::{Hemisphere, Lottery, hash, on_triangle, points},
    world::{Instance, Point, Tracer},
};
use glam::Vec3A;
use moodroom_assets::atlas::Chart;

const RAYS_PER_POINT: u32 = 8;
const MAX_POINTS: f32 = 128.0;
/// A surface that sees no more sky than this leaves gets the full density; under open sky, light hardly varies.
const SHELTERED: f32 = 0.7;
/// The least share of the density, for open ground.
const LEAST: f32 = 1.0 / 32.0;
/// The share for what lies inside other things.
const BURIED: f32 = 0.35;
/// The least share that is left to what lies far from every room.
const REMOTE: f32 = 0.25;

#[derive(Clone, Copy)]
pub struct Verdict {
    /// Its share of the full density, in half octaves so that neighbours mostly agree.
    pub detail: f32,
    /// Its front looks into a solid and its back into the open, so the back is what is seen.
    pub is_inside_out: bool,
}

/// The shares of rays that met fronts and backs.
#[derive(Default)]
struct View {
    fronts: f32,
    backs: f32,
}

/// Surveys a chart that all of `instances` have, from one point for each `area_per_point`.
pub fn survey(
    tracer: &mut Tracer,
    chart: Chart,
    instances: &[&Instance],
    rooms: &[Room],
    area_per_point: f32,
) -> Verdict {
    let areas = chart.triangles.iter().map(|&triangle| (instances[0].face(triangle as usize).length(), triangle));
    let Some(triangles) = Lottery::new(areas) else { return Verdict { detail: LEAST, is_inside_out: false } };
    let count = (chart.area / area_per_point).clamp(instances.len().min(4) as f32, MAX_POINTS) as u32;
    let seed = hash(chart.triangles[0]);
    let spot = |(point, i): (_, usize)| {
        let (triangle, point) = triangles.draw(point);
        let instance = instances[i * instances.len() / count.max(1) as usize];
        tracer.world.point(instance.first_triangle + triangle, on_triangle(point))
    };
    let spots: Vec<Point> = points(0, count.max(1), seed).zip(0..).map(spot).collect();

    let front = view(tracer, &spots, 1.0, seed);
    let is_buried = front.backs > 0.97;
    let back = if is_buried { view(tracer, &spots, -1.0, seed) } else { View::default() };
    let is_inside_out = back.fronts > 0.3 && back.backs < 0.3;
    let shelter =
        if is_buried && !is_inside_out { BURIED } else { ((front.fronts + front.backs) / SHELTERED).min(1.0) };
    let nearness = spots.iter().map(|spot| nearness(spot.position(), rooms)).fold(REMOTE, f32::max);
    let half_octaves = (2.0 * (shelter * nearness).max(LEAST).log2()).round();
    Verdict { detail: (half_octaves / 2.0).exp2(), is_inside_out }
}

fn view(tracer: &mut Tracer, spots: &[Point], side: f32, seed: u32) -> View {
    let (mut view, share) = (View::default(), 1.0 / (spots.len() as u32 * RAYS_PER_POINT) as f32);
    for (spot, turn) in spots.iter().zip(0..) {
        let face = spot.face() * side;
        let (origin, hemisphere) = (spot.position() + face * spot.clearance(), Hemisphere::around(face));
        for point in points(turn, RAYS_PER_POINT, seed) {
            match tracer.nearest_solid(origin, hemisphere.direction(point), f32::MAX) {
                Some(hit) if hit.is_back => view.backs += share,
                Some(_) => view.fronts += share,
                None => {}
            }
        }
    }
    view
}

/// 1 in and around a room, and less the smaller a thing looks from there.
fn nearness(position: Vec3A, rooms: &[Room]) -> f32 {
    let of_room = |room: &Room| (room.bounds.size().length() * 0.75 / room.lookout.distance(position)).min(1.0);
    rooms.iter().map(of_room).reduce(f32::max).unwrap_or(1.0)
}
