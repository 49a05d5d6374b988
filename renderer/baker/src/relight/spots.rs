//! Where the texels of one bake lie in another of the same shapes.

use glam::{UVec2, Vec2, Vec4};
use moodroom_assets::{BakedLight, LightmapPlace, atlas::TexelTriangle};

/// The upper left of four texels, counted through all pages, and how far right and down from it, in 256ths.
#[derive(Clone, Copy)]
struct Spot {
    first: u32,
    share: [u8; 2],
    /// From the triangle that claimed the texel, in 128ths of a texel.
    distance: u8,
}

const NOWHERE: Spot = Spot { first: u32::MAX, share: [0; 2], distance: u8::MAX };

pub struct Spots {
    pages: Vec<Vec<Spot>>,
    coarse_width: usize,
}

impl Spots {
    pub fn new(fine: &BakedLight, coarse: &BakedLight) -> Self {
        let mut pages: Vec<_> = fine.lightmaps.iter().map(|map| vec![NOWHERE; map.light.len()]).collect();
        let size = coarse.lightmaps.first().map_or(UVec2::ONE, |map| map.size.into());
        for (id, place) in &fine.places {
            let is_same = |other: &&LightmapPlace| other.mesh == place.mesh && other.uvs.len() == place.uvs.len();
            let (Some(other), Some(map)) =
                (coarse.places.get(id).filter(is_same), fine.lightmaps.get(place.lightmap as usize))
            else {
                continue;
            };
            for (own, others) in triangles(place).zip(triangles(other)) {
                for texel in TexelTriangle::new(own, map.size).texels(1.0) {
                    let spot = &mut pages[place.lightmap as usize][(texel.at[1] * map.size[0] + texel.at[0]) as usize];
                    let distance = (texel.distance * 128.0) as u8;
                    if distance < spot.distance {
                        let at = (texel.blend(others) * size.as_vec2() - 0.5).max(Vec2::ZERO);
                        let first = at.as_uvec2().min(size.saturating_sub(UVec2::splat(2)));
                        let share = (at - first.as_vec2()).to_array().map(|share| (share * 256.0) as u8);
                        *spot = Spot { first: (other.lightmap * size.y + first.y) * size.x + first.x, share, distance };
                    }
                }
            }
        }
        Self { pages, coarse_width: size.x as usize }
    }

    /// A fine texel's value among those that are laid out as the coarse bake, filtered bilinearly.
    #[inline]
    pub fn read(&self, page: usize, texel: usize, values: &[Vec4]) -> Option<Vec4> {
        let Spot { first, share, .. } = self.pages[page][texel];
        let [right, down] = share.map(|share| f32::from(share) / 256.0);
        let row = |first: usize| Some(values.get(first)?.lerp(*values.get(first + 1)?, right));
        Some(row(first as usize)?.lerp(row(first as usize + self.coarse_width)?, down))
    }
}

/// In the atlas, from 0 to 1.
fn triangles(place: &LightmapPlace) -> impl Iterator<Item = [Vec2; 3]> {
    place.uvs.as_chunks().0.iter().map(|uvs| uvs.map(|uv| uv * place.scale + place.offset))
}
