//! What each key and each movement of the mouse means.

mod inspector;
mod interface;
mod keystroke;
mod mood;
mod music;
mod painting;

use glam::Vec2;
use keystroke::Keystroke;
use moodroom_assets::Ray;
use moodroom_studio::{Action, Clearing, Input, Mode, Move, Panel};
pub use painting::{Pointing, Surface, TOOLS};
use std::{collections::HashSet, mem::take};
use winit::{
    event::KeyEvent,
    keyboard::{KeyCode, ModifiersState, PhysicalKey},
};

/// Radians for each count of the mouse, and for each second of an arrow key.
const MOUSE_TURN: f32 = 0.0022;
const ARROW_TURN: f32 = 1.8;

#[derive(Debug, PartialEq)]
pub enum Command {
    Act(Action),
    Screenshot,
    Quit,
}

/// What a gamepad's sticks ask for.
#[derive(Default)]
pub struct Tilt {
    pub walk: Vec2,
    /// Radians a second.
    pub turn: Vec2,
    pub hurries: bool,
    pub is_touched: bool,
}

/// Gathers what happens between two updates.
#[derive(Default)]
pub struct Controls {
    pub actions: Vec<Action>,
    pub modifiers: ModifiersState,
    pub pointing: Pointing,
    pub sticks: Tilt,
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
        let turn = take(&mut self.turn) + (arrows * ARROW_TURN + self.sticks.turn) * dt;
        let hurry = self.modifiers.shift_key() || self.sticks.hurries;
        let walk = (walk + self.sticks.walk).clamp(Vec2::NEG_ONE, Vec2::ONE);
        Input { walk, hurry, turn, clearing, tracked: None, actions: take(&mut self.actions) }
    }

    pub fn are_in_use(&self) -> bool {
        self.sticks.is_touched || !(self.held.is_empty() && self.actions.is_empty())
    }

    pub fn key(&mut self, event: &KeyEvent, mode: Mode) -> Option<Command> {
        let PhysicalKey::Code(place) = event.physical_key else { return None };
        if !event.state.is_pressed() {
            self.held.remove(&place);
            return None;
        }
        let stroke = Keystroke::of(event, place, self.modifiers)?;
        if !stroke.is_shortcut {
            self.held.insert(place);
        }
        if stroke.shortcut() == Some(KeyCode::KeyQ) {
            return Some(Command::Quit);
        }
        let action = general(stroke).or_else(|| music::action(stroke)).or_else(|| inspector::action(stroke));
        action
            .or_else(|| mood::action(stroke))
            .or_else(|| painting::action(stroke, mode))
            .map(Command::Act)
            .or_else(|| interface::command(stroke))
    }

    pub fn look(&mut self, counts: Vec2) {
        self.turn += Vec2::new(counts.x, -counts.y) * MOUSE_TURN;
    }

    pub fn press(&mut self, ray: Ray) {
        self.is_stroking = true;
        self.actions.extend([self.pointing.pen(), Action::Press(ray)]);
    }

    pub fn drag(&mut self, ray: Ray) {
        self.actions.extend(self.is_stroking.then(|| [self.pointing.pen(), Action::Drag(ray)]).into_iter().flatten());
    }

    pub fn lift(&mut self) {
        self.actions.extend(take(&mut self.is_stroking).then_some(Action::Lift));
    }

    pub fn release_keys(&mut self) {
        self.held.clear();
    }

    /// A window without the focus never hears that a key or a button went up.
    pub fn release_all(&mut self) {
        self.release_keys();
        self.modifiers = ModifiersState::empty();
        self.is_stroking |= self.pointing.release();
        self.lift();
    }
}

/// Whether a key ends a walk that a click began. Shift only hurries it.
pub fn takes_over(event: &KeyEvent) -> bool {
    let is_shift = matches!(event.physical_key, PhysicalKey::Code(KeyCode::ShiftLeft | KeyCode::ShiftRight));
    event.state.is_pressed() && !event.repeat && !is_shift
}

fn general(stroke: Keystroke) -> Option<Action> {
    Some(match stroke.once()?.plain()? {
        KeyCode::KeyE => Action::Use,
        KeyCode::Home => Action::Walk(Move::Return),
        KeyCode::Escape => Action::Leave,
        KeyCode::KeyM => Action::Toggle(Panel::Music),
        KeyCode::KeyO => Action::Toggle(Panel::Mood),
        KeyCode::KeyT => Action::Toggle(Panel::Weather),
        KeyCode::KeyV => Action::Toggle(Panel::Video),
        KeyCode::KeyK => Action::Video(moodroom_studio::VideoAction::PlayOrPause),
        KeyCode::Tab => Action::Toggle(Panel::Inspector),
        _ => return None,
    })
}
