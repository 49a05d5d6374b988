//! Moves Monado's simulated head and controllers. Its remote driver takes their whole state in one packet.

use crate::visit::Visit;
use glam::Vec3;
use moodroom_studio::Pose;
use serde_json::json;
use std::{
    io::{Read, Write},
    net::TcpStream,
};

/// In metres, on the stage.
pub const HEAD: Vec3 = Vec3::new(0.0, 1.6, 0.0);
pub const BETWEEN_EYES: f32 = 0.063;

/// Places in the packet, in bytes.
const SIZE: usize = 376;
const EYES: [usize; 2] = [8, 56];
const HEAD_POSE: usize = 104;
const USES_EYES: usize = 132;
const LEFT: usize = 136;
const RIGHT: usize = 256;
/// And in a controller, which begins with its pose.
const TRIGGER: usize = 72;
const STICK: usize = 84;
const IS_ACTIVE: usize = 105;
const A_BUTTON: usize = 108;

/// Changes gather until they are sent. The right hand does all the work.
pub struct Rig {
    connection: TcpStream,
    packet: [u8; SIZE],
}

impl Rig {
    /// Both controllers start out of sight.
    pub fn new(mut connection: TcpStream) -> Self {
        let mut packet = [0; SIZE];
        // The state at the start, and then the present one.
        (0..2).for_each(|_| connection.read_exact(&mut packet).unwrap());
        packet[..8].copy_from_slice(b"mndrmt3\0");
        let mut rig = Self { connection, packet };
        for (hand, x) in [(LEFT, -0.3), (RIGHT, 0.3)] {
            rig.put_pose(hand, Pose::looking_at(Vec3::new(x, 0.9, 0.4), Vec3::new(x, 2.0, 2.0)));
            rig.packet[hand + IS_ACTIVE] = 1;
        }
        rig.send();
        rig
    }

    pub fn head(&mut self, pose: Pose) -> &mut Self {
        self.put_pose(HEAD_POSE, pose)
    }

    /// In degrees from straight ahead.
    pub fn lenses(&mut self, [outer, inner, up, down]: [f32; 4]) -> &mut Self {
        for (eye, side, [left, right]) in [(EYES[0], -0.5, [outer, inner]), (EYES[1], 0.5, [inner, outer])] {
            self.put(eye, &[-left, right, up, -down].map(f32::to_radians));
            self.put_pose(eye + 16, Pose::at(Vec3::X * side * BETWEEN_EYES));
        }
        self.packet[USES_EYES] = 1;
        self
    }

    /// Holds the hand this far from the target, on the way to the head.
    pub fn aim(&mut self, target: Vec3, distance: f32) -> &mut Self {
        self.put_pose(RIGHT, Pose::looking_at(target + (HEAD - target).normalize() * distance, target))
    }

    pub fn trigger(&mut self, pull: f32) -> &mut Self {
        self.put(RIGHT + TRIGGER, &[pull])
    }

    pub fn stick(&mut self, tilt: [f32; 2]) -> &mut Self {
        self.put(RIGHT + STICK, &tilt)
    }

    pub fn a_button(&mut self, is_down: bool) -> &mut Self {
        self.packet[RIGHT + A_BUTTON] = is_down.into();
        self
    }

    pub fn switch_on(&mut self, is_on: bool) -> &mut Self {
        self.packet[RIGHT + IS_ACTIVE] = is_on.into();
        self
    }

    pub fn send(&mut self) {
        self.connection.write_all(&self.packet).unwrap();
    }

    /// Returns once the studio has had an update with this state. The driver answers nothing, so the idle left
    /// controller is switched on or off in the same packet, which the studio reports.
    pub fn show(&mut self, visit: &mut Visit) {
        self.packet[LEFT + IS_ACTIVE] ^= 1;
        self.send();
        let controllers = [LEFT, RIGHT].map(|hand| self.packet[hand + IS_ACTIVE] == 1);
        visit.wait_for(json!({ "event": "headset", "controllers": controllers }));
    }

    /// Points at something, and pulls the trigger once.
    pub fn click(&mut self, visit: &mut Visit, target: Vec3) {
        self.aim(target, 0.4);
        [0.0, 1.0, 0.0].into_iter().for_each(|pull| self.trigger(pull).show(visit));
    }

    fn put_pose(&mut self, at: usize, Pose { position, orientation }: Pose) -> &mut Self {
        self.put(at, &orientation.to_array()).put(at + 16, &position.to_array())
    }

    fn put(&mut self, at: usize, values: &[f32]) -> &mut Self {
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.packet[at..][..bytes.len()].copy_from_slice(&bytes);
        self
    }
}
