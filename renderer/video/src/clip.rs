//! A video, an animation or a still in a file.

mod movie;
mod pictures;

use crate::{
    Error, Frame,
    ffmpeg::{self, Process, Stopper},
};
use image::ImageFormat;
use movie::Movie;
use std::{
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

/// The most pixels in a frame: 16384 × 8192.
const MOST_PIXELS: u64 = 1 << 27;

/// A constant number of frames in a number of seconds, such as 30000 in 1001.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rate {
    pub frames: u32,
    pub seconds: u32,
}

impl Rate {
    fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    fn time_of(self, frame: u64) -> Duration {
        Duration::from_secs_f64(frame as f64 / self.per_second())
    }

    fn frame_at(self, time: Duration) -> u64 {
        // The nudge keeps a frame's own time, rounded to nanoseconds, from falling in the frame before.
        (time.as_secs_f64() * self.per_second() + 1e-4) as u64
    }
}

impl std::fmt::Display for Rate {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}/{}", self.frames, self.seconds)
    }
}

#[derive(Clone, Debug)]
enum Kind {
    Still,
    Animation(ImageFormat),
    Movie(Movie),
}

/// What a file holds. Its frames come at a constant rate, whatever their timing in the file.
///
/// PNG, JPEG, WebP and GIF files, still or animated, are read here. All others need `ffmpeg` and `ffprobe` on the `PATH`.
#[derive(Clone, Debug)]
pub struct Clip {
    path: PathBuf,
    size: [u32; 2],
    pub(crate) rate: Rate,
    duration: Option<Duration>,
    kind: Kind,
}

/// A clip's frames, in order. It holds one at a time. An error is the last item.
pub struct Frames {
    frames: Box<dyn Iterator<Item = Result<Frame, Error>>>,
    pub(crate) stopper: Option<Stopper>,
}

impl Iterator for Frames {
    type Item = Result<Frame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.frames.next()
    }
}

/// A clip's sound, as little-endian `f32` samples: stereo, at 48 kHz. Silence follows it for ever, so that a clock
/// that counts what has been played outlasts the picture.
pub struct Sound(Process);

impl Read for Sound {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        match self.0.read(bytes)? {
            0 => io::repeat(0).read(bytes),
            count => Ok(count),
        }
    }
}

impl Clip {
    /// Looks at a file. It blocks, for about a tenth of a second if the file needs ffmpeg.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let about =
            moodroom_files::open(path).and_then(|file| file.metadata()).map_err(|cause| unreadable(path, cause))?;
        if about.len() == 0 {
            return Err(unreadable(path, "it is empty"));
        }
        let picture = pictures::open(path).map_err(|cause| unreadable(path, cause))?;
        picture.map_or_else(|| movie::open(path), Ok)?.within_limits()
    }

    /// What [`Self::open`] makes of ffprobe's answer. For fuzzing, which cannot wait for a process.
    #[doc(hidden)]
    pub fn described(path: &Path, answer: &str) -> Result<Self, Error> {
        movie::described(path, answer)?.within_limits()
    }

    fn within_limits(self) -> Result<Self, Error> {
        let [width, height] = self.size;
        if !(1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
            let cause = format!("its frames are {width}x{height}, and the limit is 134 megapixels");
            return Err(unreadable(&self.path, cause));
        }
        Ok(self)
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The width and height of its frames.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Frames a second.
    pub fn frame_rate(&self) -> f64 {
        self.rate.per_second()
    }

    /// How long the file says that it is. A still does not say, nor do some streams.
    pub fn duration(&self) -> Option<Duration> {
        self.duration
    }

    /// Whether it has a sound track.
    pub fn has_sound(&self) -> bool {
        matches!(&self.kind, Kind::Movie(movie) if movie.has_sound)
    }

    /// The same clip, scaled to cover `size` and cut to it about its middle.
    pub fn covering(self, size: [u32; 2]) -> Self {
        Self { size: size.map(|side| side.max(1)), ..self }
    }

    /// The same clip, scaled down if need be until neither side is longer than `most`.
    pub fn at_most(self, most: u32) -> Self {
        let scale = most as f32 / self.size[0].max(self.size[1]) as f32;
        let size = self.size.map(|side| (side as f32 * scale) as u32 / 4 * 4);
        if scale < 1.0 { self.covering(size) } else { self }
    }

    /// Starts decoding, at the frame that shows at `from`. Each frame blocks until it is decoded.
    pub fn frames(&self, from: Duration) -> Result<Frames, Error> {
        let last = self.duration.map_or(u64::MAX, |end| self.rate.frame_at(end).saturating_sub(1));
        let first = self.rate.frame_at(from).min(last);
        let frames: Box<dyn Iterator<Item = _>> = match &self.kind {
            Kind::Movie(movie) => return movie.frames(self, first),
            Kind::Still => Box::new(std::iter::once(pictures::still(self))),
            Kind::Animation(format) => Box::new(pictures::animation(self, *format, first)?),
        };
        Ok(Frames { frames, stopper: None })
    }

    /// Starts decoding the sound from `from` on, if there is any.
    pub fn sound(&self, from: Duration) -> Result<Option<Sound>, Error> {
        let start = || {
            Process::start("ffmpeg", |command| {
                command.arg("-nostdin").args(seek(from)).args(ffmpeg::input(&self.path));
                // Sound that starts late, or has gaps, is padded, so that a count of samples is a time in the clip.
                command.args(["-map", "0:a:0", "-af", "aresample=48000:async=1:min_hard_comp=0.01:first_pts=0"]);
                command.args(["-ac", "2", "-f", "f32le", "-"]).args(self.common_start(0))
            })
        };
        self.has_sound().then(|| start().map(Sound)).transpose()
    }

    /// In a broadcast stream, ffmpeg counts time from the first of the tracks in use. These last arguments keep both
    /// in use, so that picture and sound agree. `input` is the clip's place among ffmpeg's inputs.
    pub(crate) fn common_start(&self, input: u32) -> Vec<String> {
        let is_needed = matches!(&self.kind, Kind::Movie(movie) if movie.is_broadcast && movie.has_sound);
        let arguments = format!("-map {input}:V:0 -map {input}:a:0 -c copy -f null -");
        arguments.split(' ').filter(|_| is_needed).map(String::from).collect()
    }
}

/// Seeking to zero is not harmless: it skips the first frames of some streams.
fn seek(to: Duration) -> impl Iterator<Item = String> {
    (!to.is_zero()).then(|| ["-ss".into(), format!("{:.6}", to.as_secs_f64())]).into_iter().flatten()
}

fn unreadable(path: &Path, cause: impl ToString) -> Error {
    Error::Read { path: path.into(), cause: cause.to_string() }
}

/// The error for frames that stopped at `length` for a reason.
fn broken(path: &Path, length: Duration, cause: impl ToString) -> Error {
    match length {
        Duration::ZERO => unreadable(path, cause),
        length => Error::CutShort { path: path.into(), length, cause: cause.to_string() },
    }
}
