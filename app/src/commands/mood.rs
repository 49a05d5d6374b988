//! `moodroom mood`: the emotion of pictures.

use crate::options::{check_output, named};
use crate::terminal::{bar, busy, print, tell};
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use moodroom_assets::write_atomically;
use moodroom_ml::{Emotion, Model, Models, Reader, Reading, Stored, open_picture};
use moodroom_studio::Home;
use rayon::prelude::*;
use serde_json::json;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// Pictures read between one round of printing and the next, for each thread.
const BATCH: usize = 16;
const HEAT_MAP_SIDE: u32 = 1024;

/// Read the emotion of pictures.
#[derive(Args)]
pub struct Mood {
    /// PNG, JPEG, WebP or GIF files.
    #[arg(required = true, value_name = "IMAGE")]
    pictures: Vec<PathBuf>,
    /// The model to read with. `siglip` is downloaded once (372 MB), and is the default from then on.
    #[arg(long, value_name = "builtin|siglip|FILE.onnx")]
    model: Option<Model>,
    /// Also draw which parts of the one picture led to its reading.
    #[arg(long, value_name = "OUT.png", value_parser = named(&["png"]))]
    heat_map: Option<PathBuf>,
    /// Print one line of JSON for each picture, with all nine scores.
    #[arg(long)]
    json: bool,
}

impl Mood {
    pub fn run(self) -> Result<()> {
        if let Some(output) = &self.heat_map {
            ensure!(self.pictures.len() == 1, "--heat-map takes one picture, and there are {}", self.pictures.len());
            let model = if let Some(Model::File(file)) = &self.model { Some(file) } else { None };
            check_output(output, self.pictures.iter().chain(model))?;
        }
        let reader = self.reader()?;
        if self.model.is_none() && !self.json {
            let hint = if reader.name() == "builtin" { "; --model siglip downloads a better one" } else { "" };
            tell(format!("reading with the model `{}`{hint}", reader.name()));
        }
        let line = if self.json { json_line } else { text_line };
        let progress = bar(Some(self.pictures.len() as u64), "reading {wide_bar} picture {pos} of {len}, {eta} left");
        let mut failures = 0;
        for batch in self.pictures.chunks(BATCH * rayon::current_num_threads()) {
            let readings: Vec<_> =
                batch.par_iter().map(|path| reader.read(&open_picture(path)?)).inspect(|_| progress.inc(1)).collect();
            for (path, reading) in batch.iter().zip(readings) {
                match reading {
                    Ok(reading) if print(line(path, &reading))?.is_break() && self.heat_map.is_none() => return Ok(()),
                    Ok(_) => {}
                    Err(error) if self.pictures.len() == 1 => return Err(error.into()),
                    Err(error) => {
                        tell(error);
                        failures += 1;
                    }
                }
            }
        }
        drop(progress);
        if failures > 0 {
            bail!("{failures} of {} pictures could not be read", self.pictures.len());
        }
        self.heat_map
            .as_ref()
            .map_or(Ok(()), |output| busy("drawing", || draw_heat_map(&reader, &self.pictures[0], output)))
    }

    fn reader(&self) -> Result<Reader> {
        let models = Models::at(Home::find().models());
        let model = self.model.clone().unwrap_or_else(|| match models.siglip() {
            Stored::Whole => Model::Siglip,
            Stored::Part(_) => Model::Builtin,
            Stored::Damaged => {
                let file = models.siglip_path().display().to_string();
                tell(format!("SigLIP's {file} is damaged, so the built-in model reads; --model siglip mends it"));
                Model::Builtin
            }
        });
        if model == Model::Siglip && models.siglip() != Stored::Whole {
            download(&models)?;
        }
        Ok(models.load(&model)?)
    }
}

fn download(models: &Models) -> Result<()> {
    let (megabytes, path) = (Models::SIGLIP_BYTES.div_ceil(1_000_000), models.siglip_path());
    if !moodroom_net::is_offline() {
        tell(format!("downloading SigLIP ({megabytes} MB) from {} to {}", models.hub_name(), path.display()));
    }
    let bar = bar(Some(Models::SIGLIP_BYTES), "{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left");
    let (mut has_waited, mut tenths) = (false, 0);
    let outcome = models.download_siglip(|progress| {
        if progress.is_waiting && !std::mem::replace(&mut has_waited, true) {
            tell("another program is downloading it; waiting for that one");
        }
        // A log has no bar.
        let now = 10 * progress.done / progress.total;
        if bar.is_hidden() && std::mem::replace(&mut tenths, now) != now {
            tell(format!("{}%", 10 * now));
        }
        bar.set_position(progress.done);
        ControlFlow::Continue(())
    });
    outcome.map_err(|problem| anyhow::anyhow!("{problem}. Try again, or use --model builtin"))
}

fn draw_heat_map(reader: &Reader, input: &Path, output: &Path) -> Result<()> {
    let picture = open_picture(input)?;
    let map = reader.explain(&picture, reader.read(&picture)?.emotion(), || true)?.context("it was given up")?;
    let drawn = map.over(&picture, HEAT_MAP_SIDE);
    write_atomically(output, |file| drawn.write_to(file, image::ImageFormat::Png).map_err(std::io::Error::other))
        .with_context(|| format!("cannot write {}", output.display()))
}

fn json_line(path: &Path, reading: &Reading) -> String {
    let scores = Emotion::ALL.map(|emotion| (emotion.to_string(), json!(reading.score(emotion))));
    let scores = serde_json::Map::from_iter(scores);
    json!({ "file": path.to_string_lossy(), "model": reading.model, "emotion": reading.emotion(), "scores": scores })
        .to_string()
}

fn text_line(path: &Path, reading: &Reading) -> String {
    let [first, second, third, ..] =
        reading.ranking().map(|emotion| format!("{emotion} {:.0}%", 100.0 * reading.score(emotion)));
    format!("{}: {first} ({second}, {third})", path.display())
}
