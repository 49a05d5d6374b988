//! A device that is lost in the middle of a frame ends `run` with an error. The window is on an Xvfb of its own.

use moodroom_renderer::{Gpu, wgpu};
use moodroom_window::{App, Error, Frame, Options, Window};
use std::{
    env,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

/// Set for the process that opens the window.
const ON_XVFB: &str = "MOODROOM_TEST_ON_XVFB";

struct Unplugged;

impl App for Unplugged {
    type Error = Error;

    fn new(_: &Gpu, _: &Window, _: wgpu::TextureFormat) -> Result<Self, Error> {
        Ok(Self)
    }

    fn draw(&mut self, frame: &mut Frame) -> Result<(), Error> {
        frame.gpu.device.destroy();
        Ok(())
    }
}

fn main() {
    if env::var_os(ON_XVFB).is_some() {
        let options = Options { size: [64, 64], frames: Some(10), ..Options::titled("Unplugged") };
        let outcome = moodroom_window::run::<Unplugged>(options);
        assert!(matches!(outcome, Err(Error::Gpu(moodroom_renderer::Error::Lost))), "{outcome:?}");
    } else if cfg!(target_os = "linux") && !env::args().any(|word| word == "--list" || word == "--ignored") {
        run_on_xvfb();
    }
}

fn run_on_xvfb() {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-terminate", "-screen", "0", "64x64x24"]);
    let mut server = xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("this test needs Xvfb");
    let number = BufReader::new(server.stdout.take().unwrap()).lines().next().expect("Xvfb did not start");
    let mut program = Command::new(env::current_exe().unwrap());
    program.env(ON_XVFB, "1").env("DISPLAY", format!(":{}", number.unwrap()));
    let output = program.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET").output();
    // It ends with its last client, and tidies its socket away.
    if !output.as_ref().is_ok_and(|output| output.status.success()) {
        _ = server.kill();
    }
    server.wait().unwrap();
    let output = output.unwrap();
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
}
