//! The sky's panorama, and the sky's and the reflection probes' blurred cubes, on the GPU.

use crate::{
    Gpu,
    gpu::{LIGHT, half_float_scale, half_floats},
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
        }
    }

    pub fn has_cubes(&self) -> bool {
        self.map.is_some() || !self.probes.is_empty()
    }

    pub fn follow(&mut self, gpu: &Gpu, sky: &Sky, probes: &[ReflectionProbe]) {
        let map = if let Sky::Map(map, _) = sky { Some(map.clone()) } else { None };
        let probes = &probes[..probes.len().min(MOST_PROBES)];
        let cube_of = |probe: &ReflectionProbe| Arc::as_ptr(&probe.reflections);
        let same_cubes = map == self.map && probes.iter().map(cube_of).eq(self.probes.iter().map(cube_of));
        if map != self.map {
            *self = Self { map, ..Self::new(gpu) };
            self.upload_panorama(gpu);
        }
        self.probes = probes.to_vec();
        if !same_cubes {
            self.upload_cubes(gpu);
        }
    }

    fn upload_panorama(&mut self, gpu: &Gpu) {
        let Some(mut map) = self.map.clone() else { return };
        while map.size().iter().any(|&side| side > gpu.device.limits().max_texture_dimension_2d) {
            map = Arc::new(SkyMap::from_fn(map.size().map(|side| side / 2), |toward| map.radiance(toward)));
        }
        let size = [map.size()[0], map.size()[1], 1];
        self.panorama = gpu.table("sky", size, LIGHT, Shape::D2);
        self.panorama_scale = scale_for(map.texels());
        write(gpu, &self.panorama, 0, 0, size, map.texels(), self.panorama_scale);
    }

    fn upload_cubes(&mut self, gpu: &Gpu) {
        let sky = self.map.as_ref().map(|map| map.reflections());
        let roughest = sky.as_ref().and_then(|sky| sky.levels().last()).map_or(&[][..], |cube| cube.texels());
        self.mean = luminance(roughest.iter().sum::<Vec3>()) / roughest.len().max(1) as f32;

        let sources: Vec<_> =
            [sky.as_ref()].into_iter().chain(self.probes.iter().map(|probe| Some(&probe.reflections))).collect();
        let mips = sources.iter().flatten().map(|source| source.levels().len() as u32).max().unwrap_or(1);
        let side = (Reflections::ROUGHEST_SIDE as u32) << (mips - 1);
        let size = [side, side, 6 * sources.len() as u32];
        self.cubes = gpu.texture("reflections", size, mips, LIGHT, Shape::CubeArray, wgpu::TextureUsages::COPY_DST);
        let upload = |(index, source): (u32, Option<&Arc<Reflections>>)| {
            let Some(levels) = source.map(|source| source.levels()) else { return Cube::default() };
            let cube = Cube { scale: scale_for(levels[0].texels()), sharpest_mip: mips - levels.len() as u32 };
            for (mip, level) in (cube.sharpest_mip..).zip(levels) {
                write(gpu, &self.cubes, mip, 6 * index, [side >> mip, side >> mip, 6], level.texels(), cube.scale);
            }
            cube
        };
        self.contents = (0..).zip(sources).map(upload).collect();
    }
}

fn scale_for(texels: &[Vec3]) -> f32 {
    half_float_scale(texels.iter().fold(0.0, |most, texel| texel.max_element().max(most)))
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
