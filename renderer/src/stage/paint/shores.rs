//! How coarse a mip each part of a layer may be read from.
//!
//! A mip's texel near the edge of a UV island takes in whatever lies beside it, which would show as a seam. A bilinear
//! fetch at level L reaches 1.5 · 2^L texels, and paint runs 8 past the edge. So the levels allowed rise inland.

use glam::{U16Vec2, Vec2};
use moodroom_assets::{PaintLayer, TILE_SIDE};
use rustc_hash::FxHashSet;

/// Along each side of a tile. With two bits a cell, a tile takes a word.
const CELLS: usize = 4;
const CELL: f32 = (TILE_SIDE / CELLS) as f32;
/// Cells with a texel this near an edge stop at level 2.
const MARGIN: f32 = 4.0;
/// Those up to so many cells farther off stop at levels 3 and 4. The rest may reach the coarsest.
const RINGS: [usize; 2] = [1, 6];

/// A word for each tile, row by row. Each cell's bits count the steps by which it falls short of the coarsest level.
pub fn limits(layer: &PaintLayer, size: [u16; 2]) -> Vec<u32> {
    let [width, height] = size.map(|side| usize::from(side) * CELLS);
    let (cells, mut near) = (U16Vec2::from(size).as_vec2() * CELLS as f32, vec![0_u8; width * height]);
    for [from, to] in shores(layer).map(|edge| edge.map(|uv| uv.clamp(Vec2::ZERO, Vec2::ONE) * cells)) {
        let steps = (from.distance(to) * CELL / MARGIN).ceil().max(1.0);
        for point in (0..=steps as u32).map(|step| from.lerp(to, step as f32 / steps)) {
            for corner in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
                let cell = (point + Vec2::from(corner) * (MARGIN / CELL)).min(cells - 1.0).as_usizevec2();
                near[cell.y * width + cell.x] = 1;
            }
        }
    }
    let mut shortfalls = near.clone();
    for ring in 1..=RINGS[1] {
        // Rows run into each other, which only makes the layer's own edges a little safer.
        for step in [1, width] {
            let inner = near.clone();
            near.iter_mut().zip(&inner[step..]).for_each(|(cell, next)| *cell |= next);
            near[step..].iter_mut().zip(&inner).for_each(|(cell, last)| *cell |= last);
        }
        if RINGS.contains(&ring) {
            shortfalls.iter_mut().zip(&near).for_each(|(shortfall, near)| *shortfall += near);
        }
    }
    let mut words = vec![0; width * height / (CELLS * CELLS)];
    for (y, row) in shortfalls.chunks(width).enumerate() {
        for (word, cells) in words[y / CELLS * width / CELLS..].iter_mut().zip(row.as_chunks::<CELLS>().0) {
            *word |= cells.iter().rev().fold(0, |bits, &cell| bits << 2 | u32::from(cell)) << (2 * CELLS * (y % CELLS));
        }
    }
    words
}

/// The edges that only one triangle has.
fn shores(layer: &PaintLayer) -> impl Iterator<Item = [Vec2; 2]> {
    let mut lone = FxHashSet::default();
    for corners in layer.uvs.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|uv| uv.to_array().map(f32::to_bits));
        for edge in [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)]) {
            if edge[0] != edge[1] && !lone.remove(&edge) {
                lone.insert(edge);
            }
        }
    }
    lone.into_iter().map(|edge| edge.map(|uv| Vec2::from(uv.map(f32::from_bits))))
}
