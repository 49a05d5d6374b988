//! The keys of the painting's reading.

use super::Keystroke;
use moodroom_studio::{Action, MoodAction};
use winit::keyboard::KeyCode::*;

pub fn action(stroke: Keystroke) -> Option<Action> {
    Some(Action::Mood(match stroke.once()?.plain()? {
        KeyH => MoodAction::Explain,
        KeyY => MoodAction::Download,
        _ => return None,
    }))
}
