//! Leaving for another place. The old one is walked in until the new one is ready, and for good if that cannot be read.

use super::{Studio, site::Site};
use crate::{Event, Options, Place};
use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, TryRecvError},
};

#[derive(Default)]
pub(super) struct Moving {
    loading: Option<Task<Result<Place, String>>>,
    opening: Option<Task<(Site, Vec<Event>)>>,
}

/// Work on a file, on a thread of its own. Dropping it drops the outcome.
struct Task<T> {
    file: PathBuf,
    outcome: Receiver<T>,
}

impl<T: Send + 'static> Task<T> {
    fn spawn(file: PathBuf, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, outcome) = mpsc::channel();
        _ = std::thread::Builder::new().name("opening".into()).spawn(move || _ = sender.send(work()));
        Self { file, outcome }
    }

    /// Empties the slot once its task has ended, and gives the file and the outcome.
    fn finish(slot: &mut Option<Self>) -> Option<(PathBuf, Result<T, String>)> {
        let outcome = slot.as_ref()?.outcome.try_recv();
        let Self { file, .. } = slot.take_if(|_| !matches!(outcome, Err(TryRecvError::Empty)))?;
        let outcome = outcome.map_err(|_| format!("cannot open {}: its thread failed", file.display()));
        Some((file, outcome))
    }
}

impl Studio {
    /// Of several files that are still being read, the last wins.
    pub(super) fn move_to(&mut self, file: &Path) {
        let (path, Options { trust, home, .. }) = (file.to_owned(), self.options.clone());
        let load = move || Place::open(Some(&path), &trust, &home).map_err(|cause| cause.to_string());
        if let Some(overtaken) = self.moving.loading.replace(Task::spawn(file.into(), load)) {
            self.notices.remove(&patience(&overtaken.file));
        }
        self.notices.add(&patience(file));
    }

    pub(super) fn move_on(&mut self) {
        if let Some((file, opened)) = Task::finish(&mut self.moving.opening) {
            self.notices.remove(&patience(&file));
            match opened {
                Ok((site, events)) => self.enter(site, &file, events),
                Err(problem) => self.tell(problem),
            }
        }
        // One at a time, and after the old place has let go of its paint, as both may be the same file.
        if self.moving.opening.is_none()
            && let Some((file, loaded)) = Task::finish(&mut self.moving.loading)
        {
            match loaded.flatten() {
                Ok(place) => {
                    self.site.close(&mut self.events);
                    let (options, mut events) = (self.options.clone(), Vec::new());
                    let open = move || (Site::open(place, &options, &mut events), events);
                    self.moving.opening = Some(Task::spawn(file, open));
                }
                Err(problem) => {
                    self.notices.remove(&patience(&file));
                    self.tell(problem);
                }
            }
        }
    }

    fn enter(&mut self, site: Site, file: &Path, events: Vec<Event>) {
        self.events.extend(self.site.prompt.is_some().then_some(Event::Prompt { action: None }));
        self.site = site;
        self.events.push(Event::Entered { file: file.to_string_lossy().into() });
        self.events.extend(events);
    }
}

fn patience(file: &Path) -> String {
    format!("opening {}…", file.file_name().unwrap_or_default().display())
}
