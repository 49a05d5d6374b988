//! Which part of the studio each action is for.

use super::{Studio, aiming::Target};
use crate::{Action, Event, Mode, MoodAction, Panel, Transport, music::Music};
use std::path::Path;

impl Studio {
    pub(super) fn act(&mut self, action: &Action) {
        if self.act_on_interface(action) || self.act_on_video(action) || self.inspect(action) {
            return;
        }
        self.paint(action);
        let site = &mut self.site;
        match *action {
            Action::Use => self.use_target(),
            Action::Leave if self.panel.is_some() => self.show_panel(None),
            Action::Leave => site.mode = Mode::Walking,
            Action::Toggle(panel) => self.show_panel((self.panel != Some(panel)).then_some(panel)),
            Action::Walk(order) if site.mode == Mode::Walking && site.wearer.is_none() => {
                site.walker.act(order, &site.picker, &mut self.events)
            }
            Action::Open(ref file) => self.open_file(file),
            Action::TakeBrush(index) => self.take_brush(index),
            Action::Mood(asked) => {
                self.critic.act(asked);
                if asked == MoodAction::Explain && self.panel != Some(Panel::Mood) {
                    self.show_panel(Some(Panel::Mood));
                }
            }
            Action::Weather(forecast) => site.outdoors.choose(forecast),
            Action::Music(button) => self.music.press(button),
            Action::Browse(ref choice) => self.music.browse(choice, &mut self.events),
            Action::Paint(crate::Paint::InView) => {}
            _ => return,
        }
        self.aim();
    }

    fn use_target(&mut self) {
        match self.site.target {
            Some(Target::Canvas) => self.site.start_painting(true),
            Some(Target::Brush(index)) => self.take_brush(index),
            Some(Target::Button(button)) => self.music.press(button),
            Some(Target::Player) => self.music.press(Transport::PlayOrPause),
            Some(Target::Gallery(sight)) => self.use_gallery(sight),
            Some(Target::Seat(seat)) => self.site.walker.sit(seat),
            Some(Target::Standing) => self.site.walker.stand_up(),
            None => {}
        }
    }

    fn show_panel(&mut self, panel: Option<Panel>) {
        if panel != Some(Panel::Mood) {
            self.critic.hide_heat();
        }
        self.panel = panel;
        self.events.push(Event::Panel { panel });
    }

    fn open_file(&mut self, file: &Path) {
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            _ if Music::plays(file) => _ = self.music.open(file, &mut self.events),
            "glb" | "gltf" | "toml" => self.move_to(file),
            "png" | "jpg" | "jpeg" | "webp" if self.panel != Some(crate::Panel::Video) => self.open_picture(file),
            _ => self.show_video(file, crate::Venue::Figure),
        }
    }
}
