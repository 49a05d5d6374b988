//! A [`BakedLight`] as JSON that refers to numbered blobs. In a glTF file, those are buffer views.

use crate::{
    Aabb, BakedLight, CornerUvs, CubeMap, Lightmap, LightmapPlace, PackedColors, Placed, ProbeGrid, ReflectionProbe,
    Reflections,
    gltf::error::{Result, invalid, require},
};
use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use glam::{Vec2, Vec3};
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
            radiance: Colors::new(&reflections.surroundings().texels().into(), &mut add),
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

    /// What its lightmaps take once they are restored. Many of them could name one blob.
    pub fn lightmap_bytes(&self) -> f64 {
        let texels = self.lightmaps.iter().map(|map| f64::from(map.size[0]) * f64::from(map.size[1]));
        texels.sum::<f64>() * size_of::<(Vec3, [i8; 4])>() as f64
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
            let cube = CubeMap::from_texels(radiance.restore(&blob)?.iter().collect()).filter(|_| position.is_finite());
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
    fn new(colors: &PackedColors, mut add: impl FnMut(Vec<u8>) -> usize) -> Self {
        Self { rgb9e5: add(cast_slice(&colors.words).to_vec()), scale: colors.scale }
    }

    fn restore<'a>(&self, blob: impl Fn(usize) -> Result<&'a [u8]>) -> Result<PackedColors> {
        let is_usable = self.scale >= 0.0 && (self.scale * 2.0 * PackedColors::TOP).is_finite();
        require!(is_usable, "its baked light has no usable scale");
        Ok(PackedColors { words: array(blob(self.rgb9e5)?)?, scale: self.scale })
    }
}
