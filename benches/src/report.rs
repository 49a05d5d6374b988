use crate::{
    Frame, Run, Span, Throughput, Warning,
    statistics::{mean, median, p95},
    table::{Table, count, ms, percent, printable},
    warning,
};
use serde::{Serialize, Serializer};
use std::fmt;

/// A run's figures. Those of a frame are medians.
#[derive(Clone, Debug, Serialize)]
pub struct Report<'a> {
    #[serde(skip)]
    pub(crate) run: &'a Run,
    /// The GPU's name.
    pub adapter: &'a str,
    /// The graphics API.
    pub backend: &'a str,
    /// The driver's name and version.
    pub driver: &'a str,
    /// How many frames were timed.
    pub frames: usize,
    /// Wall time, from the scene's update until the GPU is done.
    pub frame_ms: f64,
    /// The same, at the 95th percentile.
    pub p95_ms: f64,
    /// The CPU's part of it: updating, recording and submitting.
    pub cpu_ms: f64,
    /// The sum of a frame's passes, if they were timed.
    pub gpu_ms: Option<f64>,
    /// From the start of the process until the first complete frame.
    pub first_frame_s: Option<f64>,
    /// The process's peak resident memory.
    pub peak_rss_mb: Option<f64>,
    /// What the device holds in buffers and textures.
    pub gpu_memory_mb: Option<f64>,
    /// Draw calls for meshes.
    pub draws: f64,
    /// Triangles in them.
    pub triangles: f64,
    /// How far a frame's time strays from its neighbours', as a standard deviation and a share of it.
    pub noise: Option<f64>,
    /// The share of the CPU that was lost to other programs.
    pub contention: Option<f64>,
    /// If it was asked for.
    pub throughput: Option<Throughput>,
    /// GPU milliseconds by pass, in order; a frame that skips a pass counts as 0. Empty without timestamps.
    #[serde(serialize_with = "as_map")]
    pub passes: Vec<(&'a str, f64)>,
    /// More about each.
    #[serde(serialize_with = "as_map")]
    pub pass_details: Vec<(&'a str, Figures)>,
    /// Reasons to doubt all this.
    pub warnings: Vec<Warning>,
}

/// One pass over all frames, with 0 for those that skip it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figures {
    /// GPU time.
    pub median_ms: f64,
    /// The same, at the 95th percentile.
    pub p95_ms: f64,
    /// The same, on average.
    pub mean_ms: f64,
    /// How many frames ran it.
    pub frames: usize,
    /// The median of its draw calls for meshes.
    pub draws: f64,
    /// And of their triangles.
    pub triangles: f64,
}

fn as_map<S: Serializer, T: Serialize>(pairs: &[(&str, T)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

pub fn rounded(figure: f64) -> f64 {
    (figure * 1e3).round() / 1e3
}

impl Figures {
    fn of(run: &Run, pass: &str) -> Self {
        let series = |figure: fn(&Span) -> f64| run.series(|frame| frame.total(pass, figure).unwrap_or(0.0));
        let times = series(|span| span.ms);
        Self {
            median_ms: rounded(median(&times)),
            p95_ms: rounded(p95(&times)),
            mean_ms: rounded(mean(&times)),
            frames: run.frames.iter().filter_map(|frame| frame.total(pass, |span| span.ms)).count(),
            draws: median(&series(|span| span.draws.into())),
            triangles: median(&series(|span| span.triangles as f64)),
        }
    }
}

impl<'a> Report<'a> {
    /// Sums a run up.
    pub fn of(run: &'a Run) -> Self {
        let middle = |figure: fn(&Frame) -> f64| rounded(median(&run.series(figure)));
        let pass_details: Vec<_> = run.passes().into_iter().map(|pass| (pass, Figures::of(run, pass))).collect();
        Self {
            run,
            adapter: &run.adapter.name,
            backend: &run.adapter.backend,
            driver: &run.adapter.driver,
            frames: run.frames.len(),
            frame_ms: middle(|frame| frame.ms),
            p95_ms: rounded(p95(&run.series(|frame| frame.ms))),
            cpu_ms: middle(Frame::cpu_ms),
            gpu_ms: (!pass_details.is_empty()).then(|| middle(Frame::gpu_ms)),
            first_frame_s: run.first_frame_s.map(rounded),
            peak_rss_mb: run.peak_rss_mb,
            gpu_memory_mb: run.gpu_memory_mb.map(rounded),
            draws: middle(|frame| frame.draws.into()),
            triangles: middle(|frame| frame.triangles as f64),
            noise: warning::noise(run).map(rounded),
            contention: run.contention.map(rounded),
            throughput: run.throughput.map(|throughput| Throughput { fps: rounded(throughput.fps), ..throughput }),
            passes: pass_details.iter().map(|&(pass, figures)| (pass, figures.median_ms)).collect(),
            pass_details,
            warnings: Warning::all(run),
        }
    }

    pub(crate) fn pass_ms(&self, pass: &str) -> Option<f64> {
        self.passes.iter().find(|&&(name, _)| name == pass).map(|&(_, ms)| ms)
    }

    pub(crate) fn table(&self) -> Table {
        let mut table = Table::new(["", "median ms", "p95 ms", "share", "draws", "triangles", ""]);
        table.ends_in_words = true;
        let share = |mean_ms| percent(mean_ms / mean(&self.run.series(|frame| frame.ms)));
        let drawn = |number| if number > 0.0 { count(number) } else { String::new() };
        for &(name, Figures { median_ms, p95_ms, mean_ms, frames, draws, triangles }) in &self.pass_details {
            let note =
                if frames < self.frames { format!("in {frames} of {} frames", self.frames) } else { String::new() };
            table.rows.push(vec![
                name.into(),
                ms(median_ms),
                ms(p95_ms),
                share(mean_ms),
                drawn(draws),
                drawn(triangles),
                note,
            ]);
        }
        let row = |name: &str, figure: fn(&Frame) -> f64| {
            let times = self.run.series(figure);
            vec![name.into(), ms(median(&times)), ms(p95(&times)), share(mean(&times))]
        };
        table.rows.extend(self.gpu_ms.map(|_| row("all passes", Frame::gpu_ms)));
        table.rows.push(row("CPU", Frame::cpu_ms));
        table.rows.push([row("frame", |frame| frame.ms), vec![count(self.draws), count(self.triangles)]].concat());
        table
    }

    /// The figures that the table has no place for.
    pub(crate) fn facts(&self) -> Vec<(&'static str, String)> {
        let megabytes = |mb: f64| format!("{mb:.0} MB");
        let fps = |Throughput { in_flight, fps }| format!("{fps:.1} frames a second, with {in_flight} in flight");
        let facts = [
            ("noise", self.noise.map(|noise| format!("{} from frame to frame", percent(noise)))),
            ("throughput", self.throughput.map(fps)),
            ("lightmaps", self.run.condition("lightmaps").filter(|&maps| maps != "none").map(String::from)),
            ("GPU memory", Some(self.gpu_memory_mb.map_or("not told by this backend".into(), megabytes))),
            ("peak memory", self.peak_rss_mb.map(megabytes)),
            ("first frame", self.first_frame_s.map(|seconds| format!("{seconds:.2} s"))),
        ];
        facts.into_iter().filter_map(|(name, fact)| Some((name, fact?))).collect()
    }

    pub(crate) fn subtitle(&self) -> String {
        let (size, warm_up) = (self.run.condition("size").unwrap_or("unknown size"), self.run.warm_up_frames);
        let skipped = self.run.condition("skipped").filter(|&names| names != "nothing");
        let skipped = skipped.map(|names| format!(", skipping {names}")).unwrap_or_default();
        let laps = if self.run.laps > 1 { format!(" in {} laps", self.run.laps) } else { String::new() };
        let plural = if self.frames == 1 { "" } else { "s" };
        format!("{size}, {} frame{plural}{laps} after {warm_up} to warm up{skipped}", self.frames)
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", printable(&format!("{}, {}", self.run.scene, self.subtitle())))?;
        write!(out, "{}\n\n{}", printable(&self.run.adapter.to_string()), self.table())?;
        self.facts().iter().try_for_each(|(name, fact)| write!(out, "\n  {name:<13}{fact}"))?;
        if !self.warnings.is_empty() {
            writeln!(out)?;
        }
        self.warnings.iter().try_for_each(|warning| write!(out, "\nWarning: {}", printable(&warning.to_string())))
    }
}
