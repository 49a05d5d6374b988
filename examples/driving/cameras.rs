//! Where the car is seen from. Places are in its own space.

use crate::car::{Car, GEARS};
use glam::{Vec3, vec3};
use moodroom_assets::Camera;

/// The width over the height that the lenses are chosen for.
const ASPECT: f32 = 1.6;
const DRIVERS_EYE: Vec3 = vec3(-0.33, 1.23, -0.72);
/// How quickly the chase camera catches up, per second.
const CHASE: f32 = 2.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Seat {
    Driver,
    Chase,
    /// Beside the menu.
    Showroom,
}

impl Seat {
    /// The camera `dt` seconds after it was at `before`.
    pub fn camera(self, car: &Car, before: Option<Vec3>, size: [u32; 2], dt: f32) -> Camera {
        let at = |point: Vec3| car.world_from_car.transform_point3(point);
        let (eye, target, fov) = match self {
            // The driver looks a little into the bend.
            Self::Driver => (at(DRIVERS_EYE), at(DRIVERS_EYE + vec3(0.13 - 0.04 * car.steering, -0.13, -1.0)), 68.0),
            Self::Chase => {
                // In reverse it rises, and so looks down on the ground behind.
                let goal = at(if GEARS[car.gear].pull < 0.0 { vec3(0.0, 9.0, 5.0) } else { vec3(0.0, 3.0, 5.4) });
                let eye = before.unwrap_or(goal).lerp(goal, 1.0 - (-CHASE * dt).exp());
                (eye, at(vec3(0.0, 0.5, (eye - at(Vec3::ZERO)).y * 0.6 - 5.3)), 55.0)
            }
            Self::Showroom => (at(vec3(-4.6, 1.35, -7.0)), at(vec3(1.1, 0.85, -2.5)), 36.0),
        };
        Camera::looking_at(eye, target).with_fov(fov).keeping_width(ASPECT, size)
    }
}
