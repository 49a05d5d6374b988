//! Which levels of a layer the GPU has. The two finest are 15/16 of its memory, and show only from close by.

use super::TILE;
use crate::stage::Item;
use glam::{U16Vec2, Vec2};
use moodroom_assets::{Camera, Mesh, PaintLayer, TileAt};
use std::ops::Range;

/// The finest level that is always there. `shores` never asks for a finer one.
const DISTANT: usize = 2;
/// A layer of so few tiles goes up whole, and a larger one's finer levels by so many at a time.
const TILES_A_FRAME: usize = 128;
/// Levels: half of one by which the shader reads sharp, and one for the narrower pixels in a picture's corners.
const MARGIN: f32 = 1.5;

#[derive(Clone, Default)]
pub struct Detail {
    /// The finest level that is whole, and that shaders read.
    pub shown: usize,
    /// The finest that edits go to.
    pub kept: usize,
    /// The finest that a view has come near enough to show.
    wanted: usize,
    /// The tiles that lack the levels from `kept` to before `shown`.
    backlog: Vec<TileAt>,
    /// Texels to a unit of the mesh, where they are fewest.
    density: f32,
}

impl Detail {
    /// For a layer that takes the place of one with the `old` detail.
    pub fn sparing(layer: &PaintLayer, mesh: &Mesh, old: Option<&Self>) -> Self {
        let level = old.map_or(DISTANT, |old| old.wanted);
        if level == 0 || layer.tiles.len() <= TILES_A_FRAME {
            return Self::default();
        }
        let size = U16Vec2::from(layer.size).as_vec2() * TILE as f32;
        let density = |(triangle, uvs): (usize, &[Vec2; 3])| {
            let ([a, b, c], [u, v, w]) = (mesh.triangle_positions(triangle), uvs.map(|uv| uv * size));
            ((v - u).perp_dot(w - u).abs() / (b - a).cross(c - a).length()).sqrt()
        };
        let density = (0..mesh.triangles().len()).zip(layer.uvs.as_chunks().0).map(density).fold(f32::MAX, f32::min);
        Self { shown: level, kept: level, wanted: level, backlog: Vec::new(), density }
    }

    /// Takes note of a picture of the layer's item that is so many pixels high.
    pub fn see(&mut self, item: &Item, camera: &Camera, [width, height]: [u32; 2]) {
        let (eye, lens) = (camera.eye(), camera.projection.clip_from_view(width as f32 / height as f32));
        let distance = eye.distance(eye.max(item.bounds.min).min(item.bounds.max));
        let pixel = 2.0 * (distance * lens.z_axis.w.abs() + lens.w_axis.w) / (lens.y_axis.y * height as f32).abs();
        let axes = item.world_from_object.matrix3;
        let scale = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
        self.wanted = self.wanted.min(((self.density / scale * pixel).log2() - MARGIN) as usize);
    }

    pub fn is_behind(&self) -> bool {
        self.wanted < self.shown
    }

    /// Begins on the levels that are newly wanted, and gives them.
    pub fn deepen(&mut self, layer: &PaintLayer) -> Range<usize> {
        let levels = self.wanted..std::mem::replace(&mut self.kept, self.wanted);
        if !levels.is_empty() {
            self.backlog = layer.tiles.keys().chain(layer.relief.keys()).copied().collect();
            self.backlog.sort_unstable();
            self.backlog.dedup();
        }
        levels
    }

    /// The tiles to upload now, and which levels of them.
    pub fn next_batch(&mut self) -> (Vec<TileAt>, Range<usize>) {
        let batch = (self.backlog.split_off(self.backlog.len().saturating_sub(TILES_A_FRAME)), self.kept..self.shown);
        if self.backlog.is_empty() {
            self.shown = self.kept;
        }
        batch
    }
}
