//! Upholstery and cloth.

use super::{Side, Solid, Vertex, add_patch, distances, heading, rounded, smoothed};
use crate::Mesh;
use crate::scene_file::noise::Noise;
use fastrand::Rng;
use glam::{Affine3A, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use serde::Deserialize;
use std::f32::consts::{FRAC_PI_2, TAU};

/// A stuffed box.
#[derive(Deserialize)]
pub struct Cushion {
    cushion: Vec3,
    /// The radius of its edges.
    round: f32,
    /// How far the middles of its sides bulge, along each axis.
    #[serde(default)]
    puff: Vec3,
}

impl Solid for Cushion {
    fn quads(&self) -> f32 {
        384.0
    }

    fn mesh(&self, rng: &mut Rng) -> Mesh {
        /// Across a side: the share of the flat part, and the share of the rounding beyond it.
        const LINES: [(f32, f32); 9] =
            [(-1., -1.), (-1., -0.41), (-1., 0.), (-0.6, 0.), (0., 0.), (0.6, 0.), (1., 0.), (1., 0.41), (1., 1.)];
        let (mut mesh, lumps, half) = (Mesh::default(), Noise::new(rng, [5, 5], 1), self.cushion / 2.0);
        for [normal, right, down] in Side::ALL.map(Side::axes) {
            add_patch(&mut mesh, [LINES.len() - 1; 2], |column, row| {
                let core = (normal + right * LINES[column].0 + down * LINES[row].0) * (half - self.round);
                let outward = normal + right * LINES[column].1 + down * LINES[row].1;
                let plain = core + outward.normalize() * self.round;
                let slack = 1.0 - (plain / half) * (plain / half);
                let lump = 1.0 + 0.4 * lumps.at(plain.xz() + plain.y);
                let position = plain + plain / half * self.puff * slack.yzx() * slack.zxy() * lump;
                let unrolled = core + outward * self.round * 0.8;
                Vertex::new(position + Vec3::Y * half.y, normal, Vec2::new(unrolled.dot(right), unrolled.dot(down)))
            });
        }
        smoothed(mesh)
    }
}

/// Two squares of cloth, sewn together and stuffed. It stands on its seam and faces +z.
#[derive(Deserialize)]
pub struct Pillow {
    pillow: Vec3,
}

impl Solid for Pillow {
    fn quads(&self) -> f32 {
        392.0
    }

    fn mesh(&self, rng: &mut Rng) -> Mesh {
        const CELLS: usize = 14;
        let (mut front, creases, half) = (Mesh::default(), Noise::new(rng, [7, 5], 2), self.pillow / 2.0);
        // Lines crowd toward the seam, where it curves most.
        let line = |index: usize| ((2.0 * index as f32 / CELLS as f32 - 1.0) * FRAC_PI_2).sin();
        add_patch(&mut front, [CELLS; 2], |column, row| {
            let at = Vec2::new(line(column), -line(row));
            let (slack, crease) = ((1.0 - at * at).max(Vec2::ZERO), creases.at(at * 0.4));
            let fullness = slack.element_product().powf(0.45);
            // The stuffing draws the sides in, and leaves the corners as ears.
            let outline = at * (1.0 - 0.09 * slack.yx() + 0.015 * crease);
            let depth = fullness * (1.0 + 0.3 * crease * (1.1 - fullness));
            Vertex::new((outline.extend(depth) + Vec3::Y) * half, Vec3::Z, at * half.xy())
        });
        // A triangle with every corner on the seam would lie on its own reflection.
        let is_stuffed = |corners: &&[u32; 3]| corners.iter().any(|&index| front.positions[index as usize].z > 0.0);
        front.indices = front.triangles().iter().filter(is_stuffed).flatten().copied().collect();
        let mut mesh = front.clone();
        mesh.append(&front, &Affine3A::from_scale(Vec3::new(1.0, 1.0, -1.0)));
        smoothed(mesh)
    }
}

/// A length of cloth in folds, laid along a path and spread along x. It has one face, so its material is thin.
#[derive(Deserialize)]
pub struct Cloth {
    /// Toward +z where its face is up, and downward where its face is toward +z.
    cloth: Vec<Vec3>,
    width: f32,
    folds: u8,
    /// How far the folds stand out.
    depth: f32,
}

impl Solid for Cloth {
    fn quads(&self) -> f32 {
        24.0 * f32::from(self.folds) * self.cloth.len() as f32
    }

    fn mesh(&self, rng: &mut Rng) -> Mesh {
        let (mut mesh, wander, path) = (Mesh::default(), Noise::new(rng, [4, 3], 1), rounded(&self.cloth, 2));
        let (walked, columns) = (distances(&path), 6 * usize::from(self.folds));
        add_patch(&mut mesh, [columns, path.len() - 1], |column, row| {
            let across = column as f32 / columns as f32;
            let drift = wander.at(Vec2::new(across * 0.8, walked[row] * 0.6));
            let fold = 0.5 + 0.5 * ((across * f32::from(self.folds) + 0.8 * drift) * TAU).sin();
            let (normal, x) = (heading(&path, row).cross(Vec3::X), (across - 0.5 + 0.05 * drift) * self.width);
            let position = path[row] + Vec3::X * x + normal * self.depth * fold * (0.7 + 0.5 * drift);
            Vertex::new(position, normal, Vec2::new(x, walked[row]))
        });
        smoothed(mesh)
    }
}
