//! When the window draws nothing.

use crate::{
    desktop::Desktop,
    visit::Visit,
    weather::{SIZE, porch, write_angry_picture},
};
use serde_json::json;
use std::time::Duration;

/// Longer than the exposure takes to settle, and than any frame of these small scenes.
const LULL: Duration = Duration::from_secs(2);
const TRIES: usize = 30;

fn draws_in_a_lull(visit: &Visit) -> bool {
    let before = visit.presenter_wakings();
    std::thread::sleep(LULL);
    visit.presenter_wakings() != before
}

#[test]
fn an_unchanged_window_and_an_unmapped_one_draw_nothing() {
    let (desktop, folder) = (Desktop::start(SIZE), porch());
    let scene = folder.path().join("porch.toml");
    let mut visit =
        Visit::start(&desktop, &folder.path().join("home"), &[scene.to_str().unwrap(), "--quality", "draft"]);
    visit.wait_until(|event| event["event"] == "baked");
    assert!((0..TRIES).any(|_| !draws_in_a_lull(&visit)), "it never rests");

    // The weather that it brings has clouds, which never stop.
    desktop.drop_files(&[&write_angry_picture(folder.path())]);
    visit.wait_for(json!({ "event": "mood", "emotion": "anger" }));
    desktop.xdotool("search --name ^moodroom$ windowunmap --sync");
    visit.wait_for(json!({ "event": "relit" }));
    assert!(!draws_in_a_lull(&visit), "it draws unseen");

    desktop.xdotool("search --name ^moodroom$ windowmap --sync");
    assert!((0..TRIES).any(|_| draws_in_a_lull(&visit)), "it never wakes");
    assert!(draws_in_a_lull(&visit), "the clouds stand still");
}
