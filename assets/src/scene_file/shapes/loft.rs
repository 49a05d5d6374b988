//! A skin over cross-sections, for a hull, a car's body or a ramp.

use super::{Solid, Vertex, add_patch, distances, rounded, smoothed};
use crate::Mesh;
use fastrand::Rng;
use glam::{Vec2, Vec3};
use serde::Deserialize;

/// Seen from outside, the points of a section run right, and the sections run down.
#[derive(Deserialize)]
pub struct Loft {
    loft: Vec<Vec<Vec3>>,
    /// How many times its corners are cut, both ways.
    #[serde(default)]
    smooth: u8,
}

impl Loft {
    /// Whether its points make a net of quads.
    pub fn is_whole(&self) -> bool {
        self.loft.len() >= 2 && self.loft.iter().all(|section| section.len() == self.loft[0].len().max(2))
    }
}

impl Solid for Loft {
    fn quads(&self) -> f32 {
        (self.loft.len() << self.smooth) as f32 * (self.loft[0].len() << self.smooth) as f32
    }

    fn mesh(&self, _: &mut Rng) -> Mesh {
        let rounded_across = |lines: &[Vec<Vec3>]| -> Vec<Vec<Vec3>> {
            let across = |at: usize| Vec::from_iter(lines.iter().map(|line| line[at]));
            (0..lines[0].len()).map(|at| rounded(&across(at), self.smooth)).collect()
        };
        let rows = rounded_across(&rounded_across(&self.loft));
        let middle = rows[0].len() / 2;
        let rightward = Vec::from_iter(rows.iter().map(|row| distances(row)));
        let downward = distances(&Vec::from_iter(rows.iter().map(|row| row[middle])));
        let mut mesh = Mesh::default();
        add_patch(&mut mesh, [rows[0].len() - 1, rows.len() - 1], |column, row| {
            let uv = Vec2::new(rightward[row][column] - rightward[row][middle], downward[row]);
            Vertex::new(rows[row][column], Vec3::Y, uv)
        });
        smoothed(mesh)
    }
}
