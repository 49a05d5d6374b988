//! From a start, a key or a drag until the window shows the answer. That includes a frame, and some 10 ms of xdotool.

use crate::{
    desktop::Desktop,
    inputs,
    stopwatch::{Feature, Stopwatch},
    visit::Visit,
};
use anyhow::Result;
use serde_json::json;
use std::path::Path;

const CRATES: (u32, &str) = (10, "crates");
const LENGTH: (u32, &str) = (20, "pixels long");

pub const ALL: &[Feature] = &[
    Feature { name: "window/start", small: CRATES, time: |size, watch| start(size, None, watch) },
    Feature { name: "window/navigation", small: CRATES, time: |size, watch| start(size, Some("walkable"), watch) },
    Feature { name: "window/bake", small: CRATES, time: |size, watch| start(size, Some("baked"), watch) },
    Feature { name: "window/stroke", small: LENGTH, time: |size, watch| paint(size, "stroke", watch) },
    Feature { name: "window/save", small: LENGTH, time: |size, watch| paint(size, "saved", watch) },
    Feature { name: "window/mood", small: LENGTH, time: |size, watch| paint(size, "mood", watch) },
    Feature { name: "window/undo", small: LENGTH, time: undo },
    Feature { name: "window/key", small: (207_360, "pixels"), time: key },
    Feature { name: "window/track", small: (500, "tracks"), time: track },
];

fn desktop() -> Desktop {
    Desktop::start([640, 480])
}

fn enter(desktop: &Desktop, folder: &Path, home: &Path, more: &[&str]) -> Visit {
    let scene = folder.join("yard.toml");
    Visit::start(desktop, home, &[&[&*scene.to_string_lossy(), "--quality", "draft"], more].concat())
}

/// Each start is a first one, and is timed up to an event or else to its first frame.
fn time_starts(folder: &Path, more: &[&str], event: Option<&str>, watch: &mut Stopwatch) -> Result<()> {
    let desktop = desktop();
    while watch.wants_more() {
        let home = tempfile::tempdir()?;
        watch.time(|| {
            let mut visit = enter(&desktop, folder, home.path(), more);
            event.into_iter().for_each(|event| visit.wait_until(|it| it["event"] == event));
            visit
        });
    }
    Ok(())
}

fn start(crates: u32, event: Option<&str>, watch: &mut Stopwatch) -> Result<()> {
    let folder = tempfile::tempdir()?;
    inputs::yard(folder.path(), crates)?;
    time_starts(folder.path(), &[], event, watch)
}

fn key(pixels: u32, watch: &mut Stopwatch) -> Result<()> {
    let folder = tempfile::tempdir()?;
    inputs::yard(folder.path(), 1).and(inputs::shot(folder.path(), pixels))?;
    time_starts(folder.path(), &["--video", &folder.path().join("shot.png").to_string_lossy()], Some("video"), watch)
}

/// Starts in a yard of one crate, and gives `work` the window once nothing goes on in the background.
fn at_rest(folder: &Path, more: &[&str], work: impl FnOnce(&Desktop, &mut Visit)) -> Result<()> {
    inputs::yard(folder, 1)?;
    let desktop = desktop();
    let mut visit = enter(&desktop, folder, &folder.join("home"), more);
    visit.wait_until(|it| it["event"] == "baked");
    desktop.xdotool("key p");
    visit.wait_for(json!({ "event": "mode", "mode": "painting" }));
    work(&desktop, &mut visit);
    Ok(())
}

fn drag(desktop: &Desktop, length: u32) {
    desktop.drag(&[[160, 260], [160 + length, 260]]);
}

fn paint(length: u32, event: &str, watch: &mut Stopwatch) -> Result<()> {
    at_rest(tempfile::tempdir()?.path(), &[], |desktop, visit| {
        while watch.wants_more() {
            watch.time(|| {
                drag(desktop, length);
                visit.wait_for(json!({ "event": event }))
            });
        }
    })
}

fn undo(length: u32, watch: &mut Stopwatch) -> Result<()> {
    at_rest(tempfile::tempdir()?.path(), &[], |desktop, visit| {
        while watch.wants_more() {
            drag(desktop, length);
            visit.wait_for(json!({ "event": "stroke" }));
            watch.time(|| {
                desktop.xdotool("key --delay 0 ctrl+z");
                visit.wait_for(json!({ "event": "undo" }))
            });
        }
    })
}

/// The next track of a folder: finding, opening and decoding it.
fn track(tracks: u32, watch: &mut Stopwatch) -> Result<()> {
    let folder = tempfile::tempdir()?;
    inputs::music(folder.path(), tracks, 2)?;
    at_rest(folder.path(), &["--source", &folder.path().join("music").to_string_lossy()], |desktop, visit| {
        while watch.wants_more() {
            watch.time(|| {
                desktop.xdotool("key --delay 0 n");
                visit.wait_for(json!({ "event": "track" }))
            });
        }
    })
}
