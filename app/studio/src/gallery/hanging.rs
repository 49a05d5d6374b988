//! The gallery's things in the scene. They are ornaments, so hanging one starts no bake and none takes paint.

use super::{
    Wall,
    archive::{Entry, PIXELS},
    layout::Spot,
};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use moodroom_assets::{
    Image, ImageId, Material, MaterialId, Mesh, MeshId, Object, ObjectId, Ornament, Scene, Slot, Texture, Wrap,
};
use moodroom_scenery::{Label, Lettering, TextStyle};

/// In metres: a frame's width and depth, how far a picture and a label stand from the wall, and a wire's thickness.
const MOULDING: f32 = 0.022;
const FRAME_DEPTH: f32 = 0.045;
const PICTURE_DEPTH: f32 = 0.035;
const LABEL_DEPTH: f32 = 0.012;
const WIRE: f32 = 0.004;
/// From a painting's lower edge down to its label's middle.
const LABEL_DROP: f32 = 0.095;
const LETTER_HEIGHT: f32 = 0.034;
const INVITATION_HEIGHT: f32 = 0.06;
/// The pixels to a radian of a usual screen, which is 1,080 high.
const FOCAL_LENGTH: f32 = 1000.0;
/// A picture is read with this many times the pixels that are needed, and again once it has the square of that.
const HEADROOM: f32 = 1.6;
/// Linear.
const WALNUT: Vec3 = Vec3::new(0.11, 0.06, 0.03);
const SLATE: Vec4 = Vec4::new(0.035, 0.04, 0.04, 1.0);

/// A shape with a mesh and a material of its own.
struct Piece(ObjectId, MeshId, MaterialId);

impl Piece {
    fn new(scene: &mut Scene, name: &str, mesh: Mesh, material: Material) -> Option<Self> {
        let ornament = Ornament { bounds: mesh.bounds(), drawn_within: f32::INFINITY };
        let (mesh, material) = (scene.add_mesh(mesh).ok()?, scene.add_material(material));
        let mut object = Object { movable: true, ..Object::ornament(mesh, material, ornament).named(name) };
        object.as_shape_mut()?.casts_shadow = true;
        Some(Self(scene.add(object), mesh, material))
    }

    fn remove(self, scene: &mut Scene) {
        scene.remove(self.0);
        scene.remove_mesh(self.1);
        scene.remove_material(self.2);
    }
}

/// A painting and its label.
pub(super) struct Exhibit {
    pub entry: Entry,
    pub spot: Spot,
    image: ImageId,
    /// Along its picture's longer side: as it came, and as it was last asked for.
    fewest_pixels: u32,
    pixels: u32,
    picture: Option<Piece>,
    label: Label,
}

impl Exhibit {
    pub fn new(scene: &mut Scene, lettering: &mut Lettering, entry: Entry, picture: Image) -> Self {
        let pixels = picture.size()[0].max(picture.size()[1]).min(PIXELS);
        let image = scene.add_image(picture);
        let mut texture = Texture::from(image);
        texture.sampler.wrap = [Wrap::Clamp; 2];
        let square = Mesh::grid([1, 1], |uv| (Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0), Vec3::Z));
        let paint = Material::matte(Vec3::ONE).with_texture(Slot::BaseColor, texture);
        let (picture, label) = (Piece::new(scene, "painting", square, paint), card(scene, lettering, LETTER_HEIGHT));
        Self { entry, spot: Spot::default(), image, fewest_pixels: pixels, pixels, picture, label }
    }

    /// With no wall it is hidden.
    pub fn place(&mut self, scene: &mut Scene, wall: Option<Wall>, spot: Spot) {
        self.spot = spot;
        let wall_from_picture = shift(spot.middle, PICTURE_DEPTH) * Affine3A::from_scale(spot.size.extend(1.0));
        self.picture.iter().for_each(|picture| put(scene, picture.0, wall, wall_from_picture));
        let under = spot.middle - Vec2::Y * (spot.size.y / 2.0 + LABEL_DROP);
        put(scene, self.label.object(), wall, shift(under, LABEL_DEPTH));
    }

    /// The pixels to read its picture at, if it has too few for an eye in the wall's space, or far too many.
    pub fn refocus(&mut self, eye: Vec3) -> Option<u32> {
        let Spot { middle, size } = self.spot;
        let needed = size.max_element() * FOCAL_LENGTH / eye.distance(middle.extend(0.0));
        let pixels = ((needed * HEADROOM) as u32).clamp(self.fewest_pixels, PIXELS);
        let serves = (needed..=needed * HEADROOM * HEADROOM).contains(&(self.pixels as f32));
        (!serves && std::mem::replace(&mut self.pixels, pixels) != pixels).then_some(pixels)
    }

    pub fn set_picture(&self, scene: &mut Scene, picture: Image) {
        scene.set_image(self.image, picture);
    }

    pub fn letter(&mut self, scene: &mut Scene, lettering: &mut Lettering, translate: impl Fn(&str) -> String) {
        let mood = self.entry.mood.map(|mood| translate(mood.name()) + "\n");
        self.label.set_text(scene, lettering, &(mood.unwrap_or_default() + &self.entry.date));
    }

    pub fn remove(self, scene: &mut Scene) {
        self.picture.into_iter().for_each(|picture| picture.remove(scene));
        self.label.remove(scene);
        scene.remove_image(self.image);
    }
}

/// The frames of all the paintings, and the wires by which they hang from the top of the wall.
pub(super) struct Joinery(Piece);

impl Joinery {
    pub fn new(scene: &mut Scene, wall: Wall, spots: &[Spot]) -> Option<Self> {
        let mut mesh = Mesh::default();
        let mut add = |middle: Vec2, size: Vec2, depth: f32| {
            mesh.append(&Mesh::cuboid(size.extend(depth)), &shift(middle, depth / 2.0));
        };
        for (&Spot { middle, size }, side) in spots.iter().flat_map(|spot| [(spot, -0.5), (spot, 0.5)]) {
            let outer = size + MOULDING;
            add(middle + Vec2::X * side * outer.x, Vec2::new(MOULDING, outer.y + MOULDING), FRAME_DEPTH);
            add(middle + Vec2::Y * side * outer.y, Vec2::new(size.x, MOULDING), FRAME_DEPTH);
            let (foot, top) = (middle + size * Vec2::new(0.7 * side, 0.5), wall.size.y / 2.0);
            add(foot.midpoint(foot.with_y(top)), Vec2::new(WIRE, (top - foot.y).abs()), WIRE);
        }
        let piece = Piece::new(scene, "frames", mesh, Material::matte(WALNUT))?;
        put(scene, piece.0, Some(wall), Affine3A::IDENTITY);
        Some(Self(piece))
    }

    pub fn remove(self, scene: &mut Scene) {
        self.0.remove(scene);
    }
}

/// A blank card, where the first painting will go.
pub(super) fn invite(scene: &mut Scene, lettering: &mut Lettering, wall: Wall) -> Label {
    let label = card(scene, lettering, INVITATION_HEIGHT);
    put(scene, label.object(), Some(wall), shift(Vec2::new(0.0, -wall.size.y / 6.0), LABEL_DEPTH));
    label
}

fn card(scene: &mut Scene, lettering: &mut Lettering, height: f32) -> Label {
    Label::new(
        scene,
        lettering,
        "",
        TextStyle { height, ink: Vec3::ONE, plate: SLATE, is_lit: true, ..TextStyle::default() },
    )
}

fn shift(along: Vec2, out: f32) -> Affine3A {
    Affine3A::from_translation(along.extend(out))
}

fn put(scene: &mut Scene, object: ObjectId, wall: Option<Wall>, wall_from_object: Affine3A) {
    scene.edit(object, |object| {
        object.visible = wall.is_some();
        wall.into_iter().for_each(|wall| object.transform = (wall.world_from_wall * wall_from_object).into());
    });
}
