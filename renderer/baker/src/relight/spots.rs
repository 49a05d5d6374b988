//! Where the texels of one bake lie in another of the same shapes.

use glam::{UVec2, Vec2};
use moodroom_assets::{BakedLight, Lightmap, LightmapPlace, Spot, atlas::TexelTriangle};
use rayon::prelude::*;

/// For each texel of each of the fine lightmaps. The coarse ones count as lying one above another.
pub fn spots(fine: &BakedLight, coarse: &BakedLight) -> Vec<Vec<Spot>> {
    let size = coarse.lightmaps.first().map_or(UVec2::ONE, |map| map.size.into());
    let of_page = |(page, map): (usize, &Lightmap)| {
        // From the triangle that claimed each texel, in 128ths of a texel.
        let (mut spots, mut distances) = (vec![Spot::NOWHERE; map.light.len()], vec![u8::MAX; map.light.len()]);
        for (id, place) in fine.places.iter().filter(|(_, place)| place.lightmap as usize == page) {
            let is_same = |other: &&LightmapPlace| other.mesh == place.mesh && other.uvs.len() == place.uvs.len();
            let Some(other) = coarse.places.get(id).filter(is_same) else { continue };
            for (own, others) in triangles(place).zip(triangles(other)) {
                for texel in TexelTriangle::new(own, map.size).texels(1.0) {
                    let index = (texel.at[1] * map.size[0] + texel.at[0]) as usize;
                    let distance = (texel.distance * 128.0) as u8;
                    if distance < distances[index] {
                        let at = (texel.blend(others) * size.as_vec2() - 0.5).max(Vec2::ZERO);
                        let corner = at.as_uvec2().min(size.saturating_sub(UVec2::splat(2)));
                        let first = (other.lightmap * size.y + corner.y) * size.x + corner.x;
                        (spots[index], distances[index]) = (Spot::new(first, at - corner.as_vec2()), distance);
                    }
                }
            }
        }
        spots
    };
    fine.lightmaps.par_iter().enumerate().map(of_page).collect()
}

/// In the atlas, from 0 to 1.
fn triangles(place: &LightmapPlace) -> impl Iterator<Item = [Vec2; 3]> {
    place.uvs.as_chunks().0.iter().map(|uvs| uvs.map(|uv| uv * place.scale + place.offset))
}
