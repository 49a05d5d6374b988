//! Work that a frame must not wait for.

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{
    LazyLock,
    mpsc::{self, Receiver, TryRecvError},
};

/// Pools of their own: a frame that waits for the global one could be handed a piece of this work.
static POOLS: [LazyLock<Option<ThreadPool>>; 2] = [LazyLock::new(pool), LazyLock::new(pool)];

fn pool() -> Option<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(1).thread_name(|_| "weather".into()).build().ok()
}

/// At most one piece of work at a time.
pub(crate) struct Errand<T>(Option<Receiver<T>>);

impl<T> Default for Errand<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Errand<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::start_on(&POOLS[0], work)
    }

    /// For long work, which must not hold up the rest.
    pub fn start_aside(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::start_on(&POOLS[1], work)
    }

    fn start_on(pool: &Option<ThreadPool>, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (done, result) = mpsc::channel();
        let work = move || _ = done.send(work());
        match pool {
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
