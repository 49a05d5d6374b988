//! What shows the video in the scene: a card, or a material that was there already.

use super::{Venue, VideoSettings};
use glam::{Quat, Vec2, Vec3, Vec4};
use moodroom_assets::{
    Alpha, Camera, Image, ImageId, Mapping, Material, MaterialId, Mesh, MeshId, Object, ObjectId, Picker, Ray, Sampler,
    Scene, Slot, Texture, Transform, Wrap,
};

/// Where a new figure may stand, best first: degrees to the visitor's right, and metres away.
const SPOTS: &[(f32, f32)] = &[
    (-19.0, 4.0),
    (19.0, 4.0),
    (-20.0, 3.2),
    (20.0, 3.2),
    (0.0, 3.2),
    (-25.0, 2.2),
    (25.0, 2.2),
    (0.0, 2.2),
    (0.0, 1.5),
];
/// Metres of free space that a figure needs around it, and that the visitor's eye is taken to be over the floor.
const ELBOW_ROOM: f32 = 0.4;
const EYE_HEIGHT: f32 = 1.6;
/// The card is lit as if it leant back, since people are lit from above too.
const NORMAL: Vec3 = Vec3::new(0.0, 0.28, 0.96);

#[derive(Default)]
pub(super) struct Stand {
    held: Option<Held>,
    /// The floor under the figure, in world space.
    foot: Option<Vec3>,
}

struct Held {
    venue: Venue,
    image: ImageId,
    /// Whether it cannot show alpha.
    is_opaque: bool,
    thing: Thing,
}

enum Thing {
    Card(ObjectId, MeshId, MaterialId),
    /// With the colour and the texture to give back.
    Borrowed(MaterialId, Vec4, Option<Texture>),
}

impl Stand {
    pub fn card(&self) -> Option<ObjectId> {
        if let Thing::Card(card, ..) = self.held.as_ref()?.thing { Some(card) } else { None }
    }

    pub fn image(&self) -> Option<ImageId> {
        self.held.as_ref().map(|held| held.image)
    }

    pub fn is_opaque(&self) -> bool {
        self.held.as_ref().is_some_and(|held| held.is_opaque)
    }

    pub fn middle(&self, scene: &Scene) -> Option<Vec3> {
        Some(scene.world_from_object(self.card()?)?.transform_point3(Vec3::Y * 0.5))
    }

    /// Where a ray meets the card, from 0 to 1 from its top left.
    pub fn point_on_card(&self, scene: &Scene, ray: Ray) -> Option<Vec2> {
        let card_from_world = scene.world_from_object(self.card()?)?.inverse();
        let (origin, way) =
            (card_from_world.transform_point3(ray.origin), card_from_world.transform_vector3(ray.direction));
        let distance = -origin.z / way.z;
        let met = origin + distance * way;
        Some(Vec2::new(met.x + 0.5, 1.0 - met.y)).filter(|at| distance > 0.0 && at.saturate() == *at)
    }

    /// To whatever is under a point.
    pub fn move_to(&mut self, point: Vec3, picker: &Picker) {
        let floor = picker.cast_where(ray(point + 0.01 * Vec3::Y, Vec3::NEG_Y), 5.0, |id| Some(id) != self.card());
        self.foot = Some(floor.map_or(point, |hit| hit.position));
    }

    /// `size` is that of the frame to show, if there is one. The scene is edited only where it must differ.
    pub fn update(
        &mut self,
        scene: &mut Scene,
        picker: &Picker,
        camera: &Camera,
        size: Option<[u32; 2]>,
        settings: &VideoSettings,
    ) {
        let venue = size.map(|_| settings.venue).filter(|&venue| venue != Venue::Overlay);
        if let Some(held) = self.held.take_if(|held| Some(held.venue) != venue) {
            held.let_go(scene);
        }
        let (Some(venue), Some([width, height])) = (venue, size) else { return };
        let is_new = self.held.is_none();
        self.held.get_or_insert_with(|| Held::new(scene, venue));
        let Some((card, before)) = self.card().and_then(|card| Some((card, scene.object(card)?.transform))) else {
            return;
        };

        let foot = *self.foot.get_or_insert_with(|| free_spot(picker, camera));
        let toward = camera.eye() - foot;
        let turns = is_new || settings.faces_visitor;
        let tall = settings.height.max(0.01);
        let transform = Transform {
            translation: foot + settings.lift * Vec3::Y,
            rotation: if turns { Quat::from_rotation_y(toward.x.atan2(toward.z)) } else { before.rotation },
            scale: Vec3::new(tall * width as f32 / height as f32, tall, tall),
        };
        if transform != before {
            scene.edit(card, |card| card.transform = transform);
        }
    }
}

impl Held {
    fn new(scene: &mut Scene, venue: Venue) -> Self {
        // It shows until a projector lends the video in its place, and is all that the baker ever sees.
        let image = scene
            .add_image(Image::from_fn([1, 1], |_, _| [118, 118, 118, if venue == Venue::Figure { 0 } else { 255 }]));
        let mut texture = Texture::from(image);
        if let Venue::Material(id) = venue {
            let has_uvs = |mesh| scene.mesh(mesh).is_some_and(|mesh| !mesh.uvs[0].is_empty());
            if !scene.shapes().any(|placed| placed.shape.material == id && has_uvs(placed.shape.mesh)) {
                texture.mapping = Mapping::World;
            }
            let (mut thing, mut is_opaque) = (Thing::Borrowed(id, Vec4::ONE, None), true);
            scene.edit_material(id, |material| {
                let white = Vec3::ONE.extend(material.base_color.w);
                let color = std::mem::replace(&mut material.base_color, white);
                thing = Thing::Borrowed(id, color, material.textures.insert(Slot::BaseColor, texture));
                is_opaque = material.alpha == Alpha::Opaque;
            });
            return Self { venue, image, is_opaque, thing };
        }
        texture.sampler = Sampler { wrap: [Wrap::Clamp; 2], ..texture.sampler };
        // The footage has its own highlights.
        let cloth = Material { alpha: Alpha::Blend, double_sided: true, specular: 0.0, ..Material::matte(Vec3::ONE) };
        let material =
            scene.add_material(Material { name: "video".into(), ..cloth }.with_texture(Slot::BaseColor, texture));
        let sheet = Mesh::grid([1, 1], |uv| (Vec3::new(uv.x - 0.5, 1.0 - uv.y, 0.0), NORMAL));
        let mesh = scene.add_mesh(sheet).expect("a grid is a sound mesh");
        let card = scene.add(Object { movable: true, ..Object::shape(mesh, material).named("video") });
        Self { venue, image, is_opaque: false, thing: Thing::Card(card, mesh, material) }
    }

    fn let_go(self, scene: &mut Scene) {
        match self.thing {
            Thing::Card(card, mesh, material) => {
                scene.remove(card);
                scene.remove_mesh(mesh);
                scene.remove_material(material);
            }
            Thing::Borrowed(id, color, texture) => scene.edit_material(id, |material| {
                material.base_color = color;
                material.textures.remove(&Slot::BaseColor);
                material.textures.extend(texture.map(|texture| (Slot::BaseColor, texture)));
            }),
        }
        scene.remove_image(self.image);
    }
}

/// Bare floor that the visitor can see, a little to the side of what they are looking at.
fn free_spot(picker: &Picker, camera: &Camera) -> Vec3 {
    let (eye, ahead) = (camera.eye(), camera.forward().with_y(0.0).normalize_or(Vec3::NEG_Z));
    let floor_under = |point: Vec3| {
        picker.cast(ray(point, Vec3::NEG_Y), 2.0 * EYE_HEIGHT).map_or(eye.y - EYE_HEIGHT, |it| it.position.y)
    };
    let spot = |&(degrees, metres): &(f32, f32)| {
        let head = eye + Quat::from_rotation_y(-degrees.to_radians()) * ahead * metres;
        head.with_y(floor_under(head))
    };
    let is_free = |foot: &Vec3| {
        let has_room = |height: f32| {
            let ways =
                (0..8).map(|eighth| Quat::from_rotation_y(eighth as f32 * std::f32::consts::FRAC_PI_4) * Vec3::X);
            ways.into_iter().all(|way| picker.cast(ray(*foot + height * Vec3::Y, way), ELBOW_ROOM).is_none())
        };
        let is_seen = |height: f32| !picker.is_occluded(eye, *foot + height * Vec3::Y);
        (foot.y - floor_under(eye)).abs() < 0.2
            && [0.3, 0.9, 1.5].into_iter().all(has_room)
            && is_seen(0.9)
            && is_seen(1.5)
    };
    SPOTS.iter().map(spot).find(is_free).unwrap_or_else(|| spot(&(0.0, 2.0 * ELBOW_ROOM)))
}

fn ray(origin: Vec3, direction: Vec3) -> Ray {
    Ray { origin, direction }
}
