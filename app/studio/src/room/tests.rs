use super::Room;
use crate::{Home, Place};
use glam::{Vec2, Vec3};
use moodroom_assets::{Aabb, Camera, Mesh, ObjectId, Picker, Ray, Scene, Slot};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

static ROOM: LazyLock<Room> = LazyLock::new(Room::studio);
static PICKER: LazyLock<Picker> = LazyLock::new(|| Picker::new(&ROOM.scene));

fn name(id: ObjectId) -> &'static str {
    &ROOM.scene.object(id).unwrap().name
}

/// The placed object that a shape is, or is a part of.
fn whole(id: ObjectId) -> ObjectId {
    ROOM.scene.object(id).unwrap().parent.unwrap_or(id)
}

fn first_hit(origin: Vec3, direction: Vec3) -> Option<ObjectId> {
    PICKER.cast(Ray { origin, direction: direction.normalize() }, f32::MAX).map(|hit| whole(hit.object))
}

/// Points all over the canvas, out to a centimetre from its edges, in world space.
fn points_on_canvas() -> impl Iterator<Item = Vec3> {
    let canvas = ROOM.scene.placed(ROOM.canvas).unwrap();
    let bounds = canvas.mesh.bounds().grown(-0.01);
    let share = |i: u16| Vec2::new((i % 21).into(), (i / 21).into()) / 20.0;
    let local = move |i| (bounds.min.truncate() + bounds.size().truncate() * share(i)).extend(0.0);
    (0..21 * 21).map(move |i| canvas.world_from_object.transform_point3(local(i)))
}

#[test]
fn placed_things_have_unique_names_and_the_scene_is_light_enough_to_draw() {
    let placed = || ROOM.scene.objects().filter(|(_, object)| object.parent.is_none());
    assert_eq!(placed().map(|(_, object)| &object.name).collect::<BTreeSet<_>>().len(), placed().count());
    assert!(ROOM.scene.shapes().count() < 400);
    assert!(ROOM.scene.shapes().map(|shape| shape.mesh.triangles().len()).sum::<usize>() < 140_000);
}

#[test]
fn it_is_the_same_every_time() {
    let (one, other) = (&ROOM.scene, &Room::studio().scene);
    let images = |scene: &Scene| -> Vec<_> {
        let textures = scene.materials().flat_map(|(_, material)| material.textures.values());
        textures.map(|texture| scene.image(texture.image).cloned()).collect()
    };
    assert!(one.objects().eq(other.objects()));
    assert!(one.shapes().map(|shape| shape.mesh).eq(other.shapes().map(|shape| shape.mesh)));
    assert!(images(one) == images(other));
    assert_eq!(one.lighting(), other.lighting());
}

#[test]
fn as_a_place_it_has_all_that_its_files_mark() {
    let home = tempfile::tempdir().unwrap();
    let (room, read) =
        (Place::from(ROOM.clone()), Place::open(None, &Default::default(), &Home::at(home.path())).unwrap());
    assert!(room.gallery.is_some() && !room.seats.is_empty() && !room.unwalkable.is_empty() && !room.garden.is_bare());
    assert_eq!((room.gallery, room.seats, room.unwalkable), (read.gallery, read.seats, read.unwalkable));
    assert_eq!(room.garden.blades(), read.garden.blades());
}

#[test]
fn normals_agree_with_the_winding() {
    let is_backward = |mesh: &Mesh, triangle: usize| {
        let [a, b, c] = mesh.triangle_positions(triangle);
        let normal: Vec3 = mesh.triangles()[triangle].iter().map(|&index| mesh.normals[index as usize]).sum();
        (b - a).cross(c - a).dot(normal) <= 0.0
    };
    for shape in ROOM.scene.shapes().filter(|shape| !shape.material.double_sided) {
        let backward = (0..shape.mesh.triangles().len()).filter(|&triangle| is_backward(shape.mesh, triangle));
        assert_eq!(backward.count(), 0, "{}", name(shape.id));
    }
}

#[test]
fn everything_in_the_room_rests_on_something_or_hangs_from_it() {
    const GAP: f32 = 0.005;
    let inside = Aabb { min: Vec3::new(-3.7, -0.1, -4.01), max: Vec3::new(3.51, 3.6, 4.01) };
    let mut vertices = BTreeMap::<_, Vec<_>>::new();
    for shape in ROOM.scene.shapes() {
        let placed = shape.mesh.positions.iter().map(|&position| shape.world_from_object.transform_point3(position));
        vertices.entry(whole(shape.id)).or_default().extend(placed);
    }
    vertices.retain(|&id, points| name(id) != "floor" && points.iter().all(|&point| inside.contains(point)));
    assert!(vertices.len() > 40);
    for (id, points) in vertices {
        let touches = |&point: &Vec3| {
            let mut touches = false;
            PICKER.triangles_in_box(Aabb::around([point]).grown(GAP), |other| whole(other) != id, |_| touches = true);
            touches
        };
        let Aabb { min, max } = Aabb::around(points.iter().copied());
        let at_an_end = |point: &&Vec3| point.y < min.y + GAP || point.y > max.y - GAP;
        assert!(min.y > -GAP, "{} sinks into the floor", name(id));
        assert!(points.iter().filter(at_an_end).any(touches), "{} floats", name(id));
    }
}

#[test]
fn walking_straight_on_leads_to_the_canvas() {
    let (eye, forward) = (ROOM.start.eye(), ROOM.start.forward());
    let hit = PICKER.cast(Ray { origin: eye, direction: forward }, f32::MAX).unwrap();
    assert!(hit.object == ROOM.canvas && hit.front && (hit.distance - 3.0).abs() < 0.1);
    assert!(eye.y == 1.6 && forward.y == 0.0);

    let walk = Aabb::around([eye.with_y(0.41), eye + forward * (hit.distance - 0.7)]).grown(0.4);
    PICKER.triangles_in_box(walk, |_| true, |triangle| panic!("{} is in the way", name(triangle.object)));
}

#[test]
fn all_of_the_canvas_is_in_sight_and_out_of_the_sun() {
    let (eye, sun) = (ROOM.start.eye(), ROOM.scene.lighting().sun.unwrap());
    for point in points_on_canvas() {
        assert_eq!(first_hit(eye, point - eye).map(name), Some("canvas"));
        assert!(first_hit(point + sun.toward * 0.01, sun.toward).map(name).is_some_and(|name| name != "canvas"));
    }
}

#[test]
fn each_brush_shows_its_own_colour_and_can_be_aimed_at() {
    assert_eq!(ROOM.brushes.iter().map(|brush| &brush.name).collect::<BTreeSet<_>>().len(), 12);
    for brush in &ROOM.brushes {
        let tip = ROOM.scene.world_from_object(brush.object).unwrap().transform_point3(Vec3::Y * 0.33);
        for eye in [0.0, 2.0].map(|walked| ROOM.start.eye() + ROOM.start.forward() * walked) {
            let hit = PICKER.cast(Camera::looking_at(eye, tip).viewport([1, 1]).ray(Vec2::splat(0.5)), 5.0).unwrap();
            let part = ROOM.scene.placed(hit.object).unwrap();
            let color = part.mesh.colors[part.mesh.triangles()[hit.triangle as usize][0] as usize];
            assert!(whole(hit.object) == brush.object && part.movable, "{}", brush.name);
            assert_eq!((color * part.material.base_color).truncate(), brush.color);
        }
    }
}

#[test]
fn only_the_windows_the_garden_door_and_the_skylight_let_light_in() {
    let (rng, lookout) = (&mut fastrand::Rng::with_seed(1), Vec3::new(0.1, 2.6, -0.4));
    let rays = (0..20_000)
        .map(|_| Ray { origin: lookout, direction: (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize() });
    let escaped: Vec<_> = rays.filter(|&ray| PICKER.cast(ray, 7.5).is_none()).collect();
    assert!(escaped.len() > 200);
    for ray in escaped {
        let to_walls = (Vec3::new(3.5, 3.6, 4.0).copysign(ray.direction) - lookout) / ray.direction;
        let exit = ray.at(to_walls.min_element());
        let is_window = (exit.x < -3.49 || exit.z > 3.99) && (0.65..3.15).contains(&exit.y);
        let is_skylight = (-0.75..2.25).contains(&exit.x) && (-3.05..-1.55).contains(&exit.z);
        let is_door = exit.x < -3.49 && (1.65..3.35).contains(&exit.z) && exit.y < 3.15;
        assert!(is_window || is_skylight || is_door, "a leak at {exit}");
    }
}

#[test]
fn tiling_textures_have_no_seam() {
    for (_, material) in ROOM.scene.materials().filter(|(_, it)| ["floor", "brick", "plaster"].contains(&&*it.name)) {
        let image = ROOM.scene.image(material.textures[&Slot::BaseColor].image).unwrap();
        let [width, height] = image.size();
        let step = |a: u32, b: u32| -> f32 {
            (0..height).map(|y| image.linear(a, y, true).distance(image.linear(b, y, true))).sum()
        };
        let steepest = (1..width).map(|x| step(x - 1, x)).fold(0.0, f32::max);
        assert!(step(width - 1, 0) <= steepest * 1.2, "{}", material.name);
    }
}
