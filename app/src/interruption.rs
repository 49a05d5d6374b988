//! Ctrl+C in a command: it ends at once, whatever it waits for, and leaves no draft and no ffmpeg behind.

use crate::terminal::{erase_bars, tell};
use signal_hook::{consts, flag, low_level::emulate_default_handler};
use std::{
    io,
    path::PathBuf,
    sync::{
        Arc, LazyLock, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    time::Duration,
};

/// A signal handler may do little more than set a number, so a thread looks at that.
const POLL: Duration = Duration::from_millis(25);
/// Another thread may add a file to a folder while it is being emptied.
const TRIES_TO_REMOVE: usize = 5;

/// 0 until one comes.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static SCRATCH_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// From now on, a signal to end tidies up first. A second one does not wait for that.
pub fn watch() -> io::Result<()> {
    // `nohup` ignores a hang-up, and takes standard error off the terminal.
    #[cfg(unix)]
    let hang_up = io::IsTerminal::is_terminal(&io::stderr()).then_some(consts::SIGHUP);
    #[cfg(not(unix))]
    let hang_up = None;
    let has_come = Arc::<AtomicBool>::default();
    flag::register_conditional_default(consts::SIGINT, has_come.clone())?;
    flag::register(consts::SIGINT, has_come)?;
    for signal in [consts::SIGINT, consts::SIGTERM].into_iter().chain(hang_up) {
        flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
    }
    let look = || {
        loop {
            std::thread::sleep(POLL);
            end_if_asked();
        }
    };
    std::thread::Builder::new().name("signals".into()).spawn(look).map(drop)
}

/// Does not return if a signal has come.
pub fn end_if_asked() {
    drop(scratch_folders());
}

/// Does a short step that an interruption must not split. It may list folders for a later one to remove.
pub fn undisturbed<T>(step: impl FnOnce(&mut Vec<PathBuf>) -> T) -> T {
    step(&mut scratch_folders())
}

fn scratch_folders() -> MutexGuard<'static, Vec<PathBuf>> {
    let folders = SCRATCH_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
    match SIGNAL.load(Ordering::SeqCst) {
        0 => folders,
        signal => end(signal as i32, &folders),
    }
}

/// Dying of the signal, and not with a status, is what stops a shell's loop too.
fn end(signal: i32, folders: &[PathBuf]) -> ! {
    moodroom_video::abandon_ffmpeg();
    moodroom_assets::abandon_writing();
    for folder in folders {
        (0..TRIES_TO_REMOVE).any(|_| std::fs::remove_dir_all(folder).is_ok());
    }
    erase_bars();
    tell("interrupted");
    _ = emulate_default_handler(signal);
    std::process::exit(128 + signal)
}
