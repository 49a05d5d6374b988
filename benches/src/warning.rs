//! Reasons to doubt a run's figures.

use crate::{
    Frame, Run,
    statistics::{FEWEST_SAMPLES, jitter, median},
    table::percent,
};
use serde::{Serialize, Serializer};
use std::fmt;

/// Past this much jitter, or this share of the CPU lost, medians are themselves off by more than a real change.
pub const MOST_NOISE: f64 = 0.1;
/// A gap must be this share of the frame, and longer than it takes to hand work to a GPU and be woken again.
const GAP_SHARE: f64 = 0.1;
const GAP_MS: f64 = 0.25;
/// What two clocks may disagree by.
const MOST_EXCESS: f64 = 1.02;

/// A reason to doubt a run's figures. In JSON it is its sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// No pass was timed.
    NoTimestamps,
    /// In so many frames, every pass took no time.
    ZeroFrames(usize),
    /// These passes took no time in any frame.
    ZeroPasses(Vec<String>),
    /// The passes add up to this many times the frame.
    Excess(f64),
    /// This share of the frame is neither in a pass nor the CPU's work.
    Gap(f64),
    /// There are too few frames to tell the noise.
    FewFrames,
    /// Frames jitter by this share.
    Noisy(f64),
    /// This share of the CPU was lost to other programs.
    Contention(f64),
}

impl Warning {
    pub(crate) fn all(run: &Run) -> Vec<Self> {
        let noisy = match noise(run) {
            Some(noise) => (noise > MOST_NOISE).then_some(Self::Noisy(noise)),
            None => Some(Self::FewFrames),
        };
        let contention = run.contention.filter(|&share| share > MOST_NOISE).map(Self::Contention);
        Self::about_timestamps(run).into_iter().chain(noisy).chain(contention).collect()
    }

    fn about_timestamps(run: &Run) -> Vec<Self> {
        if run.frames.iter().all(|frame| frame.spans.is_empty()) {
            return vec![Self::NoTimestamps];
        }
        let zero_frames = run.frames.iter().filter(|frame| frame.gpu_ms() == 0.0).count();
        if zero_frames > 0 {
            return vec![Self::ZeroFrames(zero_frames)];
        }
        let is_zero =
            |pass: &&str| run.frames.iter().filter_map(|frame| frame.total(pass, |span| span.ms)).all(|ms| ms == 0.0);
        let zero_passes: Vec<String> = run.passes().into_iter().filter(is_zero).map(String::from).collect();
        let gap_ms = |frame: &Frame| frame.ms - frame.cpu_ms() - frame.gpu_ms();
        let gap = median(&run.series(|frame| gap_ms(frame) / frame.ms));
        let sum = median(&run.series(|frame| frame.gpu_ms() / frame.ms));
        let warnings = [
            (!zero_passes.is_empty()).then_some(Self::ZeroPasses(zero_passes)),
            (sum > MOST_EXCESS).then_some(Self::Excess(sum)),
            (gap > GAP_SHARE && median(&run.series(gap_ms)) > GAP_MS).then_some(Self::Gap(gap)),
        ];
        warnings.into_iter().flatten().collect()
    }
}

/// The frames' jitter, as a share of their time. A pass that runs only now and then is work, not noise.
pub fn noise(run: &Run) -> Option<f64> {
    let mut occasional = run.passes();
    occasional.retain(|pass| run.frames.iter().any(|frame| frame.total(pass, |span| span.ms).is_none()));
    jitter(&run.series(|frame| {
        let extra: f64 = occasional.iter().filter_map(|pass| frame.total(pass, |span| span.ms)).sum();
        (frame.ms - extra).max(frame.cpu_ms()).max(f64::MIN_POSITIVE).ln()
    }))
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let advice = "To see what a pass costs, skip it and compare the frames.";
        match self {
            Self::NoTimestamps => write!(out, "The GPU gave no timestamps, so passes are not timed. {advice}"),
            Self::ZeroFrames(count) => write!(
                out,
                "The GPU's timestamps are zero in {count} of the frames, so the passes' times are wrong. {advice}"
            ),
            Self::ZeroPasses(names) => write!(
                out,
                "These passes always took no time, so the driver may not be timing them: {}.",
                names.join(", ")
            ),
            Self::Excess(sum) => write!(
                out,
                "The passes add up to {} of the frame, so the GPU's clock is off. Trust only their shares.",
                percent(*sum)
            ),
            Self::Gap(share) => write!(
                out,
                "The passes and the CPU do not add up to the frame: {} of it is copies, waiting or other work between passes.",
                percent(*share)
            ),
            Self::FewFrames => write!(out, "It takes {FEWEST_SAMPLES} frames to tell how noisy a run is."),
            Self::Noisy(noise) => write!(
                out,
                "Frames jitter by {}. Unless the view changes that fast, the machine is too noisy for these figures.",
                percent(*noise)
            ),
            Self::Contention(share) => write!(
                out,
                "Other programs took {} of the CPU, so all that runs on it seems slower than it is.",
                percent(*share)
            ),
        }
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
