//! Whatever is done to a file, it loads as a usable scene or is refused.

use super::*;
use fastrand::Rng;
use moodroom_assets::glam::{Mat4, Quat, Vec2, Vec4};

const CASES_PER_FILE: u64 = 2500;

/// A file that uses a little of everything that needs no codec.
fn everything() -> Gltf {
    let mut file = Gltf::new(&TRIANGLE);
    file.indices(&[0, 1, 2]);
    file.attribute("NORMAL", "VEC3", F32, &[Vec3::Z; 3]);
    file.attribute("TANGENT", "VEC4", F32, &[Vec4::ONE; 3]);
    file.attribute("TEXCOORD_0", "VEC2", F32, &[Vec2::ONE; 3]);
    file.attribute("JOINTS_0", "VEC4", U8, &[[0u8, 1, 0, 0]; 3]);
    file.attribute("WEIGHTS_0", "VEC4", F32, &[Vec4::splat(0.25); 3]);
    file.attribute("COLOR_0", "VEC3", F32, &TRIANGLE)["sparse"] = json!({"count": 2, "indices": {"bufferView": 1, "componentType": U16}, "values": {"bufferView": 0, "byteOffset": 0}});
    file.json["bufferViews"][0]["byteStride"] = 12.into();
    file.primitive()["mode"] = 5.into();
    file.primitive()["targets"] = json!([{"POSITION": 0, "NORMAL": 0}]);
    file.primitive()["extensions"]["KHR_materials_variants"] = json!({"mappings": [{"material": 0, "variants": [0]}]});
    let mut texture = file.texture(&png(&[[9; 4]; 2]));
    texture["extensions"]["KHR_texture_transform"] = json!({"scale": [1, 2], "rotation": 1, "texCoord": 0});
    let glossy =
        json!({"diffuseTexture": texture, "specularGlossinessTexture": {"index": 0}, "specularFactor": [1, 1, 0]});
    file.material(json!({"alphaMode": "MASK", "normalTexture": texture, "extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}));

    file.json["nodes"] = json!([
        {"children": [1, 2], "mesh": 0, "skin": 0, "weights": [0.5], "scale": [1, 2, 3], "rotation": [0, 0, 0, 1]},
        {"matrix": Mat4::IDENTITY, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "ROTATION": 3}}}},
    ]);
    file.json["cameras"] = json!([{"perspective": {"yfov": 1, "znear": 1}}]);
    file.json["skins"] =
        json!([{"joints": [1, 2], "inverseBindMatrices": file.accessor("MAT4", F32, &[Mat4::IDENTITY; 2])}]);
    file.json["extensions"] = json!({
        "KHR_lights_punctual": {"lights": [{"type": "spot", "range": 2, "spot": {"outerConeAngle": 1, "innerConeAngle": 0}}]},
        "KHR_materials_variants": {"variants": [{"name": "a"}]},
    });
    let (times, turns) =
        (file.accessor("SCALAR", F32, &[0.0f32, 1.0, 2.0]), file.accessor("VEC4", F32, &[Quat::IDENTITY; 9]));
    let channel = |sampler: usize, path: &str| json!({"sampler": sampler, "target": {"node": 0, "path": path}});
    file.json["animations"] = json!([{
        "samplers": [
            {"input": times, "output": 0},
            {"input": times, "output": turns, "interpolation": "CUBICSPLINE"},
            {"input": times, "output": times, "interpolation": "STEP"},
        ],
        "channels": [channel(0, "scale"), channel(1, "rotation"), channel(2, "weights")],
    }]);
    file
}

fn mutate_json(json: &mut Value, random: &mut Rng) {
    let goes_deeper = random.u8(..12) > 0;
    match json {
        Value::Array(items) if goes_deeper && !items.is_empty() => mutate_json(random.choice(items).unwrap(), random),
        Value::Object(fields) if goes_deeper && !fields.is_empty() => {
            mutate_json(random.choice(fields.values_mut()).unwrap(), random);
        }
        Value::String(text) => {
            *text = random.choice(["", "SCALAR", "VEC4", "MAT4", "LINEAR", "rotation", "INDICES"]).unwrap().into()
        }
        _ if random.bool() => *json = random.u8(..13).into(),
        _ => {
            let odd = json!([null, [], {}, -1, 0.5, 1e-40, 3e38, 1e300, u32::MAX, u64::MAX, 65536, I8, U16, 5125, F32]);
            *json = random.choice(odd.as_array().unwrap()).unwrap().clone();
        }
    }
}

fn mutate_bytes(bytes: &mut [u8], random: &mut Rng) {
    let at = random.usize(..bytes.len());
    let new = if random.bool() { random.u8(..) } else { random.choice([0, 0x7f, 0xff]).unwrap() };
    bytes[at..].iter_mut().take(random.usize(1..=4)).for_each(|byte| *byte = new);
}

fn exercise(mut scene: Scene) {
    for seconds in [-1.0, 0.5, 9.0, f32::NAN] {
        scene.animate(0, seconds);
        scene.bounds();
    }
    scene.select_variant("a");
    scene.lighting().fingerprint();
    for placed in scene.shapes() {
        assert!(placed.mesh.indices.iter().all(|&index| placed.mesh.positions[index as usize].is_finite()));
        assert!(placed.mesh.normals.iter().all(|normal| normal.is_normalized()));
        assert!(placed.material.base_color.is_finite() && placed.material.metallic.is_finite());
    }
}

#[test]
fn no_mutation_makes_import_panic() {
    let files = [
        everything(),
        #[cfg(feature = "basisu")]
        codecs::basisu_file([1; 4]),
        #[cfg(feature = "draco")]
        codecs::draco_file(),
        #[cfg(feature = "meshopt")]
        codecs::meshopt_file("KHR_meshopt_compression"),
    ];
    for original in files {
        exercise(original.load());
        let mut loaded = 0;
        for seed in 0..CASES_PER_FILE {
            let (mut file, mut random) = (original.clone(), Rng::with_seed(seed));
            for _ in 0..random.u8(1..4) {
                if random.bool() {
                    mutate_json(&mut file.json, &mut random)
                } else {
                    mutate_bytes(&mut file.binary, &mut random)
                }
            }
            let mut bytes = file.glb();
            if random.u8(..10) == 0 {
                mutate_bytes(&mut bytes[..32], &mut random);
            }
            let outcome = std::panic::catch_unwind(|| Scene::from_gltf_bytes(&bytes).map(exercise).is_ok());
            loaded += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}: {}", file.json)));
        }
        assert!(
            (CASES_PER_FILE / 20..CASES_PER_FILE).contains(&loaded),
            "{loaded} loaded, so the test reaches too little"
        );
    }
}
