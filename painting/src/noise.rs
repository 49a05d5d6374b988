//! Value noise from 0 to 1, with features about one unit wide. It uses only exact arithmetic, so strokes replay alike
//! on every platform.

use glam::{UVec4, Vec2, Vec3, Vec4};

const PRIMES: [u32; 3] = [0x8da6_b343, 0xd816_3841, 0xcb1a_b31f];

pub(crate) fn smoothstep(value: f32) -> f32 {
    let value = value.clamp(0.0, 1.0);
    value * value * (3.0 - 2.0 * value)
}

/// A coordinate's cell, scrambled, then the next cell, and the eased way from one to the other.
fn cell(at: f32, axis: usize) -> (u32, u32, f32) {
    let whole = at as i64 - i64::from(at < 0.0 && at > -1e18);
    let first = (whole as u32).wrapping_mul(PRIMES[axis]);
    (first, first.wrapping_add(PRIMES[axis]), smoothstep(at - whole as f32))
}

/// Blends the four corners of a square.
fn square(at: Vec2, corners: impl Fn(UVec4) -> Vec4) -> f32 {
    let ((left, right, x), (top, bottom, y)) = (cell(at.x, 0), cell(at.y, 1));
    let keys = UVec4::new(left ^ top, right ^ top, left ^ bottom, right ^ bottom);
    corners(keys).dot(Vec4::new(1.0 - x, x, 1.0 - x, x) * Vec4::new(1.0 - y, 1.0 - y, y, y))
}

fn random(keys: UVec4) -> Vec4 {
    let stir = |keys: UVec4, factor: u32| (keys ^ (keys >> 15_u32)).wrapping_mul(UVec4::splat(factor));
    (stir(stir(keys, 0x2c1b_3c6d), 0x297a_2d39) >> 8_u32).as_ivec4().as_vec4() * (1.0 / (1 << 24) as f32)
}

pub(crate) fn flat(at: Vec2, seed: u32) -> f32 {
    square(at, |keys| random(keys ^ seed))
}

pub(crate) fn solid(at: Vec3, seed: u32) -> f32 {
    // Turned, so that the lattice lines up with no wall.
    let turned = Vec3::new(
        0.67 * at.x + 0.52 * at.y - 0.53 * at.z,
        -0.33 * at.x + 0.85 * at.y + 0.41 * at.z,
        0.66 * at.x - 0.10 * at.y + 0.74 * at.z,
    );
    let (near, far, z) = cell(turned.z, 2);
    square(turned.truncate(), |keys| random(keys ^ near ^ seed).lerp(random(keys ^ far ^ seed), z))
}
