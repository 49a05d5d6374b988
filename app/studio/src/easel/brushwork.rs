//! Painting with a brush that a tracked hand holds. The view is the head's, and no business of the easel's.

use super::{Easel, Face, Pen, Reach};
use crate::Event;
use glam::Vec3;
use moodroom_assets::{Hit, ObjectId, Ray, Scene};

/// A point of the canvas is looked at from this many metres above it.
const LIFT: f32 = 2e-3;

/// One moment of a stroke.
#[derive(Clone, Copy)]
pub(crate) struct Dab {
    pub ray: Ray,
    /// Surfaces further along the ray than this many metres are out of the brush's reach.
    pub range: f32,
    /// From 0 to 1.
    pub pressure: f32,
}

impl Easel {
    /// Begins a stroke. One that begins on the canvas keeps to it, and any other paints only what `eye` can see.
    pub fn touch_down(&mut self, scene: &mut Scene, dab: Dab, eye: Vec3, reach: Reach, events: &mut Vec<Event>) {
        self.lift(scene, events);
        if self.is_closed || self.is_busy(events) {
            return;
        }
        let is_canvas = |hit: Hit| {
            let (direction, distance) = (hit.position + hit.normal * LIFT - eye).normalize_and_length();
            let is_seen = || reach.cast_within(Ray { origin: eye, direction }, distance).is_none();
            hit.front && Some(hit.object) == self.canvas && is_seen()
        };
        self.take_stance(scene, reach.cast_within(dab.ray, dab.range).is_some_and(is_canvas));
        self.pen = Some(Pen { pressure: Some(dab.pressure), seconds: 0.0 });
        self.press(scene, dab.ray, eye, reach, events);
    }

    pub fn carry_on(&mut self, scene: &mut Scene, dab: Dab, reach: Reach, events: &mut Vec<Event>) {
        if let Some(touch) = &mut self.touch {
            touch.range = dab.range;
            self.pen = Some(Pen { pressure: Some(dab.pressure), seconds: 0.0 });
            self.drag(scene, dab.ray, reach, events);
        }
    }

    /// The middle of the canvas, and the way that it faces.
    pub fn canvas_front(&self, scene: &Scene) -> Option<(Vec3, Vec3)> {
        Face::of(scene, self.canvas?).map(|face| (face.middle(), face.normal()))
    }

    pub fn is_touching(&self) -> bool {
        self.touch.is_some()
    }

    /// Whether a stroke is being made that keeps to the canvas.
    pub fn is_touching_canvas(&self) -> bool {
        self.is_touching() && self.stance.face.is_some()
    }

    /// Has an object laid out on another thread, so that the first stroke on it does not wait for that.
    pub fn expect_stroke_on(&mut self, scene: &Scene, object: ObjectId) {
        if let Some(work) = self.unwrapping(scene, object) {
            self.errands.unwrap(vec![work]);
        }
    }
}
