//! Meshes as a lathe makes them.

use moodroom_renderer::{
    assets::Mesh,
    glam::{Affine3A, Vec2, Vec3},
};
use std::f32::consts::TAU;

/// Turns a profile of (radius, height) about the y axis. It runs outward along the top, down, and back in.
pub fn turned(profile: &[[f32; 2]], sectors: u32) -> Mesh {
    let mut mesh = Mesh::default();
    for &[from, to] in profile.array_windows() {
        let (from, to) = (Vec2::from(from), Vec2::from(to));
        let band = Mesh::grid([sectors, 1], |uv| {
            let (sin, cos) = (uv.x.fract() * TAU).sin_cos();
            let around = |point: Vec2| Vec3::new(point.x * sin, point.y, point.x * cos);
            (around(if uv.y == 0.0 { from } else { to }), around((to - from).normalize().perp()))
        });
        mesh.append(&band, &Affine3A::IDENTITY);
    }
    mesh
}
