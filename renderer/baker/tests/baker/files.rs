//! Baked light in a glTF file.

use crate::*;
use moodroom_assets::{Content, LoadOptions, Mapping, SkyMap, Slot, Sun};
use serde_json::{Value, json};
use std::{fs, path::Path};

const ONE_PIXEL: &str = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

/// One box three times, at two sizes, with a texture on its overlapping second UVs; and a lamp.
fn write_boxes(path: &Path) {
    let mesh = Mesh::cuboid(Vec3::ONE);
    let bytes: [&[u8]; 3] = [
        bytemuck::cast_slice(&mesh.positions),
        bytemuck::cast_slice(&mesh.uvs[0]),
        bytemuck::cast_slice(&mesh.indices),
    ];
    fs::write(path.with_file_name("boxes.bin"), bytes.concat()).unwrap();
    let json = json!({
        "asset": {"version": "2.0", "extras": "kept"},
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
        "nodes": [
            {"mesh": 0}, {"mesh": 0, "translation": [1.2, 0, 0]}, {"mesh": 0, "translation": [0, -1, 0], "scale": [5, 0.1, 2]},
            {"translation": [0, 2, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 1}, "indices": 2, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": 0, "texCoord": 1}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": ONE_PIXEL}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 24, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 288, "componentType": 5126, "count": 24, "type": "VEC2"},
            {"bufferView": 0, "byteOffset": 480, "componentType": 5125, "count": 36, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 624}],
        "buffers": [{"uri": "boxes.bin", "byteLength": 624}],
    });
    fs::write(path, json.to_string()).unwrap();
}

fn bake_file(source: &Path, output: &Path, change: impl Fn(&mut Scene)) -> Baked {
    let mut scene = Scene::load(source).unwrap();
    change(&mut scene);
    let baked = Baked::draft(&scene);
    scene.save_baked(&baked.light, source, &LoadOptions::default(), output).unwrap();
    baked
}

/// Loads a `.glb` after a change to its JSON.
fn load_edited(path: &Path, edit: impl FnOnce(&mut Value)) -> Result<Scene, moodroom_assets::LoadError> {
    let bytes = fs::read(path).unwrap();
    let (text, binary) = bytes[20..].split_at(u32::from_le_bytes(*bytes[12..].first_chunk().unwrap()) as usize);
    let mut json = serde_json::from_slice(text).unwrap();
    edit(&mut json);
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let lengths = [20 + text.len() + binary.len(), text.len()].map(|length| (length as u32).to_le_bytes());
    Scene::from_gltf_bytes(&[&bytes[..8], lengths.as_flattened(), b"JSON", &text, binary].concat())
}

#[test]
fn a_baked_file_brings_back_its_light_its_daylight_and_its_textures() {
    let folder = tempfile::tempdir().unwrap();
    let [source, output] = ["boxes.gltf", "baked.glb"].map(|name| folder.path().join(name));
    write_boxes(&source);
    let relight = |scene: &mut Scene| {
        scene.set_sun(Sun::new(Vec3::ONE, 3.0));
        scene.set_sky(SkyMap::from_fn([16, 8], |toward| toward.abs()).into());
        scene
            .lights()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|id| scene.edit(id, |lamp| lamp.content = Content::Group));
    };
    let baked = bake_file(&source, &output, relight);

    let mut scene = Scene::load(&output).unwrap();
    let read = Baked::new(&scene, BakedLight::clone(scene.baked_light().unwrap()));
    for (origin, toward) in [(Vec3::X * 0.6, Vec3::X), (Vec3::X * 0.6, Vec3::NEG_X), (Vec3::X * 0.6, Vec3::NEG_Y)] {
        assert_near(read.seen(origin, toward).length(), baked.seen(origin, toward).length(), 0.01);
    }
    let original = Mesh::cuboid(Vec3::ONE);
    for placed in scene.shapes() {
        let set = usize::from(placed.material.textures[&Slot::BaseColor].mapping == Mapping::SecondUv);
        let uvs = placed.mesh.indices.iter().map(|&index| placed.mesh.uvs[set][index as usize]);
        assert!(uvs.eq(original.indices.iter().map(|&index| original.uvs[0][index as usize])));
    }
    relight(&mut scene);
    assert!(scene.baked_light().is_some());
    scene.set_sun(Sun::new(Vec3::Y, 3.0));
    assert!(scene.has_stale_baked_light());

    let size = fs::metadata(&output).unwrap().len();
    bake_file(&output, &output, |_| {});
    assert_near(fs::metadata(&output).unwrap().len() as f32, size as f32, 0.05);
    let scene = load_edited(&output, |json| {
        assert_eq!(json["asset"]["extras"], "kept");
        assert_eq!(json["meshes"].as_array().unwrap().len(), 2);
    });
    assert!(scene.unwrap().baked_light().is_some());
}

#[test]
fn stale_light_is_not_used_and_damaged_light_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let [source, output] = ["boxes.gltf", "baked.glb"].map(|name| folder.path().join(name));
    write_boxes(&source);
    bake_file(&source, &output, |_| {});
    let with = |pointer: &str, value: Value| load_edited(&output, |json| *json.pointer_mut(pointer).unwrap() = value);
    assert!(with("/asset/extras", json!("other")).unwrap().baked_light().is_some());
    for pointer in
        ["/nodes/1/translation/0", "/nodes/3/translation/1", "/materials/1/pbrMetallicRoughness/metallicFactor"]
    {
        assert!(with(pointer, json!(0.5)).unwrap().has_stale_baked_light(), "{pointer}");
    }
    let own = |field: &str| format!("/extensions/MOODROOM_baked_light/{field}");
    assert!(with(&own("version"), json!(2)).unwrap().baked_light().is_none());
    for field in [
        "lightmaps/0/size/0",
        "lightmaps/0/slope",
        "places/0/lightmap",
        "places/0/node",
        "probes/size/1",
        "probes/harmonics",
    ] {
        assert!(with(&own(field), json!(4_000_000_000u32)).is_err(), "{field}");
    }
}
