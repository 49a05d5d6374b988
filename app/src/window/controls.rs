//! What each key and each movement of the mouse means.

use glam::Vec2;
use moodroom_assets::Ray;
use moodroom_studio::{Action, Clearing, Input, Transport};
use std::{collections::HashSet, mem::take};
use winit::{
    event::{KeyEvent, MouseScrollDelta},
    keyboard::{KeyCode, ModifiersState, PhysicalKey},
    platform::modifier_supplement::KeyEventExtModifierSupplement,
};

/// Radians for each count of the mouse, and for each second of an arrow key.
const MOUSE_TURN: f32 = 0.0022;
const ARROW_TURN: f32 = 1.8;
/// Pixels of a touchpad's scrolling that count as one notch of a wheel.
const NOTCH: f32 = 50.0;
/// The top row takes the brushes, from left to right.
const BRUSH_KEYS: [KeyCode; 12] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, Minus, Equal]
};

pub enum Command {
    Act(Action),
    Quit,
}

/// Gathers what happens between two updates.
#[derive(Default)]
pub struct Controls {
    pub actions: Vec<Action>,
    pub modifiers: ModifiersState,
    held: HashSet<KeyCode>,
    turn: Vec2,
    is_stroking: bool,
}

impl Controls {
    pub fn take_input(&mut self, clearing: Clearing, dt: f32) -> Input {
        use KeyCode::*;
        let any = |keys: &[KeyCode]| f32::from(keys.iter().any(|key| self.held.contains(key)));
        let walk = Vec2::new(any(&[KeyD]) - any(&[KeyA]), any(&[KeyW, ArrowUp]) - any(&[KeyS, ArrowDown]));
        let arrows = Vec2::new(any(&[ArrowRight]) - any(&[ArrowLeft]), any(&[PageUp]) - any(&[PageDown]));
        let (turn, hurry) = (take(&mut self.turn) + arrows * ARROW_TURN * dt, self.modifiers.shift_key());
        Input { walk, hurry, turn, clearing, actions: take(&mut self.actions) }
    }

    pub fn are_in_use(&self) -> bool {
        !(self.held.is_empty() && self.actions.is_empty())
    }

    /// Keys go by their place on the keyboard, and shortcuts by their letter.
    pub fn key(&mut self, event: &KeyEvent) -> Option<Command> {
        let PhysicalKey::Code(code) = event.physical_key else { return None };
        if !event.state.is_pressed() {
            self.held.remove(&code);
            return None;
        }
        let command = if self.modifiers.control_key() || self.modifiers.super_key() {
            shortcut(event.key_without_modifiers().to_text()?, code, self.modifiers.shift_key())?
        } else {
            self.held.insert(code);
            Command::Act(action_of(code)?)
        };
        let repeats = matches!(command, Command::Act(Action::Widen(_) | Action::Undo | Action::Redo));
        (repeats || !event.repeat).then_some(command)
    }

    pub fn look(&mut self, counts: Vec2) {
        self.turn += Vec2::new(counts.x, -counts.y) * MOUSE_TURN;
    }

    pub fn scroll(&mut self, delta: MouseScrollDelta) {
        self.actions.push(Action::Widen(match delta {
            MouseScrollDelta::LineDelta(_, notches) => notches,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / NOTCH,
        }));
    }

    pub fn press(&mut self, ray: Ray) {
        self.is_stroking = true;
        self.actions.push(Action::Press(ray));
    }

    pub fn drag(&mut self, ray: Ray) {
        self.actions.extend(self.is_stroking.then_some(Action::Drag(ray)));
    }

    pub fn lift(&mut self) {
        self.actions.extend(take(&mut self.is_stroking).then_some(Action::Lift));
    }

    /// A window without the focus never hears that a key or a button went up.
    pub fn release_all(&mut self) {
        self.held.clear();
        self.modifiers = ModifiersState::empty();
        self.lift();
    }
}

fn action_of(code: KeyCode) -> Option<Action> {
    use KeyCode::*;
    Some(match code {
        KeyE => Action::Use,
        Escape => Action::Leave,
        BracketLeft => Action::Widen(-1.0),
        BracketRight => Action::Widen(1.0),
        Space | MediaPlayPause => Action::Music(Transport::PlayOrPause),
        KeyX | MediaStop => Action::Music(Transport::Stop),
        KeyN | MediaTrackNext => Action::Music(Transport::Next),
        KeyB | MediaTrackPrevious => Action::Music(Transport::Previous),
        _ => Action::TakeBrush(BRUSH_KEYS.iter().position(|&key| key == code)?),
    })
}

/// A layout with no Latin letters has its shortcuts where the US layout does.
fn shortcut(letter: &str, code: KeyCode, shift: bool) -> Option<Command> {
    let is = |wanted: &str, place: KeyCode| if letter.is_ascii() { letter == wanted } else { code == place };
    let undo = if shift { Action::Redo } else { Action::Undo };
    let shortcuts = [
        ("z", KeyCode::KeyZ, Command::Act(undo)),
        ("y", KeyCode::KeyY, Command::Act(Action::Redo)),
        ("n", KeyCode::KeyN, Command::Act(Action::NewCanvas)),
        ("q", KeyCode::KeyQ, Command::Quit),
    ];
    shortcuts.into_iter().find(|&(letter, place, _)| is(letter, place)).map(|(_, _, command)| command)
}
