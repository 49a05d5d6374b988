//! Crowns of trees and tufts of reeds, in few triangles. They have one face, so their material is thin.

use super::{Solid, Vertex, add_patch, foliage::GOLDEN, sign};
use crate::Mesh;
use crate::scene_file::noise::{in_cube, ramp, signed};
use fastrand::Rng;
use glam::{FloatExt, Quat, Vec2, Vec3};
use serde::Deserialize;
use std::f32::consts::TAU;

/// A tree's crown or a bush: sprays of leaves in an ellipsoid around the origin.
#[derive(Deserialize)]
pub struct Crown {
    crown: Vec3,
    sprays: u16,
    /// The side of each.
    spray: f32,
    /// The boughs that they gather into. Each is shaded as a ball, and darker below and within.
    #[serde(default)]
    lobes: u8,
    /// How much it narrows toward its top: 1 for a fir.
    #[serde(default)]
    peak: f32,
}

impl Crown {
    /// A bough's middle and its radius, in the unit ball.
    fn lobe(&self, lobe: u8, rng: &mut Rng) -> (Vec3, f32) {
        let rank = (f32::from(lobe) + 0.5) / f32::from(self.lobes);
        let radius = (1.3 / f32::from(self.lobes).sqrt()).min(0.8) * (0.75 + 0.45 * rng.f32());
        let up = 1.0 - 1.7 * rank;
        let around = Vec2::from_angle((f32::from(lobe) * GOLDEN + 0.1 * rng.f32()) * TAU) * (1.0 - up * up).sqrt();
        (Vec3::new(around.x, up, around.y) * (1.0 - radius).max(0.0) * (0.85 + 0.35 * rng.f32()), radius)
    }

    /// From the unit ball to the crown's own space.
    fn stretched(&self, unit: Vec3) -> Vec3 {
        let narrowed = 1f32.lerp((0.72 - 0.68 * unit.y).max(0.0), self.peak);
        unit * Vec3::new(narrowed, 1.0, narrowed) * self.crown / 2.0
    }
}

impl Solid for Crown {
    fn quads(&self) -> f32 {
        f32::from(self.sprays) + f32::from(self.lobes)
    }

    fn mesh(&self, rng: &mut Rng) -> Mesh {
        let (lobes, mut mesh) = (Vec::from_iter((0..self.lobes).map(|lobe| self.lobe(lobe, rng))), Mesh::default());
        for spray in 0..usize::from(self.sprays) {
            let lobe = lobes.get(spray % lobes.len().max(1));
            let (centre, radius) = lobe.copied().unwrap_or((Vec3::ZERO, 1.0));
            let outward = (in_cube(rng) + 0.7 * centre).normalize_or(Vec3::Y);
            let unit = centre + outward * radius * (1.0 - 0.55 * rng.f32().powi(2));
            let facing = (outward + Vec3::Y * 0.4 + in_cube(rng) * 0.8).normalize_or(Vec3::Y);
            let down = facing.cross(in_cube(rng)).normalize_or(facing.any_orthonormal_vector());
            let (shade, side) = (1.0 - 0.3 * rng.f32(), self.spray * (1.0 - 0.6 * self.peak * ramp(-0.5, 1.0, unit.y)));
            add_patch(&mut mesh, [1, 1], |column, row| {
                let corner = (facing.cross(down) * sign(column) + down * sign(row)) * side / 2.0;
                let (normal, shade) = lobe.map_or((facing, shade), |_| {
                    let unit = unit + corner / self.crown;
                    let of_lobe = (unit - centre).normalize_or(Vec3::Y);
                    let openness = ramp(-0.9, 0.7, 0.6 * of_lobe.y + 0.5 * unit.y) * ramp(0.1, 0.85, unit.length());
                    ((of_lobe + unit).normalize_or(Vec3::Y), shade * 0.3.lerp(1.0, openness))
                });
                let (position, uv) = (self.stretched(unit) + corner, Vec2::new(column as f32, row as f32));
                Vertex { position, normal, uv, color: Vec3::splat(shade) }
            });
        }
        mesh
    }
}

/// Long, narrow leaves that spring from the ground: reeds, irises or a tussock.
#[derive(Deserialize)]
pub struct Tuft {
    /// The radius that they root in, and the longest one's length.
    tuft: Vec2,
    blades: u16,
    width: f32,
    /// Degrees from upright at the tip of the outermost.
    droop: f32,
}

impl Tuft {
    /// A blade's width at each joint, as a share of its widest.
    const WIDTHS: [f32; 5] = [0.7, 1.0, 0.9, 0.6, 0.0];
}

impl Solid for Tuft {
    fn quads(&self) -> f32 {
        f32::from(self.blades) * Self::WIDTHS.len() as f32
    }

    fn mesh(&self, rng: &mut Rng) -> Mesh {
        let (rows, mut mesh) = (Self::WIDTHS.len() - 1, Mesh::default());
        for blade in (0..self.blades).map(f32::from) {
            let outer = ((blade + 0.5) / f32::from(self.blades)).sqrt();
            let swing = Quat::from_rotation_y((blade * GOLDEN + 0.2 * rng.f32()) * TAU);
            let (length, droop) =
                (self.tuft.y * (1.0 - 0.45 * rng.f32()), self.droop * outer * (0.4 + 0.6 * rng.f32()));
            let (across, tint) = (Quat::from_rotation_y(signed(rng)) * Vec3::X, rng.f32());
            let step = |joint: usize| {
                let lean = droop.to_radians() * 0.2.lerp(1.0, ((joint + 1) as f32 / rows as f32).powi(2));
                Vec3::new(0.0, lean.cos(), lean.sin()) * length / rows as f32
            };
            add_patch(&mut mesh, [1, rows], |column, row| {
                let (joint, up) = (rows - row, 1.0 - row as f32 / rows as f32);
                let spine = Vec3::Z * self.tuft.x * outer + (0..joint).map(step).sum::<Vec3>();
                let position = swing * (spine + across * sign(column) * Self::WIDTHS[joint] * self.width / 2.0);
                let normal = swing * across.cross(step(joint)).normalize_or(Vec3::Z);
                let color = Vec3::new(1.0 - 0.4 * tint, 1.0 - 0.25 * tint, 0.9) * 0.25.lerp(1.0, up);
                Vertex { position, normal, uv: Vec2::new(column as f32, up), color }
            });
        }
        mesh
    }
}
