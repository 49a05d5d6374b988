//! One drive round a course, and how it is marked.

use crate::{
    car::{Car, GEARS, WHEELS},
    course::{Course, Task},
};
use glam::Vec3Swizzles;
use moodroom_assets::Picker;
use moodroom_window::Input;
use std::mem::replace;

pub const PASS_MARK: u32 = 80;
/// In seconds: the longest step of the simulation, and the longest stop that costs nothing.
const STEP: f32 = 1.0 / 120.0;
const PAUSE: f32 = 2.0;
/// In metres: half a tyre and half a line, the way downhill that counts as rolling back, and the way that the car must
/// go clear of a line or a thing for the next touch to be another fault.
const TOUCHING: f32 = 0.1 + 0.06;
const ROLLBACK: f32 = 0.3;
const CLEAR: f32 = 0.5;
/// In m/s.
const STILL: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Line,
    Crash,
    Forward,
    Stop,
    Rollback,
    Time,
}

impl Fault {
    /// Why points are lost, and how many.
    pub fn penalty(self) -> (&'static str, u32) {
        match self {
            Self::Line => ("Touched a line", 30),
            Self::Crash => ("Hit something", 30),
            Self::Forward => ("Went in forward", 30),
            Self::Stop => ("Stopped on the way", 10),
            Self::Rollback => ("Rolled back", 15),
            Self::Time => ("Ran out of time", 30),
        }
    }
}

pub struct Attempt {
    pub course: Course,
    /// An exam ends as soon as it is failed. Practice goes on, and shows where to go.
    pub is_exam: bool,
    pub car: Car,
    /// Since the handbrake was first let off.
    pub seconds: f32,
    pub tasks_done: usize,
    /// Each with its time.
    pub faults: Vec<(Fault, f32)>,
    /// Metres since it last touched a line, and a thing.
    gone_clear: [f32; 2],
    /// Whether the rear axle last entered the task's zone going forward.
    came_forward: bool,
    /// Seconds that it has stood, unless that stop is allowed or was marked already.
    stood: Option<f32>,
    rolled_back: f32,
}

impl Attempt {
    pub fn new(course: &Course, is_exam: bool, ground: &Picker) -> Self {
        let (seconds, tasks_done, faults, came_forward, stood, rolled_back) = Default::default();
        let (car, course, gone_clear) = (Car::parked(course.start, 0.0, ground), course.clone(), [f32::INFINITY; 2]);
        Self { course, is_exam, car, seconds, tasks_done, faults, gone_clear, came_forward, stood, rolled_back }
    }

    pub fn advance(&mut self, input: &Input, ground: &Picker, dt: f32) {
        input.presses().iter().for_each(|&key| self.car.press(key));
        let steps = (dt / STEP).ceil();
        for _ in 0..steps as u32 {
            self.car.drive(input, ground, dt / steps);
            if !self.is_over() && (self.seconds > 0.0 || !self.car.handbrake) {
                self.mark(dt / steps);
            }
        }
    }

    fn mark(&mut self, dt: f32) {
        let (car, tasks, now) = (&self.car, &self.course.tasks, self.tasks_done);
        let (task, is_still) = (&tasks[now], car.speed.abs() < STILL);
        let is_done = task.holds(car) && (!task.park || is_still && car.handbrake);
        // It is for the driver to judge how far to go before reversing.
        let is_far_enough = !task.park && car.speed < -STILL && tasks.get(now + 1).is_some_and(|next| next.reverse);
        self.tasks_done += usize::from(is_done || is_far_enough);
        if !task.contains(car.world_from_car.translation.xz()) {
            self.came_forward = car.speed > 0.0;
        }

        let touches = |wheel| self.course.lines.iter().any(|line| line.distance_to(wheel) < TOUCHING);
        let touching = [car.on_map(WHEELS).into_iter().any(touches), car.is_blocked];
        self.gone_clear = self.gone_clear.map(|way| way + car.speed.abs() * dt);
        let [line, crash] = [0, 1].map(|kind| touching[kind] && replace(&mut self.gone_clear[kind], 0.0) > CLEAR);

        // It may wait where it is sent, and where it was sent last.
        let may_stop = tasks[now.saturating_sub(1)..=now].iter().any(|task| task.holds(car));
        self.stood = if is_still { self.stood.filter(|_| !may_stop).map(|stood| stood + dt) } else { Some(0.0) };
        // Reverse gear is for parking, and not for taking a run at the hill.
        let is_rolling = car.climb() > 0.02 && !(task.park && GEARS[car.gear].pull < 0.0);
        self.rolled_back = if is_rolling { (self.rolled_back - car.speed * dt).max(0.0) } else { 0.0 };
        let has_rolled = self.rolled_back > ROLLBACK;
        self.rolled_back %= ROLLBACK;

        let before = self.seconds;
        self.seconds += dt;
        let seen = [
            (Fault::Line, line),
            (Fault::Crash, crash),
            (Fault::Forward, is_done && task.reverse && self.came_forward),
            (Fault::Stop, self.stood.take_if(|stood| *stood > PAUSE).is_some()),
            (Fault::Rollback, has_rolled),
            (Fault::Time, (before..self.seconds).contains(&self.course.seconds)),
        ];
        self.faults.extend(seen.into_iter().filter(|seen| seen.1).map(|(fault, _)| (fault, self.seconds)));
    }

    pub fn task(&self) -> Option<&Task> {
        self.course.tasks.get(self.tasks_done)
    }

    pub fn score(&self) -> u32 {
        100u32.saturating_sub(self.faults.iter().map(|(fault, _)| fault.penalty().1).sum())
    }

    pub fn is_over(&self) -> bool {
        self.task().is_none() || self.is_exam && self.score() < PASS_MARK
    }
}
