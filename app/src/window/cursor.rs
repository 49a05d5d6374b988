//! The mouse either points, or is captured and turns the view.

use glam::Vec2;
use winit::{
    dpi::PhysicalPosition,
    window::{CursorGrabMode, Window},
};

#[derive(Default)]
pub struct Cursor {
    /// In pixels, while it is over the window.
    position: Option<Vec2>,
    is_captured: bool,
    grab: Option<CursorGrabMode>,
    /// Whether it has turned the view since it was captured, and so may have wandered anywhere.
    has_steered: bool,
    has_had_focus: bool,
    was_interrupted: bool,
}

impl Cursor {
    /// Where it points, if it does.
    pub fn position(&self) -> Option<Vec2> {
        self.position.filter(|_| !self.is_captured)
    }

    pub fn is_captured(&self) -> bool {
        self.is_captured
    }

    pub fn move_to(&mut self, position: PhysicalPosition<f64>) -> Vec2 {
        *self.position.insert(Vec2::new(position.x as f32, position.y as f32))
    }

    pub fn leave(&mut self) {
        self.position = None;
    }

    /// How much of a raw movement of the mouse turns the view.
    pub fn steer(&mut self, (right, down): (f64, f64)) -> Vec2 {
        self.has_steered = self.is_captured;
        // An X server sends each movement twice to a client that confines the pointer: to the grab, and to the root.
        let share = if cfg!(target_os = "linux") && self.grab == Some(CursorGrabMode::Confined) { 0.5 } else { 1.0 };
        Vec2::new(right as f32, down as f32) * share * f32::from(self.is_captured)
    }

    /// Only the window's first focus captures the mouse. A later one may be a click on its title bar.
    pub fn greet(&mut self, window: &Window, captures: bool) {
        if !std::mem::replace(&mut self.has_had_focus, true) {
            self.capture(window, captures);
        }
    }

    /// Lets the mouse go with the window's focus.
    pub fn interrupt(&mut self, window: &Window) {
        let was_interrupted = self.is_captured || self.was_interrupted;
        self.capture(window, false);
        self.was_interrupted = was_interrupted;
    }

    /// Whether it was captured when the focus went, so that the next click means only to come back.
    pub fn was_interrupted(&self) -> bool {
        self.was_interrupted
    }

    pub fn capture(&mut self, window: &Window, captures: bool) {
        self.was_interrupted = false;
        if std::mem::take(&mut self.has_steered) && !captures {
            let size = window.inner_size();
            _ = window.set_cursor_position(PhysicalPosition::new(size.width / 2, size.height / 2));
        }
        // macOS can only lock the pointer, and X11 only confine it. Where neither works, raw motion still does.
        let modes: &[_] =
            if captures { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
        self.grab = modes.iter().copied().find(|&mode| window.set_cursor_grab(mode).is_ok());
        window.set_cursor_visible(!captures);
        self.is_captured = captures;
    }
}
