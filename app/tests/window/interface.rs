//! Languages, sizes, settings, screenshots and the picture's sharpness.

use crate::{
    desktop::{Desktop, Screenshot},
    visit::Visit,
};
use serde_json::json;
use std::{fs, path::Path};

/// A wall that fills the view, red on the left of its middle and blue on the right.
const WALL: &str = "version = 1
start = { eye = [0, 1.6, 2], target = [0, 1.6, 0] }
objects = [
  { name = 'floor', plane = [6, 6] },
  { name = 'red', sheet = [4, 4], at = [-2, 1.6, 0], color = '#e01010' },
  { name = 'blue', sheet = [4, 4], at = [2, 1.6, 0], color = '#1010e0' },
]
";
/// Blue, green and red.
const PAPER: [u8; 3] = [236, 244, 248];

fn enter(desktop: &Desktop, home: &Path, arguments: &[&str]) -> Visit {
    let scene = home.join("wall.toml");
    fs::write(&scene, WALL).unwrap();
    Visit::start(desktop, home, &[&[scene.to_str().unwrap(), "--quality", "draft", "--offline"], arguments].concat())
}

fn open_settings(visit: &mut Visit, desktop: &Desktop) -> Screenshot {
    desktop.xdotool("key F10");
    visit.wait_for(json!({ "event": "panel", "panel": "settings" }));
    desktop.screenshot()
}

/// The pixels of the sheet's title.
fn title(screenshot: &Screenshot) -> Vec<u8> {
    (26..50).flat_map(|y| (26..110).flat_map(move |x| screenshot.pixel([x, y]).to_vec())).collect()
}

#[test]
fn the_language_comes_from_the_flag_or_else_the_settings() {
    let (desktop, home) = (Desktop::start([800, 600]), tempfile::tempdir().unwrap());
    let mut visit = enter(&desktop, home.path(), &["--lang", "en"]);
    let english = title(&open_settings(&mut visit, &desktop));
    desktop.xdotool("mousemove 257 88 click 1");
    visit.wait_for(json!({ "event": "settings_saved" }));
    let chinese = title(&desktop.screenshot());
    assert!(english != chinese, "the window tests need a font with Chinese");
    visit.quit(&desktop);

    for (arguments, expected) in [(&[][..], &chinese), (&["--lang", "en"], &english)] {
        let mut visit = enter(&desktop, home.path(), arguments);
        assert!(title(&open_settings(&mut visit, &desktop)) == *expected, "{arguments:?}");
        visit.wait_for_notice("no sound device");
    }
}

#[test]
fn the_scene_and_the_overlay_fit_every_size() {
    let (desktop, home) = (Desktop::start([3840, 2160]), tempfile::tempdir().unwrap());
    // Its scene is cheap to draw, and its overlay is as sharp as ever.
    fs::write(home.path().join("settings.toml"), "quality = 'low'").unwrap();
    let mut visit = enter(&desktop, home.path(), &["--lang", "zh"]);
    // Each with the pixels to a point that the overlay should have.
    for ([width, height], scale) in
        [([640, 480], 0.87), ([720, 1280], 0.98), ([1920, 1080], 1.28), ([3840, 2160], 1.93)]
    {
        desktop.xdotool(&format!("search --name ^moodroom$ windowmove 0 0 windowsize --sync {width} {height}"));
        let screenshot = open_settings(&mut visit, &desktop);
        // Over their first words, the sheet and the player's card are two runs of paper.
        let is_paper = |x| screenshot.pixel([x, (25.0 * scale) as u32]) == PAPER;
        let edges = Vec::from_iter((1..width).filter(|&x| is_paper(x) != is_paper(x - 1)).map(|x| x as f32 / scale));
        let right = width as f32 / scale;
        let expected = [16.0, 316.0, right - 220.0, right - 16.0];
        let is_near = edges.iter().zip(expected).all(|(edge, expected)| (edge - expected).abs() < 6.0);
        assert!(edges.len() == 4 && is_near, "{edges:?} in {width}x{height}");
        let (left, right) = (screenshot.pixel([2, height / 2]), screenshot.pixel([width - 2, height / 2]));
        assert!(left[2] > left[0] && right[0] > right[2], "the scene fills {width}x{height}");
        desktop.xdotool("key F10");
        visit.wait_for(json!({ "event": "panel", "panel": null }));
    }
}

#[test]
fn a_screenshot_is_the_whole_scene_with_no_overlay_and_replaces_no_other() {
    let (desktop, home) = (Desktop::start([650, 490]), tempfile::tempdir().unwrap());
    fs::write(home.path().join("settings.toml"), "quality = 'low'").unwrap();
    let mut visit = enter(&desktop, home.path(), &[]);
    let files = [(); 2].map(|()| {
        desktop.xdotool("key F12");
        visit.wait_for(json!({ "event": "screenshot" }))["file"].take()
    });
    assert_ne!(files[0], files[1]);
    let picture = image::open(files[0].as_str().unwrap()).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (650, 490));
    assert!(picture.enumerate_pixels().all(|(x, _, it)| x.abs_diff(325) < 3 || (it[0] > it[2]) == (x < 325)));
    assert!(picture.pixels().all(|it| it[1] < it[0].max(it[2])), "there is no paper in it");
}

#[test]
fn the_picture_is_sharp_once_the_view_rests() {
    let (desktop, home) = (Desktop::start([1280, 720]), tempfile::tempdir().unwrap());
    let mut visit = enter(&desktop, home.path(), &[]);
    desktop.xdotool("key Escape mousemove 640 719 key p");
    visit.wait_for(json!({ "event": "mode", "mode": "painting" }));
    desktop.xdotool("key Escape");
    visit.wait_for(json!({ "event": "mode", "mode": "walking" }));
    let screenshot = desktop.screenshot();
    let red = |x| i32::from(screenshot.pixel([x, 300])[2]);
    let step = (630..650).map(|x| red(x) - red(x + 1)).max().unwrap();
    let whole = red(630) - red(650);
    assert!(whole > 50 && 10 * step > 8 * whole, "a step of {step} in {whole}");
}
