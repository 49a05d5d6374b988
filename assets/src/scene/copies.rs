//! One scene inside another.

use crate::{Material, MaterialId, MeshId, Object, ObjectId, Scene, Skin};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A scene whose meshes, materials and images were added to another, ready to be placed there any number of times.
#[derive(Debug)]
pub(crate) struct Model {
    scene: Arc<Scene>,
    meshes: FxHashMap<MeshId, MeshId>,
    materials: FxHashMap<MaterialId, MaterialId>,
}

impl Scene {
    /// Shares another scene's meshes, materials and images. Nothing shows until [`Self::place_model`].
    pub(crate) fn add_model(&mut self, scene: Arc<Scene>) -> Model {
        let images: FxHashMap<_, _> = scene.images.iter().map(|(id, it)| (id, self.share_image(it.clone()))).collect();
        let here =
            |material: &Material| material.clone().with_images(|id| images.get(&id).copied().unwrap_or_default());
        let materials = scene.materials().map(|(id, material)| (id, self.add_material(here(material)))).collect();
        let meshes = scene.meshes.iter().filter_map(|(id, it)| Some((id, self.share_mesh(it.clone()).ok()?))).collect();
        Model { scene, meshes, materials }
    }

    /// Copies a model's objects under `parent`, with their paint, skins, animations and variants. Returns the copy
    /// of each of the model's objects.
    pub(crate) fn place_model(&mut self, model: &Model, parent: Option<ObjectId>) -> FxHashMap<ObjectId, ObjectId> {
        let look = |(mesh, material)| {
            let mesh = model.meshes.get(&mesh).copied().unwrap_or_default();
            (mesh, model.materials.get(&material).copied().unwrap_or_default())
        };
        let (mut copies, mut skinned) = (FxHashMap::default(), Vec::new());
        for id in model.scene.parents_first() {
            let Some(mut object) = model.scene.object(id).cloned() else { continue };
            object.parent = object.parent.map_or(parent, |own| copies.get(&own).copied());
            let skin = object.as_shape_mut().and_then(|shape| {
                (shape.mesh, shape.material) = look((shape.mesh, shape.material));
                shape.skin.take()
            });
            let copy = self.add(object);
            self.set_paint(copy, model.scene.paint(id).cloned());
            skinned.extend(skin.map(|skin| (copy, skin)));
            copies.insert(id, copy);
        }
        let copy_of = |id| copies.get(&id).copied().unwrap_or_default();
        self.edit_each(skinned, |object: &mut Object, skin| {
            if let Some(shape) = object.as_shape_mut() {
                let joints = skin.joints.iter().copied().map(copy_of).collect();
                shape.skin = Some(Arc::new(Skin { joints, joint_from_mesh: skin.joint_from_mesh.clone() }));
            }
        });
        self.animations.extend(model.scene.animations.iter().map(|clip| clip.retargeted(copy_of)));
        self.variants.add_copy(&model.scene.variants, copy_of, look);
        copies
    }

    /// Every object, each after its parent and its elder siblings.
    pub(crate) fn parents_first(&self) -> Vec<ObjectId> {
        let mut order: Vec<_> = self.objects().filter(|(_, it)| it.parent.is_none()).map(|(id, _)| id).collect();
        let mut visited = 0;
        while let Some(&id) = order.get(visited) {
            order.extend(self.children(id));
            visited += 1;
        }
        order
    }
}
