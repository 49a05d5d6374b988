//! A winit window with a wgpu surface. Escape closes it, and so does `FRAMES=n` in the environment after n frames.

use anyhow::{Context, Result, bail};
use moodroom_renderer::Gpu;
use std::{sync::Arc, time::Instant};
use wgpu::CurrentSurfaceTexture as Acquired;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::NamedKey,
    window::{Window, WindowId},
};

/// What lives in the window.
pub trait App: Sized {
    fn open_gpu(adapter: &wgpu::Adapter) -> Result<Gpu> {
        Ok(Gpu::open(adapter)?)
    }

    fn new(gpu: &Gpu, window: &Window, format: wgpu::TextureFormat) -> Result<Self>;

    fn draw(&mut self, frame: &mut Frame) -> Result<()>;
}

/// One frame to record. It is submitted and shown afterwards.
pub struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub window: &'a Window,
    /// All that has happened since the last frame.
    pub events: &'a [WindowEvent],
    pub seconds: f32,
    pub size: [u32; 2],
    pub target: &'a wgpu::TextureView,
    pub encoder: &'a mut wgpu::CommandEncoder,
}

impl Frame<'_> {
    /// A pass of the host's own into `target`. It tests against `depth`, and leaves it as it is.
    pub fn pass(
        &mut self,
        target: &wgpu::TextureView,
        load: wgpu::LoadOp<wgpu::Color>,
        depth: Option<&wgpu::TextureView>,
    ) -> wgpu::RenderPass<'_> {
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let color = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        let read_only = |view| wgpu::RenderPassDepthStencilAttachment { view, depth_ops: None, stencil_ops: None };
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: depth.map(read_only),
            ..Default::default()
        })
    }
}

/// Shows an `A` until its window closes.
pub fn run<A: App>(title: &'static str) -> Result<()> {
    let frames = std::env::var("FRAMES").map_or(Ok(u64::MAX), |count| count.parse()).context("FRAMES is no count")?;
    let mut handler = Handler::<A> { title, frames, shown: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut handler)?;
    handler.outcome
}

struct Handler<A> {
    title: &'static str,
    frames: u64,
    shown: Option<Shown<A>>,
    outcome: Result<()>,
}

impl<A: App> ApplicationHandler for Handler<A> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.outcome = Shown::open(event_loop, self.title).map(|shown| self.shown = Some(shown));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(shown) = self.shown.as_mut().filter(|_| self.outcome.is_ok()) else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::KeyboardInput { event, .. } if event.logical_key == NamedKey::Escape => event_loop.exit(),
            WindowEvent::RedrawRequested => self.outcome = shown.draw(),
            event => shown.events.push(event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match &self.shown {
            Some(shown) if self.outcome.is_err() || shown.frames >= self.frames => event_loop.exit(),
            Some(shown) if shown.size().contains(&0) => {} // Minimised.
            Some(shown) => shown.window.request_redraw(),
            None => event_loop.exit(),
        }
    }

    /// The surface must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.shown = None;
    }
}

struct Shown<A> {
    app: A,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    gpu: Gpu,
    instance: wgpu::Instance,
    window: Arc<Window>,
    events: Vec<WindowEvent>,
    opened: Instant,
    frames: u64,
}

impl<A: App> Shown<A> {
    fn open(event_loop: &ActiveEventLoop, title: &str) -> Result<Self> {
        let attributes = Window::default_attributes().with_title(title).with_inner_size(LogicalSize::new(960, 600));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let adapter = Gpu::adapter(&instance, Some(&surface))?;
        let mut config = surface.get_default_config(&adapter, 1, 1).context("the GPU cannot draw to this window")?;
        // The renderer takes any format, but the examples' own passes write linear colours.
        config.format = config.format.add_srgb_suffix();
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let gpu = A::open_gpu(&adapter)?;
        let (app, events, opened) = (A::new(&gpu, &window, config.format)?, Vec::new(), Instant::now());
        Ok(Self { app, surface, config, is_configured: false, gpu, instance, window, events, opened, frames: 0 })
    }

    fn size(&self) -> [u32; 2] {
        self.window.inner_size().into()
    }

    fn draw(&mut self) -> Result<()> {
        let Some(texture) = self.acquire()? else { return Ok(()) };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.app.draw(&mut Frame {
            gpu: &self.gpu,
            window: &self.window,
            events: &std::mem::take(&mut self.events),
            seconds: self.opened.elapsed().as_secs_f32(),
            size: [self.config.width, self.config.height],
            target: &texture.texture.create_view(&Default::default()),
            encoder: &mut encoder,
        })?;
        self.gpu.queue.submit([encoder.finish()]);
        self.window.pre_present_notify();
        self.gpu.queue.present(texture);
        self.frames += 1;
        Ok(())
    }

    /// The texture to draw into, unless this frame is to be skipped.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let size = self.size();
        if size.contains(&0) {
            return Ok(None);
        }
        if !self.is_configured || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = self.gpu.check_size(size)?;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        let acquired = self.surface.get_current_texture();
        self.is_configured = matches!(acquired, Acquired::Success(_) | Acquired::Timeout | Acquired::Occluded);
        match acquired {
            Acquired::Success(texture) | Acquired::Suboptimal(texture) => return Ok(Some(texture)),
            Acquired::Lost => self.surface = self.instance.create_surface(self.window.clone())?,
            Acquired::Validation => bail!("the window's surface cannot be used"),
            Acquired::Timeout | Acquired::Occluded | Acquired::Outdated => {}
        }
        Ok(None)
    }
}
