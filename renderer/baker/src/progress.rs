//! How far a bake has come, and whether it is still wanted.

use crate::BakeError;
use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

const WHOLE: f64 = (1u64 << 40) as f64;

/// Watches and stops a bake from any thread. Clones watch the same bake.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    done: Arc<AtomicU64>,
    cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        (self.done.load(Relaxed) as f64 / WHOLE).min(1.0) as f32
    }

    /// Makes the bake end soon, with [`BakeError::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// For work on the side, which is cancelled with the bake but does not count toward it.
    pub(crate) fn aside(&self) -> Self {
        Self { done: Arc::default(), cancelled: self.cancelled.clone() }
    }

    pub(crate) fn advance(&self, fraction: f32) {
        self.done.fetch_add((f64::from(fraction) * WHOLE) as u64, Relaxed);
    }

    pub(crate) fn check(&self) -> Result<(), BakeError> {
        if self.cancelled.load(Relaxed) { Err(BakeError::Cancelled) } else { Ok(()) }
    }
}
