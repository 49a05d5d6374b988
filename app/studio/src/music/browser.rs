//! Chooses among sources, and lists what the chosen one has.

use super::{Logins, MusicSource};
use crate::{Event, Home};
use moodroom_audio::{Error, Mood, Query, Source, Track};
use moodroom_net::Playlist;
use std::{
    fmt,
    path::Path,
    sync::{
        Arc,
        mpsc::{Receiver, Sender, TryRecvError, channel},
    },
};

const MAX_TRACKS: usize = 50;
const MAX_PLAYLISTS: usize = 500;
const MAX_HOT_SEARCHES: usize = 10;

/// Something done in the music browser.
#[derive(Clone, PartialEq, Eq)]
pub enum Browse {
    /// Plays from one of [`Shelf::sources`], counted from 0.
    Source(usize),
    /// Adds a source, written as for `--source`, and plays from it.
    AddSource(String),
    /// Lists what these words find, or with none what suits the mood.
    Search(String),
    /// Plays the playlist with this id.
    Playlist(String),
    /// Plays [`Listing::tracks`] from this one on.
    Track(usize),
}

/// Leaves out a typed address, which may hold a password.
impl fmt::Debug for Browse {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Source(index) => write!(formatter, "Source({index})"),
            Self::AddSource(_) => write!(formatter, "AddSource(..)"),
            Self::Search(words) => write!(formatter, "Search({words:?})"),
            Self::Playlist(id) => write!(formatter, "Playlist({id:?})"),
            Self::Track(index) => write!(formatter, "Track({index})"),
        }
    }
}

/// The music browser's face.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shelf {
    /// Their names.
    pub sources: Vec<String>,
    /// The one that plays.
    pub chosen: usize,
    /// Whether it has tracks to search. The composer has none.
    pub can_search: bool,
    /// Whether it has playlists.
    pub has_playlists: bool,
    /// What was searched for.
    pub words: String,
    /// What has been found so far.
    pub listing: Arc<Listing>,
    /// Whether more may come.
    pub is_searching: bool,
    /// The id of the playlist that was chosen, until something else plays.
    pub playlist: Option<String>,
}

/// What a source has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// What other people search for.
    pub hot_searches: Vec<String>,
    /// Each with its id, name and number of tracks.
    pub playlists: Vec<Playlist>,
    /// The first few.
    pub tracks: Vec<Track>,
    /// Why there is no more.
    pub problem: Option<String>,
}

pub(super) struct Browser {
    home: Home,
    sources: Vec<MusicSource>,
    chosen: usize,
    words: String,
    listing: Arc<Listing>,
    /// Each listing has all that the one before had. Replacing the receiver drops a stale search.
    search: Option<Receiver<Listing>>,
    /// Nothing is asked of a source until the browser is open.
    is_stale: bool,
    pub playlist: Option<String>,
}

impl Browser {
    /// The first source is chosen. The composer is always on offer.
    pub fn new(mut sources: Vec<MusicSource>, home: Home) -> Self {
        if sources.iter().all(|source| source.source().provider().is_some()) {
            sources.push(Source::Composer.into());
        }
        let (words, listing) = Default::default();
        Self { home, sources, chosen: 0, words, listing, search: None, is_stale: true, playlist: None }
    }

    pub fn source(&self) -> &MusicSource {
        &self.sources[self.chosen]
    }

    pub fn choose(&mut self, index: usize) {
        self.chosen = index.min(self.sources.len() - 1);
        self.playlist = None;
        self.search_for("");
    }

    /// It takes the place of a source of the same name, so that a mistyped password can be mended.
    /// The environment's logins are only for the addresses that the program was started with.
    pub fn add(&mut self, source: &Path) -> Result<usize, Error> {
        let source = MusicSource::typed(source, &Logins::default(), &self.home)?;
        let index = self.sources.iter().position(|own| own.name() == source.name()).unwrap_or(self.sources.len());
        self.sources.splice(index..self.sources.len().min(index + 1), [source]);
        Ok(index)
    }

    pub fn search_for(&mut self, words: &str) {
        (self.words, self.listing, self.search, self.is_stale) = (words.trim().into(), Arc::default(), None, true);
    }

    /// What is on offer with no words follows the mood.
    pub fn change_mood(&mut self) {
        self.playlist = None;
        self.is_stale |= self.words.is_empty() && self.source().service().is_some();
    }

    pub fn query(&self) -> Query {
        Query::Words(self.words.clone())
    }

    pub fn update(&mut self, is_open: bool, mood: Mood) -> Option<Event> {
        if is_open && std::mem::take(&mut self.is_stale) {
            let ((found, search), source, words) = (channel(), self.source().clone(), self.words.clone());
            std::thread::spawn(move || {
                let mut listing = Listing::default();
                listing.problem = look(&source, &words, mood, &mut listing, &found).err();
                found.send(listing)
            });
            self.search = Some(search);
        }
        loop {
            match self.search.as_ref()?.try_recv() {
                Ok(listing) => self.listing = Arc::new(listing),
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => break,
            }
        }
        self.search = None;
        Some(Event::Listed { playlists: self.listing.playlists.len(), tracks: self.listing.tracks.len() })
    }

    pub fn face(&self) -> Shelf {
        Shelf {
            sources: self.sources.iter().map(MusicSource::name).collect(),
            chosen: self.chosen,
            can_search: self.source().source().provider().is_some(),
            has_playlists: self.source().service().is_some(),
            words: self.words.clone(),
            listing: self.listing.clone(),
            is_searching: self.is_stale || self.search.is_some(),
            playlist: self.playlist.clone(),
        }
    }
}

/// Playlists are shown as soon as they are found, and the rest is not asked for if nobody waits any more.
fn look(
    source: &MusicSource,
    words: &str,
    mood: Mood,
    listing: &mut Listing,
    found: &Sender<Listing>,
) -> Result<(), String> {
    if let Some(service) = source.service() {
        let playlists = if words.is_empty() { service.playlists_for(mood.name()) } else { service.playlists(words) };
        listing.playlists = playlists.map_err(|error| error.to_string())?;
        listing.playlists.truncate(MAX_PLAYLISTS);
        if found.send(listing.clone()).is_err() {
            return Ok(());
        }
        if words.is_empty() {
            listing.hot_searches = service.hot_searches().map_err(|error| error.to_string())?;
            listing.hot_searches.truncate(MAX_HOT_SEARCHES);
            return Ok(());
        }
    }
    let Some(provider) = source.source().provider() else { return Ok(()) };
    let tracks = provider.tracks(&Query::Words(words.into()));
    for track in tracks.filter(|track| track.as_ref().err().is_none_or(Error::is_fatal)).take(MAX_TRACKS) {
        listing.tracks.push(track.map_err(|error| error.to_string())?);
    }
    Ok(())
}
