//! The scene's picture: when it is out of date, and how it is drawn again.

use super::{RETRY, Screen};
use crate::window::true_colors::TrueColors;
use anyhow::Result;
use moodroom_assets::{Camera, Revision};
use moodroom_renderer::Settings;
use moodroom_studio::{Detail, Drawing, Studio};
use std::time::{Duration, Instant};

/// How long the exposure goes on adapting after the camera and the weather have stopped.
const SETTLING: Duration = Duration::from_millis(1500);

/// All that the scene's picture depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct Shot {
    revision: Revision,
    time: f32,
    light_changes: u32,
    pub camera: Camera,
    pub settings: Settings,
    pub detail: Detail,
    is_unlit: bool,
}

impl Shot {
    fn of(studio: &Studio, detail: Detail) -> Self {
        let (revision, is_unlit) = (studio.scene().revision(), studio.shows_true_colors());
        Self {
            revision,
            time: studio.time(),
            light_changes: studio.light_changes(),
            camera: studio.camera(),
            settings: detail.applied_to(studio.settings()),
            detail,
            is_unlit,
        }
    }
}

impl Screen {
    /// Whether the view has stopped, and is still drawn as coarsely as when it moved.
    pub fn is_about_to_sharpen(&self, studio: &Studio) -> bool {
        let is_coarse = |shot: Shot| shot.camera == studio.camera() && shot.detail != self.detail(studio, false);
        !self.is_hidden() && self.last_shot.is_some_and(is_coarse)
    }

    fn wanted_shot(&self, studio: &Studio) -> Shot {
        let has_moved = self.last_shot.is_some_and(|last| last.camera != studio.camera());
        Shot::of(studio, self.detail(studio, has_moved || !self.pace.is_resting(Instant::now())))
    }

    fn detail(&self, studio: &Studio, is_moving: bool) -> Detail {
        let (size, quality) = (self.surface.size(), studio.preferences().quality);
        if self.wants_screenshot { Detail::whole(size) } else { self.pace.detail(quality, size, is_moving) }
    }

    pub(super) fn needs_scene(&self, studio: &Studio) -> bool {
        self.shot != Some(self.wanted_shot(studio))
            || Instant::now() < self.settled_at
            || self.drawing.renderer.has_saved_shaders()
            || self.drawing.renderer.is_uploading()
    }

    pub(super) fn blank_picture(&mut self) -> wgpu::TextureView {
        (self.shot, self.last_shot) = (None, None);
        self.picture.insert(self.gpu.target("scene", self.surface.size(), self.surface.format())).clone()
    }

    /// Gives the picture to show: the `kept` one, or one of another size.
    pub(super) fn draw_scene(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        studio: &Studio,
        kept: wgpu::TextureView,
    ) -> Result<wgpu::TextureView> {
        let shot = self.wanted_shot(studio);
        let fits = [kept.texture().width(), kept.texture().height()] == shot.detail.size;
        let picture =
            &if fits { kept.clone() } else { self.gpu.target("scene", shot.detail.size, self.surface.format()) };
        if self.shot.is_some_and(|last| (last.camera, last.light_changes) != (shot.camera, shot.light_changes)) {
            self.settled_at = Instant::now() + SETTLING;
        }
        self.drawing.follow(studio, shot.settings);
        let Drawing { renderer, view, .. } = &mut self.drawing;
        self.true_colors.take_if(|it| !(shot.is_unlit && it.fits(picture)));
        if shot.is_unlit {
            let true_colors = self.true_colors.get_or_insert_with(|| TrueColors::new(&self.gpu, picture));
            true_colors.draw((&self.gpu, renderer, view), encoder, &shot.camera, picture)?;
        } else {
            renderer.draw(encoder, view, &shot.camera, picture)?;
        }
        self.shot = view.is_current().then_some(shot);
        if view.is_current() {
            (self.is_opening, self.last_shot) = (false, self.shot);
            return Ok(self.picture.insert(picture.clone()).clone());
        }
        self.retry_at = Instant::now() + RETRY;
        Ok(kept)
    }
}
