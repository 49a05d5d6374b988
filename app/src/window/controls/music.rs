//! The music player's keys.

use super::Keystroke;
use moodroom_studio::{Action, Transport};
use winit::keyboard::KeyCode::*;

pub fn action(stroke: Keystroke) -> Option<Action> {
    Some(Action::Music(match stroke.once()?.plain()? {
        Space | MediaPlayPause => Transport::PlayOrPause,
        KeyX | MediaStop => Transport::Stop,
        KeyN | MediaTrackNext => Transport::Next,
        KeyB | MediaTrackPrevious => Transport::Previous,
        _ => return None,
    }))
}
