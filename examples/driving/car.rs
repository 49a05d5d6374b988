//! How the car moves. Its own space has the middle of the rear axle on the ground as its origin, and −z ahead.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use moodroom_assets::{Picker, Ray};
use moodroom_window::{Input, KeyCode as Key};

/// In metres.
pub const WHEELBASE: f32 = 2.5;
pub const TRACK: f32 = 1.5;
/// Where the tyres touch the ground: front left, front right, rear left and rear right.
pub const WHEELS: [Vec3; 4] = [
    vec3(-TRACK / 2.0, 0.0, -WHEELBASE),
    vec3(TRACK / 2.0, 0.0, -WHEELBASE),
    vec3(-TRACK / 2.0, 0.0, 0.0),
    vec3(TRACK / 2.0, 0.0, 0.0),
];
/// The ends of its bumpers.
pub const CORNERS: [Vec3; 4] =
    [vec3(-0.85, 0.4, -3.25), vec3(0.85, 0.4, -3.25), vec3(0.85, 0.4, 0.65), vec3(-0.85, 0.4, 0.65)];
/// The radius that the middle of the rear axle turns on at full lock.
const TIGHTEST_TURN: f32 = 3.5;

pub const MAX_RPM: f32 = 6000.0;
const IDLE_RPM: f32 = 800.0;
/// The clutch works itself. With the throttle shut, it draws the car toward these revs with this share of its pull.
const CREEP_RPM: f32 = 1400.0;
const CREEP: f32 = 0.2;
/// In m/s².
const GRAVITY: f32 = 9.81;
const BRAKE: f32 = 7.0;
const HANDBRAKE: f32 = 5.0;
const ROLLING: f32 = 0.12;

pub struct Gear {
    pub name: &'static str,
    key: Key,
    /// In m/s at [`MAX_RPM`], and in m/s² at full throttle.
    top_speed: f32,
    pub pull: f32,
}

pub const GEARS: [Gear; 5] = [
    Gear { name: "R", key: Key::KeyR, top_speed: -5.0, pull: -2.8 },
    Gear { name: "N", key: Key::KeyN, top_speed: f32::INFINITY, pull: 0.0 },
    Gear { name: "1", key: Key::Digit1, top_speed: 6.5, pull: 3.2 },
    Gear { name: "2", key: Key::Digit2, top_speed: 12.0, pull: 2.3 },
    Gear { name: "3", key: Key::Digit3, top_speed: 19.0, pull: 1.5 },
];

#[derive(Clone, Default)]
pub struct Car {
    pub world_from_car: Affine3A,
    /// In radians, to the left of north, which is −z.
    pub heading: f32,
    /// In m/s and metres; negative backward.
    pub speed: f32,
    pub travelled: f32,
    pub rpm: f32,
    /// From −1 at the right lock to 1 at the left. The pedals go from 0 to 1.
    pub steering: f32,
    pub throttle: f32,
    pub brake: f32,
    pub handbrake: bool,
    pub gear: usize,
    /// Whether something stopped it in the last step.
    pub is_blocked: bool,
}

impl Car {
    /// In first gear, with the handbrake on.
    pub fn parked(at: Vec2, heading: f32, ground: &Picker) -> Self {
        Self {
            world_from_car: stand(at, heading, ground),
            heading,
            rpm: IDLE_RPM,
            handbrake: true,
            gear: 2,
            ..Self::default()
        }
    }

    /// Works the gear lever and the handbrake.
    pub fn press(&mut self, key: Key) {
        match key {
            Key::Space => self.handbrake = !self.handbrake,
            Key::KeyQ => self.gear = self.gear.saturating_sub(1),
            Key::KeyE => self.gear = (self.gear + 1).min(GEARS.len() - 1),
            _ => self.gear = GEARS.iter().position(|gear| gear.key == key).unwrap_or(self.gear),
        }
    }

    /// Lets a short step pass under the keys that are held.
    pub fn drive(&mut self, input: &Input, ground: &Picker, dt: f32) {
        let held = |keys: [Key; 2]| f32::from(keys.into_iter().any(|key| input.is_held(key)));
        // Keys are on or off, so the pedals and the wheel take time to follow them, and a tap is a gentle touch.
        let follow = |now: &mut f32, goal: f32, pace: f32| *now += (goal - *now).clamp(-pace * dt, pace * dt);
        let throttle = held([Key::KeyW, Key::ArrowUp]);
        follow(&mut self.throttle, throttle, if throttle > 0.0 { 1.6 } else { 5.0 });
        follow(&mut self.brake, held([Key::KeyS, Key::ArrowDown]), 4.0);
        match held([Key::KeyA, Key::ArrowLeft]) - held([Key::KeyD, Key::ArrowRight]) {
            // A wheel that is let go returns to the centre, and the faster the sooner.
            0.0 => follow(&mut self.steering, 0.0, 0.3 + 0.25 * self.speed.abs()),
            side => follow(&mut self.steering, side / (1.0 + (self.speed / 9.0).powi(4)), 1.3),
        }
        self.accelerate(dt);
        self.roll(ground, dt);
    }

    fn accelerate(&mut self, dt: f32) {
        let gear = &GEARS[self.gear];
        let geared_rpm = self.speed / gear.top_speed * MAX_RPM;
        let slipping_rpm = IDLE_RPM + self.throttle * if gear.pull == 0.0 { MAX_RPM - IDLE_RPM } else { 1800.0 };
        self.rpm += (geared_rpm.clamp(slipping_rpm, MAX_RPM) - self.rpm) * 6.0 * dt;

        let power = 1.0 - (geared_rpm / MAX_RPM).clamp(0.0, 1.2).powi(4);
        let creep = CREEP * (1.0 - geared_rpm / CREEP_RPM).clamp(-1.5, 1.0);
        self.speed += (gear.pull * (creep + (power - creep) * self.throttle) - GRAVITY * self.climb()) * dt;
        // Friction can stop the car and hold it, but not turn it round.
        let friction = (ROLLING + BRAKE * self.brake + HANDBRAKE * f32::from(self.handbrake)) * dt;
        self.speed -= self.speed.clamp(-friction, friction);
    }

    /// No tyre slips, so the rear axle moves the way that it faces. What the bumpers meet stops the car.
    fn roll(&mut self, ground: &Picker, dt: f32) {
        let (way, turn) = (self.speed * dt, self.speed * dt * self.curvature());
        let step = vec2(0.0, -way).rotate(Vec2::from_angle(-self.heading - turn / 2.0));
        let next = stand(self.world_from_car.translation.xz() + step, self.heading + turn, ground);
        let outline = CORNERS.map(|corner| next.transform_point3(corner));
        self.is_blocked = (0..4).any(|side| ground.is_occluded(outline[side], outline[(side + 1) % 4]));
        if self.is_blocked {
            self.speed = 0.0;
        } else {
            (self.world_from_car, self.heading, self.travelled) = (next, self.heading + turn, self.travelled + way);
        }
    }

    /// Radians to the left for each metre.
    fn curvature(&self) -> f32 {
        self.steering / TIGHTEST_TURN
    }

    /// Radians to the left, of each of the [`WHEELS`]. This is Ackermann's geometry: all four axles point at one centre.
    pub fn wheel_angles(&self) -> [f32; 4] {
        WHEELS.map(|wheel| (-wheel.z * self.curvature()).atan2(1.0 + wheel.x * self.curvature()))
    }

    /// The sine of the slope that it faces up.
    pub fn climb(&self) -> f32 {
        -self.world_from_car.matrix3.z_axis.y
    }

    /// Where points of the car are on the map.
    pub fn on_map(&self, points: [Vec3; 4]) -> [Vec2; 4] {
        points.map(|point| self.world_from_car.transform_point3(point).xz())
    }
}

/// Where a car stands with its wheels on the ground.
fn stand(at: Vec2, heading: f32, ground: &Picker) -> Affine3A {
    let [a, b, c, d] = WHEELS.map(|wheel| {
        let origin = wheel.rotate_y(heading) + vec3(at.x, 3.0, at.y);
        ground.cast(Ray { origin, direction: Vec3::NEG_Y }, 9.0).map_or(origin.with_y(0.0), |hit| hit.position)
    });
    let back = (c + d - a - b).normalize();
    let up = back.cross(b + d - a - c).normalize();
    Affine3A::from_mat3_translation(Mat3::from_cols(up.cross(back), up, back), vec3(at.x, c.midpoint(d).y, at.y))
}
