//! The loop that opens the window, gathers its events and asks for frames.

use crate::{App, Error, Frame, Input, Surface};
use moodroom_renderer::{Gpu, wgpu::TextureFormat};
use std::{mem::replace, time::Instant};
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::NamedKey,
    window::{Window, WindowId},
};

/// How a window opens and closes.
#[derive(Clone, Debug)]
pub struct Options {
    /// What its title bar says.
    pub title: String,
    /// Its first width and height, in points.
    pub size: [u32; 2],
    /// If not, Escape is a key like any other.
    pub closes_on_escape: bool,
    /// It closes after this many.
    pub frames: Option<u64>,
}

impl Options {
    /// A window of 960 × 600 that Escape closes.
    pub fn titled(title: &str) -> Self {
        Self { title: title.into(), size: [960, 600], closes_on_escape: true, frames: None }
    }
}

/// Shows an `A` until its window closes, or until its first error. Call it once, on the main thread.
///
/// A lost device is such an error: [`Error::Gpu`], holding [`moodroom_renderer::Error::Lost`].
pub fn run<A: App>(options: Options) -> Result<(), A::Error> {
    let mut handler = Handler::<A> { options, shown: None, outcome: Ok(()) };
    EventLoop::new().and_then(|event_loop| event_loop.run_app(&mut handler)).map_err(Error::Desktop)?;
    handler.outcome
}

struct Handler<A: App> {
    options: Options,
    shown: Option<Shown<A>>,
    outcome: Result<(), A::Error>,
}

impl<A: App> ApplicationHandler for Handler<A> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.shown.is_none() {
            self.outcome = Shown::open(event_loop, &self.options).map(|shown| self.shown = Some(shown));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(shown) = self.shown.as_mut().filter(|_| self.outcome.is_ok() && !event_loop.exiting()) else { return };
        // Not one that was pressed for another window, and is still down or comes up in this one.
        let is_escape = matches!(&event, WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
            if event.logical_key == NamedKey::Escape && event.state.is_pressed() && !event.repeat);
        if let WindowEvent::Resized(size) = event {
            shown.surface.resize(size.into());
        }
        #[cfg(target_os = "linux")]
        if event == WindowEvent::Occluded(false) {
            crate::take_unclaimed_focus(shown.surface.window());
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => self.outcome = guarded(&shown.gpu.clone(), || shown.draw()),
            _ if is_escape && self.options.closes_on_escape => event_loop.exit(),
            event => shown.events.push(event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let is_over = |shown: &Shown<A>| shown.app.is_done() || self.options.frames.is_some_and(|n| shown.frames >= n);
        match &self.shown {
            Some(shown) if self.outcome.is_err() || is_over(shown) => event_loop.exit(),
            Some(shown) if shown.surface.size().contains(&0) => {}
            Some(shown) => shown.surface.window().request_redraw(),
            None => event_loop.exit(),
        }
    }

    /// The surface must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.shown = None;
    }
}

/// [`Gpu::guard`], for an error that can be made of the window's but not of the renderer's.
fn guarded<T, E: From<Error>>(gpu: &Gpu, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    struct Failure<E>(E);

    impl<E: From<Error>> From<moodroom_renderer::Error> for Failure<E> {
        fn from(cause: moodroom_renderer::Error) -> Self {
            Self(Error::Gpu(cause).into())
        }
    }

    gpu.guard(|| work().map_err(Failure)).map_err(|Failure(error)| error)
}

struct Shown<A> {
    app: A,
    surface: Surface,
    gpu: Gpu,
    events: Vec<WindowEvent>,
    input: Input,
    opened: Instant,
    /// At the last frame.
    seconds: f64,
    frames: u64,
}

impl<A: App> Shown<A> {
    fn open(event_loop: &ActiveEventLoop, Options { title, size, .. }: &Options) -> Result<Self, A::Error> {
        let size = LogicalSize::new(size[0].max(1), size[1].max(1));
        let window = event_loop.create_window(Window::default_attributes().with_title(title).with_inner_size(size));
        // The renderer takes any format, but a host's own passes mostly write linear colours.
        let surface = Surface::new(window.map_err(Error::Window)?.into(), TextureFormat::is_srgb)?;
        let gpu = A::open_gpu(surface.adapter())?;
        let (app, input) = (guarded(&gpu, || A::new(&gpu, surface.window(), surface.format()))?, Input::default());
        Ok(Self { app, surface, gpu, events: Vec::new(), input, opened: Instant::now(), seconds: 0.0, frames: 0 })
    }

    fn draw(&mut self) -> Result<(), A::Error> {
        let texture = match self.surface.acquire(&self.gpu) {
            Ok(Some(texture)) => texture,
            Err(Error::Lost) => return Ok(self.surface.renew()?),
            skipped => return Ok(skipped.map(drop)?),
        };
        let (events, seconds) = (std::mem::take(&mut self.events), self.opened.elapsed().as_secs_f64());
        let size = self.surface.size();
        self.input.next_frame(size);
        events.iter().for_each(|event| self.input.notice(event));
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.app.draw(&mut Frame {
            gpu: &self.gpu,
            window: self.surface.window(),
            events: &events,
            input: &self.input,
            seconds: seconds as f32,
            dt: Frame::LONGEST.min((seconds - replace(&mut self.seconds, seconds)) as f32),
            size,
            target: &texture.texture.create_view(&Default::default()),
            encoder: &mut encoder,
        })?;
        self.gpu.queue.submit([encoder.finish()]);
        self.surface.window().pre_present_notify();
        self.gpu.queue.present(texture);
        self.frames += 1;
        Ok(())
    }
}
