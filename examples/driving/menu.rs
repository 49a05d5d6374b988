//! The panel that courses are chosen on, and the result card.

use crate::{
    attempt::{Attempt, PASS_MARK},
    course::Syllabus,
};
use glam::{vec3, vec4};
use moodroom_assets::Scene;
use moodroom_scenery::{Cell, Lettering, Panel, TextStyle};
use std::collections::BTreeSet;

/// In metres. It is small and hangs near the eye, so that nothing in the yard can hide it.
const WIDTH: f32 = 0.148;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Course(usize),
    Mode,
    Hour,
    Sky,
    Again,
    Courses,
    /// Only to be read.
    Caption,
}

pub type Menu = Panel<Choice>;

/// Indices into the syllabus, but for the mode.
#[derive(Default)]
pub struct Chosen {
    pub course: usize,
    pub is_exam: bool,
    pub hour: usize,
    pub sky: usize,
}

pub fn courses(scene: &mut Scene, lettering: &mut Lettering, syllabus: &Syllabus, chosen: &Chosen) -> Menu {
    let courses = syllabus.courses.iter().enumerate().map(|(at, it)| Cell::Button(Choice::Course(at), &it.name));
    let list = Vec::from_iter([caption("Driving test: choose a course")].into_iter().chain(courses));
    let options = [
        Cell::Button(Choice::Mode, if chosen.is_exam { "Exam" } else { "Practice" }),
        Cell::Button(Choice::Hour, &syllabus.hours[chosen.hour].0),
        Cell::Button(Choice::Sky, &syllabus.skies[chosen.sky].0),
    ];
    open(scene, lettering, &list, &[&["Mode", "Hour", "Weather"].map(caption), &options])
}

/// What the result card says.
pub fn verdict(attempt: &Attempt) -> Vec<String> {
    let (score, name, seconds) = (attempt.score(), &attempt.course.name, attempt.seconds);
    let outcome = if score >= PASS_MARK { "PASSED" } else { "FAILED" };
    let mut lines = vec![format!("{outcome}: {score} points"), format!("{name}, {seconds:.0} s")];
    for kind in BTreeSet::from_iter(attempt.faults.iter().map(|it| it.0)) {
        let ((why, points), times) = (kind.penalty(), attempt.faults.iter().filter(|it| it.0 == kind).count() as u32);
        match times {
            1 => lines.push(format!("{why}: −{points}")),
            _ => lines.push(format!("{why}, {times} times: −{}", times * points)),
        }
    }
    lines.push(if attempt.faults.is_empty() { "No faults".into() } else { format!("The pass mark is {PASS_MARK}") });
    lines
}

pub fn card(scene: &mut Scene, lettering: &mut Lettering, attempt: &Attempt) -> Menu {
    let buttons = [Cell::Button(Choice::Again, "Again"), Cell::Button(Choice::Courses, "Courses")];
    open(scene, lettering, &Vec::from_iter(verdict(attempt).iter().map(|line| caption(line))), &[&buttons])
}

fn caption(text: &str) -> Cell<'_, Choice> {
    Cell::Text(Choice::Caption, text)
}

/// A `list` with a row for each cell, over some `rows`.
fn open(scene: &mut Scene, lettering: &mut Lettering, list: &[Cell<Choice>], rows: &[&[Cell<Choice>]]) -> Menu {
    let style = TextStyle {
        height: 0.008,
        ink: vec3(0.95, 0.95, 0.92),
        plate: vec4(0.05, 0.065, 0.095, 1.0),
        ..TextStyle::default()
    };
    Panel::new(scene, lettering, &Vec::from_iter(list.chunks(1).chain(rows.iter().copied())), WIDTH, style)
}
