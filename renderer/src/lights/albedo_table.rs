//! How much of an even light the lobes of `brdf.wgsl` return, by the root of the view's cosine and by roughness.

use crate::{
    Gpu,
    gpu::{LIGHT, half_floats},
};
use glam::{Vec2, Vec3, Vec4};
use std::f32::consts::TAU;

const SIDE: u32 = 32;
const SAMPLES: u32 = 128;

pub fn create(gpu: &Gpu) -> wgpu::TextureView {
    // Points spread evenly over a hemisphere's height and turn, as a Fibonacci lattice.
    let lattice: Vec<_> = (0..SAMPLES)
        .map(|i| ((i as f32 + 0.5) / SAMPLES as f32, Vec2::from_angle(i as f32 * 0.618_034 * TAU)))
        .collect();
    let texel = |index: u32| {
        let [cosine, roughness] = [index % SIDE, index / SIDE].map(|step| step as f32 / (SIDE - 1) as f32);
        let cosine = (cosine * cosine).max(1e-3);
        let eye = Vec3::new((1.0 - cosine * cosine).sqrt(), 0.0, cosine);
        let sample = |&point| ggx(eye, roughness * roughness, point).extend(sheen(eye, roughness, point));
        (lattice.iter().map(sample).sum::<Vec3>() / SAMPLES as f32).min(Vec3::ONE).extend(0.0)
    };
    let table = gpu.table("albedos", [SIDE, SIDE, 1], LIGHT, wgpu::TextureViewDimension::D2);
    gpu.write_texels(&table, 0, [0; 3], [SIDE, SIDE, 1], &half_floats((0..SIDE * SIDE).map::<Vec4, _>(texel)));
    table
}

fn on_sphere(z: f32, turn: Vec2) -> Vec3 {
    (turn * (1.0 - z * z).max(0.0).sqrt()).extend(z)
}

/// One sample of the visible normals (Dupuy and Benyoub 2023), split between Fresnel's two ends.
fn ggx(eye: Vec3, alpha: f32, (height, turn): (f32, Vec2)) -> Vec2 {
    let stretch = Vec3::new(alpha, alpha, 1.0);
    let stretched = (eye * stretch).normalize();
    let halfway = ((on_sphere(height * (1.0 + stretched.z) - stretched.z, turn) + stretched) * stretch).normalize();
    let light = (-eye).reflect(halfway);
    if light.z <= 0.0 {
        return Vec2::ZERO;
    }
    let smith = |cosine: f32| (1.0 + alpha * alpha * (1.0 / (cosine * cosine) - 1.0)).sqrt();
    let unmasked = (1.0 + smith(eye.z)) / (smith(eye.z) + smith(light.z));
    let schlick = (1.0 - eye.dot(halfway)).powi(5);
    Vec2::new(1.0 - schlick, schlick) * unmasked
}

/// One uniform sample of the hemisphere.
fn sheen(eye: Vec3, roughness: f32, (height, turn): (f32, Vec2)) -> f32 {
    let (light, sharpness) = (on_sphere(height, turn), 1.0 / (roughness * roughness).max(0.01));
    let fibres = (2.0 + sharpness) * (1.0 - (eye + light).normalize().z.powi(2)).max(0.0).powf(sharpness / 2.0);
    fibres * light.z * 0.25 / (eye.z + light.z - eye.z * light.z)
}
