//! The painter's keys, wheel, trackpad and pen.

use super::Keystroke;
use glam::Vec2;
use moodroom_assets::Ray;
use moodroom_painting::Tool;
use moodroom_studio::{Action, Mode, Paint};
use std::{ops::Fn, time::Instant};
use winit::{
    event::{ElementState, Force, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent},
    keyboard::{
        KeyCode::{self, *},
        ModifiersState,
    },
};

/// The top row takes the colours, from left to right, and the function keys the tools.
const BRUSH_KEYS: [KeyCode; 12] =
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, Minus, Equal];
const TOOL_KEYS: [KeyCode; 8] = [F1, F2, F3, F4, F5, F6, F7, F8];
pub const TOOLS: [Tool; 8] =
    [Tool::Round, Tool::Bristle, Tool::Wash, Tool::Spray, Tool::Basic, Tool::Smudge, Tool::Eraser, Tool::Fill];
const OPACITY_STEP: f32 = 0.1;
/// One notch of a wheel magnifies by this much, or pans as this many pixels on a trackpad do.
const ZOOM_STEP: f32 = 1.2;
const NOTCH: f32 = 50.0;
/// A trackpad reports no pressure up to its click, which is a middling touch.
const CLICK_PRESSURE: f32 = 0.4;

pub fn action(stroke: Keystroke, mode: Mode) -> Option<Action> {
    let repeating = match (stroke.plain(), stroke.shortcut()) {
        (Some(BracketLeft), _) if stroke.shift => Action::Paint(Paint::Thicken(-OPACITY_STEP)),
        (Some(BracketRight), _) if stroke.shift => Action::Paint(Paint::Thicken(OPACITY_STEP)),
        (Some(BracketLeft), _) => Action::Widen(-1.0),
        (Some(BracketRight), _) => Action::Widen(1.0),
        (_, Some(KeyZ)) if !stroke.shift => Action::Undo,
        (_, Some(KeyZ | KeyY)) => Action::Redo,
        _ => return once(stroke.once()?, mode),
    };
    Some(repeating)
}

fn once(stroke: Keystroke, mode: Mode) -> Option<Action> {
    let place_among = |keys: &[KeyCode]| keys.iter().position(|&key| stroke.plain() == Some(key));
    Some(Action::Paint(match (stroke.plain(), stroke.shortcut()) {
        (_, Some(KeyN)) if mode == Mode::Painting => return Some(Action::NewCanvas),
        (Some(KeyP), _) => Paint::InView,
        (Some(KeyL), _) => Paint::TrueColors,
        (Some(KeyI), _) => Paint::Picker,
        (Some(KeyZ), _) => Paint::Fit,
        (_, Some(BracketLeft)) => Paint::Turn(-1),
        (_, Some(BracketRight)) => Paint::Turn(1),
        (_, Some(KeyE)) if stroke.shift => Paint::ExportScene,
        (_, Some(KeyE)) => Paint::ExportPicture,
        _ => match place_among(&TOOL_KEYS) {
            Some(place) => Paint::Tool(TOOLS[place]),
            None => return place_among(&BRUSH_KEYS).map(Action::TakeBrush),
        },
    }))
}

/// The window as the pointer finds it. Lengths are in pixels.
pub struct Surface<'a> {
    pub is_painting: bool,
    pub pointer: Option<Vec2>,
    pub height: f32,
    pub modifiers: ModifiersState,
    pub ray: &'a dyn Fn(Vec2) -> Ray,
    /// Whether a card lies under a pixel.
    pub covers: &'a dyn Fn(Vec2) -> bool,
}

/// All of a painter's pointing but the left button's own presses and drags.
pub struct Pointing {
    clock: Instant,
    /// A trackpad's, while it is pressed.
    pressure: Option<f32>,
    /// Where the middle button has dragged the view to.
    grip: Option<Vec2>,
    /// The pen or finger that is painting.
    touch: Option<u64>,
}

impl Default for Pointing {
    fn default() -> Self {
        Self { clock: Instant::now(), pressure: None, grip: None, touch: None }
    }
}

impl Pointing {
    /// What goes before each press and drag.
    pub fn pen(&self) -> Action {
        self.pen_with(self.pressure)
    }

    fn pen_with(&self, pressure: Option<f32>) -> Action {
        Action::Paint(Paint::Pen { pressure, seconds: self.clock.elapsed().as_secs_f64() })
    }

    /// Says whether a pen was down.
    pub fn release(&mut self) -> bool {
        (self.pressure, self.grip) = (None, None);
        self.touch.take().is_some()
    }

    pub fn notice(&mut self, event: &WindowEvent, surface: &Surface, actions: &mut Vec<Action>) {
        // A pen or a button may still be down when the painter steps back.
        if !surface.is_painting {
            return actions.extend(self.release().then_some(Action::Lift));
        }
        let pan = |pixels: Vec2| Paint::Pan(Vec2::new(pixels.x, -pixels.y) * 2.0 / surface.height);
        let pointer = surface.pointer.filter(|&pixel| !(surface.covers)(pixel));
        let (ray, keys) = (pointer.map(surface.ray), surface.modifiers);
        let zoom = |factor: f32| ray.map(|ray| Paint::Zoom(factor, ray));
        let paint = match *event {
            WindowEvent::MouseWheel { delta, .. } => {
                let (pixels, is_wheel) = match delta {
                    MouseScrollDelta::LineDelta(right, down) => (Vec2::new(right, down) * NOTCH, right == 0.0),
                    MouseScrollDelta::PixelDelta(pixels) => (Vec2::new(pixels.x as f32, pixels.y as f32), false),
                };
                if keys.alt_key() {
                    return actions.extend(ray.map(|_| Action::Widen(pixels.y / NOTCH)));
                }
                let zooms = keys.control_key() || keys.super_key() || is_wheel && !keys.shift_key();
                if zooms { zoom(ZOOM_STEP.powf(pixels.y / NOTCH)) } else { ray.map(|_| pan(pixels)) }
            }
            WindowEvent::PinchGesture { delta, .. } => zoom(delta.exp() as f32),
            WindowEvent::MouseInput { button: MouseButton::Right, state: ElementState::Pressed, .. } => {
                ray.map(Paint::Sample)
            }
            WindowEvent::MouseInput { button: MouseButton::Middle, state, .. } => {
                self.grip = pointer.filter(|_| state.is_pressed());
                None
            }
            WindowEvent::CursorMoved { position, .. } => self.grip.as_mut().map(|grip| {
                let now = Vec2::new(position.x as f32, position.y as f32);
                pan(now - std::mem::replace(grip, now))
            }),
            WindowEvent::TouchpadPressure { pressure, stage, .. } => {
                let firmness = if stage > 1 { 1.0 } else { pressure };
                self.pressure = (stage > 0).then_some(CLICK_PRESSURE + (1.0 - CLICK_PRESSURE) * firmness);
                None
            }
            WindowEvent::Touch(touch) => return self.touch(touch, surface, actions),
            _ => None,
        };
        actions.extend(paint.map(Action::Paint));
    }

    /// A palm that comes down after the pen is ignored.
    fn touch(&mut self, touch: winit::event::Touch, surface: &Surface, actions: &mut Vec<Action>) {
        let pixel = Vec2::new(touch.location.x as f32, touch.location.y as f32);
        let pen = self.pen_with(touch.force.as_ref().map(Force::normalized).map(|force| force as f32));
        match touch.phase {
            TouchPhase::Started if self.touch.is_none() && !(surface.covers)(pixel) => {
                self.touch = Some(touch.id);
                actions.extend([pen, Action::Press((surface.ray)(pixel))]);
            }
            _ if self.touch != Some(touch.id) => {}
            TouchPhase::Started | TouchPhase::Moved => actions.extend([pen, Action::Drag((surface.ray)(pixel))]),
            TouchPhase::Ended | TouchPhase::Cancelled => {
                self.touch = None;
                actions.push(Action::Lift);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Action::{Drag, Lift, Press};
    use TouchPhase::{Ended, Moved, Started};
    use winit::event::{DeviceId, Touch};

    const EASEL: Surface = Surface {
        is_painting: true,
        pointer: Some(Vec2::ZERO),
        height: 100.0,
        modifiers: ModifiersState::empty(),
        ray: &|pixel| Ray { origin: pixel.extend(0.0), direction: glam::Vec3::NEG_Z },
        covers: &|_| false,
    };

    fn touch(id: u64, phase: TouchPhase, force: f64) -> WindowEvent {
        let force = Some(Force::Normalized(force));
        WindowEvent::Touch(Touch { device_id: DeviceId::dummy(), phase, location: (5.0, 5.0).into(), force, id })
    }

    #[test]
    fn a_pens_pressure_reaches_the_brush_and_a_palm_does_not() {
        let (mut pointing, mut actions) = (Pointing::default(), Vec::new());
        for (id, phase, force) in
            [(1, Started, 0.25), (2, Started, 1.0), (2, Ended, 1.0), (1, Moved, 0.5), (1, Ended, 0.0)]
        {
            pointing.notice(&touch(id, phase, force), &EASEL, &mut actions);
        }
        let pressure =
            |action: &Action| if let Action::Paint(Paint::Pen { pressure, .. }) = *action { pressure } else { None };
        assert!(matches!(actions[..], [_, Press(_), _, Drag(_), Lift]));
        assert_eq!(Vec::from_iter(actions.iter().filter_map(pressure)), [0.25, 0.5]);
    }

    #[test]
    fn what_is_let_go_away_from_the_easel_is_not_held_on_coming_back() {
        let (device_id, away) = (DeviceId::dummy(), Surface { is_painting: false, ..EASEL });
        let middle = |state| WindowEvent::MouseInput { device_id, state, button: MouseButton::Middle };
        let (mut pointing, mut actions) = (Pointing::default(), Vec::new());
        for (event, surface) in [
            (touch(1, Started, 1.0), &EASEL),
            (middle(ElementState::Pressed), &EASEL),
            (touch(1, Ended, 0.0), &away),
            (middle(ElementState::Released), &away),
            (WindowEvent::CursorMoved { device_id, position: (9.0, 9.0).into() }, &EASEL),
            (touch(2, Started, 1.0), &EASEL),
        ] {
            pointing.notice(&event, surface, &mut actions);
        }
        assert!(matches!(actions[..], [_, Press(_), Lift, _, Press(_)]), "{actions:?}");
    }

    #[test]
    fn a_trackpad_presses_harder_past_its_click_and_has_no_pressure_once_let_go() {
        let mut pointing = Pointing::default();
        let pressures = [(1, 0.0), (1, 0.5), (2, 0.1), (0, 0.0)].map(|(stage, pressure)| {
            let event = WindowEvent::TouchpadPressure { device_id: DeviceId::dummy(), pressure, stage };
            pointing.notice(&event, &EASEL, &mut Vec::new());
            let Action::Paint(Paint::Pen { pressure, .. }) = pointing.pen() else { panic!("no pen") };
            pressure.map(|pressure| (100.0 * pressure).round())
        });
        assert_eq!(pressures, [Some(40.0), Some(70.0), Some(100.0), None]);
    }
}
