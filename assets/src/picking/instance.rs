//! Shapes in their places, and the tree over them.

use super::{
    Hit, PlacedTriangle, Wanted,
    reach::Reach,
    tree::{MeshTree, margin, padded, walk_ray, walk_sweep},
};
use crate::{Alpha, BaseColor, Change, Mesh, ObjectId, Placed, Ray, Scene, Shape};
use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use obvhs::{
    BvhBuildParams,
    bvh2::{Bvh2, builder::build_bvh2},
};
use rustc_hash::FxHashMap;
use std::{ops::ControlFlow, sync::Arc, time::Duration};

#[derive(Clone)]
pub(super) struct Instance {
    pub id: ObjectId,
    pub posed: Arc<MeshTree>,
    pub world_from_object: Affine3A,
    /// What queries walk: `posed`, unless the object is squashed flat and no ray can be taken into its space.
    pub tree: Arc<MeshTree>,
    tree_from_world: Affine3A,
    /// The surface is cut away where its alpha is below the number.
    mask: Option<(BaseColor, f32)>,
}

impl Instance {
    pub fn new(scene: &Scene, placed: &Placed, posed: Arc<MeshTree>) -> Self {
        let Placed { id, material, world_from_object, .. } = *placed;
        let mask = if let Alpha::Mask(cutoff) = material.alpha {
            Some((BaseColor::of(scene, material), cutoff))
        } else {
            None
        };
        let (tree, tree_from_world) = Self::tree_at(&posed, world_from_object);
        Self { id, posed, world_from_object, tree, tree_from_world, mask }
    }

    /// Each change, other than its own, that makes it stale.
    pub fn depends_on(&self, shape: &Shape) -> Vec<Change> {
        let mut causes = vec![Change::Mesh(shape.mesh), Change::Material(shape.material)];
        causes.extend(self.mask.as_ref().and_then(|(color, _)| color.image()).map(Change::Image));
        causes.extend(shape.skin.iter().flat_map(|skin| &skin.joints).map(|&joint| Change::Object(joint)));
        causes
    }

    pub fn moved(&self, world_from_object: Affine3A) -> Self {
        let (tree, tree_from_world) = Self::tree_at(&self.posed, world_from_object);
        Self { world_from_object, tree, tree_from_world, ..self.clone() }
    }

    /// The same, with only these of its triangles.
    pub fn narrowed(&self, triangles: &[u32]) -> Self {
        Self { tree: self.tree.narrowed(triangles), ..self.clone() }
    }

    fn tree_at(posed: &Arc<MeshTree>, world_from_object: Affine3A) -> (Arc<MeshTree>, Affine3A) {
        if world_from_object.matrix3.determinant().is_normal() {
            return (posed.clone(), world_from_object.inverse());
        }
        let positions = posed.mesh.positions.iter().map(|&at| world_from_object.transform_point3(at)).collect();
        (MeshTree::new(Arc::new(Mesh::new(positions, posed.mesh.indices.clone()))), Affine3A::IDENTITY)
    }

    fn bounds(&self) -> obvhs::aabb::Aabb {
        let bounds = self.posed.bounds.transformed(&self.world_from_object);
        padded(bounds, margin(&bounds))
    }

    #[inline]
    fn corners(&self, triangle: u32) -> [Vec3; 3] {
        let [a, b, c] = self.posed.mesh.triangles()[triangle as usize];
        let corner = |index: u32| self.world_from_object.transform_point3(self.posed.mesh.positions[index as usize]);
        [corner(a), corner(b), corner(c)]
    }

    #[inline]
    pub fn is_cut_away(&self, triangle: u32, barycentrics: Vec3) -> bool {
        let is_solid = |(color, cutoff): &(BaseColor, f32)| {
            color.at(&self.posed.mesh, triangle as usize, barycentrics).w >= *cutoff
        };
        !self.mask.as_ref().is_none_or(is_solid)
    }

    pub fn trace(&self, ray: Ray, limit: f32, wanted: Wanted) -> Option<Hit> {
        // The direction is not normalised again, so distances stay in metres.
        let local = Ray {
            origin: self.tree_from_world.transform_point3(ray.origin),
            direction: self.tree_from_world.transform_vector3(ray.direction),
        };
        let (sheared, mut found) = (ShearedRay::new(local), None);
        walk_ray(self.tree.triangles(), local, limit, wanted, |triangle, limit| {
            let (distance, barycentrics) = sheared.meet(&self.tree.mesh, triangle)?;
            (distance >= 0.0 && distance < limit && !self.is_cut_away(triangle, barycentrics))
                .then(|| found.insert((triangle, barycentrics, distance)).2)
        });
        let (triangle, barycentrics, distance) = found?;
        let [a, b, c] = self.corners(triangle);
        let normal = (b - a).cross(c - a).normalize_or(-ray.direction);
        let (faces_ray, mirrored) =
            (normal.dot(ray.direction) < 0.0, self.world_from_object.matrix3.determinant() < 0.0);
        Some(Hit {
            object: self.id,
            triangle,
            barycentrics,
            distance,
            position: a + (b - a) * barycentrics.y + (c - a) * barycentrics.z,
            normal: if faces_ray { normal } else { -normal },
            front: faces_ray != mirrored,
        })
    }

    pub fn triangles_in(
        &self,
        reach: &impl Reach,
        visit: &mut impl FnMut(PlacedTriangle) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        walk_sweep(self.tree.triangles(), &reach.sweep(&self.tree_from_world), |triangle| {
            let near = PlacedTriangle { object: self.id, triangle, corners: self.corners(triangle) };
            if reach.touches(near.corners) { visit(near) } else { ControlFlow::Continue(()) }
        })
    }
}

/// A ray that space is sheared to run along, so that none slips between two triangles that share an edge
/// (Woop, Benthin and Wald 2013).
struct ShearedRay {
    origin: Vec3A,
    /// Its z is the distance along the ray.
    sheared_from_local: Mat3A,
}

impl ShearedRay {
    fn new(Ray { origin, direction }: Ray) -> Self {
        let z = direction.abs().max_position();
        let along = Vec3A::AXES[z] / direction[z];
        let across = |axis: usize| Vec3A::AXES[axis % 3] - along * direction[axis % 3];
        Self {
            origin: origin.into(),
            sheared_from_local: Mat3A::from_cols(across(z + 1), across(z + 2), along).transpose(),
        }
    }

    /// The distance to a triangle, which may be behind, and the barycentrics there.
    #[inline]
    fn meet(&self, mesh: &Mesh, triangle: u32) -> Option<(f32, Vec3)> {
        let [a, b, c] = mesh.triangles()[triangle as usize];
        let sheared =
            |index: u32| self.sheared_from_local * (Vec3A::from(mesh.positions[index as usize]) - self.origin);
        let corners = Mat3A::from_cols(sheared(a), sheared(b), sheared(c)).transpose();
        // Rounding can turn an area into zero but never change its sign, so single precision is enough to say no.
        let rough = corners.x_axis.cross(corners.y_axis);
        if rough.min_element() < 0.0 && rough.max_element() > 0.0 {
            return None;
        }
        let areas = corners.x_axis.as_dvec3().cross(corners.y_axis.as_dvec3());
        let is_inside = (areas.min_element() >= 0.0) != (areas.max_element() <= 0.0);
        let barycentrics = is_inside.then(|| (areas / areas.element_sum()).as_vec3())?;
        Some((barycentrics.dot(corners.z_axis.into()), barycentrics))
    }
}

/// Every instance, under a tree whose primitives are slot numbers.
#[derive(Clone, Default)]
pub(super) struct Instances {
    slots: Vec<Option<Instance>>,
    free: Vec<u32>,
    slot_of: FxHashMap<ObjectId, u32>,
    tree: Bvh2,
}

impl Instances {
    pub fn tree(&self) -> &Bvh2 {
        &self.tree
    }

    pub fn in_slot(&self, slot: u32) -> Option<&Instance> {
        self.slots[slot as usize].as_ref()
    }

    pub fn get(&self, id: ObjectId) -> Option<&Instance> {
        self.in_slot(*self.slot_of.get(&id)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Instance> {
        self.slots.iter().flatten()
    }

    pub fn insert(&mut self, instance: Instance) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.tree.insert_primitive(instance.bounds(), slot);
        self.slot_of.insert(instance.id, slot);
        self.slots[slot as usize] = Some(instance);
    }

    pub fn remove(&mut self, id: ObjectId) {
        let Some(slot) = self.slot_of.remove(&id) else { return };
        self.slots[slot as usize] = None;
        if self.slot_of.is_empty() {
            *self = Self::default();
        } else {
            self.tree.remove_primitive(slot);
            self.free.push(slot);
        }
    }
}

impl FromIterator<Instance> for Instances {
    fn from_iter<I: IntoIterator<Item = Instance>>(instances: I) -> Self {
        let instances = Vec::from_iter(instances);
        let boxes: Vec<_> = instances.iter().map(Instance::bounds).collect();
        // One instance a leaf, so that removing one shrinks the boxes above it.
        let settings = BvhBuildParams { max_prims_per_leaf: 1, ..BvhBuildParams::fast_build() };
        Self {
            tree: build_bvh2(&boxes, settings, &mut Duration::default()),
            slot_of: instances.iter().map(|instance| instance.id).zip(0..).collect(),
            slots: instances.into_iter().map(Some).collect(),
            free: Vec::new(),
        }
    }
}
