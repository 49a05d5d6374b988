//! Finds the audio files in a folder.

use crate::Error;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// What counts as music in a folder. Some cannot be decoded, and are listed so that the user is told.
const AUDIO_EXTENSIONS: [&str; 18] = [
    "aac", "aif", "aiff", "ape", "caf", "flac", "m4a", "m4b", "mka", "mp2", "mp3", "mp4", "oga", "ogg", "opus", "wav",
    "webm", "wma",
];

/// The audio files under `folder`, in order of name. It opens none of them.
pub(super) fn audio_files(folder: &Path, mut report: impl FnMut(Error)) -> Vec<PathBuf> {
    // Hidden entries are not music: macOS leaves a `._song.mp3` beside each song, and bins are dot folders.
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy().to_lowercase();
                let is_audio = name.rsplit_once('.').is_some_and(|(_, kind)| AUDIO_EXTENSIONS.contains(&kind));
                if is_audio {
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
