use super::*;

#[track_caller]
fn assert_refused(cause: &str, spoil: impl FnOnce(&mut Gltf)) {
    let mut file = Gltf::new(&TRIANGLE);
    spoil(&mut file);
    let message = file.try_load().map(drop).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn an_unknown_extension_is_refused_only_if_required() {
    assert_refused("extension ACME_holograms", |file| file.json["extensionsRequired"] = json!(["ACME_holograms"]));
    let mut file = Gltf::new(&TRIANGLE);
    file.json["extensionsUsed"] = json!(["ACME_holograms"]);
    assert_eq!(file.load().shapes().count(), 1);
}

#[test]
fn broken_references_are_named() {
    assert_refused("no scene 3", |file| file.json["scene"] = 3.into());
    assert_refused("no mesh 9", |file| file.json["nodes"][0]["mesh"] = 9.into());
    assert_refused("no material 0", |file| file.primitive()["material"] = 0.into());
    assert_refused("no texture 2", |file| file.material(json!({"normalTexture": {"index": 2}})));
    assert_refused("mesh 0: there is no accessor 1", |file| file.primitive()["indices"] = 1.into());
    assert_refused("its own ancestor", |file| file.json["nodes"][0]["children"] = json!([0]));
    assert_refused("whole number", |file| file.json["nodes"][0]["mesh"] = json!(-1));
    assert_refused("asset.version", |file| file.json["asset"]["version"] = "1.0".into());
}

#[test]
fn broken_data_is_named() {
    assert_refused("index 3 is past", |file| file.indices(&[0, 1, 3]));
    assert_refused("has room for 3", |file| file.json["accessors"][0]["count"] = 4.into());
    assert_refused("has room for 0", |file| file.json["accessors"][0]["byteOffset"] = u64::MAX.into());
    assert_refused("past the end of buffer 0", |file| file.json["bufferViews"][0]["byteOffset"] = 4.into());
    assert_refused("2 of NORMAL", |file| _ = file.attribute("NORMAL", "VEC3", F32, &[Vec3::Z; 2]));
    assert_refused("not a finite number", |file| _ = file.attribute("POSITION", "VEC3", F32, &[Vec3::NAN; 3]));
    assert_refused("node 0: its transform", |file| {
        let attributes = json!({"SCALE": file.accessor("VEC3", F32, &[Vec3::NAN])});
        file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"] = json!({"attributes": attributes});
    });
    assert_refused("out of range", |file| file.json["nodes"][0]["scale"] = json!([1, 1e300, 1]));
    assert_refused("image 0", |file| {
        let texture = file.texture(&png(&[[0; 4]])[..40]);
        file.material(json!({"normalTexture": texture}));
    });
}

#[test]
fn a_small_file_cannot_ask_for_much_memory() {
    for count in [100_000_000, u64::MAX] {
        let zeros = json!({"type": "VEC3", "componentType": F32, "count": count});
        assert_refused("too large", |file| file.json["accessors"][0] = zeros);
    }
    assert_refused("16385x1", |file| {
        let texture = file.texture(&png(&[[0; 4]; 16385]));
        file.material(json!({"normalTexture": texture}));
    });
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let file = Gltf::new(&TRIANGLE);
    for bytes in [file.glb(), file.text().into()] {
        assert!((0..bytes.len()).all(|length| Scene::from_gltf_bytes(&bytes[..length]).is_err()));
    }
}

#[test]
fn deeply_nested_json_is_refused() {
    let json = format!(r#"{{"asset": {{"version": "2.0"}}, "materials": {}"#, "[".repeat(100_000));
    assert!(Scene::from_gltf_bytes(json.as_bytes()).is_err());
}

#[test]
fn instances_count_toward_the_objects_and_the_triangles() {
    let instanced = |file: &mut Gltf, count: u32| {
        let zeros = file.push("accessors", json!({"type": "VEC3", "componentType": F32, "count": count}));
        file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"] = json!({"attributes": {"TRANSLATION": zeros}});
    };
    assert_refused("more than 4000000 objects", |file| instanced(file, 4_000_001));
    let mut file = Gltf::new(&TRIANGLE);
    file.indices(&[0, 1, 2].repeat(100_000));
    instanced(&mut file, 10_000);
    assert_eq!(file.load().shapes().count(), 10_000);
    instanced(&mut file, 10_001);
    assert!(file.try_load().unwrap_err().to_string().contains("more than 1000000000 triangles"));
}

/// Decoding would find each of these broken, so it has not begun.
#[test]
fn what_is_too_large_only_in_sum_is_refused_before_any_is_decoded() {
    assert_refused("its geometry takes more", |file| {
        file.attribute("POSITION", "VEC3", F32, &[Vec3::ZERO; 3000]);
        file.primitive()["targets"] = vec![json!({"POSITION": 99}); 50_000].into();
    });
    assert_refused("its content takes more", |file| {
        for _ in 0..9 {
            let material = json!({"emissiveTexture": file.texture(HUGE_AND_CUT_SHORT)});
            let primitive = json!({"attributes": {"POSITION": 0}, "material": file.push("materials", material)});
            file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(primitive);
        }
    });
    let json = format!(r#"{{"nodes": [{}"#, "{},".repeat(4_000_000));
    assert!(Scene::from_gltf_bytes(json.as_bytes()).unwrap_err().to_string().contains("more than 4000000 objects"));
}
