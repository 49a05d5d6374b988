//! Text in a scene.

use crate::{Lettering, TextStyle};
use glam::{Affine3A, Quat, Vec2, Vec3};
use moodroom_assets::{
    Alpha, Camera, Image, ImageId, Material, MaterialId, Mesh, MeshId, Object, ObjectId, Ornament, Scene, Slot,
    Texture, Transform, Wrap,
};

/// Text on a flat plate, centred on its object's origin and facing +z. It is an [`Ornament`]: only drawn, and never
/// baked, picked, painted or walked into.
///
/// ```
/// use moodroom_assets::{Camera, Scene, glam::Vec3};
/// use moodroom_scenery::{Label, Lettering, TextStyle};
///
/// let (mut scene, mut lettering) = (Scene::new(), Lettering::new());
/// let label = Label::new(&mut scene, &mut lettering, "Way out", TextStyle::default());
/// label.face(&mut scene, Vec3::Y, &Camera::looking_at(Vec3::new(2.0, 1.0, 0.0), Vec3::Y));
/// assert_eq!(scene.world_from_object(label.object()).unwrap().translation, Vec3::Y.into());
/// ```
#[derive(Debug)]
pub struct Label {
    object: ObjectId,
    mesh: MeshId,
    material: MaterialId,
    image: ImageId,
    text: String,
    style: TextStyle,
    size: Vec2,
}

impl Label {
    /// Adds it at the origin.
    pub fn new(scene: &mut Scene, lettering: &mut Lettering, text: &str, style: TextStyle) -> Self {
        let (picture, size) = lettering.picture(text, &style);
        Self { text: text.into(), ..Self::showing(scene, picture, size, style) }
    }

    pub(crate) fn showing(scene: &mut Scene, picture: Image, size: Vec2, style: TextStyle) -> Self {
        let image = scene.add_image(picture);
        let mut texture = Texture::from(image);
        texture.sampler.wrap = [Wrap::Clamp; 2];
        // A solid plate writes depth, so that the buttons of a panel need no sorting.
        let alpha = if style.plate.w < 1.0 { Alpha::Blend } else { Alpha::Mask(0.5) };
        let paper = Material { name: "label".into(), alpha, unlit: !style.is_lit, ..Material::matte(Vec3::ONE) };
        let material = scene.add_material(paper.with_texture(Slot::BaseColor, texture));
        let mesh = scene.add_mesh(sheet(size)).expect("a sheet is a sound mesh");
        let mut object = Object { movable: true, ..Object::shape(mesh, material).named("label") };
        dress(&mut object, size);
        Self { object: scene.add(object), mesh, material, image, text: String::new(), style, size }
    }

    /// Move it, hide it or give it a parent as you would any other.
    pub fn object(&self) -> ObjectId {
        self.object
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The plate's width and height, in metres.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The same text again changes nothing.
    pub fn set_text(&mut self, scene: &mut Scene, lettering: &mut Lettering, text: &str) {
        if self.text != text {
            let (picture, size) = lettering.picture(text, &self.style);
            (self.text, self.size) = (text.into(), size);
            scene.set_image(self.image, picture);
            scene.set_mesh(self.mesh, sheet(size)).expect("a sheet is a sound mesh");
            scene.edit(self.object, |object| dress(object, size));
        }
    }

    /// Puts it at a point of the world, square to the camera's view, so that its rows are level on the screen. The
    /// scene is edited only if that moves it.
    pub fn face(&self, scene: &mut Scene, at: Vec3, camera: &Camera) {
        place(scene, self.object, at, camera.world_from_view.to_scale_rotation_translation().1);
    }

    /// Puts it at a point of the world, upright and turned toward an eye. This suits a headset, where a head may tilt.
    pub fn turn_to(&self, scene: &mut Scene, at: Vec3, eye: Vec3) {
        let away = (at - eye).try_normalize().unwrap_or(Vec3::NEG_Z);
        place(scene, self.object, at, Transform::looking_at(Vec3::ZERO, away).rotation);
    }

    /// Takes it out of the scene, with its mesh, material and picture.
    pub fn remove(self, scene: &mut Scene) {
        scene.remove(self.object);
        scene.remove_mesh(self.mesh);
        scene.remove_material(self.material);
        scene.remove_image(self.image);
    }
}

/// `at` and `turn` are in world space. The object keeps its scale.
fn place(scene: &mut Scene, id: ObjectId, at: Vec3, turn: Quat) {
    let Some(object) = scene.object(id) else { return };
    let world_from_parent = object.parent.and_then(|parent| scene.world_from_object(parent)).unwrap_or_default();
    let in_parent = Transform::from(world_from_parent.inverse() * Affine3A::from_rotation_translation(turn, at));
    let transform = Transform { scale: object.transform.scale, ..in_parent };
    if transform != object.transform {
        scene.edit(id, |object| object.transform = transform);
    }
}

/// A size that is no number makes a sheet that cannot be seen.
fn sheet(size: Vec2) -> Mesh {
    let size = if size.is_finite() { size } else { Vec2::ZERO };
    Mesh::grid([1, 1], |uv| ((Vec2::new(uv.x - 0.5, 0.5 - uv.y) * size).extend(0.0), Vec3::Z))
}

fn dress(object: &mut Object, size: Vec2) {
    if let Some(shape) = object.as_shape_mut() {
        shape.casts_shadow = false;
        shape.ornament = Some(Ornament { bounds: sheet(size).bounds(), drawn_within: f32::INFINITY });
    }
}
