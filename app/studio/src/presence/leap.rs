//! The arc to a place that the visitor would jump to.

use crate::walker::Walker;
use glam::Vec3;
use moodroom_assets::{Picker, Ray};

/// Metres a second. A throw at the best angle carries some 8 m.
const THROW: f32 = 8.0;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.8, 0.0);
/// The flight is followed in steps of this many seconds, for so many steps.
const STEP: f32 = 0.06;
const STEPS: u32 = 40;
/// How far a straight ray reaches, in metres, and how much of its length it is drawn bowed by.
const STRAIGHT_REACH: f32 = 15.0;
const BOW: f32 = 0.12;

#[derive(Clone, Copy)]
pub(crate) struct Leap {
    /// A quadratic Bézier curve, which a parabola is.
    curve: [Vec3; 3],
    /// Where the feet would be, if that is somewhere that they could walk to.
    pub landing: Option<Vec3>,
}

impl Leap {
    /// As a stone would fly.
    pub fn thrown(ray: Ray, feet: Vec3, walker: &Walker, picker: &Picker) -> Self {
        let at = |seconds: f32| ray.at(THROW * seconds) + GRAVITY * seconds * seconds / 2.0;
        let met = (0..STEPS).map(|step| step as f32 * STEP).find_map(|seconds| {
            let (direction, length) = (at(seconds + STEP) - at(seconds)).normalize_and_length();
            let ray = Ray { origin: at(seconds), direction };
            let distance = walker.distance_to_surface(picker, ray, length)?;
            Some((seconds + STEP * distance / length, ray.at(distance)))
        });
        let (seconds, end) = met.unwrap_or((STEPS as f32 * STEP, at(STEPS as f32 * STEP)));
        let landing = met.and_then(|_| walker.landing(feet, end));
        Self { curve: [ray.origin, ray.at(THROW * seconds / 2.0), landing.unwrap_or(end)], landing }
    }

    /// To just where a ray points.
    pub fn pointed(ray: Ray, feet: Vec3, walker: &Walker, picker: &Picker) -> Self {
        let met = walker.distance_to_surface(picker, ray, STRAIGHT_REACH);
        let (landing, length) = (met.and_then(|it| walker.landing(feet, ray.at(it))), met.unwrap_or(STRAIGHT_REACH));
        let end = landing.unwrap_or(ray.at(length));
        Self { curve: [ray.origin, ray.origin.midpoint(end) + Vec3::Y * BOW * length, end], landing }
    }

    /// From 0 at the hand to 1 at the end.
    pub fn at(&self, share: f32) -> Vec3 {
        let [start, control, end] = self.curve;
        start.lerp(control, share).lerp(control.lerp(end, share), share)
    }
}
