//! The sky's panorama, and the sky's and the reflection probes' blurred cubes, on the GPU.

use crate::{
    Gpu,
    gpu::{LIGHT, half_float_scale, half_floats, size_of_array},
};
use glam::Vec3;
use moodroom_assets::{ReflectionProbe, Reflections, Sky, SkyMap, luminance};
use std::sync::Arc;
use wgpu::{TextureView, TextureViewDimension as Shape};

/// Further probes are ignored.
pub const MOST_PROBES: usize = 8;

pub struct Environment {
    pub panorama: TextureView,
    /// Turns the panorama's texels into the map's values; 0 if there is none.
    pub panorama_scale: f32,
    /// The sky's cube, then each probe's.
    pub cubes: TextureView,
    pub contents: Vec<Cube>,
    pub probes: Vec<ReflectionProbe>,
    /// The map's mean luminance.
    pub mean: f32,
    map: Option<Arc<SkyMap>>,
    /// What each cube was made from.
    sources: Vec<Option<Arc<Reflections>>>,
}

#[derive(Clone, Copy, Default)]
pub struct Cube {
    /// Turns its texels into its source's values.
    pub scale: f32,
    /// Finer mips are empty.
    pub sharpest_mip: u32,
}

impl Environment {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            panorama: gpu.table("no sky", [1; 3], LIGHT, Shape::D2),
            panorama_scale: 0.0,
            cubes: gpu.table("no reflections", [1, 1, 6], LIGHT, Shape::CubeArray),
            contents: vec![Cube::default()],
            probes: Vec::new(),
            mean: 0.0,
            map: None,
            sources: vec![None],
        }
    }

    pub fn has_cubes(&self) -> bool {
        self.map.is_some() || !self.probes.is_empty()
    }

    /// Uploads only what has changed, into the same textures where it fits.
    pub fn follow(&mut self, gpu: &Gpu, sky: &Sky, probes: &[ReflectionProbe]) {
        let map = if let Sky::Map(map, _) = sky { Some(map.clone()) } else { None };
        if map != self.map {
            self.map = map;
            self.upload_panorama(gpu);
        }
        self.probes = probes[..probes.len().min(MOST_PROBES)].to_vec();
        let of_probes = self.probes.iter().map(|probe| Some(probe.reflections.clone()));
        let sources = Vec::from_iter([self.map.as_ref().map(|map| map.reflections())].into_iter().chain(of_probes));
        self.upload_cubes(gpu, sources);
    }

    fn upload_panorama(&mut self, gpu: &Gpu) {
        let Some(mut map) = self.map.clone() else {
            return (self.panorama, self.panorama_scale) = (gpu.table("no sky", [1; 3], LIGHT, Shape::D2), 0.0);
        };
        while map.size().iter().any(|&side| side > gpu.device.limits().max_texture_dimension_2d) {
            map = Arc::new(SkyMap::from_fn(map.size().map(|side| side / 2), |toward| map.radiance(toward)));
        }
        let size = [map.size()[0], map.size()[1], 1];
        if size_of_array(&self.panorama) != size {
            self.panorama = gpu.table("sky", size, LIGHT, Shape::D2);
        }
        self.panorama_scale = scale_for(map.texels());
        write(gpu, &self.panorama, 0, 0, size, map.texels(), self.panorama_scale);
    }

    fn upload_cubes(&mut self, gpu: &Gpu, sources: Vec<Option<Arc<Reflections>>>) {
        let level_count = |source: &Option<Arc<Reflections>>| source.as_ref().map(|it| it.levels().len() as u32);
        let mips = sources.iter().filter_map(level_count).max().unwrap_or(1);
        let side = (Reflections::ROUGHEST_SIDE as u32) << (mips - 1);
        if !sources.iter().map(level_count).eq(self.sources.iter().map(level_count)) {
            let (size, usage) = ([side, side, 6 * sources.len() as u32], wgpu::TextureUsages::COPY_DST);
            self.cubes = gpu.texture("reflections", size, mips, LIGHT, Shape::CubeArray, usage);
            (self.sources, self.contents) = (vec![None; sources.len()], vec![Cube::default(); sources.len()]);
        }
        let known = std::mem::replace(&mut self.sources, sources);
        for (index, (source, known)) in self.sources.iter().zip(known).enumerate() {
            let is_new = |source: &&Arc<_>| known.as_ref().is_none_or(|known| !Arc::ptr_eq(known, source));
            let Some(levels) = source.as_ref().filter(is_new).map(|source| source.levels()) else { continue };
            let cube = Cube { scale: scale_for(levels[0].texels()), sharpest_mip: mips - levels.len() as u32 };
            for (mip, level) in (cube.sharpest_mip..).zip(levels) {
                let size = [side >> mip, side >> mip, 6];
                write(gpu, &self.cubes, mip, 6 * index as u32, size, level.texels(), cube.scale);
            }
            self.contents[index] = cube;
        }
        let roughest = self.sources[0].as_ref().and_then(|sky| sky.levels().last()).map_or(&[][..], |it| it.texels());
        self.mean = luminance(roughest.iter().sum::<Vec3>()) / roughest.len().max(1) as f32;
    }
}

fn scale_for(texels: &[Vec3]) -> f32 {
    half_float_scale(texels.iter().fold(Vec3::ZERO, |most, texel| texel.max(most)).max_element())
}

fn write(gpu: &Gpu, view: &TextureView, mip: u32, layer: u32, size: [u32; 3], texels: &[Vec3], scale: f32) {
    gpu.write_texels(
        view,
        mip,
        [0, 0, layer],
        size,
        &half_floats(texels.iter().map(|texel| (texel / scale).extend(1.0))),
    );
}
