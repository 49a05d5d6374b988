//! A numbered run of tracks: the composer's pieces for a mood, or a provider's list, fetched as far as it is needed.

use crate::composer::Piece;
use crate::deck::{Extras, Sound};
use crate::decoder::Tail;
use crate::loudness::{Level, Loudness};
use crate::synth::Performance;
use crate::{Decoder, Error, Media, Mood, Provider, Query, Track, Tracks, lock};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

/// A list of unknown length is given up after this many failures in a row.
const MAX_FAILURES: usize = 25;

pub(crate) enum Queue {
    Composer { mood: Mood, seed: u64 },
    Listed(List),
}

/// A track that is ready to be read.
pub(crate) struct Opened {
    pub sound: Box<dyn Sound>,
    pub extras: Arc<Extras>,
    pub level: Level,
}

impl Queue {
    /// Brings `position` into the list, or gives `None` past its end. Entries that fail go to `report`.
    pub fn find(&self, position: i64, report: impl FnMut(Error)) -> Result<Option<i64>, Error> {
        match self {
            Self::Composer { .. } => Ok(Some(position.max(0))),
            Self::Listed(list) => list.find(position, report),
        }
    }

    /// Opens the track at a position that [`Self::find`] gave, `offset` into it. If it `is_awaited`, its title may
    /// come later.
    pub fn open(&self, position: i64, offset: Option<Duration>, is_awaited: bool) -> Result<Opened, Error> {
        match self {
            Self::Composer { mood, seed } => {
                let piece = Piece::compose(*mood, *seed, position as u64);
                let sound = Box::new(Performance::new(piece, offset.unwrap_or_default()));
                Ok(Opened { sound, extras: Arc::default(), level: Level::UNCHANGED })
            }
            Self::Listed(list) => list.open(position as usize, offset, is_awaited),
        }
    }

    /// How many failures in a row show that nothing will play.
    pub fn max_failures(&self) -> usize {
        match self {
            Self::Listed(List { bound, length, .. }) => {
                let bound = bound.get().copied().unwrap_or(MAX_FAILURES);
                length.get().map_or(bound, |&length| length.min(bound))
            }
            Self::Composer { .. } => MAX_FAILURES,
        }
    }
}

pub(crate) struct List {
    provider: Arc<dyn Provider>,
    query: Query,
    repeat: bool,
    keep_loudness: bool,
    /// These are locked apart, so that a track already listed never waits for a page that is being fetched.
    listed: Mutex<Vec<Track>>,
    rest: Mutex<Option<Tracks>>,
    /// The most tracks that the provider said there could be, and how many there turned out to be.
    bound: OnceLock<usize>,
    length: OnceLock<usize>,
}

impl List {
    pub fn new(provider: Arc<dyn Provider>, query: Query, programme: &crate::Programme) -> Self {
        let (repeat, keep_loudness) = (programme.repeat, programme.keep_loudness);
        let (listed, rest, bound, length) = Default::default();
        Self { provider, query, repeat, keep_loudness, listed, rest, bound, length }
    }

    fn find(&self, position: i64, report: impl FnMut(Error)) -> Result<Option<i64>, Error> {
        // The last track comes before the first only where the list is known to have one.
        let can_wrap_back = self.repeat && self.bound.get().or(self.length.get()).is_some();
        let index = usize::try_from(position).unwrap_or(if can_wrap_back { usize::MAX } else { 0 });
        self.list_through(index, report)?;
        match lock(&self.listed).len() {
            0 => Err(self.nothing_found()),
            count if index < count => Ok(Some(index as i64)),
            count => Ok(self.repeat.then(|| position.rem_euclid(count as i64))),
        }
    }

    fn list_through(&self, index: usize, mut report: impl FnMut(Error)) -> Result<(), Error> {
        let is_short = || lock(&self.listed).len() <= index && self.length.get().is_none();
        if !is_short() {
            return Ok(());
        }
        let mut rest = lock(&self.rest);
        let tracks = rest.get_or_insert_with(|| self.provider.tracks(&self.query));
        let mut failures = 0;
        while is_short() {
            if let (_, Some(bound)) = tracks.size_hint() {
                self.bound.get_or_init(|| bound);
            }
            match tracks.next() {
                Some(Ok(track)) => {
                    lock(&self.listed).push(track);
                    failures = 0;
                }
                Some(Err(problem)) if problem.is_fatal() => return Err(problem),
                Some(Err(_)) if failures >= *self.bound.get().unwrap_or(&MAX_FAILURES) => {
                    return Err(Error::NothingPlayable);
                }
                Some(Err(problem)) => {
                    report(problem);
                    failures += 1;
                }
                None => _ = self.length.set(lock(&self.listed).len()),
            }
        }
        Ok(())
    }

    fn nothing_found(&self) -> Error {
        let wanted = match &self.query {
            Query::Mood(_) if !self.provider.has_moods() => String::new(),
            Query::Mood(mood) => format!(" for the mood `{mood}`"),
            Query::Words(words) => format!(" for `{words}`"),
            Query::Playlist(id) => format!(" in playlist {id}"),
        };
        Error::Provider(format!("{} has no tracks{wanted}", self.provider.name()))
    }

    fn open(&self, index: usize, offset: Option<Duration>, is_awaited: bool) -> Result<Opened, Error> {
        let track = lock(&self.listed)[index].clone();
        let media = self.provider.open(&track)?;
        let path = media.path.clone();
        let tail = match is_awaited {
            _ if path.is_some() || offset.is_some() => Tail::Read,
            false => Tail::ReadForTitle,
            true => Tail::Unread,
        };
        let mut decoder = Decoder::with_tail(media, track.clone(), tail)?.with_true_length();
        let level = match (decoder.tags.loudness, path) {
            _ if self.keep_loudness => Level::UNCHANGED,
            (Some(tagged), _) => Level::of(tagged),
            (None, Some(path)) => {
                let seconds = decoder.track().duration.unwrap_or_default().as_secs_f64();
                let scout = Media::file(path).and_then(|media| Decoder::of(media, track.clone()));
                Loudness::survey(scout?, seconds).map_or(Level::UNCHANGED, Level::of)
            }
            (None, None) => Level::unknown(),
        };
        let extras = Arc::new(Extras::default());
        if let Some(offset) = offset {
            decoder.skip_to(offset);
        } else {
            _ = decoder.tags.cover.take().map(|picture| extras.cover.set(picture));
            let (provider, extras, has_unread_tail) = (self.provider.clone(), extras.clone(), decoder.has_unread_tail);
            std::thread::spawn(move || fetch_extras(&*provider, track, has_unread_tail, &extras));
        }
        Ok(Opened { sound: Box::new(decoder), extras, level })
    }
}

fn fetch_extras(provider: &dyn Provider, track: Track, has_unread_tail: bool, extras: &Extras) {
    if extras.cover.get().is_none() {
        _ = provider.cover(&track).map(|picture| extras.cover.set(picture.into()));
    }
    if has_unread_tail && let Ok(decoder) = provider.open(&track).and_then(|media| Decoder::of(media, track)) {
        _ = decoder.track().duration.map(|length| extras.duration.set(length));
        _ = extras.track.set(decoder.track().clone());
    }
}
