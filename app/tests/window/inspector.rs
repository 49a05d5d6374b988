//! Scene files, and the inspector.

use crate::{
    desktop::{Desktop, Screenshot},
    visit::{Visit, moodroom},
};
use moodroom_assets::{LoadOptions, Scene, scene_file::SceneFile};
use serde_json::json;
use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

const SIZE: [u32; 2] = [640, 480];
/// On the crate, and on the floor to its right, both clear of the inspector's sheet and of the cards.
const CRATE: [u32; 2] = [335, 280];
const BESIDE: [u32; 2] = [500, 280];
const YARD: &str = "# A yard.
version = 1
start = { eye = [0, 1.6, 2], target = [0, 0.3, 0] }
objects = [
  { name = 'floor', plane = [6, 6] },
  { name = 'crate', box = [0.4, 0.4, 0.4], at = [0, 0, 0], color = '#e01010' }, # Red.
]
";

fn is_red(screenshot: &Screenshot, pixel: [u32; 2]) -> bool {
    let &[blue, green, red] = screenshot.pixel(pixel) else { unreachable!() };
    red / 2 > green.max(blue)
}

fn enter(desktop: &Desktop, folder: &Path, scene: &str) -> Visit {
    Visit::start(desktop, &folder.join("home"), &[folder.join(scene).to_str().unwrap(), "--quality", "draft"])
}

fn yard() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("yard.toml"), YARD).unwrap();
    folder
}

fn move_the_crate_and_find_it_after_a_restart(folder: &Path, scene: &str) {
    let desktop = Desktop::start(SIZE);
    let mut visit = enter(&desktop, folder, scene);
    assert!(is_red(&desktop.screenshot(), CRATE) && !is_red(&desktop.screenshot(), BESIDE));
    desktop.xdotool("key Tab");
    visit.wait_for(json!({ "event": "panel", "panel": "inspector" }));
    desktop.drag(&[CRATE, [400, 280], BESIDE]);
    visit.wait_for(json!({ "event": "picked", "name": "crate" }));
    visit.wait_for(json!({ "event": "edited" }));
    desktop.xdotool("key ctrl+s");
    visit.wait_for(json!({ "event": "scene_saved" }));
    visit.quit(&desktop);

    let _visit = enter(&desktop, folder, scene);
    assert!(!is_red(&desktop.screenshot(), CRATE) && is_red(&desktop.screenshot(), BESIDE));
}

#[test]
fn a_thing_that_is_moved_and_saved_is_there_after_a_restart() {
    let folder = yard();
    move_the_crate_and_find_it_after_a_restart(folder.path(), "yard.toml");
    let (saved, (head, tail)) =
        (fs::read_to_string(folder.path().join("yard.toml")).unwrap(), YARD.split_once("0, 0, 0]").unwrap());
    assert!(saved != YARD && saved.starts_with(head) && saved.ends_with(tail), "{saved}");
}

#[test]
fn so_is_a_node_of_a_model_which_is_itself_left_as_it_was() {
    let folder = yard();
    let model = folder.path().join("yard.glb");
    SceneFile::open(folder.path().join("yard.toml"), &LoadOptions::default()).unwrap().scene().export(&model).unwrap();
    let bytes = fs::read(&model).unwrap();
    move_the_crate_and_find_it_after_a_restart(folder.path(), "yard.glb");
    assert!(fs::read(&model).unwrap() == bytes);
}

#[test]
fn a_broken_edit_leaves_the_scene_as_it_was_and_a_mended_one_shows() {
    let (desktop, folder) = (Desktop::start(SIZE), yard());
    let mut visit = enter(&desktop, folder.path(), "yard.toml");
    fs::write(folder.path().join("yard.toml"), YARD.replace("color = '#e01010'", "colr = '#1010e0'")).unwrap();
    visit.wait_for_notice("yard.toml:6:60: no field is named \"colr\"");
    assert!(is_red(&desktop.screenshot(), CRATE));

    fs::write(folder.path().join("yard.toml"), YARD.replace("#e01010", "#1010e0")).unwrap();
    visit.wait_for(json!({ "event": "reloaded" }));
    assert!(!is_red(&desktop.screenshot(), CRATE));
}

#[test]
fn a_shader_that_is_saved_shows_in_a_window_where_nothing_else_changes() {
    let (desktop, folder) = (Desktop::start(SIZE), yard());
    let dye = |color: &str| {
        let body = format!("var s = standard; s.base_color = vec3f({color}); return s;");
        let code = format!("fn surface(point: Point, standard: Surface) -> Surface {{ {body} }}");
        fs::write(folder.path().join("draft"), code).unwrap();
        fs::rename(folder.path().join("draft"), folder.path().join("dye.wgsl")).unwrap();
    };
    dye("0, 0, 1");
    let dyed = YARD.replace("color = '#e01010'", "material = 'dye'") + "materials.dye.shader = 'dye.wgsl'";
    fs::write(folder.path().join("yard.toml"), dyed).unwrap();
    let mut visit = enter(&desktop, folder.path(), "yard.toml");
    visit.wait_until(|event| event["event"] == "baked");
    assert!(!is_red(&desktop.screenshot(), CRATE));

    dye("1, 0, 0");
    let patience = Instant::now() + Duration::from_secs(60);
    while !is_red(&desktop.screenshot(), CRATE) {
        assert!(Instant::now() < patience, "the shader was not read again");
    }
    dye("1, 0, 0 oops");
    visit.wait_for_notice("dye.wgsl:1");
}

#[test]
fn each_command_takes_a_scene_file() {
    let folder = yard();
    let strokes = json!({ "strokes": [{ "color": "#00ff00", "radius": 0.05, "points": [[1, 0, 0], [1.2, 0, 0]] }] });
    fs::write(folder.path().join("strokes.json"), strokes.to_string()).unwrap();
    for arguments in [
        "render yard.toml -o yard.png --size 64x48",
        "bench yard.toml --frames 2 --size 64x48",
        "bake yard.toml -o baked.glb --quality draft",
        "paint yard.toml -o painted.glb --strokes strokes.json",
    ] {
        let output = moodroom(&folder.path().join("home"))
            .current_dir(folder.path())
            .args(arguments.split(' '))
            .output()
            .unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    }
    let [baked, painted] = ["baked.glb", "painted.glb"].map(|name| Scene::load(folder.path().join(name)).unwrap());
    assert_eq!(baked.baked_light().unwrap().places.len(), 2);
    assert!(painted.paint(painted.find("floor").unwrap()).is_some());
}
