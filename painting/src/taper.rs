//! Pressure for a pointer that has none.

use crate::Point;
use glam::Vec3;

/// The pressure on touching down, and the least that speed leaves.
const FIRST: f32 = 0.7;
const LEAST: f32 = 0.3;
/// At this speed, in radians a second as the painter sees it, the pressure is half way down to the least.
const BRISK: f32 = 1.2;
/// The pressure follows the speed within about this many seconds.
const LAG: f32 = 0.06;

/// Makes pressure from speed: a slow hand bears down, and a flick thins out.
///
/// Use one for each stroke. A movement gets the same pressures however often it is sampled.
#[derive(Clone, Copy, Debug)]
pub struct Taper {
    eye: Vec3,
    /// The last position that came with a new time, that time, and the pressure then.
    last: Option<(Vec3, f64, f32)>,
}

impl Taper {
    /// Speed is measured as `eye` sees it, so a far wall tapers as a near canvas does.
    pub fn seen_from(eye: Vec3) -> Self {
        Self { eye, last: None }
    }

    /// The point for a position that the brush reached at `seconds`, on any clock.
    pub fn point(&mut self, position: Vec3, seconds: f64) -> Point {
        let (before, then, mut pressure) = *self.last.get_or_insert((position, seconds, FIRST));
        let elapsed = (seconds - then) as f32;
        if elapsed > 0.0 {
            let speed = position.distance(before) / position.distance(self.eye).max(f32::EPSILON) / elapsed;
            let settled = LEAST + (1.0 - LEAST) / (1.0 + (speed / BRISK).powi(2));
            pressure = (settled + (pressure - settled) * (-elapsed / LAG).exp()).clamp(LEAST, 1.0);
            self.last = Some((position, seconds, pressure));
        }
        Point { position, pressure }
    }
}
