//! A canvas is saved in numbered parts. One program at a time appends to a part, and only if it ends cleanly.

use super::format;
use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Part {
    pub canvas: u64,
    pub number: u64,
}

impl Part {
    pub fn path(&self, folder: &Path) -> PathBuf {
        folder.join(format!("canvas-{:04}.{}.journal", self.canvas, self.number))
    }

    fn named(name: &str) -> Option<Self> {
        let (canvas, number) = name.strip_prefix("canvas-")?.strip_suffix(".journal")?.split_once('.')?;
        let count = |digits: &str| digits.parse::<u32>().ok().map(u64::from);
        Some(Self { canvas: count(canvas)?, number: count(number)? })
    }

    /// In order.
    pub fn of_newest_canvas(folder: &Path) -> io::Result<Vec<Self>> {
        let mut parts = match fs::read_dir(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            entries => entries?.filter_map(|entry| Self::named(entry.ok()?.file_name().to_str()?)).collect(),
        };
        parts.sort();
        let newest = parts.last().map(|part| part.canvas);
        parts.retain(|part| Some(part.canvas) == newest);
        Ok(parts)
    }

    /// The lock is a file of its own, because on Windows a locked file cannot be read by a second copy.
    fn try_lock(&self, folder: &Path) -> io::Result<Option<File>> {
        let lock = File::options().append(true).create(true).open(self.path(folder).with_extension("lock"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

/// A part that this program alone writes to.
pub(super) struct OpenPart {
    file: File,
    /// How much of the file is known to be on disk.
    length: u64,
    _lock: File,
}

impl OpenPart {
    /// Goes on with a part, if it is free and still has the length it was read at.
    pub fn resume(folder: &Path, part: Part, length: u64) -> Option<Self> {
        let _lock = part.try_lock(folder).ok()??;
        let file = File::options().write(true).open(part.path(folder)).ok()?;
        (file.metadata().ok()?.len() == length).then_some(Self { file, length, _lock })
    }

    /// Makes `part`, or if that is taken, the first that is not among those that `next` steps through.
    pub fn create(folder: &Path, mut part: Part, next: impl Fn(Part) -> Part) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        loop {
            if !fs::exists(part.path(folder))?
                && let Some(_lock) = part.try_lock(folder)?
            {
                let file = File::create_new(part.path(folder))?;
                // The names must last as the contents do. Windows cannot open a folder, and needs no help.
                for folder in folder.ancestors().take(2) {
                    _ = File::open(folder).and_then(|folder| folder.sync_all());
                }
                return Ok(Self { file, length: 0, _lock });
            }
            part = next(part);
        }
    }

    /// After a failure, call it again with at least the same lines: they are written over what the failure left.
    pub fn append(&mut self, lines: &str) -> io::Result<()> {
        let bytes = if self.length == 0 { format::header() + lines } else { lines.into() };
        self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(bytes.as_bytes())?;
        self.file.sync_data()?;
        self.length += bytes.len() as u64;
        Ok(())
    }
}
