//! A camera that circles a point: drag to turn, and scroll to zoom.

use moodroom_renderer::{
    Camera, Scene,
    assets::Projection,
    glam::{EulerRot, Quat, Vec2, Vec3},
};
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};

const RADIANS_PER_PIXEL: f32 = 0.006;
const STEEPEST: f32 = 1.55;
const ZOOM_PER_NOTCH: f32 = 0.9;
const PIXELS_PER_NOTCH: f32 = 50.0;
/// A press that strays by fewer pixels is a click.
const CLICK_SLACK: f32 = 4.0;

pub struct Orbit {
    pub target: Vec3,
    pub distance: f32,
    /// Yaw and pitch, in radians.
    pub angles: Vec2,
    pub projection: Projection,
    cursor: Vec2,
    pressed_at: Option<Vec2>,
}

impl Orbit {
    /// Starts at `camera`, and circles what lies `distance` ahead of it.
    pub fn new(camera: Camera, distance: f32) -> Self {
        let ahead = camera.forward();
        Self {
            target: camera.eye() + ahead * distance,
            distance,
            angles: Vec2::new(f32::atan2(-ahead.x, -ahead.z), ahead.y.clamp(-1.0, 1.0).asin()),
            projection: camera.projection,
            cursor: Vec2::ZERO,
            pressed_at: None,
        }
    }

    /// Starts at the scene's own camera, or at one that shows all of it.
    pub fn around(scene: &Scene) -> Self {
        let camera = Camera::framing(scene);
        Self::new(camera, camera.eye().distance(scene.bounds().centre()).max(1e-4))
    }

    /// Follows the mouse, and returns the pixel that it clicked, if it did.
    pub fn follow(&mut self, events: &[WindowEvent]) -> Option<Vec2> {
        let mut click = None;
        for event in events {
            match *event {
                WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                    let before = std::mem::replace(&mut self.pressed_at, state.is_pressed().then_some(self.cursor));
                    click = before.filter(|before| before.distance(self.cursor) < CLICK_SLACK).or(click);
                }
                WindowEvent::CursorMoved { position, .. } => {
                    let before = std::mem::replace(&mut self.cursor, Vec2::from_array(position.into()));
                    if self.pressed_at.is_some() {
                        self.turn(self.cursor - before);
                    }
                }
                WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => {
                    self.zoom(notches * PIXELS_PER_NOTCH);
                }
                WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => self.zoom(by.y as f32),
                _ => {}
            }
        }
        click
    }

    pub fn turn(&mut self, pixels: Vec2) {
        self.angles -= pixels * RADIANS_PER_PIXEL;
        self.angles.y = self.angles.y.clamp(-STEEPEST, STEEPEST);
    }

    pub fn zoom(&mut self, pixels: f32) {
        let scale = ZOOM_PER_NOTCH.powf(pixels / PIXELS_PER_NOTCH);
        match &mut self.projection {
            Projection::Orthographic { height, .. } => *height *= scale,
            _ => self.distance *= scale,
        }
    }

    pub fn camera(&self) -> Camera {
        let back = Quat::from_euler(EulerRot::YXZ, self.angles.x, self.angles.y, 0.0) * Vec3::Z;
        Camera { projection: self.projection, ..Camera::looking_at(self.target + back * self.distance, self.target) }
    }
}
