//! Where the visitor's real room lies in the scene. It moves only in jumps, and only when they ask.

use super::{Pose, Tracked};
use crate::body::EYE_HEIGHT;
use glam::{Affine3A, Quat, Vec3};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Stage {
    /// Of the real room, about y.
    yaw: f32,
    /// Where the real floor's middle is.
    origin: Vec3,
    /// As it was last seen, in stage space.
    head: Pose,
    /// The floor that they last jumped to, and the yaw that is ahead there. Recentring goes back to both.
    spot: Vec3,
    ahead: f32,
    is_seated: bool,
    is_centred: bool,
}

impl Stage {
    /// The head will be over `spot`, turned to the yaw `ahead`, when it is first seen.
    pub fn new(spot: Vec3, ahead: f32) -> Self {
        let head = Pose::at(Vec3::Y * EYE_HEIGHT);
        Self { yaw: ahead, origin: spot, head, spot, ahead, is_seated: false, is_centred: false }
    }

    /// Says whether the head is seen.
    pub fn follow(&mut self, tracked: &Tracked, is_seated: bool) -> bool {
        self.is_centred &= !tracked.recentred;
        let Some(head) = tracked.head.and_then(Pose::sound) else { return false };
        self.head = head;
        if std::mem::replace(&mut self.is_seated, is_seated) != is_seated {
            self.level();
        }
        if !self.is_centred {
            self.recentre();
        }
        true
    }

    pub fn recentre(&mut self) {
        (self.yaw, self.is_centred) = (self.ahead - yaw_of(self.head.orientation), true);
        self.put_head_over(self.spot);
        self.level();
    }

    /// One who sits is lifted to see as one who stands does.
    fn level(&mut self) {
        self.origin.y = self.spot.y + if self.is_seated { EYE_HEIGHT - self.head.position.y } else { 0.0 };
    }

    fn put_head_over(&mut self, point: Vec3) {
        self.origin += (point - self.eye()).with_y(0.0);
    }

    pub fn teleport(&mut self, floor: Vec3) {
        self.origin.y += floor.y - self.spot.y;
        self.spot = floor;
        self.put_head_over(floor);
    }

    /// To the right, about the head.
    pub fn turn(&mut self, radians: f32) {
        let eye = self.eye();
        (self.yaw, self.ahead) = (self.yaw - radians, self.ahead - radians);
        self.put_head_over(eye);
    }

    pub fn world_from_stage(&self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(self.yaw), self.origin)
    }

    pub fn in_world(&self, pose: Pose) -> Pose {
        let turn = Quat::from_rotation_y(self.yaw);
        Pose { position: self.origin + turn * pose.position, orientation: turn * pose.orientation }
    }

    pub fn head(&self) -> Pose {
        self.in_world(self.head)
    }

    pub fn eye(&self) -> Vec3 {
        self.head().position
    }

    /// Under the head.
    pub fn feet(&self) -> Vec3 {
        self.eye().with_y(self.spot.y)
    }

    /// The yaw that the head is turned to, in world space.
    pub fn heading(&self) -> f32 {
        self.yaw + yaw_of(self.head.orientation)
    }

    /// The level direction of that, tilted up by some radians.
    pub fn ahead(&self, rise: f32) -> Vec3 {
        Quat::from_rotation_y(self.heading()) * Quat::from_rotation_x(rise) * Vec3::NEG_Z
    }
}

/// The twist about y, which holds even when looking straight down.
pub(super) fn yaw_of(orientation: Quat) -> f32 {
    2.0 * orientation.y.atan2(orientation.w)
}
