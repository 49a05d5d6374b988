//! The built-in studio.

use glam::{Vec2, Vec3};
use moodroom_assets::{Camera, Content, Material, Mesh, Object, ObjectId, Scene, Sky, Sun};

/// The built-in studio, and the things in it that a visitor can use.
#[derive(Clone, Debug)]
pub struct Room {
    /// Everything in and around the room, with its sun and sky. No light is baked yet.
    pub scene: Scene,
    /// The visitor's eyes on arrival.
    pub start: Camera,
    /// A blank rectangle in its object's xy plane, which faces +z with y up.
    pub canvas: ObjectId,
    /// One for each colour.
    pub brushes: Vec<Brush>,
    /// The parent of the music player's parts.
    pub player: ObjectId,
}

/// A brush that is loaded with one colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Brush {
    /// The movable parent of its parts. The tip points toward its +y.
    pub object: ObjectId,
    /// The colour's name.
    pub name: String,
    /// Linear.
    pub color: Vec3,
}

impl Room {
    /// The painter's loft. It is the same on every run.
    pub fn studio() -> Self {
        let mut scene = Scene::new();
        let mut add = |name: &str, mesh: Mesh, color: Vec3, at: Vec3, parent: Option<ObjectId>, movable: bool| {
            let (mesh, material) =
                (scene.add_mesh(mesh).expect("a sound mesh"), scene.add_material(Material::matte(color)));
            let group = scene.add(Object { parent, movable, ..Object::new(Content::Group).named(name).at(at) });
            let part = Object::shape(mesh, material).named(format!("{name}/part"));
            (group, scene.add(Object { parent: Some(group), ..part }))
        };
        let grey = Vec3::splat(0.5);
        add("floor", Mesh::plane(Vec2::new(7.0, 8.0)), grey, Vec3::ZERO, None, false);
        add("wall", Mesh::cuboid(Vec3::new(7.0, 3.6, 0.3)), grey, Vec3::new(0.0, 1.8, -4.15), None, false);
        add("table", Mesh::cuboid(Vec3::new(1.3, 0.9, 0.6)), grey, Vec3::new(1.4, 0.45, -1.0), None, false);
        let sheet = Mesh::grid([1, 1], |uv| (Vec3::new(uv.x - 0.5, (0.5 - uv.y) * 0.75, 0.0), Vec3::Z));
        let canvas = add("canvas", sheet, Vec3::splat(0.8), Vec3::new(0.0, 1.5, -1.0), None, false).1;
        let player =
            add("player", Mesh::cuboid(Vec3::new(0.5, 0.9, 0.4)), grey, Vec3::new(2.5, 0.45, -3.5), None, false).0;
        let colors = [("red", Vec3::X), ("green", Vec3::Y), ("deep blue", Vec3::Z)].into_iter().zip([1.0, 1.3, 1.6]);
        let brush = |((name, color), x): ((&str, Vec3), f32)| {
            let mesh = Mesh::cuboid(Vec3::new(0.03, 0.3, 0.03));
            let object = add(&format!("{name} brush"), mesh, color, Vec3::new(x, 1.05, -1.0), None, true).0;
            Brush { object, name: name.into(), color }
        };
        let brushes = colors.map(brush).collect();
        scene.set_sun(Sun::new(Vec3::new(-1.0, 0.8, 0.5), 60_000.0));
        scene.set_sky(Sky::daylight(60_000.0));
        let start = Camera::looking_at(Vec3::new(0.0, 1.6, 2.0), Vec3::new(0.0, 1.6, -1.0)).with_fov(60.0);
        Self { scene, start, canvas, brushes, player }
    }
}
