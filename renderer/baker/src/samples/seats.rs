//! Finds each texel's point on its surface.

use super::{MARGIN, Sample};
use crate::{
    layout::Block,
    sequence::{hash, z_order},
    world::{Instance, Point},
};
use glam::{IVec3, Vec2, Vec3};
use rayon::prelude::*;

/// Texels along the side of a cell.
const CELL_SIDE: f32 = 16.0;
/// Scales a normal before it is rounded to one of 26 directions, so that each stands for about as many.
const FACING: f32 = 1.3;
/// In radians a texel, a bevel's normal turns at least this fast, and a flat face's at most this fast.
const BEVEL_TURN: f32 = 1.5;
const FACE_TURN: f32 = 0.15;
/// In texels. What is wider is lit as a surface of its own.
const BEVEL_WIDTH: f32 = 0.5;

/// A texel that needs a sample. Sorting them brings each cell's together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Seat {
    pub cell: u64,
    /// The world's number for the triangle that is nearest to it.
    pub triangle: u32,
    /// In its block.
    at: [u16; 2],
}

/// Which cube of a grid a position lies in.
pub fn cube(position: Vec3, side: f32) -> IVec3 {
    // The odd shift keeps the grid's planes off the round coordinates that walls have.
    (position / side + 0.371).floor().as_ivec3()
}

/// Each texel of a block that filtering reads; of a speck's, only the first.
pub fn seats<'a>(instance: &'a Instance, block: &'a Block) -> impl ParallelIterator<Item = Seat> + 'a {
    let mut nearest = block.nearest_triangles(instance, Block::FILTER_REACH, |triangle| !block.in_speck[triangle]);
    step_off_bevels(instance, block, &mut nearest);
    let width = block.size[0];
    let texels = nearest.into_par_iter().enumerate().filter(|(_, (distance, _))| distance.is_finite());
    let texels = texels.map(move |(index, (_, triangle))| ([index as u32 % width, index as u32 / width], triangle));
    let specks = block.specks.par_iter().map(|&triangle| {
        let middle = block.triangle(instance, triangle as usize).corners().into_iter().sum::<Vec2>() / 3.0;
        ((middle - 0.5).as_uvec2().into(), triangle)
    });
    texels.chain(specks).map(|(at, triangle)| {
        let own = triangle as usize;
        let point = Point { instance, triangle: own, weights: weights_at(instance, block, own, at) };
        let (size, facing) = (block.texel_sizes[own], (point.normal() * FACING).round().as_ivec3());
        let cube = cube(point.position().into(), size * CELL_SIDE);
        let kind = facing.to_array().into_iter().fold(size.to_bits() >> 20, |kind, part| hash(kind ^ part as u32));
        // Cells that are near in space stay near in the order, which is kind to the processor's caches.
        let cell = u64::from(z_order([cube.x as u16, cube.z as u16])) << 32 | u64::from(hash(kind ^ cube.y as u32));
        Seat { cell, triangle: instance.first_triangle + triangle, at: at.map(|at| at as u16) }
    })
}

/// A texel on a narrow bevel mostly lights the flat face beside it, so it is given to that face.
fn step_off_bevels(instance: &Instance, block: &Block, nearest: &mut [(f32, u32)]) {
    let turn = |triangle: usize| instance.curvature(triangle) * block.texel_sizes[triangle];
    let turns: Vec<f32> = (0..instance.triangle_count()).into_par_iter().map(turn).collect();
    if turns.iter().all(|&turn| turn < BEVEL_TURN) {
        return;
    }
    let faces = block.nearest_triangles(instance, BEVEL_WIDTH, |triangle| turns[triangle] < FACE_TURN);
    for (own, face) in nearest.iter_mut().zip(faces) {
        if own.0.is_finite() && turns[own.1 as usize] >= BEVEL_TURN && face.0 < BEVEL_WIDTH {
            let [a, b, c] = block.triangle(instance, face.1 as usize).corners();
            let face_width = (b - a).perp_dot(c - a).abs() / a.distance(b).max(b.distance(c)).max(c.distance(a));
            if face.0 < face_width / 2.0 {
                *own = face;
            }
        }
    }
}

/// A texel's point on its triangle.
fn weights_at(instance: &Instance, block: &Block, triangle: usize, at: [u32; 2]) -> Vec3 {
    if block.in_speck[triangle] { Vec3::splat(1.0 / 3.0) } else { block.triangle(instance, triangle).texel(at).weights }
}

/// A seat's sample, `lift` metres above the surface. Its texel is the block's.
pub fn place(instance: &Instance, block: &Block, seat: &Seat, lift: f32) -> Sample {
    let (triangle, at) = ((seat.triangle - instance.first_triangle) as usize, seat.at.map(u32::from));
    let (flat, size) = (block.triangle(instance, triangle), block.texel_sizes[triangle]);
    let ([a, b, c], [u, v, w]) = (instance.positions(triangle), flat.corners());

    // On an edge a sample might lie in the plane of a wall, and see both sides of it.
    let doubled_area = (v - u).perp_dot(w - u);
    let least = Vec3::new(v.distance(w), w.distance(u), u.distance(v)) * (MARGIN / doubled_area.abs());
    let nearest = weights_at(instance, block, triangle, at);
    let inside = nearest.max(least.min(Vec3::splat(0.25)));
    let nudge = inside / inside.element_sum() - nearest;
    let length = ((v - u) * nudge.y + (w - u) * nudge.z).length();
    let weights = if length > 0.0 { nearest + nudge * (4.0 * MARGIN / length).min(1.0) } else { nearest };

    let point = Point { instance, triangle, weights };
    let side = if block.inside_out[triangle] { -1.0 } else { 1.0 };
    let face = point.face() * side;
    let across = ((b - a) * (w - u).y - (c - a) * (v - u).y) / doubled_area;
    let down = ((c - a) * (v - u).x - (b - a) * (w - u).x) / doubled_area;
    // A sliver's corners are too close among the texels to tell the steps.
    let is_sound = [across, down].iter().all(|step| step.length().is_normal() && step.length() < 3.0 * size);
    let steps =
        if is_sound { [across, down] } else { <[_; 2]>::from(face.any_orthonormal_pair()).map(|step| step * size) };
    let lift = face * (lift + point.clearance());
    Sample {
        origin: (point.position() + lift).into(),
        normal: (point.normal() * side).into(),
        lift: lift.into(),
        steps: steps.map(Vec3::from),
        size,
        texel: at.into(),
        triangle: seat.triangle,
        weights: [weights.y, weights.z],
        is_clear: true,
        is_speck: block.in_speck[triangle],
    }
}
