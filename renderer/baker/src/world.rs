//! What stands still in a scene, ready for rays. Positions are measured from [`World::centre`], to stay precise.

mod bvh;
mod instance;

use crate::BakeError;
pub use bvh::Hit;
use bvh::{Bvh, Stack};
use glam::{Vec3, Vec3A};
pub use instance::{Instance, Point};
use moodroom_assets::{Aabb, Scene};
use obvhs::triangle::Triangle;
use rustc_hash::FxHashSet;

/// The most triangles that are baked, counting each instance's.
const MAX_TRIANGLES: usize = 20_000_000;
/// In metres from the centre. Past this, the squares of areas overflow.
const MAX_REACH: f32 = 1e9;
/// A ray ends after this many panes of glass.
const MAX_PANES: usize = 16;
/// How wrong a position may be, as a share of its distance from the centre.
const ROUNDING: f32 = 2e-6;

// A triangle's tag is its number, under flags that spare most rays a look at the material.
const MASKED: u32 = 1 << 31;
const TRANSLUCENT: u32 = 1 << 30;
const SHADOWLESS: u32 = 1 << 29;
const GLOWING: u32 = 1 << 28;

pub struct World {
    pub centre: Vec3A,
    pub bounds: Aabb,
    pub instances: Vec<Instance>,
    /// For each triangle.
    owners: Vec<u32>,
    bvh: Bvh,
}

impl World {
    pub fn new(scene: &Scene) -> Result<Self, BakeError> {
        let count: usize = scene.still_shapes().map(|placed| placed.mesh.triangles().len()).sum();
        if count > MAX_TRIANGLES {
            return Err(BakeError::TooLarge { what: "triangles", count: count as u64, limit: MAX_TRIANGLES as u64 });
        }
        let centre = median_position(scene);
        let (mut instances, mut owners) = (Vec::new(), Vec::with_capacity(count));
        let (mut triangles, mut tags) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut bounds = Aabb::EMPTY;
        let mut seen = FxHashSet::with_capacity_and_hasher(count, Default::default());
        for placed in scene.still_shapes() {
            let instance = Instance::new(scene, &placed, centre, owners.len() as u32);
            let flags = (MASKED * u32::from(instance.is_masked()))
                | (TRANSLUCENT * u32::from(instance.is_translucent()))
                | (SHADOWLESS * u32::from(!instance.casts_shadow))
                | (GLOWING * u32::from(instance.glows()));
            for triangle in 0..instance.triangle_count() {
                let [v0, v1, v2] = instance.positions(triangle);
                let reach = v0.abs().max(v1.abs()).max(v2.abs()).max_element();
                if reach > MAX_REACH || !(v0 + v1 + v2).is_finite() {
                    return Err(BakeError::TooLarge {
                        what: "metres from its middle",
                        count: reach as u64,
                        limit: MAX_REACH as u64,
                    });
                }
                // Rays need only one of a pile of copies, and the tree's builder is slow to sort such a pile.
                let key = [v0, v1, v2].map(|corner| corner.to_array().map(f32::to_bits));
                let key = xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::cast_slice(&key), flags.into());
                if (v1 - v0).cross(v2 - v0).length().is_normal() && seen.insert(key) {
                    bounds = bounds.union(Aabb::around([v0, v1, v2].map(Vec3::from)));
                    let [v0, v1, v2] = [v0, v1, v2].map(|corner| corner.to_array().into());
                    triangles.push(Triangle { v0, v1, v2 });
                    tags.push(flags | owners.len() as u32);
                }
                owners.push(instances.len() as u32);
            }
            instances.push(instance);
        }
        drop(seen);
        Ok(Self { centre, bounds, instances, owners, bvh: Bvh::new(&triangles, &tags) })
    }

    pub fn triangle_count(&self) -> usize {
        self.owners.len()
    }

    pub fn instance_of(&self, triangle: u32) -> usize {
        self.owners[triangle as usize] as usize
    }

    /// A point on one of the world's triangles, from the weights of its second and third corner.
    pub fn point(&self, triangle: u32, [v, w]: [f32; 2]) -> Point<'_> {
        let instance = &self.instances[self.instance_of(triangle)];
        Point {
            instance,
            triangle: (triangle - instance.first_triangle) as usize,
            weights: Vec3::new(1.0 - v - w, v, w),
        }
    }

    pub fn point_of(&self, hit: &Hit) -> Point<'_> {
        self.point(hit.triangle(), hit.weights)
    }

    /// Each thread needs its own.
    pub fn tracer(&self) -> Tracer<'_> {
        Tracer { world: self, stack: self.bvh.stack() }
    }
}

/// The middle of the objects, however far a few of them reach.
fn median_position(scene: &Scene) -> Vec3A {
    let first_vertices = scene.still_shapes().map(|at| at.world_from_object.transform_point3(at.mesh.positions[0]));
    let mut positions: Vec<Vec3> = first_vertices.filter(|position| position.is_finite()).collect();
    Vec3A::from_array([0, 1, 2].map(|axis| {
        positions.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
        positions.get(positions.len() / 2).map_or(0.0, |position| position[axis])
    }))
}

impl Point<'_> {
    /// How far from its surface a ray must start, in metres, to be clear of it despite rounding.
    pub fn clearance(&self) -> f32 {
        let (face, [a, b, c]) = (self.face().abs(), self.instance.positions(self.triangle).map(Vec3A::abs));
        // A vast, level ground is precise along its normal.
        ROUNDING * (a.max(b).max(c).dot(face) + self.position().abs().max_element())
    }
}

impl Hit {
    pub fn triangle(&self) -> u32 {
        self.tag & (GLOWING - 1)
    }

    /// Whether it is neither glass nor a cut-out.
    pub fn is_solid(&self) -> bool {
        self.tag & (MASKED | TRANSLUCENT) == 0
    }

    pub fn glows(&self) -> bool {
        self.tag & GLOWING != 0
    }
}

/// Casts rays, each from an origin along a unit direction.
pub struct Tracer<'a> {
    pub world: &'a World,
    stack: Stack,
}

impl Tracer<'_> {
    /// The nearest surface, glass included.
    #[inline]
    pub fn nearest(&mut self, origin: Vec3A, toward: Vec3A, reach: f32) -> Option<Hit> {
        let is_there = |hit: &Hit| hit.tag & MASKED == 0 || !self.world.point_of(hit).is_cut_away();
        self.world.bvh.cast::<false>(&mut self.stack, (origin, toward), reach, is_there)
    }

    pub fn nearest_solid(&mut self, origin: Vec3A, toward: Vec3A, reach: f32) -> Option<Hit> {
        self.world.bvh.cast::<false>(&mut self.stack, (origin, toward), reach, Hit::is_solid)
    }

    /// Tells `meet` each surface along a ray, with the share of the ray that ends there. Returns the share that
    /// gets past them all.
    #[inline]
    pub fn follow(&mut self, origin: Vec3A, toward: Vec3A, reach: f32, mut meet: impl FnMut(&Hit, Vec3A)) -> Vec3A {
        let (mut share, mut travelled) = (Vec3A::ONE, 0.0);
        for _ in 0..MAX_PANES {
            let Some(mut hit) = self.nearest(origin + toward * travelled, toward, reach - travelled) else {
                return share;
            };
            hit.distance += travelled;
            if hit.tag & TRANSLUCENT == 0 {
                meet(&hit, share);
                break;
            }
            let point = self.world.point_of(&hit);
            let (stopped, passed) = point.translucency();
            meet(&hit, share * stopped);
            share *= passed;
            travelled = hit.distance * (1.0 + ROUNDING) + 4.0 * point.clearance();
        }
        Vec3A::ZERO
    }

    /// The share of a light that arrives. A lamp's passes through shapes that cast no shadow.
    pub fn visibility(&mut self, origin: Vec3A, toward: Vec3A, reach: f32, is_lamp: bool) -> Vec3A {
        let ignored = if is_lamp { SHADOWLESS } else { 0 };
        let (mut share, mut last_pane) = (Vec3A::ONE, -1.0);
        let blocks = |hit: &Hit| {
            if hit.tag & ignored != 0 || hit.tag & MASKED != 0 && self.world.point_of(hit).is_cut_away() {
                return false;
            }
            // A ray through the edge between two triangles of one pane meets both.
            if hit.tag & TRANSLUCENT != 0 && (hit.distance - last_pane).abs() > ROUNDING * hit.distance {
                share *= self.world.point_of(hit).translucency().1;
                last_pane = hit.distance;
            }
            hit.tag & TRANSLUCENT == 0
        };
        if self.world.bvh.cast::<true>(&mut self.stack, (origin, toward), reach, blocks).is_some() {
            Vec3A::ZERO
        } else {
            share
        }
    }
}
