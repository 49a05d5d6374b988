//! `moodroom music play`

use crate::options::{check_output, named};
use crate::terminal::{bar, print, tell};
use anyhow::{Context, Result, bail};
use moodroom_assets::write_atomically;
use moodroom_audio::{Error, Event, LIVE_LIMIT, Mood, Player, Programme, Query, RATE, Source, record};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::iter::once;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Of 16-bit stereo.
const BYTES_A_SECOND: f64 = 4.0 * RATE as f64;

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
            let is_local = source != Source::Composer && !chosen.is_remote();
            let inputs = is_local.then(|| once(self.source.clone()).chain(once(&source).flat_map(files_of)));
            check_output(output, inputs.into_iter().flatten())?;
        }
        if self.playlist.is_some() && chosen.service().is_none() {
            bail!("--playlist needs a netease: or subsonic: source; for an M3U file, use --source");
        }
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
        if source == Source::Composer {
            if !self.words.is_empty() {
                tell("words choose among the tracks of a --source; the composer takes --mood");
            }
            tell(format!("composing for {} with --seed {seed}", self.mood));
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

/// A playlist, or a link in a folder, may lead to a file anywhere.
fn files_of(source: &Source) -> Vec<PathBuf> {
    let tracks = source.provider().into_iter().flat_map(|provider| provider.tracks(&Query::Mood(Mood::Other)));
    tracks.flatten().filter_map(|track| track.path().map(PathBuf::from)).collect()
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
                tell(format!(
                    "this stream gives no length, so it is cut after {minutes} minutes; --seconds chooses another time"
                ));
            }
            report(event);
        }
    };
    write_atomically(path, |file| {
        let progress = match limit.map(|limit| (limit.as_secs_f64() * BYTES_A_SECOND) as u64) {
            Some(bytes) => bar(Some(bytes), "recording {wide_bar} {percent:>3}%, {eta} left"),
            None => bar(None, "recording {spinner} {decimal_bytes}"),
        };
        length = record(programme, limit, progress.wrap_write(file), report).map_err(io::Error::other)?;
        Ok(())
    })
    .with_context(|| format!("{} was not written", path.display()))?;
    let (seconds, path) = (length.as_secs_f64(), path.display());
    if let Some(failure) = failure {
        bail!("{failure}; {path} has the {seconds:.3} s before that");
    }
    tell(format!("wrote {seconds:.3} s to {path}"));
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
        Event::Track(track) => drop(print(track)),
        Event::Problem(problem) => tell(problem),
        Event::DeviceFound => tell("found a sound device"),
        Event::Finished => {}
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or_else(|| "expected a number of seconds above 0".into())
}
