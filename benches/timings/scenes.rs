//! Generated scenes, the same on every machine.

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use glam::{Vec2, Vec3};
use moodroom_assets::{Alpha, Camera, Image, Material, Mesh, Object, ObjectId, Scene, Sky, Slot, Sun};
use moodroom_benches::Subject;
use serde_json::json;

/// Places on the floor in a square, `spacing` metres apart.
fn square(count: u32, spacing: f32) -> impl Iterator<Item = Vec3> {
    let side = (count as f32).sqrt().ceil() as u32;
    let along = move |index: u32| spacing * (index as f32 - (side - 1) as f32 / 2.0);
    (0..count).map(move |index| Vec3::new(along(index % side), 0.0, along(index / side)))
}

/// Pillars under a sun, each with a ball of one of the kinds of material that take their own path through the frame.
pub fn courtyard() -> Result<Subject> {
    let mut scene = Scene::new();
    let tiles = scene.add_image(Image::from_fn([1024; 2], |x, y| match (x / 32 + y / 32) % 2 {
        0 => [200, 190, 170, 255],
        _ => [120, 100, 90, 0],
    }));
    let stone = Material::matte(Vec3::ONE).with_texture(Slot::BaseColor, tiles);
    let finishes = [
        Material { metallic: 1.0, roughness: 0.3, ..Material::default() },
        Material { alpha: Alpha::Mask(0.5), double_sided: true, ..stone.clone() },
        Material { clearcoat: 1.0, ..Material::matte(Vec3::X) },
        Material { alpha: Alpha::Blend, base_color: Vec3::Z.extend(0.5), ..Material::default() },
        Material { transmission: 1.0, roughness: 0.1, metallic: 0.0, ..Material::default() },
    ]
    .map(|material| scene.add_material(material));
    let stone = scene.add_material(stone);
    let floor = scene.add_mesh(Mesh::plane(Vec2::splat(32.0)))?;
    let pillar = scene.add_mesh(Mesh::cuboid(Vec3::new(0.6, 2.0, 0.6)))?;
    let ball = scene.add_mesh(Mesh::sphere(0.5, 48, 24))?;

    scene.add(Object::shape(floor, stone));
    for (place, &finish) in square(64, 4.0).zip(finishes.iter().cycle()) {
        scene.add(Object::shape(pillar, stone).at(place + Vec3::Y));
        scene.add(Object::shape(ball, finish).at(place + 2.5 * Vec3::Y));
    }
    scene.set_sun(Sun::new(Vec3::new(0.4, 0.8, 0.3), 8.0));
    scene.set_sky(Sky::Uniform(Vec3::new(0.8, 1.0, 1.3)));
    let camera = Camera::looking_at(Vec3::new(0.0, 4.0, 12.0), Vec3::new(4.0, 0.0, 0.0)).with_fov(60.0);
    Ok(Subject { name: "courtyard".into(), scene, camera })
}

/// Crates on a floor that grows with them.
pub fn crates(count: u32) -> Result<(Scene, Vec<ObjectId>)> {
    let mut scene = Scene::new();
    let wood = scene.add_material(Material::matte(Vec3::new(0.6, 0.4, 0.2)));
    let floor = scene.add_mesh(Mesh::plane(Vec2::splat((count as f32).sqrt().ceil())))?;
    let cube = scene.add_mesh(Mesh::cuboid(Vec3::splat(0.5)))?;
    scene.add(Object::shape(floor, wood));
    let crates =
        square(count, 1.0).map(|place| scene.add(Object::shape(cube, wood).at(place + 0.25 * Vec3::Y))).collect();
    Ok((scene, crates))
}

/// A `.gltf` with this many balls of about a thousand triangles, each with vertices of its own.
pub fn gltf(meshes: u32) -> String {
    const FLOAT: u32 = 5126;
    const UNSIGNED_INT: u32 = 5125;
    let ball = Mesh::sphere(0.5, 32, 16);
    let (mut bytes, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    let mut store = |data: &[u8], count: usize, kind: &str, component: u32| {
        views.push(json!({"buffer": 0, "byteOffset": bytes.len(), "byteLength": data.len()}));
        accessors
            .push(json!({"bufferView": views.len() - 1, "count": count, "type": kind, "componentType": component}));
        bytes.extend_from_slice(data);
        accessors.len() - 1
    };
    let mesh = |_| {
        let [positions, normals] =
            [&ball.positions, &ball.normals].map(|list| store(bytemuck::cast_slice(list), list.len(), "VEC3", FLOAT));
        let indices = store(bytemuck::cast_slice(&ball.indices), ball.indices.len(), "SCALAR", UNSIGNED_INT);
        json!({"primitives": [{"attributes": {"POSITION": positions, "NORMAL": normals}, "indices": indices}]})
    };
    let all: Vec<_> = (0..meshes).map(mesh).collect();
    let nodes: Vec<_> =
        square(meshes, 2.0).zip(0..).map(|(at, mesh)| json!({"mesh": mesh, "translation": at})).collect();
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&bytes));
    json!({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": Vec::from_iter(0..meshes)}], "nodes": nodes,
        "meshes": all, "accessors": accessors, "bufferViews": views, "buffers": [{"uri": uri, "byteLength": bytes.len()}],
    })
    .to_string()
}
