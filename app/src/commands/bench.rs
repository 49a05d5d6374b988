//! `moodroom bench`

use crate::options::{SceneOptions, ViewOptions, number};
use anyhow::Result;
use moodroom_benches::Workload;
use moodroom_renderer::{AntiAliasing, Settings};
use std::time::Instant;

/// Time the renderer's frame and each of its passes.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  moodroom bench room.glb --size 1920x1080 --orbit 60 --json")]
pub struct Bench {
    /// How many frames to time.
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Turn the gaze by this much over the run.
    #[arg(long, value_name = "DEGREES", default_value_t = 0.0, value_parser = number, allow_hyphen_values = true)]
    orbit: f32,
    /// Turn the sun each frame, so that no shadow is kept.
    #[arg(long)]
    moving_sun: bool,
    /// Scatter this many point lights through the scene.
    #[arg(long, value_name = "K", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=100_000))]
    point_lights: u32,
    /// Scatter this many small spheres through the scene.
    #[arg(long, value_name = "M", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    instances: u32,
    /// Draw two eyes, each of the given size.
    #[arg(long)]
    stereo: bool,
    /// Add the ambient occlusion pass, if the scene is not baked.
    #[arg(long)]
    ambient_occlusion: bool,
    /// Print one line of JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    view: ViewOptions,
}

impl Bench {
    pub fn run(self, started: Instant) -> Result<()> {
        let (gpu, scene) = self.scene.open()?;
        let settings = Settings { ambient_occlusion: self.ambient_occlusion, ..self.view.settings(AntiAliasing::Fast) };
        let Self { frames, orbit, moving_sun, point_lights, instances, stereo, .. } = self;
        let workload =
            Workload { size: self.view.size, frames, orbit, moving_sun, point_lights, instances, stereo, settings };
        let report = workload.run(&gpu, self.view.camera(&scene)?, scene, started)?;
        println!("{}", if self.json { serde_json::to_string(&report)? } else { report.to_string() });
        Ok(())
    }
}
