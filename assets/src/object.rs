use crate::{Aabb, Light, MaterialId, MeshId, ObjectId, Projection};
use glam::{Affine3A, Quat, Vec3};
use std::sync::Arc;

/// A place in a scene's hierarchy, and what stands there.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// For people to read; need not be unique.
    pub name: String,
    /// The object that it moves and hides with.
    pub parent: Option<ObjectId>,
    /// Relative to the parent.
    pub transform: Transform,
    /// A hidden object hides its children too.
    pub visible: bool,
    /// Says that it and its children are expected to move: the baker leaves them out, and probes light them.
    pub movable: bool,
    /// What stands there.
    pub content: Content,
}

/// What an object is.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Only a parent for others.
    Group,
    /// Something to see.
    Shape(Shape),
    /// A light, which shines down its −z.
    Light(Light),
    /// A camera, which looks down its −z.
    Camera(Projection),
}

/// A mesh with a material.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// The geometry.
    pub mesh: MeshId,
    /// Its surface.
    pub material: MaterialId,
    /// Whether it blocks live lights.
    pub casts_shadow: bool,
    /// The joints that bend it.
    pub skin: Option<Arc<Skin>>,
    /// How much of each of the mesh's morph targets is added.
    pub morph_weights: Vec<f32>,
    /// Makes it a thing that is only drawn.
    pub ornament: Option<Ornament>,
}

/// What is known of a shape that is only drawn, such as grass or rain. [`Scene::shapes`](crate::Scene::shapes) leaves
/// it out, so it is not baked, picked, painted, collided with or exported. Probes light it where their grid holds it,
/// and the sky elsewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ornament {
    /// The box that it stays in, in object space, whatever its material's shader does.
    pub bounds: Aabb,
    /// It is left out while the eye is further than this many metres from that box.
    pub drawn_within: f32,
}

/// The objects that bend a mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Skin {
    /// What the mesh's joint indices name.
    pub joints: Vec<ObjectId>,
    /// For each joint, its inverse bind matrix.
    pub joint_from_mesh: Vec<Affine3A>,
}

impl Object {
    /// A visible, unnamed object at the origin.
    pub fn new(content: Content) -> Self {
        Self {
            name: String::new(),
            parent: None,
            transform: Transform::IDENTITY,
            visible: true,
            movable: false,
            content,
        }
    }

    /// A mesh with a material.
    pub fn shape(mesh: MeshId, material: MaterialId) -> Self {
        let (skin, morph_weights, ornament) = Default::default();
        Self::new(Content::Shape(Shape { mesh, material, casts_shadow: true, skin, morph_weights, ornament }))
    }

    /// A shape that is only drawn, and casts no shadow.
    pub fn ornament(mesh: MeshId, material: MaterialId, ornament: Ornament) -> Self {
        let (skin, morph_weights, ornament) = (None, Vec::new(), Some(ornament));
        Self::new(Content::Shape(Shape { mesh, material, casts_shadow: false, skin, morph_weights, ornament }))
    }

    /// A light.
    pub fn light(light: Light) -> Self {
        Self::new(Content::Light(light))
    }

    /// The same object at a position, or with a whole transform.
    pub fn at(self, transform: impl Into<Transform>) -> Self {
        Self { transform: transform.into(), ..self }
    }

    /// The same object with a name.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Its shape, if it is one.
    pub fn as_shape(&self) -> Option<&Shape> {
        if let Content::Shape(shape) = &self.content { Some(shape) } else { None }
    }

    /// Its shape, if it is one.
    pub fn as_shape_mut(&mut self) -> Option<&mut Shape> {
        if let Content::Shape(shape) = &mut self.content { Some(shape) } else { None }
    }
}

/// A scale, then a turn, then a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In metres.
    pub translation: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Negative to mirror.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Upright at `eye`, with −z toward `target`.
    pub fn looking_at(eye: Vec3, target: Vec3) -> Self {
        crate::Camera::looking_at(eye, target).world_from_view.into()
    }

    /// As a matrix.
    pub fn parent_from_object(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl From<Vec3> for Transform {
    fn from(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }
}

impl From<Affine3A> for Transform {
    /// Shear is lost.
    fn from(matrix: Affine3A) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        Self { translation, rotation: if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY }, scale }
    }
}
