//! The cache of baked light: its JSON, with the other blobs attached.

use super::paint::still_life;
use crate::{join, split};
use moodroom_assets::{
    Aabb, BakedLight, CubeMap, Lightmap, LightmapPlace, Placed, ProbeGrid, ReflectionProbe, Reflections, Scene,
    glam::{Vec2, Vec3},
};
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64_with_seed;

const SIGNATURE: &[u8] = b"moodroom light 1";

/// A little of all that a bake holds.
pub fn made_up(scene: &Scene) -> BakedLight {
    let bounds = Aabb { min: Vec3::NEG_ONE, max: Vec3::ONE };
    let place = |Placed { id, shape, mesh, world_from_object, .. }: Placed| {
        let uvs = mesh.indices.iter().map(|&index| Vec2::splat(index as f32 / 64.0)).collect();
        (
            id,
            LightmapPlace {
                lightmap: 0,
                uvs,
                scale: Vec2::ONE,
                offset: Vec2::ZERO,
                mesh: shape.mesh,
                world_from_object,
            },
        )
    };
    let reflections = Reflections::new(
        CubeMap::from_texels(vec![Vec3::ONE; 6 * Reflections::ROUGHEST_SIDE.pow(2)]).expect("it is a cube"),
    )
    .into();
    BakedLight {
        lighting: scene.lighting().fingerprint(),
        lightmaps: vec![Lightmap { size: [2, 2], light: vec![Vec3::ONE; 4].into(), slope: vec![[1; 4]; 4] }],
        places: scene.still_shapes().map(place).collect(),
        probes: Some(ProbeGrid { bounds, size: [2, 1, 1], probes: vec![[Vec3::ONE; 4]; 2] }),
        reflections: vec![ReflectionProbe { position: Vec3::ZERO, bounds, reflections }],
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let scene = still_life();
    let file = made_up(&scene).to_bytes(&scene);
    let body = &file[SIGNATURE.len() + 8..];
    let json = blocks(body).last().expect("it ends in JSON");
    vec![join(json, &body[..body.len() - json.len() - 8])]
}

pub fn read(input: &[u8], _: &Path) -> bool {
    let ((json, blobs), scene) = (split(input), still_life());
    let body = [blobs, &block(json)].concat();
    let checksum = xxh3_64_with_seed(&body, scene.surfaces_fingerprint()).to_le_bytes();
    let Ok(light) = BakedLight::from_bytes(&[SIGNATURE, &checksum, &body].concat(), &scene) else { return false };
    assert!(light.lightmaps.iter().all(|map| map.light.len() == (map.size[0] * map.size[1]) as usize));
    assert!(light.lightmaps.iter().flat_map(|map| map.light.iter()).all(|texel| texel.is_finite()));
    assert!(light.places.values().all(|place| (place.lightmap as usize) < light.lightmaps.len()));
    BakedLight::from_bytes(&light.to_bytes(&scene), &scene).is_ok()
}

/// Bytes after their length, as the cache and snapshots store them.
pub fn block(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u64).to_le_bytes(), bytes].concat()
}

pub fn blocks(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, after) = rest.split_first_chunk()?;
        let block;
        (block, rest) = after.split_at_checked(u64::from_le_bytes(*length) as usize)?;
        Some(block)
    })
}
