//! The keys and the pointer, as a frame sees them.

use moodroom_renderer::{Camera, assets::Ray, glam::Vec2};
use winit::{
    event::{KeyEvent, MouseButton, WindowEvent},
    keyboard::{KeyCode, PhysicalKey},
};

/// The keys and the pointer, as one frame sees them. Keys go by their place on the keyboard, whatever its layout.
///
/// A test or a replay needs no window to make one:
///
/// ```
/// use moodroom_window::{Input, KeyCode};
///
/// let mut input = Input::default();
/// input.set_key(KeyCode::KeyW, true);
/// assert!(input.was_pressed(KeyCode::KeyW));
/// input.next_frame([960, 600]);
/// assert!(input.is_held(KeyCode::KeyW) && !input.was_pressed(KeyCode::KeyW));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// In pixels from the top left corner, while it is over the window.
    pub pointer: Option<Vec2>,
    /// Whether the left button went down since the last frame.
    pub clicked: bool,
    size: [u32; 2],
    held: Vec<KeyCode>,
    pressed: Vec<KeyCode>,
}

impl Input {
    /// Whether a key is down. A tap that began and ended since the last frame counts, so a slow machine loses none.
    pub fn is_held(&self, key: KeyCode) -> bool {
        self.held.contains(&key) || self.was_pressed(key)
    }

    /// Whether a key went down since the last frame. Repeats do not count.
    pub fn was_pressed(&self, key: KeyCode) -> bool {
        self.pressed.contains(&key)
    }

    /// The keys that went down since the last frame, in order, and each as often as it did.
    pub fn presses(&self) -> &[KeyCode] {
        &self.pressed
    }

    /// The picture's width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The ray under the pointer, in world space, for a camera that fills the window.
    pub fn ray(&self, camera: &Camera) -> Option<Ray> {
        self.pointer.map(|pixel| camera.viewport(self.size).ray(pixel))
    }

    /// Forgets presses and clicks, for a new frame of `size` pixels.
    pub fn next_frame(&mut self, size: [u32; 2]) {
        self.pressed.clear();
        (self.clicked, self.size) = (false, size);
    }

    /// Puts a key down, or lets it go.
    pub fn set_key(&mut self, key: KeyCode, is_down: bool) {
        if !is_down {
            self.held.retain(|&held| held != key);
        } else if !self.held.contains(&key) {
            self.held.push(key);
            self.pressed.push(key);
        }
    }

    /// Follows one of winit's events. A window that loses the focus lets every key go.
    pub fn notice(&mut self, event: &WindowEvent) {
        match *event {
            // Keys that are down as the window gains the focus were pressed for another.
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => {}
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, .. }, ..
            } => {
                self.set_key(key, state.is_pressed());
            }
            WindowEvent::Focused(false) => self.held.clear(),
            WindowEvent::CursorMoved { position, .. } => self.pointer = Some(Vec2::from_array(position.into())),
            WindowEvent::CursorLeft { .. } => self.pointer = None,
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => self.clicked |= state.is_pressed(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use moodroom_renderer::glam::Vec3;
    use winit::event::DeviceId;

    #[test]
    fn taps_within_a_frame_count_and_repeats_do_not() {
        let mut input = Input::default();
        for is_down in [true, true, false, true, false] {
            input.set_key(KeyCode::KeyE, is_down);
        }
        assert!(input.is_held(KeyCode::KeyE) && input.presses() == [KeyCode::KeyE; 2]);
        input.next_frame([4, 4]);
        assert!(!input.is_held(KeyCode::KeyE));
    }

    #[test]
    fn no_key_sticks_when_the_focus_goes() {
        let mut input = Input::default();
        input.set_key(KeyCode::KeyW, true);
        input.next_frame([4, 4]);
        input.notice(&WindowEvent::Focused(false));
        assert!(!input.is_held(KeyCode::KeyW));
    }

    #[test]
    fn the_ray_is_under_the_pointer_while_that_is_in_the_window() {
        let (mut input, device_id) = (Input::default(), DeviceId::dummy());
        let camera = Camera::looking_at(Vec3::Z, Vec3::ZERO).with_fov(90.0);
        input.next_frame([200, 100]);
        input.notice(&WindowEvent::CursorMoved { device_id, position: (200.0, 0.0).into() });
        assert!(input.ray(&camera).unwrap().direction.abs_diff_eq(Vec3::new(2.0, 1.0, -1.0).normalize(), 1e-5));
        input.notice(&WindowEvent::CursorLeft { device_id });
        assert_eq!(input.ray(&camera), None);
    }
}
