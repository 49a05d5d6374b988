//! Plants. Leaves have one face, so their material is thin.

use super::{Solid, Vertex, add_patch, heading, smoothed, turned::add_tube};
use crate::Mesh;
use crate::scene_file::noise::{in_cube, signed};
use fastrand::Rng;
use glam::{Affine3A, FloatExt, Quat, Vec2, Vec3};
use serde::Deserialize;
use std::f32::consts::{PI, TAU};

/// The turn from each leaf or shoot to the next, as a share of a whole turn.
pub const GOLDEN: f32 = 0.381_966;
const BARK: Vec3 = Vec3::new(0.55, 0.38, 0.5);
const STEM_JOINTS: usize = 10;

/// Stems that arch out from the origin and bear leaves.
#[derive(Deserialize)]
pub struct Shoots {
    shoots: u8,
    /// Of the most upright shoot and of the most leaning one.
    length: [f32; 2],
    /// From upright, at the foot: the least and the most.
    lean: [f32; 2],
    /// How much further a shoot has bent by its tip.
    droop: f32,
    /// The angle around +z that they fan over, if not all the way round.
    fan: Option<f32>,
    /// The stem's radius.
    stem: f32,
    /// On each shoot, the last at its tip.
    leaves: u8,
    /// The share of the stem that has none.
    #[serde(default)]
    bare: f32,
    /// The largest leaf's width and length.
    leaf: Vec2,
}

impl Solid for Shoots {
    fn quads(&self) -> f32 {
        40.0 * f32::from(self.shoots) * (1.0 + f32::from(self.leaves))
    }

    fn mesh(&self, rng: &mut Rng) -> Mesh {
        let mut mesh = Mesh::default();
        for shoot in (0..self.shoots).map(f32::from) {
            let bearing = ((shoot * GOLDEN + 0.06 * rng.f32()).fract() - 0.5) * self.fan.map_or(TAU, f32::to_radians);
            let stem = self.stem_path(bearing, (shoot + 0.5) / f32::from(self.shoots));
            let first = mesh.positions.len();
            add_tube(&mut mesh, &stem, [self.stem, self.stem / 2.0], 4);
            // A stem has the colour of a leaf's midrib, gone woody.
            mesh.uvs[0][first..].fill(Vec2::splat(0.5));
            mesh.colors[first..].fill(BARK.extend(1.0));
            for from_tip in (0..self.leaves).map(f32::from) {
                let along = STEM_JOINTS as f32 * 1f32.lerp(self.bare, from_tip / f32::from(self.leaves));
                let joint = (along as usize).min(STEM_JOINTS - 1);
                let (foot, onward) =
                    (stem[joint].lerp(stem[joint + 1], along - joint as f32), heading(&stem, joint + 1));
                let aside =
                    Quat::from_axis_angle(onward, (from_tip * GOLDEN + shoot) * TAU) * onward.any_orthonormal_vector();
                let toward = onward + aside * if from_tip > 0.0 { 1.3 } else { 0.0 } + 0.18 * in_cube(rng);
                let leaf = leaf(self.leaf * (1.0 - 0.3 * rng.f32()), toward.normalize(), rng);
                mesh.append(&leaf, &Affine3A::from_translation(foot));
            }
        }
        mesh
    }
}

impl Shoots {
    /// `outer` runs from 0, for the most upright shoot, to 1.
    fn stem_path(&self, bearing: f32, outer: f32) -> Vec<Vec3> {
        let ([length, lean], swing) =
            ([self.length, self.lean].map(|[a, b]| a.lerp(b, outer)), Quat::from_rotation_y(bearing));
        let mut path = vec![swing * Vec3::Z * 3.0 * self.stem];
        for joint in 0..STEM_JOINTS {
            let (sin, cos) = (lean + self.droop * joint as f32 / STEM_JOINTS as f32).min(176.0).to_radians().sin_cos();
            path.push(path[joint] + swing * Vec3::new(0.0, cos, sin) * length / STEM_JOINTS as f32);
        }
        path
    }
}

/// A blade that faces the sky, folds along its midrib and curls over toward its tip.
fn leaf(size: Vec2, toward: Vec3, rng: &mut Rng) -> Mesh {
    let cells @ [columns, rows] = match size.y {
        0.3.. => [4, 10],
        0.12.. => [2, 7],
        _ => [2, 4],
    };
    let normal = Quat::from_axis_angle(toward, 0.5 * signed(rng)) * Vec3::Y.reject_from(toward).normalize_or(Vec3::Z);
    let (curl, ripple, age) = (0.15 + 0.25 * rng.f32(), rng.f32() * TAU, rng.f32());
    let mut mesh = Mesh::default();
    add_patch(&mut mesh, cells, |column, row| {
        let even = row as f32 / rows as f32;
        let uv = Vec2::new(column as f32 / columns as f32, even.lerp(0.5 - 0.5 * (even * PI).cos(), 0.6));
        let across = (uv.x - 0.5) * size.x * (uv.y.powf(0.85) * PI).sin().max(0.0).powf(0.7);
        let lift = across.abs() * (0.3 + 0.13 * (uv.y * 13.0 + ripple).sin()) - curl * size.y * uv.y * uv.y;
        let position = toward * size.y * uv.y + normal.cross(toward) * across + normal * lift;
        Vertex { position, normal, uv, color: Vec3::ONE.lerp(Vec3::new(0.5, 0.62, 0.7), age) }
    });
    smoothed(mesh)
}
