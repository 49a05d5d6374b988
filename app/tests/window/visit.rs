//! A running `moodroom run --events`.

use crate::desktop::Desktop;
use serde_json::{Value, json};
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::Duration,
};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(180);

/// The program, with no display and no sound device.
pub fn moodroom(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_moodroom"));
    command.env("MOODROOM_HOME", home).env("ALSA_CONFIG_PATH", "/dev/null").env("WINIT_X11_SCALE_FACTOR", "1");
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

pub struct Visit {
    program: Child,
    lines: Receiver<String>,
    /// The events that have been read so far.
    pub seen: Vec<Value>,
    /// How many of those have been waited past.
    passed: usize,
}

impl Visit {
    /// Returns once the first frame is on the screen.
    pub fn start(desktop: &Desktop, home: &Path, arguments: &[&str]) -> Self {
        // The guide's card would cover pixels that tests look at. A home that is unusable stays so.
        let settings = fs::create_dir_all(home).and_then(|()| fs::File::create_new(home.join("settings.toml")));
        _ = settings.and_then(|mut file| file.write_all(b"guide_seen = true\n"));
        let mut command = moodroom(home);
        command.args(["run", "--events"]).args(arguments).env("DISPLAY", &desktop.display);
        Self::of(&mut command, "desktop")
    }

    /// Returns once a command's first frame shows in this shell.
    pub fn of(command: &mut Command, shell: &str) -> Self {
        let mut program = command.stdout(Stdio::piped()).spawn().unwrap();
        let ((sender, lines), output) = (mpsc::channel(), BufReader::new(program.stdout.take().unwrap()));
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut visit = Self { program, lines, seen: Vec::new(), passed: 0 };
        visit.wait_for(json!({ "event": "ready", "shell": shell }));
        visit
    }

    /// The next event that has all of `wanted`'s keys and values.
    pub fn wait_for(&mut self, wanted: Value) -> Value {
        let matches = |event: &Value| wanted.as_object().unwrap().iter().all(|(key, value)| event[key] == *value);
        self.passed = self.find(self.passed, matches, &wanted.to_string()) + 1;
        self.seen[self.passed - 1].clone()
    }

    /// It may have come at any time.
    pub fn wait_for_notice(&mut self, words: &str) {
        self.find(0, |event| event["text"].as_str().is_some_and(|text| text.contains(words)), words);
    }

    /// The disk may be quicker or slower than all else.
    pub fn wait_until_saved(&mut self) {
        self.wait_meanwhile("saved");
    }

    /// For the next event of a kind that keeps no order with the rest.
    pub fn wait_meanwhile(&mut self, kind: &str) {
        self.find(self.passed, |event| event["event"] == kind, kind);
    }

    /// Goes up with every frame, and stands still without one.
    pub fn presenter_wakings(&self) -> u64 {
        let threads = fs::read_dir(format!("/proc/{}/task", self.program.id())).unwrap().flatten();
        let mut statuses = threads.filter_map(|thread| fs::read_to_string(thread.path().join("status")).ok());
        let status = statuses.find(|status| status.starts_with("Name:\tpresenter")).unwrap();
        status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:")).unwrap().trim().parse().unwrap()
    }

    /// It may have come at any time.
    pub fn wait_until(&mut self, matches: impl Fn(&Value) -> bool) {
        self.find(0, matches, "an event");
    }

    /// Gives all its events.
    pub fn end_by_signal(mut self, signal: &str) -> Vec<Value> {
        self.signal(signal).wait_for_the_end();
        std::mem::take(&mut self.seen)
    }

    pub fn signal(&mut self, signal: &str) -> &mut Self {
        let kill = format!("kill -s {signal} {}", self.program.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    /// Says whether it ended well.
    pub fn wait_for_the_end(&mut self) -> bool {
        while let Some(line) = self.next_line("the end") {
            self.seen.extend(serde_json::from_str(&line));
        }
        self.program.wait().unwrap().success()
    }

    pub fn quit(mut self, desktop: &Desktop) {
        desktop.xdotool("key ctrl+q");
        assert!(self.wait_for_the_end());
    }

    fn find(&mut self, from: usize, matches: impl Fn(&Value) -> bool, what: &str) -> usize {
        loop {
            if let Some(index) = self.seen[from..].iter().position(&matches) {
                return from + index;
            }
            let line = self.next_line(what).unwrap_or_else(|| panic!("it ended before {what}, after {:?}", self.seen));
            self.seen.push(serde_json::from_str(&line).expect("every line is JSON"));
        }
    }

    fn next_line(&self, awaited: &str) -> Option<String> {
        let line = self.lines.recv_timeout(PATIENCE);
        assert!(line != Err(RecvTimeoutError::Timeout), "no sign of {awaited}, after {}", json!(self.seen));
        line.ok()
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        _ = self.program.kill();
        _ = self.program.wait();
    }
}
