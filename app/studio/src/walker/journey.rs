//! A walk to a place that was pointed at.

use crate::{Event, body::Body};
use glam::{Vec2, Vec3, Vec3Swizzles};
use moodroom_assets::{NavMesh, Ray};

/// Pointing at a wall leads to this many metres before it.
const STANDING_BACK: f32 = 0.9;
/// Metres from a corner at which one turns for the next, and from the end at which one is there.
const ROUNDING: f32 = 0.12;
const ARRIVED: f32 = 0.04;
/// One slows so as to be this many seconds from the end.
const BRAKING: f32 = 0.3;
/// One gives up after this many seconds in which the next corner has come no nearer by [`ARRIVED`].
const PATIENCE: f32 = 1.5;
/// To end within this many metres of the goal, as beside a table that was pointed at, needs no excuse.
const NEAR_ENOUGH: f32 = 1.3;

pub(super) struct Journey {
    goal: Vec3,
    /// Those still ahead, the last first.
    corners: Vec<Vec3>,
    /// How near the next corner has been, and for how many seconds it has been no nearer.
    nearest: f32,
    stalled: f32,
}

/// The floor at, or else before and below, what a ray lands on.
pub(super) fn goal(body: &Body, ray: Ray, feet: Vec3) -> Option<Vec3> {
    let to_ground = body.rules.ground.map(|ground| (ground - ray.origin.y) / ray.direction.y);
    let to_ground = to_ground.filter(|distance| distance.is_finite() && *distance > 0.0);
    let Some(hit) = body.cast(ray, to_ground.unwrap_or(f32::INFINITY)) else {
        return to_ground.map(|distance| ray.origin + ray.direction * distance).filter(|goal| goal.is_finite());
    };
    if hit.normal.y >= body.rules.level_enough {
        return Some(hit.position);
    }
    let back = Ray { origin: hit.position + hit.normal * ARRIVED, direction: hit.normal };
    let room = body.cast(back, 2.0 * STANDING_BACK).map_or(STANDING_BACK, |behind| behind.distance / 2.0);
    let before = back.origin + back.direction * room;
    Some(before.with_y(body.floor_under(before, f32::INFINITY).unwrap_or(feet.y)))
}

impl Journey {
    pub fn new(goal: Vec3, feet: Vec3, mesh: &NavMesh) -> Self {
        let mut journey = Self { goal, corners: Vec::new(), nearest: f32::INFINITY, stalled: 0.0 };
        journey.plan(feet, mesh);
        journey
    }

    pub fn plan(&mut self, feet: Vec3, mesh: &NavMesh) {
        self.corners = mesh.path(feet, self.goal).into_iter().flatten().rev().collect();
        (self.nearest, self.stalled) = (f32::INFINITY, 0.0);
    }

    pub fn end(&self) -> Vec3 {
        *self.corners.first().unwrap_or(&self.goal)
    }

    pub fn is_over(&self) -> bool {
        self.corners.is_empty()
    }

    /// The velocity to wish for along x and z.
    pub fn steer(&mut self, feet: Vec3, speed: f32, dt: f32) -> Vec2 {
        while let Some(corner) = self.corners.last() {
            let ((way, distance), is_end) = ((corner - feet).xz().normalize_and_length(), self.corners.len() == 1);
            if distance < self.nearest - ARRIVED {
                (self.nearest, self.stalled) = (distance, 0.0);
            }
            self.stalled += dt;
            if self.stalled > PATIENCE {
                self.corners.clear();
            } else if distance > if is_end { ARRIVED } else { ROUNDING } {
                return way * speed.min(self.end().distance(feet) / BRAKING);
            }
            self.corners.pop();
            self.nearest = f32::INFINITY;
        }
        Vec2::ZERO
    }

    pub fn report(self, feet: Vec3, events: &mut Vec<Event>) {
        let reached = feet.distance(self.goal) < NEAR_ENOUGH;
        events.extend((!reached).then(|| Event::notice("there is no way to walk any nearer to that place")));
        events.push(Event::Arrived { at: feet.into(), reached });
    }
}
