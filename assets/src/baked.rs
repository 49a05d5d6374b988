//! Light that was worked out ahead of time. Every value is the radiance that a white matte surface returns, in nits.

use crate::{Aabb, CornerUvs, MeshId, ObjectId, PackedColors, ReflectionProbe};
use glam::{Affine3A, Vec2, Vec3};
use rustc_hash::FxHashMap;

/// The result of a bake: the sky's and emissive surfaces' light, baked lamps' direct light, and all bounces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BakedLight {
    /// The [`Lighting::fingerprint`](crate::Lighting::fingerprint) it was baked under. Under any other it is not used.
    pub lighting: u64,
    /// The atlases, all of one size.
    pub lightmaps: Vec<Lightmap>,
    /// Where each baked object lies in them.
    pub places: FxHashMap<ObjectId, LightmapPlace>,
    /// Lights the objects that have no place, or have moved since.
    pub probes: Option<ProbeGrid>,
    /// What shiny things reflect.
    pub reflections: Vec<ReflectionProbe>,
}

/// One atlas, row by row. It is sampled bilinearly, with no mips.
#[derive(Clone, Debug, PartialEq)]
pub struct Lightmap {
    /// Width and height.
    pub size: [u32; 2],
    /// The light for the mesh's own normal n₀.
    pub light: PackedColors,
    /// How the light changes with the normal, in world space: a normal-mapped n gets `light · (1 + slope · (n − n₀))`.
    /// Stored as `slope · 127 / MAX_SLOPE`; the fourth byte is unused.
    pub slope: Vec<[i8; 4]>,
}

impl Lightmap {
    /// The largest component of a slope that can be stored.
    pub const MAX_SLOPE: f32 = 2.0;
}

/// One object's place in the lightmaps.
#[derive(Clone, Debug, PartialEq)]
pub struct LightmapPlace {
    /// An index into [`BakedLight::lightmaps`].
    pub lightmap: u32,
    /// The mesh's layout. Objects that share one are still drawn together.
    pub uvs: CornerUvs,
    /// The atlas is read at `uv · scale + offset`.
    pub scale: Vec2,
    /// See `scale`.
    pub offset: Vec2,
    /// The mesh that the object had.
    pub mesh: MeshId,
    /// Where the object stood.
    pub world_from_object: Affine3A,
}

/// Light at the centres of a grid's cells, as linear spherical harmonics.
#[derive(Clone, Debug, PartialEq)]
pub struct ProbeGrid {
    /// The box that the cells fill.
    pub bounds: Aabb,
    /// Cells along x, y and z.
    pub size: [u32; 3],
    /// x runs fastest, then y. With `[c, x, y, z]`, a normal n gets `c + x·n.x + y·n.y + z·n.z`.
    pub probes: Vec<[Vec3; 4]>,
}
