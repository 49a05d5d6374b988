//! Which shapes a change to something else makes stale.

use crate::{Change, ObjectId};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Default)]
pub(super) struct Dependants {
    by_cause: FxHashMap<Change, FxHashSet<ObjectId>>,
    causes: FxHashMap<ObjectId, Vec<Change>>,
}

impl Dependants {
    pub fn of(&self, cause: Change) -> impl Iterator<Item = ObjectId> {
        self.by_cause.get(&cause).into_iter().flatten().copied()
    }

    /// Adds a shape that is not yet known.
    pub fn insert(&mut self, id: ObjectId, causes: Vec<Change>) {
        causes.iter().for_each(|&cause| _ = self.by_cause.entry(cause).or_default().insert(id));
        self.causes.insert(id, causes);
    }

    pub fn remove(&mut self, id: ObjectId) {
        for cause in self.causes.remove(&id).into_iter().flatten() {
            if self.by_cause.get_mut(&cause).is_some_and(|ids| ids.remove(&id) && ids.is_empty()) {
                self.by_cause.remove(&cause);
            }
        }
    }
}
