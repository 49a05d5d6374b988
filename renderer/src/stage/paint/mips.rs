//! The mips of a sparse image of tiles. Each is made when it is asked for, and none is kept past an upload.

use glam::{U16Vec4, UVec2, UVec4, Vec4};
use moodroom_assets::{PaintTile, TILE_SIDE, TileAt};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The level at which a tile is one texel.
pub const COARSEST: usize = TILE_SIDE.ilog2() as usize;

/// The first texel of a rectangle in one level of a layer, and the one past its last.
pub type Area = [UVec2; 2];

/// The columns and rows from `from` to just before `to`.
pub fn within([from, to]: Area) -> impl Iterator<Item = UVec2> {
    (from.y..to.y).flat_map(move |y| (from.x..to.x).map(move |x| UVec2::new(x, y)))
}

/// The squares of a grid that an area touches.
pub fn coarsened([from, to]: Area, side: u32) -> Area {
    [from / side, (to + (side - 1)) / side]
}

/// The smallest area that holds both.
pub fn hull(a: Area, b: Area) -> Area {
    [a[0].min(b[0]), a[1].max(b[1])]
}

pub struct Mips<F> {
    tile_at: F,
    made: FxHashMap<TileAt, Option<Chain>>,
}

/// One tile, and each level above it.
struct Chain(Arc<PaintTile>, [Vec<[u16; 4]>; COARSEST]);

impl Chain {
    fn of(tile: Arc<PaintTile>) -> Self {
        let mut chain = Self(tile, Default::default());
        for level in 0..COARSEST {
            let (side, mut halved) = (TILE_SIDE >> level, Vec::with_capacity(chain.level(level).len() / 4));
            for rows in chain.level(level).chunks(2 * side) {
                let (upper, lower) = rows.split_at(side);
                halved.extend(upper.as_chunks().0.iter().zip(lower.as_chunks().0).map(|(&[a, b], &[c, d])| {
                    let wide = |texel: [u16; 4]| UVec4::from(U16Vec4::from(texel));
                    ((wide(a) + wide(b) + wide(c) + wide(d) + 2) / 4).as_u16vec4().to_array()
                }));
            }
            chain.1[level] = halved;
        }
        chain
    }

    fn level(&self, level: usize) -> &[[u16; 4]] {
        level.checked_sub(1).map_or(self.0.as_slice(), |above| &self.1[above])
    }
}

impl<F: Fn(TileAt) -> Option<Arc<PaintTile>>> Mips<F> {
    pub fn new(tile_at: F) -> Self {
        Self { tile_at, made: FxHashMap::default() }
    }

    /// The texels of `frame` from 0 to 1, row by row. Those outside `area` are left clear.
    pub fn texels(&mut self, level: usize, area: Area, frame: Area) -> Vec<Vec4> {
        let (side, size) = (TILE_SIDE as u32 >> level, frame[1] - frame[0]);
        let mut texels = vec![Vec4::ZERO; size.element_product() as usize];
        for tile in within(coarsened(area, side)) {
            let (at, corner) = (tile.as_u16vec2().into(), tile * side);
            let Some(chain) = self.made.entry(at).or_insert_with(|| (self.tile_at)(at).map(Chain::of)) else {
                continue;
            };
            let (from, to) = (area[0].max(corner), area[1].min(corner + side));
            for y in from.y..to.y {
                let index = |origin: UVec2, width: u32| ((y - origin.y) * width + from.x - origin.x) as usize;
                let row = &chain.level(level)[index(corner, side)..][..(to.x - from.x) as usize];
                for (texel, &bits) in texels[index(frame[0], size.x)..].iter_mut().zip(row) {
                    *texel = U16Vec4::from(bits).as_vec4() * (1.0 / 65535.0);
                }
            }
        }
        texels
    }
}
