//! A walk through the loft's door, to the pond.

use crate::{SIZE, desktop::Desktop, visit::Visit};
use glam::{Vec3, Vec3Swizzles};
use moodroom_assets::{Camera, Picker, Ray};
use moodroom_studio::Room;
use serde_json::json;
use std::{fs, path::Path};

/// Inside the door, and the middle of the water.
const EYE: Vec3 = Vec3::new(-2.2, 1.6, 2.7);
const POND: Vec3 = Vec3::new(-12.0, -0.31, 1.0);

/// The studio's own files, with a start that faces the pond.
fn write_studio(folder: &Path) -> String {
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/studio/room")).unwrap().map(Result::unwrap) {
        let start = format!("start = {{ eye = {EYE}, target = {POND}, fov = 60 }}");
        let text = fs::read_to_string(file.path()).unwrap();
        let lines = text.lines().map(|line| if line.starts_with("start =") { &start } else { line });
        fs::write(folder.join(file.file_name()), Vec::from_iter(lines).join("\n")).unwrap();
    }
    folder.join("studio.toml").display().to_string()
}

#[test]
fn a_visitor_walks_out_to_the_pond_and_is_stopped_by_it() {
    let (home, folder, desktop) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), Desktop::start(SIZE));
    let scene = write_studio(folder.path());
    let mut visit = Visit::start(&desktop, home.path(), &[&scene, "--quality", "draft"]);
    visit.wait_until(|event| event["event"] == "walkable");

    let scene = Room::studio().scene;
    let picker = Picker::new(&scene);
    let material_along = |ray| &*scene.placed(picker.cast(ray, 20.0).unwrap().object).unwrap().material.name;
    let middle = Camera::looking_at(EYE, POND).viewport(SIZE).ray(glam::UVec2::from(SIZE).as_vec2() / 2.0);
    assert_eq!(material_along(middle), "pond water");

    desktop.xdotool(&format!("mousemove {} {} click 1", SIZE[0] / 2, SIZE[1] / 2));
    let arrival = visit.wait_for(json!({ "event": "arrived" }));
    let feet: Vec3 = serde_json::from_value(arrival["at"].clone()).unwrap();
    let below = |at: Vec3| material_along(Ray { origin: at + Vec3::Y, direction: Vec3::NEG_Y });
    let onward = (POND - feet).xz().normalize().extend(0.0).xzy();
    assert!(arrival["reached"] == false && feet.y > POND.y, "{arrival}");
    // The bank, or a rock on it, lies between.
    let is_water_ahead = [0.8, 1.2, 1.6].into_iter().any(|metres| below(feet + metres * onward) == "pond water");
    assert!(below(feet) != "pond water" && is_water_ahead, "{arrival}");
    visit.quit(&desktop);
}
