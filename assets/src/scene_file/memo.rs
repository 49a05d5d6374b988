//! What one reading of a scene made, kept so that the next makes only what has changed.

use super::error::Result;
use rustc_hash::FxHashMap;
use std::{
    any::{Any, TypeId},
    hash::{Hash, Hasher},
    sync::{Arc, Mutex, PoisonError},
};
use xxhash_rust::xxh3::Xxh3Default;

pub type Made = FxHashMap<u64, Arc<dyn Any + Send + Sync>>;

pub struct Memo<'a> {
    before: &'a Made,
    now: Mutex<Made>,
}

impl<'a> Memo<'a> {
    pub fn after(before: &'a Made) -> Self {
        Self { before, now: Mutex::default() }
    }

    /// What `make` gave when it last had this `recipe`, which must cover all that it depends on.
    pub fn get<T: Any + Send + Sync>(&self, recipe: impl Hash, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let recipe = digest(recipe);
        self.known(recipe).map_or_else(|| make().map(Arc::new), Ok).inspect(|made| self.keep(recipe, made.clone()))
    }

    /// What was kept under this `recipe`, in this reading or the last.
    pub fn known<T: Any + Send + Sync>(&self, recipe: impl Hash) -> Option<Arc<T>> {
        let key = digest((TypeId::of::<T>(), recipe));
        let now = self.now.lock().unwrap_or_else(PoisonError::into_inner).get(&key).cloned();
        now.or_else(|| self.before.get(&key).cloned())?.downcast().ok()
    }

    pub fn keep<T: Any + Send + Sync>(&self, recipe: impl Hash, made: Arc<T>) {
        let key = digest((TypeId::of::<T>(), recipe));
        self.now.lock().unwrap_or_else(PoisonError::into_inner).insert(key, made);
    }

    /// What was asked for this time. The rest is forgotten.
    pub fn finish(self) -> Made {
        self.now.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn digest(what: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    what.hash(&mut hasher);
    hasher.finish()
}
