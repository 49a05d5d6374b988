//! A few rays from each chart tell how many texels it deserves, and whether it was modelled inside out.

use crate::{
    rooms::Room,
    sequence::{Hemisphere, Lottery, hash, on_triangle, points},
    world::{Instance, Point, Tracer},
};
use glam::Vec3A;
use moodroom_assets::atlas::Chart;

const RAYS_PER_POINT: u32 = 8;
const MAX_POINTS: u32 = 128;
/// One point is enough for a chart with less than this share of the area that a point stands for.
const TINY: f32 = 0.003;
/// A surface that sees no more sky than this leaves gets the full density; under open sky, light hardly varies.
const SHELTERED: f32 = 0.7;
/// The least share of the density, for open ground.
const LEAST: f32 = 1.0 / 32.0;
/// The share for what lies inside other things.
const BURIED: f32 = 0.35;
/// The least share that is left to what lies far from every room.
const REMOTE: f32 = 0.25;
/// The share for leaves, whose outlines hide the detail in their light.
const FOLIAGE: f32 = 0.5;
/// A ray that gets this many metres is half way to open.
const ELBOW_ROOM: f32 = 2.0;
/// Light follows the normal, so a surface that turns by this many radians a texel gets twice the density.
const TURN_PER_TEXEL: f32 = 0.3;
/// The most that curves multiply the density by.
const MOST: f32 = 2.0;

#[derive(Clone, Copy)]
pub struct Verdict {
    /// Its share of the full density, were it flat.
    pub detail: f32,
    /// How fast its normal turns, in radians a metre.
    pub curvature: f32,
    /// Its back is what is seen: its front looks into a solid, or it is a leaf whose back is the more open side.
    pub is_inside_out: bool,
}

/// The shares of rays that met fronts and backs.
#[derive(Default)]
struct View {
    fronts: f32,
    backs: f32,
    /// From 0 if all rays end at once, to 1 if all reach the sky.
    openness: f32,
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
    let Some(triangles) = Lottery::new(areas) else {
        return Verdict { detail: LEAST, curvature: 0.0, is_inside_out: false };
    };
    let fewest = if chart.area < TINY * area_per_point { 1 } else { 2 };
    let count = ((chart.area / area_per_point) as u32).clamp(instances.len().clamp(fewest, 4) as u32, MAX_POINTS);
    let seed = hash(chart.triangles[0]);
    let spot = |(point, i): (_, usize)| {
        let (triangle, point) = triangles.draw(point);
        let instance = instances[i * instances.len() / count as usize];
        tracer.world.point(instance.first_triangle + triangle, on_triangle(point))
    };
    let spots: Vec<Point> = points(0, count, seed).zip(0..).map(spot).collect();

    let front = view(tracer, &spots, 1.0, seed);
    let is_buried = front.backs > 0.97;
    let is_foliage = instances[0].is_foliage();
    let back = if is_buried || is_foliage { view(tracer, &spots, -1.0, seed) } else { View::default() };
    let is_inside_out = if is_foliage { back.openness > front.openness } else { back.fronts > 0.3 && back.backs < 0.3 };
    let shelter =
        if is_buried && !is_inside_out { BURIED } else { ((front.fronts + front.backs) / SHELTERED).min(1.0) };
    let nearness = spots.iter().map(|spot| nearness(spot.position(), rooms)).fold(REMOTE, f32::max);
    let detail = if is_foliage { FOLIAGE * nearness * nearness } else { shelter * nearness };
    let curvature = spots.iter().map(|spot| spot.instance.curvature(spot.triangle)).sum::<f32>() / spots.len() as f32;
    Verdict { detail: detail.max(LEAST), curvature, is_inside_out }
}

impl Verdict {
    /// Texels a metre, given the full density. It moves in half octaves, so that neighbours mostly agree.
    pub fn density(&self, full: f32) -> f32 {
        let for_curves = (1.0 + self.curvature / (full * TURN_PER_TEXEL)).min(MOST);
        full * ((2.0 * (self.detail * for_curves).log2()).round() / 2.0).exp2()
    }
}

fn view(tracer: &mut Tracer, spots: &[Point], side: f32, seed: u32) -> View {
    let (mut view, share) = (View::default(), 1.0 / (spots.len() as u32 * RAYS_PER_POINT) as f32);
    for (spot, turn) in spots.iter().zip(0..) {
        let face = spot.face() * side;
        let (origin, hemisphere) = (spot.position() + face * spot.clearance(), Hemisphere::around(face));
        for point in points(turn, RAYS_PER_POINT, seed) {
            let hit = tracer.nearest(origin, hemisphere.direction(point), f32::MAX);
            view.openness += share * hit.map_or(1.0, |hit| hit.distance / (hit.distance + ELBOW_ROOM));
            match hit {
                Some(hit) if hit.is_back && hit.is_solid() => view.backs += share,
                Some(_) => view.fronts += share,
                None => {}
            }
        }
    }
    view
}

/// 1 in and around a room, and less the smaller a thing looks from there.
fn nearness(position: Vec3A, rooms: &[Room]) -> f32 {
    let of_room =
        |room: &Room| (room.bounds.size().length() * 0.6 / room.bounds.centre().distance(position.into())).min(1.0);
    rooms.iter().map(of_room).reduce(f32::max).unwrap_or(1.0)
}
