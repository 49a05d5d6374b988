use super::*;

/// A triangle in Draco 2.2's sequential form, with raw indices and raw floats.
pub fn draco_file() -> Gltf {
    let (header, faces, attributes) = (b"DRACO\x02\x02\x01\0\0\0", [1, 3, 1, 2, 0, 1], [1, 1, 0, 9, 3, 0, 5, 0]);
    let mut file = Gltf::new(&[Vec3::ZERO; 3]);
    let view = file.view(&[&header[..], &faces, &attributes, bytemuck::cast_slice(&TRIANGLE)].concat());
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file.primitive()["extensions"]["KHR_draco_mesh_compression"] =
        json!({"bufferView": view, "attributes": {"POSITION": 5}});
    file
}

/// A KTX2 texture of one UASTC block, in the mode that holds a single colour.
pub fn basisu_file(color: [u8; 4]) -> Gltf {
    let header = [0u32, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0, 160, 0, 16, 0, 16, 0];
    let descriptor =
        [44u32, 0, 2 | 40 << 16, 166 | 1 << 8 | 2 << 16, 3 | 3 << 8, 16, 0, 127 << 16 | 3 << 24, 0, 0, !0, 0, 0, 0];
    let block = (0x17 | u128::from(u32::from_le_bytes(color)) << 5).to_le_bytes();
    let words = [&header[..], &descriptor].concat();
    let mut file = Gltf::new(&TRIANGLE);
    let texture = file.texture(&[&b"\xABKTX 20\xBB\r\n\x1A\n"[..], bytemuck::cast_slice(&words), &block].concat());
    file.json["textures"][0] = json!({"extensions": {"KHR_texture_basisu": {"source": 0}}});
    file.material(json!({"emissiveTexture": texture}));
    file
}

#[cfg(feature = "meshopt")]
pub fn meshopt_file(extension: &str) -> Gltf {
    let mut file = Gltf::new(&TRIANGLE);
    let mut compressed = |encoded: Vec<u8>, stride: usize, mode: &str, filter: &str, mut accessor: Value| {
        let view = file.view(&encoded);
        let mut range = file.json["bufferViews"][view].take();
        (range["byteStride"], range["count"]) = (stride.into(), 3.into());
        (range["mode"], range["filter"]) = (mode.into(), filter.into());
        file.json["bufferViews"][view] =
            json!({"buffer": 1, "byteLength": 3 * stride, "byteStride": stride, "extensions": {extension: range}});
        (accessor["bufferView"], accessor["count"]) = (view.into(), 3.into());
        file.push("accessors", accessor)
    };
    let positions = meshopt::encode_vertex_buffer(&TRIANGLE).unwrap();
    let positions = compressed(positions, 12, "ATTRIBUTES", "NONE", json!({"type": "VEC3", "componentType": F32}));
    let normals = meshopt::encode_filter_oct::<i8>(&[[0.0, 0.0, -1.0, 0.0]; 3], 8);
    let bytes = json!({"type": "VEC3", "componentType": I8, "normalized": true});
    let normals = compressed(meshopt::encode_vertex_buffer(&normals).unwrap(), 4, "ATTRIBUTES", "OCTAHEDRAL", bytes);
    let indices = meshopt::encode_index_buffer(&[0, 2, 1], 3).unwrap();
    let indices = compressed(indices, 2, "TRIANGLES", "NONE", json!({"type": "SCALAR", "componentType": U16}));
    *file.primitive() = json!({"attributes": {"POSITION": positions, "NORMAL": normals}, "indices": indices});
    file.push("buffers", json!({"byteLength": 36, "extensions": {extension: {"fallback": true}}}));
    file.json["extensionsRequired"] = json!([extension]);
    file
}

#[test]
fn draco_is_decoded_or_its_feature_is_named() {
    if cfg!(feature = "draco") {
        assert_eq!(draco_file().loaded_mesh(), Mesh::new(TRIANGLE.into(), vec![2, 0, 1]));
    } else {
        assert!(draco_file().try_load().unwrap_err().to_string().contains("feature `draco`"));
    }
}

#[test]
fn basisu_is_decoded_or_its_feature_is_named() {
    let loaded = basisu_file([200, 100, 50, 25]).try_load();
    if cfg!(feature = "basisu") {
        assert_eq!(texels(&loaded.unwrap(), moodroom_assets::Slot::Emissive), [[200, 100, 50, 25]; 16]);
    } else {
        assert!(loaded.unwrap_err().to_string().contains("feature `basisu`"));
    }
}

#[cfg(feature = "meshopt")]
#[test]
fn meshopt_is_decoded_under_both_of_its_names() {
    for extension in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let wanted = Mesh { normals: vec![Vec3::NEG_Z; 3], ..Mesh::new(TRIANGLE.into(), vec![0, 2, 1]) };
        assert_eq!(meshopt_file(extension).loaded_mesh(), wanted);
    }
}

#[cfg(feature = "basisu")]
#[test]
fn a_texture_that_claims_to_inflate_hugely_is_refused() {
    const ZSTANDARD: u8 = 2;
    let mut file = basisu_file([0; 4]);
    let ktx2 = &mut file.binary[size_of_val(&TRIANGLE)..];
    let (supercompression, inflated_length_high_byte) = (44, 102);
    (ktx2[supercompression], ktx2[inflated_length_high_byte]) = (ZSTANDARD, 1);
    assert!(file.try_load().unwrap_err().to_string().contains("image 0: it is not one"));
}
