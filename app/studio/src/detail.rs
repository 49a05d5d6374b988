//! How finely the scene is drawn, so that a window or a headset keeps its frame rate.

use crate::PictureQuality;
use moodroom_renderer::Settings;
use std::time::Duration;

/// How many frames in a row must ask for another level.
const TO_COARSEN: usize = 2;
const TO_REFINE: usize = 12;
/// Each level has this share of the width and the height of the one before.
const STEP: f32 = 0.8;
/// From this level on, there is no bloom or ambient occlusion.
const PLAIN: i32 = 3;

/// What a frame of the scene gets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// In pixels.
    pub size: [u32; 2],
    has_effects: bool,
}

impl Detail {
    /// Every pixel and every effect.
    pub fn whole(size: [u32; 2]) -> Self {
        Self { size, has_effects: true }
    }

    fn scaled(whole: [u32; 2], scale: f32, has_effects: bool) -> Self {
        Self { size: whole.map(|side| (side as f32 * scale).ceil() as u32), has_effects }
    }

    /// The settings without the effects that it does not get.
    pub fn applied_to(self, mut settings: Settings) -> Settings {
        settings.ambient_occlusion &= self.has_effects;
        settings.bloom.intensity *= f32::from(self.has_effects);
        settings
    }
}

/// How long a frame may take, and how far its picture may shrink to that end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameBudget {
    /// Slower frames make the picture coarser.
    pub slow: Duration,
    /// It gets finer if frames would then be quicker than this. The gap to `slow` keeps it from swinging.
    pub quick: Duration,
    /// In pixels. No level makes the shorter side less.
    pub least_side: u32,
}

/// Finds the finest picture that the GPU keeps up with.
#[derive(Debug)]
pub struct Resolution {
    /// It may change at any time.
    pub budget: FrameBudget,
    level: i32,
    /// The times of the latest frames at this level.
    times: Vec<Duration>,
}

impl Resolution {
    /// It starts with the whole picture.
    pub fn new(budget: FrameBudget) -> Self {
        Self { budget, level: 0, times: Vec::new() }
    }

    /// What to draw of a picture that has the size `whole`. Only the automatic quality adapts.
    pub fn detail(&self, quality: PictureQuality, whole: [u32; 2]) -> Detail {
        let level = self.level.min(self.coarsest(whole));
        match quality {
            PictureQuality::Automatic => Detail::scaled(whole, STEP.powi(level), level < PLAIN),
            PictureQuality::High => Detail::whole(whole),
            PictureQuality::Medium => Detail::scaled(whole, 0.75, true),
            PictureQuality::Low => Detail::scaled(whole, 0.5, false),
        }
    }

    /// Learns from a frame at the present level, taking its time to follow its pixels.
    pub fn learn(&mut self, time: Duration, whole: [u32; 2]) {
        let FrameBudget { slow, quick, .. } = self.budget;
        self.times.insert(0, time);
        self.times.truncate(TO_REFINE);
        let quickest = self.times.get(..TO_COARSEN).and_then(|times| times.iter().min());
        let slowest = self.times.get(..TO_REFINE).and_then(|times| times.iter().max());
        let steps = match (quickest, slowest) {
            (Some(&time), _) if time > slow => slow.div_duration_f32(time).log(STEP * STEP).ceil() as i32,
            (_, Some(time)) if time.div_f32(STEP * STEP) < quick => -1,
            _ => return,
        };
        self.level = self.level.saturating_add(steps).clamp(0, self.coarsest(whole));
        self.times.clear();
    }

    fn coarsest(&self, [width, height]: [u32; 2]) -> i32 {
        (self.budget.least_side as f32 / width.min(height).max(1) as f32).log(STEP).max(0.0) as i32
    }
}
