//! A window's surface, kept at its size and made again when it is lost.

use moodroom_renderer::{
    Gpu,
    wgpu::{self, CurrentSurfaceTexture as Acquired},
};
use std::sync::Arc;
use winit::{event_loop::ActiveEventLoop, window::Window};

/// Why there is no window to draw in.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no desktop, or it has gone.
    #[error("cannot reach the desktop: {0}")]
    Desktop(#[from] winit::error::EventLoopError),
    /// The desktop refused.
    #[error("cannot open a window: {0}")]
    Window(#[from] winit::error::OsError),
    /// No driver takes the window.
    #[error("found no GPU driver that can draw to a window: {0}")]
    Driver(#[from] wgpu::CreateSurfaceError),
    /// The driver does not take it after all.
    #[error("the GPU cannot draw to this window")]
    Surface,
    /// There is no device, or the window is too large for it.
    #[error(transparent)]
    Gpu(#[from] moodroom_renderer::Error),
}

pub struct Surface {
    surface: wgpu::Surface<'static>,
    pub config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    pub adapter: wgpu::Adapter,
    instance: wgpu::Instance,
    pub window: Arc<Window>,
}

impl Surface {
    pub fn new(event_loop: &ActiveEventLoop, window: Window) -> Result<Self, Error> {
        let (window, display) = (Arc::new(window), Box::new(event_loop.owned_display_handle()));
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let adapter = Gpu::adapter(&instance, Some(&surface))?;
        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or(Error::Surface)?;
        // The renderer takes any format, but a host's own passes mostly write linear colours.
        let formats = surface.get_capabilities(&adapter).formats;
        config.format = formats.into_iter().find(wgpu::TextureFormat::is_srgb).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self { surface, config, is_configured: false, adapter, instance, window })
    }

    /// The window's, in pixels. It is zero while the window is minimised.
    pub fn size(&self) -> [u32; 2] {
        self.window.inner_size().into()
    }

    /// The texture to draw into, unless this frame is to be skipped.
    pub fn acquire(&mut self, gpu: &Gpu) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        let size = self.size();
        if size.contains(&0) {
            return Ok(None);
        }
        if !self.is_configured || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = gpu.check_size(size)?;
            self.surface.configure(&gpu.device, &self.config);
        }
        let acquired = self.surface.get_current_texture();
        self.is_configured = matches!(acquired, Acquired::Success(_) | Acquired::Timeout | Acquired::Occluded);
        match acquired {
            Acquired::Success(texture) | Acquired::Suboptimal(texture) => return Ok(Some(texture)),
            Acquired::Lost => self.surface = self.instance.create_surface(self.window.clone())?,
            Acquired::Validation => return Err(Error::Surface),
            Acquired::Timeout | Acquired::Occluded | Acquired::Outdated => {}
        }
        Ok(None)
    }
}
