//! What `data/courses.toml` holds. Places are `[x, z]` in metres, and headings degrees to the left of north.

use crate::car::{CORNERS, Car};
use anyhow::{Result, ensure};
use glam::{Vec2, vec2};
use moodroom_scenery::{GroundLine, Weather};
use serde::Deserialize;
use std::path::Path;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Syllabus {
    pub courses: Vec<Course>,
    /// Dashed lines that cost no points.
    pub guides: Vec<GroundLine>,
    pub hours: Vec<(String, f32)>,
    pub skies: Vec<(String, Weather)>,
}

impl Syllabus {
    pub fn read(path: &Path) -> Result<Self> {
        let it: Self = toml::from_str(&std::fs::read_to_string(path)?)?;
        ensure!(![it.courses.len(), it.hours.len(), it.skies.len()].contains(&0), "needs a course, an hour and a sky");
        ensure!(it.courses.iter().all(|course| !course.tasks.is_empty()), "each course needs a task");
        Ok(it)
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Course {
    pub name: String,
    /// Where the rear axle is. The car faces north.
    pub start: Vec2,
    pub seconds: f32,
    pub lines: Vec<GroundLine>,
    pub tasks: Vec<Task>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub say: String,
    /// Opposite corners of the box that the whole car must be in.
    pub zone: [Vec2; 2],
    /// With none, it may face any way.
    pub heading: Option<f32>,
    /// Whether it must go in backward.
    #[serde(default)]
    pub reverse: bool,
    /// Whether it must stand there with the handbrake on.
    #[serde(default)]
    pub park: bool,
}

impl Task {
    pub fn contains(&self, point: Vec2) -> bool {
        let [from, to] = self.zone;
        point.clamp(from.min(to), from.max(to)) == point
    }

    /// Whether the car is in the zone, and within 30° of the heading.
    pub fn holds(&self, car: &Car) -> bool {
        let is_facing = self.heading.is_none_or(|heading| (car.heading - heading.to_radians()).cos() > 0.866);
        is_facing && car.on_map(CORNERS).into_iter().all(|corner| self.contains(corner))
    }

    pub fn outline(&self) -> GroundLine {
        let [from, to] = self.zone;
        GroundLine::starting_at(from).to(vec2(to.x, from.y)).to(to).to(vec2(from.x, to.y)).to(from)
    }
}
