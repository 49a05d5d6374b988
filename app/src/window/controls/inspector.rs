//! The inspector's keys. Undo and redo are the painter's, and go to the inspector while it is open.

use super::Keystroke;
use moodroom_studio::{Action, Inspect};
use winit::keyboard::KeyCode::*;

pub fn action(stroke: Keystroke) -> Option<Action> {
    Some(Action::Inspect(match (stroke.once()?.plain(), stroke.shortcut()) {
        (_, Some(KeyS)) => Inspect::Save,
        (Some(Delete), _) => Inspect::ToggleHidden,
        _ => return None,
    }))
}
