//! What a headset tells the studio, and what it is told back.

use glam::{Affine3A, Quat, Vec2, Vec3};
use moodroom_assets::Ray;
use serde::Serialize;

/// No real room reaches this many metres from its middle.
const FARTHEST: f32 = 1000.0;

/// A head and two hands in stage space: the visitor's real room, in metres, with its floor at y = 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tracked {
    /// Between the eyes. There is none while tracking is lost.
    pub head: Option<Pose>,
    /// Left, then right. There is none for one that is off or out of sight.
    pub hands: [Option<Controller>; 2],
    /// Whether the runtime has recentred stage space since the last update.
    pub recentred: bool,
    /// Whether the controllers are the studio's, and not those of the system's menu.
    pub focused: bool,
}

impl Default for Tracked {
    /// Someone who stands in the middle of the stage and looks along −z, with no controllers.
    fn default() -> Self {
        Self { head: Some(Pose::at(Vec3::Y * 1.6)), hands: [None; 2], recentred: false, focused: true }
    }
}

/// Where something is, and how it is turned. It looks along its −z, with its y up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// In metres.
    pub position: Vec3,
    /// From its own space.
    pub orientation: Quat,
}

impl Pose {
    /// Looking along −z.
    pub fn at(position: Vec3) -> Self {
        Self { position, orientation: Quat::IDENTITY }
    }

    /// Upright, and looking at a point.
    pub fn looking_at(position: Vec3, target: Vec3) -> Self {
        Self { position, orientation: moodroom_assets::Transform::looking_at(position, target).rotation }
    }

    /// From its own space to the one that it is in.
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.orientation, self.position)
    }

    /// The way that it looks.
    pub fn ray(&self) -> Ray {
        Ray { origin: self.position, direction: self.orientation * Vec3::NEG_Z }
    }

    /// `None` for what a runtime may give of something that it has lost.
    pub(super) fn sound(self) -> Option<Self> {
        let orientation = Quat::from_vec4(glam::Vec4::from(self.orientation).try_normalize()?);
        (self.position.length() < FARTHEST).then_some(Self { orientation, ..self })
    }
}

/// One controller. Leave at rest what it lacks: the trigger and the menu button reach everything.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controller {
    /// The middle of the fist, as OpenXR's grip pose.
    pub grip: Pose,
    /// Where it points from, as OpenXR's aim pose.
    pub aim: Pose,
    /// From 0 to 1. A select button gives one or the other.
    pub trigger: f32,
    /// From 0 to 1.
    pub squeeze: f32,
    /// x to the right and y ahead, each from −1 to 1. A trackpad counts only while it is pressed down.
    pub stick: Vec2,
    /// A or X.
    pub primary: bool,
    /// B or Y.
    pub secondary: bool,
    /// The menu button, or where there is none, a press on the stick.
    pub menu: bool,
}

/// Which hand. As a number, it is its place in [`Tracked::hands`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The first.
    Left,
    /// The second.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The other hand.
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// A vibration of one controller.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pulse {
    /// Whose.
    pub side: Side,
    /// From 0 to 1.
    pub strength: f32,
    /// How long it lasts.
    pub seconds: f32,
}
