//! The one interface behind which folders, playlists and music servers sit.

use crate::text::one_line;
use crate::{Error, MediaSource, Mood};
use std::fmt;
use std::io::Read;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;
use std::time::Duration;
use symphonia::core::io::ReadOnlySource;

/// Somewhere that music comes from. The player calls it on background threads, several at once, so it may block.
///
/// ```
/// use moodroom_audio::{Error, Media, Provider, Query, Track, Tracks};
///
/// struct Jingle(&'static [u8]);
///
/// impl Provider for Jingle {
///     fn name(&self) -> String {
///         "the jingle".into()
///     }
///     fn tracks(&self, _: &Query) -> Tracks {
///         Box::new([Ok(Track::new("1", "Jingle"))].into_iter())
///     }
///     fn open(&self, _: &Track) -> Result<Media, Error> {
///         Ok(Media::new(std::io::Cursor::new(self.0)))
///     }
/// }
/// ```
pub trait Provider: Send + Sync {
    /// What messages call it. It must hold no secret.
    fn name(&self) -> String;

    /// The tracks that answer `query`, in the order to play them.
    fn tracks(&self, query: &Query) -> Tracks;

    /// A track's bytes from their start. It is called shortly before the track plays, and again for each seek.
    fn open(&self, track: &Track) -> Result<Media, Error>;

    /// An encoded picture for a track whose own bytes hold none.
    fn cover(&self, _track: &Track) -> Option<Vec<u8>> {
        None
    }

    /// Whether moods get different tracks. If not, a new mood leaves the music playing.
    fn has_moods(&self) -> bool {
        true
    }
}

/// Tracks, fetched only as they are asked for. An error is reported, and the list goes on unless it
/// [is fatal](Error::is_fatal). A list whose `size_hint` has no upper bound is given up after 25 failures in a row.
pub type Tracks = Box<dyn Iterator<Item = Result<Track, Error>> + Send>;

/// What a [`Provider`] is asked for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    /// Music that suits a mood.
    Mood(Mood),
    /// Tracks found by these words.
    Words(String),
    /// One of a server's playlists, by its id.
    Playlist(String),
}

/// One piece of music, as it is listed or as it plays.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Track {
    /// What its provider knows it by.
    pub id: String,
    /// The title from its tags or its list, or else its file's name.
    pub title: String,
    /// The artist, where it is known.
    pub artist: Option<String>,
    /// The album, where it is known.
    pub album: Option<String>,
    /// Its length. A live stream has none.
    pub duration: Option<Duration>,
    /// Whether it was found, on opening, to come from a server with neither a length nor a size, as a station does.
    pub is_live: bool,
    /// What its provider knows its cover by.
    pub cover_id: Option<String>,
    /// Where a local file is, since an id cannot hold every path.
    pub(crate) path: Option<PathBuf>,
}

impl Track {
    /// A track of which nothing else is known. Its title loses any control characters.
    pub fn new(id: impl Into<String>, title: impl Into<String>) -> Self {
        let (id, title) = (id.into(), title.into().replace(moodroom_files::is_unprintable, " "));
        Self { id, title, artist: None, album: None, duration: None, is_live: false, cover_id: None, path: None }
    }

    /// Its file, if it is on this computer.
    pub fn path(&self) -> Option<&std::path::Path> {
        self.path.as_deref()
    }

    /// Takes the title and artist from `Artist - Title`, as radio stations and playlists write them.
    pub(crate) fn rename(&mut self, line: &str) {
        let line = line.replace('\u{a0}', " ");
        let (artist, title) = [" - ", " – "].into_iter().find_map(|dash| line.split_once(dash)).unwrap_or(("", &line));
        if let Some(title) = one_line(title) {
            (self.title, self.artist) = (title, one_line(artist));
        }
    }
}

impl fmt::Display for Track {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.artist {
            Some(artist) => write!(formatter, "{} — {artist}", self.title),
            None => formatter.write_str(&self.title),
        }
    }
}

/// Leaves out the ids, which may be addresses with a password in them.
impl fmt::Debug for Track {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Track");
        fields.field("title", &self.title).field("artist", &self.artist).field("album", &self.album);
        fields.field("duration", &self.duration).finish_non_exhaustive()
    }
}

/// An opened track. Its format is found from its bytes.
pub struct Media {
    pub(crate) bytes: Box<dyn MediaSource>,
    /// Where a local file is, which may be read ahead and at random at no cost.
    pub(crate) path: Option<PathBuf>,
    pub(crate) titles: Option<Receiver<String>>,
    pub(crate) is_named_by_list: bool,
    pub(crate) duration: Option<Duration>,
}

impl Media {
    /// Bytes that say whether they can seek. Reading may block; an error ends the track and is reported.
    pub fn new(bytes: impl MediaSource + 'static) -> Self {
        Self { bytes: Box::new(bytes), path: None, titles: None, is_named_by_list: false, duration: None }
    }

    /// Bytes that cannot seek.
    pub fn stream(bytes: impl Read + Send + Sync + 'static) -> Self {
        Self::new(ReadOnlySource::new(bytes))
    }

    /// A file on this machine.
    pub fn file(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let path = path.into();
        match std::fs::File::open(&path) {
            // A pipe can be read only once.
            Ok(file) => Ok(Self { path: file.is_seekable().then_some(path), ..Self::new(file) }),
            Err(cause) => Err(Error::Open { path, cause }),
        }
    }

    /// Each `Artist - Title` that arrives renames the track, as on the radio.
    pub fn with_titles(self, titles: Receiver<String>) -> Self {
        Self { titles: Some(titles), ..self }
    }

    /// The true length of these bytes, where they are only an excerpt of the track that was listed.
    pub fn lasting(self, duration: Duration) -> Self {
        Self { duration: Some(duration), ..self }
    }

    /// Keeps the title, artist and album that the track was listed with, whatever its tags say.
    pub fn named_by_list(self) -> Self {
        Self { is_named_by_list: true, ..self }
    }
}
