//! The desktop: a window that shows the studio, or mirrors a headset.

mod controls;
mod cursor;
mod mirror;
mod overlay;
mod pace;
mod presenter;
mod recovery;
mod screen;
mod screenshot;
mod shell;
mod true_colors;
mod whereabouts;

pub use mirror::show_in_headset;

use anyhow::Result;
use moodroom_studio::{Event, Studio};
use presenter::Presented;
use shell::Shell;
use signal_hook::{consts, flag};
use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};
use winit::{
    dpi::{LogicalSize, PhysicalSize},
    event_loop::{ActiveEventLoop, EventLoop},
    platform::run_on_demand::EventLoopExtRunOnDemand,
    window::Window,
};

const USUAL_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
const LEAST_SIZE: LogicalSize<u32> = LogicalSize::new(640, 480);
/// The longest wait between updates, while the visitor is at the controls and while not.
const BUSY: Duration = Duration::from_millis(4);
const IDLE: Duration = Duration::from_millis(50);

/// A connection to the desktop.
pub struct Display(EventLoop<Presented>);

impl Display {
    /// A process can connect only once.
    pub fn connect() -> Result<Self, winit::error::EventLoopError> {
        EventLoop::with_user_event().build().map(Self)
    }

    /// Shows the studio until its window is closed. Each event is reported once the window shows what it tells of.
    pub fn show(mut self, studio: Studio, report: impl FnMut(Event)) -> Result<()> {
        let mut shell = Shell::new(studio, report, self.0.create_proxy(), listen_for_signals()?);
        // Unlike `run_app`, this forgets that the loop has ended before, as it has after a headset's mirror.
        self.0.run_app_on_demand(&mut shell)?;
        shell.outcome
    }
}

/// A signal to end raises the flag, so that the painting is saved first. A second Ctrl+C does not wait for that.
fn listen_for_signals() -> std::io::Result<Arc<AtomicBool>> {
    let is_asked = Arc::new(AtomicBool::new(false));
    flag::register_conditional_default(consts::SIGINT, is_asked.clone())?;
    for signal in [consts::SIGINT, consts::SIGTERM] {
        flag::register(signal, is_asked.clone())?;
    }
    Ok(is_asked)
}

fn create_window(event_loop: &ActiveEventLoop) -> Result<Window, winit::error::OsError> {
    let mut attributes = Window::default_attributes().with_title("moodroom").with_inner_size(USUAL_SIZE);
    if let Some(monitor) = event_loop.primary_monitor().filter(|monitor| monitor.size().width > 0) {
        let (usual, most) = (USUAL_SIZE.to_physical::<u32>(monitor.scale_factor()), monitor.size());
        attributes =
            attributes.with_inner_size(PhysicalSize::new(usual.width.min(most.width), usual.height.min(most.height)));
    }
    event_loop.create_window(attributes.with_min_inner_size(LEAST_SIZE))
}
