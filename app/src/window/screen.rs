//! The window's picture. The scene is drawn only when it has changed, and kept to go under the overlay.

mod picture;

use super::{
    overlay::{Overlay, Shown, gizmo::Gizmo, marker, pass_times::PassTimes},
    pace::Pace,
    presenter::{Presented, Presenter},
    screenshot::Screenshot,
    true_colors::TrueColors,
    whereabouts::Whereabouts,
};
use anyhow::{Context, Result, bail};
use glam::Vec2;
use moodroom_assets::{Ray, Scene};
use moodroom_renderer::{Gpu, Quality};
use moodroom_studio::{Action, Drawing, Studio};
use moodroom_window::Surface;
use picture::Shot;
use std::{
    path::PathBuf,
    sync::Arc,
    thread::JoinHandle,
    time::{Duration, Instant},
};
use wgpu::{
    TextureFormat,
    util::{TextureBlitter, TextureBlitterBuilder},
};
use winit::{event::WindowEvent, event_loop::EventLoopProxy, window::Window};

/// The pause between tries, while shaders compile or the surface has no texture to give.
const RETRY: Duration = Duration::from_millis(60);
/// A software driver keeps shadow maps in the program's own memory, and draws them anew whenever the sun moves.
const SOFTWARE_SHADOW_SIZE: u32 = 1536;

fn quality_for(gpu: &Gpu) -> Quality {
    let usual = Quality::for_gpu(gpu);
    if gpu.is_software() { Quality { sun_shadow_size: SOFTWARE_SHADOW_SIZE, ..usual } } else { usual }
}

pub struct Screen {
    /// First, so that its last frame is gone before the surface is.
    presenter: Presenter,
    pub overlay: Overlay,
    surface: Surface,
    gpu: Gpu,
    drawing: Drawing,
    true_colors: Option<TrueColors>,
    /// For a picture of the window's size, and for a smaller one.
    blitters: [TextureBlitter; 2],
    /// The scene without the overlay. It is `None` at first, and after a resize.
    picture: Option<wgpu::TextureView>,
    /// What `picture` shows.
    shot: Option<Shot>,
    /// The last shot that was drawn in full. The picture keeps it while shaders compile.
    last_shot: Option<Shot>,
    pace: Pace,
    /// When the frame that is on its way was begun, if it is of a moving view.
    moving_frame: Option<Instant>,
    wants_screenshot: bool,
    screenshot: Option<JoinHandle<Result<PathBuf>>>,
    is_occluded: bool,
    whereabouts: Whereabouts,
    /// As of when a frame was last due.
    is_put_away: bool,
    is_opening: bool,
    /// Whether a frame was asked for and has not been drawn.
    owes_frame: bool,
    settled_at: Instant,
    retry_at: Instant,
}

impl Screen {
    pub fn new(window: &Arc<Window>, scene: &Scene, proxy: EventLoopProxy<Presented>) -> Result<Self> {
        // egui blends in sRGB's own space.
        let is_plain = |format: &TextureFormat| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm);
        let surface = Surface::new(window.clone(), is_plain).context("cannot draw; `moodroom doctor` says more")?;
        let gpu = Gpu::open(surface.adapter())?;
        gpu.clone().guard(|| Self::on(gpu, window, surface, scene, proxy))
    }

    fn on(
        gpu: Gpu,
        window: &Arc<Window>,
        surface: Surface,
        scene: &Scene,
        proxy: EventLoopProxy<Presented>,
    ) -> Result<Self> {
        let format = surface.format();
        let drawing = Drawing::new(&gpu, scene, quality_for(&gpu))?;
        Ok(Self {
            presenter: Presenter::new(gpu.queue.clone(), proxy),
            overlay: Overlay::new(window, &gpu, format),
            drawing,
            blitters: [wgpu::FilterMode::Nearest, wgpu::FilterMode::Linear]
                .map(|filter| TextureBlitterBuilder::new(&gpu.device, format).sample_type(filter).build()),
            true_colors: None,
            picture: None,
            shot: None,
            last_shot: None,
            pace: Pace::new(Instant::now()),
            moving_frame: None,
            wants_screenshot: false,
            screenshot: None,
            is_occluded: false,
            whereabouts: Whereabouts::of(window),
            is_put_away: false,
            is_opening: true,
            owes_frame: true,
            settled_at: Instant::now(),
            retry_at: Instant::now(),
            surface,
            gpu,
        })
    }

    pub fn notice(&mut self, event: &WindowEvent, is_mouse_captured: bool) {
        match *event {
            WindowEvent::Resized(size) => {
                self.surface.resize(size.into());
                (self.picture, self.owes_frame) = (None, true);
            }
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::RedrawRequested | WindowEvent::ScaleFactorChanged { .. } => self.owes_frame = true,
            _ => self.pace.note_use(Instant::now()),
        }
        self.overlay.notice(event, is_mouse_captured);
    }

    /// The ray under a pixel.
    pub fn ray(&self, studio: &Studio, pixel: Vec2) -> Ray {
        studio.aiming_camera().viewport(self.surface.size()).ray(pixel)
    }

    /// In pixels.
    pub fn height(&self) -> f32 {
        self.surface.size()[1] as f32
    }

    pub fn is_busy(&self) -> bool {
        self.presenter.is_busy()
    }

    /// When an idle window may draw again, unless that is now.
    pub fn next_turn(&self) -> Option<Instant> {
        self.pace.next_turn(Instant::now())
    }

    /// The next frame is drawn in full detail, and saved without the overlay.
    pub fn ask_for_screenshot(&mut self) {
        self.wants_screenshot |= self.screenshot.is_none();
        self.owes_frame = true;
    }

    pub fn saved_screenshot(&mut self, waits: bool) -> Option<Result<PathBuf>> {
        self.screenshot.take_if(|thread| waits || thread.is_finished())?.join().ok()
    }

    /// Says whether there is anything new to be seen, and if so has the window redrawn.
    pub fn ask_for_frame(&mut self, studio: &Studio, pointer: Option<Vec2>) -> bool {
        if let Some(begun) = self.moving_frame.take() {
            self.pace.learn(begun.elapsed(), self.surface.size());
            self.pace.note_motion(Instant::now());
        }
        let was_put_away = std::mem::take(&mut self.is_put_away);
        let has_news = !self.is_hidden()
            && (self.owes_frame
                || self.drawing.projector.is_due(studio)
                || self.needs_scene(studio)
                || self.overlay.differs_from(&self.shown(studio, pointer)));
        let may_draw = Instant::now() >= self.retry_at && self.next_turn().is_none();
        // A window that is opening may not be mapped yet.
        self.is_put_away = has_news
            && (may_draw || was_put_away)
            && !self.is_opening
            && self.whereabouts.is_put_away(self.surface.window());
        let is_due = has_news && !self.is_put_away;
        if is_due && may_draw {
            self.surface.window().request_redraw();
        } else {
            // wgpu frees finished uploads and replaced textures only when it is polled or given another frame.
            // Drawing is what tells of a lost device.
            self.owes_frame |= self.gpu.guard(|| anyhow::Ok(self.gpu.device.poll(wgpu::PollType::Poll))).is_err();
        }
        is_due
    }

    /// Says whether a frame that shows the studio as it is now is on its way. Buttons that were clicked go to
    /// `actions`. After an error, only a new screen can draw.
    pub fn draw(&mut self, studio: &Studio, pointer: Option<Vec2>, actions: &mut Vec<Action>) -> Result<bool> {
        if self.is_hidden() || self.is_busy() {
            return Ok(false);
        }
        self.gpu.clone().guard(|| self.draw_frame(studio, pointer, actions))
    }

    fn draw_frame(&mut self, studio: &Studio, pointer: Option<Vec2>, actions: &mut Vec<Action>) -> Result<bool> {
        let begun = Instant::now();
        let Some(frame) = self.acquire()? else {
            self.retry_at = Instant::now() + RETRY;
            return Ok(false);
        };
        let mut picture = self.picture.clone().unwrap_or_else(|| self.blank_picture());
        let target = frame.texture.create_view(&Default::default());
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let has_new_video = self.drawing.project(studio, actions);
        self.overlay.show_video(&self.gpu, self.drawing.projector.texture(), &studio.interface());
        if has_new_video || self.needs_scene(studio) {
            let was_from = self.last_shot.map(|shot| shot.camera);
            picture = self.draw_scene(&mut encoder, studio, picture)?;
            self.moving_frame = self.shot.zip(was_from).filter(|(shot, from)| shot.camera != *from).map(|_| begun);
        }
        let takes_screenshot = self.shot.is_some() && std::mem::take(&mut self.wants_screenshot);
        let screenshot = takes_screenshot.then(|| Screenshot::record(&self.gpu, &mut encoder, picture.texture()));
        self.blitters[usize::from(picture.texture().size() != frame.texture.size())].copy(
            &self.gpu.device,
            &mut encoder,
            &picture,
            &target,
        );
        actions.extend(self.overlay.draw(&self.gpu, &mut encoder, &target, self.shown(studio, pointer)));
        self.gpu.queue.submit([encoder.finish()]);
        if let Some(screenshot) = screenshot {
            self.screenshot = Some(screenshot.save(self.gpu.clone(), studio.home().screenshots()));
        }
        self.pace.note_frame(begun);
        self.surface.window().pre_present_notify();
        self.presenter.present(frame);
        self.owes_frame = false;
        Ok(self.shot.is_some())
    }

    /// Tells the studio what cannot be drawn.
    pub fn tell_problems(&mut self, studio: &mut Studio) {
        self.drawing.tell_problems(studio);
    }

    fn is_hidden(&self) -> bool {
        self.is_occluded || self.is_put_away || self.surface.size().contains(&0)
    }

    fn shown(&self, studio: &Studio, pointer: Option<Vec2>) -> Shown {
        let interface = studio.interface();
        let (rim, viewport) = (
            pointer.map(|at| studio.brush_outline(self.ray(studio, at))),
            studio.camera().viewport(self.surface.size()),
        );
        let brush_rim =
            rim.into_iter().flatten().filter_map(|at| Some(viewport.screen_from_world(at)?.truncate())).collect();
        let marker = interface.destination.and_then(|at| marker::outline(at, &viewport));
        let inspector = interface.inspector.as_deref();
        let gizmo = inspector.map(|face| Gizmo::of(face, &studio.camera(), self.surface.size())).unwrap_or_default();
        let custom = inspector.into_iter().flat_map(|face| &face.materials).filter(|(_, it)| it.shader.is_some());
        let declared = custom.map(|&(id, _)| (id, self.drawing.renderer.properties(id).cloned().collect())).collect();
        let timed = self.last_shot.filter(|shot| shot.settings.time_passes);
        let pass_times = timed.map(|shot| PassTimes { passes: self.drawing.view.pass_times(), size: shot.detail.size });
        Shown { pass_times, brush_rim, marker, gizmo, declared, interface, pointer, is_opening: self.is_opening }
    }

    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        if let Some(fault) = self.drawing.fault() {
            bail!("the GPU failed: {fault}");
        }
        Ok(self.surface.acquire(&self.gpu)?)
    }
}
