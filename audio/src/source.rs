//! Where music comes from, and what to play of it.

use crate::file::File;
use crate::{Error, Folder, Mood, Playlist, Provider};
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

/// Where music comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The built-in composer, which never runs out.
    #[default]
    Composer,
    /// One audio file, or a [`Playlist`].
    File(PathBuf),
    /// A [`Folder`] that keeps its analysis in memory only.
    Folder(PathBuf),
    /// Any provider, such as a music server.
    Provider(Arc<dyn Provider>),
}

impl Source {
    /// As [`str::parse`], for an argument that need not be UTF-8.
    pub fn from_argument(argument: &Path) -> Result<Self, Error> {
        argument.to_str().map_or_else(|| Self::at(argument), str::parse)
    }

    /// The file, playlist or folder at `path`.
    pub fn at(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let path = path.into();
        match path.metadata() {
            Err(cause) => Err(Error::Open { path, cause }),
            Ok(entry) if entry.is_dir() => Ok(Self::Folder(path)),
            Ok(_) => Ok(Self::File(path)),
        }
    }

    /// What lists and opens its tracks. The composer needs none.
    pub fn provider(&self) -> Option<Arc<dyn Provider>> {
        match self {
            Self::Composer => None,
            Self::File(path) if Playlist::is_one(path) => Some(Arc::new(Playlist::new(path))),
            Self::File(path) => Some(Arc::new(File(path.clone()))),
            Self::Folder(path) => Some(Arc::new(Folder::new(path))),
            Self::Provider(provider) => Some(provider.clone()),
        }
    }
}

impl<P: Provider + 'static> From<P> for Source {
    fn from(provider: P) -> Self {
        Self::Provider(Arc::new(provider))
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

impl fmt::Debug for dyn Provider {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name())
    }
}

/// A provider equals only itself.
impl PartialEq for dyn Provider {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self, other)
    }
}

impl Eq for dyn Provider {}

/// What to play. The default is the composer, in no particular mood.
#[derive(Clone, Debug, Default)]
pub struct Programme {
    /// Where the music comes from.
    pub source: Source,
    /// The mood to start in.
    pub mood: Mood,
    /// Play what the source finds for these words, whatever the mood.
    pub words: String,
    /// Play the server's playlist with this id, whatever the mood and the words.
    pub playlist: Option<String>,
    /// The composer writes the same pieces for the same seed.
    pub seed: u64,
    /// Start a list again when it ends.
    pub repeat: bool,
    /// When the source fails, or keeps the listener waiting for ten seconds, report [`Error::FellBack`] and play the
    /// composer. The next mood or choice tries the source again.
    pub fall_back: bool,
    /// Play each track at its own level, instead of evening them out.
    pub keep_loudness: bool,
}
