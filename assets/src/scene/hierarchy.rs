//! Objects, and where their parents put them.

use crate::{Aabb, Camera, Change, Content, Material, Mesh, Object, ObjectId, Scene, Shape};
use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::BTreeSet, sync::Arc};

#[derive(Clone, Debug)]
pub(super) struct Node {
    object: Object,
    children: BTreeSet<ObjectId>,
    inherited: Inherited,
}

/// An object's state with its ancestors' folded in.
#[derive(Clone, Copy, Debug)]
struct Inherited {
    world_from_object: Affine3A,
    visible: bool,
    movable: bool,
}

const ROOT: Inherited = Inherited { world_from_object: Affine3A::IDENTITY, visible: true, movable: false };

/// A visible shape, with its handles looked up.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    /// The object.
    pub id: ObjectId,
    /// Its handles and its pose.
    pub shape: &'a Shape,
    /// Its mesh, at rest.
    pub mesh: &'a Arc<Mesh>,
    /// Its material.
    pub material: &'a Material,
    /// Where it is.
    pub world_from_object: Affine3A,
    /// Whether it or an ancestor is [`Object::movable`].
    pub movable: bool,
}

impl Scene {
    /// Adds an object.
    pub fn add(&mut self, mut object: Object) -> ObjectId {
        let parent = object.parent.take();
        let id = self.nodes.insert(Node { object, children: BTreeSet::new(), inherited: ROOT });
        self.edit(id, |object| object.parent = parent);
        id
    }

    /// Changes an object. A new parent that is missing, or is the object or one of its descendants, is ignored.
    pub fn edit(&mut self, id: ObjectId, edit: impl FnOnce(&mut Object)) {
        let Some(node) = self.nodes.get_mut(id) else { return };
        let old_parent = node.object.parent;
        edit(&mut node.object);
        let new_parent = std::mem::replace(&mut node.object.parent, old_parent);
        if new_parent != old_parent && new_parent.is_none_or(|parent| self.can_adopt(parent, id)) {
            old_parent.map(|parent| self.nodes[parent].children.remove(&id));
            new_parent.map(|parent| self.nodes[parent].children.insert(id));
            self.nodes[id].object.parent = new_parent;
        }
        self.pass_down(id, drop);
    }

    /// Makes many edits, none to a parent. If ancestors come first, each descendant is brought up to date once.
    pub(crate) fn edit_each<T>(
        &mut self,
        edits: impl IntoIterator<Item = (ObjectId, T)>,
        mut edit: impl FnMut(&mut Object, T),
    ) {
        let mut edited = Vec::new();
        for (id, change) in edits {
            if let Some(node) = self.nodes.get_mut(id) {
                edit(&mut node.object, change);
                edited.push(id);
            }
        }
        let mut stale: FxHashSet<_> = edited.iter().copied().collect();
        for id in edited {
            if stale.contains(&id) {
                self.pass_down(id, |id| _ = stale.remove(&id));
            }
        }
    }

    fn pass_down(&mut self, id: ObjectId, mut visit: impl FnMut(ObjectId)) {
        let mut stale = vec![id];
        while let Some(id) = stale.pop() {
            self.inherit(id);
            visit(id);
            stale.extend(&self.nodes[id].children);
        }
    }

    fn can_adopt(&self, parent: ObjectId, child: ObjectId) -> bool {
        let mut line = std::iter::successors(Some(parent), |&id| self.object(id)?.parent);
        let is_leaf = self.nodes[child].children.is_empty();
        self.nodes.contains_key(parent) && parent != child && (is_leaf || !line.any(|ancestor| ancestor == child))
    }

    fn inherit(&mut self, id: ObjectId) {
        let parent = self.nodes[id].object.parent.map_or(ROOT, |parent| self.nodes[parent].inherited);
        let Node { object, inherited, .. } = &mut self.nodes[id];
        *inherited = Inherited {
            world_from_object: parent.world_from_object * object.transform.parent_from_object(),
            visible: parent.visible && object.visible,
            movable: parent.movable || object.movable,
        };
        let is_light = matches!(object.content, Content::Light(_));
        self.log_object(id, is_light);
    }

    fn log_object(&mut self, id: ObjectId, is_light: bool) {
        self.log.push(Change::Object(id));
        if is_light {
            self.lights.insert(id);
        }
        if is_light || self.lights.remove(&id) {
            self.log.push(Change::Lighting);
        }
    }

    /// Shows or hides an object with its children. If it is so already, nothing is edited.
    pub fn set_visible(&mut self, id: ObjectId, visible: bool) {
        if self.object(id).is_some_and(|object| object.visible != visible) {
            self.edit(id, |object| object.visible = visible);
        }
    }

    /// Removes an object, its descendants and their paint.
    pub fn remove(&mut self, id: ObjectId) {
        if let Some(parent) = self.object(id).and_then(|object| object.parent) {
            self.nodes[parent].children.remove(&id);
        }
        let mut doomed = vec![id];
        while let Some(id) = doomed.pop() {
            doomed.extend(self.nodes.remove(id).into_iter().flat_map(|node| node.children));
            self.set_paint(id, None);
            self.log_object(id, false);
        }
    }

    /// An object.
    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.nodes.get(id).map(|node| &node.object)
    }

    /// Every object, hidden ones too.
    pub fn objects(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.nodes.iter().map(|(id, node)| (id, &node.object))
    }

    /// The first object with this name.
    pub fn find(&self, name: &str) -> Option<ObjectId> {
        self.objects().find(|(_, object)| object.name == name).map(|(id, _)| id)
    }

    /// The first object with each of these names, for a program that cannot do without them.
    pub fn find_each<const N: usize>(&self, names: [&str; N]) -> Result<[ObjectId; N], MissingObject> {
        let mut found = [ObjectId::default(); N];
        for (id, name) in found.iter_mut().zip(names) {
            *id = self.find(name).ok_or_else(|| MissingObject(name.into()))?;
        }
        Ok(found)
    }

    /// The objects whose parent this is.
    pub fn children(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        self.nodes.get(id).into_iter().flat_map(|node| node.children.iter().copied())
    }

    /// From an object's space to world space.
    pub fn world_from_object(&self, id: ObjectId) -> Option<Affine3A> {
        self.nodes.get(id).map(|node| node.inherited.world_from_object)
    }

    /// The object's content and place, if it and all its ancestors are visible.
    pub(super) fn visible(&self, id: ObjectId) -> Option<(&Content, Affine3A)> {
        let Node { object, inherited, .. } = self.nodes.get(id)?;
        (inherited.visible && inherited.world_from_object.is_finite())
            .then_some((&object.content, inherited.world_from_object))
    }

    /// The object, if it is a shape that can be seen and is no [ornament](crate::Ornament).
    pub fn placed(&self, id: ObjectId) -> Option<Placed<'_>> {
        self.drawn(id).filter(|placed| placed.shape.ornament.is_none())
    }

    /// The same, be it an ornament or not.
    pub fn drawn(&self, id: ObjectId) -> Option<Placed<'_>> {
        let (Content::Shape(shape), world_from_object) = self.visible(id)? else { return None };
        let (mesh, material) = (self.mesh(shape.mesh)?, self.material(shape.material)?);
        Some(Placed { id, shape, mesh, material, world_from_object, movable: self.nodes[id].inherited.movable })
    }

    /// Every shape that can be seen, but for ornaments.
    pub fn shapes(&self) -> impl Iterator<Item = Placed<'_>> {
        self.nodes.keys().filter_map(|id| self.placed(id))
    }

    /// Every visible camera.
    pub fn cameras(&self) -> impl Iterator<Item = Camera> {
        self.nodes.keys().filter_map(|id| match self.visible(id)? {
            (&Content::Camera(projection), place) => Some(Camera { world_from_view: unscaled(place), projection }),
            _ => None,
        })
    }

    /// The box around every shape that can be seen, in world space.
    pub fn bounds(&self) -> Aabb {
        let mut of_meshes = FxHashMap::default();
        let bounds = self.shapes().map(|placed| {
            let local = match self.deformed(&placed) {
                Some(mesh) => mesh.bounds(),
                None => *of_meshes.entry(placed.shape.mesh).or_insert_with(|| placed.mesh.bounds()),
            };
            local.transformed(&placed.world_from_object)
        });
        bounds.fold(Aabb::EMPTY, Aabb::union)
    }
}

/// The same place and −z direction, with no scale, shear or mirroring.
pub(super) fn unscaled(place: Affine3A) -> Affine3A {
    let z = place.matrix3.z_axis.normalize_or(glam::Vec3A::Z);
    let x = place.matrix3.y_axis.cross(z).try_normalize().unwrap_or_else(|| z.any_orthonormal_vector());
    Affine3A::from_cols(x, z.cross(x), z, place.translation)
}

/// A name that [`Scene::find_each`] did not find.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the scene has nothing named {0:?}")]
pub struct MissingObject(pub String);
