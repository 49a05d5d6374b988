//! One item for each shape that can be seen, with all that culling and drawing it takes.

use super::{
    geometry::{Geometry, Layers},
    paint::Paint,
};
use crate::{Gpu, defs::Defs};
use glam::{Affine3A, Vec3, Vec4};
use moodroom_assets::{
    Aabb, BakedLight, Change, MaterialId, Mesh, MeshId, ObjectId, Placed, ProbeGrid, Scene, Topology,
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SecondaryMap;
use std::sync::Arc;

pub struct Item {
    pub geometry: Arc<Geometry>,
    pub material: MaterialId,
    pub world_from_object: Affine3A,
    /// In world space.
    pub bounds: Aabb,
    /// For an ornament, the metres from its bounds within which it is drawn.
    pub drawn_within: Option<f32>,
    pub is_mirrored: bool,
    pub casts_shadow: bool,
    /// The probe grid lights it, as it has no lightmap.
    pub uses_probes: bool,
    pub has_relief: bool,
    lightmap_place: Vec4,
    lightmap_layer: u32,
    paint_table: u32,
    mesh: MeshId,
    /// `None` while it is deformed, when its geometry is its own.
    shared: Option<Shared>,
}

/// What the vertex stage knows of an item.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    rows: [Vec4; 3],
    lightmap_place: Vec4,
    lightmap_layer: u32,
    paint_table: u32,
    padding: [u32; 2],
}

impl Instance {
    pub fn attributes(used: Defs) -> Vec<wgpu::VertexAttribute> {
        let all = wgpu::vertex_attr_array![8 => Float32x4, 9 => Float32x4, 10 => Float32x4, 11 => Float32x4, 12 => Uint32, 13 => Uint32];
        let needs = [Defs::empty(), Defs::empty(), Defs::empty(), Defs::LIGHTMAP, Defs::LIGHTMAP, Defs::PAINT];
        all.into_iter().zip(needs).filter(|&(_, need)| used.contains(need)).map(|(attribute, _)| attribute).collect()
    }
}

impl Item {
    /// glTF asks that points and lines with no normals are not lit.
    pub fn can_be_lit(&self) -> bool {
        self.geometry.topology == Topology::Triangles || self.geometry.attributes.contains(Defs::NORMALS)
    }

    pub fn instance(&self, eye: Vec3) -> Instance {
        let Affine3A { matrix3, translation } = self.world_from_object;
        let rows = [0, 1, 2].map(|row| matrix3.row(row).extend(translation[row] - eye[row]));
        let Self { lightmap_place, lightmap_layer, paint_table, .. } = *self;
        Instance { rows, lightmap_place, lightmap_layer, paint_table, padding: [0; 2] }
    }
}

/// What geometry is made from. Items with the very same `Arc`s share it, and are drawn together.
#[derive(Clone)]
struct Shared(Arc<Mesh>, Layers);

impl Shared {
    fn addresses(&self) -> [usize; 3] {
        let [lightmap, paint] = self.1.each_ref().map(|uvs| uvs.as_ref().map_or(0, |uvs| uvs.as_ptr().addr()));
        [Arc::as_ptr(&self.0).addr(), lightmap, paint]
    }
}

pub struct Items {
    pub all: SecondaryMap<ObjectId, Item>,
    /// Around every item that can cast or catch a shadow, in world space, and often some that have left.
    pub bounds: Aabb,
    /// How many items have moved or left since the bounds were measured.
    departures: usize,
    /// Where shadows are out of date, in world space.
    pub disturbed: Vec<Aabb>,
    pub too_large: SecondaryMap<ObjectId, String>,
    geometries: FxHashMap<[usize; 3], Arc<Geometry>>,
    users_of_mesh: FxHashMap<MeshId, FxHashSet<ObjectId>>,
    /// Shapes that have no item until their mesh is replaced, as it is empty or too large.
    awaiting_mesh: FxHashMap<MeshId, FxHashSet<ObjectId>>,
    pub users_of_material: FxHashMap<MaterialId, FxHashSet<ObjectId>>,
    skinned: FxHashSet<ObjectId>,
}

impl Default for Items {
    fn default() -> Self {
        Self {
            all: SecondaryMap::new(),
            bounds: Aabb::EMPTY,
            departures: 0,
            disturbed: Vec::new(),
            too_large: SecondaryMap::new(),
            geometries: FxHashMap::default(),
            users_of_mesh: FxHashMap::default(),
            awaiting_mesh: FxHashMap::default(),
            users_of_material: FxHashMap::default(),
            skinned: FxHashSet::default(),
        }
    }
}

impl Items {
    pub fn clear(&mut self) {
        *self = Self { disturbed: vec![self.bounds], ..Self::default() };
    }

    pub fn disturb_users_of(&mut self, material: MaterialId) {
        let users = self.users_of_material.get(&material).into_iter().flatten();
        let casters = users.filter_map(|&id| self.all.get(id)).filter(|item| item.casts_shadow);
        self.disturbed.extend(casters.map(|item| item.bounds));
    }

    /// `changes` are sorted. If the scene was `relit`, every item is looked at again.
    pub fn follow(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        changes: &[Change],
        relit: bool,
        baked: Option<&BakedLight>,
        paint: &Paint,
    ) {
        let stale = self.stale(scene, changes, relit);
        if stale.is_empty() {
            return;
        }
        let old: FxHashMap<_, _> = stale.iter().filter_map(|&id| Some((id, self.unlist(id)?))).collect();
        let shared = |placed: &Placed| {
            let lightmap = baked.and_then(|baked| baked.place_of(placed)).map(|place| place.uvs.clone());
            let paint =
                scene.paint(placed.id).map(|layer| layer.uvs.clone()).filter(|_| paint.table_of(placed.id).is_some());
            Shared(placed.mesh.clone(), [lightmap, paint.filter(|uvs| uvs.len() == placed.mesh.indices.len())])
        };
        let visible = stale.iter().filter_map(|&id| scene.drawn(id)).filter(|placed| !placed.mesh.indices.is_empty());
        let wanted: Vec<_> = visible.map(|placed| (placed, shared(&placed), scene.deformed(&placed))).collect();

        let at_rest = wanted
            .iter()
            .filter(|(.., deformed)| deformed.is_none())
            .map(|(_, shared, _)| (shared.addresses(), shared));
        let missing: FxHashMap<_, _> = at_rest.filter(|(key, _)| !self.geometries.contains_key(key)).collect();
        let build =
            |(key, Shared(mesh, layers)): (_, &Shared)| Some((key, Arc::new(Geometry::new(gpu, mesh, layers, None)?)));
        self.geometries.par_extend(missing.into_par_iter().filter_map(build));

        for (placed, shared, deformed) in wanted {
            let before = old.get(&placed.id);
            let spare = before.filter(|item| item.shared.is_none()).map(|item| &*item.geometry);
            let geometry = match &deformed {
                Some(mesh) => Geometry::new(gpu, mesh, &shared.1, spare).map(Arc::new),
                None => self.geometries.get(&shared.addresses()).cloned(),
            };
            let Some(geometry) = geometry else {
                self.too_large.insert(placed.id, format!("a mesh of {} vertices", placed.mesh.positions.len()));
                continue;
            };
            let place = baked.and_then(|baked| baked.place_of(&placed));
            let ornament = placed.shape.ornament;
            let bounds = ornament.map_or(geometry.bounds, |it| it.bounds).transformed(&placed.world_from_object);
            // A grid may cover only the rooms, and what grows outside must not take their light.
            let serves = |grid: &ProbeGrid| {
                let ends = [bounds.min, bounds.max].map(|corner| corner.with_y(bounds.centre().y));
                ornament.is_none() || ends.iter().all(|&end| grid.bounds.contains(end))
            };
            let item = Item {
                bounds,
                drawn_within: ornament.map(|it| it.drawn_within),
                geometry,
                material: placed.shape.material,
                world_from_object: placed.world_from_object,
                is_mirrored: placed.world_from_object.matrix3.determinant() < 0.0,
                casts_shadow: placed.shape.casts_shadow && placed.mesh.topology == Topology::Triangles,
                uses_probes: place.is_none() && baked.is_some_and(|baked| baked.probes.as_ref().is_some_and(serves)),
                has_relief: paint.has_relief(placed.id),
                lightmap_place: place.map_or(Vec4::ZERO, |place| (place.scale, place.offset).into()),
                lightmap_layer: place.map_or(0, |place| place.lightmap),
                paint_table: paint.table_of(placed.id).unwrap_or(0),
                mesh: placed.shape.mesh,
                shared: deformed.is_none().then_some(shared),
            };
            self.list(&placed, item);
        }
        for placed in stale.iter().filter(|&&id| !self.all.contains_key(id)).filter_map(|&id| scene.drawn(id)) {
            self.awaiting_mesh.entry(placed.shape.mesh).or_default().insert(placed.id);
        }
        self.tighten_bounds(old.len());
        self.compare(&stale, old);
    }

    /// Or one thing that once strayed would blur the shadows for good. Each departure pays for a look at only so many
    /// items, and a small gain is not worth drawing the shadows again.
    fn tighten_bounds(&mut self, departures: usize) {
        const LOOKS_PER_DEPARTURE: usize = 1024;
        self.departures += departures;
        if self.departures * LOOKS_PER_DEPARTURE >= self.all.len() {
            let lit = self.all.values().filter(|item| item.can_be_lit());
            let tight = lit.fold(Aabb::EMPTY, |bounds, item| bounds.union(item.bounds));
            if tight.is_empty() || tight.size().length() < self.bounds.size().length() / 2.0 {
                self.bounds = tight;
            }
            self.departures = 0;
        }
    }

    fn stale(&mut self, scene: &Scene, changes: &[Change], relit: bool) -> Vec<ObjectId> {
        let mut stale: Vec<_> = if relit { self.all.keys().collect() } else { Vec::new() };
        for change in changes {
            match change {
                Change::Object(id) | Change::Paint(id) => stale.push(*id),
                Change::Mesh(mesh) => {
                    stale.extend(self.users_of_mesh.get(mesh).into_iter().flatten());
                    stale.extend(self.awaiting_mesh.remove(mesh).into_iter().flatten());
                }
                _ => {}
            }
        }
        if !stale.is_empty() {
            let has_moved = |joint: &ObjectId| changes.binary_search(&Change::Object(*joint)).is_ok();
            let skin = |id| scene.object(id)?.as_shape()?.skin.as_ref();
            stale.extend(
                self.skinned.iter().filter(|&&id| skin(id).is_some_and(|skin| skin.joints.iter().any(has_moved))),
            );
        }
        stale.sort_unstable();
        stale.dedup();
        stale
    }

    fn list(&mut self, placed: &Placed, item: Item) {
        self.users_of_mesh.entry(item.mesh).or_default().insert(placed.id);
        self.users_of_material.entry(item.material).or_default().insert(placed.id);
        self.skinned.extend(placed.shape.skin.as_ref().map(|_| placed.id));
        if item.can_be_lit() {
            self.bounds = self.bounds.union(item.bounds);
        }
        self.all.insert(placed.id, item);
    }

    fn unlist(&mut self, id: ObjectId) -> Option<Item> {
        fn leave<K: Eq + std::hash::Hash>(users: &mut FxHashMap<K, FxHashSet<ObjectId>>, key: K, id: ObjectId) {
            if users.get_mut(&key).is_some_and(|set| set.remove(&id) && set.is_empty()) {
                users.remove(&key);
            }
        }
        self.too_large.remove(id);
        let item = self.all.remove(id)?;
        leave(&mut self.users_of_mesh, item.mesh, id);
        leave(&mut self.users_of_material, item.material, id);
        self.skinned.remove(&id);
        Some(item)
    }

    /// Notes where shadows have changed, and frees geometry that no item uses any more.
    fn compare(&mut self, stale: &[ObjectId], mut old: FxHashMap<ObjectId, Item>) {
        for &id in stale {
            let (before, after) = (old.remove(&id), self.all.get(id));
            let shadow = |item: &Item| {
                Some((Arc::as_ptr(&item.shared.as_ref()?.0), item.world_from_object, item.material, item.casts_shadow))
            };
            if before.as_ref().and_then(shadow).is_none_or(|before| Some(before) != after.and_then(shadow)) {
                self.disturbed
                    .extend(before.iter().chain(after).filter(|item| item.casts_shadow).map(|item| item.bounds));
            }
            // The two that remain are the old item's own and the table's.
            if let Some(Item { shared: Some(shared), .. }) =
                before.filter(|item| Arc::strong_count(&item.geometry) == 2)
            {
                self.geometries.remove(&shared.addresses());
            }
        }
    }
}
