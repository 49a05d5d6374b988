use crate::options::{check_output, named};
use crate::terminal::print;
use anyhow::{Context, Result, ensure};
use moodroom_assets::write_atomically;
use moodroom_benches::{Comparison, Page, Report, Run, Sweep, write_csv, write_trace};
use std::{
    fmt::Display,
    fs::File,
    io::{self, BufWriter, Write},
    path::{self, Path, PathBuf},
};

/// Where the results go.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Outputs {
    /// Print one line of JSON, or one for each step of a sweep.
    #[arg(long)]
    json: bool,
    /// Save the run, for --compare and --open.
    #[arg(long, value_name = "RUN.json")]
    pub save: Option<PathBuf>,
    /// Write every frame's times.
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
    /// Write a trace for Perfetto or chrome://tracing.
    #[arg(long, value_name = "FILE.json")]
    trace: Option<PathBuf>,
    /// Write a report with charts.
    #[arg(long, value_name = "FILE.html")]
    html: Option<PathBuf>,
    /// Write what the first frame shows, once the run is over.
    #[arg(long, value_name = "FILE.png", value_parser = named(&["png"]))]
    #[arg(conflicts_with_all = ["compare", "open", "sweep_size", "sweep_lights", "sweep_instances"])]
    pub save_picture: Option<PathBuf>,
}

impl Outputs {
    /// Before the run, so that it is not made in vain and no input is lost.
    pub fn check(&self, inputs: impl Iterator<Item = impl AsRef<Path>>) -> Result<()> {
        let (inputs, mut taken): (Vec<_>, _) = (inputs.collect(), Vec::new());
        for file in [&self.save, &self.csv, &self.trace, &self.html, &self.save_picture].into_iter().flatten() {
            check_output(file, &inputs)?;
            let whole = path::absolute(file)?;
            let whole = (whole.with_file_name("").canonicalize()?, whole.file_name().map(ToOwned::to_owned));
            ensure!(!taken.contains(&whole), "cannot write {}: it is also another output", file.display());
            taken.push(whole);
        }
        Ok(())
    }

    pub fn of_run(&self, run: Run) -> Result<()> {
        let (runs, report) = (std::slice::from_ref(&run), Report::of(&run));
        let saved = write(&self.save, |out| run.write(out));
        saved.and(self.give(&report, &serde_json::to_string(&report)?, runs, || Page::of_report(&report)))
    }

    pub fn of_sweep(&self, runs: &[Run]) -> Result<()> {
        let sweep = Sweep::of(runs);
        let lines: Vec<_> = sweep.json().map(|json| json.to_string()).collect();
        self.give(&sweep, &lines.join("\n"), runs, || Page::of_sweep(&sweep))
    }

    pub fn of_comparison(&self, comparison: &Comparison, runs: &[Run]) -> Result<()> {
        self.give(comparison, &serde_json::to_string(comparison)?, runs, || Page::of_comparison(comparison))
    }

    /// One output that fails does not keep the others from being written.
    fn give(&self, text: &dyn Display, json: &str, runs: &[Run], page: impl FnOnce() -> Page) -> Result<()> {
        let outcomes = [
            print(if self.json { &json } else { text }).map(drop),
            write(&self.csv, |out| write_csv(runs, out)),
            write(&self.trace, |out| write_trace(runs, out)),
            write(&self.html, |out| write!(out, "{}", page())),
        ];
        outcomes.into_iter().collect()
    }
}

fn write(file: &Option<PathBuf>, contents: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    write_atomically(file, contents).with_context(|| format!("cannot write {}", file.display()))
}
