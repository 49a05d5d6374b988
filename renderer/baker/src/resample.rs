//! Reads finished lightmaps, and carries their light over to another layout.

use crate::{
    layout::Block,
    stage::Plan,
    world::{Instance, Point},
};
use glam::{UVec2, Vec2, Vec3};
use moodroom_assets::{BakedLight, Lightmap, LightmapPlace};
use rayon::prelude::*;

/// One object's part of a lightmap.
pub struct Reader<'a> {
    place: &'a LightmapPlace,
    lightmap: &'a Lightmap,
}

impl<'a> Reader<'a> {
    /// There is none if the object has changed since `light` was baked.
    pub fn new(light: &'a BakedLight, instance: &Instance) -> Option<Self> {
        let place = light.places.get(&instance.id)?;
        let is_same = place.mesh == instance.mesh_id
            && place.uvs.len() == instance.mesh.indices.len()
            && place.world_from_object == instance.world_from_object;
        Some(Self { place, lightmap: light.lightmaps.get(place.lightmap as usize).filter(|_| is_same)? })
    }

    /// The filtered light, and the nearest slope.
    pub fn at(&self, point: &Point) -> (Vec3, [i8; 4]) {
        let Lightmap { size, light, slope } = self.lightmap;
        let at = (point.of_corners(&self.place.uvs) * self.place.scale + self.place.offset)
            * UVec2::from(*size).as_vec2()
            - 0.5;
        let index = |at: Vec2| (at.y as u32 as usize) * size[0] as usize + at.x as u32 as usize;
        let (texel, share) = (|at| light.get(index(at)).unwrap_or_default(), at - at.as_uvec2().as_vec2());
        let row = |at: Vec2| texel(at).lerp(texel(at + Vec2::X), share.x);
        (row(at).lerp(row(at + Vec2::Y), share.y), slope.get(index(at + 0.5)).copied().unwrap_or_default())
    }
}

impl Plan {
    /// Lightmaps in this layout, with the light of a bake in another.
    pub fn resample(&self, other: &BakedLight) -> Vec<Lightmap> {
        let of_instance = |(index, instance): (usize, &Instance)| {
            let (block, Some(reader)) = (self.layout.block(index), Reader::new(other, instance)) else {
                return Vec::new();
            };
            let texel = |(&(distance, triangle), index): (&(f32, u32), u32)| {
                let (at, triangle) = ([index % block.size[0], index / block.size[0]], triangle as usize);
                let point =
                    || Point { instance, triangle, weights: block.triangle(instance, triangle).texel(at).weights };
                if distance.is_finite() { reader.at(&point()) } else { Default::default() }
            };
            block.nearest_triangles(instance, Block::FILTER_REACH, |_| true).iter().zip(0..).map(texel).collect()
        };
        let blocks: Vec<Vec<_>> = self.world.instances.par_iter().enumerate().map(of_instance).collect();

        let size @ [width, height] = self.layout.pages.size;
        let count = (width * height) as usize;
        let blank = |_| (vec![Vec3::ZERO; count], vec![[0; 4]; count]);
        let mut lightmaps: Vec<_> = (0..self.layout.pages.count).map(blank).collect();
        for (index, (texels, spot)) in blocks.iter().zip(&self.layout.pages.spots).enumerate() {
            let (light, slope) = &mut lightmaps[spot.page as usize];
            for (row, y) in texels.chunks(self.layout.block(index).size[0] as usize).zip(spot.at[1]..) {
                for (&texel, at) in row.iter().zip((y * width + spot.at[0]) as usize..) {
                    (light[at], slope[at]) = texel;
                }
            }
        }
        lightmaps.into_iter().map(|(light, slope)| Lightmap { size, light: light.into(), slope }).collect()
    }
}
