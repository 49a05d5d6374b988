//! The weather: how a painting changes it, its panel, and its options.

use crate::{
    desktop::{Desktop, Screenshot},
    visit::{Visit, moodroom},
};
use moodroom_studio::emotion_weather;
use serde_json::json;
use std::{
    fs,
    path::{Path, PathBuf},
};

pub const SIZE: [u32; 2] = [640, 480];
/// It has no light of its own, so it follows the mood. The canvas is in the shade of a roof.
const PORCH: &str = "version = 1
start = { eye = [0, 1.5, 1.4], target = [0, 1.5, 0] }
objects = [
  { name = 'floor', plane = [8, 8] },
  { name = 'roof', box = [4, 0.1, 4], at = [0, 2.2, 0] },
  { name = 'canvas', sheet = [0.8, 0.6], at = [0, 1.5, 0], use = 'canvas' },
]
";
/// Rows of pixels, as their first and their count: the roof's underside, which only bounced light reaches, and enough
/// of the sky that it does not matter where the clouds have got to.
const UNDER_THE_ROOF: ([u32; 2], u32) = ([370, 120], 40);
const SKY: ([u32; 2], u32) = ([0, 180], 160);

pub fn porch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("porch.toml"), PORCH).unwrap();
    folder
}

pub fn write_angry_picture(folder: &Path) -> PathBuf {
    let stripe = |x, y| image::Rgb(if (x + y) % 9 < 5 { [200_u8, 20, 20] } else { [20; 3] });
    image::RgbImage::from_fn(90, 60, stripe).save(folder.join("red.png")).unwrap();
    folder.join("red.png")
}

/// Red over blue, which the exposure does not change as it settles.
fn warmth(screenshot: &Screenshot, ([x, y], count): ([u32; 2], u32)) -> f32 {
    let sum = |channel: usize| (x..x + count).map(|x| f32::from(screenshot.pixel([x, y])[channel]) + 1.0).sum::<f32>();
    sum(2) / sum(0)
}

#[test]
fn an_angry_painting_brings_the_sunset_and_reddens_the_bounced_light() {
    let (desktop, folder) = (Desktop::start(SIZE), porch());
    let (scene, picture) = (folder.path().join("porch.toml"), write_angry_picture(folder.path()));
    let mut visit =
        Visit::start(&desktop, &folder.path().join("home"), &[scene.to_str().unwrap(), "--quality", "draft"]);
    visit.wait_until(|event| event["event"] == "baked");
    desktop.drop_files(&[&picture]);
    // The paint's own bounce must be in both pictures.
    visit.wait_for(json!({ "event": "imported" }));
    visit.wait_meanwhile("baked");
    visit.wait_for(json!({ "event": "mood", "emotion": "anger" }));
    visit.wait_for(json!({ "event": "weather", "hour": emotion_weather(moodroom_ml::Emotion::Anger).hour }));
    visit.wait_for(json!({ "event": "relit" }));
    let at_sunset = desktop.screenshot();

    // The scene's own light, under the same grade, shows what the weather alone has done.
    desktop.xdotool("key t");
    visit.wait_for(json!({ "event": "panel", "panel": "weather" }));
    desktop.xdotool("mousemove 100 103 click 1");
    visit.wait_for(json!({ "event": "weather", "hour": null }));
    desktop.xdotool("key Escape");
    visit.wait_for(json!({ "event": "panel", "panel": null }));
    let by_day = desktop.screenshot();
    for row in [UNDER_THE_ROOF, SKY] {
        let [at_sunset, by_day] = [&at_sunset, &by_day].map(|screenshot| warmth(screenshot, row));
        assert!(at_sunset > 1.08 * by_day, "{at_sunset} and {by_day} at {row:?}");
    }
}

#[test]
fn render_takes_a_weather_and_refuses_what_is_none() {
    let folder = porch();
    let render = |options: &str| {
        let arguments = format!("render porch.toml -o a.png --size 64x48 --aa none {options}");
        let output = moodroom(folder.path()).current_dir(&folder).args(arguments.split_whitespace()).output().unwrap();
        let brightness =
            || image::open(folder.path().join("a.png")).unwrap().to_luma8().iter().map(|&it| u32::from(it)).sum();
        output.status.success().then(brightness).ok_or(String::from_utf8(output.stderr).unwrap())
    };
    let [day, night]: [u32; 2] =
        ["--weather Clear", "--mood Awe --hour 22:30 --bake draft"].map(|it| render(it).unwrap());
    assert!(4 * night < 3 * day, "{night} by night and {day} by day");
    for (options, words) in [
        ("--hour 25", "from 0 to 24"),
        ("--hour 7:60", "from 0 to 24"),
        ("--rain 2", "from 0 to 1"),
        ("--mood glee", "sadness"),
        ("--weather rain --sun 0,1,0,5", "cannot be used with"),
    ] {
        assert!(render(options).unwrap_err().contains(words), "{options}");
    }
}

#[test]
fn memory_does_not_grow_with_the_frames_of_a_weather() {
    let folder = porch();
    let [few, many] = [2, 200].map(|frames| {
        let arguments = format!("bench porch.toml --size 16x16 --weather rain --json --frames {frames}");
        let output = moodroom(folder.path()).current_dir(&folder).args(arguments.split(' ')).output().unwrap();
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["peak_rss_mb"].as_f64().unwrap()
    });
    assert!(many < few + 100.0, "{few} MB, then {many} MB");
}
