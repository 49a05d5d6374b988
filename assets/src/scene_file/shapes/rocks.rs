//! Rocks, from pebbles to crags.

use super::{Solid, Vertex, add_patch, bearing, smoothed};
use crate::Mesh;
use crate::scene_file::noise::{Noise, in_cube, ramp};
use fastrand::Rng;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;
use std::f32::consts::PI;

/// A rock around its origin, so that half of it is in the ground.
#[derive(Deserialize)]
pub struct Boulder {
    boulder: Vec3,
    /// The share of its upper half that is worn off, as on a stepping stone.
    #[serde(default)]
    worn: f32,
    sides: Option<usize>,
    /// From rounded by water to freshly split, with ledges, and dark at its foot.
    #[serde(default)]
    rough: f32,
    /// How much of it is green.
    #[serde(default)]
    moss: f32,
}

/// A plane along which a rock has split: its normal, and how far out it is in the unit ball.
type Face = (Vec3, f32);

impl Boulder {
    const FACES: usize = 14;
    /// These multiply its colour.
    const MOSS: Vec3 = Vec3::new(0.36, 0.52, 0.13);
    const DAMP: Vec3 = Vec3::new(0.4, 0.38, 0.32);

    fn cells(&self) -> [usize; 2] {
        let sides = self.sides.unwrap_or(14);
        [sides, sides / 2 + 1]
    }

    /// A point of the unit ball, once it is drawn in to the faces.
    fn cleft(&self, faces: &[Face], toward: Vec3) -> Vec3 {
        let cut = |at: Vec3, &(normal, reach): &Face| {
            let reach = reach.lerp(reach * reach, self.rough);
            at * (reach / at.dot(normal).max(reach))
        };
        faces.iter().fold(toward, cut) * (1.0 + 0.35 * self.rough)
    }
}

impl Solid for Boulder {
    fn quads(&self) -> f32 {
        self.cells().iter().product::<usize>() as f32
    }

    fn mesh(&self, rng: &mut Rng) -> Mesh {
        let cleave = |rng: &mut Rng| (in_cube(rng).normalize_or(Vec3::X), 0.58 + 0.3 * rng.f32());
        let faces = [(); Self::FACES].map(|()| cleave(rng));
        let (shift, shade, mut mesh) = (in_cube(rng).xy() * 9.0, 1.0 - 0.3 * rng.f32(), Mesh::default());
        let (lumps, cells @ [columns, rows]) = (Noise::new(&mut rng.clone(), [5, 5], 2), self.cells());
        let point = |column: usize, row: usize| {
            let (out, up) = (PI * row as f32 / rows as f32).sin_cos();
            let around = bearing(column, columns) * out.max(0.0);
            let unit = self.cleft(&faces, Vec3::new(around.x, up, around.y));
            // The strata dip a little.
            let ledge = lumps.at(Vec2::new(0.07 * unit.z, 0.8 * unit.y + 0.25 * unit.x));
            let lump = lumps.at(0.4 * unit.xz() + 0.2 * unit.y);
            let unit = unit * (1.0 + self.rough * (0.08 * ramp(-0.3, 0.3, ledge) - 0.04 + 0.05 * lump));
            let top = (1.0 - self.worn) * (1.0 + 0.1 * self.rough * lump);
            let position = if self.worn > 0.0 { unit.with_y(unit.y.min(top)) } else { unit } * self.boulder / 2.0;
            // Its sides are unfolded outward, so that the texture does not streak down them.
            let uv = position.xz() + around.normalize_or_zero() * (1.0 - up) * self.boulder.y / 3.0 + shift;
            let damp = Vec3::ONE.lerp(Self::DAMP, self.rough * ramp(0.4, 0.0, unit.y / top));
            let moss = Vec3::ONE.lerp(Self::MOSS, ramp(1.0, 0.6, 1.0 - 2.0 * self.moss + (lump + 1.0).max(0.0)));
            (Vertex { position, normal: Vec3::Y, uv, color: shade * damp * moss }, self.worn > 0.0 && unit.y > top)
        };
        let meridian = |column| unfolded((0..=rows).map(|row| point(column, row)).collect());
        let meridians = Vec::from_iter((0..=columns).map(meridian));
        add_patch(&mut mesh, cells, |column, row| meridians[column][row]);
        smoothed(mesh)
    }
}

/// Takes points from the top down, and whether each was pressed flat. An overhang that is pressed flat would lie
/// face down, so its points are drawn in.
fn unfolded(mut meridian: Vec<(Vertex, bool)>) -> Vec<Vertex> {
    for row in (1..meridian.len() - 1).rev() {
        let [(inner, is_flat), (outer, is_outer_flat)] = [meridian[row], meridian[row + 1]];
        let [reach, outer_reach] = [inner, outer].map(|vertex| vertex.position.xz().length());
        // At its own height, it must stay inside the line from the origin through the next point.
        let room = match outer.position.y {
            height if height > 0.0 => outer_reach * inner.position.y / height,
            _ if is_outer_flat => outer_reach,
            _ => f32::INFINITY,
        };
        if is_flat && reach >= room {
            let share = room / reach * row as f32 / (row + 1) as f32;
            meridian[row].0.position *= Vec3::new(share, 1.0, share);
        }
    }
    meridian.into_iter().map(|(vertex, _)| vertex).collect()
}
