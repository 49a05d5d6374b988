//! The whole experience, by controllers.

use super::{
    monado::{EYE, with_monado},
    rig::Rig,
};
use crate::{pulse::wait_until, visit::Visit};
use glam::Vec3;
use serde_json::{Value, json};
use std::fs;

/// Where the studio last said that something is, on the stage.
pub fn landmark(visit: &mut Visit, name: &str) -> Vec3 {
    let has_it = |event: &Value| event["event"] == "landmarks" && event["at"][name].is_array();
    visit.wait_until(has_it);
    serde_json::from_value(visit.seen.iter().rfind(|event| has_it(event)).unwrap()["at"][name].clone()).unwrap()
}

pub fn count(events: &[Value], name: &str) -> usize {
    events.iter().filter(|event| event["event"] == name).count()
}

pub fn take_red_brush(rig: &mut Rig, visit: &mut Visit) {
    let brush = landmark(visit, "brush:red");
    rig.click(visit, brush);
    visit.wait_until(|event| *event == json!({ "event": "brush", "name": "red" }));
}

/// Paints across the canvas, this far above its middle, and keeps the trigger down.
pub fn begin_stroke(rig: &mut Rig, visit: &mut Visit, height: f32) {
    let middle = landmark(visit, "canvas") + Vec3::Y * height;
    let across = middle.cross(Vec3::Y).normalize() * 0.3;
    for (at, pull) in [(middle - across, 0.0), (middle - across, 1.0), (middle + across, 1.0)] {
        rig.aim(at, 0.4).trigger(pull).show(visit);
    }
}

/// None was refused, a controller was asked to vibrate, and each frame was waited for, begun and ended in turn.
fn check_calls(log: &str) {
    assert_eq!(log.lines().find(|line| line.contains("XR_ERROR")), None);
    assert!(["xrApplyHapticFeedback", "xrEndSession"].iter().all(|name| log.lines().any(|line| line == *name)));
    let frame = ["xrWaitFrame", "xrBeginFrame", "xrEndFrame"];
    let calls = Vec::from_iter(log.lines().filter(|line| frame.contains(line)));
    assert!(!calls.is_empty() && calls.chunks(frame.len()).all(|it| it == frame));
}

#[test]
#[ignore = "needs Monado: ./dev test --real"]
fn a_visitor_teleports_paints_and_skips_a_track_and_vulkan_finds_no_fault() {
    with_monado(
        "headset::studio::a_visitor_teleports_paints_and_skips_a_track_and_vulkan_finds_no_fault",
        |mut monado| {
            let (desktop, log) = (crate::desktop::Desktop::start([640, 480]), monado.home.join("validation.log"));
            let mut run = monado.run("automatic", &[]);
            run.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation").env("DISPLAY", &desktop.display);
            run.env("VK_KHRONOS_VALIDATION_LOG_FILENAME", &log)
                .env("VK_KHRONOS_VALIDATION_REPORT_FLAGS", "error,warn,info");
            // Monado then names each call that it gets.
            let calls = monado.home.join("calls.log");
            run.env("OXR_DEBUG_ENTRYPOINTS", "1").stderr(fs::File::create(&calls).unwrap());
            let mut visit = monado.visit(&mut run);
            let (rig, visit) = (&mut monado.rig, &mut visit);

            visit.wait_until(|event| event["event"] == "walkable");
            let before_the_easel = landmark(visit, "floor:canvas");
            rig.click(visit, before_the_easel);
            visit.wait_until(|event| event["event"] == "teleported");
            rig.show(visit);
            assert!(before_the_easel.length() > 1.0 && landmark(visit, "floor:canvas").length() < 0.2);

            take_red_brush(rig, visit);
            begin_stroke(rig, visit, 0.0);
            rig.trigger(0.0).send();
            for name in ["stroke", "mood", "track"] {
                visit.wait_for(json!({ "event": name }));
            }

            let (tracks, next) = (count(&visit.seen, "track"), landmark(visit, "player:next"));
            rig.click(visit, next);
            while count(&visit.seen, "track") == tracks {
                visit.wait_for(json!({}));
            }
            assert_eq!(count(&visit.seen, "mood"), 1, "only the button can have changed the track");

            rig.stick([1.0, 0.0]).show(visit);
            rig.stick([0.0; 2]).a_button(true).show(visit);
            ["turned", "undo"].into_iter().for_each(|name| visit.wait_until(|event| event["event"] == name));
            // No software GPU draws the room 60 times a second.
            visit.wait_until(|event| event["event"] == "headset" && event["size"] == json!([246, 277]));
            let notices = visit.seen.iter().filter_map(|event| event["text"].as_str());
            assert_eq!(notices.filter(|text| !text.contains("sound device")).collect::<Vec<_>>(), [""; 0]);

            // Beyond a narrow lens the runtime reads past the picture, where the larger ones were.
            rig.lenses([25.0; 4]).show(visit);
            wait_until("nothing is left of them", || {
                monado.screenshot().pixel([EYE[0] - 60, EYE[1] / 2]).iter().all(|&it| it < 40)
            });

            assert!(visit.signal("TERM").wait_for_the_end());
            check_calls(&fs::read_to_string(calls).unwrap());
            let log = fs::read_to_string(log).unwrap();
            assert!(log.contains("Validation Layer Active"), "{log}");
            assert!(!log.contains("Validation Error") && !log.contains("Validation Warning"), "{log}");
        },
    );
}
