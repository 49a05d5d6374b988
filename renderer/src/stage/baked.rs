//! Lightmaps and the probe grid on the GPU.

use crate::{
    Gpu,
    gpu::{LIGHT, half_float_scale, half_floats},
};
use glam::Vec4;
use moodroom_assets::{BakedLight, Lightmap, ProbeGrid};
use std::sync::Arc;
use wgpu::{TextureFormat, TextureView, TextureViewDimension as Shape};

/// Lightmaps go up in bands of about this many texels, so that no whole copy is held on the way.
const BAND: u32 = 1 << 17;

pub struct Baked {
    /// What the scene has.
    pub source: Option<Arc<BakedLight>>,
    /// The same, if the device can hold it.
    pub light: Option<Arc<BakedLight>>,
    pub lightmaps: TextureView,
    pub slopes: TextureView,
    pub grid: TextureView,
    /// Turns their texels into nits.
    pub scale: f32,
}

impl Baked {
    pub fn new(gpu: &Gpu) -> Self {
        let array = gpu.table("no lightmaps", [1; 3], LIGHT, Shape::D2Array);
        let grid = gpu.table("no probes", [1; 3], LIGHT, Shape::D3);
        Self { source: None, light: None, lightmaps: array.clone(), slopes: array, grid, scale: 1.0 }
    }

    pub fn replace(&mut self, gpu: &Gpu, baked: Option<&Arc<BakedLight>>) {
        let light = baked.filter(|baked| fits(gpu, baked)).cloned();
        let old = std::mem::replace(self, Self { source: baked.cloned(), light, ..Self::new(gpu) });
        let Some(baked) = &self.light else { return };
        let probes = baked.probes.iter().flat_map(|grid| grid.probes.as_flattened());
        let texels = baked.lightmaps.iter().flat_map(|lightmap| &lightmap.light);
        self.scale =
            half_float_scale(texels.chain(probes).fold(0.0, |most, light| light.abs().max_element().max(most)));

        if let Some(&[width, height]) = baked.lightmaps.first().map(|lightmap| &lightmap.size) {
            let size = [width, height, baked.lightmaps.len() as u32];
            let is_alike = old.light.is_some_and(|old| outline(&old).eq(outline(baked)));
            (self.lightmaps, self.slopes) = if is_alike {
                (old.lightmaps, old.slopes)
            } else {
                let slopes = gpu.table("lightmap slopes", size, TextureFormat::Rgba8Snorm, Shape::D2Array);
                (gpu.table("lightmaps", size, LIGHT, Shape::D2Array), slopes)
            };
            (0..).zip(&baked.lightmaps).for_each(|(layer, lightmap)| self.write(gpu, layer, lightmap));
        }
        if let Some(ProbeGrid { size: [x, y, z], probes, .. }) = &baked.probes {
            let scale = self.scale;
            let channel =
                |channel: usize| probes.iter().map(move |probe| Vec4::from(probe.map(|term| term[channel] / scale)));
            self.grid = gpu.table("probes", [*x, *y, 3 * z], LIGHT, Shape::D3);
            gpu.write_texels(&self.grid, 0, [0; 3], [*x, *y, 3 * z], &half_floats((0..3).flat_map(channel)));
        }
    }

    fn write(&self, gpu: &Gpu, layer: u32, Lightmap { size: [width, height], light, slope }: &Lightmap) {
        let rows_a_band = BAND.div_ceil(*width);
        for top in (0..*height).step_by(rows_a_band as usize) {
            let (at, size) = ([0, top, layer], [*width, rows_a_band.min(height - top), 1]);
            let band = (top * width) as usize..((top + size[1]) * width) as usize;
            let halves = half_floats(light[band.clone()].iter().map(|light| (light / self.scale).extend(1.0)));
            gpu.write_texels(&self.lightmaps, 0, at, size, &halves);
            if slope.len() == light.len() {
                gpu.write_texels(&self.slopes, 0, at, size, &slope[band]);
            }
            if rows_a_band < *height {
                gpu.flush_uploads();
            }
        }
    }
}

/// Bakes that agree in this can use the same textures, one after the other.
fn outline(baked: &BakedLight) -> impl Iterator<Item = ([u32; 2], usize)> {
    baked.lightmaps.iter().map(|lightmap| (lightmap.size, lightmap.slope.len()))
}

fn fits(gpu: &Gpu, baked: &BakedLight) -> bool {
    let limits = gpu.device.limits();
    let fills = |size: &[u32], most: u32, count: usize| {
        size.iter().all(|side| (1..=most).contains(side))
            && size.iter().map(|&side| side as usize).product::<usize>() == count
    };
    baked.lightmaps.len() <= limits.max_texture_array_layers as usize
        && baked.lightmaps.iter().all(|map| {
            map.size == baked.lightmaps[0].size && fills(&map.size, limits.max_texture_dimension_2d, map.light.len())
        })
        && baked.probes.iter().all(|grid| fills(&grid.size, limits.max_texture_dimension_3d / 3, grid.probes.len()))
}
