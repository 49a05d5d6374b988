//! A window's surface, kept at its size.

use moodroom_renderer::{
    Gpu,
    wgpu::{self, CurrentSurfaceTexture as Acquired},
};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};
use winit::window::Window;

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
    /// The driver has let go of it. See [`Surface::renew`].
    #[error("the window's surface was lost")]
    Lost,
    /// There is no device.
    #[error(transparent)]
    Gpu(#[from] moodroom_renderer::Error),
}

/// What a window is drawn on, for a program with an event loop of its own. [`run`](crate::run) has one inside.
pub struct Surface {
    /// It is there until this is dropped.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    adapter: wgpu::Adapter,
    instance: wgpu::Instance,
    window: Arc<Window>,
}

impl Surface {
    /// Finds the fastest adapter for a window, and takes the first of its formats that `is_wanted`, if there is one.
    pub fn new(window: Arc<Window>, is_wanted: impl Fn(&wgpu::TextureFormat) -> bool) -> Result<Self, Error> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(window.clone())?;
        let (adapter, size) = (Gpu::adapter(&instance, Some(&surface))?, window.inner_size());
        let mut config = surface.get_default_config(&adapter, size.width, size.height).ok_or(Error::Surface)?;
        config.format = surface.get_capabilities(&adapter).formats.into_iter().find(is_wanted).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self { surface: Some(surface), config, is_configured: false, adapter, instance, window })
    }

    /// Its window.
    pub fn window(&self) -> &Window {
        &self.window
    }

    /// What to [open the device](Gpu::open) on.
    pub fn adapter(&self) -> &wgpu::Adapter {
        &self.adapter
    }

    /// Of its textures.
    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// In pixels. It is zero while the window is minimised.
    pub fn size(&self) -> [u32; 2] {
        [self.config.width, self.config.height]
    }

    /// Call it when the window is resized. The next texture has that size, or the largest that the device allows.
    pub fn resize(&mut self, size: [u32; 2]) {
        ([self.config.width, self.config.height], self.is_configured) = (size, false);
    }

    /// The texture to draw into, unless this frame is to be skipped.
    pub fn acquire(&mut self, gpu: &Gpu) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        if self.size().contains(&0) {
            return Ok(None);
        }
        if !self.is_configured {
            self.resize(self.size().map(|side| side.min(gpu.device.limits().max_texture_dimension_2d)));
        }
        let surface = self.surface.as_ref().ok_or(Error::Lost)?;
        if !self.is_configured {
            surface.configure(&gpu.device, &self.config);
            self.is_configured = true;
        }
        match surface.get_current_texture() {
            Acquired::Success(texture) | Acquired::Suboptimal(texture) => return Ok(Some(texture)),
            Acquired::Timeout | Acquired::Occluded => {}
            // A new size comes as an event: winit panics if it is asked for that of a window that was destroyed.
            Acquired::Outdated => self.is_configured = false,
            Acquired::Lost => return Err(Error::Lost),
            Acquired::Validation => return Err(Error::Surface),
        }
        Ok(None)
    }

    /// Makes it again after [`Error::Lost`], for the same device.
    pub fn renew(&mut self) -> Result<(), Error> {
        release(self.surface.replace(self.instance.create_surface(self.window.clone())?));
        self.is_configured = false;
        Ok(())
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        release(self.surface.take());
    }
}

/// wgpu panics when it drops a surface whose last texture a lost device never gave back.
fn release(surface: Option<wgpu::Surface>) {
    _ = catch_unwind(AssertUnwindSafe(|| drop(surface)));
}
