//! The visitor on foot.

use crate::{
    Input,
    body::{Body, EYE_HEIGHT, RADIUS},
};
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use moodroom_assets::{Camera, ObjectId, Picker, Ray};
use std::{f32::consts::TAU, ops::RangeInclusive};

/// Metres a second.
const WALKING: f32 = 1.6;
const HURRYING: f32 = 3.4;
const STANDING_STILL: f32 = 0.02;
/// Seconds in which the speed, and the eyes after a stair, get most of the way to their goal.
const EASING: f32 = 0.1;
/// The longest step of the simulation, in seconds.
const TICK: f32 = 1.0 / 120.0;
const _: () = assert!(HURRYING * TICK < RADIUS / 4.0);
/// Radians above or below the horizon.
const MAX_PITCH: f32 = 1.5;
/// Eyes this high over a floor are those of someone who stands on it.
const EYE_HEIGHTS: RangeInclusive<f32> = 1.0..=2.2;
/// Walking at the canvas, one slows from the second of these distances to a halt at the first, in metres.
const VIEWING_DISTANCE: [f32; 2] = [1.05, 1.45];

pub(crate) struct Walker {
    feet: Vec3,
    eye_height: f32,
    ground: Option<f32>,
    /// How far the eyes still trail a change of level.
    lag: f32,
    /// Along x and z.
    velocity: Vec2,
    yaw: f32,
    pitch: f32,
}

impl Walker {
    /// With no floor under the camera, the visitor walks on air at its height.
    pub fn new(start: &Camera, picker: &Picker) -> Self {
        let (eye, forward) = (start.eye(), start.forward());
        let height = Body::new(picker).floor_under(eye, *EYE_HEIGHTS.end()).map(|floor| eye.y - floor);
        let height = height.filter(|height| EYE_HEIGHTS.contains(height));
        let eye_height = height.unwrap_or(EYE_HEIGHT);
        let feet = eye - Vec3::Y * eye_height;
        let (yaw, pitch) = (f32::atan2(-forward.x, -forward.z), forward.y.clamp(-1.0, 1.0).asin());
        Self {
            feet,
            eye_height,
            ground: height.is_none().then_some(feet.y),
            lag: 0.0,
            velocity: Vec2::ZERO,
            yaw,
            pitch,
        }
    }

    pub fn world_from_view(&self) -> Affine3A {
        let turn = Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0);
        Affine3A::from_rotation_translation(turn, self.feet + Vec3::Y * (self.eye_height + self.lag))
    }

    /// The crosshair's ray.
    pub fn gaze(&self) -> Ray {
        let world_from_view = self.world_from_view();
        Ray { origin: world_from_view.translation.into(), direction: world_from_view.transform_vector3(Vec3::NEG_Z) }
    }

    pub fn halt(&mut self) {
        self.velocity = Vec2::ZERO;
    }

    pub fn walk(&mut self, input: &Input, dt: f32, picker: &Picker, carried: &[ObjectId], canvas: Option<ObjectId>) {
        if input.turn.is_finite() {
            self.yaw = (self.yaw - input.turn.x) % TAU;
            self.pitch = (self.pitch + input.turn.y).clamp(-MAX_PITCH, MAX_PITCH);
        }
        let body = Body { picker, carried, eye_height: self.eye_height, ground: self.ground };
        let ahead = -Vec2::new(self.yaw.sin(), self.yaw.cos());
        let wish = if input.walk.is_finite() { input.walk.clamp_length_max(1.0) } else { Vec2::ZERO };
        let wish = wish * if input.hurry { HURRYING } else { WALKING };
        let ticks = (dt / TICK).ceil();
        for _ in 0..ticks as u32 {
            let forward = if wish.y > 0.0 { wish.y * self.room_before(canvas, &body) } else { wish.y };
            self.tick(ahead * forward + ahead.perp() * wish.x, dt / ticks, &body);
        }
    }

    /// From 1 down to 0 on nearing a canvas under the crosshair, so that one stops where it can be seen whole.
    fn room_before(&self, canvas: Option<ObjectId>, body: &Body) -> f32 {
        let [halt, slow] = VIEWING_DISTANCE;
        let hit = body.picker.cast_where(self.gaze(), slow, |id| Some(id) == canvas).filter(|hit| hit.front);
        hit.map_or(1.0, |hit| ((hit.distance - halt) / (slow - halt)).max(0.0))
    }

    fn tick(&mut self, wish: Vec2, dt: f32, body: &Body) {
        let kept = (-dt / EASING).exp();
        self.velocity = wish.lerp(self.velocity, kept);
        self.lag = if self.lag.abs() < 1e-3 { 0.0 } else { self.lag * kept };
        if wish.length().max(self.velocity.length()) < STANDING_STILL {
            return self.halt();
        }
        let feet = body.step(self.feet, self.velocity * dt);
        // Rounding must not keep one who leans on a wall trembling, and the screen redrawing.
        if feet.xz().distance(self.feet.xz()) > STANDING_STILL * dt / 2.0 {
            self.lag += self.feet.y - feet.y;
            self.feet = feet;
        }
    }
}
