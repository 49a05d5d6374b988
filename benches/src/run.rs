//! Everything that was measured, and its file.

use crate::{Adapter, Error};
use serde::{Deserialize, Serialize};
use std::{
    borrow::Cow,
    io::{self, Write},
    path::Path,
};

const FORMAT: &str = "moodroom-bench";
pub const VERSION: u64 = 1;
/// Room for 100,000 frames of 50 passes.
const MOST_BYTES: u64 = 512 << 20;
const MOST_PASS_NAMES: usize = 256;
const MOST_CONDITIONS: usize = 256;
/// A day.
const MOST_MS: f64 = 86_400_000.0;

/// One run of a [`Workload`](crate::Workload).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The scene's name.
    pub scene: String,
    /// The GPU.
    pub adapter: Adapter,
    /// What was drawn, and how.
    pub conditions: Vec<Condition>,
    /// Frames that were drawn before the timed ones.
    pub warm_up_frames: u32,
    /// From the start of the process until the first complete frame. Only a process's first run has it.
    pub first_frame_s: Option<f64>,
    /// The process's peak resident memory, where the system tells it. Only a process's first run has it.
    pub peak_rss_mb: Option<f64>,
    /// What the device holds in buffers and textures after the last frame, where the backend tells it.
    pub gpu_memory_mb: Option<f64>,
    /// The share of the CPU, from 0 to 1, that was lost to other programs, where the system tells it.
    pub contention: Option<f64>,
    /// If it was asked for.
    pub throughput: Option<Throughput>,
    /// How many times the same frames were drawn over. 0 counts as 1.
    #[serde(default)]
    pub laps: u32,
    /// The timed frames of all laps, in order.
    pub frames: Vec<Frame>,
}

/// One fact about what a run drew.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Condition {
    /// Such as `size`.
    pub name: String,
    /// Such as `1280x720`.
    pub value: String,
    /// Whether runs that differ in it cannot be compared frame by frame.
    pub must_match: bool,
}

/// The rate of frames when the CPU may run ahead of the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Throughput {
    /// The most frames that were unfinished at once.
    pub in_flight: u32,
    /// Frames a second.
    pub fps: f64,
}

/// One timed frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// When it began, after the first timed frame did.
    pub start_ms: f64,
    /// Wall time, from the scene's update until the GPU is done.
    pub ms: f64,
    /// The CPU's time to catch up with the scene's edits.
    pub update_ms: f64,
    /// Its time to cull, sort and record.
    pub record_ms: f64,
    /// Its time to encode and submit.
    pub submit_ms: f64,
    /// Draw calls for meshes.
    pub draws: u32,
    /// Triangles in them.
    pub triangles: u64,
    /// The GPU's passes, in order. Several may have one name. Empty without timestamps.
    pub spans: Vec<Span>,
}

/// One pass on the GPU; see [`moodroom_renderer::PassTime`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// Such as `geometry`.
    pub name: Cow<'static, str>,
    /// After the start of the frame's first pass.
    pub start_ms: f64,
    /// GPU time.
    pub ms: f64,
    /// Draw calls for meshes.
    pub draws: u32,
    /// Triangles in them.
    pub triangles: u64,
}

impl Frame {
    pub(crate) fn cpu_ms(&self) -> f64 {
        self.update_ms + self.record_ms + self.submit_ms
    }

    pub(crate) fn gpu_ms(&self) -> f64 {
        self.spans.iter().fold(0.0, |sum, span| sum + span.ms)
    }

    /// A figure's sum over the spans of one pass, if it ran.
    pub(crate) fn total(&self, pass: &str, figure: impl Fn(&Span) -> f64) -> Option<f64> {
        self.spans.iter().filter(|span| span.name == pass).map(figure).reduce(|sum, figure| sum + figure)
    }
}

#[derive(Serialize)]
struct Saved<'a> {
    format: &'static str,
    version: u64,
    #[serde(flatten)]
    run: &'a Run,
}

#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

impl Run {
    /// Writes the run as JSON, for [`Self::load`].
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, &Saved { format: FORMAT, version: VERSION, run: self })?;
        writeln!(out)
    }

    /// Reads a saved run.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let refuse = |cause: &dyn ToString| Error::NotARun(path.into(), cause.to_string());
        let bytes = moodroom_files::read_or_drain(path, MOST_BYTES).map_err(|cause| match cause.kind() {
            io::ErrorKind::FileTooLarge => refuse(&cause),
            _ => Error::Read(path.into(), cause),
        })?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let header: Header = serde_json::from_slice(json).map_err(|cause| refuse(&cause))?;
        match (header.format.as_deref(), header.version) {
            (Some(FORMAT), Some(VERSION)) => {}
            (Some(FORMAT), Some(version)) => return Err(Error::Version(path.into(), version)),
            _ => return Err(refuse(&"it has no samples of the kind that `moodroom bench --save` writes")),
        }
        let run: Self = serde_json::from_slice(json).map_err(|cause| refuse(&cause))?;
        run.fault().map_or(Ok(run), |fault| Err(refuse(&fault)))
    }

    fn fault(&self) -> Option<String> {
        let is_sound = |frame: &Frame| {
            let of_spans = frame.spans.iter().flat_map(|span| [span.start_ms, span.ms]);
            let mut times = [frame.ms, frame.update_ms, frame.record_ms, frame.submit_ms].into_iter().chain(of_spans);
            frame.ms > 0.0 && frame.start_ms >= 0.0 && times.all(|ms| (0.0..=MOST_MS).contains(&ms))
        };
        if self.frames.is_empty() {
            Some("it has no frames".into())
        } else if !self.frames.len().is_multiple_of(self.laps.max(1) as usize) {
            Some("its frames do not make whole laps".into())
        } else if self.passes().len() > MOST_PASS_NAMES || self.conditions.len() > MOST_CONDITIONS {
            Some(format!("it has more than {MOST_PASS_NAMES} kinds of pass, or {MOST_CONDITIONS} conditions"))
        } else {
            let unsound = self.frames.iter().position(|frame| !is_sound(frame));
            unsound.map(|index| format!("frame {} has an impossible time", index + 1))
        }
    }

    pub(crate) fn passes(&self) -> Vec<&str> {
        all_passes([self])
    }

    /// One figure of each frame.
    pub(crate) fn series<T>(&self, figure: impl Fn(&Frame) -> T) -> Vec<T> {
        self.frames.iter().map(figure).collect()
    }

    /// For each frame of a lap, a figure's least value in the first `laps`, if all of those have it.
    pub(crate) fn best_of(&self, laps: u32, figure: impl Fn(&Frame) -> Option<f64>) -> Vec<Option<f64>> {
        let length = self.frames.len() / self.laps.max(1) as usize;
        let best = |index| {
            let mut repeats = self.frames[index..].iter().step_by(length).take(laps.max(1) as usize);
            repeats.try_fold(f64::INFINITY, |best, frame| Some(best.min(figure(frame)?)))
        };
        (0..length).map(best).collect()
    }

    pub(crate) fn condition(&self, name: &str) -> Option<&str> {
        self.conditions.iter().find(|condition| condition.name == name).map(|condition| condition.value.as_str())
    }
}

/// The passes' names, in the frame's order. It stops one past the limit.
pub fn all_passes<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Vec<&'a str> {
    let mut names = Vec::<&str>::new();
    for frame in runs.into_iter().flat_map(|run| &run.frames) {
        let mut next = 0;
        for span in &frame.spans {
            match names.iter().position(|&name| name == span.name) {
                Some(known) => next = next.max(known + 1),
                None if names.len() > MOST_PASS_NAMES => return names,
                None => {
                    names.insert(next, &span.name);
                    next += 1;
                }
            }
        }
    }
    names
}
