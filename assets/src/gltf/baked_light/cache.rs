//! Baked light by itself, for a cache: a signature, a checksum of the rest, then blobs that each follow their
//! length. The last is the JSON.

use super::stored::Stored;
use crate::{
    BakedLight, LoadFault, Scene,
    gltf::error::{invalid, lookup, require},
};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Ends in the format's version.
const SIGNATURE: &[u8; 16] = b"moodroom light 1";

/// An index into [`Scene::still_shapes`].
#[derive(Serialize, Deserialize)]
struct Shape {
    shape: usize,
}

impl BakedLight {
    /// The light of `scene` in eight bytes a texel, which [`Self::from_bytes`] reads back.
    pub fn to_bytes(&self, scene: &Scene) -> Vec<u8> {
        let (mut body, mut count) = (Vec::new(), 0);
        let mut add = |blob: Vec<u8>| {
            body.extend((blob.len() as u64).to_le_bytes());
            body.extend(blob);
            count += 1;
            count - 1
        };
        let shapes = scene.still_shapes().enumerate();
        let places = shapes.filter_map(|(shape, placed)| Some((Shape { shape }, self.place_of(&placed)?, false)));
        let stored = Stored::new(self, places, &mut add);
        add(serde_json::to_vec(&stored).expect("numbers and strings are always JSON"));
        [SIGNATURE, &checksum(&body, scene)[..], &body].concat()
    }

    /// Reads what [`Self::to_bytes`] wrote for a scene with the same surfaces, whatever its handles.
    pub fn from_bytes(bytes: &[u8], scene: &Scene) -> Result<Self, LoadFault> {
        let parts = bytes.strip_prefix(SIGNATURE).and_then(<[u8]>::split_first_chunk);
        let (stated, mut body) = parts.ok_or_else(|| invalid("it is not baked light of this version"))?;
        require!(*stated == checksum(body, scene), "it is damaged, or was baked for another scene");
        let mut blobs = Vec::new();
        while let Some((&length, rest)) = body.split_first_chunk() {
            let (blob, rest) =
                rest.split_at_checked(u64::from_le_bytes(length) as usize).ok_or_else(|| invalid("it is cut short"))?;
            blobs.push(blob);
            body = rest;
        }
        let stored: Stored<Shape> = serde_json::from_slice(blobs.pop().unwrap_or_default()).map_err(invalid)?;
        let shapes: Vec<_> = scene.still_shapes().collect();
        let blob = |index| lookup(&blobs, "blob", index).copied();
        stored.restore(blob, |name| shapes.get(name.shape).copied(), |_| Err(invalid("a lightmap has no UVs")))
    }
}

fn checksum(body: &[u8], scene: &Scene) -> [u8; 8] {
    xxh3_64_with_seed(body, scene.surfaces_fingerprint()).to_le_bytes()
}
