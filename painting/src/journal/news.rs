//! What the user is told about saved work.

use crate::PaintError;
use std::{
    io,
    path::{Path, PathBuf},
};

/// News from the thread that writes the journal.
#[derive(Debug)]
pub enum SaveEvent {
    /// One stroke, picture, undo or redo is on disk, past the fsync. They are saved in the order they were made.
    Saved,
    /// Work is waiting in memory and will be tried again. It is sent once, until a write succeeds.
    Failed {
        /// Where the work should go.
        folder: PathBuf,
        /// Why it cannot.
        cause: io::Error,
    },
}

/// Work that could not be saved before the painter was closed.
#[derive(Debug, thiserror::Error)]
#[error("the last {count} changes to the painting could not be saved in {}{}", folder.display(), advice(refuge.as_deref()))]
pub struct Unsaved {
    /// How many strokes, pictures, undos and redos.
    pub count: usize,
    /// Where they belong.
    pub folder: PathBuf,
    /// A temporary folder that took them, if one would. Its files need only be moved to the other.
    pub refuge: Option<PathBuf>,
}

fn advice(refuge: Option<&Path>) -> String {
    refuge.map_or(", and are lost".into(), |refuge| {
        format!("; to get them back, move there the files in {}", refuge.display())
    })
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
    /// The scene's file held quite another scene when it was painted. That paint is in this folder.
    #[error("this file held another scene when it was painted; that paint is kept in {}, and returns with it", .0.display())]
    OtherScene(PathBuf),
    /// A saved stroke cannot be painted.
    #[error("some saved strokes are kept but not shown: {0}")]
    NotPainted(PaintError),
}

fn quoted(names: &[String]) -> String {
    const SHOWN: usize = 5;
    let shown = Vec::from_iter(names.iter().take(SHOWN).map(|name| format!("{name:?}"))).join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}
