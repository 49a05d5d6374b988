//! Keeps a small file from asking for a great deal of memory.

use super::error::{LoadFault, Result};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(crate) const MAX_BYTES: u64 = 8 << 30;
const FREE_GEOMETRY_BYTES: u64 = 256 << 20;
/// Above what Draco and sparse morph targets reach on real models.
const GEOMETRY_BYTES_PER_FILE_BYTE: u64 = 256;

/// Bytes that may still be allocated. Nothing is given back, so it bounds the work too.
pub(super) struct Budget {
    what: &'static str,
    limit: u64,
    spent: AtomicU64,
}

impl Budget {
    /// For the files that are read and the images that are decoded, whose size says little about their texels.
    pub fn overall(limit: Option<u64>) -> Self {
        Self { what: "content", limit: limit.unwrap_or(MAX_BYTES), spent: 0.into() }
    }

    /// For vertices, keyframes and objects.
    pub fn geometry(limit: Option<u64>, file_bytes: usize) -> Self {
        let usual = FREE_GEOMETRY_BYTES + GEOMETRY_BYTES_PER_FILE_BYTE * file_bytes as u64;
        Self { what: "geometry", limit: limit.unwrap_or(usual), spent: 0.into() }
    }

    /// Pays for `count` things of `size` bytes. If that succeeds, their product does not overflow.
    pub fn spend(&self, count: usize, size: usize) -> Result<()> {
        let bytes = count.checked_mul(size).filter(|&bytes| isize::try_from(bytes).is_ok());
        let add = |spent: u64| spent.checked_add(bytes? as u64).filter(|&spent| spent <= self.limit);
        self.spent.fetch_update(Relaxed, Relaxed, add).map(drop).map_err(|_| self.refusal())
    }

    /// Checks that there is so much left, and pays nothing.
    pub fn afford(&self, bytes: f64) -> Result<()> {
        if bytes <= self.left() as f64 { Ok(()) } else { Err(self.refusal()) }
    }

    pub fn left(&self) -> u64 {
        self.limit - self.spent.load(Relaxed)
    }

    fn refusal(&self) -> LoadFault {
        LoadFault::TooLarge(format!("its {} takes more than {} MiB", self.what, self.limit >> 20))
    }
}
