//! Files of strokes, and the journal with its snapshots and its scene's label.

use super::light::{block, blocks};
use crate::{join, put, scratch, split};
use moodroom_assets::{Material, Mesh, Object, Scene, glam::Vec3};
use moodroom_painting::{Notice, Painter, Stroke, StrokesFile, Tool, paint_all};
use serde_json::{Value, json};
use std::{fs, path::Path, sync::LazyLock};
use xxhash_rust::xxh3::xxh3_64;

const JOURNAL: &str = "canvas-0001.1.journal";

/// Small, so that covering it is quick: a square with a block in front of it.
pub fn still_life() -> Scene {
    let mut scene = Scene::new();
    let square = Mesh::grid([1, 1], |uv| (Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0) * 0.02, Vec3::Z));
    for (name, mesh, z) in [("square", square, 0.0), ("block", Mesh::cuboid(Vec3::splat(0.002)), 0.002)] {
        let (mesh, white) =
            (scene.add_mesh(mesh).expect("it is sound"), scene.add_material(Material::matte(Vec3::ONE)));
        scene.add(Object::shape(mesh, white).named(name).at(Vec3::Z * z));
    }
    scene
}

pub fn dab() -> Stroke {
    let points = vec![Vec3::ZERO.into(), (Vec3::X * 0.004).into()];
    Stroke { from: Some(Vec3::Z), points, ..Stroke::new(Tool::Bristle.brush(Vec3::X, 0.004)) }
}

pub fn read_strokes(input: &[u8], folder: &Path) -> bool {
    let file = StrokesFile::load(put(folder, "strokes.json", input));
    file.is_ok_and(|file| paint_all(&mut still_life(), &file.strokes).is_ok())
}

/// What a short session leaves on disk.
struct Saved {
    /// `{"label": …, "records": […], "snapshot": …}`
    document: Value,
    snapshot_name: String,
    snapshot_magic: Vec<u8>,
    strips: Vec<u8>,
}

static SAVED: LazyLock<Saved> = LazyLock::new(|| {
    let (shelf, mut scene) = (scratch(), still_life());
    let mut painter = Painter::new(&scene);
    painter.keep_on_shelf(&mut scene, "still life.glb", shelf.path());
    painter.paint(&mut scene, dab()).expect("it paints");
    // A snapshot needs the folder, which the first save makes.
    while painter.save_events().next().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    // A picture weighs enough for a snapshot to follow it.
    let (square, picture) =
        (scene.find("square").expect("it is there"), image::RgbaImage::from_pixel(2, 2, [99; 4].into()));
    painter.lay_picture(&mut scene, square, picture).expect("it paints");
    painter.paint(&mut scene, dab()).expect("it paints");
    assert!(painter.undo(&mut scene) && painter.redo(&mut scene));
    let folder = painter.folder().expect("it is kept").to_owned();
    drop(painter);

    let read = |name: &str| fs::read(folder.join(name)).expect("it was saved");
    let parse = |json: &[u8]| serde_json::from_slice::<Value>(json).expect("it is JSON");
    let mut names = fs::read_dir(&folder).into_iter().flatten().flatten().flat_map(|it| it.file_name().into_string());
    let snapshot_name = names.find(|name| name.ends_with(".snapshot")).expect("a snapshot was taken");
    let (journal, snapshot) = (read(JOURNAL), read(&snapshot_name));
    let records = journal.split(|&byte| byte == b'\n').skip(1).filter_map(|line| Some(parse(line.get(17..)?)));
    let parts = Vec::from_iter(blocks(&snapshot[..snapshot.len() - 8]));
    let (label, records) = (parse(&read("scene.json")), Vec::from_iter(records));
    Saved {
        document: json!({"label": label, "records": records, "snapshot": parse(parts[1])}),
        snapshot_name,
        snapshot_magic: block(parts[0]),
        strips: parts[2..].iter().flat_map(|strip| block(strip)).collect(),
    }
});

pub fn journal_seeds() -> Vec<Vec<u8>> {
    let Saved { document, strips, .. } = &*SAVED;
    let without_snapshot = json!({"label": document["label"], "records": document["records"]});
    let old = crate::fixtures("painting/tests/painting/version-1.journal");
    [join(document.to_string().as_bytes(), strips), without_snapshot.to_string().into()]
        .into_iter()
        .chain(old)
        .collect()
}

/// What is not JSON is the journal itself.
pub fn read_journal(input: &[u8], shelf: &Path) -> bool {
    let ((document, strips), folder) = (split(input), shelf.join("scene"));
    fs::create_dir(&folder).expect("the temporary folder has room");
    let document = serde_json::from_slice::<Value>(document).ok();
    let Value::Object(parts) = document.as_ref().unwrap_or(&SAVED.document) else { return false };
    put(&folder, "scene.json", parts.get("label").unwrap_or_default().to_string());
    let records = parts.get("records").and_then(Value::as_array).into_iter().flatten().map(Value::to_string);
    let lines = String::from_iter(records.map(|json| format!("{:016x} {json}\n", xxh3_64(json.as_bytes()))));
    put(
        &folder,
        JOURNAL,
        document.as_ref().map_or(input.into(), |_| format!("moodroom painting 2\n{lines}").into_bytes()),
    );
    if let Some(layers) = parts.get("snapshot") {
        let body = [&SAVED.snapshot_magic, &block(layers.to_string().as_bytes()), strips].concat();
        put(&folder, &SAVED.snapshot_name, [&body[..], &xxh3_64(&body).to_le_bytes()].concat());
    }

    let mut scene = still_life();
    let mut painter = Painter::new(&scene);
    let restored = painter.keep_on_shelf(&mut scene, "still life.glb", shelf);
    for (_, layer) in scene.paint_layers() {
        assert!(layer.tiles.keys().chain(layer.relief.keys()).all(|at| at[0] < layer.size[0] && at[1] < layer.size[1]));
    }
    _ = (painter.undo(&mut scene), painter.redo(&mut scene), painter.paint(&mut scene, dab()));
    let is_damaged = restored.notices.iter().any(|notice| matches!(notice, Notice::Damaged { .. }));
    let has_snapshot = document.is_some() && parts.contains_key("snapshot");
    !is_damaged && (!has_snapshot || restored.strokes > restored.replayed)
}
