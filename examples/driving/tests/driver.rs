//! A driver who has only the pointer and the keys.

use crate::{
    attempt::Fault,
    menu::{self, Choice},
    school::School,
};
use glam::{Vec2, Vec3Swizzles};
use moodroom_scenery::GroundLine;
use moodroom_window::{Input, KeyCode as Key};

const SIZE: [u32; 2] = [640, 480];
const KEYS: [Key; 10] =
    [Key::KeyW, Key::KeyS, Key::KeyA, Key::KeyD, Key::KeyR, Key::Digit1, Key::KeyC, Key::KeyH, Key::Space, Key::Escape];
/// Metres along the path that the driver steers toward.
const LOOK_AHEAD: f32 = 1.5;

/// A gear, the way for the rear axle as `courses.toml` would have it, and whether to park at its end.
pub struct Leg(pub Key, pub &'static [&'static [f32]], pub bool);

/// A good run on each course.
pub const LEGS: [&[Leg]; 5] = [
    &[
        Leg(Key::Digit1, &[&[-30.5, 24.0], &[-30.5, 8.0]], false),
        Leg(Key::KeyR, &[&[-30.5, 7.0], &[-30.5, 9.8], &[-26.3, 14.0, 90.0], &[-22.9, 14.0]], true),
    ],
    &[
        Leg(Key::Digit1, &[&[-13.5, 26.0], &[-13.5, 8.0]], false),
        Leg(
            Key::KeyR,
            &[&[-13.5, 7.0], &[-13.5, 9.6], &[-12.1, 12.8, 47.0], &[-10.7, 16.0, -47.0], &[-10.7, 16.6]],
            true,
        ),
    ],
    &[Leg(Key::Digit1, &[&[0.0, 24.0], &[0.0, 7.3]], true), Leg(Key::Digit1, &[&[0.0, 8.0], &[0.0, -24.0]], false)],
    &[Leg(
        Key::Digit1,
        &[&[12.0, 27.0], &[12.0, 22.0], &[22.74, 14.48, -110.0], &[33.47, 6.96, 110.0], &[33.47, -2.0]],
        false,
    )],
    &[Leg(Key::Digit1, &[&[26.0, -7.0], &[26.5, -12.0], &[26.5, -17.9], &[22.4, -22.0, 90.0], &[10.0, -22.0]], false)],
];

pub struct Driver {
    pub school: School,
    pub dt: f32,
    input: Input,
}

impl Driver {
    pub fn new() -> Self {
        let mut driver = Self { school: School::open().unwrap(), dt: 1.0 / 60.0, input: Input::default() };
        driver.frame(&[]);
        driver
    }

    pub fn for_exams() -> Self {
        let mut driver = Self::new();
        driver.click(Choice::Mode);
        driver
    }

    fn frame(&mut self, keys: &[Key]) {
        self.input.next_frame(SIZE);
        KEYS.into_iter().for_each(|key| self.input.set_key(key, keys.contains(&key)));
        self.school.update(&self.input, self.dt);
    }

    pub fn hold(&mut self, keys: &[Key], seconds: f32) {
        (0..(seconds / self.dt).ceil() as u32).for_each(|_| self.frame(keys));
    }

    pub fn click(&mut self, choice: Choice) {
        let School { scene, camera, menu, .. } = &self.school;
        let button = scene.world_from_object(menu.as_ref().unwrap().object_of(choice).unwrap()).unwrap();
        self.input.pointer = camera.viewport(SIZE).screen_from_world(button.translation.into()).map(|at| at.xy());
        self.input.clicked = true;
        self.school.update(&self.input, self.dt);
        self.hold(&[], 0.5);
    }

    /// Chooses a course, and lets the handbrake off.
    pub fn start(&mut self, course: usize) {
        if self.school.attempt.is_over() {
            self.click(Choice::Courses);
        }
        self.click(Choice::Course(course));
        self.frame(&[Key::Space]);
    }

    pub fn follow(&mut self, &Leg(gear, path, parks): &Leg) {
        let line = GroundLine::try_from(Vec::from_iter(path.iter().map(|point| point.to_vec()))).unwrap();
        let (points, way) = (line.points(), if gear == Key::KeyR { -1.0 } else { 1.0 });
        let (end, onward) =
            (points[points.len() - 1], (points[points.len() - 1] - points[points.len() - 2]).normalize());
        self.frame(&[gear]);
        if self.school.attempt.car.handbrake {
            self.hold(&[Key::KeyW], 0.5);
            self.frame(&[Key::KeyW, Key::Space]);
        }
        while self.school.menu.is_none() {
            let car = &self.school.attempt.car;
            let at = car.world_from_car.translation.xz();
            if at.distance(end) < 2.0 && (at - end).dot(onward) > -0.2 {
                break;
            }
            // Pure pursuit: take the arc that reaches the path a little further on.
            let is_near = |point: &Vec2| point.distance(at) < LOOK_AHEAD;
            let after = points.iter().rposition(is_near).unwrap_or_else(|| panic!("lost the way at {at}"));
            let goal = points.get(after + 1).copied().unwrap_or(end + onward * (LOOK_AHEAD - at.distance(end))) - at;
            let wanted = -2.0 * goal.dot(car.world_from_car.matrix3.x_axis.xz()) / goal.length_squared() * 3.5;
            let keys = [
                (Key::KeyA, wanted > car.steering + 0.04),
                (Key::KeyD, wanted < car.steering - 0.04),
                (Key::KeyW, car.climb() > 0.02 && car.speed * way < 1.0),
                (Key::KeyS, car.speed * way > 1.8),
            ];
            self.frame(&Vec::from_iter(keys.into_iter().filter(|key| key.1).map(|key| key.0)));
        }
        self.hold(&[Key::KeyS], 0.6);
        if parks {
            self.hold(&[Key::KeyS, Key::Space], 0.2);
        }
    }

    pub fn faults(&self) -> Vec<Fault> {
        self.school.attempt.faults.iter().map(|fault| fault.0).collect()
    }

    /// What the result card says. It must be up.
    pub fn card(&self) -> Vec<String> {
        let School { menu, attempt, .. } = &self.school;
        let place = attempt.car.world_from_car.translation;
        assert!(menu.as_ref().is_some_and(|menu| menu.object_of(Choice::Again).is_some()), "no card at {place}");
        menu::verdict(attempt)
    }
}
