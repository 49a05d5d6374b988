use crate::BakeError;
use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

const WHOLE: f64 = (1u64 << 40) as f64;

/// Watches and stops a bake from any thread. Clones watch the same bake.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    done: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        (self.0.done.load(Relaxed) as f64 / WHOLE).min(1.0) as f32
    }

    /// Makes the bake end soon, with [`BakeError::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    pub(crate) fn advance(&self, fraction: f32) {
        self.0.done.fetch_add((f64::from(fraction) * WHOLE) as u64, Relaxed);
    }

    pub(crate) fn check(&self) -> Result<(), BakeError> {
        if self.0.cancelled.load(Relaxed) { Err(BakeError::Cancelled) } else { Ok(()) }
    }
}
