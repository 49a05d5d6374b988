//! What the windowed examples share, and what a host would have already: a camera control and a scene.
#![allow(dead_code, unused_imports, reason = "each example uses a part")]

mod orbit;
mod still_life;
mod turning;

pub use self::{
    orbit::Orbit,
    still_life::{light_by_afternoon, still_life},
    turning::turned,
};
use anyhow::{Context, Result};
use moodroom_renderer::Scene;
use moodroom_window::{App, Options};

/// Shows an `A` until its window closes, which `FRAMES=n` in the environment has it do after n frames.
pub fn run<A: App<Error = anyhow::Error>>(title: &str) -> Result<()> {
    let frames = std::env::var("FRAMES").ok().map(|count| count.parse()).transpose().context("FRAMES is no count")?;
    moodroom_window::run::<A>(Options { frames, ..Options::titled(title) })
}

/// The glTF file that the command line names, or else `fallback`.
pub fn scene_or(fallback: fn() -> Result<Scene>) -> Result<Scene> {
    std::env::args_os().nth(1).map_or_else(fallback, |file| Ok(Scene::load(file)?))
}
