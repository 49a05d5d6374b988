//! What the windowed examples share, and what a host would have already: a window, a camera control and a scene.
#![allow(dead_code, unused_imports, reason = "each example uses a part")]

mod orbit;
mod still_life;
mod turning;
mod window;

pub use self::{
    orbit::Orbit,
    still_life::{light_by_afternoon, still_life},
    turning::turned,
    window::{App, Frame, run},
};
use anyhow::Result;
use moodroom_renderer::Scene;

/// The glTF file that the command line names, or else `fallback`.
pub fn scene_or(fallback: fn() -> Result<Scene>) -> Result<Scene> {
    std::env::args_os().nth(1).map_or_else(fallback, |file| Ok(Scene::load(file)?))
}
