//! Makes the things that are drawn for a visitor in a headset, moves them, and takes them away again.

use crate::place::parts_of;
use glam::{Affine3A, Vec2, Vec3, Vec4};
use moodroom_assets::{Alpha, Material, Mesh, MeshId, Object, ObjectId, Ornament, Scene, Transform, linear_from_srgb8};
use std::f32::consts::TAU;

/// What a label's paper is multiplied by while it is the chosen one, and while it is pointed at.
const CHOSEN: Vec3 = Vec3::new(1.0, 0.6, 0.26);
const HOVERED: Vec3 = Vec3::new(0.8, 0.66, 0.5);
/// Around a turned shape.
const SIDES: u32 = 24;

/// All that has been made. While a visit lasts things are only hidden, since to remove a mesh outdates the map.
#[derive(Default)]
pub(super) struct Kit {
    objects: Vec<ObjectId>,
    meshes: Vec<MeshId>,
}

impl Kit {
    pub fn mesh(&mut self, scene: &mut Scene, mesh: Mesh) -> MeshId {
        let id = scene.add_mesh(mesh).expect("a made mesh is sound");
        self.meshes.push(id);
        id
    }

    /// One with a parent is shown with it. Any other is hidden until it is [put](put) somewhere.
    pub fn add(
        &mut self,
        scene: &mut Scene,
        name: &str,
        mesh: MeshId,
        look: Material,
        on: Option<ObjectId>,
    ) -> ObjectId {
        let bounds = scene.mesh(mesh).expect("the kit made it").bounds();
        let ornament =
            Object::ornament(mesh, scene.add_material(look), Ornament { bounds, drawn_within: f32::INFINITY });
        let object = scene.add(Object { movable: true, visible: on.is_some(), parent: on, ..ornament.named(name) });
        self.adopt(object)
    }

    /// Answers for a label or a panel too.
    pub fn adopt(&mut self, object: ObjectId) -> ObjectId {
        self.objects.push(object);
        object
    }

    pub fn remove(self, scene: &mut Scene) {
        let parts = Vec::from_iter(self.objects.iter().flat_map(|&object| parts_of(scene, object)));
        let shapes = Vec::from_iter(parts.iter().filter_map(|&part| scene.object(part)?.as_shape().cloned()));
        self.objects.into_iter().for_each(|object| scene.remove(object));
        for shape in shapes {
            let textures = scene.material(shape.material).map(|it| it.textures.clone()).unwrap_or_default();
            scene.remove_material(shape.material);
            scene.remove_mesh(shape.mesh);
            textures.into_values().for_each(|texture| scene.remove_image(texture.image));
        }
        self.meshes.into_iter().for_each(|mesh| scene.remove_mesh(mesh));
    }
}

/// Shows an object at a place in its parent, or hides it. The scene is edited only if that changes anything.
pub(super) fn put(scene: &mut Scene, id: ObjectId, place: Option<Transform>) {
    let Some(object) = scene.object(id) else { return };
    let wanted = (place.unwrap_or(object.transform), place.is_some());
    if (object.transform, object.visible) != wanted {
        scene.edit(id, |object| (object.transform, object.visible) = wanted);
    }
}

/// Gives an object another mesh.
pub(super) fn reshape(scene: &mut Scene, id: ObjectId, mesh: MeshId) {
    if scene.object(id).and_then(Object::as_shape).is_some_and(|shape| shape.mesh != mesh) {
        let ornament = scene.mesh(mesh).map(|it| Ornament { bounds: it.bounds(), drawn_within: f32::INFINITY });
        scene.edit(id, |it| it.as_shape_mut().into_iter().for_each(|it| (it.mesh, it.ornament) = (mesh, ornament)));
    }
}

/// Sets the colour of an object's material, and keeps its alpha.
pub(super) fn tint(scene: &mut Scene, id: ObjectId, color: Vec3) {
    let Some(material) = scene.object(id).and_then(Object::as_shape).map(|shape| shape.material) else { return };
    if scene.material(material).is_some_and(|it| it.base_color.truncate() != color) {
        scene.edit_material(material, |it| it.base_color = color.extend(it.base_color.w));
    }
}

/// Shades a button's label.
pub(super) fn mark(scene: &mut Scene, label: ObjectId, is_chosen: bool, is_hovered: bool) {
    let shade = |is_so, color| if is_so { color } else { Vec3::ONE };
    tint(scene, label, shade(is_chosen, CHOSEN) * shade(is_hovered, HOVERED));
}

/// The linear colour that `#rrggbb` stands for.
pub(super) fn srgb(hex: u32) -> Vec3 {
    let [_, channels @ ..] = hex.to_be_bytes();
    channels.map(linear_from_srgb8).into()
}

pub(super) fn lit(roughness: f32) -> Material {
    Material { roughness, ..Material::default() }
}

/// As bright by night as by day. The mesh's own alpha lets the room through.
pub(super) fn glowing(color: Vec3) -> Material {
    Material { unlit: true, alpha: Alpha::Blend, ..Material::matte(color) }
}

/// A shape turned about y. Each point of the profile, from the top down, is a radius, a height and a colour.
pub(super) fn turned(profile: &[(f32, f32, Vec4)]) -> Mesh {
    let last = profile.len() - 1;
    let row = |uv: Vec2| (uv.y * last as f32).round() as usize;
    let mut mesh = Mesh::grid([SIDES, last as u32], |uv| {
        let [before, here, after] = [row(uv).saturating_sub(1), row(uv), (row(uv) + 1).min(last)]
            .map(|row| Vec2::new(profile[row].0, profile[row].1));
        let normal = ((here - before).normalize_or_zero() + (after - here).normalize_or_zero()).perp();
        let (sine, cosine) = (uv.x.fract() * TAU).sin_cos();
        let spin = |it: Vec2| Vec3::new(it.x * sine, it.y, it.x * cosine);
        (spin(here), spin(normal).normalize_or(Vec3::Y))
    });
    mesh.colors = mesh.uvs[0].iter().map(|&uv| profile[row(uv)].2).collect();
    mesh
}

pub(super) fn colored(mesh: Mesh, color: Vec3) -> Mesh {
    Mesh { colors: vec![color.extend(1.0); mesh.positions.len()], ..mesh }
}

pub(super) fn joined(pieces: impl IntoIterator<Item = (Mesh, Affine3A)>) -> Mesh {
    let mut whole = Mesh::default();
    pieces.into_iter().for_each(|(piece, place)| whole.append(&piece, &place));
    whole
}
