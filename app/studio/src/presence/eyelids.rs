//! The picture darkens where it would upset the visitor: over a jump, and while their head is in a wall.

use crate::easel::Reach;
use glam::{FloatExt, Vec3};
use moodroom_assets::{Grade, Ray};

/// Seconds from black to clear.
const BLINK: f32 = 0.2;
/// In metres from a surface: where the picture starts to dim, and where the surface is about to cut an eye's view.
const CLEAR: f32 = 0.11;
const TOUCHING: f32 = 0.05;
/// In metres. Between two backs of one shape that are no farther apart, the head is inside it.
const THICKEST_WALL: f32 = 0.7;
/// Enough is left to find the way out by.
const IN_A_WALL: f32 = 0.85;
/// A grade that changes nothing has a shader of its own, and a blink cannot wait for the other to compile.
const LEAST_SHUT: f32 = 1e-5;

#[derive(Default)]
pub(crate) struct Eyelids {
    /// From 0 to 1, which is black.
    shut: f32,
}

impl Eyelids {
    pub fn blink(&mut self) {
        self.shut = 1.0;
    }

    pub fn follow(&mut self, eye: Vec3, reach: Reach, dt: f32) {
        let wanted = IN_A_WALL * f32::inverse_lerp(CLEAR, TOUCHING, clearance(eye, reach)).clamp(0.0, 1.0);
        self.shut += (wanted - self.shut).clamp(-dt / BLINK, dt / BLINK);
    }

    pub fn shade(&self, grade: Grade) -> Grade {
        let open = 1.0 - self.shut.max(LEAST_SHUT);
        Grade { gain: grade.gain * open, lift: grade.lift * open, ..grade }
    }
}

/// Metres to the nearest surface along any axis, or 0 inside something.
fn clearance(origin: Vec3, reach: Reach) -> f32 {
    let along = |axis: Vec3| {
        let hits = [axis, -axis].map(|direction| reach.cast_within(Ray { origin, direction }, THICKEST_WALL));
        match hits {
            [Some(a), Some(b)]
                if a.object == b.object && !a.front && !b.front && a.distance + b.distance < THICKEST_WALL =>
            {
                0.0
            }
            _ => hits.into_iter().flatten().map(|hit| hit.distance).fold(CLEAR, f32::min),
        }
    };
    Vec3::AXES.map(along).into_iter().fold(CLEAR, f32::min)
}
