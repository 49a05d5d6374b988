//! Where the brush's tip meets a surface. Nothing stops a real hand, so a tip that has sunk in still counts, and
//! paints the side that it went in by.

use super::Pose;
use crate::easel::Reach;
use glam::Vec3;
use moodroom_assets::{Capsule, Hit, ObjectId, Ray};

/// All in metres: from the aim pose to the tip.
pub(super) const TIP: f32 = 0.19;
/// A tip this near a surface lands on it, and this far off leaves it.
const LANDING: f32 = 0.015;
const LEAVING: f32 = 0.03;
/// How far back from the tip a surface still stops the brush.
const SHAFT: f32 = 0.32;
/// Surfaces are felt for from this far above them.
const PROBE: f32 = 0.03;
/// Triangles beside the tip that are tried.
const NEIGHBOURS: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Contact {
    pub object: ObjectId,
    /// The point of the surface under the tip, or over it.
    pub at: Vec3,
    pub normal: Vec3,
    tip: Vec3,
}

impl Contact {
    /// How far along [`Self::ray`] a surface counts.
    pub const RANGE: f32 = 2.0 * PROBE;

    pub fn tip_of(aim: Pose) -> Vec3 {
        aim.ray().at(TIP)
    }

    /// Whether the tip has come as far as a point of the aim's ray.
    pub fn is_at_tip(aim: Pose, point: Vec3) -> bool {
        aim.position.distance(point) < TIP + LANDING
    }

    /// `before` is the contact of the last update.
    pub fn find(aim: Pose, eye: Vec3, before: Option<Self>, reach: Reach) -> Option<Self> {
        let (tip, slack) = (Self::tip_of(aim), if before.is_some() { LEAVING } else { LANDING });
        let under_tip = |point: Vec3, normal: Vec3| {
            let foot = tip - (tip - point).project_onto_normalized(normal);
            reach.cast_within(Ray { origin: foot + normal * PROBE, direction: -normal }, Self::RANGE)
        };
        let shaft = Ray { origin: aim.ray().at(TIP - SHAFT), ..aim.ray() };
        // The handle may pass through something that is no business of the tip's, such as the easel's ledge.
        let is_tips = |hit: &Hit| hit.distance > SHAFT - TIP || before.is_some_and(|it| it.object == hit.object);
        let through = reach.cast_within(shaft, SHAFT + slack).filter(is_tips);
        let through = through.or_else(|| reach.cast_within(aim.ray(), TIP + slack));
        let beside = || {
            let mut near = Vec::new();
            let ball = Capsule { start: tip, end: tip, radius: slack };
            reach.picker.triangles_in_capsule(ball, |id| !reach.intangibles.contains(&id), |it| near.push(it.corners));
            let hits = near.iter().step_by(near.len().div_ceil(NEIGHBOURS).max(1)).filter_map(|&[a, b, c]| {
                let normal = (b - a).cross(c - a).try_normalize()?;
                under_tip(a, normal * normal.dot(eye - a).signum())
            });
            hits.min_by(|a, b| a.position.distance(tip).total_cmp(&b.position.distance(tip)))
        };
        let hit = through.map(|hit| under_tip(hit.position, hit.normal).unwrap_or(hit)).or_else(beside)?;
        Some(Self { object: hit.object, at: hit.position, normal: hit.normal, tip })
    }

    /// The same surface as a plane without end, so that a stroke may run off a canvas and on again.
    pub fn slide(self, aim: Pose) -> Option<Self> {
        let tip = Self::tip_of(aim);
        (-SHAFT..LEAVING).contains(&self.height_of(tip)).then(|| self.under(tip))
    }

    /// Where the tip left the surface on its way to a new pose.
    pub fn parting(self, aim: Pose) -> Self {
        let tip = Self::tip_of(aim);
        let [from, to] = [self.tip, tip].map(|point| self.height_of(point));
        let share = if to > LEAVING.max(from) { ((LEAVING - from) / (to - from)).max(0.0) } else { 1.0 };
        self.under(self.tip.lerp(tip, share))
    }

    fn height_of(&self, point: Vec3) -> f32 {
        (point - self.at).dot(self.normal)
    }

    fn under(self, tip: Vec3) -> Self {
        Self { at: tip - self.normal * self.height_of(tip), tip, ..self }
    }

    /// Straight down onto the surface.
    pub fn ray(&self) -> Ray {
        Ray { origin: self.at + self.normal * PROBE, direction: -self.normal }
    }
}
