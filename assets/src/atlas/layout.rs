//! Gives each chart its own rectangle of texels.

use super::{Chart, Charts, Pages, TexelTriangle};
use crate::CornerUvs;
use glam::{UVec2, Vec2};

/// How much of the density is kept, at most, each time that a layout turns out too large.
const SHRINK: f32 = 0.95;

/// The room that a [`Layout`] leaves and may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spacing {
    /// Texels that each chart owns on every side, beyond those that bilinear filtering reads.
    pub gutter: u32,
    /// The most texels along a side. A layout that would be larger gets a lower density.
    pub max_side: u32,
    /// Both sides are multiples of this, such as the side of a tile.
    pub side_step: u32,
}

impl Spacing {
    /// What to pass to [`TexelTriangle::texels`] for all of a triangle's gutter and nothing of another chart's.
    pub fn reach(&self) -> f32 {
        self.gutter as f32 + 0.99
    }
}

/// UVs in which no two triangles overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// From 0 to 1 across `size`. A degenerate triangle's are all zero.
    pub uvs: CornerUvs,
    /// Width and height in texels.
    pub size: [u32; 2],
    /// The share of the density asked for that fitted: 1 unless [`Spacing::max_side`] was reached.
    pub density_kept: f32,
}

/// A mesh has more separate pieces than fit, even at the fewest texels each.
#[derive(Debug, thiserror::Error, PartialEq)]
#[error("the mesh falls into {charts} separate pieces, too many for {side} × {side} texels")]
pub struct TooManyCharts {
    charts: usize,
    side: u32,
}

impl Charts {
    /// Packs the charts, each at `density(chart)` texels a metre.
    ///
    /// A chart's box is stretched to run from one texel's centre to another's, so even the smallest has two by two
    /// texels to itself. The cost does not depend on the number of texels.
    pub fn lay_out(&self, density: impl Fn(Chart) -> f32, spacing: Spacing) -> Result<Layout, TooManyCharts> {
        let step = spacing.side_step.max(1);
        let (side, border) = (spacing.max_side / step * step, 2 * spacing.gutter + 1);
        if self.iter().len().max(1) as u64 > u64::from(side / (border + 1)).pow(2) {
            return Err(TooManyCharts { charts: self.iter().len(), side });
        }
        let wanted = |chart: Chart| (chart.size * density(chart)).max(Vec2::ZERO).min(Vec2::splat(u32::MAX as f32));
        let wanted: Vec<Vec2> = self.iter().map(wanted).collect();
        let longest = wanted.iter().fold(1.0, |longest, size| size.max_element().max(longest));
        let mut density_kept = ((side - border) as f32 / longest).min(1.0);
        let (sizes, pages) = loop {
            let span = |size: &Vec2| {
                (*size * density_kept).round().as_uvec2().max(UVec2::ONE).min(UVec2::splat(side - border))
            };
            let sizes: Vec<[u32; 2]> = wanted.iter().map(|size| (span(size) + border).into()).collect();
            let area: f64 = sizes.iter().map(|&[width, height]| f64::from(width) * f64::from(height)).sum();
            let room = (f64::from(side) / area.max(1.0).sqrt()) as f32;
            match (room >= 1.0).then(|| Pages::pack(&sizes, side)) {
                Some(pages) if pages.count <= 1 => break (sizes, pages),
                _ => density_kept *= room.min(1.0) * SHRINK,
            }
        };

        let size = pages.size.map(|side| side.next_multiple_of(step));
        let mut uvs = vec![[Vec2::ZERO; 3]; self.corners.len()];
        for ((chart, spot), own) in self.iter().zip(pages.spots).zip(sizes) {
            let first = (UVec2::from(spot.at) + spacing.gutter).as_vec2() + 0.5;
            let span = (UVec2::from(own) - border).as_vec2();
            for &triangle in chart.triangles {
                let corners = self.corners[triangle as usize];
                uvs[triangle as usize] = corners.map(|corner| (first + corner * span) / UVec2::from(size).as_vec2());
            }
        }
        Ok(Layout { uvs: uvs.as_flattened().into(), size, density_kept })
    }
}

impl Layout {
    /// One of the mesh's triangles, as it lies among the texels.
    pub fn triangle(&self, triangle: usize) -> TexelTriangle {
        TexelTriangle::new(self.uvs.as_chunks().0[triangle], self.size)
    }
}
