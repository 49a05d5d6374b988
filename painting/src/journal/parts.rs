//! A canvas is saved in numbered parts. One program at a time appends to a part, and only if it ends cleanly.

use super::format;
use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Part {
    pub canvas: u32,
    pub number: u32,
}

/// The names in a folder. One that is not there has none.
pub(super) fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        entries => Ok(entries?.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()),
    }
}

/// Makes new names last as the contents do. Windows cannot open a folder, and needs no help.
pub(super) fn sync_names(folder: &Path) {
    for folder in folder.ancestors().take(3) {
        _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
}

impl Part {
    pub fn path(&self, folder: &Path) -> PathBuf {
        folder.join(format!("canvas-{:04}.{}.journal", self.canvas, self.number))
    }

    fn named(name: &str) -> Option<Self> {
        let (canvas, number) = name.strip_prefix("canvas-")?.strip_suffix(".journal")?.split_once('.')?;
        Some(Self { canvas: canvas.parse().ok()?, number: number.parse().ok()? })
    }

    /// In order.
    pub fn all(folder: &Path) -> io::Result<Vec<Self>> {
        let mut parts = Vec::from_iter(names_in(folder)?.iter().filter_map(|name| Self::named(name)));
        parts.sort();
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
    pub part: Part,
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
        (file.metadata().ok()?.len() == length).then_some(Self { part, file, length, _lock })
    }

    /// Makes the first free part after all that a canvas has.
    pub fn create(folder: &Path, canvas: u32) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let last = Part::all(folder)?.into_iter().rfind(|part| part.canvas == canvas).map_or(0, |part| part.number);
        for part in (last..u32::MAX).map(|before| Part { canvas, number: before + 1 }) {
            if let Some(_lock) = part.try_lock(folder)?
                && !fs::exists(part.path(folder))?
            {
                let file = File::create_new(part.path(folder))?;
                sync_names(folder);
                return Ok(Self { part, file, length: 0, _lock });
            }
        }
        Err(io::Error::other("the canvas has no part numbers left"))
    }

    /// Lets go of its files, and gives what [`Self::resume`] needs.
    pub fn close(self) -> (Part, u64) {
        (self.part, self.length)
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
