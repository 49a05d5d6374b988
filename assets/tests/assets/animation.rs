use crate::{
    assert_near,
    gltf::{F32, Gltf, TRIANGLE, U8},
};
use bytemuck::Pod;
use moodroom_assets::{
    LightMode, Mesh, Scene, Transform,
    glam::{Mat4, Quat, Vec3, Vec4},
};
use serde_json::json;
use std::f32::consts::FRAC_PI_2;

/// Adds a clip that drives one property of a node, with keyframes at 1 and 3 seconds.
fn add_clip<T: Pod>(file: &mut Gltf, node: usize, path: &str, interpolation: &str, values: &[T]) {
    let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][size_of::<T>() / 4 - 1];
    let (input, output) = (file.accessor("SCALAR", F32, &[1.0f32, 3.0]), file.accessor(kind, F32, values));
    let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
    let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
    file.push("animations", json!({"name": path, "samplers": [sampler], "channels": [channel]}));
}

fn poses<T: Pod>(path: &str, interpolation: &str, values: &[T]) -> impl FnMut(f32) -> Transform + use<T> {
    let mut file = Gltf::new(&TRIANGLE);
    add_clip(&mut file, 0, path, interpolation, values);
    let mut scene = file.load();
    assert_eq!((scene.animations()[0].name(), scene.animations()[0].duration()), (path, 3.0));
    move |seconds| {
        scene.animate(0, seconds);
        scene.object(scene.find("model").unwrap()).unwrap().transform
    }
}

/// The first shape as it is now, in world space.
fn posed(scene: &Scene) -> Mesh {
    let (placed, mut mesh) = (scene.shapes().next().unwrap(), Mesh::default());
    mesh.append(&scene.deformed(&placed).unwrap(), &placed.world_from_object);
    mesh
}

#[test]
fn steps_jump_lines_glide_and_both_hold_at_the_ends() {
    let times = [-5.0, 1.0, 1.5, 3.0, 99.0];
    let mut step = poses("scale", "STEP", &[Vec3::ONE, Vec3::splat(5.0)]);
    assert_eq!(times.map(|time| step(time).scale.x), [1.0, 1.0, 1.0, 5.0, 5.0]);
    let mut line = poses("translation", "LINEAR", &[Vec3::ONE, Vec3::splat(5.0)]);
    assert_eq!(times.map(|time| line(time).translation.x), [1.0, 1.0, 2.0, 5.0, 5.0]);
}

#[test]
fn rotations_turn_evenly_the_short_way() {
    let mut turn = poses("rotation", "LINEAR", &[Quat::IDENTITY, -Quat::from_rotation_y(2.4)]);
    assert_near!(turn(1.5).rotation * Vec3::X, Quat::from_rotation_y(0.6) * Vec3::X, 1e-4);
}

#[test]
fn a_spline_reproduces_a_cubic() {
    let (value, slope) = (|t: f32| Vec3::new(t * t * t, t * t, t), |t: f32| Vec3::new(3.0 * t * t, 2.0 * t, 1.0));
    let unused = Vec3::splat(77.0);
    let mut spline =
        poses("translation", "CUBICSPLINE", &[unused, value(1.0), slope(1.0), slope(3.0), value(3.0), unused]);
    for time in [1.0, 1.3, 2.0, 2.9, 3.0] {
        assert_near!(spline(time).translation, value(time), 1e-4);
    }
}

#[test]
fn what_a_clip_moves_is_left_out_of_baking() {
    let mut file = Gltf::new(&TRIANGLE);
    file.json["nodes"] = json!([{"children": [1]}, {"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}]);
    file.json["extensions"]["KHR_lights_punctual"] = json!({"lights": [{"type": "point"}]});
    let state = |scene: Scene| (scene.shapes().next().unwrap().movable, scene.lighting().lamps[0].light.mode);
    assert_eq!(state(file.load()), (false, LightMode::Baked));
    add_clip(&mut file, 0, "scale", "STEP", &[Vec3::ONE; 2]);
    assert_eq!(state(file.load()), (true, LightMode::Live));
}

#[test]
fn morph_targets_add_up_by_their_weights() {
    let mut file = Gltf::new(&TRIANGLE);
    file.attribute("NORMAL", "VEC3", F32, &[Vec3::Z; 3]);
    let [along_x, along_y] = [Vec3::X, Vec3::Y].map(|offset| file.accessor("VEC3", F32, &[offset; 3]));
    file.primitive()["targets"] = json!([{"POSITION": along_x}, {"POSITION": along_y, "NORMAL": along_x}]);
    file.json["meshes"][0]["weights"] = json!([0.5, 0]);
    add_clip(&mut file, 0, "weights", "LINEAR", &[0.0f32, 0.0, -4.0, 2.0]);
    let mut scene = file.load();
    assert_eq!(posed(&scene).positions[0], Vec3::X * 0.5);
    assert!(scene.shapes().all(|placed| placed.movable));

    scene.animate(0, 2.0);
    assert_eq!(posed(&scene).positions[0], Vec3::new(-2.0, 1.0, 0.0));
    assert_near!(posed(&scene).normals[0], Vec3::new(1.0, 0.0, 1.0).normalize());
    scene.animate(0, 0.0);
    assert_eq!(scene.deformed(&scene.shapes().next().unwrap()), None);
}

#[test]
fn an_elbow_bends_the_arm_wherever_its_node_stands() {
    let mut file = Gltf::new(&[Vec3::X * 2.0; 3]);
    file.attribute("NORMAL", "VEC3", F32, &[Vec3::Y; 3]);
    file.attribute("JOINTS_0", "VEC4", U8, &[[0u8, 1, 0, 0]; 3]);
    file.attribute("WEIGHTS_0", "VEC4", F32, &[Vec4::X, Vec4::Y, Vec4::X + Vec4::Y]);
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    file.json["nodes"] = json!([{"mesh": 0, "skin": 0, "translation": [7, 8, 9], "scale": [2, 2, 2]}, {"children": [2]}, {"translation": [1, 0, 0]}]);
    let binds = file.accessor("MAT4", F32, &[Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_X)]);
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": binds}]);
    add_clip(&mut file, 2, "rotation", "LINEAR", &[Quat::IDENTITY, Quat::from_rotation_z(FRAC_PI_2)]);
    let mut scene = file.load();
    assert!(scene.shapes().all(|placed| placed.movable));
    assert_near!(posed(&scene).positions[1], Vec3::X * 2.0);

    scene.animate(0, 3.0);
    let arm = posed(&scene);
    let wanted = [([2.0, 0.0], [0.0, 1.0]), ([1.0, 1.0], [-1.0, 0.0]), ([1.5, 0.5], [-1.0, 1.0])];
    for (vertex, ([x, y], [normal_x, normal_y])) in wanted.into_iter().enumerate() {
        assert_near!(arm.positions[vertex], Vec3::new(x, y, 0.0));
        assert_near!(arm.normals[vertex], Vec3::new(normal_x, normal_y, 0.0).normalize());
    }
    assert_near!(scene.bounds().max, Vec3::new(2.0, 1.0, 0.0));
}
