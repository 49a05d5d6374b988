//! Keyed frames to files.

use crate::{
    Clip, Error,
    ffmpeg::{self, Process},
};
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};
use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};
use tempfile::TempDir;

const VP9: &str = "-c:v libvpx-vp9 -pix_fmt yuva420p -crf 18 -b:v 0 -cpu-used 4 -row-mt 1 -auto-alt-ref 0 \
    -c:a libopus -b:a 160k -ac 2 -f webm";
const PRORES: &str = "-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le -qscale:v 4 -c:a pcm_s24le -f mov";
const H264: &str = "-c:v libx264 -pix_fmt yuv420p -crf 17 -preset fast -c:a aac -b:a 192k -movflags +faststart -f mp4";
/// If this program were killed, an encoder would go on to the end of the sound. With this it meets a closed pipe.
const LIFELINE: &str = "-map 1:a:0 -f u8 -";
const BT709: &str = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";

/// Where keyed frames go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    path: PathBuf,
    format: Format,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Format {
    Raw,
    Png,
    Sequence { before: String, digits: usize, after: String },
    Movie(&'static str),
}

impl Output {
    /// What a name asks for, in any letter case, or `None` if it is not one of these:
    ///
    /// | Name | Gets |
    /// |---|---|
    /// | `-` | Raw RGBA frames, on standard output |
    /// | `a.png` | One frame |
    /// | `a-%04d.png`, `a-%d.png` | A file for each frame, numbered from 1 |
    /// | `a.webm`, `a.mov` | VP9, or ProRes 4444, with alpha and sound |
    /// | `a.mp4` | H.264 with sound, and no alpha |
    pub fn named(path: impl Into<PathBuf>) -> Option<Self> {
        let path = path.into();
        let format = match path.extension().map(|it| it.to_ascii_lowercase()).unwrap_or_default().to_str()? {
            "" if path == Path::new("-") => Format::Raw,
            "png" => sequence(&path).unwrap_or(Format::Png),
            "webm" => Format::Movie(VP9),
            "mov" => Format::Movie(PRORES),
            "mp4" => Format::Movie(H264),
            _ => return None,
        };
        Some(Self { path, format })
    }

    /// The name that it was given, unless it is standard output.
    pub fn path(&self) -> Option<&Path> {
        (self.format != Format::Raw).then_some(&self.path)
    }

    /// Whether writing it could make or replace this file, going by the name alone.
    pub fn could_write(&self, file_name: &str) -> bool {
        let Format::Sequence { before, after, .. } = &self.format else { return self.path.ends_with(file_name) };
        file_name.strip_prefix(before).and_then(|it| it.strip_suffix(after)).is_some_and(|it| it.parse::<u64>().is_ok())
    }

    /// Whether it can hold alpha.
    pub fn keeps_alpha(&self) -> bool {
        self.format != Format::Movie(H264)
    }

    /// Whether it holds only one frame.
    pub fn is_still(&self) -> bool {
        self.format == Format::Png
    }

    /// Gets ready for frames of the size and rate of `clip`, whose sound a movie will have.
    pub fn start(&self, clip: &Clip) -> Result<Writer, Error> {
        let folder = std::path::absolute(&self.path).map_err(|cause| self.failure(cause))?.with_file_name("");
        let drafts = || tempfile::Builder::new().prefix(".keying-").tempdir_in(folder).map_err(|it| self.failure(it));
        let sink = match self.format {
            Format::Raw => Sink::Raw(standard_output().map_err(|cause| self.failure(cause))?),
            Format::Png | Format::Sequence { .. } => Sink::Pictures(drafts()?),
            Format::Movie(codecs) => {
                let drafts = drafts()?;
                Sink::Movie(encoder(clip, codecs, &draft(&drafts, 1))?, drafts)
            }
        };
        Ok(Writer { output: self.clone(), size: clip.size(), count: 0, sink })
    }

    fn file(&self, number: u64) -> PathBuf {
        match &self.format {
            Format::Sequence { before, digits, after } => {
                self.path.with_file_name(format!("{before}{number:0digits$}{after}"))
            }
            _ => self.path.clone(),
        }
    }

    fn failure(&self, cause: impl ToString) -> Error {
        Error::Write { path: self.path().unwrap_or(Path::new("standard output")).into(), cause: cause.to_string() }
    }
}

fn sequence(path: &Path) -> Option<Format> {
    let (before, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
    let (digits, after) = rest.split_once('d')?;
    let digits = if digits.is_empty() { 0 } else { digits.strip_prefix('0')?.parse::<u8>().ok()?.into() };
    Some(Format::Sequence { before: before.into(), digits, after: after.into() })
}

fn draft(drafts: &TempDir, number: u64) -> PathBuf {
    drafts.path().join(number.to_string())
}

/// Unbuffered: Rust's own handle would search every frame for line ends.
fn standard_output() -> io::Result<File> {
    #[cfg(unix)]
    let file = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let file = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    ffmpeg::widen_pipe(&file);
    Ok(file.into())
}

fn encoder(clip: &Clip, codecs: &str, file: &Path) -> Result<Process, Error> {
    let [width, height] = clip.size();
    Process::start("ffmpeg", |command| {
        command.args(format!("-f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {} -i -", clip.rate).split(' '));
        if clip.has_sound() {
            command.args(ffmpeg::input(clip.path())).args(["-map", "1:a:0", "-af", "aresample=async=1:first_pts=0"]);
        }
        // H.264 in 4:2:0 cannot have an odd side.
        let even = if codecs == H264 { "pad=ceil(iw/2)*2:ceil(ih/2)*2," } else { "" };
        command.args(["-map", "0:v", "-vf", &format!("{even}scale=out_color_matrix=bt709:out_range=tv,{BT709}")]);
        command.args(codecs.split(' ')).arg(ffmpeg::file_name(file)).args(clip.common_start(1));
        command.args(LIFELINE.split(' ').filter(|_| clip.has_sound()))
    })
    .map(Process::discarding_output)
}

/// An [`Output`] that is being written. No file appears before [`Writer::finish`], and dropping it leaves none.
pub struct Writer {
    output: Output,
    size: [u32; 2],
    count: u64,
    sink: Sink,
}

enum Sink {
    Raw(File),
    Pictures(TempDir),
    Movie(Process, TempDir),
}

impl Writer {
    /// Adds a frame: rows of sRGB and straight alpha, from the top. A still keeps only its first.
    pub fn write(&mut self, rgba: &[u8]) -> Result<(), Error> {
        let [width, height] = self.size;
        if rgba.len() != width as usize * height as usize * 4 {
            return Err(self.output.failure(format!("a frame is not {width}x{height}")));
        }
        if self.output.is_still() && self.count > 0 {
            return Ok(());
        }
        self.count += 1;
        let written = match &mut self.sink {
            Sink::Raw(file) => file.write_all(rgba).map_err(|cause| cause.to_string()),
            Sink::Pictures(drafts) => {
                // In memory, as `image::save_buffer` does not report a failure of its last write.
                let mut png = Vec::new();
                PngEncoder::new(&mut png)
                    .write_image(rgba, width, height, ExtendedColorType::Rgba8)
                    .map_err(io::Error::other)
                    .and_then(|()| std::fs::write(draft(drafts, self.count), png))
                    .map_err(|it| it.to_string())
            }
            Sink::Movie(encoder, _) => {
                encoder.write(rgba).map_err(|it| encoder.finish().err().unwrap_or(it.to_string()))
            }
        };
        written.map_err(|cause| self.output.failure(cause))
    }

    /// The folder of its unfinished files, for a program that ends without dropping it.
    pub fn drafts(&self) -> Option<&Path> {
        match &self.sink {
            Sink::Raw(_) => None,
            Sink::Pictures(drafts) | Sink::Movie(_, drafts) => Some(drafts.path()),
        }
    }

    /// Puts the files in place.
    pub fn finish(mut self) -> Result<(), Error> {
        let drafts = match &mut self.sink {
            Sink::Raw(_) => return Ok(()),
            Sink::Pictures(drafts) => drafts,
            Sink::Movie(encoder, drafts) => encoder.finish().map(|_| drafts).map_err(|it| self.output.failure(it))?,
        };
        let files = if matches!(self.output.format, Format::Sequence { .. }) { self.count } else { 1 };
        let keep = |number| {
            File::options().write(true).open(draft(drafts, number))?.sync_all()?;
            std::fs::rename(draft(drafts, number), self.output.file(number))
        };
        (1..=files).try_for_each(keep).map_err(|cause| self.output.failure(cause))
    }
}
