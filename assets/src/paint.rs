use crate::CornerUvs;
use glam::{U16Vec2, U16Vec4, Vec2, Vec4};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Texels along each edge of a tile of paint.
pub const TILE_SIDE: usize = 64;

/// The height of the thickest paint, in metres.
pub const MAX_RELIEF: f32 = 0.016;

/// A tile's column and row in its layer.
pub type TileAt = [u16; 2];

/// A square of paint, row by row: linear red, green and blue premultiplied by cover, then cover, from 0 to 65535.
pub type PaintTile = [[u16; 4]; TILE_SIDE * TILE_SIDE];

/// The height of a square of paint, row by row. 65535 is [`MAX_RELIEF`].
pub type ReliefTile = [u16; TILE_SIDE * TILE_SIDE];

/// Paint this high, 0.25 mm, is as glossy as any.
const GLOSSY_HEIGHT: u16 = 1024;

/// Paint that lies over one object's material. Only tiles that were touched exist.
#[derive(Clone, Debug, PartialEq)]
pub struct PaintLayer {
    /// A layout in which no two triangles overlap, from 0 to 1 across the layer.
    pub uvs: CornerUvs,
    /// Width and height in tiles.
    pub size: [u16; 2],
    /// The tiles. Cloning a layer shares them.
    pub tiles: FxHashMap<TileAt, Arc<PaintTile>>,
    /// The tiles where the paint is thick.
    pub relief: FxHashMap<TileAt, Arc<ReliefTile>>,
}

/// How thick paint lies at one texel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slope {
    /// The metres that it rises toward the next column, and toward the next row.
    pub rise: Vec2,
    /// From 0 for a matte film to 1 for thick paint.
    pub gloss: f32,
}

impl PaintLayer {
    /// A layer with no paint on it.
    pub fn blank(uvs: CornerUvs, size: [u16; 2]) -> Self {
        Self { uvs, size, tiles: FxHashMap::default(), relief: FxHashMap::default() }
    }

    /// The tile that holds a point of the layout, and the index in it of the nearest texel.
    pub fn texel_at(&self, uv: Vec2) -> (TileAt, usize) {
        let texels = U16Vec2::from(self.size).as_vec2() * TILE_SIDE as f32;
        let [x, y] = (uv * texels).min(texels - 1.0).to_array().map(|at| at as usize);
        ([x, y].map(|at| (at / TILE_SIDE) as u16), y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE)
    }

    /// The nearest texel to a point of the layout: premultiplied colour and cover, from 0 to 1.
    pub fn color_at(&self, uv: Vec2) -> Vec4 {
        let (tile, texel) = self.texel_at(uv);
        U16Vec4::from(self.tiles.get(&tile).map_or([0; 4], |tile| tile[texel])).as_vec4() / f32::from(u16::MAX)
    }

    /// The slopes of a tile, row by row, if it has relief. Those on its edge depend on the four tiles beside it.
    pub fn slopes(&self, at @ [x, y]: TileAt) -> Option<Vec<Slope>> {
        const LAST: usize = TILE_SIDE - 1;
        const METRES_PER_STEP: f32 = MAX_RELIEF / u16::MAX as f32;
        let own = self.relief.get(&at)?.as_chunks::<TILE_SIDE>().0;
        let beside = [[x.wrapping_sub(1), y], [x + 1, y], [x, y.wrapping_sub(1)], [x, y + 1]];
        let [left, right, above, below] =
            beside.map(|at| self.relief.get(&at).map_or(&[0; _], |tile| &**tile).as_chunks::<TILE_SIDE>().0);
        let rise = |from: u16, to: u16| (f32::from(to) - f32::from(from)) * (METRES_PER_STEP / 2.0);
        let mut slopes = Vec::with_capacity(TILE_SIDE * TILE_SIDE);
        for y in 0..TILE_SIDE {
            let up = if y == 0 { &above[LAST] } else { &own[y - 1] };
            let down = if y == LAST { &below[0] } else { &own[y + 1] };
            let mut row = [left[y][LAST]; TILE_SIDE + 2];
            row[1..=TILE_SIDE].copy_from_slice(&own[y]);
            row[TILE_SIDE + 1] = right[y][0];
            slopes.extend((0..TILE_SIDE).map(|x| Slope {
                rise: Vec2::new(rise(row[x], row[x + 2]), rise(up[x], down[x])),
                gloss: f32::from(row[x + 1].min(GLOSSY_HEIGHT)) / f32::from(GLOSSY_HEIGHT),
            }));
        }
        Some(slopes)
    }
}
