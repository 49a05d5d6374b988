//! Shows a glTF file in a window and plays its first animation: `window [fox.glb]`. Drag to orbit, scroll to zoom.

mod kit;

use anyhow::Result;
use kit::Orbit;
use moodroom_renderer::{Gpu, Renderer, Scene, Settings, View};
use moodroom_window::{App, Frame, Window};

struct Viewer {
    scene: Scene,
    renderer: Renderer,
    view: View,
    orbit: Orbit,
}

impl App for Viewer {
    type Error = anyhow::Error;

    fn new(gpu: &Gpu, _: &Window, _: wgpu::TextureFormat) -> Result<Self> {
        let scene = kit::scene_or(kit::still_life)?;
        let (renderer, view) = (Renderer::new(gpu, &scene)?, View::new(gpu, Settings::default()));
        Ok(Self { orbit: Orbit::around(&scene), scene, renderer, view })
    }

    fn draw(&mut self, frame: &mut Frame) -> Result<()> {
        self.orbit.follow(frame.events);
        if let Some(clip) = self.scene.animations().first() {
            self.scene.animate(0, frame.seconds % clip.duration().max(f32::EPSILON));
        }
        self.renderer.update(&self.scene);
        Ok(self.renderer.draw(frame.encoder, &mut self.view, &self.orbit.camera(), frame.target)?)
    }
}

fn main() -> Result<()> {
    kit::run::<Viewer>("moodroom: window")
}
