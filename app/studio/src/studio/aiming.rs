//! What the crosshair is on, and what using it would do.

use super::{Studio, site::Site};
use crate::{Event, Mode, Transport, gallery::Sight};

/// How far the crosshair reaches, in metres.
const REACH: f32 = 2.0;
/// A brush may be this many metres behind what the crosshair is on, such as its jar.
const JAR_DEPTH: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) enum Target {
    Canvas,
    Brush(usize),
    Player,
    /// Of the panel over the player.
    Button(Transport),
    Gallery(Sight),
    Seat(crate::Seat),
    /// Nothing else, for one who sits.
    Standing,
}

impl Studio {
    pub(super) fn aim(&mut self) {
        let site = &mut self.site;
        if site.wearer.is_some() {
            return;
        }
        let at_gallery = || site.gallery_sight(site.walker.gaze()).map(Target::Gallery);
        let target = || site.under_crosshair().or_else(at_gallery).or_else(|| site.seat_target());
        site.target = if site.mode == Mode::Walking { target() } else { None };
        let prompt = site.target.and_then(|target| match target {
            Target::Canvas => Some("paint".into()),
            Target::Brush(index) => site.hand.brushes().nth(index).map(|it| format!("take the {} brush", it.name)),
            Target::Gallery(Sight::Wall) => Some("hang the painting".into()),
            Target::Gallery(Sight::Painting(_)) => Some("take the painting down".into()),
            Target::Seat(_) => Some("sit down".into()),
            Target::Standing => Some("stand up".into()),
            Target::Button(Transport::Next) => Some("play the next track".into()),
            Target::Button(Transport::Previous) => Some("play the track before".into()),
            Target::Player | Target::Button(_) => {
                Some(if self.music.is_playing() { "pause the music" } else { "play music" }.into())
            }
        });
        if site.prompt != prompt {
            site.prompt.clone_from(&prompt);
            self.events.push(Event::Prompt { action: prompt });
        }
    }
}

impl Site {
    fn seat_target(&self) -> Option<Target> {
        if self.walker.is_seated() {
            return Some(Target::Standing);
        }
        let hit = self.picker.cast_where(self.walker.gaze(), REACH, |id| !self.intangibles().contains(&id))?;
        self.walker.seat_at(&self.scene, hit.object, hit.position).map(Target::Seat)
    }

    fn under_crosshair(&self) -> Option<Target> {
        let gaze = self.walker.gaze();
        if let Some(button) = self.signs.button(&self.scene, &self.picker, gaze, &self.intangibles()) {
            return Some(Target::Button(button));
        }
        let hit = self.picker.cast_where(gaze, REACH, |id| !self.intangibles().contains(&id));
        match hit {
            Some(hit) if hit.front && self.easel.canvas() == Some(hit.object) => Some(Target::Canvas),
            Some(hit) if self.player_parts.contains(&hit.object) => Some(Target::Player),
            _ => {
                let reach = hit.map_or(REACH, |hit| REACH.min(hit.distance + JAR_DEPTH));
                self.hand.aimed_at(&self.scene, gaze, reach).map(Target::Brush)
            }
        }
    }
}
