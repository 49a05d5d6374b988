//! Streams, files and M3U playlists on the web, as the player's provider. A track's id is its address.

use moodroom_audio::{Error, Media, MediaSource, Playlist, Provider, Query, Track, Tracks};
use moodroom_net::{Agent, Content, Link, Stream};
use std::{
    io::{self, Read, Seek, SeekFrom},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

/// An entry that is itself a playlist stands for one station: how deep such lists nest, and the mirrors tried in each.
const MAX_DEPTH: usize = 2;
const MAX_MIRRORS: usize = 3;
/// How long a stream that was opened to see what it is stays fresh enough to play.
const FRESHNESS: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(super) struct Links {
    agent: Agent,
    start: Option<Link>,
    opened: Arc<Mutex<Option<(Stream, Instant)>>>,
}

impl Links {
    pub fn at(start: Link, agent: Agent) -> Self {
        Self { start: Some(start), ..Self::anywhere(agent) }
    }

    /// Lists nothing, and opens the addresses of someone else's list.
    pub fn anywhere(agent: Agent) -> Self {
        Self { agent, start: None, opened: Arc::default() }
    }

    fn list(&self, start: &Link, query: &Query) -> Vec<Result<Track, Error>> {
        match start.open() {
            Err(error) => vec![Err(Error::Provider(error.to_string()))],
            Ok(Content::Audio(stream)) => {
                let track =
                    Track::new(start.secret_address(), stream.station().map_or_else(|| start.title(), String::from));
                if let (Query::Mood(_), Ok(mut opened)) = (query, self.opened.lock()) {
                    *opened = Some((stream, Instant::now()));
                }
                vec![Ok(track)]
            }
            Ok(Content::Playlist { text, base }) => {
                let words = if let Query::Words(words) = query { words } else { "" };
                let is_wanted = |track: &Track| moodroom_files::has_words(&track.to_string(), words);
                Playlist::parse(&text).into_iter().filter(is_wanted).map(|entry| resolve(entry, &base)).collect()
            }
        }
    }
}

impl Provider for Links {
    fn name(&self) -> String {
        let (title, server) = self.start.as_ref().map(|link| (link.title(), link.server())).unwrap_or_default();
        if title == server { server } else { format!("{title} at {server}") }
    }

    fn tracks(&self, query: &Query) -> Tracks {
        let (links, query) = (self.clone(), query.clone());
        Box::new(self.start.clone().into_iter().flat_map(move |start| links.list(&start, &query)))
    }

    fn open(&self, track: &Track) -> Result<Media, Error> {
        let opened = self.opened.lock().ok().and_then(|mut opened| opened.take());
        let stream = match opened {
            Some((stream, when)) if when.elapsed() < FRESHNESS => Ok(stream),
            _ => Link::new(&track.id, &self.agent).map_err(|error| error.to_string()).and_then(|link| follow(&link, 0)),
        };
        stream.map(media).map_err(|cause| Error::Unavailable { title: track.title.clone(), cause })
    }

    fn has_moods(&self) -> bool {
        false
    }
}

fn resolve(mut entry: Track, base: &Link) -> Result<Track, Error> {
    let unusable =
        |error: moodroom_net::Error| Error::Unavailable { title: entry.title.clone(), cause: error.to_string() };
    entry.id = base.join(&entry.id).map_err(unusable)?.secret_address().into();
    Ok(entry)
}

fn follow(link: &Link, depth: usize) -> Result<Stream, String> {
    let (text, base) = match link.open().map_err(|error| error.to_string())? {
        Content::Audio(stream) => return Ok(stream),
        Content::Playlist { text, base } => (text, base),
    };
    let mirrors = Playlist::parse(&text).into_iter().filter_map(|entry| base.join(&entry.id).ok());
    let mut outcome = Err(format!("{}: its playlist leads to no audio", link.server()));
    for mirror in mirrors.take(if depth < MAX_DEPTH { MAX_MIRRORS } else { 0 }) {
        outcome = outcome.or_else(|_| follow(&mirror, depth + 1));
    }
    outcome
}

pub(super) fn media(mut stream: Stream) -> Media {
    let (titles, excerpt) = (stream.take_titles(), stream.excerpt());
    let media = titles.into_iter().fold(Media::new(Bytes(stream)), Media::with_titles);
    excerpt.into_iter().fold(media, Media::lasting)
}

struct Bytes(Stream);

impl MediaSource for Bytes {
    fn is_seekable(&self) -> bool {
        self.0.is_seekable()
    }

    fn byte_len(&self) -> Option<u64> {
        self.0.length()
    }
}

impl Read for Bytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Bytes {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}
