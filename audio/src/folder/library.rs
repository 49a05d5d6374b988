//! A folder's files and what is known of their sound, which a background thread learns one by one.

use super::notebook::{self, Entry, Notebook};
use crate::{Character, Decoder, Media, file, lock};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once, OnceLock};
use std::time::{Duration, Instant};
use thread_priority::ThreadPriority;

/// How long the first track waits for the analysis: briefly, or longer where so few files are left that it may finish.
const BRIEF_WAIT: Duration = Duration::from_millis(300);
const FULL_WAIT: Duration = Duration::from_secs(3);
const FEW_FILES: usize = 32;
const MAX_THREADS: usize = 4;

pub(super) struct Library {
    pub files: Vec<PathBuf>,
    cache: Option<PathBuf>,
    study: OnceLock<Study>,
    background: Once,
}

struct Study {
    notebook: Mutex<Notebook>,
    entries: Vec<OnceLock<Arc<Entry>>>,
    /// The files that the notebook lacked, shuffled so that the first few stand for the whole folder.
    unknown: Vec<usize>,
    /// How many of those have been begun, and finished.
    begun: AtomicUsize,
    finished: AtomicUsize,
}

impl Library {
    pub fn new(files: Vec<PathBuf>, cache: Option<PathBuf>) -> Self {
        Self { files, cache, study: OnceLock::new(), background: Once::new() }
    }

    pub fn entry(&self, index: usize) -> Option<&Entry> {
        self.study().entries[index].get().map(|entry| &**entry)
    }

    /// Grows as more becomes known.
    pub fn revision(&self) -> usize {
        self.study().finished.load(Relaxed)
    }

    /// The first time, analyses what it can in a moment, and leaves the rest to the background.
    pub fn start_analysis(self: &Arc<Self>) {
        self.background.call_once(|| {
            let began = Instant::now();
            let wait = if self.study().unknown.len() <= FEW_FILES { FULL_WAIT } else { BRIEF_WAIT };
            // At the usual priority, since a listener is waiting.
            std::thread::scope(|scope| {
                for _ in 0..std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS) {
                    scope.spawn(|| while began.elapsed() < wait && self.analyse_next() {});
                }
            });
            let library = Arc::downgrade(self);
            std::thread::spawn(move || {
                let _ = ThreadPriority::Min.set_for_current();
                while library.upgrade().is_some_and(|library| library.analyse_next()) {}
            });
        });
    }

    fn study(&self) -> &Study {
        self.study.get_or_init(|| {
            let stamp = |path| self.cache.as_ref().and_then(|_| notebook::stamp(path).ok());
            let stamps: Vec<Option<u64>> = self.files.iter().map(|path| stamp(path)).collect();
            let open = |cache| Notebook::open(cache, &stamps.iter().flatten().copied().collect());
            let notebook = self.cache.as_deref().map(open).unwrap_or_default();
            let known = |stamp: &Option<u64>| stamp.and_then(|stamp| notebook.get(stamp));
            let entries: Vec<_> =
                stamps.iter().map(|stamp| known(stamp).map_or_else(OnceLock::new, OnceLock::from)).collect();
            let mut unknown: Vec<usize> = (0..entries.len()).filter(|&index| entries[index].get().is_none()).collect();
            fastrand::shuffle(&mut unknown);
            Study { notebook: Mutex::new(notebook), entries, unknown, begun: 0.into(), finished: 0.into() }
        })
    }

    /// Returns whether there was a file left.
    fn analyse_next(&self) -> bool {
        let study = self.study();
        // A decoder that panics on one damaged file must not end the analysis of the others.
        let analyse = |&index| catch_unwind(AssertUnwindSafe(|| self.analyse(index)));
        study.unknown.get(study.begun.fetch_add(1, Relaxed)).map(analyse).is_some()
    }

    fn analyse(&self, index: usize) {
        let (study, path) = (self.study(), &self.files[index]);
        // A file that cannot be read now is left for another day.
        if let (Ok(stamp), Ok(content)) = (notebook::stamp(path), notebook::content(path)) {
            let same_sound = lock(&study.notebook).get(content);
            let entry = match same_sound {
                Some(entry) => Entry { stamp, ..Entry::clone(&entry) },
                None => {
                    let decoder = open(path);
                    let names = decoder.as_ref().map(|decoder| decoder.tags.names.clone()).unwrap_or_default();
                    Entry {
                        stamp,
                        content,
                        names,
                        character: decoder.map(Decoder::with_true_length).and_then(Character::of_track),
                    }
                }
            };
            study.entries[index].get_or_init(|| lock(&study.notebook).add(entry));
        }
        study.finished.fetch_add(1, Relaxed);
    }
}

/// Reads no more of a file than its header and tags.
pub(super) fn open(path: &Path) -> Option<Decoder> {
    Decoder::of(Media::file(path).ok()?, file::track(path)).ok()
}
