//! A driving-test yard: `cargo run --release --example driving`. `docs/driving.md` is its manual.
//!
//! This file holds what needs a device. The [`School`] holds the rest, and is told only of the keys and the pointer.

mod attempt;
mod bodywork;
mod cameras;
mod car;
mod course;
mod dashboard;
mod engine;
mod menu;
mod school;
#[cfg(test)]
mod tests;
mod yard;

use anyhow::Result;
use moodroom_audio::SoundLoop;
use moodroom_renderer::{Gpu, Renderer, Settings, View, wgpu::TextureFormat};
use moodroom_scenery::{Hud, LookingGlass};
use moodroom_window::{App, Frame, Options, Window};
use school::School;

struct Simulator {
    school: School,
    renderer: Renderer,
    view: View,
    mirrors: Vec<LookingGlass>,
    hud: Hud,
    engine: SoundLoop,
}

impl App for Simulator {
    type Error = anyhow::Error;

    fn new(gpu: &Gpu, _: &Window, format: TextureFormat) -> Result<Self> {
        let (mut school, mut engine) = (School::open()?, engine::sound());
        let mirrors = bodywork::mirrors(gpu, &mut school.scene)?;
        engine::follow(&engine, &school.attempt.car);
        engine.play();
        let (renderer, hud) = (Renderer::new(gpu, &school.scene)?, Hud::new(gpu, format, dashboard::DESIGN));
        let view = View::new(gpu, Settings::for_gpu(gpu));
        Ok(Self { school, renderer, view, mirrors, hud, engine })
    }

    fn draw(&mut self, frame: &mut Frame) -> Result<()> {
        let Self { school, renderer, view, mirrors, hud, engine } = self;
        school.update(frame.input, frame.dt);
        engine::follow(engine, &school.attempt.car);

        view.settings = school.seen_with(view.settings);
        renderer.update(&school.scene);
        for mirror in mirrors {
            mirror.draw(renderer, frame.encoder, &school.scene, &school.camera.viewport(frame.size), view.settings)?;
        }
        renderer.draw(frame.encoder, view, &school.camera, frame.target)?;

        hud.begin(frame.size);
        if school.menu.is_none() {
            dashboard::show(hud, &school.attempt);
        }
        hud.draw(frame.encoder, frame.target);
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.school.is_closed
    }
}

fn main() -> Result<()> {
    moodroom_window::run::<Simulator>(Options { closes_on_escape: false, ..Options::titled("moodroom: driving") })
}
