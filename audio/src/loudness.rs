//! Evens out the loudness of tracks: one steady gain for each, so that nothing pumps.

use crate::{Decoder, Frame, RATE};
use ebur128::{EbuR128, Mode};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// In LUFS: what every track is brought to. It is ReplayGain's reference.
const TARGET: f32 = -18.0;
/// In LUFS: a track is lifted less and less between these, since under them there is only noise.
const NEAR_SILENCE: [f32; 2] = [-42.0, -50.0];
/// In decibels: the most that a track is lifted, and one of which only the start has been heard.
const MAX_BOOST: f32 = 18.0;
const MAX_EARLY_BOOST: f32 = 12.0;
/// A file is judged by this many excerpts of this many seconds.
const EXCERPTS: u32 = 12;
const EXCERPT_SECONDS: f64 = 1.5;

#[derive(Clone, Copy)]
pub(crate) struct Loudness {
    pub lufs: f32,
    peak: f32,
}

impl Loudness {
    pub fn from_replay_gain(decibels: f32, peak: Option<f32>) -> Option<Self> {
        (decibels.abs() < 60.0).then(|| Self { lufs: TARGET - decibels, peak: peak.unwrap_or(0.0) })
    }

    /// Listens to excerpts from all over a file. `None` if it is silent or very short.
    pub fn survey(mut decoder: Decoder, seconds: f64) -> Option<Self> {
        let (mut meter, mut frames, stride) = (None, Vec::new(), seconds / f64::from(EXCERPTS));
        for excerpt in 0..EXCERPTS {
            if stride > 2.0 * EXCERPT_SECONDS {
                decoder.skip_near((f64::from(excerpt) + 0.25) * stride);
            }
            let mut left = if stride > 2.0 * EXCERPT_SECONDS { EXCERPT_SECONDS } else { 2.0 * EXCERPT_SECONDS };
            while left > 0.0
                && let Ok(Some(rate)) = decoder.read(&mut frames)
            {
                meter.get_or_insert_with(|| Meter::new(rate)).add(&frames);
                left -= frames.len() as f64 / f64::from(rate);
            }
        }
        meter?.loudness()
    }

    /// In decibels. A quiet track is lifted only as far as its peaks leave room.
    fn correction(self, max_boost: f32) -> f32 {
        let [fading, silent] = NEAR_SILENCE;
        let allowed = max_boost * ((self.lufs - silent) / (fading - silent)).clamp(0.0, 1.0);
        (TARGET - self.lufs).min(allowed).min(self.headroom())
    }

    /// In decibels.
    fn headroom(self) -> f32 {
        (-20.0 * self.peak.max(1e-6).log10() - 1.0).max(0.0)
    }
}

/// Integrated loudness (EBU R 128), in the same memory however long it listens.
pub(crate) struct Meter(Option<EbuR128>);

impl Meter {
    pub fn new(rate: u32) -> Self {
        Self(EbuR128::new(2, rate, Mode::I | Mode::HISTOGRAM | Mode::SAMPLE_PEAK).ok())
    }

    pub fn add(&mut self, frames: &[Frame]) {
        self.0.take_if(|meter| meter.add_frames_f32(frames.as_flattened()).is_err());
    }

    pub fn loudness(&self) -> Option<Loudness> {
        let meter = self.0.as_ref()?;
        let peak = meter.sample_peak(0).ok()?.max(meter.sample_peak(1).ok()?) as f32;
        Some(Loudness { lufs: meter.loudness_global().ok().filter(|lufs| lufs.is_finite())? as f32, peak })
    }
}

/// The gain that a track should have, in decibels.
#[derive(Clone)]
pub(crate) enum Level {
    Known {
        decibels: f32,
        headroom: f32,
    },
    /// The bits of an `f32`, NaN at first, which the deck revises as it decodes ahead of what is heard.
    Estimated(Arc<AtomicU32>),
}

impl Level {
    pub const UNCHANGED: Self = Self::Known { decibels: 0.0, headroom: 0.0 };

    pub fn of(loudness: Loudness) -> Self {
        Self::Known { decibels: loudness.correction(MAX_BOOST), headroom: loudness.headroom() }
    }

    pub fn unknown() -> Self {
        Self::Estimated(Arc::new(f32::NAN.to_bits().into()))
    }

    pub fn revise(&self, meter: &Meter) {
        if let (Self::Estimated(estimate), Some(loudness)) = (self, meter.loudness()) {
            estimate.store(loudness.correction(MAX_EARLY_BOOST).to_bits(), Relaxed);
        }
    }

    fn decibels(&self) -> Option<f32> {
        match self {
            Self::Known { decibels, .. } => Some(*decibels),
            Self::Estimated(estimate) => Some(f32::from_bits(estimate.load(Relaxed))).filter(|gain| !gain.is_nan()),
        }
    }
}

/// How a track follows the one before it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Join {
    AfterSilence,
    InMidSound,
    /// In mid-sound, within one album or track: the music runs on, and so must its level.
    Seamless,
}

/// Applies each track's [`Level`] as it is heard.
#[derive(Clone)]
pub(crate) struct Leveller {
    level: Level,
    decibels: f32,
    /// The factor for `decibels`, and the one in use, which follows it within milliseconds.
    wanted: f32,
    gain: f32,
    /// Seconds for which an estimate is still followed quickly.
    settling: f32,
}

impl Leveller {
    /// In decibels: a step that is not worth making in mid-sound, and one too large to glide through.
    const SLIGHT: f32 = 3.0;
    const ABRUPT: f32 = 10.0;
    const SETTLING_SECONDS: f32 = 2.0;

    pub fn new() -> Self {
        Self { level: Level::UNCHANGED, decibels: 0.0, wanted: 1.0, gain: 1.0, settling: 0.0 }
    }

    pub fn begin(&mut self, level: Level, join: Join) {
        let step = level.decibels().map(|decibels| decibels - self.decibels);
        let is_slight = step.is_some_and(|step| step.abs() < Self::SLIGHT);
        if join == Join::Seamless || (join == Join::InMidSound && is_slight) {
            // A quiet track's boost is eased off where it would drive the next into the limiter.
            self.level = match level {
                Level::Known { headroom, .. } => Level::Known { decibels: self.decibels.min(headroom), headroom },
                estimated => estimated,
            };
            return;
        }
        // A track of unknown loudness must not inherit a quiet one's boost.
        let step = step.unwrap_or(-self.decibels.max(0.0));
        self.shift(step);
        if join == Join::AfterSilence || step.abs() > Self::ABRUPT {
            self.gain = self.wanted;
        }
        (self.level, self.settling) = (level, Self::SETTLING_SECONDS);
    }

    /// Moves towards an estimate over the next `frames`: down within seconds, and up too slowly to hear.
    pub fn steer(&mut self, frames: usize) {
        let Some(error) = self.level.decibels().map(|decibels| decibels - self.decibels) else { return };
        let seconds = frames as f32 / RATE as f32;
        let a_second = if self.settling > 0.0 { 15.0 } else { (-0.5 * error).max(0.2) };
        self.settling -= seconds;
        self.shift(error.clamp(-a_second * seconds, a_second * seconds));
    }

    pub fn advance(&mut self) -> f32 {
        self.gain += 0.002 * (self.wanted - self.gain);
        self.gain
    }

    fn shift(&mut self, decibels: f32) {
        self.decibels += decibels;
        self.wanted = 10f32.powf(self.decibels / 20.0);
    }
}
