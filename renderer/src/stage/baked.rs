//! Lightmaps and the probe grid on the GPU.

use super::relight::RelightPass;
use crate::{
    Gpu,
    gpu::{LIGHT, half_float_scale, half_floats, size_of_array},
};
use glam::Vec4;
use moodroom_assets::{BakedLight, Lightmap, ProbeGrid, Relight, Scene};
use std::{
    ops::{Range, RangeInclusive},
    sync::Arc,
};
use wgpu::{TextureFormat, TextureView, TextureViewDimension as Shape};

/// Lightmaps go up in bands of about this many texels, so that no whole copy is held on the way, and so that one band
/// fits in a frame.
const BAND: u32 = 1 << 16;
/// A bake may be stored at the scale of the one before, if its own would be this many times that. The formats have
/// that much room to spare.
const ALIKE_SCALES: RangeInclusive<f32> = 1.0 / 16.0..=2.0;

pub struct Baked {
    /// What the scene has.
    pub source: Option<Arc<BakedLight>>,
    /// The same, if the device can hold it.
    pub light: Option<Arc<BakedLight>>,
    /// As they are shown.
    pub lightmaps: TextureView,
    pub slopes: TextureView,
    pub grid: TextureView,
    /// Turns their texels into nits.
    pub scale: f32,
    /// Whether a bake that is much like the one before goes up a band at a time.
    pub spreads: bool,
    /// The lightmaps as they were baked, and their scale.
    plain: (TextureView, f32),
    /// The rows that are still the bake before's, counted through all lightmaps.
    stale_rows: Range<u32>,
    relight: Option<Arc<Relight>>,
    pass: Option<RelightPass>,
}

impl Baked {
    pub fn new(gpu: &Gpu) -> Self {
        let array = gpu.table("no lightmaps", [1; 3], LIGHT, Shape::D2Array);
        Self {
            source: None,
            light: None,
            lightmaps: array.clone(),
            slopes: array.clone(),
            grid: gpu.table("no probes", [1; 3], LIGHT, Shape::D3),
            scale: 1.0,
            spreads: false,
            plain: (array, 1.0),
            stale_rows: 0..0,
            relight: None,
            pass: None,
        }
    }

    /// Says whether things lie elsewhere in the baked light than before.
    pub fn follow(&mut self, gpu: &Gpu, scene: &Scene) -> bool {
        let (baked, relight) = (scene.baked_light(), scene.relight());
        let is_rebaked = baked.map(Arc::as_ptr) != self.source.as_ref().map(Arc::as_ptr);
        let is_moved = is_rebaked && !self.replace(gpu, baked);
        if is_rebaked || relight.map(Arc::as_ptr) != self.relight.as_ref().map(Arc::as_ptr) {
            self.relight = relight.cloned();
            self.show(gpu);
        }
        is_moved
    }

    pub fn is_uploading(&self) -> bool {
        !self.stale_rows.is_empty()
    }

    /// Uploads the next band, if any is left.
    pub fn carry_on(&mut self, gpu: &Gpu) {
        let Some(baked) = self.light.clone().filter(|_| self.is_uploading()) else { return };
        self.upload_band(gpu, &baked);
        if !self.is_uploading() {
            self.show(gpu);
        }
    }

    /// Says whether the new bake is laid out as the old.
    fn replace(&mut self, gpu: &Gpu, baked: Option<&Arc<BakedLight>>) -> bool {
        let old = std::mem::replace(&mut self.light, baked.filter(|baked| fits(gpu, baked)).cloned());
        self.source = baked.cloned();
        if !old.as_ref().zip(self.light.as_ref()).is_some_and(|(old, new)| outline(old).eq(outline(new))) {
            *self = Self { source: baked.cloned(), light: self.light.take(), spreads: self.spreads, ..Self::new(gpu) };
            if let Some(maps @ [Lightmap { size: [width, height], .. }, ..]) =
                self.light.as_ref().map(|it| &it.lightmaps[..])
            {
                let size = [*width, *height, maps.len() as u32];
                self.slopes = gpu.table("lightmap slopes", size, TextureFormat::Rgba8Snorm, Shape::D2Array);
                self.plain.0 = gpu.table("lightmaps", size, TextureFormat::Rgb9e5Ufloat, Shape::D2Array);
            }
        }
        let Some(baked) = self.light.clone() else { return false };
        let alike = old.filter(|old| old.is_laid_out_as(&baked));
        let scales = baked.lightmaps.iter().map(|lightmap| lightmap.light.scale());
        let scale = scales.fold(half_float_scale(brightest_probe(baked.probes.as_ref())), f32::max);
        let is_near = alike.as_ref().is_some_and(|old| old.lighting == baked.lighting)
            && ALIKE_SCALES.contains(&(scale / self.plain.1));
        self.stale_rows = 0..baked.lightmaps.iter().map(|lightmap| lightmap.size[1]).sum();
        if !(self.spreads && is_near) {
            self.plain.1 = scale;
            while self.is_uploading() {
                self.upload_band(gpu, &baked);
                if self.is_uploading() {
                    gpu.flush_uploads();
                }
            }
        }
        alike.is_some()
    }

    fn upload_band(&mut self, gpu: &Gpu, baked: &BakedLight) {
        let [width, height] = baked.lightmaps[0].size;
        let (layer, top) = (self.stale_rows.start / height, self.stale_rows.start % height);
        let (at, size) = ([0, top, layer], [width, BAND.div_ceil(width).min(height - top), 1]);
        let Lightmap { light, slope, .. } = &baked.lightmaps[layer as usize];
        let band = (top * width) as usize..((top + size[1]) * width) as usize;
        gpu.write_texels(&self.plain.0, 0, at, size, &light.words(band.clone(), self.plain.1));
        if slope.len() == light.len() {
            gpu.write_texels(&self.slopes, 0, at, size, &slope[band]);
        }
        self.stale_rows.start += size[1];
    }

    /// Makes `lightmaps`, `grid` and `scale` those of the bake under its relight.
    fn show(&mut self, gpu: &Gpu) {
        let Some(baked) = &self.light else { return };
        let has_cells_of =
            |own: &ProbeGrid, other: &ProbeGrid| (own.size, own.probes.len()) == (other.size, other.probes.len());
        let relit = self.relight.as_ref().and_then(|relight| relight.probes.as_ref());
        let probes = baked.probes.as_ref().map(|own| relit.filter(|relit| has_cells_of(own, relit)).unwrap_or(own));
        (self.lightmaps, self.scale) = self.plain.clone();
        self.pass.take_if(|_| self.relight.is_none());
        if let Some(relight) = &self.relight {
            self.scale = half_float_scale(relight.brightest.max(brightest_probe(probes)));
            let pass = self.pass.get_or_insert_with(|| RelightPass::new(gpu, &self.plain.0));
            pass.draw(gpu, &self.plain.0, relight, [self.plain.1, self.scale]);
            self.lightmaps = pass.relit.clone();
        }
        if let Some(ProbeGrid { size: [x, y, z], probes, .. }) = probes {
            let (scale, size) = (self.scale, [*x, *y, 3 * z]);
            let channel =
                |channel: usize| probes.iter().map(move |probe| Vec4::from(probe.map(|term| term[channel] / scale)));
            if size_of_array(&self.grid) != size {
                self.grid = gpu.table("probes", size, LIGHT, Shape::D3);
            }
            gpu.write_texels(&self.grid, 0, [0; 3], size, &half_floats((0..3).flat_map(channel)));
        }
    }
}

fn brightest_probe(grid: Option<&ProbeGrid>) -> f32 {
    let terms = grid.iter().flat_map(|grid| grid.probes.as_flattened());
    terms.fold(0.0, |most, term| term.abs().max_element().max(most))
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
