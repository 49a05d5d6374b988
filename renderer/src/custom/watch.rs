//! Reads and checks a shader again when its file is saved, on the watcher's own thread.

use super::{Loaded, read};
use notify::Watcher as _;
use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

#[derive(Default)]
pub struct Watcher {
    /// Started with the first file.
    notifier: Option<notify::RecommendedWatcher>,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    /// Each file as events name it, and as its materials do.
    files: Vec<(PathBuf, PathBuf)>,
    saved: Vec<(PathBuf, Loaded)>,
}

fn lock(shared: &Mutex<Shared>) -> std::sync::MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    /// A file in a folder that cannot be watched is read once.
    pub fn watch(&mut self, path: &Path) {
        let in_real_folder =
            || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let Some(real) = path.canonicalize().ok().or_else(in_real_folder) else { return };
        if self.notifier.is_none() {
            let shared = self.shared.clone();
            self.notifier = notify::recommended_watcher(move |event| reload(&shared, event)).ok();
        }
        lock(&self.shared).files.push((real.clone(), path.into()));
        // The folder, because editors save by putting a new file in the old one's place.
        if let (Some(notifier), Some(folder)) = (&mut self.notifier, real.parent()) {
            _ = notifier.watch(folder, notify::RecursiveMode::NonRecursive);
        }
    }

    pub fn has_saved(&self) -> bool {
        !lock(&self.shared).saved.is_empty()
    }

    pub fn saved(&self) -> impl Iterator<Item = (PathBuf, Loaded)> + use<> {
        std::mem::take(&mut lock(&self.shared).saved).into_iter()
    }
}

fn reload(shared: &Mutex<Shared>, event: notify::Result<notify::Event>) {
    let Some(event) = event.ok().filter(|event| event.kind.is_modify() || event.kind.is_create()) else { return };
    let files = lock(shared).files.clone();
    for (_, path) in files.into_iter().filter(|(real, _)| event.paths.contains(real)) {
        let loaded = read(&path);
        lock(shared).saved.push((path, loaded));
    }
}
