//! The features again, as users meet them: through the command line and, on Linux with Xvfb and xdotool, the window.

mod commands;
#[cfg(target_os = "linux")]
#[path = "../../tests/window/desktop.rs"]
#[allow(dead_code, reason = "the tests use more of it")]
mod desktop;
#[path = "../../../benches/timings/green_screen.rs"]
mod green_screen;
mod inputs;
#[path = "../../../benches/timings/stopwatch.rs"]
mod stopwatch;
#[cfg(target_os = "linux")]
#[path = "../../tests/window/visit.rs"]
#[allow(dead_code, reason = "the tests use more of it")]
mod visit;
#[cfg(target_os = "linux")]
mod window;

const ALL: &[&[stopwatch::Feature]] = &[
    commands::ALL,
    #[cfg(target_os = "linux")]
    window::ALL,
];

fn main() -> anyhow::Result<()> {
    stopwatch::time(ALL)
}
