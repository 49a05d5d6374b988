//! Walls and floors. Each face is one unbroken surface, so that baked light has no seams on it.

use super::{Side, Solid, Vertex, add_patch, sign};
use crate::Mesh;
use crate::scene_file::noise::{Noise, signed};
use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;

/// In metres.
const LONGEST_CELL: f32 = 0.7;

/// A wall with its inner face at z = 0 and its thickness behind that.
#[derive(Deserialize)]
pub struct Wall {
    wall: Vec3,
    /// Left, bottom, right and top.
    #[serde(default)]
    openings: Vec<[f32; 4]>,
    /// How much age has darkened it in places, as a share. This also hides a texture's repeats.
    #[serde(default)]
    patina: f32,
}

impl Solid for Wall {
    fn quads(&self) -> f32 {
        // An opening may reach past the wall, and the cuts go as far.
        let corners = self.openings.iter().flat_map(|&[left, bottom, right, top]| [[left, bottom], [right, top]]);
        let span = corners.map(|corner| Vec2::from(corner).abs()).fold(self.wall.xy(), Vec2::max);
        let (cuts, openings) = (span / LONGEST_CELL + 1.0, self.openings.len() as f32);
        // Each cell is also tested against each opening.
        (cuts.x + 2.0 * openings) * (cuts.y + 2.0 * openings) * (2.0 + openings / 8.0)
    }

    fn mesh(&self, rng: &mut Rng) -> Mesh {
        let (mut mesh, age) = (Mesh::default(), Noise::new(rng, [7, 7], 2));
        let (xs, ys) = (self.cuts(0, -self.wall.x / 2.0), self.cuts(1, 0.0));
        for (x, y) in xs.windows(2).flat_map(|x| ys.windows(2).map(move |y| (x, y))) {
            let (min, max) = (Vec3::new(x[0], y[0], -self.wall.z), Vec3::new(x[1], y[1], 0.0));
            let middle = min.midpoint(max);
            for [normal, right, down] in Side::ALL.map(Side::axes) {
                if !self.holds(middle) || self.holds(middle + normal * ((max - min) / 2.0 + 1e-3)) {
                    continue;
                }
                add_patch(&mut mesh, [1, 1], |column, row| {
                    let corner = normal + right * sign(column) + down * sign(row);
                    let position = Vec3::select(corner.cmpgt(Vec3::ZERO), max, min);
                    let color = Vec3::splat(1.0 - self.patina * (0.5 + 0.4 * age.at(position.xy() / 10.0)));
                    Vertex { position, normal, uv: Vec2::new(position.dot(right), position.dot(down)), color }
                });
            }
        }
        mesh
    }
}

impl Wall {
    /// Where the wall is divided along an axis: at its ends, at its openings, and often enough for the patina.
    fn cuts(&self, axis: usize, start: f32) -> Vec<f32> {
        let mut edges = vec![start, start + self.wall[axis]];
        edges.extend(self.openings.iter().flat_map(|opening| [opening[axis], opening[axis + 2]]));
        edges.sort_by(f32::total_cmp);
        let divide = |ends: &[f32]| {
            let (from, span) = (ends[0], ends[1] - ends[0]);
            let count = (span / LONGEST_CELL).ceil();
            (0..count as u32).map(move |i| from + span * i as f32 / count)
        };
        edges.windows(2).flat_map(divide).chain(edges.last().copied()).collect()
    }

    fn holds(&self, Vec3 { x, y, z }: Vec3) -> bool {
        let is_open = |&[left, bottom, right, top]: &[f32; 4]| (left..right).contains(&x) && (bottom..top).contains(&y);
        x.abs() < self.wall.x / 2.0
            && (0.0..self.wall.y).contains(&y)
            && (-self.wall.z..0.0).contains(&z)
            && !self.openings.iter().any(is_open)
    }
}

/// A floor of planks that run along z. Each has its own grain and tone, and ends on a joist.
#[derive(Deserialize)]
pub struct Boards {
    /// Along x and z.
    boards: Vec2,
    planks: u16,
    /// How many spans between joists the floor is long.
    spans: u16,
    /// How far a plank's tone may differ, as a share.
    vary: f32,
}

impl Solid for Boards {
    fn quads(&self) -> f32 {
        4.0 * f32::from(self.planks) * f32::from(self.spans)
    }

    fn mesh(&self, rng: &mut Rng) -> Mesh {
        const JOINT: f32 = 0.0035;
        const JOINT_SHADE: f32 = 0.42;
        // Planks and spans are the even strips, and the joints between them the odd ones.
        let line = |length: f32, count: u16, index: usize| {
            let pitch = (length + JOINT) / f32::from(count);
            index.div_ceil(2) as f32 * pitch - (index % 2) as f32 * JOINT - length / 2.0
        };
        let saw = |rng: &mut Rng| {
            let tone = 1.0 - self.vary * (rng.f32() + signed(rng) * Vec3::new(0.0, 0.08, 0.2)).max(Vec3::ZERO);
            (tone, Vec2::new(rng.f32(), rng.f32()) * 4.0, rng.usize(3..6))
        };
        let mut mesh = Mesh::default();
        for strip in 0..2 * usize::from(self.planks) - 1 {
            let (mut tone, mut cut, _) = saw(rng);
            let mut spans_left = rng.usize(1..6);
            for span in 0..2 * usize::from(self.spans) - 1 {
                spans_left -= span % 2;
                let color = if strip % 2 == 1 || spans_left == 0 { Vec3::splat(JOINT_SHADE) } else { tone };
                add_patch(&mut mesh, [1, 1], |column, row| {
                    let x = line(self.boards.x, self.planks, strip + column);
                    let z = line(self.boards.y, self.spans, span + row);
                    Vertex { position: Vec3::new(x, 0.0, z), normal: Vec3::Y, uv: Vec2::new(z, x) + cut, color }
                });
                if spans_left == 0 {
                    (tone, cut, spans_left) = saw(rng);
                }
            }
        }
        mesh
    }
}
