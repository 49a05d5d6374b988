use super::*;
use crate::assert_near;
use moodroom_assets::{
    Topology,
    glam::{Vec2, Vec4},
};

#[test]
fn a_bare_triangle_gets_indices_and_nothing_else() {
    assert_eq!(Gltf::new(&TRIANGLE).loaded_mesh(), Mesh::new(TRIANGLE.into(), vec![0, 1, 2]));
}

#[test]
fn every_mode_unrolls_as_the_specification_says() {
    let cases: [(Topology, &[u32]); 7] = [
        (Topology::Points, &[0, 1, 2, 3, 4]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2, 2, 3, 4]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0, 3, 4, 0]),
    ];
    let mut file = Gltf::new(&[0.0, 1.0, 2.0, 3.0, 4.0].map(Vec3::splat));
    for (mode, wanted) in cases.into_iter().enumerate() {
        file.primitive()["mode"] = mode.into();
        let mesh = file.loaded_mesh();
        assert_eq!((mesh.topology, &mesh.indices[..]), wanted, "mode {mode}");
    }
}

#[test]
fn interleaved_attributes_come_apart() {
    let mut file = Gltf::new(&TRIANGLE);
    let view = file.view(&TRIANGLE.map(|position| [position, Vec3::Z]));
    file.json["bufferViews"][view]["byteStride"] = 24.into();
    for (name, offset) in [("POSITION", 0), ("NORMAL", 12)] {
        let accessor =
            json!({"bufferView": view, "byteOffset": offset, "type": "VEC3", "componentType": F32, "count": 3});
        file.primitive()["attributes"][name] = file.push("accessors", accessor).into();
    }
    let mesh = file.loaded_mesh();
    assert_eq!((mesh.positions, mesh.normals), (TRIANGLE.into(), vec![Vec3::Z; 3]));
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut file = Gltf::new(&TRIANGLE);
    let (indices, values) = (file.view(&[2u8]), file.view(&[Vec3::NEG_Z]));
    file.json["accessors"][0]["sparse"] =
        json!({"count": 1, "indices": {"bufferView": indices, "componentType": U8}, "values": {"bufferView": values}});
    assert_eq!(file.loaded_mesh().positions, [Vec3::ZERO, Vec3::X, Vec3::NEG_Z]);
    file.json["accessors"][0]["bufferView"].take();
    assert_eq!(file.loaded_mesh().positions, [Vec3::ZERO, Vec3::ZERO, Vec3::NEG_Z]);
}

#[test]
fn integers_are_scaled_only_if_normalised() {
    let mut file = Gltf::new(&TRIANGLE);
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.attribute("POSITION", "VEC3", I16, &[[-300i16, 0, 7]; 3]);
    file.attribute("NORMAL", "VEC3", I8, &[[0i8, -128, 0]; 3])["normalized"] = true.into();
    file.attribute("TEXCOORD_0", "VEC2", I16, &[[i16::MIN, i16::MAX]; 3])["normalized"] = true.into();
    file.attribute("TEXCOORD_1", "VEC2", U16, &[[u16::MAX, 13107]; 3])["normalized"] = true.into();
    file.attribute("COLOR_0", "VEC3", U8, &[[255u8, 51, 0]; 3])["normalized"] = true.into();
    let mesh = file.loaded_mesh();
    assert_eq!((mesh.positions[2], mesh.normals[2]), (Vec3::new(-300.0, 0.0, 7.0), Vec3::NEG_Y));
    assert_eq!((mesh.uvs[0][2], mesh.uvs[1][2]), (Vec2::new(-1.0, 1.0), Vec2::new(1.0, 0.2)));
    assert_eq!(mesh.colors[2], Vec4::new(1.0, 0.2, 0.0, 1.0));
}

#[test]
fn a_primitive_takes_only_its_own_part_of_shared_attributes() {
    let line: Vec<_> = (0..100).map(|x| Vec3::X * x as f32).collect();
    let mut file = Gltf::new(&line);
    file.attribute("COLOR_0", "VEC3", F32, &line);
    file.indices(&[70, 50, 60]);
    let mesh = file.loaded_mesh();
    assert_eq!(mesh.positions.len(), 3);
    assert_eq!(mesh.triangle_positions(0), [line[70], line[50], line[60]]);
    assert_eq!(mesh.colors[mesh.indices[0] as usize], line[70].extend(1.0));
}

#[test]
fn broken_normals_tangents_and_uvs_are_mended() {
    let mut file = Gltf::new(&TRIANGLE);
    file.attribute("NORMAL", "VEC3", F32, &[Vec3::X * 3.0, Vec3::ZERO, Vec3::NAN]);
    file.attribute("TANGENT", "VEC4", F32, &[Vec4::new(0.0, 2.0, 0.0, -1.0), Vec4::NAN, Vec4::ZERO]);
    file.attribute("TEXCOORD_0", "VEC2", F32, &[Vec2::INFINITY; 3]);
    let mesh = file.loaded_mesh();
    assert_eq!(mesh.normals, [Vec3::X, Vec3::Z, Vec3::Z]);
    assert_eq!(mesh.tangents[0], Vec4::new(0.0, 1.0, 0.0, -1.0));
    assert!(mesh.tangents[1].truncate().is_normalized() && mesh.tangents[1].z == 0.0);
    assert_eq!(mesh.uvs[0], [Vec2::ZERO; 3]);

    file.attribute("NORMAL", "VEC3", F32, &[Vec3::ZERO; 3]);
    let mesh = file.loaded_mesh();
    assert!(mesh.normals.is_empty() && mesh.tangents.is_empty());
}

#[test]
fn the_strongest_four_of_eight_joints_are_kept() {
    let mut file = Gltf::new(&TRIANGLE);
    file.attribute("JOINTS_0", "VEC4", U8, &[[0u8, 1, 2, 3]; 3]);
    file.attribute("WEIGHTS_0", "VEC4", F32, &[[0.2f32, 0.05, 0.2, 0.05]; 3]);
    file.attribute("JOINTS_1", "VEC4", U16, &[[4u16, 500, 6, 7]; 3]);
    file.attribute("WEIGHTS_1", "VEC4", F32, &[[0.2f32, 0.2, 0.05, 0.05]; 3]);
    let mesh = file.loaded_mesh();
    assert_eq!(mesh.joints[0], [0, 4, 2, 500]);
    assert_near!(mesh.joint_weights[0], Vec4::splat(0.25));
}

#[test]
fn a_primitive_with_nothing_to_draw_is_left_out() {
    let mut file = Gltf::new(&TRIANGLE[..2]);
    assert_eq!(file.load().shapes().count(), 0);
    *file.primitive() = json!({"attributes": {}});
    assert_eq!(file.load().shapes().count(), 0);
}
