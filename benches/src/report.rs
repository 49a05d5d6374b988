use moodroom_renderer::{PassTime, Statistics};
use serde::{Serialize, Serializer};
use std::fmt;

/// One timed frame.
pub struct Sample {
    pub ms: f64,
    pub passes: Vec<PassTime>,
    pub statistics: Statistics,
}

/// A run's figures. Those of a frame are medians.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The GPU's name.
    pub adapter: String,
    /// How many frames were timed.
    pub frames: usize,
    /// Wall time, from the scene's update until the GPU is done.
    pub frame_ms: f64,
    /// The same, at the 95th percentile.
    pub p95_ms: f64,
    /// From the start of the process until the first complete frame.
    pub first_frame_s: f64,
    /// The process's peak resident memory, where the system tells it.
    pub peak_rss_mb: Option<f64>,
    /// Draw calls for meshes.
    pub draws: f64,
    /// Triangles in them.
    pub triangles: f64,
    /// GPU milliseconds by pass, in order; a frame that skips a pass counts as 0. Empty without timestamps.
    #[serde(serialize_with = "as_map")]
    pub passes: Vec<(&'static str, f64)>,
}

fn as_map<S: Serializer>(passes: &[(&'static str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(passes.iter().copied())
}

impl Report {
    pub(crate) fn new(adapter: String, samples: &[Sample], first_frame_s: f64, peak_rss_mb: Option<f64>) -> Self {
        let sorted = |figure: &dyn Fn(&Sample) -> f64| {
            let mut figures: Vec<_> = samples.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures
        };
        let count = samples.len();
        let median = |figure: &dyn Fn(&Sample) -> f64| {
            let figures = sorted(figure);
            rounded(figures[(count - 1) / 2].midpoint(figures[count / 2]))
        };
        let mut passes = Vec::<(&str, f64)>::new();
        for &PassTime { name, .. } in samples.iter().flat_map(|sample| &sample.passes) {
            if passes.iter().all(|&(known, _)| known != name) {
                passes.push((
                    name,
                    median(&|sample| sample.passes.iter().find(|pass| pass.name == name).map_or(0.0, |pass| pass.ms)),
                ));
            }
        }
        Self {
            adapter,
            frames: count,
            frame_ms: median(&|sample| sample.ms),
            p95_ms: rounded(sorted(&|sample| sample.ms)[(count * 95).div_ceil(100) - 1]),
            first_frame_s: rounded(first_frame_s),
            peak_rss_mb,
            draws: median(&|sample| sample.statistics.draws.into()),
            triangles: median(&|sample| sample.statistics.triangles as f64),
            passes,
        }
    }
}

fn rounded(figure: f64) -> f64 {
    (figure * 1e3).round() / 1e3
}

/// Linux alone tells it.
pub fn peak_rss_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib: f64 =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()?;
    Some((kib / 1024.0).round())
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}, median of {} frames\n", self.adapter, self.frames)?;
        for (name, ms) in &self.passes {
            writeln!(out, "  {name:<12}{ms:>9.2} ms")?;
        }
        if self.passes.is_empty() {
            writeln!(out, "  This GPU has no timestamps, so passes are not timed.")?;
        }
        writeln!(out, "  {:<12}{:>9.2} ms, p95 {:.2} ms\n", "frame", self.frame_ms, self.p95_ms)?;
        write!(
            out,
            "{:.0} draws, {:.0} triangles; first frame after {:.2} s",
            self.draws, self.triangles, self.first_frame_s
        )?;
        self.peak_rss_mb.map_or(Ok(()), |mb| write!(out, "; peak memory {mb} MB"))
    }
}

#[test]
fn figures_are_medians_and_a_skipped_pass_counts_as_zero() {
    let sample = |ms: f64| {
        let shadows = (ms == 1.0).then_some(PassTime { name: "shadows", ms: 9.0 });
        let passes = shadows.into_iter().chain([PassTime { name: "finish", ms: ms / 2.0 }]).collect();
        Sample { ms, passes, statistics: Statistics::default() }
    };
    let report = Report::new(String::new(), &[1.0, 8.0, 2.0, 4.0].map(sample), 0.0, None);
    assert_eq!((report.frame_ms, report.p95_ms), (3.0, 8.0));
    assert_eq!(report.passes, [("shadows", 0.0), ("finish", 1.5)]);
}
