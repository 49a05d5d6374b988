//! ffmpeg and ffprobe, as child processes that end when they are dropped.

use crate::Error;
use std::{
    ffi::OsString,
    io::{self, BufRead, BufReader, Read},
    path::Path,
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    thread::JoinHandle,
};

/// A sentence for users who lack ffmpeg.
pub const HOW_TO_INSTALL_FFMPEG: &str = if cfg!(target_os = "macos") {
    "Install it with `brew install ffmpeg`."
} else if cfg!(windows) {
    "Install it with `winget install ffmpeg`."
} else {
    "Install it with `sudo apt install ffmpeg`, or your system's like."
};

/// After these, as on a full disk, ffmpeg 5 still exits with 0.
const FAILURES_TO_WRITE: [&str; 2] = ["Error writing trailer", "Error closing file"];

/// Those of every thread.
static CHILDREN: Mutex<Vec<Weak<Mutex<Child>>>> = Mutex::new(Vec::new());

/// For a program that is about to end without unwinding, as on Ctrl+C: ends every ffmpeg and ffprobe that this crate
/// started. A call that would start another then never returns.
pub fn abandon_ffmpeg() {
    let children = CHILDREN.lock().unwrap_or_else(PoisonError::into_inner);
    children.iter().filter_map(Weak::upgrade).for_each(|child| Stopper(child).stop_and_wait());
    std::mem::forget(children);
}

/// The version of the ffmpeg on the `PATH`, if it and its ffprobe both run.
pub fn ffmpeg_version() -> Result<String, Error> {
    let version = |program| {
        let text = Process::start(program, |command| command.arg("-version"))?.answer().unwrap_or_default();
        Ok(text.split_whitespace().nth(2).unwrap_or("unknown").to_owned())
    };
    version("ffmpeg").and_then(|found| version("ffprobe").map(|_| found))
}

/// The name by which ffmpeg takes a path for a file, whatever dash or colon it has.
pub(crate) fn file_name(path: &Path) -> OsString {
    [Path::new("file:"), path].map(Path::as_os_str).into_iter().collect()
}

/// The arguments that open a file. If it is a playlist, it can lead only to other files.
pub(crate) fn input(path: &Path) -> [OsString; 4] {
    ["-protocol_whitelist".into(), "file".into(), "-i".into(), file_name(path)]
}

pub(crate) struct Process {
    child: Stopper,
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    complaint: Option<JoinHandle<Option<Complaint>>>,
}

struct Complaint {
    cause: String,
    /// The output is not whole, whatever the exit status says.
    is_fatal: bool,
}

/// Ends a process from any thread, which wakes whoever is reading from it.
#[derive(Clone)]
pub(crate) struct Stopper(Arc<Mutex<Child>>);

impl Stopper {
    pub fn stop(&self) {
        _ = self.lock().kill();
    }

    fn stop_and_wait(&self) {
        self.stop();
        _ = self.lock().wait();
    }

    fn lock(&self) -> MutexGuard<'_, Child> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Process {
    /// Should this program die first, the child ends when it next writes to its standard output.
    pub fn start(program: &'static str, arguments: impl FnOnce(&mut Command) -> &mut Command) -> Result<Self, Error> {
        let mut command = Command::new(program);
        command.args(["-v", "error"]).env_remove("FFREPORT").env("AV_LOG_FORCE_NOCOLOR", "1");
        arguments(&mut command).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut children = CHILDREN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut child = command.spawn().map_err(|cause| Error::NoFfmpeg { program, cause })?;
        let (output, errors) = child.stdout.take().zip(child.stderr.take()).expect("both were piped");
        widen_pipe(&output);
        let complaint = Some(std::thread::spawn(|| first_complaint(errors)));
        let input = child.stdin.take().inspect(widen_pipe);
        let child = Arc::new(Mutex::new(child));
        children.retain(|other| other.strong_count() > 0);
        children.push(Arc::downgrade(&child));
        Ok(Self { input, child: Stopper(child), output: Some(output), complaint })
    }

    /// For a child that writes there only so as to notice if this program dies.
    pub fn discarding_output(mut self) -> Self {
        if let Some(mut output) = self.output.take() {
            std::thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        }
        self
    }

    pub fn stopper(&self) -> Stopper {
        self.child.clone()
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        io::Write::write_all(self.input.as_mut().ok_or(io::ErrorKind::BrokenPipe)?, bytes)
    }

    /// Waits for the end. Gives what it complained of, if anything, as an error if it failed.
    pub fn finish(&mut self) -> Result<Option<String>, String> {
        self.input = None;
        let complaint = self.complaint.take().and_then(|reader| reader.join().ok()?);
        let is_fatal = complaint.as_ref().is_some_and(|it| it.is_fatal);
        let complaint = complaint.map(|it| it.cause);
        match self.child.lock().wait() {
            Ok(status) if status.success() && !is_fatal => Ok(complaint),
            Ok(status) => Err(complaint.unwrap_or_else(|| format!("ffmpeg stopped ({status})"))),
            Err(cause) => Err(cause.to_string()),
        }
    }

    /// All that it prints, or its complaint.
    pub fn answer(mut self) -> Result<String, String> {
        let mut bytes = Vec::new();
        self.read_to_end(&mut bytes).map_err(|cause| cause.to_string())?;
        self.finish().map(|_| String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl Read for Process {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.output.as_mut().map_or(Ok(0), |output| output.read(bytes))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.stop_and_wait();
    }
}

/// Reads to the end, so that the child never blocks. The first line is the cause, and the rest follow from it, but a
/// failure to write outweighs any other.
fn first_complaint(errors: impl Read) -> Option<Complaint> {
    let is_fatal = |line: &str| FAILURES_TO_WRITE.iter().any(|start| line.starts_with(start));
    let lines = BufReader::new(errors).split(b'\n').map_while(Result::ok);
    let lines = lines.map(|line| String::from_utf8_lossy(&line).into_owned());
    let line = lines.reduce(|first, next| if is_fatal(&next) && !is_fatal(&first) { next } else { first })?;
    // It starts with `[decoder @ address]` or `file:name:`, which tell the user nothing.
    let cause = if line.starts_with('[') { line.split_once("] ") } else { line.rsplit_once(": ") };
    Some(Complaint { cause: cause.map_or(&*line, |(_, cause)| cause).trim().to_owned(), is_fatal: is_fatal(&line) })
}

/// Lets a pipe that carries frames hold more, so that its two ends wake each other less. Other files are left alone.
#[cfg(target_os = "linux")]
pub(crate) fn widen_pipe(pipe: &impl std::os::fd::AsFd) {
    _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn widen_pipe<T>(_: &T) {}
