//! Keeps a mesh's own second set of UVs, if it makes a sound lightmap.

use super::{Block, PAGE_SIDE, SPACING};
use crate::world::{Instance, Point};
use glam::{UVec2, Vec2, Vec3A};
use moodroom_assets::CornerUvs;

/// Multiples of the wanted density that are tried, since charts that touch at one may be apart at the next.
const DENSITIES_TRIED: [f32; 3] = [1.0, 1.5, 2.25];
/// The least share of their box that the UVs must fill.
const FULL: f32 = 0.1;
/// The most of the surface that may get less than a quarter of its share of the texels.
const STARVED: f32 = 0.02;
/// Points that share a texel are no farther apart than this many texels, or the charts overlap or touch.
const APART: f32 = 4.0;

/// A block of about `texels` that uses the second UVs, if they are even, unique and padded.
pub fn second_uvs(instance: &Instance, texels: f32) -> Option<Block> {
    let mesh = &instance.mesh;
    let in_square = |uv: &Vec2| uv.cmpge(Vec2::ZERO).all() && uv.cmple(Vec2::ONE).all();
    if mesh.uvs[1].is_empty() || !mesh.uvs[1].iter().all(in_square) {
        return None;
    }
    let uvs: CornerUvs = mesh.indices.iter().map(|&index| mesh.uvs[1][index as usize]).collect();
    let (low, high) = uvs.iter().fold((Vec2::ONE, Vec2::ZERO), |(low, high), &uv| (low.min(uv), high.max(uv)));
    let areas = |(triangle, &[a, b, c]): (usize, &[Vec2; 3])| {
        Vec2::new(instance.face(triangle).length(), (b - a).perp_dot(c - a).abs() / 2.0)
    };
    let areas: Vec<Vec2> = uvs.as_chunks().0.iter().enumerate().map(areas).collect();
    let [area, uv_area] = areas.iter().sum::<Vec2>().to_array();
    let starved: f32 = areas.iter().filter(|own| 4.0 * own.y * area < own.x * uv_area).map(|own| own.x).sum();
    let filled = uv_area / (high - low).element_product();
    if !(FULL..=1.001).contains(&filled) || starved > STARVED * area {
        return None;
    }
    // Bevy needs the whole unit square to land inside the lightmap. That is too dear only for a sparse set.
    let (low, high) = if uv_area >= FULL { (Vec2::ZERO, Vec2::ONE) } else { (low, high) };
    DENSITIES_TRIED.into_iter().find_map(|factor| {
        let scale = (texels.max(16.0) / uv_area).sqrt() * factor;
        let border = SPACING.gutter as f32 + 0.5;
        let size = ((high - low) * scale + 2.0 * border).ceil().as_uvec2();
        let texel = (area / uv_area).sqrt() / scale;
        let block = Block {
            uvs: uvs.clone(),
            size: size.into(),
            scale: Vec2::splat(scale),
            offset: border - low * scale,
            texel_sizes: areas.iter().map(|own| if own.x > 0.0 { texel } else { 0.0 }).collect(),
            inside_out: Vec::new(),
            in_speck: vec![false; areas.len()],
            specks: Vec::new(),
        };
        (size.max_element() <= PAGE_SIDE && is_unique(instance, &block)).then_some(block)
    })
}

fn is_unique(instance: &Instance, block: &Block) -> bool {
    let mut taken = vec![None::<(Vec3A, Vec3A)>; UVec2::from(block.size).element_product() as usize];
    (0..instance.triangle_count()).filter(|&triangle| block.texel_sizes[triangle] > 0.0).all(|triangle| {
        let mut texels = block.triangle(instance, triangle).texels(Block::FILTER_REACH).peekable();
        texels.peek().is_some()
            && texels.all(|texel| {
                let point = Point { instance, triangle, weights: texel.weights };
                let own = (point.position(), point.normal());
                let other = *taken[(texel.at[1] * block.size[0] + texel.at[0]) as usize].get_or_insert(own);
                own.0.distance(other.0) < APART * block.texel_sizes[triangle] && own.1.dot(other.1) > 0.3
            })
    })
}
