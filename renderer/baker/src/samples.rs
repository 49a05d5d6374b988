//! One point on a surface for each texel that is seen, and the way from a ray's hit back to such a sample.

use crate::{
    BakeError, Progress,
    layout::{Block, Layout},
    sequence::{hash, z_order},
    world::{Hit, Instance, Point, Tracer, World},
};
use glam::{IVec2, UVec2, Vec2, Vec3, Vec3A};
use rayon::prelude::*;
use std::ops::Range;

pub const NONE: u32 = u32::MAX;
/// Texels along the side of a cell.
const CELL_SIDE: f32 = 16.0;
/// How far rays start above the surface, in texels of the full density.
const LIFT: f32 = 0.005;
/// How far a sample keeps from its triangle's edges and from walls, in texels.
const MARGIN: f32 = 0.06;

#[derive(Clone, Copy)]
pub struct Sample {
    /// Where its rays start.
    pub origin: Vec3,
    pub normal: Vec3,
    /// From the surface to the origin.
    pub lift: Vec3,
    /// The steps in the world to the next column and the next row.
    pub steps: [Vec3; 2],
    /// The side of a texel of its chart, in metres; `steps` are shorter on parts thinner than that.
    pub size: f32,
    /// Its column and row, with the pages one above another.
    pub texel: UVec2,
    pub triangle: u32,
    pub weights: [f32; 2],
    /// Nothing stands on the part of the surface that its texel lights.
    pub is_clear: bool,
    /// It is a leaf's, whose two sides share the texel.
    pub is_two_sided: bool,
}

impl Sample {
    /// Where rays start and the normal, for its front or its back.
    pub fn side(&self, is_back: bool) -> (Vec3A, Vec3A) {
        let (origin, normal) = (Vec3A::from(self.origin), Vec3A::from(self.normal));
        if is_back { (origin - 2.0 * Vec3A::from(self.lift), -normal) } else { (origin, normal) }
    }

    /// Its turn in a sequence of points.
    pub fn turn(&self) -> u32 {
        z_order([self.texel.x as u16, self.texel.y as u16])
    }

    /// Which cube of a grid with sides of this many texels it lies in.
    pub fn cube(&self, side: f32) -> [i32; 3] {
        // The odd shift keeps the grid's planes off the round coordinates that walls have.
        (self.origin / (self.size * side) + 0.371).floor().as_ivec3().to_array()
    }
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Footprint {
    /// A triangle's first corner and its two edges, in texels.
    corner: Vec2,
    edges: [Vec2; 2],
    is_inside_out: bool,
}

pub struct Samples {
    /// Cell by cell.
    pub all: Vec<Sample>,
    /// Runs of samples that lie close together and face one way, and so see much the same.
    pub cells: Vec<Range<usize>>,
    width: u32,
    /// For each texel, its sample or [`NONE`].
    owners: Vec<u32>,
    footprints: Vec<Footprint>,
}

impl Samples {
    pub fn new(world: &World, layout: &Layout, progress: &Progress) -> Result<Self, BakeError> {
        let instances = || world.instances.par_iter().enumerate();
        let footprints = instances().flat_map_iter(|(index, instance)| {
            let (block, corner) = (layout.block(index), layout.corner(index).as_vec2());
            (0..instance.triangle_count()).map(move |triangle| {
                let [a, b, c] = block.triangle(instance, triangle).corners();
                Footprint { corner: corner + a, edges: [b - a, c - a], is_inside_out: block.inside_out[triangle] }
            })
        });
        let ([width, height], footprints) = (layout.pages.size, footprints.collect());
        let owners = vec![NONE; (width * height * layout.pages.count) as usize];
        let mut samples = Self { all: Vec::new(), cells: Vec::new(), width, owners, footprints };

        let placed = instances().flat_map(|(index, instance)| {
            let (block, samples) = (layout.block(index), &samples);
            let place = move |tracer: &mut _, (at, triangle)| {
                progress.check().ok()?;
                let mut sample = place(instance, block, (at, triangle), LIFT * layout.finest_texel);
                sample.texel += layout.corner(index);
                samples.step_out_of_walls(tracer, &mut sample);
                Some(sample)
            };
            nearest_triangles(instance, block).into_par_iter().map_init(|| world.tracer(), place).flatten_iter()
        });
        let placed: Vec<Sample> = placed.collect();
        progress.check()?;
        samples.sort_into_cells(&placed);
        Ok(samples)
    }

    /// A texel whose centre lies in or behind a wall still lights the surface in front of it, so it is moved there.
    fn step_out_of_walls(&self, tracer: &mut Tracer, sample: &mut Sample) {
        let [across, down] = sample.steps.map(Vec3A::from);
        let mut way_out = (f32::INFINITY, Vec3A::ZERO);
        for corner in [across + down, across - down, down - across, -across - down] {
            let (toward, reach) = corner.normalize_and_length();
            let Some(hit) = tracer.nearest_solid(sample.origin.into(), toward, reach) else { continue };
            sample.is_clear = false;
            if self.is_back(&hit) && hit.distance < way_out.0 {
                way_out = (hit.distance, toward);
            }
        }
        if let (distance, toward) = way_out
            && distance.is_finite()
        {
            // Stop short of whatever comes next, such as the other wall of a corner.
            let (past, margin) = (distance + sample.lift.length(), MARGIN * sample.size);
            let next = tracer.nearest_solid(Vec3A::from(sample.origin) + toward * past, toward, 2.0 * margin);
            sample.origin += Vec3::from(toward) * (past + next.map_or(margin, |hit| hit.distance / 2.0));
        }
    }

    fn sort_into_cells(&mut self, placed: &[Sample]) {
        let key = |(index, sample): (usize, &Sample)| {
            let (cube, facing) = (sample.cube(CELL_SIDE), (sample.normal * 1.3).round().as_ivec3().to_array());
            let kind = facing.iter().fold(sample.size.to_bits() >> 20, |kind, &part| hash(kind ^ part as u32));
            // Cells that are near in space stay near in the order, which is kind to the processor's caches.
            (
                u64::from(z_order([cube[0] as u16, cube[2] as u16])) << 32 | u64::from(hash(kind ^ cube[1] as u32)),
                index as u32,
            )
        };
        let mut order: Vec<(u64, u32)> = placed.par_iter().enumerate().map(key).collect();
        order.par_sort_unstable();
        self.all = order.par_iter().map(|&(_, index)| placed[index as usize]).collect();
        for cell in order.chunk_by(|a, b| a.0 == b.0) {
            let first = self.cells.last().map_or(0, |last| last.end);
            self.cells.push(first..first + cell.len());
        }
        for (sample, index) in self.all.iter().zip(0..) {
            self.owners[(sample.texel.y * self.width + sample.texel.x) as usize] = index;
        }
    }

    /// Whether a ray met the side that has no lightmap.
    pub fn is_back(&self, hit: &Hit) -> bool {
        hit.is_back != self.footprints[hit.triangle() as usize].is_inside_out
    }

    /// The sample nearest to a hit.
    #[inline]
    pub fn at_hit(&self, hit: &Hit) -> Option<usize> {
        let Footprint { corner, edges, .. } = self.footprints[hit.triangle() as usize];
        self.at_texel((corner + edges[0] * hit.weights[0] + edges[1] * hit.weights[1]).as_ivec2())
    }

    #[inline]
    pub fn at_texel(&self, texel: IVec2) -> Option<usize> {
        let index = (texel.y as u32).wrapping_mul(self.width).wrapping_add(texel.x as u32);
        self.owners.get(index as usize).filter(|&&owner| owner != NONE).map(|&owner| owner as usize)
    }

    /// The samples of the eight texels around one. Gutters keep them in one chart.
    pub fn around(&self, texel: UVec2) -> impl Iterator<Item = usize> {
        let offsets = [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [1, -1], [-1, 1], [1, 1]];
        offsets.into_iter().filter_map(move |offset| self.at_texel(texel.as_ivec2() + IVec2::from(offset)))
    }
}

/// Each texel of a block that filtering reads, with the triangle that is nearest to it.
fn nearest_triangles(instance: &Instance, block: &Block) -> Vec<([u32; 2], u32)> {
    let [width, height] = block.size;
    let mut nearest = vec![(f32::INFINITY, NONE); (width * height) as usize];
    for triangle in (0..instance.triangle_count()).filter(|&triangle| block.texel_sizes[triangle] > 0.0) {
        block.triangle(instance, triangle).texels(Block::FILTER_REACH).for_each(|texel| {
            let nearest = &mut nearest[(texel.at[1] * width + texel.at[0]) as usize];
            if texel.distance < nearest.0 {
                *nearest = (texel.distance, triangle as u32);
            }
        });
    }
    let reached = nearest.into_iter().zip(0..).filter(|((_, triangle), _)| *triangle != NONE);
    reached.map(|((_, triangle), index)| ([index % width, index / width], triangle)).collect()
}

fn place(instance: &Instance, block: &Block, (at, triangle): ([u32; 2], u32), lift: f32) -> Sample {
    let triangle = triangle as usize;
    let (flat, size) = (block.triangle(instance, triangle), block.texel_sizes[triangle]);
    let ([a, b, c], [u, v, w]) = (instance.positions(triangle), flat.corners());

    // On an edge a sample might lie in the plane of a wall, and see both sides of it.
    let doubled_area = (v - u).perp_dot(w - u);
    let least = Vec3::new(v.distance(w), w.distance(u), u.distance(v)) * (MARGIN / doubled_area.abs());
    let nearest = flat.texel(at).weights;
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
        triangle: instance.first_triangle + triangle as u32,
        weights: [weights.y, weights.z],
        is_clear: true,
        is_two_sided: instance.is_foliage(),
    }
}
