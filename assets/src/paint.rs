use crate::CornerUvs;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Texels along each edge of a tile of paint.
pub const TILE_SIDE: usize = 64;

/// A tile's column and row in its layer.
pub type TileAt = [u16; 2];

/// A square of paint, row by row: linear red, green and blue premultiplied by cover, then cover, from 0 to 65535.
pub type PaintTile = [[u16; 4]; TILE_SIDE * TILE_SIDE];

/// Paint that lies over one object's material. Only tiles that were touched exist.
#[derive(Clone, Debug, PartialEq)]
pub struct PaintLayer {
    /// A layout in which no two triangles overlap, from 0 to 1 across the layer.
    pub uvs: CornerUvs,
    /// Width and height in tiles.
    pub size: [u16; 2],
    /// The tiles. Cloning a layer shares them.
    pub tiles: FxHashMap<TileAt, Arc<PaintTile>>,
}
