//! The name of a bake in a cache.

use crate::Quality;
use bytemuck::cast_slice;
use moodroom_assets::{Placed, Scene};
use xxhash_rust::xxh3::Xxh3;

/// Goes up whenever the same scene would bake differently.
const REVISION: u8 = 3;

/// A hash of all that a bake of the scene depends on, paint included, to name it in a cache.
/// [`BakedLight::to_bytes`](moodroom_assets::BakedLight::to_bytes) gives what to keep there.
pub fn cache_key(scene: &Scene, quality: Quality) -> u64 {
    let mut hash = Xxh3::new();
    hash.update(&[REVISION, quality as u8]);
    hash.update(cast_slice(&[scene.surfaces_fingerprint(), scene.lighting().fingerprint()]));
    let mut meshes = rustc_hash::FxHashSet::default();
    for Placed { id, shape, mesh, material, .. } in scene.still_shapes() {
        hash.update(&[shape.casts_shadow.into()]);
        for texture in material.textures.values() {
            hash.update(&[texture.mapping as u8, texture.sampler.wrap[0] as u8, texture.sampler.wrap[1] as u8]);
        }
        if meshes.insert(shape.mesh) {
            hash.update(cast_slice(&mesh.normals));
            mesh.uvs.iter().for_each(|uvs| hash.update(cast_slice(uvs)));
        }
        let mut tiles: Vec<_> = scene.paint(id).into_iter().flat_map(|layer| &layer.tiles).collect();
        tiles.sort_unstable_by_key(|&(at, _)| at);
        for (at, tile) in tiles {
            hash.update(cast_slice(at));
            hash.update(cast_slice(&tile[..]));
        }
    }
    hash.digest()
}
