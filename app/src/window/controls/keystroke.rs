//! A key that went down. Plain keys go by their place on the keyboard, and shortcuts by their letter.

use winit::{
    event::KeyEvent,
    keyboard::{KeyCode, ModifiersState},
    platform::modifier_supplement::KeyEventExtModifierSupplement,
};

const LETTERS: [KeyCode; 26] = {
    use KeyCode::*;
    [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO, KeyP, KeyQ, KeyR,
        KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
    ]
};

#[derive(Clone, Copy)]
pub struct Keystroke {
    code: KeyCode,
    /// With Ctrl or Cmd.
    pub is_shortcut: bool,
    pub shift: bool,
    is_repeat: bool,
}

impl Keystroke {
    /// A layout with no Latin letters has its shortcuts where the US layout does.
    pub fn of(event: &KeyEvent, place: KeyCode, modifiers: ModifiersState) -> Option<Self> {
        let is_shortcut = modifiers.control_key() || modifiers.super_key();
        let code = match event.key_without_modifiers().to_text().map(str::as_bytes) {
            Some(&[letter @ b'a'..=b'z']) if is_shortcut => LETTERS[usize::from(letter - b'a')],
            Some(&[_]) if is_shortcut && LETTERS.contains(&place) => return None,
            _ => place,
        };
        Some(Self { code, is_shortcut, shift: modifiers.shift_key(), is_repeat: event.repeat })
    }

    /// Itself, unless it comes of a key that is held down.
    pub fn once(self) -> Option<Self> {
        (!self.is_repeat).then_some(self)
    }

    pub fn plain(self) -> Option<KeyCode> {
        (!self.is_shortcut).then_some(self.code)
    }

    pub fn shortcut(self) -> Option<KeyCode> {
        self.is_shortcut.then_some(self.code)
    }
}
