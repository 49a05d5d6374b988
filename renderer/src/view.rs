//! A view: the targets, history and exposure of one eye or two.

mod film;
mod targets;

pub use self::{
    film::{EyeUniform, Film, Jitter, Moment},
    targets::OCCLUSION_FORMATS,
};

use crate::{
    Gpu, PassTime, Settings, Statistics, batches::Batches, bindings::Groups, passes::exposure::Metering, timing::Timer,
};
use std::time::Instant;

/// What one camera, or one pair of eyes, keeps from frame to frame. It takes its size from the target it is drawn to.
///
/// Draw each view at most once in a submission, and submit the encoders it is drawn into in order.
pub struct View {
    /// May change between any two frames.
    pub settings: Settings,
    /// One, unless two eyes are drawn in turn.
    pub(crate) films: Vec<Film>,
    pub(crate) metering: Metering,
    pub(crate) batches: Batches,
    pub(crate) instances: wgpu::Buffer,
    pub(crate) groups: Groups,
    pub(crate) timer: Timer,
    pub(crate) statistics: Statistics,
    pub(crate) is_current: bool,
    pub(crate) last_drawn: Option<Instant>,
    /// Set while a still is being averaged.
    pub(crate) still_sample: Option<Jitter>,
}

impl View {
    /// A view that has drawn nothing yet.
    pub fn new(gpu: &Gpu, settings: Settings) -> Self {
        Self {
            settings,
            films: Vec::new(),
            metering: Metering::new(gpu),
            batches: Batches::new(gpu),
            instances: gpu.buffer("instances", 16, wgpu::BufferUsages::VERTEX),
            groups: Groups::default(),
            timer: Timer::new(gpu),
            statistics: Statistics::default(),
            is_current: false,
            last_drawn: None,
            still_sample: None,
        }
    }

    /// Forgets earlier frames, for a camera that has jumped: exposure and temporal anti-aliasing start afresh.
    pub fn cut(&mut self) {
        self.last_drawn = None;
        self.films.iter_mut().for_each(Film::forget_history);
    }

    /// An eye's `Depth32Float` texture from the last frame: 1 at the near plane, and 0 where the sky shows. The host
    /// may sample or copy it, or test its own drawing against it with `CompareFunction::Greater`.
    pub fn depth(&self, eye: usize) -> Option<&wgpu::TextureView> {
        self.films.iter().flat_map(|film| &film.targets.depths).nth(eye)
    }

    /// Whether the last draw showed the scene as it is, and not an older picture while shaders compile.
    pub fn is_current(&self) -> bool {
        self.is_current
    }

    /// What the last frame drew.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// The passes of the latest finished frame that had [`Settings::time_passes`], in order. Empty if the device
    /// has no timestamps.
    pub fn pass_times(&self) -> Vec<PassTime> {
        self.timer.totals()
    }

    /// The same passes, with each step of one, such as each shadow map, on its own.
    pub fn pass_timeline(&self) -> Vec<PassTime> {
        self.timer.timeline()
    }

    /// Keeps the passes with these names from the GPU while [`Settings::time_passes`] is set, to see what they cost.
    /// Later passes read what these last left in their targets, so the picture is wrong.
    pub fn skip_passes(&mut self, names: &[String]) {
        self.timer.skipped = names.to_vec();
    }

    /// How much of the way to the metered exposure this frame goes.
    pub(crate) fn adaptation(&self) -> f32 {
        const SECONDS: f32 = 0.5;
        match self.last_drawn {
            None => 1.0,
            Some(_) if self.still_sample.is_some() => 0.0,
            Some(then) => 1.0 - (-then.elapsed().as_secs_f32() / SECONDS).exp(),
        }
    }
}
