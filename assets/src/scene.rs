//! The scene, and what its objects share: meshes, materials and images.

#[cfg(feature = "prefabs")]
mod copies;
mod hierarchy;
mod layers;
mod lighting;
mod surfaces;

use crate::{
    BakedLight, Change, Grading, Image, Material, Mesh, MeshError, PaintLayer, Property, ReflectionProbe, Revision,
    Sky, Sun, changes::ChangeLog,
};
#[cfg(feature = "prefabs")]
pub(crate) use copies::Model;
use hierarchy::Node;
pub use hierarchy::{MissingObject, Placed};
use slotmap::{SlotMap, new_key_type};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

new_key_type! {
    /// Names an object. Once it is removed, the handle names nothing, for good.
    pub struct ObjectId;
    /// Names a mesh.
    pub struct MeshId;
    /// Names a material.
    pub struct MaterialId;
    /// Names an image.
    pub struct ImageId;
}

/// Everything that is drawn, baked, picked and painted on.
///
/// Every edit is logged, so that whatever follows the scene asks for [`Self::changes_since`] its last look. A handle
/// that names nothing reads as `None`, and edits through it do nothing. A clone shares all bulk data and keeps all
/// handles, so it is a cheap snapshot to hand to another thread.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    nodes: SlotMap<ObjectId, Node>,
    meshes: SlotMap<MeshId, Arc<Mesh>>,
    materials: SlotMap<MaterialId, Material>,
    images: SlotMap<ImageId, Arc<Image>>,
    lights: BTreeSet<ObjectId>,
    sun: Option<Sun>,
    sky: Option<Sky>,
    grading: Grading,
    baked_light: Option<Arc<BakedLight>>,
    keeps_stale_light: bool,
    relight: Option<Arc<crate::Relight>>,
    reflection_probes: Vec<ReflectionProbe>,
    paint: BTreeMap<ObjectId, PaintLayer>,
    pub(crate) animations: Vec<crate::Animation>,
    pub(crate) variants: crate::variants::Variants,
    pub(crate) origins: slotmap::SecondaryMap<ObjectId, crate::Origin>,
    pub(crate) files: Arc<[std::path::PathBuf]>,
    log: ChangeLog,
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Now, in this scene's log.
    pub fn revision(&self) -> Revision {
        self.log.revision()
    }

    /// What has changed, oldest first and perhaps with repeats. `None` means that anything may have: the revision
    /// is another scene's, or too long ago.
    pub fn changes_since(&self, revision: Revision) -> Option<&[Change]> {
        self.log.since(revision)
    }

    /// Adds a mesh, if it is sound.
    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<MeshId, MeshError> {
        self.share_mesh(Arc::new(mesh))
    }

    /// [`Self::add_mesh`] for a mesh that another scene may hold too.
    pub(crate) fn share_mesh(&mut self, mesh: Arc<Mesh>) -> Result<MeshId, MeshError> {
        mesh.check()?;
        let id = self.meshes.insert(mesh);
        self.log.push(Change::Mesh(id));
        Ok(id)
    }

    /// A mesh.
    pub fn mesh(&self, id: MeshId) -> Option<&Arc<Mesh>> {
        self.meshes.get(id)
    }

    /// Replaces a mesh for every object that uses it. They lose their lightmaps.
    pub fn set_mesh(&mut self, id: MeshId, mesh: Mesh) -> Result<(), MeshError> {
        mesh.check()?;
        if let Some(old) = self.meshes.get_mut(id) {
            *old = Arc::new(mesh);
            self.forget_lightmaps_of(id);
            self.log.push(Change::Mesh(id));
        }
        Ok(())
    }

    /// Removes a mesh. Objects that still use it show nothing.
    pub fn remove_mesh(&mut self, id: MeshId) {
        self.meshes.remove(id);
        self.log.push(Change::Mesh(id));
    }

    /// Adds a material.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        let id = self.materials.insert(material);
        self.log.push(Change::Material(id));
        id
    }

    /// A material.
    pub fn material(&self, id: MaterialId) -> Option<&Material> {
        self.materials.get(id)
    }

    /// Every material.
    pub fn materials(&self) -> impl Iterator<Item = (MaterialId, &Material)> {
        self.materials.iter()
    }

    /// Changes a material for every object that uses it.
    pub fn edit_material(&mut self, id: MaterialId, edit: impl FnOnce(&mut Material)) {
        if let Some(material) = self.materials.get_mut(id) {
            edit(material);
            self.log.push(Change::Material(id));
        }
    }

    /// Sets one of the properties of a material's custom shader. The value that it already has is no change.
    pub fn set_property(&mut self, id: MaterialId, name: &str, value: impl Into<Property>) {
        let value = value.into();
        if self.material(id).is_some_and(|material| material.properties.get(name) != Some(&value)) {
            self.edit_material(id, |material| _ = material.properties.insert(name.into(), value));
        }
    }

    /// Removes a material. Objects that still use it show nothing.
    pub fn remove_material(&mut self, id: MaterialId) {
        self.materials.remove(id);
        self.log.push(Change::Material(id));
    }

    /// Adds an image.
    pub fn add_image(&mut self, image: Image) -> ImageId {
        self.share_image(Arc::new(image))
    }

    /// [`Self::add_image`] for an image that another scene may hold too.
    pub(crate) fn share_image(&mut self, image: Arc<Image>) -> ImageId {
        let id = self.images.insert(image);
        self.log.push(Change::Image(id));
        id
    }

    /// An image.
    pub fn image(&self, id: ImageId) -> Option<&Arc<Image>> {
        self.images.get(id)
    }

    /// Replaces an image in every material that uses it.
    pub fn set_image(&mut self, id: ImageId, image: Image) {
        if let Some(old) = self.images.get_mut(id) {
            *old = Arc::new(image);
            self.log.push(Change::Image(id));
        }
    }

    /// Removes an image. Materials that still use it do without.
    pub fn remove_image(&mut self, id: ImageId) {
        self.images.remove(id);
        self.log.push(Change::Image(id));
    }
}
