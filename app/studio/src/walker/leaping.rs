//! What a visitor in a headset asks of the floor. They jump, and their feet are their own.

use super::{Stance, Walker};
use crate::body::Body;
use glam::{Vec3, Vec3Swizzles};
use moodroom_assets::{Picker, Ray};

/// A point that is too near a wall to stand on leads to a place within this many metres of it, across and up or down.
const SNAP: [f32; 2] = [0.35, 0.12];

impl Walker {
    /// Where the feet are, and the yaw.
    pub fn place(&self) -> (Vec3, f32) {
        (self.stance.feet, self.stance.yaw)
    }

    /// Stands them up on the nearest floor, at once.
    pub fn put(&mut self, feet: Vec3, yaw: f32) {
        self.halt();
        self.seating.leave();
        let feet = self.map.mesh().nearest(feet).unwrap_or(self.stance.feet);
        (self.stance, self.lag) = (Stance { feet, yaw, pitch: 0.0 }, Vec3::ZERO);
    }

    /// How far along a ray, within `reach` metres, it meets something or the unseen ground.
    pub fn distance_to_surface(&self, picker: &Picker, ray: Ray, reach: f32) -> Option<f32> {
        let hit = Body { picker, rules: &self.rules }.cast(ray, reach).map(|hit| hit.distance);
        let ground = self.rules.ground.map(|ground| (ground - ray.origin.y) / ray.direction.y);
        hit.into_iter().chain(ground.filter(|distance| (0.0..=reach).contains(distance))).reduce(f32::min)
    }

    /// As near to a point as one could walk from `feet`.
    pub fn nearest_walk(&self, feet: Vec3, point: Vec3) -> Option<Vec3> {
        self.map.mesh().path(feet, point)?.pop()
    }

    /// The same, if that is at the point. So nobody lands on a table, in the pond or beyond a locked door.
    pub fn landing(&self, feet: Vec3, point: Vec3) -> Option<Vec3> {
        let is_there = |end: &Vec3| end.xz().distance(point.xz()) <= SNAP[0] && (end.y - point.y).abs() <= SNAP[1];
        self.nearest_walk(feet, point).filter(is_there)
    }
}
