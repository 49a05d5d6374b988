//! The music player's keys.

use super::Keystroke;
use moodroom_studio::{Action, Transport};
use winit::keyboard::KeyCode::*;

pub fn action(stroke: Keystroke) -> Option<Action> {
    Some(Action::Music(match stroke.plain()? {
        Comma => Transport::Quieter,
        Period => Transport::Louder,
        _ if stroke.once().is_none() => return None,
        Space | MediaPlayPause => Transport::PlayOrPause,
        KeyX | MediaStop => Transport::Stop,
        KeyN | MediaTrackNext => Transport::Next,
        KeyB | MediaTrackPrevious => Transport::Previous,
        _ => return None,
    }))
}
