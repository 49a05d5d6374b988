//! `moodroom bench`

mod outputs;
mod work;

use self::{outputs::Outputs, work::Work};
use crate::options::{SceneOptions, ViewOptions, WeatherOptions, number};
use crate::terminal::busy;
use anyhow::{Result, bail};
use moodroom_benches::{Comparison, Outcome, Run, Subject, Workload, open_gpu};
use std::{path::PathBuf, time::Instant};

/// What makes no sense with runs that were saved.
const FOR_DRAWING: [&str; 8] =
    ["scene", "Work", "ViewOptions", "LightOptions", "forecast", "bake", "adapter", "backend"];

/// Time the renderer's frame and each of its passes.
#[derive(clap::Args)]
pub struct Bench {
    /// The GPU: its number, or a part of its name. One that is unknown lists them.
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// The graphics API: vulkan, metal or dx12.
    #[arg(long, value_name = "API")]
    backend: Option<String>,
    /// Report on a saved run, and draw nothing.
    #[arg(long, value_name = "RUN.json", help_heading = "Saved runs", conflicts_with_all = FOR_DRAWING)]
    open: Option<PathBuf>,
    /// Judge the second of two saved runs against the first.
    #[arg(long, num_args = 2, value_names = ["BEFORE.json", "AFTER.json"], action = clap::ArgAction::Set)]
    #[arg(help_heading = "Saved runs", conflicts_with_all = FOR_DRAWING, conflicts_with_all = ["open", "save"])]
    compare: Vec<PathBuf>,
    /// The smallest change that counts [default: 5].
    #[arg(long, value_name = "PERCENT", help_heading = "Saved runs", value_parser = share, requires = "compare")]
    threshold: Option<f64>,
    /// Exit with 1 if something is slower, or the runs are not comparable.
    #[arg(long, help_heading = "Saved runs", requires = "compare")]
    fail_if_slower: bool,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    weather: WeatherOptions,
}

impl Bench {
    pub fn run(self, started: Instant) -> Result<()> {
        self.outputs.check(self.compare.iter().chain(&self.open).chain(&self.scene.files()))?;
        match (self.compare.as_slice(), &self.open) {
            ([before, after], _) => self.compare([Run::load(before)?, Run::load(after)?]),
            (_, Some(file)) => self.outputs.of_run(Run::load(file)?),
            _ => self.draw(started),
        }
    }

    fn draw(&self, started: Instant) -> Result<()> {
        let (gpu, mut place) =
            self.scene.open_on(|| Ok(open_gpu(self.adapter.as_deref(), self.backend.as_deref())?))?;
        self.outputs.check(place.files())?;
        // Reports get passed around, so they do not name the user's folders.
        let name = PathBuf::from(self.scene.name()).file_name().unwrap_or_default().display().to_string();
        let camera = self.view.camera(&place.scene)?;
        let with_weather = self.weather.apply(&mut place, &camera, self.scene.is_the_studio())?;
        let in_weather = |workload: Workload| Workload { settings: with_weather(workload.settings), ..workload };
        let subject = Subject { name, camera, scene: place.scene };
        let sweep: Vec<_> = self.work.sweep(&self.view).into_iter().map(in_weather).collect();
        if sweep.is_empty() {
            let workload = in_weather(self.work.workload(&self.view, self.outputs.save.is_some()));
            let to_picture = self.outputs.save_picture.as_ref().map(|file| (file, subject.clone()));
            self.outputs.of_run(busy("timing", || workload.run(&gpu, subject, Some(started)))?)?;
            return to_picture.map_or(Ok(()), |(file, subject)| Ok(workload.picture(&gpu, subject)?.save(file)?));
        }
        sweep.iter().try_for_each(|step| gpu.check_size(step.size).map(drop))?;
        let runs = sweep.iter().map(|step| step.run(&gpu, subject.clone(), None));
        let runs = busy("timing", || runs.collect::<Result<Vec<_>, _>>())?;
        self.outputs.of_sweep(&runs)
    }

    fn compare(&self, runs: [Run; 2]) -> Result<()> {
        let comparison = Comparison::new(&runs[0], &runs[1], self.threshold.unwrap_or(Comparison::USUAL_THRESHOLD));
        self.outputs.of_comparison(&comparison, &runs)?;
        if self.fail_if_slower && matches!(comparison.outcome, Outcome::Slower | Outcome::NotComparable) {
            bail!(comparison.conclusion());
        }
        Ok(())
    }
}

fn share(text: &str) -> Result<f64, String> {
    let percent = Some(number(text.trim_end_matches('%'))?).filter(|percent| (0.1..=100.0).contains(percent));
    percent.map(|percent| (f64::from(percent) * 1e3).round() / 1e5).ok_or("expected from 0.1 to 100".into())
}
