//! A large file, fetched once: with progress, resumption, a lock and a checksum.

use crate::{Agent, Error, Fault, Url, text::hexadecimal};
use sha2::{Digest, Sha256};
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

/// A mirror may have to fetch the file itself before it answers.
const PATIENCE: Duration = Duration::from_secs(60);
/// How often one call takes up a connection that broke after it had brought something.
const RESUMPTIONS: usize = 8;
const LOCK_POLL: Duration = Duration::from_millis(100);
const PIECE: usize = 1 << 18;

/// A file whose contents are known beforehand, and where it is kept.
///
/// Beside it lie `NAME.part` while it is incomplete, `NAME.lock`, and `NAME.checked`, which spares hashing it again
/// for as long as it is not written to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Download {
    /// Where it is kept. Nothing is put there before its checksum is right.
    pub path: PathBuf,
    /// How many bytes at the start of the server's file are not wanted.
    pub skipped: u64,
    /// How many bytes follow those.
    pub length: u64,
    /// Their SHA-256, in lower-case hexadecimal.
    pub sha256: String,
}

/// How much of a download is on the disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stored {
    /// This many bytes, which the next fetch keeps. They may be none.
    Part(u64),
    /// All of it, with the right checksum.
    Whole,
    /// A file that is not the right one. The next fetch replaces it.
    Damaged,
}

/// How far a download has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Bytes on the disk.
    pub done: u64,
    /// Bytes in all.
    pub total: u64,
    /// Another program is fetching the same file, and this one waits for it.
    pub is_waiting: bool,
}

/// Why a download is not complete. Trying again is always safe.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DownloadError {
    /// The server refused, or the connection failed. What had come is kept.
    #[error(transparent)]
    Server(#[from] Error),
    /// The bytes were not the right ones, and have been thrown away.
    #[error("what {server} sent has the wrong checksum, and was thrown away")]
    Checksum {
        /// Its host and port.
        server: String,
    },
    /// The file cannot be kept.
    #[error("cannot write {}: {cause}", path.display())]
    Disk {
        /// Where it was to be.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The caller said to stop. What had come is kept.
    #[error("it was stopped")]
    Stopped,
}

type Watcher<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

impl Download {
    /// Looks at the disk. That is quick, unless the file has changed since it was last checked.
    pub fn stored(&self) -> Stored {
        let Ok(stamp) = self.stamp() else { return Stored::Part(self.part_length().min(self.length)) };
        if fs::read_to_string(self.beside("checked")).is_ok_and(|checked| checked == stamp) {
            return Stored::Whole;
        }
        if !self.is_right(&self.path).unwrap_or(false) {
            return Stored::Damaged;
        }
        // In a folder that cannot be written to, the file is hashed each time.
        _ = fs::write(self.beside("checked"), stamp);
        Stored::Whole
    }

    /// Fetches what is missing from `url`. If the file is whole already, nothing is contacted.
    pub fn fetch(&self, url: &Url, mut watch: impl FnMut(Progress) -> ControlFlow<()>) -> Result<(), DownloadError> {
        if self.stored() == Stored::Whole {
            return Ok(());
        }
        let _lock = self.lock(&mut watch)?;
        if self.stored() == Stored::Whole {
            return Ok(());
        }
        let is_resumed = self.part_length() > 0;
        match self.complete(url, &mut watch) {
            // The fault may lie in what an earlier try left.
            Err(DownloadError::Checksum { .. }) if is_resumed => self.complete(url, &mut watch),
            outcome => outcome,
        }
    }

    /// The system lets go of the lock when its holder ends, however it ends.
    fn lock(&self, watch: Watcher) -> Result<File, DownloadError> {
        let folder = self.path.parent().map_or(Ok(()), fs::create_dir_all);
        let lock = folder.and_then(|()| File::create(self.beside("lock"))).map_err(|cause| self.disk(cause))?;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::Error(cause)) => return Err(self.disk(cause)),
                Err(TryLockError::WouldBlock) => self.report(watch, self.part_length(), true)?,
            }
            std::thread::sleep(LOCK_POLL);
        }
    }

    fn complete(&self, url: &Url, watch: Watcher) -> Result<(), DownloadError> {
        let (agent, part_path, disk) = (Agent::with_patience(PATIENCE), self.beside("part"), |cause| self.disk(cause));
        let mut part = File::options().create(true).append(true).open(&part_path).map_err(disk)?;
        let mut resumptions = 0..RESUMPTIONS;
        while let before = part.seek(io::SeekFrom::End(0)).map_err(disk)?
            && before < self.length
        {
            match self.append(&agent, url, &mut part, before, watch) {
                Err(DownloadError::Server(_)) if self.part_length() > before && resumptions.next().is_some() => {}
                outcome => outcome?,
            }
        }
        part.sync_all().map_err(disk)?;
        drop(part);
        if !self.is_right(&part_path).map_err(disk)? {
            fs::remove_file(&part_path).map_err(disk)?;
            return Err(DownloadError::Checksum { server: crate::address::server_name(url) });
        }
        fs::rename(&part_path, &self.path).and_then(|()| fs::write(self.beside("checked"), self.stamp()?)).map_err(disk)
    }

    /// One request, for all that follows the `done` bytes in `part`.
    fn append(
        &self,
        agent: &Agent,
        url: &Url,
        part: &mut File,
        mut done: u64,
        watch: Watcher,
    ) -> Result<(), DownloadError> {
        self.report(watch, done, false)?;
        let (first, end) = (self.skipped + done, self.skipped + self.length);
        let mut reply = agent.get(url).header("range", format!("bytes={first}-")).send()?.successful()?;
        let is_ours = |&(start, total): &(u64, Option<u64>)| start <= first && total.is_none_or(|total| total == end);
        let other_file = || reply.error(Fault::BadReply("answered with something other than the file".into()));
        // A server that ignores the range starts at the beginning.
        let (mut at, _) = reply.range().filter(is_ours).ok_or_else(other_file)?;
        let mut buffer = vec![0; PIECE];
        while at < end {
            let room = (if at < first { first } else { end } - at).min(PIECE as u64) as usize;
            let count = reply.receive(&mut buffer[..room])?;
            if count == 0 {
                return Err(reply.error(Fault::Unreachable("hung up before the end of the file".into())).into());
            }
            if at >= first {
                part.write_all(&buffer[..count]).map_err(|cause| self.disk(cause))?;
                done += count as u64;
            }
            at += count as u64;
            self.report(watch, done, false)?;
        }
        Ok(())
    }

    fn report(&self, watch: Watcher, done: u64, is_waiting: bool) -> Result<(), DownloadError> {
        watch(Progress { done, total: self.length, is_waiting }).continue_value().ok_or(DownloadError::Stopped)
    }

    fn is_right(&self, path: &Path) -> io::Result<bool> {
        let (mut file, mut hash, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; PIECE]);
        if file.metadata()?.len() != self.length {
            return Ok(false);
        }
        while let count @ 1.. = file.read(&mut buffer)? {
            hash.update(&buffer[..count]);
        }
        Ok(hexadecimal(&hash.finalize()) == self.sha256)
    }

    /// Changes whenever the file is written to.
    fn stamp(&self) -> io::Result<String> {
        let file = self.path.metadata()?;
        let written = file.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Ok(format!("{} {} {}\n", self.sha256, file.len(), written.as_nanos()))
    }

    fn part_length(&self) -> u64 {
        self.beside("part").metadata().map_or(0, |part| part.len())
    }

    fn beside(&self, extension: &str) -> PathBuf {
        self.path.with_added_extension(extension)
    }

    fn disk(&self, cause: io::Error) -> DownloadError {
        DownloadError::Disk { path: self.path.clone(), cause }
    }
}

#[cfg(test)]
mod tests;
