//! How finely and how often the scene is drawn.

use moodroom_studio::{Detail, FrameBudget, PictureQuality, Resolution};
use std::time::{Duration, Instant};

/// For a view in motion.
const BUDGET: FrameBudget =
    FrameBudget { slow: Duration::from_millis(45), quick: Duration::from_millis(33), least_side: 240 };
/// The view rests this long after it has stopped, and the visitor is idle this long after touching anything.
const REST: Duration = Duration::from_millis(200);
const IDLE: Duration = Duration::from_secs(1);
/// From one idle frame to the next.
const IDLE_PERIOD: Duration = Duration::from_micros(33_334);

pub struct Pace {
    resolution: Resolution,
    rests_at: Instant,
    idles_at: Instant,
    next_idle_frame: Instant,
}

impl Pace {
    pub fn new(now: Instant) -> Self {
        Self { resolution: Resolution::new(BUDGET), rests_at: now, idles_at: now, next_idle_frame: now }
    }

    pub fn detail(&self, quality: PictureQuality, window: [u32; 2], is_moving: bool) -> Detail {
        match quality {
            PictureQuality::Automatic if !is_moving => Detail::whole(window),
            _ => self.resolution.detail(quality, window),
        }
    }

    /// Learns from a frame of a moving view.
    pub fn learn(&mut self, time: Duration, window: [u32; 2]) {
        self.resolution.learn(time, window);
    }

    pub fn note_motion(&mut self, now: Instant) {
        self.rests_at = now + REST;
        self.note_use(now);
    }

    pub fn note_use(&mut self, now: Instant) {
        self.idles_at = now + IDLE;
    }

    pub fn is_resting(&self, now: Instant) -> bool {
        now >= self.rests_at
    }

    /// A frame that is a little late does not put off the next, so that a video of 30 frames a second loses none.
    pub fn note_frame(&mut self, now: Instant) {
        self.next_idle_frame = (self.next_idle_frame + IDLE_PERIOD).clamp(now + IDLE_PERIOD / 2, now + IDLE_PERIOD);
    }

    /// When the next frame may be drawn, unless that is now.
    pub fn next_turn(&self, now: Instant) -> Option<Instant> {
        (now >= self.idles_at && now < self.next_idle_frame).then_some(self.next_idle_frame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: [u32; 2] = [1920, 1080];

    /// The height of each of 200 frames in motion, on a GPU that takes so long over the whole window.
    fn heights(pace: &mut Pace, milliseconds: f32) -> Vec<u32> {
        let frame = |_| {
            let [_, height] = pace.detail(PictureQuality::Automatic, WINDOW, true).size;
            pace.learn(Duration::from_secs_f32(milliseconds / 1000.0 * (height as f32 / 1080.0).powi(2)), WINDOW);
            height
        };
        (0..200).map(frame).collect()
    }

    #[test]
    fn a_slow_gpu_gets_the_finest_picture_that_it_keeps_up_with_and_stays_there() {
        for (milliseconds, height) in [(16.7, 1080), (44.0, 1080), (60.0, 864), (200.0, 443), (9000.0, 284)] {
            let mut pace = Pace::new(Instant::now());
            assert!(heights(&mut pace, milliseconds)[2..].iter().all(|&it| it == height), "{milliseconds} ms");
            assert_eq!(pace.detail(PictureQuality::Automatic, WINDOW, false), Detail::whole(WINDOW));
            assert_eq!(pace.detail(PictureQuality::High, WINDOW, true), Detail::whole(WINDOW));
            assert_eq!(heights(&mut pace, 20.0).last(), Some(&1080));
        }
    }

    #[test]
    fn one_stall_costs_no_detail() {
        let mut pace = Pace::new(Instant::now());
        [10, 900, 10, 900].into_iter().for_each(|time| pace.learn(Duration::from_millis(time), WINDOW));
        assert_eq!(pace.detail(PictureQuality::Automatic, WINDOW, true), Detail::whole(WINDOW));
    }

    #[test]
    fn only_an_idle_window_is_held_to_30_frames_a_second() {
        for (is_used, frames) in [(false, 300..=301), (true, 10_000..=10_000)] {
            let start = Instant::now();
            let mut pace = Pace::new(start);
            let is_drawn = |&now: &Instant| {
                is_used.then(|| pace.note_use(now));
                pace.next_turn(now).is_none().then(|| pace.note_frame(now)).is_some()
            };
            let count = (0..10_000).map(|tick| start + Duration::from_millis(tick)).filter(is_drawn).count();
            assert!(frames.contains(&count), "{count}");
        }
    }
}
