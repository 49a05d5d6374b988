//! One drive round a course, and how it is marked.

use crate::{
    car::{Car, GEARS, WHEELS},
    course::{Course, Task},
};
use moodroom_assets::Picker;
use moodroom_window::Input;
use std::mem::replace;

pub const PASS_MARK: u32 = 80;
/// In seconds: the longest step of the simulation, and the longest stop that costs nothing.
const STEP: f32 = 1.0 / 120.0;
const PAUSE: f32 = 2.0;
/// In metres: half a tyre and half a line, and the way downhill that counts as rolling back.
const TOUCHING: f32 = 0.1 + 0.06;
const ROLLBACK: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Line,
    Stop,
    Rollback,
    Time,
}

impl Fault {
    /// Why points are lost, and how many.
    pub fn penalty(self) -> (&'static str, u32) {
        match self {
            Self::Line => ("Touched a line", 30),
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
    is_on_line: bool,
    /// Seconds that it has stood, unless that stop is allowed or was marked already.
    stood: Option<f32>,
    rolled_back: f32,
}

impl Attempt {
    pub fn new(course: &Course, is_exam: bool, ground: &Picker) -> Self {
        let (seconds, tasks_done, faults, is_on_line, stood, rolled_back) = Default::default();
        let (car, course) = (Car::parked(course.start, 0.0, ground), course.clone());
        Self { course, is_exam, car, seconds, tasks_done, faults, is_on_line, stood, rolled_back }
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
        let (car, task) = (&self.car, &self.course.tasks[self.tasks_done]);
        let (is_there, is_still) = (task.holds(car), car.speed.abs() < 0.05);
        self.tasks_done += usize::from(is_there && (!task.park || is_still && car.handbrake));

        let touches = |wheel| self.course.lines.iter().any(|line| line.distance_to(wheel) < TOUCHING);
        let is_on_line = car.on_map(WHEELS).into_iter().any(touches);
        self.stood = if is_still { self.stood.filter(|_| !is_there).map(|stood| stood + dt) } else { Some(0.0) };
        let is_rolling = car.climb() > 0.02 && GEARS[car.gear].pull >= 0.0;
        self.rolled_back = if is_rolling { (self.rolled_back - car.speed * dt).max(0.0) } else { 0.0 };
        let before = self.seconds;
        self.seconds += dt;

        let has_rolled = self.rolled_back > ROLLBACK;
        self.rolled_back %= ROLLBACK;
        let seen = [
            (Fault::Line, !replace(&mut self.is_on_line, is_on_line) && is_on_line),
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
