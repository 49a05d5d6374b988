//! What two runs say about one row.

use crate::{
    Frame, Run,
    statistics::{Level, jitter, mean, median},
};
use std::f64::consts::SQRT_2;

pub struct Evidence<'a> {
    pub name: &'a str,
    /// In each run, over the frames that have it.
    pub median_ms: [Option<f64>; 2],
    /// Over all frames of the run where it is larger.
    pub mean_ms: f64,
    /// Of the log of after over before.
    pub level: Option<Level>,
    /// Of one run, as a share.
    pub jitter: Option<f64>,
    /// How many more frames have it after than before.
    pub surplus: isize,
}

impl<'a> Evidence<'a> {
    /// Each frame is set against the one at the same place in the other run, so what differs along an orbit cancels.
    pub fn new(name: &'a str, runs: [&Run; 2], figure: impl Fn(&Frame) -> Option<f64>) -> Self {
        // Noise only adds time, so a frame's best lap is its truest. More laps would give one run an edge.
        let laps = runs[0].laps.min(runs[1].laps);
        let [before, after] = runs.map(|run| run.best_of(laps, &figure));
        let count = before.len().min(after.len());
        let pairs = (0..count).map(|index| [&before, &after].map(|times| times[index * times.len() / count]));
        let log_ratio = |[before, after]: [Option<f64>; 2]| Some(after?.ln() - before?.ln());
        let log_ratios: Vec<f64> = pairs.clone().filter_map(log_ratio).filter(|ratio| ratio.is_finite()).collect();
        let present = [&before, &after].map(|times| times.iter().flatten().copied().collect::<Vec<_>>());
        let over_all = |times: &[Option<f64>]| mean(&times.iter().map(|ms| ms.unwrap_or(0.0)).collect::<Vec<_>>());
        Self {
            name,
            median_ms: present.map(|times| (!times.is_empty()).then(|| median(&times))),
            mean_ms: over_all(&before).max(over_all(&after)),
            level: Level::of(&log_ratios),
            jitter: jitter(&log_ratios).map(|of_both| of_both / SQRT_2),
            surplus: pairs.map(|[before, after]| isize::from(after.is_some()) - isize::from(before.is_some())).sum(),
        }
    }
}
