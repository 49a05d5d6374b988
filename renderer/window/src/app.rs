//! What lives in a window, and what it is given for each frame.

use crate::{Error, Input};
use moodroom_renderer::{Gpu, wgpu};
use winit::{event::WindowEvent, window::Window};

/// What lives in the window.
pub trait App: Sized {
    /// What ends the program. The window's own errors become one too.
    type Error: From<Error>;

    /// Opens the device, if [`Gpu::open`] is not what you want.
    fn open_gpu(adapter: &wgpu::Adapter) -> Result<Gpu, Self::Error> {
        Ok(Gpu::open(adapter).map_err(Error::Gpu)?)
    }

    /// Called once the window is there. Each frame's target has `format`, which is sRGB if the window allows.
    fn new(gpu: &Gpu, window: &Window, format: wgpu::TextureFormat) -> Result<Self, Self::Error>;

    /// Called at the display's pace, but not while the window is minimised.
    fn draw(&mut self, frame: &mut Frame) -> Result<(), Self::Error>;

    /// Whether the window should close after this frame.
    fn is_done(&self) -> bool {
        false
    }
}

/// One frame to record. It is submitted and shown afterwards.
pub struct Frame<'a> {
    /// The device.
    pub gpu: &'a Gpu,
    /// The window.
    pub window: &'a Window,
    /// All that has happened since the last frame.
    pub events: &'a [WindowEvent],
    /// What those events leave of the keys and the pointer.
    pub input: &'a Input,
    /// Since the window opened.
    pub seconds: f32,
    /// Seconds since the last frame, and at most [`Self::LONGEST`].
    pub dt: f32,
    /// The target's width and height, in pixels.
    pub size: [u32; 2],
    /// What to draw into.
    pub target: &'a wgpu::TextureView,
    /// What to record into.
    pub encoder: &'a mut wgpu::CommandEncoder,
}

impl Frame<'_> {
    /// A longer wait counts as this many seconds, so that a stall does not make a game leap.
    pub const LONGEST: f32 = 0.25;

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
