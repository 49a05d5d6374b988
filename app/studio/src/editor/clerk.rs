//! Watches, reads and writes a scene's files, on a thread of its own.

use moodroom_assets::scene_file::{SceneError, SceneFile, Stamps, Texts};
use std::{
    path::PathBuf,
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    time::Duration,
};

/// Looking at the files, where being told by the system would not, also notices one that is saved by renaming, that
/// lies behind a link or on a network, or whose folder is not there yet.
const LOOK_EVERY: Duration = Duration::from_millis(250);
/// A file that has not changed for this long is taken to be whole.
const QUIET: Duration = Duration::from_millis(60);

pub enum Report {
    /// The files have changed.
    Read(Result<SceneFile, SceneError>),
    /// What they now say, and the copies that were kept of someone else's changes.
    Saved(Texts, Vec<PathBuf>),
    NotSaved(String),
}

/// What to save, and what the files are thought to say.
type Save = (SceneFile, Texts);

pub struct Clerk {
    saves: Option<Sender<Save>>,
    reports: Option<Receiver<Report>>,
}

impl Clerk {
    pub fn start(file: SceneFile, stamps: Stamps) -> Self {
        let ((saves, orders), (reporter, reports)) = (mpsc::channel(), mpsc::channel());
        let desk = Desk { file, stamps, is_broken: false, saved: None, reporter };
        std::thread::spawn(move || desk.work(&orders));
        Self { saves: Some(saves), reports: Some(reports) }
    }

    pub fn save(&self, file: SceneFile, stored: Texts) {
        if let Some(saves) = &self.saves {
            _ = saves.send((file, stored));
        }
    }

    pub fn report(&self) -> Option<Report> {
        self.reports.as_ref()?.try_recv().ok()
    }

    /// The last reports, which end once all saves are done.
    pub fn finish(&mut self) -> impl Iterator<Item = Report> + use<> {
        self.saves = None;
        self.reports.take().into_iter().flatten()
    }
}

struct Desk {
    /// The last sound reading, whose meshes and textures the next one shares.
    file: SceneFile,
    stamps: Stamps,
    is_broken: bool,
    /// What it last wrote, if the files have not changed since. The editor may not have heard of that yet.
    saved: Option<Texts>,
    reporter: Sender<Report>,
}

impl Desk {
    fn work(mut self, orders: &Receiver<Save>) {
        let mut changed = None;
        loop {
            match orders.recv_timeout(if changed.is_some() { QUIET } else { LOOK_EVERY }) {
                Ok((file, stored)) => self.save(file, &stored),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    let now = Some(self.stamps.now()).filter(|now| *now != self.stamps);
                    if now.is_some() && now == changed {
                        let reading = self.read();
                        self.tell(reading);
                    }
                    changed = now;
                }
            }
        }
    }

    fn read(&mut self) -> Result<SceneFile, SceneError> {
        let reading = self.file.with_texts(&Texts::new());
        self.stamps = reading.as_ref().map_or_else(|fault| &fault.stamps, SceneFile::stamps).clone();
        self.is_broken = reading.is_err();
        reading.inspect(|file| self.file = file.clone())
    }

    fn save(&mut self, file: SceneFile, stored: &Texts) {
        let (texts, was_at_rest) = (file.texts().clone(), !self.is_broken && self.stamps.now() == self.stamps);
        let saved = file.source().save(&texts, self.saved.as_ref().unwrap_or(stored));
        _ = self.reporter.send(match &saved {
            Ok(copies) => Report::Saved(texts.clone(), copies.clone()),
            Err(cause) => Report::NotSaved(cause.to_string()),
        });
        if let Ok(copies) = saved {
            (self.file, self.saved) = (file, Some(texts.clone()));
            let reading = self.read();
            // Its own writing is no news.
            if !(was_at_rest && copies.is_empty() && reading.as_ref().is_ok_and(|read| *read.texts() == texts)) {
                self.tell(reading);
            }
        }
    }

    fn tell(&mut self, reading: Result<SceneFile, SceneError>) {
        self.saved = None;
        _ = self.reporter.send(Report::Read(reading));
    }
}
