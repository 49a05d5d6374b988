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
        let key = digest((TypeId::of::<T>(), recipe));
        let now = || self.now.lock().unwrap_or_else(PoisonError::into_inner);
        let known = self.before.get(&key).cloned().or_else(|| now().get(&key).cloned());
        let made = match known.and_then(|known| known.downcast().ok()) {
            Some(known) => known,
            None => Arc::new(make()?),
        };
        now().insert(key, made.clone());
        Ok(made)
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
