//! What a ray hits, what hides what, and what lies within reach.

mod base_color;
mod dependants;
mod instance;
mod reach;
#[cfg(test)]
mod tests;
mod tree;

use crate::{Aabb, Change, Mesh, MeshId, ObjectId, Ray, Revision, Scene};
pub use base_color::BaseColor;
use dependants::Dependants;
use glam::{Affine3A, Vec3};
use instance::{Instance, Instances};
use rayon::prelude::*;
pub use reach::Capsule;
use reach::Reach;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow::{self, Break, Continue},
    sync::Arc,
};
use tree::MeshTree;

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The shape that was hit.
    pub object: ObjectId,
    /// An index into its mesh's [`Mesh::triangles`].
    pub triangle: u32,
    /// The weights of that triangle's three corners.
    pub barycentrics: Vec3,
    /// How far along the ray, in metres.
    pub distance: f32,
    /// In world space.
    pub position: Vec3,
    /// The triangle's own unit normal in world space, turned to face the ray.
    pub normal: Vec3,
    /// Whether the ray met the triangle's front.
    pub front: bool,
}

/// One triangle of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedTriangle {
    /// The shape it belongs to.
    pub object: ObjectId,
    /// An index into its mesh's [`Mesh::triangles`].
    pub triangle: u32,
    /// In world space, in the mesh's order.
    pub corners: [Vec3; 3],
}

/// Answers ray and overlap queries about a scene's visible triangles, as they were at the last [`Self::follow`].
///
/// Both sides of a triangle stop a ray, except where an alpha mask cuts it away. Each mesh gets its tree when a query
/// first reaches it. Clones share those trees.
///
/// ```
/// use moodroom_assets::{Camera, Material, Mesh, Object, Picker, Scene, glam::{Vec2, Vec3}};
///
/// let mut scene = Scene::new();
/// let (mesh, material) = (scene.add_mesh(Mesh::cuboid(Vec3::ONE))?, scene.add_material(Material::default()));
/// let cube = scene.add(Object::shape(mesh, material));
///
/// let viewport = Camera::looking_at(Vec3::Z * 3.0, Vec3::ZERO).viewport([640, 480]);
/// let hit = Picker::new(&scene).cast(viewport.ray(Vec2::new(320.0, 240.0)), f32::INFINITY);
/// assert!(hit.is_some_and(|hit| hit.object == cube && hit.normal == Vec3::Z));
/// # Ok::<(), moodroom_assets::MeshError>(())
/// ```
#[derive(Clone, Default)]
pub struct Picker {
    revision: Revision,
    instances: Instances,
    at_rest: FxHashMap<MeshId, Arc<MeshTree>>,
    dependants: Dependants,
}

impl Picker {
    /// A picker that sees the scene as it is now.
    pub fn new(scene: &Scene) -> Self {
        let mut picker = Self::default();
        picker.follow(scene);
        picker
    }

    /// Catches up with the scene, at the cost of what has changed.
    pub fn follow(&mut self, scene: &Scene) {
        let changes = scene.changes_since(std::mem::replace(&mut self.revision, scene.revision()));
        let Some(changes) = changes else {
            self.at_rest.retain(|&id, tree| scene.mesh(id).is_some_and(|mesh| Arc::ptr_eq(mesh, &tree.mesh)));
            self.dependants = Dependants::default();
            self.instances = scene.shapes().filter_map(|placed| self.instance(scene, placed.id)).collect();
            return;
        };
        let mut stale = BTreeSet::new();
        // A material that is edited on every frame is in the log many times over.
        for change in FxHashSet::from_iter(changes.iter().copied()) {
            match change {
                Change::Object(id) => drop(stale.insert(id)),
                Change::Mesh(id) => drop(self.at_rest.remove(&id)),
                Change::Material(_) | Change::Image(_) => {}
                _ => continue,
            }
            stale.extend(self.dependants.of(change));
        }
        for id in stale {
            self.instances.remove(id);
            self.dependants.remove(id);
            if let Some(instance) = self.instance(scene, id) {
                self.instances.insert(instance);
            }
        }
    }

    fn instance(&mut self, scene: &Scene, id: ObjectId) -> Option<Instance> {
        let placed = scene.placed(id)?;
        if placed.mesh.triangles().is_empty() {
            // It may get some.
            self.dependants.insert(id, vec![Change::Mesh(placed.shape.mesh)]);
            return None;
        }
        let tree = match scene.deformed(&placed) {
            Some(posed) => MeshTree::new(Arc::new(posed)),
            None => self.at_rest.entry(placed.shape.mesh).or_insert_with(|| MeshTree::new(placed.mesh.clone())).clone(),
        };
        let instance = Instance::new(scene, &placed, tree);
        self.dependants.insert(id, instance.depends_on(placed.shape));
        Some(instance)
    }

    /// Builds every mesh's tree now, on all cores, so that no later query waits for one.
    pub fn build_all(&self) {
        let trees: FxHashMap<_, _> = self.instances.iter().map(|it| (Arc::as_ptr(&it.tree).addr(), &it.tree)).collect();
        trees.into_par_iter().for_each(|(_, tree)| tree.build());
    }

    /// A picker that sees only these objects, each with the given `world_from_object`.
    pub fn rearranged(&self, places: impl IntoIterator<Item = (ObjectId, Affine3A)>) -> Self {
        let places: BTreeMap<_, _> = places.into_iter().collect();
        let moved = places.into_iter().filter_map(|(id, place)| Some(self.instances.get(id)?.moved(place)));
        Self { instances: moved.collect(), ..Self::default() }
    }

    /// A picker that sees only the triangles in a capsule that `counts` accepts, or `None` if the capsule holds over
    /// `most`. For a bundle of rays that can meet no others, it gives the very same answers sooner.
    pub fn narrowed(&self, capsule: Capsule, most: usize, counts: impl Fn(&PlacedTriangle) -> bool) -> Option<Self> {
        let mut near = self.few_triangles_in(capsule, most)?;
        near.retain(counts);
        let narrowed = near.chunk_by(|a, b| a.object == b.object).filter_map(|own| {
            Some(self.instances.get(own[0].object)?.narrowed(&Vec::from_iter(own.iter().map(|it| it.triangle))))
        });
        Some(Self { instances: narrowed.collect(), ..Self::default() })
    }

    /// The triangles that touch a capsule, or `None` as soon as there are over `most`.
    pub fn few_triangles_in(&self, capsule: Capsule, most: usize) -> Option<Vec<PlacedTriangle>> {
        let mut near = Vec::new();
        let gather = |triangle| {
            near.push(triangle);
            if near.len() > most { Break(()) } else { Continue(()) }
        };
        self.triangles_in(&capsule, |_| true, gather).continue_value()?;
        Some(near)
    }

    /// Whether an alpha mask lets rays through a point of a triangle, given by the weights of its corners.
    pub fn is_cut_away(&self, id: ObjectId, triangle: u32, barycentrics: Vec3) -> bool {
        self.instances.get(id).is_some_and(|instance| instance.is_cut_away(triangle, barycentrics))
    }

    /// Whether it sees no triangle at all.
    pub fn is_empty(&self) -> bool {
        self.instances.tree().nodes.is_empty()
    }

    /// An object's mesh in its pose, and its `world_from_object`, as this picker sees them.
    pub fn shape(&self, id: ObjectId) -> Option<(&Arc<Mesh>, Affine3A)> {
        self.instances.get(id).map(|instance| (&instance.posed.mesh, instance.world_from_object))
    }

    /// The nearest surface along the ray, within `max_distance` metres.
    pub fn cast(&self, ray: Ray, max_distance: f32) -> Option<Hit> {
        self.cast_where(ray, max_distance, |_| true)
    }

    /// The same, passing through every object that `counts` turns down.
    pub fn cast_where(&self, ray: Ray, max_distance: f32, counts: impl Fn(ObjectId) -> bool) -> Option<Hit> {
        self.trace(ray, max_distance, Wanted::Nearest, counts)
    }

    /// An object that stands between two points, if any does. Lift a point off the surface that it lies on.
    pub fn blocker(&self, from: Vec3, to: Vec3) -> Option<ObjectId> {
        let (direction, distance) = (to - from).normalize_and_length();
        self.trace(Ray { origin: from, direction }, distance, Wanted::Any, |_| true).map(|hit| hit.object)
    }

    /// Whether anything stands between two points.
    pub fn is_occluded(&self, from: Vec3, to: Vec3) -> bool {
        self.blocker(from, to).is_some()
    }

    fn trace(&self, ray: Ray, limit: f32, wanted: Wanted, counts: impl Fn(ObjectId) -> bool) -> Option<Hit> {
        let mut found = None;
        tree::walk_ray(self.instances.tree(), ray, limit, wanted, |slot, limit| {
            let instance = self.instances.in_slot(slot).filter(|instance| counts(instance.id))?;
            Some(found.insert(instance.trace(ray, limit, wanted)?).distance)
        });
        found
    }

    /// Visits every triangle that touches the capsule, among the objects that `counts` accepts.
    pub fn triangles_in_capsule(
        &self,
        capsule: Capsule,
        counts: impl Fn(ObjectId) -> bool,
        visit: impl FnMut(PlacedTriangle),
    ) {
        _ = self.triangles_in(&capsule, counts, to_the_end(visit));
    }

    /// Visits every triangle that touches the box, among the objects that `counts` accepts.
    pub fn triangles_in_box(&self, bounds: Aabb, counts: impl Fn(ObjectId) -> bool, visit: impl FnMut(PlacedTriangle)) {
        if !bounds.is_empty() {
            _ = self.triangles_in(&bounds, counts, to_the_end(visit));
        }
    }

    fn triangles_in(
        &self,
        reach: &impl Reach,
        counts: impl Fn(ObjectId) -> bool,
        mut visit: impl FnMut(PlacedTriangle) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        tree::walk_sweep(self.instances.tree(), &reach.sweep(&Affine3A::IDENTITY), |slot| {
            let instance = self.instances.in_slot(slot).filter(|instance| counts(instance.id));
            instance.map_or(Continue(()), |instance| instance.triangles_in(reach, &mut visit))
        })
    }
}

fn to_the_end(mut visit: impl FnMut(PlacedTriangle)) -> impl FnMut(PlacedTriangle) -> ControlFlow<()> {
    move |triangle| {
        visit(triangle);
        Continue(())
    }
}

/// Which of the surfaces along a ray will do.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Nearest,
    Any,
}
