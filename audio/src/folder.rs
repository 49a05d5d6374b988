//! A folder of music, matched to moods by its sound and searched by its names.

mod library;
mod listing;
mod notebook;

use crate::{Error, Media, Mood, Provider, Query, Track, Tracks, file};
use library::Library;
use moodroom_files::has_words;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// The [distance](crate::Character::distance) given to a track not yet analysed: behind good fits, before bad ones.
const UNKNOWN_DISTANCE: f32 = 0.7;
/// In a folder of more tracks than this, distances are blurred by up to `VARIETY`, so that each day starts otherwise.
const MANY_TRACKS: usize = 100;
const VARIETY: f32 = 0.15;

/// Every audio file in a folder and the folders under it, as a [`Provider`].
///
/// A mood gets all the tracks, the best fit first, and [`Mood::Other`] gets them in order of path. The first other
/// mood starts a thread of low priority that measures each track's [`Character`](crate::Character).
pub struct Folder {
    path: PathBuf,
    cache: Option<PathBuf>,
    library: OnceLock<Arc<Library>>,
}

impl Folder {
    /// The folder is read when its tracks are first asked for.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), cache: None, library: OnceLock::new() }
    }

    /// Keeps the analysis in the folder `cache`, in at most 24 MB, so that each track is analysed once.
    pub fn cached_in(self, cache: impl Into<PathBuf>) -> Self {
        Self { cache: Some(cache.into()), ..self }
    }
}

impl Provider for Folder {
    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn tracks(&self, query: &Query) -> Tracks {
        let mut problems = Vec::new();
        let library = Arc::clone(self.library.get_or_init(|| {
            let files = listing::audio_files(&self.path, |problem| problems.push(Err(problem)));
            Arc::new(Library::new(files, self.cache.clone()))
        }));
        let all = 0..library.files.len();
        let words = if let Query::Words(words) = query { words.clone() } else { String::new() };
        let order: Box<dyn Iterator<Item = usize> + Send> = match query {
            Query::Mood(Mood::Other) | Query::Playlist(_) => Box::new(all),
            Query::Mood(mood) => Box::new(Ranking::new(library.clone(), *mood)),
            Query::Words(_) => Box::new(search(library.clone(), &self.path, words.clone())),
        };
        let (mut order, query) = (order.peekable(), query.clone());
        if order.peek().is_none() {
            problems.push(Err(Error::NoTracks { path: self.path.clone(), words }));
        }
        let tracks = order.map(move |index| Ok(file::described(file::track(&library.files[index]), &query)));
        Box::new(problems.into_iter().chain(tracks))
    }

    fn open(&self, track: &Track) -> Result<Media, Error> {
        file::open(track)
    }

    fn cover(&self, track: &Track) -> Option<Vec<u8>> {
        file::cover(track)
    }

    fn has_moods(&self) -> bool {
        self.library.get().is_none_or(|library| library.files.len() != 1)
    }
}

/// The files whose path has all the words, and then, as that may mean opening each, those whose tags have the rest.
fn search(library: Arc<Library>, folder: &Path, words: String) -> impl Iterator<Item = usize> + Send + use<> {
    let name = |path: &PathBuf| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned();
    let (by_path, others): (Vec<_>, Vec<_>) =
        library.files.iter().map(name).enumerate().partition(|(_, name)| has_words(name, &words));
    let by_tags = others.into_iter().filter(move |(index, name)| {
        let read = || library::open(&library.files[*index]).map(|decoder| decoder.tags.names);
        let (names, mut track) =
            (library.entry(*index).map(|entry| entry.names.clone()).or_else(read), Track::new("", ""));
        names.unwrap_or_default().give_to(&mut track);
        has_words(&format!("{name} {track} {}", track.album.as_deref().unwrap_or_default()), &words)
    });
    by_path.into_iter().chain(by_tags).map(|(index, _)| index)
}

/// Gives the best fit for a mood among the files not yet given, by what is known at the time.
struct Ranking {
    library: Arc<Library>,
    mood: Mood,
    /// Each file's index and its blur, worst first as of `revision`.
    left: Vec<(usize, f32)>,
    revision: Option<usize>,
}

impl Ranking {
    fn new(library: Arc<Library>, mood: Mood) -> Self {
        library.start_analysis();
        let variety = if library.files.len() > MANY_TRACKS { VARIETY } else { 0.0 };
        let left = (0..library.files.len()).rev().map(|index| (index, variety * fastrand::f32())).collect();
        Self { library, mood, left, revision: None }
    }
}

impl Iterator for Ranking {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let revision = self.library.revision();
        if self.revision.replace(revision) != Some(revision) {
            self.left.sort_by_cached_key(|&(index, blur)| {
                let distance = self.library.entry(index).map_or(UNKNOWN_DISTANCE, |entry| {
                    entry.character.map_or(f32::MAX, |character| character.distance(self.mood))
                });
                // Positive numbers sort as their bits do.
                std::cmp::Reverse((distance + blur).to_bits())
            });
        }
        self.left.pop().map(|(index, _)| index)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left.len(), Some(self.left.len()))
    }
}
