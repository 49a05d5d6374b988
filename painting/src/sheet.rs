//! An object laid out flat for paint, and which of its triangles lie on which tile.

use crate::Density;
use glam::{Affine3A, U16Vec2, UVec2, Vec3};
use moodroom_assets::{
    CornerUvs, Mesh, PaintLayer, Placed, Scene, TILE_SIDE, TileAt,
    atlas::{Charts, Spacing, TexelTriangle, TooManyCharts},
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The gutter keeps islands apart down to the fourth mip level.
const SPACING: Spacing = Spacing { gutter: 7, max_side: 65536, side_step: TILE_SIDE as u32 };
/// A mesh in more pieces than this gets the narrowest gutter, or it would be mostly gutter.
const MANY_CHARTS: usize = 16384;
/// How far colour is extended past an island's edge, in texels.
pub(crate) const REACH: f32 = SPACING.gutter as f32 + 1.0;

/// All that a layout depends on besides the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grain {
    /// The object's scale along its own axes.
    pub stretch: Vec3,
    /// Texels a metre.
    pub density: f32,
}

pub(crate) struct Sheet {
    pub uvs: CornerUvs,
    pub grain: Grain,
    /// In tiles.
    size: [u16; 2],
    /// Each tile with each triangle that reaches it, sorted.
    triangles: Vec<(TileAt, u32)>,
}

pub(crate) fn stretch_of(world_from_object: &Affine3A) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| world_from_object.matrix3.col(axis).length()))
}

/// An object's paint, unless that was laid out for another mesh.
pub(crate) fn paint_on<'a>(scene: &'a Scene, placed: &Placed) -> Option<&'a PaintLayer> {
    scene.paint(placed.id).filter(|layer| layer.uvs.len() == placed.mesh.indices.len())
}

impl Sheet {
    pub fn unwrap(mesh: &Mesh, stretch: Vec3, density: Density) -> Result<Self, TooManyCharts> {
        let charts = Charts::new(mesh, &Affine3A::from_scale(stretch));
        let density = density.per_metre(&charts);
        let spacing = if charts.iter().len() > MANY_CHARTS { Spacing { gutter: 1, ..SPACING } } else { SPACING };
        let layout = charts.lay_out(|_| density, spacing)?;
        Ok(Self::new(layout.uvs, layout.size.map(|side| (side / SPACING.side_step) as u16), Grain { stretch, density }))
    }

    /// The sheet of a layer that was laid out elsewhere, as one from a file was.
    pub fn of(layer: &PaintLayer, stretch: Vec3) -> Self {
        Self::new(layer.uvs.clone(), layer.size, Grain { stretch, density: crate::density::CRISP })
    }

    fn new(uvs: CornerUvs, size: [u16; 2], grain: Grain) -> Self {
        let mut triangles = Vec::new();
        for (&corners, triangle) in uvs.as_chunks().0.iter().zip(0..) {
            // The same walk that finds a triangle's texels finds its tiles.
            let (among_tiles, reach) =
                (TexelTriangle::new(corners, size.map(u32::from)), 0.5 + REACH / TILE_SIDE as f32);
            for row in among_tiles.rows(reach) {
                triangles.extend(among_tiles.columns(row, reach).map(|column| ([column as u16, row as u16], triangle)));
            }
        }
        triangles.sort_unstable_by_key(|&([column, row], triangle)| (column, row, triangle));
        Self { uvs, grain, size, triangles }
    }

    pub fn blank_layer(&self) -> PaintLayer {
        PaintLayer::blank(self.uvs.clone(), self.size)
    }

    pub fn describes(&self, layer: &PaintLayer) -> bool {
        Arc::ptr_eq(&self.uvs, &layer.uvs) && self.size == layer.size
    }

    pub fn triangle(&self, triangle: u32) -> TexelTriangle {
        TexelTriangle::new(self.uvs.as_chunks().0[triangle as usize], first_texel(self.size).into())
    }

    /// The triangles that lie on a tile, or within [`REACH`] of it.
    pub fn triangles_on(&self, tile: TileAt) -> impl Iterator<Item = u32> {
        let from_here = &self.triangles[self.triangles.partition_point(|&(at, _)| at < tile)..];
        from_here.iter().take_while(move |&&(at, _)| at == tile).map(|&(_, triangle)| triangle)
    }

    /// The first tile that a triangle or its gutter may lie on, and the one past the last.
    pub fn tiles_around(&self, triangle: &TexelTriangle) -> [U16Vec2; 2] {
        let [a, b, c] = triangle.corners();
        let tiles = [a.min(b).min(c) - REACH, a.max(b).max(c) + REACH + TILE_SIDE as f32];
        tiles.map(|corner| (corner / TILE_SIDE as f32).as_u16vec2().min(self.size.into()))
    }
}

/// The column and row of a tile's first texel.
pub(crate) fn first_texel(tile: TileAt) -> UVec2 {
    U16Vec2::from(tile).as_uvec2() * TILE_SIDE as u32
}
