//! Files that ffmpeg decodes.

use super::{Clip, Frames, Kind, Rate, broken, seek, unreadable};
use crate::{
    Error, Frame,
    ffmpeg::{self, Process},
    frame::{Encoding, Layout, Matrix},
};
use serde_json::Value;
use std::{io::Read, path::Path, time::Duration};

/// Frames a second. A file that claims more has no real rate.
const FASTEST: f64 = 1000.0;
/// Formats that ffmpeg draws text files in.
const TEXT_FORMATS: [&str; 5] = ["tty", "bin", "xbin", "adf", "idf"];
/// How far ahead of its goal a seek in a stream with no index starts, so as to pass a key frame.
const RUN_UP: Duration = Duration::from_secs(10);
/// What an AVI that was written to a pipe gives as its count of frames.
const AVI_UNCOUNTED: f64 = (1 << 30) as f64;
const FACTS: &str = "format=format_name,duration:stream_disposition=attached_pic:stream_tags:stream_side_data=rotation:\
    stream=index,codec_type,codec_name,width,height,sample_aspect_ratio,pix_fmt,color_space,color_range,field_order,\
    r_frame_rate,avg_frame_rate,duration,nb_frames,time_base";

#[derive(Clone, Debug)]
pub(super) struct Movie {
    pub has_sound: bool,
    /// Whether it is an MPEG stream, which has no index.
    pub is_broadcast: bool,
    stream: u64,
    /// The size that it is shown at, before any scaling of ours.
    size: [u32; 2],
    encoding: Encoding,
    is_subsampled: bool,
    is_interlaced: bool,
    /// What ffmpeg must be told before it opens the file.
    options: &'static [&'static str],
}

pub(super) fn open(path: &Path) -> Result<Clip, Error> {
    let probe = Process::start("ffprobe", |command| {
        command.args(["-of", "json", "-show_entries", FACTS, "-pattern_type", "none"]).args(ffmpeg::input(path))
    })?;
    let answer =
        probe.answer().map_err(|cause| unreadable(path, format!("it is damaged, or not a video ({cause})")))?;
    described(path, &answer)
}

/// The clip that ffprobe's `answer` tells of.
pub(super) fn described(path: &Path, answer: &str) -> Result<Clip, Error> {
    let file: Value = serde_json::from_str(answer).map_err(|cause| unreadable(path, cause))?;
    let (format, streams) =
        (text(&file["format"], "format_name"), file["streams"].as_array().map_or(&[][..], |all| all));
    let is_video = |stream: &&Value| stream["codec_type"] == "video" && stream["disposition"]["attached_pic"] != 1;
    let video = streams.iter().find(is_video).filter(|_| !TEXT_FORMATS.contains(&format));
    let video = video.ok_or_else(|| unreadable(path, "it has no video"))?;
    let size =
        shown_size(video).ok_or_else(|| unreadable(path, "it is cut short or damaged before its first frame"))?;

    let tag =
        |name: &str| video["tags"].as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1.as_str();
    let options: &[&str] = match (format, text(video, "codec_name"), tag("alpha_mode")) {
        // Or `%d` in the name would stand for other files.
        ("image2", ..) => &["-pattern_type", "none"],
        // ffmpeg's own decoders drop the alpha.
        (_, "vp8", Some("1")) => &["-c:v", "libvpx"],
        (_, "vp9", Some("1")) => &["-c:v", "libvpx-vp9"],
        _ => &[],
    };
    let pixels = text(video, "pix_fmt");
    let movie = Movie {
        has_sound: streams.iter().any(|stream| stream["codec_type"] == "audio"),
        is_broadcast: ["mpegts", "mpeg"].contains(&format),
        stream: video["index"].as_u64().unwrap_or(0),
        size,
        encoding: encoding(video, size),
        is_subsampled: options.is_empty() && ["yuv420p", "yuvj420p", "nv12"].iter().any(|it| pixels.starts_with(it)),
        is_interlaced: ["tt", "bb", "tb", "bt"].contains(&text(video, "field_order")),
        options,
    };
    // Matroska gives a stream's length in a tag, as h:m:s. The file's own length is that of its longest stream.
    let lengths = [text(video, "duration"), tag("duration").unwrap_or(""), text(&file["format"], "duration")];
    let seconds = |text: &str| text.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?));
    // ffprobe guesses the length of an AVI that is cut short from what is left, which would hide the loss.
    let ticks = text(video, "nb_frames").parse::<f64>().ok().filter(|&ticks| format == "avi" && ticks < AVI_UNCOUNTED);
    let counted = ticks.zip(ratio(text(video, "time_base"))).map(|(ticks, (x, y))| ticks * f64::from(x) / f64::from(y));
    let mut lengths = counted.into_iter().chain(lengths.into_iter().filter_map(seconds)).filter(|&it| it > 0.0);
    let duration = lengths.find_map(|it| Duration::try_from_secs_f64(it).ok());
    Ok(Clip { path: path.into(), size, rate: rate(video), duration, kind: Kind::Movie(movie) })
}

fn text<'a>(facts: &'a Value, name: &str) -> &'a str {
    facts[name].as_str().unwrap_or("")
}

fn ratio(text: &str) -> Option<(u32, u32)> {
    let (above, below) = text.split_once(['/', ':'])?;
    Some((above.parse().ok()?, below.parse().ok()?)).filter(|&(above, below)| above > 0 && below > 0)
}

fn shown_size(video: &Value) -> Option<[u32; 2]> {
    let side = |name: &str| video[name].as_f64().filter(|&side| side > 0.0);
    let stretch = ratio(text(video, "sample_aspect_ratio")).map_or(1.0, |(x, y)| f64::from(x) / f64::from(y));
    let [width, height] = [side("width")? * stretch, side("height")?].map(|side| side.round() as u32);
    let rotation = video["side_data_list"].as_array().and_then(|all| all.iter().find_map(|it| it["rotation"].as_i64()));
    Some(if rotation.is_some_and(|degrees| degrees.rem_euclid(180) == 90) { [height, width] } else { [width, height] })
}

/// Like most players, this takes untagged high-definition video for BT.709, and the rest for BT.601.
fn encoding(video: &Value, size: [u32; 2]) -> Encoding {
    let is_high_definition = size[0].max(size[1]) >= 1280 || size[0].min(size[1]) > 576;
    let matrix = match text(video, "color_space") {
        "bt709" | "smpte240m" => Matrix::Bt709,
        "bt470bg" | "smpte170m" | "fcc" => Matrix::Bt601,
        "bt2020nc" | "bt2020c" => Matrix::Bt2020,
        _ if is_high_definition => Matrix::Bt709,
        _ => Matrix::Bt601,
    };
    Encoding { matrix, is_full_range: text(video, "color_range") == "pc" || text(video, "pix_fmt").starts_with("yuvj") }
}

/// The rate that the file names, unless its frames come far less often, as they do when that rate is only a clock's.
fn rate(video: &Value) -> Rate {
    let [named, mean] = ["r_frame_rate", "avg_frame_rate"].map(|name| {
        ratio(text(video, name))
            .map(|(frames, seconds)| Rate { frames, seconds })
            .filter(|it| it.per_second() < FASTEST)
    });
    let is_near = |named: &Rate| mean.is_none_or(|mean| named.per_second() < 1.5 * mean.per_second().max(24.0));
    named.filter(is_near).or(mean).unwrap_or(Rate { frames: 30, seconds: 1 })
}

impl Movie {
    /// Video as most cameras store it goes to the GPU as it is, and ffmpeg turns the rest into RGBA.
    fn layout(&self, [width, height]: [u32; 2]) -> Layout {
        if self.is_subsampled && width % 4 == 0 && height % 2 == 0 { Layout::Nv12(self.encoding) } else { Layout::Rgba }
    }

    fn filters(&self, clip: &Clip, run_up: Duration) -> String {
        let [width, height] = clip.size;
        let scale = (f64::from(width) / f64::from(self.size[0])).max(f64::from(height) / f64::from(self.size[1]));
        let [wide, high] =
            [0, 1].map(|axis| ((f64::from(self.size[axis]) * scale).round() as u32).max(clip.size[axis]));
        let matrix = match self.encoding.matrix {
            Matrix::Bt601 => "bt601",
            Matrix::Bt709 => "bt709",
            Matrix::Bt2020 => "bt2020",
        };
        let range = if self.encoding.is_full_range { "pc" } else { "tv" };
        let output = match self.layout(clip.size) {
            Layout::Rgba => "flags=bicubic+full_chroma_int+accurate_rnd,format=rgba".into(),
            Layout::Nv12(_) => format!("out_color_matrix={matrix}:out_range={range},format=nv12"),
        };
        let (fields, rate) = (if self.is_interlaced { "yadif=deint=interlaced," } else { "" }, clip.rate);
        let early = run_up.as_secs_f64();
        let colours = format!("in_color_matrix={matrix}:in_range={range}:{output}");
        format!(
            "{fields}setpts=PTS-{early:.6}/TB,fps={rate}:start_time=0,scale={wide}:{high}:{colours},crop={width}:{height}"
        )
    }

    pub fn frames(&self, clip: &Clip, first: u64) -> Result<Frames, Error> {
        let start = clip.rate.time_of(first);
        let run_up = if self.is_broadcast { RUN_UP.min(start) } else { Duration::ZERO };
        let process = Process::start("ffmpeg", |command| {
            // `fps` does the exact part of the seek, since it keeps a frame that began earlier and is still showing.
            command.args(["-nostdin", "-noaccurate_seek"]).args(seek(start - run_up)).args(self.options);
            command.args(ffmpeg::input(&clip.path)).args(["-map", &format!("0:{}", self.stream)]);
            // Unbuffered, a frame is one write and not a hundred.
            command.args(["-vf", &self.filters(clip, run_up), "-avioflags", "direct", "-f", "rawvideo", "-"]);
            command.args(clip.common_start(0))
        })?;
        let (stopper, layout, clip) = (Some(process.stopper()), self.layout(clip.size), clip.clone());
        let (mut running, mut next) = (Some(process), first);
        let frames = std::iter::from_fn(move || {
            let (process, time, count) = (running.as_mut()?, clip.rate.time_of(next), layout.byte_count(clip.size));
            let mut bytes = vec![0; count];
            if process.read_exact(&mut bytes).is_ok() {
                next += 1;
                return Some(Ok(Frame { size: clip.size, time, layout, bytes }));
            }
            let is_short = clip.duration.is_some_and(|end| clip.rate.time_of(next + 1) < end);
            Some(Err(match running.take()?.finish() {
                Err(cause) => broken(&clip.path, time, cause),
                Ok(cause) if next == 0 => unreadable(&clip.path, cause.as_deref().unwrap_or("it has no frames")),
                Ok(Some(cause)) if is_short => broken(&clip.path, time, cause),
                // A decoder that starts in mid-stream may complain of that alone.
                Ok(cause) => Error::Damaged { path: clip.path.clone(), cause: cause.filter(|_| first == 0)? },
            }))
        });
        Ok(Frames { frames: Box::new(frames), stopper })
    }
}
