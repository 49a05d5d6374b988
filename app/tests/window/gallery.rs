//! Hanging a painting, finding it after a restart, and taking it down.

use crate::{
    desktop::Desktop,
    visit::{Visit, moodroom},
};
use serde_json::json;
use std::{fs, path::Path};

/// The canvas is ahead and to the left. The crosshair is where the first painting hangs.
const CORNER: &str = "version = 1
start = { eye = [0, 1.5, 2], target = [0, 1.5, 0] }
objects = [
  { name = 'floor', plane = [5, 5] },
  { name = 'wall', box = [4, 2.6, 0.1], at = [0, 0, -0.05], color = '#808080' },
  { name = 'canvas', sheet = [0.6, 0.45], at = [-1.1, 1.5, 0.05], use = 'canvas' },
  { name = 'gallery', at = [0, 1.5, 0], scale = [1.2, 0.75, 1], use = 'gallery' },
]
";
const ON_THE_WALL: [u32; 2] = [350, 225];
const ON_THE_CANVAS: [u32; 2] = [85, 240];
const BLUE: [u8; 3] = [0, 90, 200];

fn enter(desktop: &Desktop, folder: &Path, arguments: &[&str]) -> Visit {
    let scene = folder.join("corner.toml");
    fs::write(&scene, CORNER).unwrap();
    let arguments = [&[scene.to_str().unwrap(), "--quality", "draft"], arguments].concat();
    let visit = Visit::start(desktop, &folder.join("home"), &arguments);
    desktop.xdotool("key l");
    visit
}

/// Whether the painting shows on the wall and on the canvas, once the window shows all that has been done.
fn seen(visit: &mut Visit, desktop: &Desktop) -> [bool; 2] {
    desktop.xdotool("key 1");
    visit.wait_for(json!({ "event": "brush" }));
    let screenshot = desktop.screenshot();
    [ON_THE_WALL, ON_THE_CANVAS]
        .map(|pixel| screenshot.pixel(pixel).iter().rev().zip(BLUE).all(|(seen, blue)| seen.abs_diff(blue) < 5))
}

#[test]
fn a_painting_hangs_with_its_mood_through_a_restart_and_comes_back_to_the_easel() {
    let (desktop, folder) = (Desktop::start([640, 480]), tempfile::tempdir().unwrap());
    let picture = folder.path().join("blue.png");
    image::RgbImage::from_pixel(4, 3, BLUE.into()).save(&picture).unwrap();
    let mut visit = enter(&desktop, folder.path(), &["--picture", picture.to_str().unwrap()]);
    visit.wait_until(|event| event["action"] == "hang the painting");
    let emotion = visit.wait_for(json!({ "event": "mood" }))["emotion"].take();
    assert_eq!(seen(&mut visit, &desktop), [false, true]);

    desktop.xdotool("key e");
    let hung = visit.wait_for(json!({ "event": "hung", "canvas": 1, "emotion": emotion }));
    assert_eq!(seen(&mut visit, &desktop), [true, false]);
    visit.quit(&desktop);

    let mut visit = enter(&desktop, folder.path(), &[]);
    visit.wait_until(|event| *event == hung);
    visit.wait_until(|event| event["action"] == "take the painting down");
    assert_eq!(seen(&mut visit, &desktop), [true, false]);
    desktop.xdotool("key e");
    visit.wait_for(json!({ "event": "taken_down", "canvas": 1 }));
    assert_eq!(seen(&mut visit, &desktop), [false, true]);
    visit.quit(&desktop);
}

#[test]
fn render_lays_a_picture_on_the_canvas() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("corner.toml"), CORNER).unwrap();
    image::RgbImage::from_pixel(4, 3, BLUE.into()).save(folder.path().join("blue.png")).unwrap();
    let render = |output| {
        let arguments = "render corner.toml --picture blue.png --view albedo --size 640x480 -o".split(' ');
        moodroom(folder.path()).current_dir(&folder).args(arguments).arg(output).output().unwrap().status.success()
    };
    assert!(render("out.png") && !render("blue.png"));
    let picture = image::open(folder.path().join("out.png")).unwrap().into_rgb8();
    assert_eq!(picture[ON_THE_CANVAS.into()].0, BLUE);
}
