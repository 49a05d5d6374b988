//! Names for objects that outlast the program. Journals hold these hashes, so their recipes must never change.

use glam::Affine3A;
use moodroom_assets::{Mesh, ObjectId, Picker, Scene};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

/// An object as a stroke found it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Likeness {
    /// Only for messages.
    pub name: String,
    /// A hash of the names from the root down to it, each with its rank among siblings of that name.
    pub id: u64,
    /// A hash of its positions and indices.
    pub geometry: u64,
    /// Its `world_from_object`, column by column.
    pub place: [f32; 12],
}

#[derive(Default)]
pub(crate) struct Identities {
    ids: FxHashMap<ObjectId, u64>,
    objects: FxHashMap<u64, ObjectId>,
    /// Objects by their geometry and place. Made when a name first fails to match.
    by_looks: Option<FxHashMap<(u64, [u32; 12]), ObjectId>>,
    geometries: FxHashMap<ObjectId, (Arc<Mesh>, u64)>,
}

impl Identities {
    pub fn of(scene: &Scene) -> Self {
        let mut identities = Self::default();
        identities.name_all(scene);
        identities
    }

    fn name_all(&mut self, scene: &Scene) {
        let mut namesakes = FxHashMap::<u64, u64>::default();
        let roots = scene.objects().filter(|(_, object)| object.parent.is_none());
        let mut waiting: std::collections::VecDeque<_> = roots.map(|(id, _)| (id, 0)).collect();
        while let Some((id, parent)) = waiting.pop_front() {
            let named = xxh3_64_with_seed(scene.object(id).map_or(&[], |object| object.name.as_bytes()), parent);
            let rank = namesakes.entry(named).and_modify(|rank| *rank += 1).or_default();
            let stable = xxh3_64_with_seed(&rank.to_le_bytes(), named);
            self.ids.insert(id, stable);
            self.objects.insert(stable, id);
            waiting.extend(scene.children(id).map(|child| (child, stable)));
        }
    }

    pub fn likeness(&mut self, scene: &Scene, picker: &Picker, object: ObjectId) -> Option<Likeness> {
        let (name, place) = (scene.object(object)?.name.clone(), picker.shape(object)?.1.to_cols_array());
        if !self.ids.contains_key(&object) {
            self.name_all(scene);
        }
        Some(Likeness { name, id: *self.ids.get(&object)?, geometry: self.geometry(picker, object)?, place })
    }

    /// The object with that id and geometry; else one with that geometry in that place, as after a renaming; else
    /// the one with that id. Also says whether its geometry is the same.
    pub fn find(&mut self, scene: &Scene, picker: &Picker, saved: &Likeness) -> Option<(ObjectId, bool)> {
        let named = self.objects.get(&saved.id).copied();
        let named = named.and_then(|id| Some((id, self.geometry(picker, id)? == saved.geometry)));
        if let Some((_, true)) = named {
            return named;
        }
        let bits = |place: [f32; 12]| place.map(|number| (number + 0.0).to_bits());
        let by_looks = self.by_looks.take().unwrap_or_else(|| {
            let mut hashes = FxHashMap::default();
            let looks = scene.shapes().filter_map(|placed| {
                let (mesh, place) = picker.shape(placed.id)?;
                let geometry = *hashes.entry(Arc::as_ptr(mesh)).or_insert_with(|| hash(mesh));
                Some(((geometry, bits(place.to_cols_array())), placed.id))
            });
            looks.collect()
        });
        self.by_looks.insert(by_looks).get(&(saved.geometry, bits(saved.place))).map(|&id| (id, true)).or(named)
    }

    fn geometry(&mut self, picker: &Picker, object: ObjectId) -> Option<u64> {
        let (mesh, _) = picker.shape(object)?;
        if !self.geometries.get(&object).is_some_and(|(known, _)| Arc::ptr_eq(known, mesh)) {
            self.geometries.insert(object, (mesh.clone(), hash(mesh)));
        }
        Some(self.geometries[&object].1)
    }
}

impl Likeness {
    pub fn world_from_object(&self) -> Affine3A {
        Affine3A::from_cols_array(&self.place)
    }
}

fn hash(mesh: &Mesh) -> u64 {
    let mut hasher = Xxh3::new();
    hasher.update(bytemuck::cast_slice(&mesh.positions));
    hasher.update(bytemuck::cast_slice(&mesh.indices));
    hasher.digest()
}
