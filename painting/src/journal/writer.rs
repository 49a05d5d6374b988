//! The thread that waits for the disk, so that nothing else does.

use super::{
    CURRENT, Made, Record, SaveEvent, Unsaved, format,
    parts::{OpenPart, Part, sync_names},
    picture_path, snapshots,
};
use image::ImageFormat;
use moodroom_assets::write_atomically;
use std::{
    collections::{BTreeMap, VecDeque},
    fs,
    io::{self, ErrorKind, Write},
    path::PathBuf,
    sync::mpsc::{Receiver, RecvTimeoutError, Sender},
    time::Duration,
};

const RETRY: Duration = Duration::from_millis(250);

pub(super) enum Job {
    /// Adds to the canvas with this number.
    Append(u32, Record),
    /// Says that a part was read at this length with nothing wrong, so that it may be carried on.
    MayResume(Part, u64),
    /// Makes this the canvas that the next start shows.
    Show(u32),
    /// Replaces a file in the folder.
    Put(&'static str, Vec<u8>),
    Stop,
}

pub(super) struct Writer {
    folder: PathBuf,
    resumable: BTreeMap<u32, (Part, u64)>,
    /// It is claimed at its first write, so that a copy that only looks leaves no trace.
    open: Option<OpenPart>,
    waiting: VecDeque<Job>,
    news: Sender<SaveEvent>,
}

impl Writer {
    pub fn new(folder: PathBuf, news: Sender<SaveEvent>) -> Self {
        Self { folder, resumable: BTreeMap::new(), open: None, waiting: VecDeque::new(), news }
    }

    pub fn run(mut self, jobs: &Receiver<Job>) -> Self {
        let mut is_failing = false;
        while !matches!(self.waiting.back(), Some(Job::Stop)) {
            let job = match jobs.recv_timeout(if is_failing { RETRY } else { Duration::MAX }) {
                Err(RecvTimeoutError::Disconnected) => Some(Job::Stop),
                job => job.ok(),
            };
            self.waiting.extend(job.into_iter().chain(jobs.try_iter()));
            let mut failure = self.write_waiting().err();
            let is_full = |error: &io::Error| matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded);
            // Snapshots can be made again, and strokes cannot.
            if failure.as_ref().is_some_and(is_full) && snapshots::remove_all(&self.folder) {
                failure = self.write_waiting().err();
            }
            if !std::mem::replace(&mut is_failing, failure.is_some())
                && let Some(cause) = failure
            {
                _ = self.news.send(SaveEvent::Failed { folder: self.folder.clone(), cause });
            }
        }
        self
    }

    /// After the last try: writes what still waits to a temporary folder, in parts that belong after those at home.
    pub fn rescue(mut self) -> Result<(), Unsaved> {
        let count = self.waiting.iter().filter(|job| matches!(job, Job::Append(..))).count();
        if count == 0 {
            return Ok(());
        }
        let (home, at_home) = (self.folder.clone(), Part::all(&self.folder).unwrap_or_default());
        let mut write = || -> io::Result<PathBuf> {
            let refuge = tempfile::Builder::new().prefix("moodroom-painting-").tempdir()?;
            (self.folder, self.open) = (refuge.path().into(), None);
            self.waiting.retain(|job| !matches!(job, Job::MayResume(..)));
            self.resumable.clear();
            self.write_waiting()?;
            self.open = None;
            for part in Part::all(refuge.path())? {
                let last = at_home.iter().rfind(|it| it.canvas == part.canvas).map_or(0, |it| it.number);
                let after = Part { number: last.saturating_add(1), ..part };
                fs::rename(part.path(refuge.path()), after.path(refuge.path()))?;
            }
            Ok(refuge.keep())
        };
        Err(Unsaved { count, folder: home, refuge: write().ok() })
    }

    fn write_waiting(&mut self) -> io::Result<()> {
        loop {
            let done = match self.waiting.front() {
                None | Some(Job::Stop) => return Ok(()),
                Some(&Job::Append(canvas, _)) => self.append(canvas)?,
                Some(&Job::MayResume(part, length)) => {
                    self.resumable.insert(part.canvas, (part, length));
                    1
                }
                Some(&Job::Show(canvas)) => self.show(canvas).map(|()| 1)?,
                Some(Job::Put(name, bytes)) => self.put(name, bytes).map(|()| 1)?,
            };
            self.waiting.drain(..done);
        }
    }

    /// Writes the records for a canvas that wait at the front, with one fsync, and gives their number.
    fn append(&mut self, canvas: u32) -> io::Result<usize> {
        let records = self.waiting.iter().map_while(|job| match job {
            Job::Append(to, record) if *to == canvas => Some(record),
            _ => None,
        });
        let line = |record| self.put_picture_of(record).and_then(|()| Ok(format::line(record)?));
        let lines: Vec<String> = records.map(line).collect::<io::Result<_>>()?;
        self.claim(canvas)?.append(&lines.concat())?;
        lines.iter().for_each(|_| _ = self.news.send(SaveEvent::Saved));
        Ok(lines.len())
    }

    fn put_picture_of(&self, record: &Record) -> io::Result<()> {
        let Record::Mark(mark) = record else { return Ok(()) };
        let Made::Picture { hash, pixels: Some(pixels) } = &mark.made else { return Ok(()) };
        fs::create_dir_all(&self.folder)?;
        let encode = |file: &mut _| pixels.write_to(file, ImageFormat::Png).map_err(as_io_error);
        write_atomically(&picture_path(&self.folder, *hash), encode)?;
        sync_names(&self.folder);
        Ok(())
    }

    /// A canvas exists once it has a part.
    fn show(&mut self, canvas: u32) -> io::Result<()> {
        if !Part::all(&self.folder)?.iter().any(|part| part.canvas == canvas) {
            self.claim(canvas)?;
        }
        self.put(CURRENT, format!("{canvas}\n").as_bytes())
    }

    fn put(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        write_atomically(&self.folder.join(name), |file| file.write_all(bytes))?;
        sync_names(&self.folder);
        Ok(())
    }

    fn claim(&mut self, canvas: u32) -> io::Result<&mut OpenPart> {
        if let Some(other) = self.open.take_if(|open| open.part.canvas != canvas) {
            self.resumable.insert(other.part.canvas, other.close());
        }
        let resumed = || {
            let (part, length) = self.resumable.remove(&canvas)?;
            OpenPart::resume(&self.folder, part, length)
        };
        let open = self.open.take().or_else(resumed);
        let open = open.map_or_else(|| OpenPart::create(&self.folder, canvas), Ok)?;
        Ok(self.open.insert(open))
    }
}

fn as_io_error(error: image::ImageError) -> io::Error {
    if let image::ImageError::IoError(error) = error { error } else { io::Error::other(error) }
}
