//! Work that a frame must not wait for.

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{
    LazyLock,
    mpsc::{self, Receiver, TryRecvError},
};

/// A pool of its own: a frame that waits for the global one could be handed a piece of this work.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().num_threads(1).thread_name(|_| "weather".into()).build().ok());

/// At most one piece of work at a time.
pub(crate) struct Errand<T>(Option<Receiver<T>>);

impl<T> Default for Errand<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Errand<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (done, result) = mpsc::channel();
        let work = move || _ = done.send(work());
        match &*POOL {
            Some(pool) => pool.spawn(work),
            None => rayon::spawn(work),
        }
        Self(Some(result))
    }

    pub fn is_out(&self) -> bool {
        self.0.is_some()
    }

    pub fn take(&mut self) -> Option<T> {
        let result = self.0.as_ref()?.try_recv();
        self.0.take_if(|_| !matches!(result, Err(TryRecvError::Empty)));
        result.ok()
    }
}
