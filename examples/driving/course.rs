//! What `data/courses.toml` holds. Places are `[x, z]` in metres, and headings degrees to the left of north.

use crate::car::{CORNERS, Car};
use glam::{Vec2, vec2};
use moodroom_scenery::{GroundLine, Weather};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Syllabus {
    pub courses: Vec<Course>,
    /// Dashed lines that cost no points.
    pub guides: Vec<GroundLine>,
    pub hours: Vec<(String, f32)>,
    pub skies: Vec<(String, Weather)>,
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
    /// The north-west and south-east corners of the box that the whole car must be in.
    pub zone: [Vec2; 2],
    #[serde(default)]
    pub heading: f32,
    /// Whether it must stand there with the handbrake on.
    #[serde(default)]
    pub park: bool,
}

impl Task {
    /// Whether the car is in the zone, and within 30° of the heading.
    pub fn holds(&self, car: &Car) -> bool {
        let is_inside = |corner: &Vec2| corner.clamp(self.zone[0], self.zone[1]) == *corner;
        car.on_map(CORNERS).iter().all(is_inside) && (car.heading - self.heading.to_radians()).cos() > 0.866
    }

    pub fn outline(&self) -> GroundLine {
        let [from, to] = self.zone;
        GroundLine::starting_at(from).to(vec2(to.x, from.y)).to(to).to(vec2(from.x, to.y)).to(from)
    }
}
