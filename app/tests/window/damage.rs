//! A home in which every file is damaged.

use crate::{desktop::Desktop, visit::Visit};
use moodroom_ml::Models;
use moodroom_studio::Home;
use serde_json::json;
use std::{
    fs,
    path::{Path, PathBuf},
};

const CORNER: &str = "version = 1
start = { eye = [0, 1.5, 2], target = [0, 1.5, 0] }
objects = [
  { name = 'floor', plane = [5, 5] },
  { name = 'wall', box = [4, 2.6, 0.1], at = [0, 0, -0.05] },
  { name = 'canvas', sheet = [0.6, 0.45], at = [-1.1, 1.5, 0.05], use = 'canvas' },
  { name = 'gallery', at = [0, 1.5, 0], scale = [1.2, 0.75, 1], use = 'gallery' },
]
";
const GARBAGE: &[u8] = b"\xff\x00 not what it was\n";

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn each_damaged_file_is_named_and_left_and_painting_is_saved_again() {
    let (desktop, folder) = (Desktop::start([640, 480]), tempfile::tempdir().unwrap());
    let [scene, picture, home] = ["corner.toml", "blue.png", "home"].map(|name| folder.path().join(name));
    fs::write(&scene, CORNER).unwrap();
    image::RgbImage::from_pixel(4, 3, [0, 90, 200].into()).save(&picture).unwrap();
    let arguments = [scene.to_str().unwrap(), "--quality", "draft", "--picture", picture.to_str().unwrap()];

    let mut visit = Visit::start(&desktop, &home, &arguments);
    visit.wait_until(|event| event["event"] == "baked");
    visit.wait_until(|event| event["event"] == "saved");
    visit.wait_until(|event| event["action"] == "hang the painting");
    desktop.xdotool("key e");
    visit.wait_for(json!({ "event": "hung" }));
    visit.quit(&desktop);

    let model = Models::at(Home::at(&home).models()).siglip_path();
    fs::create_dir_all(model.parent().unwrap()).unwrap();
    let files = [files_in(&home), vec![model]].concat();
    files.iter().for_each(|file| fs::write(file, GARBAGE).unwrap());

    let mut visit = Visit::start(&desktop, &home, &arguments);
    for name in ["settings.toml", ".light", "1.toml", ".journal", "siglip"] {
        visit.wait_for_notice(name);
    }
    visit.wait_until(|event| event["event"] == "saved");
    visit.wait_until(|event| event["event"] == "mood");
    visit.quit(&desktop);
    let own_work = |file: &&PathBuf| file.extension().is_some_and(|it| it == "journal" || it == "toml" || it == "jpg");
    assert!(files.iter().filter(own_work).all(|file| fs::read(file).unwrap() == GARBAGE));
}
