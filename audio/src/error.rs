//! What can go wrong.

use std::io;
use std::path::PathBuf;

/// A problem with a source, a track, the sound device or a recording.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A kind of source that needs a [`Provider`](crate::Provider) from elsewhere. It leaves out the address, which may hold a password.
    #[error("{0} are not supported here; the source can be `composer`, a folder, a playlist or an audio file")]
    UnsupportedSource(&'static str),
    /// A name that is not one of the nine moods.
    #[error("`{0}` is not a mood; expected one of {names}", names = crate::Mood::ALL.map(crate::Mood::name).join(", "))]
    UnknownMood(String),
    /// A file or folder that cannot be opened.
    #[error("cannot open {}: {cause}", path.display())]
    Open {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A track that cannot be decoded, or not to its end.
    #[error("cannot play {name}: {cause}")]
    Decode {
        /// The track's path or address.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A source with no audio file, or none that matches the words.
    #[error("{}: no audio file{}", path.display(), if words.is_empty() { String::new() } else { format!(" has `{words}` in its name or tags") })]
    NoTracks {
        /// The file or folder.
        path: PathBuf,
        /// The words that were looked for.
        words: String,
    },
    /// A provider that has failed as a whole, such as a server that is down or refuses the login.
    #[error("{0}")]
    Provider(String),
    /// One track that its provider cannot give. It is skipped.
    #[error("cannot play {title}: {cause}")]
    Unavailable {
        /// The track's title.
        title: String,
        /// Why not.
        cause: String,
    },
    /// The source gave no music, and the composer plays in its place.
    #[error("{reason}; the composer plays instead")]
    FellBack {
        /// What was wrong with the source.
        reason: String,
    },
    /// Every track of the source failed.
    #[error("nothing could be played")]
    NothingPlayable,
    /// There is no sound device. The player runs silently and keeps looking for one.
    #[error("no sound device, so the music is silent until there is one: {0}")]
    NoDevice(String),
    /// The sound device went away. The player opens it again when it can.
    #[error("the sound device was lost; trying to reopen it")]
    DeviceLost,
    /// A recording longer than a WAV file can hold.
    #[error("a WAV file holds at most {} hours", crate::recording::MAX_HOURS)]
    TooLong,
    /// The recording could not be written.
    #[error("cannot write the recording: {0}")]
    Write(String),
}

impl Error {
    /// Whether a problem met while playing means that the source gives no music at all.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::NothingPlayable | Self::NoTracks { .. } | Self::Provider(_))
    }
}
