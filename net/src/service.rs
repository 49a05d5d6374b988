//! What every music service offers.

use crate::{Error, Fault, Stream};
use moodroom_files::Extent;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The most songs in one list: NetEase's own limit for a playlist.
pub(crate) const MAX_SONGS: usize = 10_000;
/// In bytes. A Subsonic playlist of [`MAX_SONGS`] is about 12 MB.
pub(crate) const MAX_REPLY: u64 = 32 << 20;
const LONGEST_REPLY: Extent = Extent { objects: 500_000, values: 4_000_000 };
pub(crate) const MAX_COVER: u64 = 8 << 20;
/// In pixels.
pub(crate) const COVER_SIZE: u32 = 300;

/// A server with a catalogue. Every call blocks, but for those that give [`Songs`], which ask only when read.
/// Names that come back are single printable lines; ids are as the server gave them.
pub trait Service: Send + Sync {
    /// The kind of server, its host and its port.
    fn name(&self) -> String;
    /// The songs that these words find.
    fn search(&self, words: &str) -> Songs;
    /// Songs that suit an emotion, given by its lower-case English name.
    fn songs_for(&self, emotion: &str) -> Songs;
    /// The songs of a playlist.
    fn playlist(&self, id: &str) -> Songs;
    /// The playlists that these words find.
    fn playlists(&self, words: &str) -> Result<Vec<Playlist>, Error>;
    /// The playlists to offer someone who feels an emotion.
    fn playlists_for(&self, emotion: &str) -> Result<Vec<Playlist>, Error>;
    /// What other people search for, if the service tells.
    fn hot_searches(&self) -> Result<Vec<String>, Error>;
    /// A song's bytes. [`Fault::Unavailable`](crate::Fault::Unavailable) means that other songs may still play.
    fn open(&self, id: &str) -> Result<Stream, Error>;
    /// The encoded picture that [`Song::cover`] stands for.
    fn cover(&self, cover: &str) -> Result<Vec<u8>, Error>;
}

/// Songs, fetched a page at a time. An error ends the list.
pub type Songs = Box<dyn Iterator<Item = Result<Song, Error>> + Send>;

/// A song in a catalogue.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Song {
    /// What [`Service::open`] takes.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// Its artists.
    pub artist: Option<String>,
    /// Its album.
    pub album: Option<String>,
    /// Its length as the catalogue has it, which may be wrong.
    pub duration: Option<Duration>,
    /// What [`Service::cover`] takes.
    pub cover: Option<String>,
    /// False if the catalogue says that this user may not play it.
    pub is_playable: bool,
}

/// A playlist in a catalogue.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playlist {
    /// What [`Service::playlist`] takes.
    pub id: String,
    /// Its name, or else its id.
    pub name: String,
    /// How many tracks it has.
    pub track_count: Option<u64>,
}

/// Asks for the page at each offset until one has nothing new, which also stops a server that ignores the offset.
pub(crate) fn paged(mut page_at: impl FnMut(usize) -> Result<Vec<Song>, Error> + Send + 'static) -> Songs {
    let (mut offset, mut seen) = (0, HashSet::new());
    in_batches(move || {
        let page = page_at(offset)?;
        offset += page.len();
        Ok(page.into_iter().filter(|song| seen.insert(song.id.clone())).collect())
    })
}

/// A list that comes in one reply, asked for when it is first read.
pub(crate) fn deferred(songs: impl FnOnce() -> Result<Vec<Song>, Error> + Send + 'static) -> Songs {
    let mut songs = Some(songs);
    in_batches(move || songs.take().map_or(Ok(Vec::new()), |songs| songs()))
}

/// Ends at an empty batch, at an error, or at [`MAX_SONGS`].
fn in_batches(mut next_batch: impl FnMut() -> Result<Vec<Song>, Error> + Send + 'static) -> Songs {
    let mut has_failed = false;
    let batches = std::iter::from_fn(move || match (!has_failed).then(&mut next_batch)? {
        Ok(songs) => (!songs.is_empty()).then(|| songs.into_iter().map(Ok).collect()),
        Err(error) => {
            has_failed = true;
            Some(vec![Err(error)])
        }
    });
    Box::new(batches.fuse().flatten().take(MAX_SONGS))
}

/// Refuses JSON that would take far more memory than any list of songs.
pub(crate) fn admit(json: &[u8]) -> Result<(), Fault> {
    LONGEST_REPLY.admit(json).map_err(|cause| Fault::BadReply(format!("sent too long a reply: {cause}")))
}

/// A count of seconds that a server gave, unless it is none or nonsense.
pub(crate) fn duration(seconds: Option<f64>) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds?).ok().filter(|duration| !duration.is_zero())
}

/// A song that fails spares the others, unless it is the second in a row to keep the listener waiting.
pub(crate) fn judge(stream: Result<Stream, Error>, last_timed_out: &AtomicBool) -> Result<Stream, Error> {
    let timed_out = matches!(&stream, Err(Error { fault: Fault::TimedOut(_) | Fault::TooSlow, .. }));
    let is_hopeless = last_timed_out.swap(timed_out, Ordering::Relaxed) && timed_out;
    stream.map_err(|error| if is_hopeless { error } else { error.for_one_track() })
}
