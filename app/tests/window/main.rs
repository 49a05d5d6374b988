//! Drives the real program in a real window, on an X server of its own. It needs `Xvfb` and `xdotool`.
#![cfg(target_os = "linux")]

mod baking;
mod commands;
mod damage;
mod desktop;
mod dropping;
mod gallery;
mod garden;
mod inspector;
mod interface;
mod mood;
mod music;
mod outputs;
mod own_room;
mod painting;
mod resting;
#[path = "../../../net/tests/net/server.rs"]
mod server;
mod video;
mod visit;
mod weather;

use desktop::{Desktop, Screenshot};
use moodroom_studio::Room;
use serde_json::{Value, json};
use std::path::Path;
use visit::{Visit, moodroom};

const SIZE: [u32; 2] = [800, 600];
/// Across the middle of the window, and a place on the canvas well clear of that.
const STROKE: [[u32; 2]; 3] = [[300, 300], [400, 300], [480, 300]];
const CLEAR: [u32; 2] = [400, 220];

fn walk_to_the_easel(visit: &mut Visit, desktop: &Desktop) {
    desktop.xdotool("keydown w");
    visit.wait_for(json!({ "event": "prompt", "action": "paint" }));
    desktop.xdotool("keyup w key e");
    visit.wait_for(json!({ "event": "mode", "mode": "painting" }));
}

fn differ(screenshot: &Screenshot, one: [u32; 2], other: [u32; 2]) -> bool {
    (0..3).any(|channel| screenshot.pixel(one)[channel].abs_diff(screenshot.pixel(other)[channel]) > 50)
}

fn is_painted(screenshot: &Screenshot, pixel: [u32; 2]) -> bool {
    differ(screenshot, pixel, CLEAR)
}

fn comes_to_show(desktop: &Desktop, wanted: impl Fn(&Screenshot) -> bool) -> bool {
    (0..600).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(200));
        wanted(&desktop.screenshot())
    })
}

/// The number key of the brush whose colour is most like this linear one.
fn key_for(color: [f32; 3]) -> usize {
    let brushes = Room::studio().brushes;
    let unlikeness = |index: &usize| brushes[*index].color.distance(color.into());
    let nearest = (0..brushes.len().min(10)).min_by(|a, b| unlikeness(a).total_cmp(&unlikeness(b)));
    (nearest.unwrap() + 1) % 10
}

/// Covers the canvas in one stroke, and gives the emotion and the track that answer it.
fn flood(visit: &mut Visit, desktop: &Desktop, color: [f32; 3], current: &[Value; 2]) -> [Value; 2] {
    desktop.xdotool(&format!("key F5 {} key --repeat 12 bracketright", key_for(color)));
    let rows = (0..8).flat_map(|row| [[20, 100 + 50 * row], [570, 100 + 50 * row]]);
    desktop.drag(&Vec::from_iter(rows));
    visit.wait_for(json!({ "event": "stroke" }));
    let emotion = visit.wait_for(json!({ "event": "mood" }))["emotion"].take();
    let is_same = emotion == current[0];
    [emotion, if is_same { current[1].clone() } else { visit.wait_for(json!({ "event": "track" }))["title"].take() }]
}

#[test]
fn a_visitor_paints_and_the_room_answers_and_remembers() {
    let (desktop, home) = (Desktop::start(SIZE), tempfile::tempdir().unwrap());
    let mut visit = Visit::start(&desktop, home.path(), &[]);
    visit.wait_for_notice("no sound device");
    // A pointer that is put somewhere, as by a grab, must not turn the view away from the easel.
    desktop.xdotool("mousemove 5 5 mousemove 790 400");
    walk_to_the_easel(&mut visit, &desktop);
    assert!(!is_painted(&desktop.screenshot(), STROKE[1]));

    desktop.drag(&STROKE);
    visit.wait_for(json!({ "event": "stroke" }));
    let screenshot = desktop.screenshot();
    assert!((310..460).all(|x| is_painted(&screenshot, [x, 300])), "the stroke is one unbroken line");
    visit.wait_until_saved();
    let first = [("mood", "emotion"), ("track", "title")]
        .map(|(event, key)| visit.wait_for(json!({ "event": event }))[key].take());
    assert!(first.iter().all(Value::is_string));

    desktop.xdotool("key ctrl+z");
    visit.wait_for(json!({ "event": "undo" }));
    // The weather is drifting by now, and may sweep a sunbeam's edge over the canvas.
    let is_bare =
        |screenshot: &Screenshot| (CLEAR[1]..STROKE[1][1] - 30).any(|y| !differ(screenshot, STROKE[1], [CLEAR[0], y]));
    assert!(!is_bare(&screenshot) && comes_to_show(&desktop, is_bare));
    desktop.xdotool("key ctrl+shift+z");
    visit.wait_for(json!({ "event": "redo" }));

    // Back where they stood, still facing the canvas, until the mouse itself moves.
    desktop.xdotool("mousemove 20 580 key Escape");
    visit.wait_for(json!({ "event": "mode", "mode": "walking" }));
    desktop.xdotool("key e");
    visit.wait_for(json!({ "event": "mode", "mode": "painting" }));
    desktop.xdotool("key Escape");
    visit.wait_for(json!({ "event": "mode", "mode": "walking" }));
    desktop.xdotool("mousemove_relative -- 0 -400");
    visit.wait_for(json!({ "event": "prompt", "action": null }));
    visit.quit(&desktop);

    let mut visit = Visit::start(&desktop, home.path(), &[]);
    let restored = [("mood", "emotion"), ("track", "title")]
        .map(|(event, key)| visit.wait_for(json!({ "event": event }))[key].take());
    assert_eq!(restored[0], first[0]);
    walk_to_the_easel(&mut visit, &desktop);
    let screenshot = desktop.screenshot();
    assert!(is_painted(&screenshot, STROKE[1]), "the painting is back after a restart");
    if restored[0] != "other" {
        visit.wait_until(|event| event["event"] == "weather");
    }
    // The drift is over, and only the exposure and the white balance have yet to settle.
    let is_white = |paper: &[u8]| {
        let (darkest, lightest) = (paper.iter().min().unwrap(), paper.iter().max().unwrap());
        *darkest > 190 && lightest - darkest < 20
    };
    let turns_white = comes_to_show(&desktop, |screenshot| is_white(screenshot.pixel(CLEAR)));
    assert!(turns_white, "a bare canvas is white in any mood, and not {:?}", desktop.screenshot().pixel(CLEAR));

    let dark = flood(&mut visit, &desktop, [0.0, 0.0, 0.0], &restored);
    let sunny = flood(&mut visit, &desktop, [1.0, 0.7, 0.0], &dark);
    assert!(dark[0] != sunny[0] && dark[1] != sunny[1], "{dark:?} and {sunny:?}");

    // The player's Next button, in the top right corner.
    desktop.xdotool("mousemove 717 102 click 1");
    assert_ne!(visit.wait_for(json!({ "event": "track" }))["title"], sunny[1]);
    visit.quit(&desktop);
}

#[test]
fn what_this_build_lacks_is_said_and_an_unusable_home_is_survived() {
    let (desktop, file) = (Desktop::start([640, 480]), tempfile::NamedTempFile::new().unwrap());
    let arguments = ["--xr", "--video", "clip.mp4", "--source", "subsonic:nowhere"];
    let mut visit = Visit::start(&desktop, &file.path().join("home"), &arguments);
    ["headset", "video", "Subsonic"].into_iter().for_each(|lack| visit.wait_for_notice(lack));
    walk_to_the_easel(&mut visit, &desktop);

    desktop.xdotool("search --name ^moodroom$ windowsize 1 1 windowsize 640 470");
    desktop.drag(&[[250, 240], [350, 240]]);
    visit.wait_for(json!({ "event": "mood" }));
    visit.wait_for_notice("cannot save the painting");

    // Losing the focus to the root window ends a stroke, though the button is still down.
    desktop.xdotool("mousemove 250 180 mousedown 1 mousemove 350 180 search --maxdepth 0 --name .* windowfocus");
    visit.wait_for(json!({ "event": "stroke" }));
    desktop.xdotool("mouseup 1 search --name ^moodroom$ windowfocus");
    visit.quit(&desktop);
}

#[test]
fn with_no_display_the_studio_goes_to_a_picture() {
    let home = tempfile::tempdir().unwrap();
    let output = moodroom(home.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let path = String::from_utf8(output.stdout).unwrap();
    assert!(Path::new(path.trim()).starts_with(home.path()));
    let picture = image::open(path.trim()).unwrap().into_luma8();
    let (darkest, lightest) = (picture.iter().min().unwrap(), picture.iter().max().unwrap());
    assert!(lightest - darkest > 100, "the picture is blank");

    let mut render = moodroom(home.path());
    assert!(
        render.args(["render", "--size", "32x18", "-o"]).arg(home.path().join("a.png")).status().unwrap().success()
    );
    assert_eq!(home.path().join("cache/light").read_dir().unwrap().count(), 1, "one draft serves both");
}

#[test]
fn a_missing_scene_or_source_is_named() {
    let home = tempfile::tempdir().unwrap();
    for arguments in [&["run", "absent.glb"][..], &["run", "--source", "absent.ogg"]] {
        let output = moodroom(home.path()).args(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(arguments[arguments.len() - 1]));
    }
}

#[test]
fn the_doctor_tells_what_works_from_what_does_not() {
    let home = tempfile::tempdir().unwrap();
    let output = moodroom(home.path()).arg("doctor").output().unwrap();
    assert!(output.status.success());
    let report = String::from_utf8(output.stdout).unwrap();
    for expected in [["GPU", "ok"], ["display", "missing"], ["sound", "missing"], ["model", "ok"], ["cache", "ok"]] {
        assert!(report.lines().any(|line| line.split_whitespace().take(2).eq(expected)), "{report}");
    }
}
