//! What a canvas's records add up to.

use super::{Mark, Record};
use rustc_hash::FxHashSet;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Ledger {
    /// In the order they were made.
    marks: Vec<Arc<Mark>>,
    undone: FxHashSet<u64>,
    /// Those undone since the last mark, the latest last.
    redoable: Vec<u64>,
}

impl Ledger {
    pub fn enter(&mut self, record: &Record) {
        match record {
            Record::Mark(mark) => {
                self.marks.push(mark.clone());
                self.redoable.clear();
            }
            &Record::Undo(id) => self.redoable.extend(self.undone.insert(id).then_some(id)),
            Record::Redo(id) => {
                self.undone.remove(id);
                self.redoable.retain(|other| other != id);
            }
        }
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Arc<Mark>> {
        self.marks.iter()
    }

    pub fn in_force(&self) -> impl Iterator<Item = &Arc<Mark>> {
        self.marks.iter().filter(|mark| !self.undone.contains(&mark.id))
    }

    /// In the order that redo brings them back.
    pub fn redoable(&self) -> impl Iterator<Item = &Arc<Mark>> {
        self.redoable.iter().rev().filter_map(|&id| self.marks.iter().rfind(|mark| mark.id == id))
    }

    pub fn is_empty(&self) -> bool {
        self.marks.is_empty()
    }
}
