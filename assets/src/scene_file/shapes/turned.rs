//! Round things.

use super::{Solid, Vertex, add_patch, distances, heading, rounded};
use crate::Mesh;
use fastrand::Rng;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};
use serde::Deserialize;
use std::f32::consts::TAU;

/// A profile turned about the y axis.
#[derive(Deserialize)]
pub struct Lathe {
    /// Radius and height, anticlockwise: out along the bottom, up the outside, and down any inside.
    lathe: Vec<Vec2>,
    sides: Option<usize>,
    /// Scales its depth, for what is oval.
    flatten: Option<f32>,
    /// The degrees that it goes round, if it has a notch.
    arc: Option<f32>,
}

impl Lathe {
    fn widest(&self) -> f32 {
        self.lathe.iter().map(|point| point.x).fold(0.0, f32::max)
    }

    fn sides(&self) -> usize {
        self.sides.unwrap_or((self.widest().sqrt() * 70.0).clamp(8.0, 40.0) as usize)
    }
}

impl Solid for Lathe {
    fn quads(&self) -> f32 {
        (self.sides() * (self.lathe.len() - 1)) as f32
    }

    fn mesh(&self, _: &mut Rng) -> Mesh {
        /// The cosine of the angle past which a corner of the profile is sharp.
        const CREASE: f32 = 0.64;
        let (widest, sides) = (self.widest(), self.sides());
        let normals: Vec<_> = self.lathe.windows(2).map(|ends| (ends[0] - ends[1]).perp().normalize()).collect();
        let mut round = Mesh::default();
        for (band, &own) in normals.iter().enumerate() {
            add_patch(&mut round, [sides, 1], |column, row| {
                let neighbour = normals.get(if row == 0 { band + 1 } else { band.wrapping_sub(1) });
                let normal = neighbour.filter(|other| other.dot(own) > CREASE).map_or(own, |other| own + other);
                let of_arc = |arc: f32| (arc.to_radians() * column as f32 / sides as f32).sin_cos();
                let (sin, cos) = self.arc.map_or_else(|| around(column, sides), of_arc);
                let swing = |point: Vec2| Vec3::new(point.x * sin, point.y, point.x * cos);
                let position = swing(self.lathe[band + 1 - row]);
                let upright = Vec2::new(position.y, column as f32 / sides as f32 * TAU * widest);
                Vertex::new(
                    position,
                    swing(normal.normalize()),
                    if own.y.abs() > 0.7 { position.xz() } else { upright },
                )
            });
        }
        let mut mesh = Mesh::default();
        mesh.append(&round, &Affine3A::from_scale(Vec3::new(1.0, 1.0, self.flatten.unwrap_or(1.0))));
        mesh
    }
}

/// A ball around its origin.
#[derive(Deserialize)]
pub struct Sphere {
    /// Its radius.
    sphere: f32,
}

impl Sphere {
    const CELLS: [u32; 2] = [32, 16];
}

impl Solid for Sphere {
    fn quads(&self) -> f32 {
        (Self::CELLS[0] * Self::CELLS[1]) as f32
    }

    fn mesh(&self, _: &mut Rng) -> Mesh {
        let mut mesh = Mesh::sphere(self.sphere, Self::CELLS[0], Self::CELLS[1]);
        mesh.uvs[0].iter_mut().for_each(|uv| *uv *= Vec2::new(TAU, TAU / 2.0) * self.sphere);
        Mesh { colors: vec![Vec4::ONE; mesh.positions.len()], ..mesh }
    }
}

/// A drum that stands on its origin.
#[derive(Deserialize)]
pub struct Cylinder {
    /// Its radius and its height.
    cylinder: Vec2,
    sides: Option<usize>,
}

impl From<Cylinder> for Lathe {
    fn from(Cylinder { cylinder, sides }: Cylinder) -> Self {
        let lathe = vec![Vec2::ZERO, cylinder.with_y(0.0), cylinder, cylinder.with_x(0.0)];
        Self { lathe, sides, flatten: None, arc: None }
    }
}

/// A rod along a path, with closed ends.
#[derive(Deserialize)]
pub struct Tube {
    tube: Vec<Vec3>,
    radius: f32,
    /// The radius at the far end, if it differs.
    taper: Option<f32>,
    /// How many times the path's corners are cut.
    #[serde(default)]
    smooth: u8,
}

impl Solid for Tube {
    fn quads(&self) -> f32 {
        (self.tube.len() << self.smooth) as f32 * 10.0 + 20.0
    }

    fn mesh(&self, _: &mut Rng) -> Mesh {
        let mut mesh = Mesh::default();
        let (radii, sides) =
            ([self.radius, self.taper.unwrap_or(self.radius)], if self.radius < 0.008 { 6 } else { 10 });
        add_tube(&mut mesh, &rounded(&self.tube, self.smooth), radii, sides);
        mesh
    }
}

pub fn add_tube(mesh: &mut Mesh, path: &[Vec3], [first, last]: [f32; 2], sides: usize) {
    let (walked, end) = (distances(path), path.len() - 1);
    // Each ring is the one before, turned as little as can be, so that the tube does not twist.
    let mut turns = vec![Quat::from_rotation_arc(Vec3::NEG_Y, heading(path, 0))];
    for at in 1..=end {
        turns.push(Quat::from_rotation_arc(heading(path, at - 1), heading(path, at)) * turns[at - 1]);
    }
    let on_ring = |column: usize, at: usize| {
        let (sin, cos) = around(column, sides);
        let (normal, radius) =
            (turns[at] * Vec3::new(sin, 0.0, cos), first + (last - first) * walked[at] / walked[end]);
        let uv = Vec2::new(walked[at], column as f32 / sides as f32 * TAU * first);
        Vertex::new(path[at] + normal * radius, normal, uv)
    };
    add_patch(mesh, [sides, end], on_ring);
    for (at, middle_row, normal) in [(0, 0, -heading(path, 0)), (end, 1, heading(path, end))] {
        add_patch(mesh, [sides, 1], |column, row| {
            let rim = on_ring(column, at);
            Vertex { position: if row == middle_row { path[at] } else { rim.position }, normal, ..rim }
        });
    }
}

/// The sine and cosine of a share of a turn. The last are exactly the first, so that the surface closes. It rounds
/// otherwise than `bearing`, and saved paint knows a mesh by the exact bits of its positions.
fn around(column: usize, sides: usize) -> (f32, f32) {
    ((column % sides) as f32 / sides as f32 * TAU).sin_cos()
}
