//! The renderer's passes, on a generated courtyard. Each run is compared with the one before it.

use crate::scenes;
use anyhow::Result;
use moodroom_benches::{Comparison, Report, Run, Workload};
use moodroom_renderer::{AntiAliasing, Gpu};
use std::path::Path;

/// A name, and how the workload differs from the usual one.
pub type Case = (&'static str, fn(&mut Workload));

pub const ALL: &[Case] = &[
    ("frame/orbit", |_| {}),
    ("frame/moving-sun", |workload| workload.moving_sun = true),
    ("frame/lights", |workload| workload.point_lights = 256),
    ("frame/instances", |workload| workload.instances = 10_000),
    ("frame/stereo", |workload| workload.stereo = true),
    ("frame/occlusion", |workload| workload.settings.ambient_occlusion = true),
    ("frame/temporal", |workload| workload.settings.anti_aliasing = AntiAliasing::Temporal),
];

pub fn time(cases: Vec<&Case>) -> Result<()> {
    if cases.is_empty() {
        return Ok(());
    }
    let (gpu, courtyard) = (Gpu::headless()?, scenes::courtyard()?);
    for (name, adjust) in cases {
        let (size, frames) = if gpu.is_software() { ([640, 360], 20) } else { ([1920, 1080], 300) };
        let mut workload = Workload { size, frames, laps: 4, orbit: 60.0, ..Workload::default() };
        adjust(&mut workload);
        let run = workload.run(&gpu, courtyard.clone(), None)?;
        println!("{name}: {}\n", Report::of(&run));

        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name.replace('/', "-")).with_extension("json");
        if let Ok(last) = Run::load(&file) {
            let comparison = Comparison::new(&last, &run, Comparison::USUAL_THRESHOLD);
            println!("Against the last run. {}\n", comparison.conclusion());
        }
        moodroom_assets::write_atomically(&file, |out| run.write(out))?;
    }
    Ok(())
}
