//! One update of the built-in room for a visitor in a headset, whose head and hands never rest.

use crate::stopwatch::{Feature, Stopwatch};
use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};
use moodroom_studio::{Controller, Event, Home, Input, Options, Place, Pose, Studio, Tracked};

pub const ALL: &[Feature] = &[
    Feature { name: "headset/pointing", small: (1, "update"), time: |count, watch| time(count, watch, point) },
    Feature { name: "headset/painting", small: (1, "update"), time: |count, watch| time(count, watch, paint) },
    Feature { name: "headset/aiming", small: (1, "update"), time: |count, watch| time(count, watch, aim) },
    Feature { name: "headset/carrying", small: (1, "update"), time: |count, watch| time(count, watch, carry) },
];

const FRAME: f32 = 1.0 / 90.0;
/// From the aim pose to the brush's tip, in metres.
const TIP: f32 = 0.19;

struct Visit {
    studio: Studio,
    tracked: Tracked,
    /// In stage space.
    canvas: Vec3,
    stool: Vec3,
}

impl Visit {
    fn step(&mut self) -> Vec<Event> {
        self.studio.update(&Input { tracked: Some(self.tracked), ..Input::default() }, FRAME)
    }

    fn hold(&mut self, side: usize, from: Vec3, at: Vec3, buttons: Controller) {
        let pose = Pose::looking_at(from, at);
        self.tracked.hands[side] = Some(Controller { grip: pose, aim: pose, ..buttons });
    }
}

/// `act` sets the right hand for a moment, in seconds. The left holds the palette.
fn time(updates: u32, watch: &mut Stopwatch, act: fn(&mut Visit, f32)) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let home = Home::at(folder.path());
    let place = Place::open(None, &Default::default(), &home)?;
    let studio = Studio::open(place, Options { bake: false, volume: 0.0, ..Options::new(home) });
    let mut visit = Visit { studio, tracked: Tracked::default(), canvas: Vec3::ZERO, stool: Vec3::ZERO };
    while !visit.step().iter().any(|event| matches!(event, Event::Walkable { .. })) {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let (landmarks, scene) = (visit.studio.landmarks(), visit.studio.scene());
    let stool = scene.find("stool").and_then(|stool| scene.world_from_object(stool)).context("there is no stool")?;
    visit.stool = (visit.studio.world_from_stage().inverse() * stool).transform_point3(Vec3::Y * 0.5);
    visit.canvas = landmarks["canvas"].into();
    let (brush, mut events) = (Vec3::from(landmarks["brush:red"]), Vec::new());
    for trigger in [0.0, 1.0, 0.0] {
        visit.hold(1, brush + Vec3::Z * 0.4, brush, Controller { trigger, ..Controller::default() });
        events.extend(visit.step());
    }
    ensure!(events.iter().any(|event| matches!(event, Event::Brush { .. })), "no brush was taken");

    let mut seconds = 0.0f32;
    while watch.wants_more() {
        watch.time(|| {
            for _ in 0..updates {
                let head = visit.canvas + Vec3::new(0.05 * seconds.sin(), 0.1, 0.7);
                visit.tracked.head = Some(Pose::looking_at(head, visit.canvas));
                visit.hold(0, head + Vec3::new(-0.3, -0.4, -0.2), visit.canvas, Controller::default());
                act(&mut visit, seconds);
                visit.step();
                seconds += FRAME;
            }
        });
    }
    Ok(())
}

fn sweep(visit: &mut Visit, seconds: f32, rise: f32, buttons: Controller) {
    let hand = visit.canvas + Vec3::new(0.2, -0.3, 1.0);
    visit.hold(1, hand, hand + Vec3::new((3.0 * seconds).sin(), rise, (3.0 * seconds).cos()), buttons);
}

fn point(visit: &mut Visit, seconds: f32) {
    sweep(visit, seconds, -0.1, Controller::default());
}

/// At about a metre a second.
fn paint(visit: &mut Visit, seconds: f32) {
    let tip = visit.canvas + Vec3::new(0.35 * (3.0 * seconds).sin(), 0.25 * (2.3 * seconds).cos(), 0.0);
    visit.hold(1, tip + Vec3::Z * TIP, tip, Controller { trigger: 1.0, ..Controller::default() });
}

fn aim(visit: &mut Visit, seconds: f32) {
    sweep(visit, seconds, -0.25, Controller { stick: Vec2::Y, ..Controller::default() });
}

/// The left hand carries the stool.
fn carry(visit: &mut Visit, seconds: f32) {
    let hand = visit.stool + Vec3::Y * (0.5 + 0.3 * seconds.sin().abs());
    let squeeze = f32::from(seconds > 0.0);
    visit.hold(0, hand, hand + Vec3::new(0.0, -1.0, -0.01), Controller { squeeze, ..Controller::default() });
}
