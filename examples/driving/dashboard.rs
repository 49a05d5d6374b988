//! What lies over the picture during a drive. Each group is tied to an edge of the screen.

use crate::{
    attempt::{Attempt, PASS_MARK},
    car::{Car, GEARS, MAX_RPM},
};
use glam::{Vec2, vec2};
use moodroom_scenery::Hud;

/// The least room that it needs.
pub const DESIGN: [u32; 2] = [560, 600];
const SMOKE: u32 = 0x0c111bec;
const WHITE: u32 = 0xf6f6f2ff;
const GREY: u32 = 0xa4adbbff;
const TRACK: u32 = 0x3a4353ff;
const AMBER: u32 = 0xffbe3cff;
const RED: u32 = 0xff5a4aff;
/// Degrees from the top to either end of the rev counter.
const SWEEP: f32 = 120.0;
/// Seconds that a fault is shown for.
const NOTICE: f32 = 3.0;
const KEYS: &str = "W S  throttle, brake     A D  steer     Space  handbrake\nR N 1 2 3  gears     C  camera     L  lights     Esc  menu";

pub fn show(hud: &mut Hud, attempt: &Attempt) {
    briefing(hud, attempt);
    gauge(hud, hud.anchor(1.0, 1.0) - vec2(92.0, 112.0), &attempt.car);
    if attempt.seconds < 5.0 {
        let corner = hud.anchor(0.0, 1.0);
        hud.plate(corner + vec2(186.0, -40.0), vec2(340.0, 48.0), 10.0, SMOKE);
        hud.text(corner + vec2(30.0, -40.0), 0.0, 13.0, GREY, KEYS);
    }
    if let Some((fault, _)) = attempt.faults.last().filter(|(_, then)| attempt.seconds - then < NOTICE) {
        let ((why, points), at) = (fault.penalty(), hud.anchor(0.5, 0.0) + vec2(0.0, 116.0));
        hud.plate(at, vec2(290.0, 46.0), 23.0, 0xc4281cf0);
        hud.text(at, 0.5, 22.0, WHITE, &format!("{why}  −{points}"));
    }
}

fn briefing(hud: &mut Hud, attempt: &Attempt) {
    let (left, score) = ((attempt.course.seconds - attempt.seconds).max(0.0).ceil() as u32, attempt.score());
    let mode = if attempt.is_exam { "exam" } else { "practice" };
    let task = attempt.task().filter(|_| attempt.seconds > 0.0);
    hud.plate(vec2(216.0, 49.0), vec2(400.0, 66.0), 10.0, SMOKE);
    hud.text(vec2(30.0, 36.0), 0.0, 14.0, GREY, &format!("{}, {mode}", attempt.course.name));
    hud.text(vec2(340.0, 36.0), 1.0, 14.0, if score < PASS_MARK { RED } else { WHITE }, &format!("{score} points"));
    hud.text(
        vec2(402.0, 36.0),
        1.0,
        14.0,
        if left < 10 { RED } else { WHITE },
        &format!("{}:{:02}", left / 60, left % 60),
    );
    hud.text(vec2(30.0, 61.0), 0.0, 17.0, AMBER, task.map_or("Press Space to let the handbrake off", |task| &task.say));
}

fn gauge(hud: &mut Hud, middle: Vec2, car: &Car) {
    let bearing = |rpm: f32| SWEEP * (2.0 * rpm / MAX_RPM - 1.0);
    hud.plate(middle + vec2(0.0, 12.0), vec2(152.0, 168.0), 18.0, SMOKE);
    hud.arc(middle, 56.0, [-SWEEP, SWEEP], 6.0, TRACK);
    hud.arc(middle, 56.0, [-SWEEP, bearing(car.rpm)], 6.0, if car.rpm > 0.85 * MAX_RPM { RED } else { AMBER });
    for rpm in (0..=MAX_RPM as u16).step_by(1000) {
        hud.line([44.0, 49.0].map(|radius| middle + Hud::bearing(bearing(rpm.into())) * radius), 1.5, GREY);
    }
    hud.text(middle - vec2(0.0, 5.0), 0.5, 38.0, WHITE, &format!("{:.0}", car.speed.abs() * 3.6));
    hud.text(middle + vec2(0.0, 22.0), 0.5, 12.0, GREY, "km/h");
    for (index, gear) in GEARS.iter().enumerate() {
        let (at, is_in) = (middle + vec2(25.0 * index as f32 - 50.0, 52.0), index == car.gear);
        hud.plate(at, Vec2::splat(22.0), 5.0, if is_in { WHITE } else { TRACK });
        hud.text(at, 0.5, 15.0, if is_in { 0x000000ff } else { GREY }, gear.name);
    }
    hud.text(middle + vec2(0.0, 79.0), 0.5, 13.0, if car.handbrake { RED } else { TRACK }, "HANDBRAKE");
}
