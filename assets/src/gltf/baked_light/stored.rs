//! A [`BakedLight`] as JSON that refers to numbered blobs. In a glTF file, those are buffer views.

use crate::{
    Aabb, BakedLight, CornerUvs, CubeMap, Lightmap, LightmapPlace, Placed, ProbeGrid, ReflectionProbe, Reflections,
    gltf::error::{Result, invalid, require},
};
use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The largest side of a lightmap, and of a probe grid.
const MAX_SIDES: [u32; 2] = [8192, 256];
const MAX_REFLECTIONS: usize = 64;

/// `Name` says which object a place is for.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored<Name> {
    lighting: String,
    lightmaps: Vec<Map>,
    places: Vec<Place<Name>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    probes: Option<Grid>,
    reflections: Vec<Cube>,
}

#[derive(Serialize, Deserialize)]
struct Map {
    size: [u32; 2],
    light: Colors,
    slope: usize,
}

#[derive(Serialize, Deserialize)]
struct Place<Name> {
    #[serde(flatten)]
    name: Name,
    lightmap: u32,
    scale: Vec2,
    offset: Vec2,
    /// Two floats for each corner of each triangle, unless the mesh has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    uvs: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct Grid {
    bounds: [Vec3; 2],
    size: [u32; 3],
    /// Twelve floats for each probe.
    harmonics: usize,
}

#[derive(Serialize, Deserialize)]
struct Cube {
    position: Vec3,
    bounds: [Vec3; 2],
    radiance: Colors,
}

/// Colours in the GPU format RGB9E5, which are multiplied by `scale`.
#[derive(Serialize, Deserialize)]
struct Colors {
    rgb9e5: usize,
    scale: f32,
}

impl<Name> Stored<Name> {
    /// Each of `places` comes with its name, and whether its UVs are stored with its mesh.
    pub fn new<'a>(
        light: &BakedLight,
        places: impl Iterator<Item = (Name, &'a LightmapPlace, bool)>,
        mut add: impl FnMut(Vec<u8>) -> usize,
    ) -> Self {
        let mut known = FxHashMap::default();
        let place = |(name, place, is_in_mesh): (Name, &LightmapPlace, bool)| {
            let add_uvs = || *known.entry(place.uvs.as_ptr()).or_insert_with(|| add(cast_slice(&place.uvs).to_vec()));
            Place {
                name,
                lightmap: place.lightmap,
                scale: place.scale,
                offset: place.offset,
                uvs: (!is_in_mesh).then(add_uvs),
            }
        };
        let places = places.map(place).collect();
        let map = |map: &Lightmap| Map {
            size: map.size,
            light: Colors::new(&map.light, &mut add),
            slope: add(cast_slice(&map.slope).to_vec()),
        };
        let lightmaps = light.lightmaps.iter().map(map).collect();
        let probes = light.probes.as_ref().map(|ProbeGrid { bounds, size, probes }| Grid {
            bounds: [bounds.min, bounds.max],
            size: *size,
            harmonics: add(cast_slice(probes).to_vec()),
        });
        let cube = |ReflectionProbe { position, bounds, reflections }: &ReflectionProbe| Cube {
            position: *position,
            bounds: [bounds.min, bounds.max],
            radiance: Colors::new(reflections.surroundings().texels(), &mut add),
        };
        let reflections = light.reflections.iter().map(cube).collect();
        Self { lighting: format!("{:016x}", light.lighting), lightmaps, places, probes, reflections }
    }

    pub fn blobs(&self) -> impl Iterator<Item = usize> {
        let of_maps = self.lightmaps.iter().flat_map(|map| [map.light.rgb9e5, map.slope]);
        let of_probes = self
            .reflections
            .iter()
            .map(|cube| cube.radiance.rgb9e5)
            .chain(self.probes.iter().map(|grid| grid.harmonics));
        of_maps.chain(of_probes).chain(self.places.iter().filter_map(|place| place.uvs))
    }

    /// Checks everything, so that a renderer can trust the result.
    pub fn restore<'a>(
        &self,
        blob: impl Fn(usize) -> Result<&'a [u8]>,
        placed: impl Fn(&Name) -> Option<Placed<'a>>,
        mut uvs_of_mesh: impl FnMut(&Name) -> Result<CornerUvs>,
    ) -> Result<BakedLight> {
        let map = |Map { size, light, slope }: &Map| {
            let is_usual = size.iter().all(|side| (1..=MAX_SIDES[0]).contains(side)) && *size == self.lightmaps[0].size;
            require!(is_usual, "a lightmap cannot be {size:?} texels large");
            let map = Lightmap { size: *size, light: light.restore(&blob)?, slope: array(blob(*slope)?)? };
            require!(
                [map.light.len(), map.slope.len()] == [(size[0] * size[1]) as usize; 2],
                "a lightmap does not fit its size"
            );
            Ok(map)
        };
        let mut known = FxHashMap::<usize, CornerUvs>::default();
        let place = |&Place { ref name, lightmap, scale, offset, uvs }: &Place<Name>| {
            let Placed { id, shape, mesh, world_from_object, .. } =
                placed(name).ok_or_else(|| invalid("a lightmap is for no object"))?;
            if let Some(index) = uvs.filter(|index| !known.contains_key(index)) {
                let uvs: Vec<Vec2> = array(blob(index)?)?;
                require!(uvs.iter().all(|uv| uv.is_finite()), "a lightmap's UVs are not finite");
                known.insert(index, uvs.into());
            }
            let uvs = uvs.map_or_else(|| uvs_of_mesh(name), |index| Ok(known[&index].clone()))?;
            let fits = uvs.len() == mesh.indices.len() && (lightmap as usize) < self.lightmaps.len();
            require!(fits && scale.is_finite() && offset.is_finite(), "a lightmap does not fit its object");
            Ok((id, LightmapPlace { lightmap, uvs, scale, offset, mesh: shape.mesh, world_from_object }))
        };
        let grid = |&Grid { bounds, size, harmonics }: &Grid| {
            let probes: Vec<[Vec3; 4]> = array(blob(harmonics)?)?;
            let fits = size.iter().all(|side| (1..=MAX_SIDES[1]).contains(side))
                && size.iter().product::<u32>() as usize == probes.len();
            require!(fits && probes.as_flattened().iter().all(|band| band.is_finite()), "its light probes are damaged");
            Ok(ProbeGrid { bounds: solid_box(bounds)?, size, probes })
        };
        let cube = |Cube { position, bounds, radiance }: &Cube| {
            let cube = CubeMap::from_texels(radiance.restore(&blob)?).filter(|_| position.is_finite());
            let reflections = Arc::new(Reflections::new(cube.ok_or_else(|| invalid("a reflection probe is damaged"))?));
            Ok(ReflectionProbe { position: *position, bounds: solid_box(*bounds)?, reflections })
        };
        require!(self.reflections.len() <= MAX_REFLECTIONS, "it has more than {MAX_REFLECTIONS} reflection probes");
        Ok(BakedLight {
            lighting: u64::from_str_radix(&self.lighting, 16).map_err(invalid)?,
            lightmaps: self.lightmaps.iter().map(map).collect::<Result<_>>()?,
            places: self.places.iter().map(place).collect::<Result<_>>()?,
            probes: self.probes.as_ref().map(grid).transpose()?,
            reflections: self.reflections.iter().map(cube).collect::<Result<_>>()?,
        })
    }
}

fn array<T: Pod>(bytes: &[u8]) -> Result<Vec<T>> {
    require!(bytes.len().is_multiple_of(size_of::<T>()), "its baked light is cut short");
    Ok(pod_collect_to_vec(bytes))
}

fn solid_box([min, max]: [Vec3; 2]) -> Result<Aabb> {
    require!((max - min).is_finite() && min.cmple(max).all(), "a probe's box is empty");
    Ok(Aabb { min, max })
}

impl Colors {
    /// What the brightest colour is scaled to, at most: the top of the format's range.
    const TOP: f32 = 32768.0;

    fn new(colors: &[Vec3], mut add: impl FnMut(Vec<u8>) -> usize) -> Self {
        let brightest =
            colors.iter().filter(|color| color.is_finite()).fold(1e-20, |most, color| color.max_element().max(most));
        let scale = (brightest / Self::TOP).log2().ceil().exp2();
        let encode = |color: &Vec3| {
            let color = (*color / scale).max(Vec3::ZERO).min(Vec3::splat(Self::TOP));
            // The exponent of the largest part once it is rounded to nine bits.
            let exponent = ((color.max_element().to_bits() + (1 << 14)) >> 23).saturating_sub(127 - 16);
            let [red, green, blue] =
                (color / Self::step(exponent) + 0.5).as_uvec3().to_array().map(|part| part.min(511));
            (red | green << 9 | blue << 18 | exponent << 27).to_le_bytes()
        };
        Self { rgb9e5: add(colors.par_iter().map(encode).collect::<Vec<_>>().into_flattened()), scale }
    }

    /// 2 to the power of `exponent − 24`.
    fn step(exponent: u32) -> f32 {
        f32::from_bits((exponent + 127 - 24) << 23)
    }

    fn restore<'a>(&self, blob: impl Fn(usize) -> Result<&'a [u8]>) -> Result<Vec<Vec3>> {
        require!(
            self.scale >= 0.0 && (self.scale * 2.0 * Self::TOP).is_finite(),
            "its baked light has no usable scale"
        );
        let decode = |&bytes: &[u8; 4]| {
            let bits = u32::from_le_bytes(bytes);
            Vec3::from([0, 9, 18].map(|shift| (bits >> shift & 511) as f32)) * Self::step(bits >> 27) * self.scale
        };
        Ok(blob(self.rgb9e5)?.as_chunks().0.par_iter().map(decode).collect())
    }
}

#[test]
fn colors_keep_nine_bits_at_every_brightness() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut color = || Vec3::new(random.f32(), random.f32(), 1.0) * (random.f32() * 28.0 - 10.0).exp2();
    let colors: Vec<_> = (0..2000).map(|_| color()).chain([Vec3::ZERO, Vec3::splat(0.9999)]).collect();
    let mut bytes = Vec::new();
    let stored = Colors::new(&colors, |blob| std::mem::replace(&mut bytes, blob).len());
    for (read, color) in stored.restore(|_| Ok(&bytes)).unwrap().into_iter().zip(colors) {
        assert!(read.abs_diff_eq(color, color.max_element() / 500.0), "{read} for {color}");
    }
}
