//! `moodroom music play`

use crate::options::{catch_interruption, check_output, named};
use anyhow::{Context, Result, bail};
use moodroom_assets::write_atomically;
use moodroom_audio::{Error, Event, LIVE_LIMIT, Mood, Player, Programme, Query, Source, record};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Play {
    /// Play what the source finds for these words, instead of what suits the mood.
    words: Vec<String>,
    /// One of awe, amusement, contentment, excitement, anger, disgust, fear, sadness and other.
    #[arg(long, value_name = "EMOTION", default_value_t)]
    mood: Mood,
    /// Where the music comes from.
    #[arg(long, default_value = "composer")]
    source: PathBuf,
    /// Play one of a server's playlists.
    #[arg(long, value_name = "ID", conflicts_with = "words")]
    playlist: Option<String>,
    /// Write a WAV file instead, as fast as possible. With no --seconds, the composer writes one piece,
    /// and a station ten minutes.
    #[arg(short, long, value_name = "OUT.wav", value_parser = named(&["wav"]))]
    output: Option<PathBuf>,
    /// Stop after this long.
    #[arg(long, value_name = "N", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// The composer writes the same music for the same seed. Left out, it is new each time.
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Fail if a server does, instead of playing the composer. -o always does.
    #[arg(long)]
    no_fallback: bool,
    /// Play each track at its own level, instead of evening them out.
    #[arg(long)]
    keep_loudness: bool,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let chosen = super::source(&self.source)?;
        let source = chosen.source().clone();
        if let Some(output) = &self.output {
            check_output(output, (source != Source::Composer).then_some(&self.source))?;
        }
        if self.playlist.is_some() && chosen.service().is_none() {
            bail!("--playlist needs a netease: or subsonic: source; for an M3U file, use --source");
        }
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
        if source == Source::Composer {
            if !self.words.is_empty() {
                eprintln!("moodroom: words choose among the tracks of a --source; the composer takes --mood");
            }
            eprintln!("composing for {} with --seed {seed}", self.mood);
        }
        let programme = Programme {
            source,
            mood: self.mood,
            words: self.words.join(" "),
            playlist: self.playlist,
            seed,
            fall_back: chosen.is_remote() && !self.no_fallback && self.output.is_none(),
            keep_loudness: self.keep_loudness,
            ..Programme::default()
        };
        let programme = if programme.fall_back { refuse_empty_choice(programme)? } else { programme };
        match self.output {
            Some(path) => write(programme, self.seconds, &path),
            None => play(programme, self.seconds),
        }
    }
}

/// The composer stands in for a server that has failed, and not for one that says it has no such music.
fn refuse_empty_choice(programme: Programme) -> Result<Programme> {
    let query = match &programme.playlist {
        Some(id) => Query::Playlist(id.clone()),
        None if programme.words.trim().is_empty() => return Ok(programme),
        None => Query::Words(programme.words.clone()),
    };
    match programme.source.provider().and_then(|provider| provider.tracks(&query).next()) {
        Some(Err(failure)) if failure.is_fatal() => {
            report(Event::Problem(Error::FellBack { reason: failure.to_string() }));
            Ok(Programme { source: Source::Composer, playlist: None, words: String::new(), ..programme })
        }
        Some(Err(missing)) if programme.playlist.is_some() => Err(missing.into()),
        Some(_) => Ok(programme),
        None if programme.playlist.is_some() => bail!("that playlist has no track that can be played"),
        None => bail!("no track was found for `{}`", programme.words),
    }
}

/// What a source gave before it failed is kept, since a broadcast cannot be had again.
fn write(programme: Programme, limit: Option<Duration>, path: &Path) -> Result<()> {
    let (mut length, mut failure, mut may_be_cut) = (Duration::ZERO, None, limit.is_none());
    let report = |event| match event {
        Event::Problem(problem) if problem.is_fatal() => failure = Some(problem),
        event => {
            if matches!(&event, Event::Track(track) if track.is_live) && std::mem::take(&mut may_be_cut) {
                let minutes = LIVE_LIMIT.as_secs() / 60;
                eprintln!(
                    "moodroom: this stream gives no length, so it is cut after {minutes} minutes; --seconds chooses another time"
                );
            }
            report(event);
        }
    };
    let is_interrupted = catch_interruption()?;
    write_atomically(path, |file| {
        let file = Interruptible { file, is_interrupted: &is_interrupted };
        length = record(programme, limit, file, report).map_err(io::Error::other)?;
        Ok(())
    })
    .with_context(|| format!("{} was not written", path.display()))?;
    let (seconds, path) = (length.as_secs_f64(), path.display());
    if let Some(failure) = failure {
        bail!("{failure}; {path} has the {seconds:.3} s before that");
    }
    eprintln!("wrote {seconds:.3} s to {path}");
    Ok(())
}

/// A file that takes no more after Ctrl+C.
struct Interruptible<'a, File> {
    file: File,
    is_interrupted: &'a AtomicBool,
}

impl<File: Write> Write for Interruptible<'_, File> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_interrupted.load(Ordering::Relaxed) {
            Err(io::Error::other("interrupted"))
        } else {
            self.file.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl<File: Seek> Seek for Interruptible<'_, File> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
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
