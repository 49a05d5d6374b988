//! The left eye's picture in a window, for whoever is watching.
//!
//! A window may keep its next texture back for as long as it likes, so another thread waits for that. A frame draws
//! the mirror only if one is at hand.

mod crop;

use crate::{Error, foreign::Graphics};
use crop::Crop;
use moodroom_renderer::Gpu;
use std::{
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, Sender},
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};
use wgpu::{CurrentSurfaceTexture, PresentMode};

/// From one of the mirror's frames to the next, at least.
const PERIOD: Duration = Duration::from_millis(30);
/// Where presenting is slow, the mirror rests this many times as long as it took, up to a limit.
const REST: u32 = 20;
const LONGEST_REST: Duration = Duration::from_secs(1);

/// A window's size in pixels, which its own thread sets and the headset's reads. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct WindowSize(Arc<Mutex<[u32; 2]>>);

impl WindowSize {
    /// A window that is hidden has a size of 0.
    pub fn set(&self, size: [u32; 2]) {
        _ = self.0.lock().map(|mut shared| *shared = size);
    }

    fn get(&self) -> [u32; 2] {
        self.0.lock().map_or([0; 2], |size| *size)
    }
}

enum State {
    /// Until then.
    Resting(Instant),
    /// For the other thread.
    Waiting,
    Drawn(wgpu::SurfaceTexture),
    /// The window is gone. The headset carries on without it.
    Broken,
}

/// A window that shows what the left eye sees; see [`Headset::mirror`](crate::Headset::mirror).
pub struct Mirror {
    state: State,
    textures: Receiver<CurrentSurfaceTexture>,
    requests: Option<Sender<()>>,
    thread: Option<JoinHandle<()>>,
    surface: Arc<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    /// The window's size when the surface was configured, unless that must be done again.
    configured_for: Option<[u32; 2]>,
    size: WindowSize,
    crop: Crop,
    gpu: Gpu,
}

impl Mirror {
    pub(crate) fn new(
        graphics: &Graphics,
        window: wgpu::SurfaceTarget<'static>,
        size: WindowSize,
    ) -> Result<Self, Error> {
        let surface = Arc::new(graphics.instance.create_surface(window).map_err(Error::gpu)?);
        let offered = surface.get_capabilities(&graphics.adapter);
        let format = offered.formats.iter().copied().find(wgpu::TextureFormat::is_srgb);
        let config = surface.get_default_config(&graphics.adapter, 1, 1).zip(format);
        let (config, format) =
            config.ok_or_else(|| Error::gpu("the headset's graphics card cannot draw to this window"))?;
        // Neither mode waits for the monitor, and the first does not tear.
        let has_mailbox = offered.present_modes.contains(&PresentMode::Mailbox);
        let present_mode = if has_mailbox { PresentMode::Mailbox } else { PresentMode::AutoNoVsync };

        let ((requests, asked), (given, textures), source) = (mpsc::channel(), mpsc::channel(), surface.clone());
        let thread =
            std::thread::spawn(move || asked.iter().for_each(|()| _ = given.send(source.get_current_texture())));
        Ok(Self {
            state: State::Resting(Instant::now()),
            textures,
            requests: Some(requests),
            thread: Some(thread),
            surface,
            config: wgpu::SurfaceConfiguration { format, present_mode, ..config },
            configured_for: None,
            size,
            crop: Crop::new(&graphics.gpu, format),
            gpu: graphics.gpu.clone(),
        })
    }

    /// Copies from the top left `size` pixels of the first layer, if the window has a texture to give.
    pub(crate) fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        eyes: &wgpu::Texture,
        size: [u32; 2],
        fov: openxr::Fovf,
    ) {
        let Ok(texture) = self.textures.try_recv() else { return };
        self.state = match texture {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                self.crop.draw(&self.gpu, encoder, (eyes, size, fov), &frame.texture);
                State::Drawn(frame)
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => State::Resting(Instant::now() + PERIOD),
            CurrentSurfaceTexture::Outdated => {
                self.configured_for = None;
                State::Resting(Instant::now() + PERIOD)
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => State::Broken,
        };
    }

    /// Call it once the headset has its frame.
    pub(crate) fn present(&mut self) {
        let (begun, size) = (Instant::now(), self.size.get());
        // What goes wrong with the window is no fault of the device's.
        let errors = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        self.state = match std::mem::replace(&mut self.state, State::Broken) {
            State::Drawn(frame) => {
                self.gpu.queue.present(frame);
                State::Resting(begun + (begun.elapsed() * REST).clamp(PERIOD, LONGEST_REST))
            }
            State::Resting(until) if until <= begun && !size.contains(&0) => {
                self.fit(size);
                State::Waiting
            }
            State::Waiting => return self.state = State::Waiting,
            state => state,
        };
        match (pollster::block_on(errors.pop()), &self.state, &self.requests) {
            (Some(_), ..) => self.state = State::Broken,
            (None, State::Waiting, Some(requests)) => _ = requests.send(()),
            _ => {}
        }
    }

    fn fit(&mut self, size: [u32; 2]) {
        if self.configured_for.replace(size) != Some(size) {
            let most = self.gpu.device.limits().max_texture_dimension_2d;
            [self.config.width, self.config.height] = size.map(|side| side.min(most));
            self.surface.configure(&self.gpu.device, &self.config);
        }
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        self.requests = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}
