//! Heavy work that frames and sound must not feel.

use parking_lot::FairMutex;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use thread_priority::ThreadPriority;

/// Who gives way when the cores are busy.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Urgency {
    /// The visitor may be waiting for it.
    Awaited,
    /// It runs at the lowest priority.
    Idle,
}

/// Starts `work` on a rayon pool of its own, which has half the cores and ends with it.
pub(crate) fn spawn(
    name: &'static str,
    urgency: Urgency,
    work: impl FnOnce() + Send + 'static,
) -> Result<(), ThreadPoolBuildError> {
    pool(name, urgency).map(|pool| pool.spawn(work))
}

/// Runs a piece of a bake once no other is running, since two on their own pools would take all the cores.
pub(crate) fn in_turn<T>(work: impl FnOnce() -> T) -> T {
    static TURN: FairMutex<()> = FairMutex::new(());
    let _turn = TURN.lock();
    work()
}

/// The pool that [`spawn`] uses, for work that comes again and again.
pub(crate) fn pool(name: &'static str, urgency: Urgency) -> Result<ThreadPool, ThreadPoolBuildError> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = ThreadPoolBuilder::new()
        .num_threads((cores / 2).max(1))
        .thread_name(move |index| format!("{name} {index}"))
        .start_handler(move |_| _ = (urgency == Urgency::Idle).then(|| ThreadPriority::Min.set_for_current()))
        // Its caller finds the channel closed. Without a handler, rayon would end the program.
        .panic_handler(drop);
    pool.build()
}
