//! Where music comes from, and what to play of it.

use crate::{Error, Mood};
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// Where music comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The built-in composer, which never runs out.
    #[default]
    Composer,
    /// One audio file.
    File(PathBuf),
    /// Every audio file in a folder and the folders under it.
    Folder(PathBuf),
}

impl Source {
    /// As [`str::parse`], for an argument that need not be UTF-8.
    pub fn from_argument(argument: &Path) -> Result<Self, Error> {
        argument.to_str().map_or_else(|| Self::at(argument), str::parse)
    }

    /// The file or folder at `path`.
    pub fn at(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let path = path.into();
        let is_playlist = |kind: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind));
        match path.metadata() {
            Err(cause) => Err(Error::Open { path, cause }),
            Ok(entry) if entry.is_dir() => Ok(Self::Folder(path)),
            Ok(_) if ["m3u", "m3u8", "pls"].into_iter().any(is_playlist) => Err(Error::UnsupportedSource("playlists")),
            Ok(_) => Ok(Self::File(path)),
        }
    }
}

/// Reads `composer`, or the path of a file or folder, which must exist.
impl FromStr for Source {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_lowercase() {
            name if name == "composer" => Ok(Self::Composer),
            name if name.starts_with("netease:") => Err(Error::UnsupportedSource("NetEase servers")),
            name if name.starts_with("subsonic:") => Err(Error::UnsupportedSource("Subsonic servers")),
            name if name.contains("://") => Err(Error::UnsupportedSource("streams")),
            _ => Self::at(text),
        }
    }
}

/// What to play. The default is the composer, in no particular mood.
#[derive(Clone, Debug, Default)]
pub struct Programme {
    /// Where the music comes from.
    pub source: Source,
    /// The mood to start in.
    pub mood: Mood,
    /// Play only files whose path inside the folder has all these words, in any letter case.
    pub words: String,
    /// The composer writes the same pieces for the same seed.
    pub seed: u64,
    /// Start a file or folder again when it ends.
    pub repeat: bool,
}

/// What is playing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Track {
    /// The title from its tags, or else its file's name.
    pub title: String,
    /// The artist, where it is known.
    pub artist: Option<String>,
}

impl std::fmt::Display for Track {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.artist {
            Some(artist) => write!(formatter, "{} — {artist}", self.title),
            None => formatter.write_str(&self.title),
        }
    }
}
