//! A flanged bearing, in millimetres.

use crate::kit::turned;
use anyhow::Result;
use moodroom_renderer::{
    assets::{Material, Mesh, Object, Scene},
    glam::{Affine3A, Quat, Vec3, vec3},
};
use std::f32::consts::TAU;

#[rustfmt::skip]
const HOUSING: &[[f32; 2]] = &[
    [22., 52.], [31., 52.], [34., 49.], [34., 18.], [40., 12.], [68., 12.], [70., 10.], [70., 0.], [28., 0.], [28., 8.],
    [22., 8.], [22., 52.],
];
const BUSH: &[[f32; 2]] = &[[14., 58.], [28., 58.], [28., 52.], [22., 52.], [22., 8.], [14., 8.], [14., 58.]];
#[rustfmt::skip]
const SHAFT: &[[f32; 2]] = &[
    [5., 96.], [9., 96.], [11., 94.], [11., 74.], [20., 74.], [22., 72.], [22., 62.], [14., 62.], [14., 6.], [24., 6.],
    [24., 1.], [5., 1.], [5., 96.],
];
const WASHER: &[[f32; 2]] = &[[0., 14.], [10.5, 14.], [10.5, 12.], [0., 12.]];
const HEAD: &[[f32; 2]] = &[[0., 20.], [8.5, 20.], [8.5, 14.], [0., 14.]];
const BOLT_CIRCLE: f32 = 55.0;

pub fn bearing() -> Result<Scene> {
    let mut scene = Scene::new();
    let mut add = |name: &str, mesh, color, position| -> Result<()> {
        let finish = Material { metallic: 0.3, roughness: 0.45, ..Material::matte(color) };
        let shape = Object::shape(scene.add_mesh(mesh)?, scene.add_material(finish));
        scene.add(shape.named(name).at(Affine3A::from_scale(Vec3::splat(1e-3)) * Affine3A::from_translation(position)));
        Ok(())
    };
    add("housing", turned(HOUSING, 96), vec3(0.16, 0.34, 0.55), Vec3::ZERO)?;
    add("bush", turned(BUSH, 96), vec3(0.8, 0.55, 0.12), Vec3::ZERO)?;
    add("shaft", turned(SHAFT, 96), vec3(0.62, 0.64, 0.67), Vec3::ZERO)?;
    for number in 1..=6 {
        let position = Quat::from_rotation_y(number as f32 * TAU / 6.0) * Vec3::Z * BOLT_CIRCLE;
        let flat_sided = Mesh { normals: Vec::new(), ..turned(HEAD, 6) };
        add(&format!("washer {number}"), turned(WASHER, 48), Vec3::splat(0.6), position)?;
        add(&format!("bolt {number}"), flat_sided, Vec3::splat(0.3), position)?;
    }
    Ok(scene)
}
