//! What each button of the menu, the palette and the controllers does.

use crate::{
    Action, Comfort, Event, MoodAction, Paint, Preferences, Side, Studio,
    gallery::Sight,
    presence::{Control, Feel, Presence, Task},
};

impl Studio {
    pub(super) fn press(&mut self, presence: &mut Presence, side: Side, control: Control) {
        presence.feel(side, Feel::CLICK);
        // The music can be worked in mid-stroke. After anything else the trigger must be pulled anew.
        let painter = presence.painter.filter(|&it| matches!(presence.limbs[it as usize].task, Task::Painting { .. }));
        painter
            .filter(|_| !matches!(control, Control::Music(_)))
            .into_iter()
            .for_each(|it| self.end_task(presence, it));
        let comfort = self.preferences().comfort;
        let prefer = |comfort| Action::Prefer(Preferences { comfort, ..self.preferences().clone() });
        let action = match control {
            Control::Page(page) => return presence.turn_menu_to(Some(page)),
            Control::Close => return presence.turn_menu_to(None),
            Control::Music(button) => return self.music.press(button),
            Control::Brush if presence.painter.is_none() => return self.give_brush(presence, side, None),
            Control::Brush => {
                presence.painter = None;
                return self.site.hand.let_go(&mut self.site.scene);
            }
            Control::Hang if self.site.gallery.mark.is_none() => return self.tell("there is no gallery here"),
            Control::Hang if !self.site.has_painting() => return self.tell("Paint something first."),
            Control::Hang => return self.use_gallery(Sight::Wall),
            Control::Turn(way) => {
                let degrees = f32::from(way) * comfort.turn_angle;
                presence.stage.turn(degrees.to_radians());
                return self.events.push(Event::Turned { degrees });
            }
            Control::Recentre => {
                presence.stage.recentre();
                return presence.menu.recall();
            }
            Control::Undo => Action::Undo,
            Control::Redo => Action::Redo,
            Control::NewCanvas => Action::NewCanvas,
            Control::Leaf(steps) => Action::Paint(Paint::Turn(steps)),
            Control::Mood(emotion) => Action::Mood(MoodAction::Overrule(emotion)),
            Control::TurnAngle(degrees) => prefer(Comfort { turn_angle: degrees.into(), ..comfort }),
            Control::Seated(seated) => prefer(Comfort { seated, ..comfort }),
            Control::Vibration => prefer(Comfort { vibration: !comfort.vibration, ..comfort }),
            Control::Guide => prefer(Comfort { guide_seen: !comfort.guide_seen, ..comfort }),
            Control::Language(it) => Action::Prefer(Preferences { language: Some(it), ..self.preferences().clone() }),
            _ => match presence.palette.order(control).map(Action::Paint).or(control.forecast().map(Action::Weather)) {
                Some(action) => action,
                None => return,
            },
        };
        self.act(&action);
        if let Control::Color(_) | Control::Shade(_) = control {
            self.events.push(Event::Color { color: self.site.easel.palette.color_code() });
        }
    }
}
