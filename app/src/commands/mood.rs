//! `moodroom mood`: the emotion of pictures.

use anyhow::{Result, bail};
use clap::Args;
use moodroom_ml::{Emotion, Model, Reader, Reading, open_picture};
use rayon::prelude::*;
use serde_json::json;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Pictures read between one round of printing and the next, for each thread.
const BATCH: usize = 16;

/// Read the emotion of pictures.
#[derive(Args)]
pub struct Mood {
    /// PNG, JPEG or WebP files.
    #[arg(required = true, value_name = "IMAGE")]
    pictures: Vec<PathBuf>,
    /// The model to read with.
    #[arg(long, value_name = "builtin|siglip|FILE.onnx", default_value = "builtin")]
    model: Model,
    /// Print one line of JSON for each picture, with all nine scores.
    #[arg(long)]
    json: bool,
}

impl Mood {
    pub fn run(self) -> Result<()> {
        let reader = Reader::new(&self.model)?;
        let line = if self.json { json_line } else { text_line };
        let mut failures = 0;
        for batch in self.pictures.chunks(BATCH * rayon::current_num_threads()) {
            let readings: Vec<_> = batch.par_iter().map(|path| reader.read(&open_picture(path)?)).collect();
            for (path, reading) in batch.iter().zip(readings) {
                match reading.map(|reading| writeln!(std::io::stdout(), "{}", line(path, &reading))) {
                    Ok(Err(error)) if error.kind() == ErrorKind::BrokenPipe => return Ok(()),
                    Ok(written) => written?,
                    Err(error) if self.pictures.len() == 1 => return Err(error.into()),
                    Err(error) => {
                        eprintln!("moodroom: {error}");
                        failures += 1;
                    }
                }
            }
        }
        if failures > 0 {
            bail!("{failures} of {} pictures could not be read", self.pictures.len());
        }
        Ok(())
    }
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
