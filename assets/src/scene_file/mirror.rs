//! Keeps a running scene like its file, by changing only what the file changes.

use super::memo::digest;
use crate::{
    Content, Grading, Image, ImageId, Material, MaterialId, Mesh, MeshId, Object, ObjectId, Scene, Skin, Sky, Sun,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Carries the differences between one version of a scene and the next over to a running copy.
///
/// Objects are matched by the names from the root down to them, so they keep their handles, and with them their
/// paint. Whatever was done to the running scene stays, except in the very fields that the new version changes.
#[derive(Default)]
pub struct Mirror {
    /// What the last version had, in the running scene's handles. Meshes and images go by their address.
    objects: FxHashMap<u64, (ObjectId, Object)>,
    materials: FxHashMap<u64, (MaterialId, Material)>,
    meshes: FxHashMap<usize, (MeshId, Arc<Mesh>)>,
    images: FxHashMap<usize, (ImageId, Arc<Image>)>,
    daylight: (Option<Sun>, Option<Sky>),
    grading: Grading,
    running_objects: FxHashMap<ObjectId, ObjectId>,
    running_materials: FxHashMap<MaterialId, MaterialId>,
}

impl Mirror {
    /// For a running scene that began as a clone of `scene`.
    pub fn new(scene: &Scene) -> Self {
        let (sun, sky) = scene.daylight();
        let mut mirror = Self { daylight: (sun, sky.cloned()), grading: *scene.grading(), ..Self::default() };
        for (key, id, material) in keyed_materials(scene) {
            let material = material.clone().with_images(|id| {
                mirror.images.extend(scene.image(id).map(|image| (address(image), (id, image.clone()))));
                id
            });
            mirror.materials.insert(key, (id, material));
            mirror.running_materials.insert(id, id);
        }
        for (key, id, object) in keyed_objects(scene) {
            let mesh = object.as_shape().and_then(|shape| Some((shape.mesh, scene.mesh(shape.mesh)?.clone())));
            mirror.meshes.extend(mesh.map(|mesh| (address(&mesh.1), mesh)));
            mirror.objects.insert(key, (id, object.clone()));
            mirror.running_objects.insert(id, id);
        }
        mirror
    }

    /// The running scene's handle for an object of the latest version.
    pub fn running(&self, object: ObjectId) -> Option<ObjectId> {
        self.running_objects.get(&object).copied()
    }

    /// The same for a material.
    pub fn running_material(&self, material: MaterialId) -> Option<MaterialId> {
        self.running_materials.get(&material).copied()
    }

    /// The latest version's handle for an object of the running scene.
    pub fn original(&self, running: ObjectId) -> Option<ObjectId> {
        self.running_objects.iter().find(|&(_, &id)| id == running).map(|(&original, _)| original)
    }

    /// Brings `running` up to a new `version`.
    pub fn follow(&mut self, version: &Scene, running: &mut Scene) {
        let mut old = std::mem::take(self);
        self.follow_materials(&mut old, version, running);
        self.follow_objects(&mut old, version, running);

        let ((sun, sky), (running_sun, running_sky)) = (version.daylight(), running.daylight());
        self.daylight = (sun, sky.cloned());
        if self.daylight != old.daylight {
            let sky = if sky == old.daylight.1.as_ref() { running_sky } else { sky };
            running.set_daylight(if sun == old.daylight.0 { running_sun } else { sun }, sky.cloned());
        }
        self.grading = *version.grading();
        if self.grading != old.grading {
            running.set_grading(self.grading);
        }

        old.objects.into_values().for_each(|(id, _)| running.remove(id));
        old.materials.into_values().for_each(|(id, _)| running.remove_material(id));
        let meshes: FxHashSet<_> = self.meshes.values().map(|mesh| mesh.0).collect();
        old.meshes.into_values().filter(|(id, _)| !meshes.contains(id)).for_each(|(id, _)| running.remove_mesh(id));
        old.images.into_values().for_each(|(id, _)| running.remove_image(id));
    }

    /// Takes what is still used out of `old`.
    fn follow_materials(&mut self, old: &mut Self, version: &Scene, running: &mut Scene) {
        for (key, own_id, material) in keyed_materials(version) {
            let material = material.clone().with_images(|id| {
                let Some(image) = version.image(id) else { return ImageId::default() };
                let add = || (running.share_image(image.clone()), image.clone());
                self.images
                    .entry(address(image))
                    .or_insert_with(|| old.images.remove(&address(image)).unwrap_or_else(add))
                    .0
            });
            let id = match old.materials.remove(&key) {
                Some((id, before)) if before == material => id,
                Some((id, _)) => {
                    running.edit_material(id, |running| running.clone_from(&material));
                    id
                }
                None => running.add_material(material.clone()),
            };
            self.materials.insert(key, (id, material));
            self.running_materials.insert(own_id, id);
        }
    }

    fn follow_objects(&mut self, old: &mut Self, version: &Scene, running: &mut Scene) {
        let objects = keyed_objects(version);
        // Every object gets its handle first, since a skin may name joints that come after it.
        for &(key, own_id, object) in &objects {
            let add = || {
                let blank =
                    Object { parent: object.parent.and_then(|it| self.running(it)), ..Object::new(Content::Group) };
                let id = running.add(blank.clone());
                running.set_paint(id, version.paint(own_id).cloned());
                (id, blank)
            };
            let id = old.objects.entry(key).or_insert_with(add).0;
            self.running_objects.insert(own_id, id);
        }
        for (key, _, object) in objects {
            let Some((id, before)) = old.objects.remove(&key) else { continue };
            let mut now = Object { parent: before.parent, ..object.clone() };
            if let Some(shape) = now.as_shape_mut() {
                let worn = before.as_shape().map(|shape| shape.mesh);
                shape.mesh =
                    version.mesh(shape.mesh).map_or_else(MeshId::default, |it| self.mesh(it, worn, old, running));
                shape.material = self.running_material(shape.material).unwrap_or_default();
                if let Some(Skin { joints, .. }) = shape.skin.as_mut().map(Arc::make_mut) {
                    joints.iter_mut().for_each(|joint| *joint = self.running(*joint).unwrap_or_default());
                }
            }
            if now != before {
                running.edit(id, |running| {
                    carry(&mut running.name, &before.name, &now.name);
                    carry(&mut running.transform, &before.transform, &now.transform);
                    carry(&mut running.visible, &before.visible, &now.visible);
                    carry(&mut running.movable, &before.movable, &now.movable);
                    carry(&mut running.content, &before.content, &now.content);
                });
            }
            self.objects.insert(key, (id, now));
        }
    }

    /// The running scene's handle for a mesh. One that was made anew, but is the same as the one `worn`, keeps its.
    fn mesh(&mut self, mesh: &Arc<Mesh>, worn: Option<MeshId>, old: &Self, running: &mut Scene) -> MeshId {
        let find = || {
            let known = old.meshes.get(&address(mesh)).map(|known| known.0);
            let same = || worn.filter(|&id| running.mesh(id) == Some(mesh));
            (known.or_else(same).or_else(|| running.share_mesh(mesh.clone()).ok()).unwrap_or_default(), mesh.clone())
        };
        self.meshes.entry(address(mesh)).or_insert_with(find).0
    }
}

fn carry<T: Clone + PartialEq>(running: &mut T, before: &T, now: &T) {
    if before != now {
        running.clone_from(now);
    }
}

fn address<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

/// Gives each name a key, which differs for those that came before it with the same name.
#[derive(Default)]
struct Namesakes(FxHashMap<u64, u64>);

impl Namesakes {
    fn key(&mut self, within: u64, name: &str) -> u64 {
        let named = xxhash_rust::xxh3::xxh3_64_with_seed(name.as_bytes(), within);
        digest((named, *self.0.entry(named).and_modify(|rank| *rank += 1).or_default()))
    }
}

fn keyed_materials(scene: &Scene) -> impl Iterator<Item = (u64, MaterialId, &Material)> {
    let mut namesakes = Namesakes::default();
    scene.materials().map(move |(id, material)| (namesakes.key(0, &material.name), id, material))
}

/// Parents come first.
fn keyed_objects(scene: &Scene) -> Vec<(u64, ObjectId, &Object)> {
    let (mut namesakes, mut keys) = (Namesakes::default(), FxHashMap::default());
    let keyed = |id| {
        let object = scene.object(id)?;
        let key = namesakes.key(object.parent.map_or(0, |parent| keys[&parent]), &object.name);
        keys.insert(id, key);
        Some((key, id, object))
    };
    scene.parents_first().into_iter().filter_map(keyed).collect()
}
