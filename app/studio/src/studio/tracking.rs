//! Between the studio and a visitor in a headset.

use super::Studio;
use crate::Pulse;
use glam::Affine3A;

impl Studio {
    /// Where the visitor's real room lies in the scene.
    pub fn world_from_stage(&self) -> Affine3A {
        self.camera().world_from_view * Affine3A::from_translation(glam::Vec3::Y * -1.6)
    }

    /// The vibrations that the last update asked for.
    pub fn pulses(&self) -> &[Pulse] {
        &[]
    }
}
