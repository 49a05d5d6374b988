//! A small CAD viewer: `cad [part.glb]`.
//!
//! Click to select a part, and move the section with the up and down keys. Drag to orbit, scroll to zoom.

mod bearing;
mod drafting;
mod drawing;
#[path = "../kit/mod.rs"]
mod kit;

use anyhow::Result;
use drawing::Drawing;
use kit::Orbit;
use moodroom_renderer::{
    AntiAliasing, Camera, Exposure, Gpu, Renderer, Settings, View,
    assets::{Aabb, Projection, Sky, Sun},
    glam::vec3,
};
use moodroom_window::{App, Frame, Window};
use winit::{
    event::WindowEvent,
    keyboard::{Key, NamedKey},
};

const PAPER: wgpu::Color = wgpu::Color { r: 0.86, g: 0.87, b: 0.89, a: 1.0 };
/// Key presses that take the section from the middle to either end.
const STEPS: i32 = 10;

struct Cad {
    drawing: Drawing,
    renderer: Renderer,
    view: View,
    orbit: Orbit,
    bounds: Aabb,
    step: i32,
}

impl App for Cad {
    type Error = anyhow::Error;

    fn new(gpu: &Gpu, _: &Window, _: wgpu::TextureFormat) -> Result<Self> {
        let mut scene = kit::scene_or(bearing::bearing)?;
        scene.set_sun(Sun { casts_shadow: false, ..Sun::new(vec3(-0.3, 0.8, 0.6), 2.2) });
        scene.set_sky(Sky::daylight(3.0));
        let bounds = scene.bounds();
        let size = bounds.size().length();
        let camera = Camera {
            projection: Projection::Orthographic { height: 0.72 * size, near: 0.0, far: 2.0 * size },
            ..Camera::looking_at(bounds.centre() + vec3(0.48, 0.36, 0.8) * size, bounds.centre())
        };
        let mut drawing = Drawing::new(scene)?;
        drawing.cut_at(bounds.centre().z)?;

        let mut settings = Settings { background: false, exposure: Exposure::Manual(1.0), ..Settings::default() };
        settings.bloom.intensity = 0.0;
        settings.anti_aliasing = AntiAliasing::Temporal; // It suits thin lines best.
        let (renderer, view) = (Renderer::new(gpu, &drawing.scene)?, View::new(gpu, settings));
        Ok(Self { drawing, renderer, view, orbit: Orbit::new(camera, size), bounds, step: 0 })
    }

    fn draw(&mut self, frame: &mut Frame) -> Result<()> {
        let step = (self.step + frame.events.iter().map(steps).sum::<i32>()).clamp(-STEPS, STEPS);
        if std::mem::replace(&mut self.step, step) != step {
            self.drawing.cut_at(self.bounds.centre().z + self.bounds.size().z * 0.51 * step as f32 / STEPS as f32)?;
        }
        let click = self.orbit.follow(frame.events);
        let camera = self.orbit.camera();
        if let Some(pixel) = click {
            let selection = self.drawing.select(camera.viewport(frame.size).ray(pixel))?;
            frame.window.set_title(&selection);
            println!("{selection}");
        }
        if let Projection::Orthographic { height, .. } = camera.projection {
            self.drawing.face(-camera.forward(), height / frame.size[1] as f32);
        }
        self.renderer.update(&self.drawing.scene);
        frame.pass(frame.target, wgpu::LoadOp::Clear(PAPER), None);
        Ok(self.renderer.draw(frame.encoder, &mut self.view, &camera, frame.target)?)
    }
}

/// How far an event moves the section toward +z.
fn steps(event: &WindowEvent) -> i32 {
    let WindowEvent::KeyboardInput { event, .. } = event else { return 0 };
    match event.logical_key {
        Key::Named(NamedKey::ArrowDown) if event.state.is_pressed() => 1,
        Key::Named(NamedKey::ArrowUp) if event.state.is_pressed() => -1,
        _ => 0,
    }
}

fn main() -> Result<()> {
    kit::run::<Cad>("moodroom: cad")
}
