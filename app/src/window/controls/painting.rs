//! The painter's keys.

use super::Keystroke;
use moodroom_studio::{Action, Mode};
use winit::keyboard::KeyCode::{self, *};

/// The top row takes the brushes, from left to right.
const BRUSH_KEYS: [KeyCode; 12] =
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, Minus, Equal];

pub fn action(stroke: Keystroke, mode: Mode) -> Option<Action> {
    Some(match (stroke.plain(), stroke.shortcut()) {
        (Some(BracketLeft), _) => Action::Widen(-1.0),
        (Some(BracketRight), _) => Action::Widen(1.0),
        (_, Some(KeyZ)) if !stroke.shift => Action::Undo,
        (_, Some(KeyZ | KeyY)) => Action::Redo,
        (_, Some(KeyN)) if mode == Mode::Painting => stroke.once().map(|_| Action::NewCanvas)?,
        _ => {
            Action::TakeBrush(BRUSH_KEYS.iter().position(|&key| stroke.once().and_then(Keystroke::plain) == Some(key))?)
        }
    })
}
