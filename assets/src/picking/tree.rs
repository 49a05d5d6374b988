//! Bounding volume hierarchies, and the two ways to walk one.

use super::{Wanted, reach::Sweep};
use crate::{Aabb, Mesh, Ray};
use glam::{Vec3, Vec3A};
use obvhs::{
    BvhBuildParams,
    bvh2::{Bvh2, builder::build_bvh2, node::Bvh2Node},
    fast_stack,
    ray::RayHit,
};
use std::{
    ops::ControlFlow,
    sync::{Arc, OnceLock},
    time::Duration,
};

/// A mesh, and the tree over its triangles once something has asked for it.
pub(super) struct MeshTree {
    pub mesh: Arc<Mesh>,
    pub bounds: Aabb,
    triangles: OnceLock<Bvh2>,
}

impl MeshTree {
    pub fn new(mesh: Arc<Mesh>) -> Arc<Self> {
        Arc::new(Self { bounds: mesh.bounds(), mesh, triangles: OnceLock::new() })
    }

    pub fn build(&self) {
        self.triangles();
    }

    pub fn triangles(&self) -> &Bvh2 {
        let settings =
            BvhBuildParams { max_prims_per_leaf: 4, collapse_traversal_cost: 1.0, ..BvhBuildParams::fast_build() };
        self.triangles.get_or_init(|| self.tree_over(0..self.mesh.triangles().len() as u32, settings))
    }

    /// The same mesh, with a tree over only these of its triangles.
    pub fn narrowed(&self, triangles: &[u32]) -> Arc<Self> {
        let mut tree = self.tree_over(triangles.iter().copied(), BvhBuildParams::fastest_build());
        tree.primitive_indices.iter_mut().for_each(|index| *index = triangles[*index as usize]);
        Arc::new(Self { mesh: self.mesh.clone(), bounds: self.bounds, triangles: tree.into() })
    }

    fn tree_over(&self, triangles: impl Iterator<Item = u32>, settings: BvhBuildParams) -> Bvh2 {
        let margin = margin(&self.bounds);
        let around = |triangle| padded(Aabb::around(self.mesh.triangle_positions(triangle as usize)), margin);
        build_bvh2(&Vec::from_iter(triangles.map(around)), settings, &mut Duration::default())
    }
}

/// How much boxes within `bounds` are grown, so that rounding does not let a ray slip between two of them.
pub(super) fn margin(bounds: &Aabb) -> f32 {
    bounds.min.abs().max(bounds.max.abs()).max_element() * 8.0 * f32::EPSILON
}

/// Held to a range whose surface areas, which the builder compares, stay finite.
pub(super) fn padded(bounds: Aabb, margin: f32) -> obvhs::aabb::Aabb {
    const FARTHEST: Vec3 = Vec3::splat(1e15);
    let Aabb { min, max } = bounds.grown(margin);
    let [min, max] = [min, max].map(|corner| corner.max(-FARTHEST).min(FARTHEST).to_array().into());
    obvhs::aabb::Aabb::new(min, max)
}

/// One over each component, finite even for zero.
#[inline]
pub(super) fn reciprocal(direction: Vec3A) -> Vec3A {
    direction.recip().clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20))
}

#[inline]
fn primitives<'a>(tree: &'a Bvh2, leaf: &Bvh2Node) -> &'a [u32] {
    &tree.primitive_indices[leaf.first_index as usize..][..leaf.prim_count as usize]
}

/// Offers `meet` each primitive near the ray, with the distance to beat. It answers with a nearer one, if it has it.
pub(super) fn walk_ray(
    tree: &Bvh2,
    ray: Ray,
    limit: f32,
    wanted: Wanted,
    mut meet: impl FnMut(u32, f32) -> Option<f32>,
) {
    if !(ray.origin.is_finite() && ray.direction.is_finite() && limit > 0.0) {
        return;
    }
    let vectors = [ray.origin.into(), ray.direction.into(), reciprocal(ray.direction.into())];
    let [origin, direction, inv_direction] = vectors.map(|vector: Vec3A| vector.to_array().into());
    let ray = obvhs::ray::Ray { origin, direction, inv_direction, tmin: 0.0, tmax: limit };
    let mut in_leaf = |leaf: &Bvh2Node, ray: &mut obvhs::ray::Ray, _: &mut RayHit| {
        primitives(tree, leaf).iter().all(|&primitive| {
            meet(primitive, ray.tmax).is_none_or(|distance| {
                ray.tmax = distance;
                wanted == Wanted::Nearest
            })
        })
    };
    fast_stack!(u32, (96, 192), tree.max_depth, stack, {
        tree.ray_traverse_dynamic(&mut stack, ray, &mut RayHit::none(), &mut in_leaf);
    });
}

/// Visits each primitive whose leaf the sweep touches.
pub(super) fn walk_sweep(tree: &Bvh2, sweep: &Sweep, mut visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
    let mut pending = Vec::from_iter(tree.nodes.first());
    while let Some(node) = pending.pop() {
        match (sweep.touches(node.aabb()), node.is_leaf()) {
            (true, true) => primitives(tree, node).iter().copied().try_for_each(&mut visit)?,
            (true, false) => pending.extend(&tree.nodes[node.first_index as usize..][..2]),
            (false, _) => {}
        }
    }
    ControlFlow::Continue(())
}
