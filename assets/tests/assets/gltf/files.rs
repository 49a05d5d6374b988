use super::*;
use moodroom_assets::{Change, LoadFault, LoadOptions};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Writes `folder/model/a.gltf`, whose buffer has this URI, and the buffer's bytes at `folder/stored_at`.
fn write_pair(folder: &Path, uri: &str, stored_at: &str) -> PathBuf {
    let mut file = Gltf::new(&TRIANGLE);
    file.json["buffers"][0]["uri"] = uri.into();
    fs::create_dir_all(folder.join("model/data")).unwrap();
    fs::write(folder.join(stored_at), &file.binary).unwrap();
    fs::write(folder.join("model/a.gltf"), file.json.to_string()).unwrap();
    folder.join("model/a.gltf")
}

fn assert_is_the_triangle(scene: Result<Scene, LoadError>) {
    assert_eq!(scene.unwrap().shapes().next().unwrap().mesh.positions, TRIANGLE);
}

#[test]
fn the_container_is_told_by_content() {
    let (folder, file) = (tempfile::tempdir().unwrap(), Gltf::new(&TRIANGLE));
    let from_windows = format!("\u{feff}\r\n{}\r\n\r\n", file.text().replace('\n', "\r\n"));
    for (name, bytes) in [("A.GLTF", file.glb()), ("b.glb", file.text().into()), ("c", from_windows.into())] {
        fs::write(folder.path().join(name), bytes).unwrap();
        assert_is_the_triangle(Scene::load(folder.path().join(name)));
    }
}

#[test]
fn uris_are_read_as_people_write_them() {
    let cases = [
        ("a b.bin", "a b.bin"),
        ("c%20d.bin", "c d.bin"),
        ("❤%E2%99%BB.bin", "❤♻.bin"),
        ("100%.bin", "100%.bin"),
        ("data\\e.bin", "data/e.bin"),
        ("./data/../f.bin", "f.bin"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (uri, name) in cases {
        assert_is_the_triangle(Scene::load(write_pair(folder.path(), uri, &format!("model/{name}"))));
    }
}

#[test]
fn a_file_stays_in_its_folder_unless_allowed_out() {
    let folder = tempfile::tempdir().unwrap();
    let absolute = folder.path().join("outside.bin");
    let mut uris = vec!["../outside.bin", "%2E%2E/outside.bin", "data/../../outside.bin", absolute.to_str().unwrap()];
    write_pair(folder.path(), "", "outside.bin");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&absolute, folder.path().join("model/link.bin")).unwrap();
    uris.extend(cfg!(unix).then_some("link.bin"));
    for uri in uris {
        let path = write_pair(folder.path(), uri, "outside.bin");
        assert!(matches!(Scene::load(&path).unwrap_err().fault, LoadFault::OutsideFolder(_)), "{uri}");
        assert_is_the_triangle(Scene::load_with(
            &path,
            &LoadOptions { allow_outside_folder: true, ..Default::default() },
        ));
    }
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (uri, cause) in [("gone.bin", "gone.bin"), ("data", "not a regular file"), ("scheme://a.bin", "is a URL")] {
        let path = write_pair(folder.path(), uri, "model/a.bin");
        let message = Scene::load(&path).unwrap_err().to_string();
        assert!(message.contains("a.gltf") && message.contains(cause), "{message}");
    }
    let with_neighbour = fs::read(write_pair(folder.path(), "a.bin", "model/a.bin")).unwrap();
    assert!(Scene::from_gltf_bytes(&with_neighbour).unwrap_err().to_string().contains("no folder"));
}

#[test]
fn a_file_joins_a_scene_under_one_object() {
    let folder = tempfile::tempdir().unwrap();
    let mut scene = Gltf::new(&TRIANGLE).load();
    let root = scene.add_gltf(write_pair(folder.path(), "a.bin", "model/a.bin"), &LoadOptions::default()).unwrap();
    scene.edit(root, |root| root.transform.translation = Vec3::Z);
    assert_eq!((scene.find("a"), scene.bounds().max), (Some(root), Vec3::ONE));
    assert_eq!(scene.children(root).map(|child| scene.origin(child)).collect::<Vec<_>>(), [None]);
}

#[test]
fn a_file_that_fails_late_adds_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = Gltf::new(&TRIANGLE);
    let texture = file.texture(&png(&[[0; 4]]));
    file.material(json!({"normalTexture": texture}));
    file.json["nodes"][0]["skin"] = 4.into();
    fs::write(folder.path().join("a.glb"), file.glb()).unwrap();
    let mut scene = Scene::new();
    let before = scene.revision();
    assert!(scene.add_gltf(folder.path().join("a.glb"), &LoadOptions::default()).is_err());
    let remains = |change: &Change| match *change {
        Change::Mesh(id) => scene.mesh(id).is_some(),
        Change::Image(id) => scene.image(id).is_some(),
        _ => false,
    };
    assert!(!scene.changes_since(before).unwrap().iter().any(remains));
    assert_eq!((scene.objects().count(), scene.materials().count()), (0, 0));
}

#[test]
fn the_caller_may_set_the_memory_limit() {
    let folder = tempfile::tempdir().unwrap();
    let path = write_pair(folder.path(), "a.bin", "model/a.bin");
    let load = |limit| Scene::load_with(&path, &LoadOptions { max_bytes: Some(limit), ..Default::default() });
    assert!(matches!(load(100).unwrap_err().fault, LoadFault::TooLarge(_)));
    assert_is_the_triangle(load(10_000));
}

#[test]
fn a_scene_lists_the_files_that_it_may_read_even_if_unused() {
    let folder = tempfile::tempdir().unwrap();
    let path = write_pair(folder.path(), "a%20b.bin", "model/a b.bin");
    let mut json: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    json["images"] = ["data\\spare.png", "../outside.png", "data:,"].map(|uri| json!({"uri": uri})).to_vec().into();
    fs::write(&path, json.to_string()).unwrap();
    assert_eq!(
        Scene::load(&path).unwrap().files(),
        ["a b.bin", "data/spare.png"].map(|name| path.with_file_name(name))
    );
}
