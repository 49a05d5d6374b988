//! Banks, paths and field walls.

use super::{Solid, Vertex, add_patch, distances, heading, rounded, smoothed};
use crate::Mesh;
use crate::scene_file::noise::Noise;
use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;

/// A section that is drawn along a path, and stays upright. Its ends are open, unless they meet.
#[derive(Deserialize)]
pub struct Sweep {
    sweep: Vec<Vec3>,
    /// Metres to the right and up, for someone who walks the path. It runs from left to right, over the top.
    section: Vec<Vec2>,
    /// Multiply the colour at the section's first points.
    #[serde(default)]
    shades: Vec<f32>,
    /// How many times the path's corners are cut.
    #[serde(default)]
    smooth: u8,
    /// The share by which the section swells and shrinks along the way.
    #[serde(default)]
    vary: f32,
}

impl Solid for Sweep {
    fn quads(&self) -> f32 {
        (self.sweep.len() << self.smooth) as f32 * self.section.len() as f32
    }

    fn mesh(&self, rng: &mut Rng) -> Mesh {
        /// The metres after which the swelling repeats.
        const PERIOD: f32 = 16.0;
        let (path, swells) = (rounded(&self.sweep, self.smooth), Noise::new(rng, [13, 13], 2));
        let (last, along) = (path.len() - 1, distances(&path));
        let over = distances(&Vec::from_iter(self.section.iter().map(|point| point.extend(0.0))));
        let onward = |at: usize| match at.is_multiple_of(last) && path[0] == path[last] {
            true => heading(&path, 0) + heading(&path, last),
            false => heading(&path, at),
        };
        let mut mesh = Mesh::default();
        add_patch(&mut mesh, [last, self.section.len() - 1], |at, row| {
            let (right, point) = (onward(at).cross(Vec3::Y).normalize_or(Vec3::X), self.section[row]);
            let offset = right * point.x + Vec3::Y * point.y;
            let swell = 1.0 + self.vary * swells.at((path[at] + offset).xz() / PERIOD).clamp(-1.0, 1.0);
            let (uv, shade) = (Vec2::new(along[at], over[row]), self.shades.get(row).copied().unwrap_or(1.0));
            Vertex { position: path[at] + offset * swell, normal: Vec3::Y, uv, color: Vec3::splat(shade) }
        });
        smoothed(mesh)
    }
}
