use super::{super::accessor::Component, *};
use crate::{Mesh, Origin, Scene};
use glam::{Vec2, Vec3};
use std::{fs, io::Cursor};

fn open(path: &Path) -> Patch {
    Patch::open(path, &LoadOptions::default()).unwrap()
}

fn only_mesh(path: &Path) -> Mesh {
    let scene = Scene::load(path).unwrap();
    let [shape] = scene.shapes().collect::<Vec<_>>()[..] else { panic!("not one shape") };
    assert_eq!(scene.origin(shape.id), Some(Origin { node: 0, primitive: 0, instance: 0 }));
    Mesh::clone(shape.mesh)
}

fn save_mesh(mesh: &Mesh, path: &Path) {
    fs::write(path, r#"{"asset": {"version": "2.0"}}"#).unwrap();
    let mut patch = open(path);
    let primitive = patch.add_primitive(mesh);
    let mesh = patch.push("meshes", json!({"primitives": [primitive]}));
    patch.add_node(json!({"mesh": mesh}), None).unwrap();
    patch.save(path).unwrap();
}

fn corners<T: Copy>(mesh: &Mesh, attribute: &[T]) -> Vec<T> {
    mesh.indices.iter().map(|&index| attribute[index as usize]).collect()
}

fn png(color: [u8; 4]) -> Vec<u8> {
    let mut encoded = Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(1, 1, color.into()).write_to(&mut encoded, image::ImageFormat::Png).unwrap();
    encoded.into_inner()
}

#[test]
fn a_mesh_reads_back_as_it_was_written() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mesh) = (folder.path().join("box.glb"), Mesh::cuboid(Vec3::new(1.0, 2.0, 3.0)));
    save_mesh(&mesh, &path);
    assert_eq!(only_mesh(&path), mesh);
}

#[test]
fn a_new_uv_set_splits_only_the_vertices_that_it_must() {
    let folder = tempfile::tempdir().unwrap();
    let (path, before) = (folder.path().join("plane.glb"), Mesh::plane(Vec2::ONE));
    save_mesh(&before, &path);
    let mut uvs = corners(&before, &before.uvs[0]);
    uvs[3] = Vec2::splat(0.25);
    let mut patch = open(&path);
    assert!(patch.add_uv_set(0, 0, &uvs[1..]).is_err());
    assert_eq!(patch.add_uv_set(0, 0, &uvs).unwrap(), 1);
    patch.save(&path).unwrap();

    let after = only_mesh(&path);
    assert_eq!(after.positions.len(), 5);
    assert_eq!(corners(&after, &after.positions), corners(&before, &before.positions));
    assert_eq!(corners(&after, &after.uvs[0]), corners(&before, &before.uvs[0]));
    assert_eq!(corners(&after, &after.uvs[1]), uvs);
}

#[test]
fn replaced_geometry_leaves_no_bytes_behind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ball.glb");
    save_mesh(&Mesh::sphere(1.0, 64, 64), &path);
    let mut patch = open(&path);
    let plane = patch.add_primitive(&Mesh::plane(Vec2::ONE));
    patch.replace_primitive(0, 0, plane).unwrap();
    patch.save(&path).unwrap();
    assert_eq!(only_mesh(&path), Mesh::plane(Vec2::ONE));
    assert!(fs::metadata(&path).unwrap().len() < 2000);
}

#[test]
fn outside_files_are_embedded_and_unknown_json_survives() {
    let folder = tempfile::tempdir().unwrap();
    let [source, output] = ["in.gltf", "out.glb"].map(|name| folder.path().join(name));
    let json = json!({
        "asset": {"version": "2.0", "extras": {"artist": "Ré"}},
        "extensions": {"ACME_sound": {"bufferView": 1}},
        "buffers": [{"uri": "a.bin", "byteLength": 5}, {"uri": "data:;base64,AQID", "byteLength": 3}],
        "bufferViews": [{"buffer": 0, "byteOffset": 2, "byteLength": 3, "name": "tail"}, {"buffer": 1, "byteLength": 3}],
        "images": [{"uri": "red.jpg"}],
    });
    fs::write(&source, json.to_string()).unwrap();
    fs::write(folder.path().join("a.bin"), "hello").unwrap();
    fs::write(folder.path().join("red.jpg"), png([255, 0, 0, 255])).unwrap();

    let mut patch = open(&source);
    let accessor = patch.add_accessor(Component::F32, &[Vec2::X, Vec2::Y]);
    let image = patch.add_image(png([1, 2, 3, 4])).unwrap();
    let texture = patch.push("textures", json!({"source": image}));
    patch.set_extension("ACME_more", json!({"texture": texture}));
    patch.discard_view(1);
    patch.save(&output).unwrap();

    let saved = File::parse(fs::read(&output).unwrap().into(), None, &LoadOptions::default(), |_| {}).unwrap();
    assert_eq!([saved.view(0).unwrap(), saved.view(1).unwrap()], [b"llo", &[1, 2, 3]]);
    assert_eq!(saved.accessor(accessor).unwrap().floats::<Vec2, 2>().unwrap(), [Vec2::X, Vec2::Y]);
    assert_eq!(
        [0, image].map(|image| saved.image(image).unwrap().decode().unwrap().texels()[0]),
        [[255, 0, 0, 255], [1, 2, 3, 4]]
    );
    let saved = open(&output).json;
    assert_eq!(saved["asset"], json["asset"]);
    assert_eq!(saved["extensions"], json!({"ACME_sound": {"bufferView": 1}, "ACME_more": {"texture": 0}}));
    assert_eq!(saved["extensionsUsed"], json!(["ACME_more"]));
    assert_eq!(saved["bufferViews"][0]["name"], "tail");
    assert_eq!(saved["images"][0]["mimeType"], "image/png");
}

#[cfg(feature = "meshopt")]
#[test]
fn compressed_views_stay_compressed_and_right() {
    let folder = tempfile::tempdir().unwrap();
    let [source, output] = ["in.gltf", "out.glb"].map(|name| folder.path().join(name));
    let points = [Vec3::X, Vec3::Y, Vec3::Z];
    let encoded = meshopt::encode_vertex_buffer(&points).unwrap();
    fs::write(folder.path().join("a.bin"), [&[0; 8], &encoded[..]].concat()).unwrap();
    let codec = "EXT_meshopt_compression";
    let compressed = json!({"buffer": 1, "byteOffset": 8, "byteLength": encoded.len(), "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"});
    let json = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 36, "extensions": {codec: {"fallback": true}}}, {"uri": "a.bin", "byteLength": 8}],
        "bufferViews": [{"buffer": 0, "byteLength": 36, "extensions": {codec: compressed}}],
    });
    fs::write(&source, json.to_string()).unwrap();
    open(&source).save(&output).unwrap();

    let saved = open(&output);
    assert_eq!(saved.source.view(0).unwrap(), bytemuck::cast_slice::<_, u8>(&points));
    assert_eq!(saved.json["buffers"][1], json["buffers"][0]);
    assert_eq!(saved.json["extensionsRequired"], json!([codec]));
}
