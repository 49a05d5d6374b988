use super::*;
use crate::assert_near;
use moodroom_assets::{
    LightKind, Origin, Projection,
    glam::{Affine3A, Mat4, Quat},
};
use std::{
    collections::BTreeSet,
    f32::consts::{FRAC_PI_2, FRAC_PI_4},
};

#[test]
fn only_the_default_scene_is_loaded() {
    let mut file = Gltf::new(&TRIANGLE);
    file.push("nodes", json!({"name": "other", "mesh": 0}));
    file.push("scenes", json!({"nodes": [1]}));
    let names = |file: &Gltf| file.load().objects().map(|(_, object)| object.name.clone()).collect::<Vec<_>>();
    assert_eq!(names(&file), ["model"]);
    file.json["scene"] = json!(1.0);
    assert_eq!(names(&file), ["other"]);
    file.json["scenes"] = json!([]);
    assert_eq!(names(&file), ["model", "other"]);
}

#[test]
fn transforms_chain_from_parent_to_child() {
    let mut file = Gltf::new(&TRIANGLE);
    let mirror =
        Mat4::from_scale_rotation_translation(Vec3::new(1.0, -2.0, 1.0), Quat::from_rotation_z(FRAC_PI_2), Vec3::Z);
    file.json["nodes"] = json!([
        {"matrix": mirror, "children": [1]},
        {"mesh": 0, "translation": [0, 1, 0], "scale": [3, 1, 1], "rotation": [0, 0, 2, 0]},
    ]);
    let scene = file.load();
    let placed = scene.shapes().next().unwrap();
    assert_near!(placed.world_from_object.transform_point3(Vec3::X), Vec3::new(2.0, -3.0, 1.0));
    assert!(!placed.movable);
}

#[test]
fn a_matrix_is_kept_even_if_it_shears_or_flattens() {
    let mut random = fastrand::Rng::with_seed(5);
    let turn = Affine3A::from_rotation_y(0.7);
    let flat = [Vec3::new(2.0, 0.0, 1.0), Vec3::Z, Vec3::ZERO].map(|scale| turn * Affine3A::from_scale(scale));
    let sheared = (0..200).map(|_| Affine3A::from_cols_array(&std::array::from_fn(|_| random.f32() * 2.0 - 1.0)));
    for matrix in flat.into_iter().chain(sheared) {
        let mut file = Gltf::new(&TRIANGLE);
        file.json["nodes"][0]["matrix"] = json!(Mat4::from(matrix));
        assert_near!(file.load().shapes().next().unwrap().world_from_object, matrix, 1e-4);
    }
}

#[test]
fn primitives_and_instances_share_meshes_and_know_their_origin() {
    let mut file = Gltf::new(&TRIANGLE);
    file.push("materials", json!({}));
    file.json["meshes"][0]["primitives"] = json!([file.primitive(), {"attributes": {"POSITION": 0}, "material": 0}]);
    let (places, sizes) =
        (file.accessor("VEC3", F32, &[Vec3::X, Vec3::Y]), file.accessor("VEC3", F32, &[Vec3::splat(3.0); 2]));
    file.json["nodes"][0]["translation"] = json!([0, 0, 5]);
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places, "SCALE": sizes}}});
    let scene = file.load();
    assert_eq!(scene.shapes().map(|placed| placed.shape.mesh).collect::<BTreeSet<_>>().len(), 1);
    assert_eq!(scene.shapes().map(|placed| scene.origin(placed.id)).collect::<BTreeSet<_>>().len(), 4);
    let origin = Some(Origin { node: 0, primitive: 1, instance: 1 });
    let last = scene.shapes().find(|placed| scene.origin(placed.id) == origin).unwrap();
    assert_eq!(last.world_from_object.transform_point3(Vec3::X), Vec3::new(3.0, 1.0, 5.0));
}

#[test]
fn cameras_and_lights_keep_their_units() {
    let mut file = Gltf::new(&TRIANGLE);
    let light = |index: usize| json!({"KHR_lights_punctual": {"light": index}});
    file.json["scenes"][0]["nodes"] = json!([0, 1, 2, 3]);
    file.json["nodes"] = json!([
        {"camera": 0, "mesh": 0, "translation": [0, 0, 4], "extensions": light(0)},
        {"camera": 1},
        {"rotation": Quat::from_rotation_x(-FRAC_PI_2), "extensions": light(1)},
        {"camera": 1, "extensions": {"KHR_node_visibility": {"visible": false}}},
    ]);
    file.json["cameras"] = json!([
        {"type": "perspective", "perspective": {"yfov": FRAC_PI_2, "znear": 0.5, "zfar": f64::MAX}},
        {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 3, "znear": 0, "zfar": 9}},
    ]);
    file.json["extensions"]["KHR_lights_punctual"]["lights"] = json!([
        {"type": "spot", "intensity": 40, "range": 7, "spot": {"innerConeAngle": 0.25}},
        {"type": "directional", "intensity": 1000, "color": [1, 0.5, 0]},
    ]);
    let scene = file.load();
    let lenses = [
        Projection::Perspective { fov: 90.0, near: 0.5 },
        Projection::Orthographic { height: 6.0, near: 0.0, far: 9.0 },
    ];
    assert_eq!(scene.cameras().map(|camera| camera.projection).collect::<Vec<_>>(), lenses);
    assert_eq!(scene.shapes().count(), 1);

    let lighting = scene.lighting();
    let (sun, spot) = (lighting.sun.unwrap(), lighting.lamps[0]);
    assert_near!(sun.toward, Vec3::Y);
    assert_eq!(sun.illuminance, Vec3::new(1000.0, 500.0, 0.0));
    assert_eq!(spot.light.kind, LightKind::Spot { inner: 0.25, outer: FRAC_PI_4 });
    assert_eq!((spot.light.intensity, spot.light.range, spot.position()), (40.0, 7.0, Vec3::Z * 4.0));
}

#[test]
fn a_very_deep_skinned_and_animated_hierarchy_loads_and_moves() {
    const DEPTH: usize = 30_000;
    let mut file = Gltf::new(&TRIANGLE);
    let node = |index: usize| json!({"mesh": 0, "skin": 0, "children": Vec::from_iter(Some(index + 1).filter(|&next| next < DEPTH))});
    file.json["nodes"] = (0..DEPTH).map(node).collect();
    file.json["skins"] = json!([{"joints": [0]}]);
    let sampler =
        json!({"input": file.accessor("SCALAR", F32, &[0.0f32]), "output": file.accessor("VEC3", F32, &[Vec3::X])});
    let channels = (0..DEPTH).rev().map(|node| json!({"sampler": 0, "target": {"node": node, "path": "translation"}}));
    file.json["animations"] = json!([{"samplers": [sampler], "channels": Vec::from_iter(channels)}]);
    let mut scene = file.load();
    let before = scene.revision();
    scene.animate(0, 0.0);
    assert_eq!(scene.changes_since(before).map(<[_]>::len), Some(DEPTH));
    assert_eq!(scene.bounds().max.x, DEPTH as f32 + 1.0);
}
