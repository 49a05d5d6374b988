//! The window while the studio is in a headset. It only mirrors the view, and closing it ends the visit.

use super::{
    Display, IDLE, LEAST_SIZE,
    controls::{Command, Controls},
    listen_for_signals,
    presenter::Presented,
};
use anyhow::{Context, Result};
use moodroom_studio::{Event, Mode, Studio};
use moodroom_xr::{Headset, Mirror, WindowSize};
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, ScopedJoinHandle},
};
use winit::{
    application::ApplicationHandler,
    dpi::{PhysicalPosition, PhysicalSize},
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow},
    platform::run_on_demand::EventLoopExtRunOnDemand,
    window::{Window, WindowAttributes, WindowId},
};

/// `None` if the visit was ended, or else why the headset was lost.
type Loss = Option<moodroom_xr::Error>;

/// Shows the studio in a headset, and on the display if there is one, which can be used again afterwards.
pub fn show_in_headset(
    headset: Headset,
    display: Option<&mut Display>,
    studio: &mut Studio,
    report: impl FnMut(Event) + Send,
) -> Result<Loss> {
    let is_asked_to_end = &*listen_for_signals()?;
    let should_end = || is_asked_to_end.load(Ordering::Relaxed);
    // When the computer shuts down, the runtime may go first.
    let show = move |headset: Headset, studio: &mut Studio, mirror| {
        headset.show(studio, mirror, should_end, report).err().filter(|_| !should_end())
    };
    let Some(Display(event_loop)) = display else { return Ok(show(headset, studio, None)) };
    // On a thread of its own, the headset does not freeze while the window is dragged.
    thread::scope(|scope| {
        let start = |headset: Headset, mirror: Result<Mirror>| {
            scope.spawn(move || {
                let mirror = mirror.map_err(|cause| studio.tell(format!("the headset has no mirror: {cause:#}"))).ok();
                show(headset, studio, mirror)
            })
        };
        let mut watcher = Watcher {
            start: Some((headset, start)),
            visit: None,
            window: None,
            size: WindowSize::default(),
            controls: Controls::default(),
            is_asked_to_end,
        };
        // A desktop that has gone away takes the visit with it, as it does without a headset.
        let outcome = event_loop.run_app_on_demand(&mut watcher);
        is_asked_to_end.fetch_or(outcome.is_err(), Ordering::Relaxed);
        let loss =
            watcher.visit.and_then(|visit| visit.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        Ok(outcome.map(|()| loss)?)
    })
}

/// Half the monitor's size and at its right edge. The top left corner is left to the runtime's own window.
fn beside_the_runtime(event_loop: &ActiveEventLoop) -> WindowAttributes {
    let window = Window::default_attributes().with_title("moodroom");
    let Some(monitor) = event_loop.primary_monitor().filter(|monitor| monitor.size().width > 0) else { return window };
    let (whole, least) = (monitor.size().cast::<i32>(), LEAST_SIZE.to_physical::<i32>(monitor.scale_factor()));
    let size = PhysicalSize::new((whole.width / 2).max(least.width), (whole.height / 2).max(least.height));
    let (x, y) = ((whole.width - size.width).max(0), (whole.height - size.height).max(0) / 2);
    window
        .with_inner_size(size)
        .with_position(PhysicalPosition::new(monitor.position().x + x, monitor.position().y + y))
}

struct Watcher<'a, Start> {
    start: Option<(Headset, Start)>,
    visit: Option<ScopedJoinHandle<'a, Loss>>,
    window: Option<Arc<Window>>,
    size: WindowSize,
    controls: Controls,
    is_asked_to_end: &'a AtomicBool,
}

impl<Start> Watcher<'_, Start> {
    fn open(&mut self, event_loop: &ActiveEventLoop, headset: &Headset) -> Result<Mirror> {
        let window =
            Arc::new(event_loop.create_window(beside_the_runtime(event_loop)).context("cannot open a window")?);
        self.size.set(window.inner_size().into());
        Ok(headset.mirror(self.window.insert(window).clone(), self.size.clone())?)
    }
}

impl<'a, Start> ApplicationHandler<Presented> for Watcher<'a, Start>
where
    Start: FnOnce(Headset, Result<Mirror>) -> ScopedJoinHandle<'a, Loss>,
{
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((headset, start)) = self.start.take() {
            let mirror = self.open(event_loop, &headset);
            self.visit = Some(start(headset, mirror));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let end = || self.is_asked_to_end.store(true, Ordering::Relaxed);
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => end(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                if let Some(Command::Quit) = self.controls.key(&event, Mode::Walking) {
                    end();
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => self.controls.modifiers = modifiers.state(),
            WindowEvent::Resized(size) => self.size.set(size.into()),
            #[cfg(target_os = "linux")]
            WindowEvent::Occluded(false) => _ = self.window.as_deref().map(moodroom_window::take_unclaimed_focus),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        event_loop.set_control_flow(ControlFlow::wait_duration(IDLE));
        if self.visit.as_ref().is_some_and(ScopedJoinHandle::is_finished) {
            self.window = None;
            event_loop.exit();
        }
    }
}
