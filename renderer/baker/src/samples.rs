//! One point on a surface for each texel that is seen, and the way from a ray's hit back to such a sample.

mod seats;

use crate::{
    BakeError, Progress,
    layout::Layout,
    sequence::z_order,
    world::{Hit, Tracer, World},
};
use glam::{IVec2, UVec2, Vec2, Vec3, Vec3A};
use rayon::prelude::*;
pub use seats::cube;
use seats::{Seat, place, seats};
use std::ops::Range;

const NONE: u32 = u32::MAX;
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
    /// It lights a whole chart, and `texel` is the first of that chart's two by two.
    pub is_speck: bool,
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

        let mut seats: Vec<Seat> =
            instances().flat_map(|(index, instance)| seats(instance, layout.block(index))).collect();
        seats.par_sort_unstable();
        let sample = |tracer: &mut Tracer, seat: &Seat| {
            let index = world.instance_of(seat.triangle);
            let mut sample = place(&world.instances[index], layout.block(index), seat, LIFT * layout.finest_texel);
            sample.texel += layout.corner(index);
            if progress.check().is_ok() {
                samples.step_out_of_walls(tracer, &mut sample);
            }
            sample
        };
        samples.all = seats.par_iter().map_init(|| world.tracer(), sample).collect();
        for cell in seats.chunk_by(|a, b| a.cell == b.cell) {
            let first = samples.cells.last().map_or(0, |last| last.end);
            samples.cells.push(first..first + cell.len());
        }
        for (sample, index) in samples.all.iter().zip(0..) {
            let texels: &[u32] = if sample.is_speck { &[0, 1, width, width + 1] } else { &[0] };
            for step in texels {
                samples.owners[(sample.texel.y * width + sample.texel.x + step) as usize] = index;
            }
        }
        progress.check().map(|()| samples)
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
