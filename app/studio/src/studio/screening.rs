//! The video's part in the visit.

use super::{Studio, site::Site};
use crate::{Action, Event, Panel, Venue, VideoAction, film::Showing};
use moodroom_assets::ObjectId;
use std::path::Path;

impl Studio {
    /// Shows a video, an animation or a still, once it has been read. What goes wrong becomes a notice.
    pub fn show_video(&mut self, file: &Path, venue: Venue) {
        self.site.film.act(&VideoAction::Open(file.into(), venue), &mut self.events);
    }

    /// Whether a video is running, which needs an update for each of its frames.
    pub fn is_playing_video(&self) -> bool {
        self.site.film.is_playing()
    }

    pub(crate) fn showing(&self) -> Option<Showing> {
        self.site.film.showing()
    }

    /// Says whether the action was for the video.
    pub(super) fn act_on_video(&mut self, action: &Action) -> bool {
        let site = &mut self.site;
        match action {
            Action::Video(action) => site.film.act(action, &mut self.events),
            Action::Press(ray) if self.panel == Some(Panel::Video) => {
                return site.film.press(*ray, &site.scene, &site.picker, &mut self.events);
            }
            Action::Leave | Action::Toggle(_) => {
                site.film.put_tools_down();
                return false;
            }
            _ => return false,
        }
        true
    }
}

impl Site {
    pub fn roll_film(&mut self, dt: f32, events: &mut Vec<Event>) {
        let camera = self.camera_at(self.glide);
        self.film.update(&mut self.scene, &self.picker, &camera, dt, events);
    }

    /// What the visitor walks and aims through.
    pub fn intangibles(&self) -> Vec<ObjectId> {
        // The brush of one in a headset is hidden, and so in nothing's way.
        let carried = self.wearer.as_ref().map_or(self.hand.carried().into(), |it| Vec::from_iter(it.carrying.parts()));
        carried.into_iter().chain(self.film.card()).collect()
    }
}
