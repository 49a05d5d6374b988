//! The palette's wood and its paint. It lies in the xy plane and faces +z; lengths are in metres.

use crate::presence::kit::{joined, srgb, turned};
use glam::{Affine3A, FloatExt, Vec2, Vec3, Vec4};
use moodroom_assets::{Image, Mesh, srgb8_from_linear};
use std::f32::consts::{FRAC_PI_2, TAU};

pub const HALF_SIZE: Vec2 = Vec2::new(0.195, 0.148);
pub const HOLE: Vec2 = Vec2::new(0.0, -0.098);
const HOLE_RADIUS: f32 = 0.018;
const THICKNESS: f32 = 0.006;
const BEVEL: f32 = 0.002;
const GRAIN_TEXELS: u32 = 384;
/// The way to the lamp that it is shown under, and the share of the light that comes from all round.
const LAMP: Vec3 = Vec3::new(-0.4, 0.5, 0.768);
const AMBIENT: f32 = 0.3;

/// With a light of its own in its colours. The room's would bleach it in a sunbeam and hide it by night.
fn shaded(mesh: Mesh, color: Vec3, gloss: f32) -> Mesh {
    let halfway = (LAMP + Vec3::Z).normalize();
    let shade = |normal: &Vec3| {
        let diffuse = (AMBIENT + (1.0 - AMBIENT) * normal.dot(LAMP).max(0.0) / LAMP.z).min(1.0);
        (color * diffuse).lerp(Vec3::ONE, gloss * normal.dot(halfway).max(0.0).powi(90)).extend(1.0)
    };
    Mesh { colors: mesh.normals.iter().map(shade).collect(), ..mesh }
}

/// An oval, a little full in the corners, that is drawn in where the wrist is.
fn outline(angle: f32) -> Vec2 {
    let way = Vec2::from_angle(angle);
    let fullness = 1.0 + 0.045 * (2.0 * angle).sin().powi(2);
    let waist = 0.09 * (-(way.angle_to(Vec2::NEG_Y) / 0.3).powi(2)).exp();
    way * HALF_SIZE * (fullness - waist)
}

/// A band from the thumb's hole out to the edge, round that, and back underneath.
pub fn board() -> Mesh {
    // How far out from the hole to the edge, how many bevels further, the height, and the normal outward and up.
    const SECTION: [(f32, f32, f32, [f32; 2]); 7] = [
        (0.0, 0.0, -THICKNESS, [-1.0, 0.0]),
        (0.0, 0.0, -BEVEL, [-1.0, 0.0]),
        (0.0, 1.0, 0.0, [0.0, 1.0]),
        (1.0, -1.0, 0.0, [0.0, 1.0]),
        (1.0, 0.0, -BEVEL, [1.0, 0.0]),
        (1.0, -1.0, -THICKNESS, [0.0, -1.0]),
        (0.0, 0.0, -THICKNESS, [0.0, -1.0]),
    ];
    let rows = SECTION.len() as u32 - 1;
    let mut mesh = Mesh::grid([160, rows], |uv| {
        let (share, bevels, height, [outward, up]) = SECTION[(uv.y * rows as f32).round() as usize];
        let (way, reach) = (outline(uv.x.fract() * TAU) - HOLE).normalize_and_length();
        ((HOLE + way * (HOLE_RADIUS.lerp(reach, share) + bevels * BEVEL)).extend(height), (way * outward).extend(up))
    });
    mesh.uvs[0] = mesh.positions.iter().map(|at| at.truncate() / HALF_SIZE / 2.2 + 0.5).collect();
    shaded(mesh, Vec3::ONE, 0.0)
}

/// Walnut, cut along the grain.
pub fn grain() -> Image {
    let (pale, dark) = (srgb(0xa0703f), srgb(0x684122));
    let mut random = fastrand::Rng::with_seed(7);
    let fibres = Vec::from_iter((0..2 * GRAIN_TEXELS).map(|_| random.f32()));
    Image::from_fn([GRAIN_TEXELS; 2], |x, y| {
        let at = Vec2::new(x as f32, y as f32) / GRAIN_TEXELS as f32;
        let across = at.y + 0.1 + 0.12 * at.x + 0.025 * (5.0 * at.x + 6.0 * at.y).sin() + 0.008 * (13.0 * at.x).sin();
        let ring = (0.5 + 0.5 * (across * 58.0 + 2.0 * (across * 17.0).sin()).sin()).powi(3);
        let row = across * GRAIN_TEXELS as f32;
        let fibre = fibres[row as usize].lerp(fibres[row as usize + 1], row.fract());
        let [red, green, blue] = pale.lerp(dark, 0.45 * ring + 0.4 * fibre).to_array().map(srgb8_from_linear);
        [red, green, blue, u8::MAX]
    })
}

/// Paint as it comes from the tube: a mound of radius 1, with a swirl. No two `seed`s give the same.
pub fn dollop(seed: usize, color: Vec3) -> Mesh {
    let phase = seed as f32 * 2.4;
    let point = |around: f32, out: f32| {
        let angle = around * TAU + phase;
        let lobes = 1.0 + out * (0.07 * (2.0 * angle + phase).sin() + 0.05 * (3.0 * angle - phase).sin());
        let swirl = 0.075 * (out * 13.0 + angle).sin() * (4.0 * out * (1.0 - out));
        let height = 0.45 * (1.0 - out * out).max(0.0).sqrt() + 0.25 * (-out * out * 14.0).exp() + swirl;
        (Vec2::from_angle(around * TAU) * out * lobes).extend(height)
    };
    let mound = Mesh::grid([36, 22], |uv| {
        const STEP: f32 = 0.01;
        let (around, out) = (uv.x.fract(), (uv.y * FRAC_PI_2).sin());
        let inner = out.clamp(2.0 * STEP, 1.0 - STEP);
        let outward = point(around, inner + STEP) - point(around, inner - STEP);
        let normal = outward.cross(point(around + STEP, inner) - point(around - STEP, inner));
        (point(around, out), normal.normalize_or(Vec3::Z))
    });
    shaded(mound, color, 0.45)
}

/// One dollop for each place, radius and colour.
pub fn dollops(all: impl Iterator<Item = (Vec2, f32, Vec3)>) -> Mesh {
    joined(all.enumerate().map(|(seed, (at, radius, color))| {
        let place = Affine3A::from_translation(at.extend(0.0)) * Affine3A::from_scale(Vec3::splat(radius));
        (dollop(seed, color), place)
    }))
}

/// A ring of radius 1, to mark what is chosen.
pub fn ring() -> Mesh {
    let section =
        [(0.9, 0.0), (0.93, 0.07), (1.0, 0.07), (1.03, 0.0)].map(|(radius, height)| (radius, height, Vec4::ONE));
    joined([(turned(&section), Affine3A::from_rotation_x(FRAC_PI_2))])
}
