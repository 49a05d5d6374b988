//! The log that lets a renderer, a baker or a picker follow a scene at the cost of what changed.

use crate::{ImageId, MaterialId, MeshId, ObjectId, TileAt};
use std::sync::atomic::{AtomicU64, Ordering};

/// Something that was added, edited or removed. The scene tells which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Change {
    /// An image.
    Image(ImageId),
    /// A mesh.
    Mesh(MeshId),
    /// A material.
    Material(MaterialId),
    /// An object, or one of its ancestors.
    Object(ObjectId),
    /// The sun, the sky or a lamp.
    Lighting,
    /// The baked light or the reflection probes.
    BakedLight,
    /// An object's whole layer of paint.
    Paint(ObjectId),
    /// One tile of it.
    PaintTile(ObjectId, TileAt),
}

/// A moment in one scene's life. The default belongs to no scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    log: u64,
    count: u64,
}

#[derive(Debug)]
pub(crate) struct ChangeLog {
    id: u64,
    forgotten: u64,
    changes: Vec<Change>,
}

impl ChangeLog {
    /// At least this many changes are remembered.
    const KEPT: usize = 1 << 18;

    pub fn push(&mut self, change: Change) {
        if self.changes.len() == 2 * Self::KEPT {
            self.changes.drain(..Self::KEPT);
            self.forgotten += Self::KEPT as u64;
        }
        self.changes.push(change);
    }

    pub fn revision(&self) -> Revision {
        Revision { log: self.id, count: self.forgotten + self.changes.len() as u64 }
    }

    pub fn since(&self, revision: Revision) -> Option<&[Change]> {
        let first = revision.count.checked_sub(self.forgotten).filter(|_| revision.log == self.id)?;
        self.changes.get(first as usize..)
    }
}

impl Default for ChangeLog {
    fn default() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), forgotten: 0, changes: Vec::new() }
    }
}

impl Clone for ChangeLog {
    /// A copy of a scene goes its own way, so it starts a log of its own.
    fn clone(&self) -> Self {
        Self::default()
    }
}
