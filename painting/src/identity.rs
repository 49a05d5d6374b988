//! Names for objects that outlast the program. Journals hold these hashes, so their recipes must never change.

mod matching;

use glam::{Affine3A, Vec3};
pub(crate) use matching::Found;
use moodroom_assets::{Aabb, Change, Mesh, ObjectId, Revision, Scene};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, OnceLock},
};
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

/// An object as a stroke found it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Likeness {
    pub name: String,
    /// A hash of the names from the root down to it, each with its rank among siblings of that name.
    pub id: u64,
    /// A hash of its positions and indices.
    pub geometry: u64,
    /// Its `world_from_object`, column by column.
    pub place: [f32; 12],
    #[serde(default)]
    pub kin: Kin,
    /// The least and the greatest of its world coordinates. Version 1 has none.
    pub bounds: Option<[Vec3; 2]>,
    /// The same in its own space, if it is the anchor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<[Vec3; 2]>,
}

/// How many objects, itself included, could be taken for an object. Version 1 does not say, and has zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Kin {
    /// Those whose ids differ from its own by a rank alone.
    pub path: u32,
    /// The shapes with its name.
    pub name: u32,
    /// The shapes with its geometry.
    pub geometry: u32,
}

/// Likenesses that have one key are of one object, wherever it stood.
pub(crate) type Key = (u64, u64, u32);

impl Likeness {
    pub fn key(&self) -> Key {
        (self.id, self.geometry, self.kin.path)
    }

    pub fn world_from_object(&self) -> Affine3A {
        Affine3A::from_cols_array(&self.place)
    }
}

/// A visible shape as it is now.
pub(crate) struct Entry {
    pub object: ObjectId,
    pub name: String,
    pub id: u64,
    pub geometry: u64,
    pub mesh: Arc<Mesh>,
    /// The mesh's bounds, in its own space.
    pub frame: Aabb,
    pub world_from_object: Affine3A,
    kin: Kin,
    bounds: OnceLock<[Vec3; 2]>,
}

impl Entry {
    fn bounds(&self) -> [Vec3; 2] {
        let in_world = self.mesh.positions.iter().map(|&at| self.world_from_object.transform_point3(at));
        *self.bounds.get_or_init(|| corners(Aabb::around(in_world)))
    }
}

fn corners(Aabb { min, max }: Aabb) -> [Vec3; 2] {
    // JSON has no infinities.
    if min.is_finite() && max.is_finite() { [min, max] } else { [Vec3::ZERO; 2] }
}

/// Every visible shape of a scene.
#[derive(Default)]
pub(crate) struct Identities {
    /// An object that goes by this name, whatever its own name, shape and place are.
    pub anchor: Option<(String, ObjectId)>,
    revision: Revision,
    entries: BTreeMap<ObjectId, Entry>,
    by_id: FxHashMap<u64, ObjectId>,
}

impl Identities {
    /// Catches up with the scene. Only new meshes are hashed.
    pub fn follow(&mut self, scene: &Scene) {
        let changes = scene.changes_since(std::mem::replace(&mut self.revision, scene.revision()));
        if changes.is_some_and(|all| !all.iter().any(|it| matches!(it, Change::Object(_) | Change::Mesh(_)))) {
            return;
        }
        let (old, paths) = (std::mem::take(&mut self.entries), paths(scene));
        let mut meshes = FxHashMap::from_iter(old.values().map(|it| (Arc::as_ptr(&it.mesh), (it.geometry, it.frame))));
        let (mut names, mut geometries) = (FxHashMap::<&str, u32>::default(), FxHashMap::<u64, u32>::default());
        for placed in scene.shapes() {
            let Some((object, &(id, path))) = scene.object(placed.id).zip(paths.get(&placed.id)) else { continue };
            let measure = || (geometry_hash(placed.mesh), placed.mesh.bounds());
            let (geometry, frame) = *meshes.entry(Arc::as_ptr(placed.mesh)).or_insert_with(measure);
            *names.entry(&object.name).or_default() += 1;
            *geometries.entry(geometry).or_default() += 1;
            let entry = Entry {
                object: placed.id,
                name: object.name.clone(),
                id,
                geometry,
                mesh: placed.mesh.clone(),
                frame,
                world_from_object: placed.world_from_object,
                kin: Kin { path, ..Kin::default() },
                bounds: OnceLock::new(),
            };
            self.entries.insert(placed.id, entry);
        }
        for entry in self.entries.values_mut() {
            (entry.kin.name, entry.kin.geometry) = (names[entry.name.as_str()], geometries[&entry.geometry]);
        }
        self.by_id = self.entries.values().map(|entry| (entry.id, entry.object)).collect();
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    pub fn get(&self, object: ObjectId) -> Option<&Entry> {
        self.entries.get(&object)
    }

    pub fn likeness(&self, object: ObjectId) -> Option<Likeness> {
        let entry = self.get(object)?;
        let anchor = self.anchor.as_ref().filter(|(_, anchor)| *anchor == object);
        Some(Likeness {
            name: anchor.map_or(&entry.name, |(name, _)| name).clone(),
            id: entry.id,
            geometry: entry.geometry,
            place: entry.world_from_object.to_cols_array(),
            kin: entry.kin,
            bounds: Some(entry.bounds()),
            frame: anchor.map(|_| corners(entry.frame)),
        })
    }
}

/// Each object's id, and how many objects have its path of names.
fn paths(scene: &Scene) -> FxHashMap<ObjectId, (u64, u32)> {
    let (mut ranks, mut namesakes, mut found) = (FxHashMap::<u64, u64>::default(), FxHashMap::default(), Vec::new());
    let roots = scene.objects().filter(|(_, object)| object.parent.is_none());
    let mut waiting: VecDeque<_> = roots.map(|(object, _)| (object, 0, 0)).collect();
    while let Some((object, parent_id, parent_path)) = waiting.pop_front() {
        let name = scene.object(object).map_or(&[][..], |object| object.name.as_bytes());
        let (named, path) = (xxh3_64_with_seed(name, parent_id), xxh3_64_with_seed(name, parent_path));
        let rank = ranks.entry(named).and_modify(|rank| *rank += 1).or_default();
        let id = xxh3_64_with_seed(&rank.to_le_bytes(), named);
        *namesakes.entry(path).or_insert(0) += 1;
        found.push((object, id, path));
        waiting.extend(scene.children(object).map(|child| (child, id, path)));
    }
    found.into_iter().map(|(object, id, path)| (object, (id, namesakes[&path]))).collect()
}

fn geometry_hash(mesh: &Mesh) -> u64 {
    let mut hasher = Xxh3::new();
    hasher.update(bytemuck::cast_slice(&mesh.positions));
    hasher.update(bytemuck::cast_slice(&mesh.indices));
    hasher.digest()
}

/// A hash of a scene's paint, which is 0 if it has none.
pub(crate) fn paint_hash(scene: &Scene) -> u64 {
    let tiles = scene.paint_layers().flat_map(|(_, layer)| &layer.tiles);
    let hashes =
        tiles.map(|(at, tile)| xxh3_64_with_seed(bytemuck::cast_slice(&tile[..]), xxh3_64(bytemuck::bytes_of(at))));
    hashes.fold(0, u64::wrapping_add)
}
