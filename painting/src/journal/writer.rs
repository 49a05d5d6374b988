//! The thread that waits for the disk, so that nothing else does.

use super::{
    Record, SaveEvent, format,
    parts::{OpenPart, Part},
};
use std::{
    collections::VecDeque,
    io,
    path::PathBuf,
    sync::mpsc::{Receiver, RecvTimeoutError, Sender},
    time::Duration,
};

const RETRY: Duration = Duration::from_millis(250);

pub(super) enum Job {
    Append(Record),
    NewCanvas,
    Stop,
}

pub(super) struct Writer {
    folder: PathBuf,
    /// The last part that was read.
    last: Option<Part>,
    /// The length that part was read at, if nothing was wrong with it.
    intact_end: Option<u64>,
    /// Claimed at the first write, so that a copy that only looks leaves no trace.
    open: Option<OpenPart>,
    waiting: VecDeque<Job>,
    news: Sender<SaveEvent>,
}

impl Writer {
    pub fn new(folder: PathBuf, last: Option<Part>, intact_end: Option<u64>, news: Sender<SaveEvent>) -> Self {
        Self { folder, last, intact_end, open: None, waiting: VecDeque::new(), news }
    }

    pub fn run(mut self, jobs: &Receiver<Job>) {
        let mut is_failing = false;
        while !matches!(self.waiting.back(), Some(Job::Stop)) {
            let job = match jobs.recv_timeout(if is_failing { RETRY } else { Duration::MAX }) {
                Err(RecvTimeoutError::Disconnected) => Some(Job::Stop),
                job => job.ok(),
            };
            self.waiting.extend(job.into_iter().chain(jobs.try_iter()));
            let failure = self.write_waiting().err();
            if !std::mem::replace(&mut is_failing, failure.is_some())
                && let Some(cause) = failure
            {
                _ = self.news.send(SaveEvent::Failed { folder: self.folder.clone(), cause });
            }
        }
    }

    fn write_waiting(&mut self) -> io::Result<()> {
        loop {
            match self.waiting.front() {
                None | Some(Job::Stop) => return Ok(()),
                Some(Job::NewCanvas) => {
                    let next = |part: Part| Part { canvas: part.canvas + 1, number: 1 };
                    self.open = Some(OpenPart::create(&self.folder, next(self.newest()?), next)?);
                    self.waiting.pop_front();
                }
                Some(Job::Append(_)) => {
                    let line =
                        |job: &Job| if let Job::Append(record) = job { Some(format::line(record)) } else { None };
                    let lines: Vec<String> = self.waiting.iter().map_while(line).collect::<Result<_, _>>()?;
                    self.claim()?.append(&lines.concat())?;
                    self.waiting.drain(..lines.len()).for_each(|_| _ = self.news.send(SaveEvent::Saved));
                }
            }
        }
    }

    fn newest(&self) -> io::Result<Part> {
        Ok(Part::of_newest_canvas(&self.folder)?.pop().unwrap_or(Part { canvas: 1, number: 1 }))
    }

    fn claim(&mut self) -> io::Result<&mut OpenPart> {
        let resumed = || OpenPart::resume(&self.folder, self.last?, self.intact_end?);
        let open = match self.open.take().or_else(resumed) {
            Some(open) => open,
            None => {
                let last = self.last.map_or_else(|| self.newest(), Ok)?;
                OpenPart::create(&self.folder, last, |part| Part { number: part.number + 1, ..part })?
            }
        };
        Ok(self.open.insert(open))
    }
}
