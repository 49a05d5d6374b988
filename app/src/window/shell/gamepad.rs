//! A gamepad. It walks and looks, and where a mouse would point it is one, so that it paints and works every panel.

use super::{Shell, is_looking};
use crate::window::controls::{Command, Tilt};
use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;
use moodroom_studio::{Action, Event, Mode, Move, Paint, Panel, Transport};
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalPosition,
    event::{DeviceId, ElementState, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent},
    event_loop::ActiveEventLoop,
};

/// The share of a stick's way that does nothing.
const DEAD_ZONE: f32 = 0.12;
/// For each second at full tilt: radians, and heights of the window.
const TURN: f32 = 2.6;
const POINT: f32 = 0.9;
/// A longer wait between two looks at the sticks counts as this many seconds.
const LONGEST_STEP: f32 = 0.1;

pub struct Gamepad {
    /// None where the system has no way to list gamepads.
    devices: Option<Gilrs>,
    sticks: Sticks,
    /// In pixels, and finer than the system's own.
    pointer: Option<Vec2>,
}

impl Default for Gamepad {
    fn default() -> Self {
        Self { devices: Gilrs::new().ok(), sticks: Sticks::default(), pointer: None }
    }
}

#[derive(Default)]
struct Sticks {
    left: Vec2,
    right: Vec2,
    hurries: bool,
    is_clicking: bool,
}

#[derive(Debug, PartialEq)]
enum Gesture {
    Obey(Command),
    Click(ElementState),
    /// Notches of a wheel.
    Scroll(f32),
}

impl Sticks {
    fn tilt(&mut self, axis: Axis, value: f32) {
        match axis {
            Axis::LeftStickX => self.left.x = value,
            Axis::LeftStickY => self.left.y = value,
            Axis::RightStickX => self.right.x = value,
            Axis::RightStickY => self.right.y = value,
            _ => {}
        }
    }

    fn walk(&self) -> Vec2 {
        past_dead_zone(self.left)
    }

    /// Its square, so that a small tilt aims finely.
    fn aim(&self) -> Vec2 {
        let tilt = past_dead_zone(self.right);
        tilt * tilt.length()
    }

    fn press(&mut self, button: Button, mode: Mode, is_looking: bool) -> Option<Gesture> {
        let act = |action| Some(Gesture::Obey(Command::Act(action)));
        let is_painting = mode == Mode::Painting;
        self.hurries |= button == Button::LeftTrigger2;
        match button {
            Button::South | Button::RightTrigger2 if is_looking => act(Action::Use),
            Button::South | Button::RightTrigger2 => {
                (!std::mem::replace(&mut self.is_clicking, true)).then_some(Gesture::Click(ElementState::Pressed))
            }
            Button::East if is_looking => act(Action::SkipGuide),
            Button::East => act(Action::Leave),
            Button::West => act(Action::Paint(Paint::InView)),
            Button::North => act(Action::Music(Transport::PlayOrPause)),
            Button::LeftTrigger => act(if is_painting { Action::Undo } else { Action::Music(Transport::Previous) }),
            Button::RightTrigger => act(if is_painting { Action::Redo } else { Action::Music(Transport::Next) }),
            Button::DPadLeft if is_painting => act(Action::Widen(-1.0)),
            Button::DPadRight if is_painting => act(Action::Widen(1.0)),
            Button::DPadLeft => act(Action::Toggle(Panel::Mood)),
            Button::DPadRight => act(Action::Toggle(Panel::Music)),
            Button::DPadUp if is_looking => act(Action::Music(Transport::Louder)),
            Button::DPadDown if is_looking => act(Action::Music(Transport::Quieter)),
            Button::DPadUp => Some(Gesture::Scroll(1.0)),
            Button::DPadDown => Some(Gesture::Scroll(-1.0)),
            Button::LeftThumb => act(Action::Walk(Move::Return)),
            Button::Start => act(Action::Toggle(Panel::Settings)),
            Button::Select => Some(Gesture::Obey(Command::Screenshot)),
            _ => None,
        }
    }

    fn release(&mut self, button: Button) -> Option<Gesture> {
        self.hurries &= button != Button::LeftTrigger2;
        let lets_go = matches!(button, Button::South | Button::RightTrigger2) && std::mem::take(&mut self.is_clicking);
        lets_go.then_some(Gesture::Click(ElementState::Released))
    }

    fn unplug(&mut self) -> Option<Gesture> {
        std::mem::take(self).release(Button::South)
    }
}

fn past_dead_zone(tilt: Vec2) -> Vec2 {
    tilt.normalize_or_zero() * ((tilt.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}

impl<Report: FnMut(Event)> Shell<Report> {
    /// A gamepad speaks to every program at once, so only a window with the focus acts on it.
    pub(super) fn follow_gamepad(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = self.window.clone() else { return };
        let device_id = DeviceId::dummy();
        while let Some(event) = self.gamepad.devices.as_mut().and_then(Gilrs::next_event) {
            let sticks = &mut self.gamepad.sticks;
            let gesture = match event.event {
                EventType::AxisChanged(axis, value, _) => {
                    sticks.tilt(axis, value);
                    None
                }
                EventType::ButtonPressed(button, _) if window.has_focus() => {
                    sticks.press(button, self.studio.mode(), is_looking(&self.studio))
                }
                EventType::ButtonReleased(button, _) => sticks.release(button),
                EventType::Disconnected => sticks.unplug(),
                _ => None,
            };
            let as_mouse = match gesture {
                Some(Gesture::Obey(command)) => {
                    self.obey(command, &window, event_loop);
                    continue;
                }
                Some(Gesture::Click(state)) => WindowEvent::MouseInput { device_id, state, button: MouseButton::Left },
                Some(Gesture::Scroll(notches)) => {
                    let delta = MouseScrollDelta::LineDelta(0.0, notches);
                    WindowEvent::MouseWheel { device_id, delta, phase: TouchPhase::Moved }
                }
                None => continue,
            };
            self.window_event(event_loop, window.id(), as_mouse);
        }

        let (sticks, dt) = (&self.gamepad.sticks, self.updated.elapsed().as_secs_f32().min(LONGEST_STEP));
        let [walk, aim] = [sticks.walk(), sticks.aim()].map(|tilt| tilt * f32::from(window.has_focus()));
        let turn = aim * f32::from(is_looking(&self.studio)) * TURN * self.studio.preferences().steering();
        self.controls.sticks =
            Tilt { walk, turn, hurries: sticks.hurries, is_touched: walk != Vec2::ZERO || aim != Vec2::ZERO };
        let (pointer, points) = (self.gamepad.pointer.take(), aim != Vec2::ZERO && !is_looking(&self.studio));
        if points {
            let size = Vec2::new(window.inner_size().width as f32, window.inner_size().height as f32);
            let from = pointer.or(self.cursor.position()).unwrap_or(size / 2.0);
            let to = (from + Vec2::new(aim.x, -aim.y) * POINT * size.y * dt).min(size - 1.0).max(Vec2::ZERO);
            let position = PhysicalPosition::new(to.x.into(), to.y.into());
            // Where the system's pointer cannot be moved, as on Wayland, what is hovered still shows.
            _ = window.set_cursor_position(position);
            self.gamepad.pointer = Some(to);
            self.window_event(event_loop, window.id(), WindowEvent::CursorMoved { device_id, position });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stick_rests_in_its_dead_zone_and_is_no_faster_on_a_diagonal() {
        let mut sticks = Sticks::default();
        sticks.tilt(Axis::LeftStickX, 0.1);
        sticks.tilt(Axis::RightStickY, 0.56);
        assert!(sticks.walk() == Vec2::ZERO && sticks.aim().abs_diff_eq(Vec2::new(0.0, 0.25), 1e-6));
        sticks.tilt(Axis::LeftStickX, -1.0);
        sticks.tilt(Axis::LeftStickY, 1.0);
        assert!(sticks.walk().abs_diff_eq(Vec2::new(-1.0, 1.0).normalize(), 1e-6));
    }

    #[test]
    fn the_button_that_starts_painting_leaves_no_mark_and_then_paints() {
        let mut sticks = Sticks::default();
        assert_eq!(sticks.press(Button::South, Mode::Walking, true), Some(Gesture::Obey(Command::Act(Action::Use))));
        assert_eq!(sticks.release(Button::South), None);
        assert_eq!(sticks.press(Button::South, Mode::Painting, false), Some(Gesture::Click(ElementState::Pressed)));
        assert_eq!(sticks.release(Button::South), Some(Gesture::Click(ElementState::Released)));
    }

    #[test]
    fn unplugging_ends_the_stroke_and_the_walk() {
        let mut sticks = Sticks::default();
        sticks.tilt(Axis::LeftStickY, 1.0);
        sticks.press(Button::LeftTrigger2, Mode::Painting, false);
        sticks.press(Button::RightTrigger2, Mode::Painting, false);
        assert!(sticks.hurries);
        assert_eq!(sticks.unplug(), Some(Gesture::Click(ElementState::Released)));
        assert!(sticks.walk() == Vec2::ZERO && !sticks.hurries);
    }
}
