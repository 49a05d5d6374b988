//! Where the scene is seen from, and how it is drawn.

use super::{Studio, site::Site};
use crate::{Mode, graded};
use glam::Affine3A;
use moodroom_assets::{Camera, Projection};
use moodroom_renderer::{Exposure, Settings};

/// Stops added at the easel, so that a bare canvas looks white and paint has its own lightness.
const EASEL_EXPOSURE: f32 = 0.25;
/// Metres.
const NEAR: f32 = 0.03;

impl Studio {
    /// Where to draw the scene from.
    pub fn camera(&self) -> Camera {
        self.site.camera_at(self.site.glide)
    }

    /// Where the camera will be once it has stopped gliding. Aim a pointer through it, and a stroke begun on the way
    /// is still true.
    pub fn aiming_camera(&self) -> Camera {
        self.site.camera_at(f32::from(self.site.mode == Mode::Painting))
    }

    /// The seconds for the renderer's shaders. They pass only while something that moves by itself is in sight.
    pub fn time(&self) -> f32 {
        self.site.grounds.time()
    }

    /// How to draw the scene, without ever waiting for a shader.
    pub fn settings(&self) -> Settings {
        let at_easel = self.site.wearer.as_ref().map_or(self.site.glide, |wearer| wearer.at_easel);
        let exposure = Exposure::Automatic { compensation: EASEL_EXPOSURE * at_easel };
        let settings = Settings {
            exposure,
            grade: self.atmosphere.grade(at_easel),
            wait_for_shaders: false,
            time_passes: self.times_passes,
            ..Settings::default()
        };
        // Paint must keep its colour while it is laid on.
        let seen = graded(self.site.outdoors.seen_with(settings, at_easel), self.site.scene.grading(), 1.0 - at_easel);
        Settings { grade: self.presence.as_ref().map_or(seen.grade, |it| it.eyelids.shade(seen.grade)), ..seen }
    }
}

impl Site {
    pub fn camera_at(&self, glide: f32) -> Camera {
        if let Some(wearer) = &self.wearer {
            return wearer.camera();
        }
        let (mut world_from_view, mut fov) = (self.walker.world_from_view(), self.fov);
        if glide > 0.0 {
            let eased = glide * glide * (3.0 - 2.0 * glide);
            let (_, turn, eye) = world_from_view.to_scale_rotation_translation();
            let (world_from_painter, end_fov) = self.easel.view(&self.standing());
            let (_, end_turn, end) = world_from_painter.to_scale_rotation_translation();
            fov += (end_fov - fov) * eased;
            world_from_view = Affine3A::from_rotation_translation(turn.slerp(end_turn, eased), eye.lerp(end, eased));
        }
        Camera { world_from_view, projection: Projection::Perspective { fov, near: NEAR } }
    }
}
