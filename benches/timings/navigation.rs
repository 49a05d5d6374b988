//! Building the navigation mesh of a hall full of pillars, following an edit, and finding a way across.

use crate::stopwatch::{Feature, Stopwatch};
use anyhow::{Context, Result};
use glam::{Quat, Vec2, Vec3};
use moodroom_assets::{Material, Mesh, NavMesh, NavOptions, Object, ObjectId, Picker, Scene, Transform};

pub const ALL: &[Feature] = &[
    Feature { name: "navigation/build", small: (400, "square metres"), time: build },
    Feature { name: "navigation/edit", small: (400, "square metres"), time: move_one },
    Feature { name: "navigation/path", small: (400, "square metres"), time: path },
];

/// Square metres of floor for each pillar.
const SPACING: f32 = 8.0;

struct Hall {
    scene: Scene,
    picker: Picker,
    pillars: Vec<ObjectId>,
    side: f32,
    random: fastrand::Rng,
}

impl Hall {
    fn new(area: u32) -> Result<Self> {
        let (mut scene, side) = (Scene::new(), (area as f32).sqrt());
        let stone = scene.add_material(Material::default());
        let floor = scene.add_mesh(Mesh::plane(Vec2::splat(side)))?;
        let pillar = scene.add_mesh(Mesh::cuboid(Vec3::new(0.4, 6.0, 1.2)))?;
        scene.add(Object::shape(floor, stone));
        let random = fastrand::Rng::with_seed(1);
        let mut hall = Self { scene, picker: Picker::default(), pillars: Vec::new(), side, random };
        for turn in 0..(area as f32 / SPACING) as u32 {
            let place = Transform { rotation: Quat::from_rotation_y(turn as f32), ..hall.anywhere().into() };
            hall.pillars.push(hall.scene.add(Object::shape(pillar, stone).at(place)));
        }
        hall.picker.follow(&hall.scene);
        Ok(hall)
    }

    fn anywhere(&mut self) -> Vec3 {
        Vec3::new(self.random.f32() - 0.5, 0.0, self.random.f32() - 0.5) * self.side
    }

    fn mesh(&self, old: &NavMesh) -> NavMesh {
        old.updated(&self.scene, &self.picker, Vec3::ZERO, &NavOptions::default())
    }
}

fn build(area: u32, watch: &mut Stopwatch) -> Result<()> {
    let hall = Hall::new(area)?;
    while watch.wants_more() {
        watch.time(|| hall.mesh(&NavMesh::default()));
    }
    Ok(())
}

fn move_one(area: u32, watch: &mut Stopwatch) -> Result<()> {
    let mut hall = Hall::new(area)?;
    let mut mesh = hall.mesh(&NavMesh::default());
    while watch.wants_more() {
        hall.scene.edit(hall.pillars[0], |pillar| pillar.transform.translation.x += 0.01);
        hall.picker.follow(&hall.scene);
        mesh = watch.time(|| hall.mesh(&mesh));
    }
    Ok(())
}

fn path(area: u32, watch: &mut Stopwatch) -> Result<()> {
    let mut hall = Hall::new(area)?;
    let mesh = hall.mesh(&NavMesh::default());
    while watch.wants_more() {
        let (from, to) = (hall.anywhere(), hall.anywhere());
        watch.time(|| mesh.path(from, to)).context("the hall has no floor")?;
    }
    Ok(())
}
