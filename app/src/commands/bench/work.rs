use crate::options::{ViewOptions, number, size};
use clap::{builder::RangedI64ValueParser, value_parser};
use moodroom_benches::Workload;
use moodroom_renderer::{AntiAliasing, Settings};
use std::time::Duration;

/// Over all laps.
const MOST_FRAMES: u32 = 100_000;
const LAPS_TO_SAVE: u32 = 5;

/// What is drawn, and for how long.
#[derive(clap::Args)]
#[command(next_help_heading = "Work")]
pub struct Work {
    /// How many frames to time.
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u32).range(1..=i64::from(MOST_FRAMES)))]
    frames: u32,
    /// How many times to draw them over [default: 1, or 5 with --save].
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100))]
    laps: Option<u32>,
    /// How long to draw before that [default: 0.25].
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    warm_up: Option<Duration>,
    /// Turn the gaze by this much over the run.
    #[arg(long, value_name = "DEGREES", default_value_t = 0.0, value_parser = number, allow_hyphen_values = true)]
    orbit: f32,
    /// Turn the sun each frame, so that no shadow is kept.
    #[arg(long)]
    moving_sun: bool,
    /// Scatter this many point lights through the scene.
    #[arg(long, value_name = "K", default_value_t = 0, value_parser = lights())]
    point_lights: u32,
    /// Scatter this many small spheres through the scene.
    #[arg(long, value_name = "M", default_value_t = 0, value_parser = instances())]
    instances: u32,
    /// Draw two eyes, each of the given size.
    #[arg(long)]
    stereo: bool,
    /// Add the ambient occlusion pass, if the scene is not baked.
    #[arg(long)]
    ambient_occlusion: bool,
    /// Switch these passes off, such as bloom or shadows.
    #[arg(long, value_name = "PASS,...", value_delimiter = ',')]
    skip: Vec<String>,
    /// Measure throughput too, with this many frames in flight.
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=16))]
    in_flight: Option<u32>,
    /// Run once at each of these sizes.
    #[arg(long, value_name = "WxH,...", value_delimiter = ',', value_parser = size)]
    #[arg(conflicts_with_all = ["size", "sweep_lights", "sweep_instances", "save"])]
    sweep_size: Vec<[u32; 2]>,
    /// Run once with each of these numbers of point lights.
    #[arg(long, value_name = "K,...", value_delimiter = ',', value_parser = lights())]
    #[arg(conflicts_with_all = ["point_lights", "sweep_instances", "save"])]
    sweep_lights: Vec<u32>,
    /// Run once with each of these numbers of spheres.
    #[arg(long, value_name = "M,...", value_delimiter = ',', value_parser = instances())]
    #[arg(conflicts_with_all = ["instances", "save"])]
    sweep_instances: Vec<u32>,
}

impl Work {
    /// A run that `is_saved` is for comparing, and takes more laps.
    pub fn workload(&self, view: &ViewOptions, is_saved: bool) -> Workload {
        let Self { frames, orbit, moving_sun, point_lights, instances, stereo, in_flight, .. } = *self;
        Workload {
            size: view.size,
            frames,
            laps: self.laps.unwrap_or(if is_saved { LAPS_TO_SAVE } else { 1 }).min(MOST_FRAMES / frames),
            warm_up: self.warm_up.unwrap_or(Workload::default().warm_up),
            orbit,
            moving_sun,
            point_lights,
            instances,
            stereo,
            skip: self.skip.iter().map(|name| name.trim().to_lowercase()).collect(),
            in_flight,
            settings: Settings { ambient_occlusion: self.ambient_occlusion, ..view.settings(AntiAliasing::Fast) },
        }
    }

    /// Empty if none was asked for.
    pub fn sweep(&self, view: &ViewOptions) -> Vec<Workload> {
        let usual = || self.workload(view, false);
        let sizes = self.sweep_size.iter().map(|&size| Workload { size, ..usual() });
        let lights = self.sweep_lights.iter().map(|&point_lights| Workload { point_lights, ..usual() });
        let instances = self.sweep_instances.iter().map(|&instances| Workload { instances, ..usual() });
        sizes.chain(lights).chain(instances).collect()
    }
}

fn lights() -> RangedI64ValueParser<u32> {
    value_parser!(u32).range(..=100_000)
}

fn instances() -> RangedI64ValueParser<u32> {
    value_parser!(u32).range(..=1_000_000)
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = Some(number(text)?).filter(|seconds| (0.0..=600.0).contains(seconds));
    seconds.map(|seconds| Duration::from_secs_f32(seconds.abs())).ok_or("expected from 0 to 600".into())
}
