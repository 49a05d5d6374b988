//! The panel that courses are chosen on, and the result card.

use crate::{
    attempt::{Attempt, Fault, PASS_MARK},
    course::Syllabus,
};
use glam::{vec3, vec4};
use moodroom_assets::Scene;
use moodroom_scenery::{Cell, Lettering, Panel, TextStyle};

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
}

/// Text has no choice.
pub type Menu = Panel<Option<Choice>>;
pub type Row = Vec<(Option<Choice>, String)>;

/// Indices into the syllabus, but for the mode.
#[derive(Default)]
pub struct Chosen {
    pub course: usize,
    pub is_exam: bool,
    pub hour: usize,
    pub sky: usize,
}

pub fn courses(syllabus: &Syllabus, chosen: &Chosen) -> Vec<Row> {
    let mut rows = vec![vec![(None, "Driving test: choose a course".into())]];
    let courses = syllabus.courses.iter().enumerate();
    rows.extend(courses.map(|(index, course)| vec![(Some(Choice::Course(index)), course.name.clone())]));
    rows.push(vec![(None, "Mode".into()), (None, "Hour".into()), (None, "Weather".into())]);
    rows.push(vec![
        (Some(Choice::Mode), if chosen.is_exam { "Exam" } else { "Practice" }.into()),
        (Some(Choice::Hour), syllabus.hours[chosen.hour].0.clone()),
        (Some(Choice::Sky), syllabus.skies[chosen.sky].0.clone()),
    ]);
    rows
}

/// What the result card says.
pub fn verdict(attempt: &Attempt) -> Vec<String> {
    let (score, name, seconds) = (attempt.score(), &attempt.course.name, attempt.seconds);
    let outcome = if score >= PASS_MARK { "PASSED" } else { "FAILED" };
    let mut lines = vec![format!("{outcome}: {score} points"), format!("{name}, {seconds:.0} s")];
    for kind in [Fault::Line, Fault::Stop, Fault::Rollback, Fault::Time] {
        let ((why, points), times) = (kind.penalty(), attempt.faults.iter().filter(|it| it.0 == kind).count() as u32);
        match times {
            0 => {}
            1 => lines.push(format!("{why}: −{points}")),
            _ => lines.push(format!("{why}, {times} times: −{}", times * points)),
        }
    }
    lines.push(if attempt.faults.is_empty() { "No faults".into() } else { format!("The pass mark is {PASS_MARK}") });
    lines
}

pub fn card(attempt: &Attempt) -> Vec<Row> {
    let buttons = vec![(Some(Choice::Again), "Again".into()), (Some(Choice::Courses), "Courses".into())];
    verdict(attempt).into_iter().map(|line| vec![(None, line)]).chain([buttons]).collect()
}

pub fn open(scene: &mut Scene, lettering: &mut Lettering, rows: &[Row]) -> Menu {
    fn cell((choice, text): &(Option<Choice>, String)) -> Cell<'_, Option<Choice>> {
        if choice.is_some() { Cell::Button(*choice, text) } else { Cell::Text(None, text) }
    }
    let rows = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(cell))));
    let style = TextStyle {
        height: 0.008,
        ink: vec3(0.95, 0.95, 0.92),
        plate: vec4(0.05, 0.065, 0.095, 1.0),
        ..TextStyle::default()
    };
    Panel::new(scene, lettering, &Vec::from_iter(rows.iter().map(Vec::as_slice)), WIDTH, style)
}
