//! A few things in the afternoon sun.

use super::turned;
use anyhow::Result;
use moodroom_renderer::{
    assets::{Camera, Content, Material, Mesh, Object, Scene, SkyMap, Sun},
    glam::{Vec2, Vec3, vec3},
};
use std::f32::consts::TAU;

pub fn still_life() -> Result<Scene> {
    let glazed = |color| Material { roughness: 0.15, double_sided: true, ..Material::matte(color) };
    let gold = Material { metallic: 1.0, roughness: 0.35, ..Material::matte(vec3(1.0, 0.72, 0.3)) };
    let ball = |radius| Mesh::sphere(radius, 64, 32);
    let drum = |radius, height| turned(&[[0.0, height], [radius, height], [radius, 0.0]], 96);
    let things = [
        ("floor", drum(12.0, 0.01), Material::matte(vec3(0.8, 0.62, 0.44)), vec3(0.0, -0.01, 0.0)),
        ("plinth", drum(0.62, 0.1), Material::matte(Vec3::splat(0.9)), Vec3::ZERO),
        ("vase", vase(), glazed(vec3(0.02, 0.22, 0.3)), vec3(-0.16, 0.1, -0.16)),
        ("block", Mesh::cuboid(Vec3::splat(0.24)), Material::matte(vec3(0.62, 0.16, 0.07)), vec3(0.28, 0.22, -0.04)),
        ("gold ball", ball(0.11), gold, vec3(0.28, 0.45, -0.04)),
        ("red ball", ball(0.1), glazed(vec3(0.65, 0.02, 0.02)), vec3(-0.02, 0.2, 0.3)),
        ("pearl", ball(0.06), glazed(Vec3::splat(0.85)), vec3(-0.33, 0.16, 0.26)),
    ];
    let mut scene = Scene::new();
    for (name, mesh, material, position) in things {
        let shape = Object::shape(scene.add_mesh(mesh)?, scene.add_material(material));
        scene.add(shape.named(name).at(position));
    }
    let camera = Camera::looking_at(vec3(0.75, 1.15, 2.25), vec3(0.03, 0.25, 0.0)).with_fov(30.0);
    scene.add(Object::new(Content::Camera(camera.projection)).at(camera.world_from_view));
    light_by_afternoon(&mut scene);
    Ok(scene)
}

/// A low, warm sun, and a sky with sunlit sand below its horizon.
pub fn light_by_afternoon(scene: &mut Scene) {
    let [zenith, horizon, sand] = [vec3(3.5, 4.5, 6.5), vec3(10.0, 9.0, 8.0), vec3(8.0, 5.5, 3.2)].map(|k| k * 1e3);
    let nits = |toward: Vec3| horizon.lerp(if toward.y > 0.0 { zenith } else { sand }, toward.y.abs().sqrt());
    scene.set_sky(SkyMap::from_fn([128, 64], nits).into());
    scene.set_sun(Sun { illuminance: vec3(56e3, 48e3, 38e3), ..Sun::new(vec3(-0.6, 0.7, 0.5), 0.0) });
}

fn vase() -> Mesh {
    const HEIGHT: f32 = 0.62;
    const WAVES: f32 = 0.9 * TAU;
    Mesh::grid([64, 48], |uv| {
        let (up, around) = (1.0 - uv.y, Vec2::from_angle(uv.x.fract() * TAU));
        let outward = vec3(around.y, 0.0, around.x);
        let (radius, slope) = (0.125 + 0.07 * (up * WAVES).sin(), 0.07 * WAVES / HEIGHT * (up * WAVES).cos());
        (outward * radius + Vec3::Y * up * HEIGHT, (outward - Vec3::Y * slope).normalize())
    })
}
