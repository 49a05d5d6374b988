//! Sowing a meadow, and a frame from its middle. Ten times the area should cost about the same frame.

use crate::{
    stage::time_frames,
    stopwatch::{Feature, Stopwatch},
};
use anyhow::Result;
use glam::{Vec2, Vec3};
use moodroom_assets::{
    Camera, Material, MaterialId, Mesh, Object, Scene,
    scene_file::{Cover, Grass},
};
use moodroom_renderer::Settings;
use moodroom_scenery::Garden;

/// Holds over a million blades.
const SMALL: (u32, &str) = (2300, "square metres");

pub const ALL: &[Feature] = &[
    Feature { name: "meadow/sow", small: SMALL, time: sow },
    Feature { name: "meadow/frame", small: SMALL, time: frame },
];

fn field(area: u32) -> Result<(Scene, MaterialId)> {
    let mut scene = Scene::new();
    let ground = scene.add_mesh(Mesh::plane(Vec2::splat((area as f32).sqrt())))?;
    let turf = scene.add_material(Material::matte(Grass::default().color));
    scene.add(Object::shape(ground, turf));
    Ok((scene, turf))
}

fn sow(area: u32, watch: &mut Stopwatch) -> Result<()> {
    while watch.wants_more() {
        let (mut scene, turf) = field(area)?;
        watch.time(|| Garden::default().cover(&mut scene, turf, &Cover::Grass(Grass::default())))?;
    }
    Ok(())
}

fn frame(area: u32, watch: &mut Stopwatch) -> Result<()> {
    let (mut scene, turf) = field(area)?;
    Garden::default().cover(&mut scene, turf, &Cover::Grass(Grass::default()))?;
    let camera = Camera::looking_at(Vec3::Y * 1.6, Vec3::new(2.0, 0.6, -6.0)).with_fov(60.0);
    let mut seconds = 0.0;
    time_frames(Settings::default(), [1280, 720], watch, |renderer| {
        seconds += 1.0 / 30.0;
        renderer.update(&scene);
        renderer.set_time(seconds);
        camera
    })
}
