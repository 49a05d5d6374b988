//! The keys of the settings, the guide, the screenshot and the passes' times.

use super::{Command, Keystroke};
use moodroom_studio::{Action, Panel};
use winit::keyboard::KeyCode::*;

pub fn command(stroke: Keystroke) -> Option<Command> {
    Some(match stroke.once()?.plain()? {
        F9 => Command::Act(Action::TimePasses),
        F10 => Command::Act(Action::Toggle(Panel::Settings)),
        F12 => Command::Screenshot,
        Enter | NumpadEnter => Command::Act(Action::SkipGuide),
        _ => return None,
    })
}
