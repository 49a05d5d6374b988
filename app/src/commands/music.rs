//! `moodroom music`: the player and the composer, without the room.

use crate::options::{check_output, named};
use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use moodroom_assets::write_atomically;
use moodroom_audio::{Event, Mood, Player, Programme, Source, record};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Play music.
#[derive(Subcommand)]
pub enum Music {
    /// Play the composer, a file or a folder, or write what would be heard to a WAV file.
    Play(Play),
}

#[derive(Args)]
pub struct Play {
    /// Play only the files of a folder whose path has all these words.
    words: Vec<String>,
    /// One of awe, amusement, contentment, excitement, anger, disgust, fear, sadness and other.
    #[arg(long, value_name = "EMOTION", default_value_t)]
    mood: Mood,
    /// `composer`, a folder or an audio file.
    #[arg(long, default_value = "composer")]
    source: PathBuf,
    /// Write a WAV file instead, as fast as possible. With no --seconds, the composer writes one piece.
    #[arg(short, long, value_name = "OUT.wav", value_parser = named(&["wav"]))]
    output: Option<PathBuf>,
    /// Stop after this long.
    #[arg(long, value_name = "N", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// The composer writes the same music for the same seed. Left out, it is new each time.
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Music {
    pub fn run(self) -> Result<()> {
        let Self::Play(options) = self;
        let source = Source::from_argument(&options.source)?;
        if let Some(output) = &options.output {
            check_output(output, (source != Source::Composer).then_some(&options.source))?;
        }
        if !options.words.is_empty() && !matches!(source, Source::Folder(_)) {
            eprintln!("moodroom: words only choose among the files of a folder; the composer takes --mood");
        }
        let seed = options.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
        if source == Source::Composer {
            eprintln!("composing for {} with --seed {seed}", options.mood);
        }
        let programme = Programme { source, mood: options.mood, words: options.words.join(" "), seed, repeat: false };
        match options.output {
            Some(path) => write(programme, options.seconds, &path),
            None => play(programme, options.seconds),
        }
    }
}

fn write(programme: Programme, limit: Option<Duration>, path: &Path) -> Result<()> {
    let mut length = Duration::ZERO;
    write_atomically(path, |file| {
        length = record(programme, limit, file, report).map_err(io::Error::other)?;
        Ok(())
    })
    .with_context(|| format!("{} was not written", path.display()))?;
    eprintln!("wrote {:.3} s to {}", length.as_secs_f64(), path.display());
    Ok(())
}

fn play(programme: Programme, limit: Option<Duration>) -> Result<()> {
    let mut player = Player::new(programme);
    player.play();
    // The limit counts from the first sound.
    let mut began: Option<Instant> = None;
    loop {
        let left = limit.zip(began).map_or(Duration::MAX, |(limit, began)| limit.saturating_sub(began.elapsed()));
        match player.wait(left) {
            None | Some(Event::Finished) => return Ok(()),
            Some(Event::Problem(problem)) if problem.is_fatal() => return Err(problem.into()),
            Some(event) => {
                began = began.or(player.track().map(|_| Instant::now()));
                report(event);
            }
        }
    }
}

fn report(event: Event) {
    match event {
        // A closed pipe is no reason to stop the music.
        Event::Track(track) => drop(writeln!(io::stdout(), "{track}")),
        Event::Problem(problem) => eprintln!("moodroom: {problem}"),
        Event::DeviceFound => eprintln!("moodroom: found a sound device"),
        Event::Finished => {}
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or_else(|| "expected a number of seconds above 0".into())
}
