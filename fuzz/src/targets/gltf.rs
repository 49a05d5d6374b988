//! glTF and GLB, with their codecs and moodroom's own extensions.

use super::{light, paint};
use crate::{fixtures, join, put, scratch, split};
use moodroom_assets::{Camera, LoadOptions, Picker, Ray, Scene, Sky, SkyMap, glam::Vec3};
use std::{fs, path::Path};

/// Lower than usual, so that a file that is merely large is not taken for a hang.
const MOST_BYTES: u64 = 16 << 20;

pub fn seeds() -> Vec<Vec<u8>> {
    let (folder, options) = (scratch(), LoadOptions::default());
    let [plain, baked, painted] = ["plain.glb", "baked.glb", "painted.glb"].map(|name| folder.path().join(name));
    let mut scene = paint::still_life();
    scene.set_sky(Sky::from(SkyMap::from_fn([4, 2], Vec3::abs)));
    let mut scene = scene.export(&plain).expect("it exports");
    scene.save_baked(&light::made_up(&scene), &plain, &options, &baked).expect("its light saves");
    moodroom_painting::paint_all(&mut scene, &[paint::dab()]).expect("it takes paint");
    scene.save_painted(&plain, &options, &painted).expect("its paint saves");

    let written = [baked, painted].map(|path| fs::read(path).expect("it was written"));
    let unpacked = |glb: &Vec<u8>| {
        let (length, rest) = glb[12..].split_first_chunk().expect("it has a chunk");
        let (json, rest) = rest[4..].split_at(u32::from_le_bytes(*length) as usize);
        join(json, &rest[8..])
    };
    let files = fixtures("fuzz/seeds/gltf");
    files.iter().chain(&written).map(unpacked).chain([files[0].clone()]).collect()
}

pub fn read(input: &[u8], folder: &Path) -> bool {
    let (json, binary) = split(input);
    let lengths = [2, 28 + json.len() + binary.len(), json.len(), binary.len()];
    let [version, whole, first, second] = lengths.map(|length| (length as u32).to_le_bytes());
    let packed = [&b"glTF"[..], &version, &whole, &first, b"JSON", json, &second, b"BIN\0", binary].concat();
    let path = put(folder, "model.glb", if input.starts_with(b"glTF") { input } else { &packed });
    let options = LoadOptions { max_bytes: Some(MOST_BYTES), ..LoadOptions::default() };
    let Ok(mut scene) = Scene::load_with(&path, &options) else { return false };
    // Saving reads the source a second way, to patch it.
    _ = scene.save_painted(&path, &options, &folder.join("painted.glb"));
    if let Some(light) = scene.baked_light() {
        _ = scene.save_baked(light, &path, &options, &folder.join("baked.glb"));
    }
    for seconds in [-1.0, 0.5, 9.0] {
        scene.animate(0, seconds);
    }
    scene.select_variant("a");
    exercise(&scene);
    true
}

/// Checks what a renderer takes on trust.
pub fn exercise(scene: &Scene) {
    scene.lighting().fingerprint();
    Camera::framing(scene);
    for placed in scene.shapes() {
        assert!(placed.mesh.indices.iter().all(|&index| placed.mesh.positions[index as usize].is_finite()));
        assert!(placed.material.base_color.is_finite() && placed.material.metallic.is_finite());
    }
    Picker::new(scene).cast(Ray { origin: Vec3::new(0.01, 0.01, 2.0), direction: Vec3::NEG_Z }, 10.0);
}
