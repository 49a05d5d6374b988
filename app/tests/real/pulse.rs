//! A private PulseAudio with a null sink, and a recorder of what is played into it.

use std::fs::File;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub const RATE: usize = 48_000;

/// Sound that is played in real time drops out on a busy machine. So tests take turns, and where it is allowed, the
/// calling thread and all that it starts get the lowest real-time priority.
pub fn take_turn() -> MutexGuard<'static, ()> {
    let thread = std::fs::read_link("/proc/thread-self").unwrap();
    favour(&thread.file_name().unwrap().to_string_lossy());
    wait_for_turn()
}

pub fn wait_for_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn favour(thread_id: &str) {
    let _ = Command::new("chrt").args(["--rr", "--pid", "1", thread_id]).output();
}

/// A process that ends with the test, even one that panics.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("cannot start {:?}: {error}", command.get_program())))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A command whose only sound server is the one in `home`.
pub fn command(program: &str, home: &Path) -> Command {
    let mut command = Command::new(program);
    for variable in ["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "MOODROOM_HOME"] {
        command.env(variable, home);
    }
    command.env("PULSE_SERVER", format!("unix:{}", home.join("pulse.sock").display()));
    command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").stdin(Stdio::null());
    command
}

pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub struct Pulse<'a> {
    home: &'a Path,
    _recorder: Running,
    _server: Running,
}

impl<'a> Pulse<'a> {
    /// Starts a server, and makes it ALSA's default device for commands run in `home`.
    pub fn start(home: &'a Path) -> Self {
        std::fs::write(home.join(".asoundrc"), "pcm.!default { type pulse }").unwrap();
        let socket = format!("module-native-protocol-unix socket={}/pulse.sock auth-anonymous=1", home.display());
        // With rewinds, the start of a sound is missing from the recording.
        let sink = format!("module-null-sink sink_name=room rate={RATE} channels=2 format=float32le norewinds=1");
        let flags = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"];
        let server = Running::start(
            command("pulseaudio", home).args(flags).args(["-L", &sink, "-L", &socket]).stderr(Stdio::null()),
        );
        wait_until("PulseAudio answers", || {
            command("pactl", home).arg("info").output().is_ok_and(|reply| reply.status.success())
        });
        // It gives up its priority as it starts.
        favour(&server.0.id().to_string());
        let recorder = Running::start(
            command("parec", home)
                .args(["-d", "room.monitor", "--format=float32le", "--channels=1", "--latency-msec=20"])
                .arg(format!("--rate={RATE}"))
                .stdout(File::create(home.join("heard.f32")).unwrap()),
        );
        let pulse = Self { home, _recorder: recorder, _server: server };
        wait_until("the recording has begun", || !pulse.heard().is_empty());
        pulse
    }

    /// Everything played so far, in mono.
    pub fn heard(&self) -> Vec<f32> {
        std::fs::read(self.home.join("heard.f32"))
            .unwrap()
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(f32::from_le_bytes)
            .collect()
    }
}
