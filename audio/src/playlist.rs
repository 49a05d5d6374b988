//! A source as a numbered list of tracks for each mood.

use crate::composer::Piece;
use crate::synth::Performance;
use crate::{Decoder, Error, Frame, Mood, Programme, Source, Track};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use walkdir::WalkDir;

/// What counts as music in a folder. Some cannot be decoded, and are listed so that the user is told.
const AUDIO_EXTENSIONS: [&str; 18] = [
    "aac", "aif", "aiff", "ape", "caf", "flac", "m4a", "m4b", "mka", "mp2", "mp3", "mp4", "oga", "ogg", "opus", "wav",
    "webm", "wma",
];

/// One track being turned into samples.
pub(crate) trait Sound {
    /// What is playing now. It may change on the way, as in a chained Ogg file.
    fn track(&self) -> &Track;
    /// Replaces `frames` with the next few, and returns their rate in hertz, or `None` at the end.
    fn read(&mut self, frames: &mut Vec<Frame>) -> Result<Option<u32>, Error>;
}

pub(crate) struct Playlist {
    programme: Programme,
    /// Found once, by the first deck that needs them, so that the mixer never waits for the disk.
    files: OnceLock<Vec<PathBuf>>,
}

impl Playlist {
    pub fn new(programme: Programme) -> Self {
        Self { programme, files: OnceLock::new() }
    }

    pub fn programme(&self) -> &Programme {
        &self.programme
    }

    /// Whether every mood is known to get the same music.
    pub fn is_one_track(&self) -> bool {
        matches!(self.programme.source, Source::File(_)) || self.files.get().is_some_and(|files| files.len() == 1)
    }

    /// Whether the track before the first is the last.
    pub fn wraps(&self) -> bool {
        self.programme.repeat && self.programme.source != Source::Composer
    }

    /// Finds the tracks and counts them; `None` is endless. Unreadable corners of a folder go to `report`.
    pub fn count(&self, report: impl FnMut(Error)) -> Result<Option<usize>, Error> {
        let words = &self.programme.words;
        let (Source::File(path) | Source::Folder(path)) = &self.programme.source else { return Ok(None) };
        let files = self.files.get_or_init(|| match self.programme.source {
            Source::Folder(_) => audio_files(path, words, report),
            _ => vec![path.clone()],
        });
        match files.len() {
            0 => Err(Error::NoTracks { path: path.clone(), words: words.clone() }),
            count => Ok(Some(count)),
        }
    }

    /// Opens the track at `position` in the mood's order, after [`Self::count`] has succeeded.
    pub fn open(&self, mood: Mood, position: i64) -> Result<Box<dyn Sound>, Error> {
        let Some(files) = self.files.get() else {
            return Ok(Box::new(Performance::new(Piece::compose(mood, self.programme.seed, position as u64))));
        };
        let index = (first_track(mood, files.len()) as i64 + position).rem_euclid(files.len() as i64);
        Ok(Box::new(Decoder::open(&files[index as usize])?))
    }
}

/// Spreads the moods evenly over a list. With no mood in particular, it plays from the top.
fn first_track(mood: Mood, count: usize) -> usize {
    let moods = Mood::ALL.len();
    let rank = (mood as usize + 1) % moods;
    if count < moods { rank % count } else { rank * count / moods }
}

/// The audio files under `folder` whose path has all the words, in order of name. It opens none of them.
fn audio_files(folder: &Path, words: &str, mut report: impl FnMut(Error)) -> Vec<PathBuf> {
    let words = words.to_lowercase();
    // Hidden entries are not music: macOS leaves a `._song.mp3` beside each song, and bins are dot folders.
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy().to_lowercase();
                let is_audio = name.rsplit_once('.').is_some_and(|(_, kind)| AUDIO_EXTENSIONS.contains(&kind));
                if is_audio && words.split_whitespace().all(|word| name.contains(word)) {
                    found.push((sort_key(&name), entry.into_path()));
                }
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                // A link back to a parent has no I/O error, and hides no music.
                if let Some(cause) = error.into_io_error() {
                    report(Error::Open { path, cause });
                }
            }
        }
    }
    found.sort_unstable();
    found.into_iter().map(|(_, path)| path).collect()
}

/// Pads numbers, so that track 2 comes before track 10.
fn sort_key(name: &str) -> Vec<u8> {
    const DIGITS: usize = 8;
    let mut key = Vec::with_capacity(name.len() + 2 * DIGITS);
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + DIGITS.saturating_sub(run.len()), b'0');
        }
        key.extend_from_slice(run);
    }
    key
}
