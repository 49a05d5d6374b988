//! The saved painting: a folder of files that are only ever appended to. `docs/painting.md` gives the format.

mod format;
mod parts;
mod writer;

use crate::PaintError;
use format::Contents;
pub(crate) use format::{Painted, Record, SavedStroke};
use parts::Part;
use rustc_hash::FxHashSet;
use std::{
    io,
    path::{Path, PathBuf},
    sync::{Mutex, mpsc},
    thread::JoinHandle,
};
use writer::{Job, Writer};

/// News from the thread that writes the journal.
#[derive(Debug)]
pub enum SaveEvent {
    /// One stroke, undo or redo is on disk, past the fsync. They are saved in the order they were made.
    Saved,
    /// Work is waiting in memory and will be tried again. It is sent once, until a write succeeds.
    Failed {
        /// Where the work should go.
        folder: PathBuf,
        /// Why it cannot.
        cause: io::Error,
    },
}

/// Something about saved work that the user should be told. Nothing on disk has been changed.
#[derive(Debug, thiserror::Error)]
pub enum Notice {
    /// A file or the folder cannot be read.
    #[error("cannot read the saved painting at {}: {cause}", .path.display())]
    Unreadable {
        /// Which.
        path: PathBuf,
        /// Why.
        cause: io::Error,
    },
    /// A file is in a later version of the format.
    #[error("{} was saved by a newer version, so its strokes are not shown; it is left as it is", .0.display())]
    Newer(PathBuf),
    /// Some of a file's lines are cut short or fail their checksum.
    #[error("{} is damaged: {lost} of its lines cannot be read; the rest is shown, and the file is left as it is", .path.display())]
    Damaged {
        /// Which.
        path: PathBuf,
        /// How many lines, each at least one stroke, undo or redo.
        lost: usize,
    },
    /// The scene no longer has the objects with these names.
    #[error("paint on {} matches nothing in this scene; it is kept, and returns when they do", quoted(.0))]
    Unmatched(Vec<String>),
    /// The objects with these names have other geometry now.
    #[error("the shape of {} has changed; the saved strokes were painted on the new shape", quoted(.0))]
    Reshaped(Vec<String>),
    /// A saved stroke cannot be painted.
    #[error("some saved strokes are kept but not shown: {0}")]
    NotPainted(PaintError),
}

fn quoted(names: &[String]) -> String {
    const SHOWN: usize = 5;
    let shown = Vec::from_iter(names.iter().take(SHOWN).map(|name| format!("{name:?}"))).join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}

pub(crate) struct Journal {
    jobs: mpsc::Sender<Job>,
    events: Mutex<mpsc::Receiver<SaveEvent>>,
    thread: Option<JoinHandle<()>>,
}

impl Journal {
    /// Also returns the newest canvas's strokes, without those that were undone.
    pub fn open(folder: &Path) -> (Self, Vec<SavedStroke>, Vec<Notice>) {
        let (mut notices, mut records, mut intact_end) = (Vec::new(), Vec::new(), None);
        let unreadable = |path: &Path, cause| Notice::Unreadable { path: path.into(), cause };
        let parts = Part::of_newest_canvas(folder).map_err(|cause| notices.push(unreadable(folder, cause)));
        let parts = parts.unwrap_or_default();
        for part in &parts {
            let (path, is_last) = (part.path(folder), Some(part) == parts.last());
            match std::fs::read(&path).map(|bytes| (format::read(&bytes), bytes.len() as u64)) {
                Err(cause) => notices.push(unreadable(&path, cause)),
                Ok((None, _)) => notices.push(Notice::Newer(path)),
                Ok((Some(Contents { records: found, damaged, is_torn }), length)) => {
                    records.extend(found);
                    // A torn end with a later part after it was reported when that part was begun.
                    let lost = damaged + usize::from(is_torn && is_last);
                    notices.extend((lost > 0).then_some(Notice::Damaged { path, lost }));
                    intact_end = (is_last && lost == 0).then_some(length);
                }
            }
        }
        let ((jobs, waiting), (news, events)) = (mpsc::channel(), mpsc::channel());
        let writer = Writer::new(folder.into(), parts.last().copied(), intact_end, news);
        let thread = Some(std::thread::spawn(move || writer.run(&waiting)));
        (Self { jobs, events: events.into(), thread }, in_force(records), notices)
    }

    pub fn append(&self, record: Record) {
        self.send(Job::Append(record));
    }

    pub fn new_canvas(&self) {
        self.send(Job::NewCanvas);
    }

    pub fn events(&self) -> impl Iterator<Item = SaveEvent> {
        std::iter::from_fn(|| self.events.lock().ok()?.try_recv().ok())
    }

    fn send(&self, job: Job) {
        // The writer listens until it is told to stop.
        _ = self.jobs.send(job);
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.send(Job::Stop);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn in_force(records: Vec<Record>) -> Vec<SavedStroke> {
    let (mut strokes, mut undone) = (Vec::new(), FxHashSet::default());
    for record in records {
        match record {
            Record::Stroke(stroke) => strokes.push(stroke),
            Record::Undo(id) => drop(undone.insert(id)),
            Record::Redo(id) => drop(undone.remove(&id)),
        }
    }
    strokes.retain(|stroke| !undone.contains(&stroke.id));
    strokes
}
