//! The saved painting: a folder of files that are only ever appended to. `docs/saving.md` gives the format.

mod bindings;
mod format;
mod ledger;
mod news;
mod parts;
pub(crate) mod shelf;
pub(crate) mod snapshots;
mod writer;

pub(crate) use bindings::Bindings;
use format::Contents;
pub(crate) use format::{Made, Mark, Painted, Record};
use image::RgbaImage;
use ledger::Ledger;
pub use news::{Notice, SaveEvent, Unsaved};
use parts::Part;
use shelf::Label;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread::JoinHandle,
};
use writer::{Job, Writer};

/// The file that holds the number of the canvas to show.
const CURRENT: &str = "current";
/// In a saved picture: four times what a scene's paint can hold.
const MOST_PIXELS: u64 = 1 << 28;

pub(crate) struct Journal {
    pub folder: PathBuf,
    pub canvas: u32,
    pub ledger: Ledger,
    /// The canvases that were left since the start. Some of their records may not be on disk yet.
    left: BTreeMap<u32, Ledger>,
    /// Written before the first record.
    label: Option<Label>,
    unsaved: AtomicUsize,
    jobs: mpsc::Sender<Job>,
    events: Mutex<mpsc::Receiver<SaveEvent>>,
    thread: Option<JoinHandle<Writer>>,
}

impl Journal {
    /// Reads the canvas that was last shown.
    pub fn open(folder: &Path, label: Option<Label>, notices: &mut Vec<Notice>) -> Self {
        let ((jobs, waiting), (news, events)) = (mpsc::channel(), mpsc::channel());
        let writer = Writer::new(folder.into(), news);
        let parts = Part::all(folder).map_err(|cause| notices.push(Notice::Unreadable { path: folder.into(), cause }));
        let parts = parts.unwrap_or_default();
        let current =
            read_whole(&folder.join(CURRENT)).ok().and_then(|text| str::from_utf8(&text).ok()?.trim().parse().ok());
        let current = current.filter(|&canvas| parts.iter().any(|part| part.canvas == canvas));
        let mut journal = Self {
            folder: folder.into(),
            canvas: current.or(parts.last().map(|part| part.canvas)).unwrap_or(1),
            ledger: Ledger::default(),
            left: BTreeMap::new(),
            label,
            unsaved: AtomicUsize::new(0),
            jobs,
            events: events.into(),
            thread: Some(std::thread::spawn(move || writer.run(&waiting))),
        };
        journal.ledger = journal.read(notices);
        // So that the next edit of the scene is measured from this one.
        if let Some(label) = journal.label.take_if(|_| !parts.is_empty()).filter(|label| !label.is_on(folder)) {
            journal.send(Job::Put(shelf::LABEL, label.bytes()));
        }
        journal
    }

    fn read(&self, notices: &mut Vec<Notice>) -> Ledger {
        let (mut ledger, mut parts) = (Ledger::default(), Part::all(&self.folder).unwrap_or_default());
        parts.retain(|part| part.canvas == self.canvas);
        for part in &parts {
            let (path, is_last) = (part.path(&self.folder), Some(part) == parts.last());
            match read_whole(&path).map(|bytes| (format::read(&bytes), bytes.len() as u64)) {
                Err(cause) => notices.push(Notice::Unreadable { path, cause }),
                Ok((None, _)) => notices.push(Notice::Newer(path)),
                Ok((Some(Contents { records, damaged, is_torn, is_current }), length)) => {
                    records.iter().for_each(|record| ledger.enter(record));
                    // A torn end with a later part after it was reported when that part was begun.
                    let lost = damaged + usize::from(is_torn && is_last);
                    notices.extend((lost > 0).then_some(Notice::Damaged { path, lost }));
                    if is_last && lost == 0 && is_current {
                        self.send(Job::MayResume(*part, length));
                    }
                }
            }
        }
        ledger
    }

    pub fn append(&mut self, record: Record) {
        if let Some(label) = self.label.take() {
            self.send(Job::Put(shelf::LABEL, label.bytes()));
        }
        self.ledger.enter(&record);
        self.unsaved.fetch_add(1, Relaxed);
        self.send(Job::Append(self.canvas, record));
    }

    /// Whether the canvas has never had a mark. One whose files cannot be read may have.
    pub fn is_blank(&self) -> bool {
        let mut parts = Part::all(&self.folder).unwrap_or_default().into_iter().filter(|it| it.canvas == self.canvas);
        self.ledger.is_empty() && parts.all(|part| fs::metadata(part.path(&self.folder)).is_ok_and(|it| it.len() == 0))
    }

    pub fn canvases(&self) -> BTreeSet<u32> {
        let on_disk = Part::all(&self.folder).unwrap_or_default().into_iter().map(|part| part.canvas);
        on_disk.chain(self.left.keys().copied()).chain([self.canvas]).collect()
    }

    /// Goes to another canvas, old or new.
    pub fn turn_to(&mut self, canvas: u32, notices: &mut Vec<Notice>) {
        self.left.insert(std::mem::replace(&mut self.canvas, canvas), std::mem::take(&mut self.ledger));
        self.ledger = self.left.remove(&canvas).unwrap_or_else(|| self.read(notices));
        self.send(Job::Show(canvas));
    }

    pub fn events(&self) -> impl Iterator<Item = SaveEvent> {
        let events = std::iter::from_fn(|| self.events.lock().ok()?.try_recv().ok());
        events.inspect(|event| _ = self.unsaved.fetch_sub(usize::from(matches!(event, SaveEvent::Saved)), Relaxed))
    }

    pub fn unsaved(&self) -> usize {
        self.unsaved.load(Relaxed)
    }

    /// Waits for one last try at all that is unsaved. Nothing is written after it.
    pub fn close(&mut self) -> Result<(), Unsaved> {
        self.stop().map_or(Ok(()), Writer::rescue)
    }

    fn stop(&mut self) -> Option<Writer> {
        self.send(Job::Stop);
        self.thread.take()?.join().ok()
    }

    fn send(&self, job: Job) {
        // The writer listens until it is told to stop.
        _ = self.jobs.send(job);
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Saved work has no limit on its size, but a pipe in its place must not hold up the start.
fn read_whole(path: &Path) -> io::Result<Vec<u8>> {
    moodroom_files::read(path, u64::MAX)
}

pub(crate) fn read_picture(folder: &Path, hash: u64) -> Result<RgbaImage, Notice> {
    let path = picture_path(folder, hash);
    let unreadable = |cause| Notice::Unreadable { path: path.clone(), cause: io::Error::other(cause) };
    Ok(moodroom_files::upright_picture(&path, MOST_PIXELS).map_err(unreadable)?.into_rgba8())
}

fn picture_path(folder: &Path, hash: u64) -> PathBuf {
    folder.join(format!("picture-{hash:016x}.png"))
}
