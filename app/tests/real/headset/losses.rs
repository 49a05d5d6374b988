//! All that can be missing or go missing. No paint is lost in any of it.

use super::{
    monado::{Monado, with_monado},
    rig::HEAD,
    studio::{begin_stroke, count, landmark, take_red_brush},
};
use crate::{desktop::Desktop, loopback::output, visit::Visit};
use glam::Vec3;
use moodroom_studio::{Action, Event, Home, Input, Options, Paint, Place, Pose, Studio};
use serde_json::json;
use std::fs;

const CORNER: &str = "version = 1
start = { eye = [0, 1.6, 1.5], target = [0, 1.6, 0] }
sun = { toward = [0, 1, 1], lux = 5000 }
objects = [
  { name = 'floor', plane = [4, 4] },
  { name = 'canvas', sheet = [1.2, 0.9], at = [0, 1.6, 0], use = 'canvas' },
  { name = 'red brush', cylinder = [0.02, 0.3], at = [0.9, 0.9, 0.5], color = '#d1201c', use = 'brush' },
]
";

fn run_in_corner(monado: &Monado) -> std::process::Command {
    fs::write(monado.home.join("corner.toml"), CORNER).unwrap();
    monado.run("low", &["corner.toml"])
}

/// How many strokes the next start would let one undo.
fn strokes_kept(monado: &Monado) -> usize {
    let home = Home::at(&monado.home);
    let place = Place::open(Some(&monado.home.join("corner.toml")), &Default::default(), &home).unwrap();
    let mut studio = Studio::open(place, Options { bake: false, volume: 0.0, ..Options::new(home) });
    let actions = [vec![Action::Paint(Paint::InView)], vec![Action::Undo; 9], vec![Action::Redo; 9]].concat();
    studio.update(&Input { actions, ..Input::default() }, 0.0).iter().filter(|&event| *event == Event::Undo).count()
}

#[test]
#[ignore = "needs Monado: ./dev test --real"]
fn a_stroke_outlives_its_controller_the_focus_and_the_runtime() {
    with_monado("headset::losses::a_stroke_outlives_its_controller_the_focus_and_the_runtime", |mut monado| {
        let desktop = Desktop::start([640, 480]);
        let mut visit = monado.visit(run_in_corner(&monado).env("DISPLAY", &desktop.display));
        take_red_brush(&mut monado.rig, &mut visit);

        begin_stroke(&mut monado.rig, &mut visit, 0.2);
        assert_eq!(count(&visit.seen, "stroke"), 0);
        monado.rig.switch_on(false).show(&mut visit);
        assert_eq!(count(&visit.seen, "stroke"), 1);

        monado.rig.switch_on(true);
        begin_stroke(&mut monado.rig, &mut visit, 0.0);
        let mut rival = Visit::of(run_in_corner(&monado).env("MOODROOM_HOME", monado.home.join("rival")), "xr");
        visit.wait_for(json!({ "event": "headset", "focused": false }));
        assert_eq!(count(&visit.seen, "stroke"), 2);
        assert!(rival.signal("INT").wait_for_the_end());
        visit.wait_for(json!({ "event": "headset", "focused": true }));

        let canvas = landmark(&mut visit, "canvas");
        monado.rig.head(Pose::at(HEAD + Vec3::X * 0.2)).show(&mut visit);
        monado.recentre();
        visit.wait_for(json!({ "event": "landmarks" }));
        assert!(landmark(&mut visit, "canvas").abs_diff_eq(canvas + Vec3::X * 0.2, 0.01), "it is ahead again");

        begin_stroke(&mut monado.rig, &mut visit, -0.2);
        assert_eq!(count(&visit.seen, "stroke"), 2);
        monado.kill();
        visit.wait_for(json!({ "event": "ready", "shell": "desktop" }));
        visit.wait_for_notice("the OpenXR runtime has quit");
        assert_eq!(count(&visit.seen, "stroke"), 3);
        desktop.xdotool("key p");
        visit.wait_for(json!({ "event": "mode", "mode": "painting" }));
        visit.quit(&desktop);
        assert_eq!(strokes_kept(&monado), 3);
    });
}

#[test]
#[ignore = "needs Monado: ./dev test --real"]
fn with_no_display_a_signal_or_the_runtime_s_end_keeps_the_stroke_in_hand() {
    with_monado(
        "headset::losses::with_no_display_a_signal_or_the_runtime_s_end_keeps_the_stroke_in_hand",
        |mut monado| {
            for (strokes, is_killed) in [(1, false), (2, true)] {
                let mut visit = monado.visit(run_in_corner(&monado).args(is_killed.then_some("--xr-mobile")));
                take_red_brush(&mut monado.rig, &mut visit);
                begin_stroke(&mut monado.rig, &mut visit, 0.1 * strokes as f32);
                if is_killed {
                    monado.kill();
                    assert!(visit.wait_for_the_end());
                } else {
                    assert!(visit.signal("TERM").wait_for_the_end());
                }
                assert_eq!((count(&visit.seen, "stroke"), strokes_kept(&monado)), (1, strokes));
            }
        },
    );
}

#[test]
#[ignore = "needs Monado: ./dev test --real"]
fn the_doctor_names_the_headset_and_without_one_the_studio_opens_on_the_desktop() {
    with_monado(
        "headset::losses::the_doctor_names_the_headset_and_without_one_the_studio_opens_on_the_desktop",
        |mut monado| {
            let headset = |monado: &Monado| {
                let report = output(monado.moodroom().arg("doctor"));
                report.lines().find(|line| line.starts_with("headset")).unwrap().to_owned()
            };
            let found = headset(&monado);
            assert!([" ok ", "480x540", "Monado"].iter().all(|word| found.contains(word)), "{found}");

            monado.kill();
            let missing = headset(&monado);
            assert!(missing.contains("no OpenXR runtime answers"), "{missing}");
            let desktop = Desktop::start([640, 480]);
            let mut visit = Visit::of(run_in_corner(&monado).env("DISPLAY", &desktop.display), "desktop");
            visit.wait_for_notice("no OpenXR runtime answers");
            visit.quit(&desktop);
        },
    );
}
