//! Ground, and a weeping tree.

use super::{Solid, Vertex, add_patch, bearing, sign, smoothed, turned::add_tube};
use crate::Mesh;
use crate::scene_file::noise::{Noise, in_cube, ramp, signed};
use fastrand::Rng;
use glam::{FloatExt, Quat, Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;
use std::f32::consts::TAU;

/// A disc of ground, finest at its middle, and level but for its mounds and hollows.
#[derive(Deserialize)]
pub struct Terrain {
    /// Its radius.
    terrain: f32,
    /// The x and z of each one's middle, its radii along them, and its height, which is negative for a hollow.
    #[serde(default)]
    mounds: Vec<[f32; 5]>,
}

impl Terrain {
    const CELLS: [usize; 2] = [56, 40];
    /// Multiplies the colour of ground that lies in a hollow.
    const MUD: Vec3 = Vec3::new(0.95, 0.5, 0.75);

    fn height(&self, at: Vec2, wander: &[Noise; 2]) -> f32 {
        let of_mound = |&[x, z, radius_x, radius_z, height]: &[f32; 5]| {
            let within = (at - Vec2::new(x, z)) / Vec2::new(radius_x, radius_z).abs().max(Vec2::splat(1e-3));
            let stray = Vec2::from(wander.each_ref().map(|noise| noise.at(within / 4.0 + x + z)));
            height * ramp(1.0, 0.0, (within + 0.12 * stray).length())
        };
        self.mounds.iter().map(of_mound).sum()
    }
}

impl Solid for Terrain {
    fn quads(&self) -> f32 {
        (Self::CELLS[0] * Self::CELLS[1] * (1 + self.mounds.len() / 16)) as f32
    }

    fn mesh(&self, _: &mut Rng) -> Mesh {
        // Things are placed on it by hand, so it must not change with its name.
        let (rng, mut mesh) = (&mut Rng::with_seed(0), Mesh::default());
        let wander = [(); 2].map(|()| Noise::new(rng, [5, 5], 2));
        add_patch(&mut mesh, Self::CELLS, |column, row| {
            let out = row as f32 / Self::CELLS[1] as f32;
            let at = bearing(column, Self::CELLS[0]) * self.terrain * out.lerp(out.powi(3), 0.65);
            let height = self.height(at, &wander);
            let color = Vec3::ONE.lerp(Self::MUD, ramp(-0.02, -0.12, height));
            Vertex { position: Vec3::new(at.x, height, at.y), normal: Vec3::Y, uv: at, color }
        });
        smoothed(mesh)
    }
}

/// The wood of a weeping tree, or the cards that hang from it. The two fit if their sizes and limbs are the same.
#[derive(Deserialize)]
pub struct Weeping {
    /// The crown's radius, and the tree's height.
    weeping: Vec2,
    limbs: u8,
    /// The cards on each limb. With none, it is the wood.
    #[serde(default)]
    strands: u8,
    /// The buttresses that its trunk spreads into at the ground.
    #[serde(default)]
    roots: u8,
}

impl Weeping {
    const JOINTS: usize = 9;
    const CARD_JOINTS: usize = 3;
    const TRUNK_CELLS: [usize; 2] = [25, 18];
    /// The turn from one limb to the next, in radians.
    const GOLDEN_ANGLE: f32 = 2.399_963;

    /// `up` is a share of the tree's height.
    fn trunk(&self, up: f32) -> Vec3 {
        Vec3::new(0.035 * (up * 7.0).sin(), up, 0.025 * (up * 9.0 + 1.0).sin()) * self.weeping.y
    }

    /// Up and out from the trunk, and then over. The lowest reach furthest.
    fn limb(&self, limb: u8) -> Vec<Vec3> {
        let (rng, rank) = (&mut Rng::with_seed(limb.into()), (f32::from(limb) + 0.5) / f32::from(self.limbs));
        let (foot, reach) = (self.trunk(0.3.lerp(0.76, rank)), self.weeping.x * (1.0 - 0.7 * rank * rank));
        let (reach, rise, swerve) = (reach * (1.0 - 0.2 * rng.f32()), 0.24 * self.weeping.y, 0.5 * signed(rng));
        let joint = |joint: usize| {
            let along = joint as f32 / Self::JOINTS as f32;
            let swing = Quat::from_rotation_y(f32::from(limb) * Self::GOLDEN_ANGLE + swerve * along);
            let arch = Vec3::new(0.0, rise * (along * 2.55).sin(), reach * (along * 1.2).sin() / 1.2f32.sin());
            foot + swing * arch + in_cube(rng) * 0.02 * reach * along.sqrt()
        };
        (0..=Self::JOINTS).map(joint).collect()
    }

    /// A trunk that is gnarled, and flares into roots.
    fn rooted_trunk(&self, girth: f32, rng: &mut Rng) -> Mesh {
        let (knots, mut mesh) = (Noise::new(rng, [5, 9], 2), Mesh::default());
        let [columns, rows] = Self::TRUNK_CELLS;
        add_patch(&mut mesh, Self::TRUNK_CELLS, |column, row| {
            let (up, turn) = (0.84 * (1.0 - row as f32 / rows as f32).powi(2) - 0.04, column as f32 / columns as f32);
            let (around, knot) = (bearing(column, columns), knots.at(Vec2::new(turn, up)));
            let buttress = (0.5 + 0.5 * (around.to_angle() * f32::from(self.roots) + 1.5 * knot).cos()).powi(2);
            let flare = (-up / 0.045).exp() * (0.35 + buttress);
            let out = around * girth * (1f32.lerp(0.12, up / 0.8) + flare) * (1.0 + 0.12 * knot);
            let uv = Vec2::new(up * self.weeping.y - flare * girth, turn * TAU * girth);
            Vertex::new(self.trunk(up) + out.extend(0.0).xzy(), Vec3::Y, uv)
        });
        smoothed(mesh)
    }

    fn hang(&self, mesh: &mut Mesh, limb: &[Vec3], rng: &mut Rng) {
        let along = Self::JOINTS as f32 * 0.3.lerp(0.999, rng.f32().sqrt());
        let top = limb[along as usize].lerp(limb[along as usize + 1], along.fract());
        let away = (top.with_y(0.0).normalize_or_zero() * 0.6 + in_cube(rng).with_y(0.0)).normalize_or(Vec3::Z);
        let length = (top.y - 0.16 * self.weeping.y).min(0.5 * self.weeping.y) * (0.5 + 0.5 * rng.f32());
        let (spread, across) = (self.weeping.x * (0.08 + 0.16 * rng.f32()), Quat::from_rotation_y(signed(rng)) * away);
        let (across, color) = (Vec3::Y.cross(across) * 0.065 * self.weeping.x, Vec3::splat(1.0 - 0.12 * rng.f32()));
        add_patch(mesh, [1, Self::CARD_JOINTS], |column, row| {
            let down = (row as f32 / Self::CARD_JOINTS as f32).powf(1.5);
            let fall = Vec3::Y * (0.02 * self.weeping.y - length * down.powf(1.2));
            let position = top + away * spread * down.powf(0.4) + fall + across * sign(column);
            Vertex { position, normal: away, uv: Vec2::new(column as f32, down), color }
        });
    }
}

impl Solid for Weeping {
    fn quads(&self) -> f32 {
        f32::from(self.limbs) * (70.0 + 3.0 * f32::from(self.strands)) + 450.0
    }

    fn mesh(&self, rng: &mut Rng) -> Mesh {
        let (mut mesh, girth) = (Mesh::default(), 0.04 * self.weeping.y);
        if self.strands == 0 && self.roots > 0 {
            mesh = self.rooted_trunk(girth, rng);
        } else if self.strands == 0 {
            let trunk = Vec::from_iter((-1..=16).map(|joint| self.trunk(joint as f32 / 20.0)));
            add_tube(&mut mesh, &trunk, [girth, girth / 6.0], 10);
        }
        for limb in (0..self.limbs).map(|limb| self.limb(limb)) {
            match self.strands {
                0 => add_tube(&mut mesh, &limb, [girth * 0.4 * (1.0 - limb[0].y / self.weeping.y), girth / 30.0], 5),
                strands => (0..strands).for_each(|_| self.hang(&mut mesh, &limb, rng)),
            }
        }
        if self.strands == 0 { mesh } else { smoothed(mesh) }
    }
}
