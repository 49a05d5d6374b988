//! Writes the samples' light into atlases.

use crate::{
    denoise::{Light, brightness, mean},
    stage::{Plan, Stage},
};
use glam::{UVec2, Vec3, Vec3A};
use moodroom_assets::{BakedLight, Lightmap, LightmapPlace, ObjectId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

impl Stage {
    pub fn lightmaps(&self, light: &[Light]) -> Vec<Lightmap> {
        let size @ [width, height] = self.layout.pages.size;
        let page = |page: u32| {
            let texel = |index: u32| {
                let at = UVec2::new(index % width, page * height + index / width);
                let own = self.samples.at_texel(at.as_ivec2()).map(|sample| light[sample]);
                own.or_else(|| mean(self.samples.around(at).map(|sample| light[sample])))
                    .map_or_else(Default::default, encode)
            };
            let (light, slope): (Vec<_>, _) = (0..width * height).into_par_iter().map(texel).unzip();
            Lightmap { size, light: light.into(), slope }
        };
        (0..self.layout.pages.count).map(page).collect()
    }
}

impl Plan {
    /// Where each object lies. UVs that `earlier` has too are shared with it, so that a renderer keeps its buffers.
    pub fn places(&self, earlier: Option<&BakedLight>) -> FxHashMap<ObjectId, LightmapPlace> {
        let page_size = UVec2::from(self.layout.pages.size).as_vec2();
        let mut shared = vec![None; self.layout.blocks.len()];
        let places = self.world.instances.iter().enumerate().map(|(index, instance)| {
            let (block, spot) = (self.layout.block(index), self.layout.pages.spots[index]);
            let uvs = shared[self.layout.block_of[index]].get_or_insert_with(|| {
                let old = earlier.and_then(|earlier| earlier.places.get(&instance.id));
                old.map(|place| &place.uvs).filter(|&uvs| *uvs == block.uvs).unwrap_or(&block.uvs)
            });
            let place = LightmapPlace {
                lightmap: spot.page,
                uvs: (*uvs).clone(),
                scale: block.scale / page_size,
                offset: (UVec2::from(spot.at).as_vec2() + block.offset) / page_size,
                mesh: instance.mesh_id,
                world_from_object: instance.world_from_object,
            };
            (instance.id, place)
        });
        places.collect()
    }
}

fn encode(light: Light) -> (Vec3, [i8; 4]) {
    if !light.color.is_finite() || brightness(light.color) <= 0.0 {
        return Default::default();
    }
    let slope: Vec3A = (light.gradient / brightness(light.color)).clamp_length_max(Lightmap::MAX_SLOPE);
    let [x, y, z] = (slope * (127.0 / Lightmap::MAX_SLOPE)).round().to_array().map(|part| part as i8);
    (light.color.into(), [x, y, z, 0])
}
