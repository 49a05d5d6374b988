//! A private X server with no window manager, and its keyboard, mouse and screen.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};
use tempfile::TempDir;

pub struct Desktop {
    server: Child,
    folder: TempDir,
    pub display: String,
}

impl Desktop {
    pub fn start([width, height]: [u32; 2]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &format!("{width}x{height}x24")])
            .arg("-fbdir")
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("the window tests need Xvfb");
        let mut number = String::new();
        _ = BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut number);
        let desktop = Self { server, folder, display: format!(":{}", number.trim()) };
        assert!(!number.is_empty(), "Xvfb did not start");
        desktop
    }

    pub fn xdotool(&self, commands: &str) {
        let status = Command::new("xdotool").args(commands.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("the window tests need xdotool").success(), "xdotool {commands}");
    }

    /// With the left button, all at once: far faster than frames are drawn.
    pub fn drag(&self, points: &[[u32; 2]]) {
        let moves: Vec<_> = points.iter().map(|[x, y]| format!("mousemove {x} {y}")).collect();
        self.xdotool(&format!("{} mousedown 1 {} mouseup 1", moves[0], moves[1..].join(" ")));
    }

    pub fn screenshot(&self) -> Screenshot {
        // A round trip, so that the server has drawn what it was sent.
        self.xdotool("mousemove_relative 0 0");
        Screenshot(std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap())
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // Asked to end, it removes its socket. Killed, it would not.
        let asked = Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status();
        if !asked.is_ok_and(|status| status.success()) {
            _ = self.server.kill();
        }
        _ = self.server.wait();
    }
}

/// An X window dump.
pub struct Screenshot(Vec<u8>);

impl Screenshot {
    /// Blue, green and red.
    pub fn pixel(&self, [x, y]: [u32; 2]) -> &[u8] {
        let field = |index: usize| u32::from_be_bytes(self.0.as_chunks().0[index]);
        let (header_size, bytes_per_line, colormap_size) = (field(0), field(12), 12 * field(19));
        &self.0[(header_size + colormap_size + y * bytes_per_line + 4 * x) as usize..][..3]
    }
}
