//! Stills and animations, which need no ffmpeg.

use super::{Clip, Kind, MOST_PIXELS, Rate, broken, unreadable};
use crate::{Error, Frame};
use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits,
    codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder},
    imageops::FilterType,
    metadata::Orientation,
};
use moodroom_files::{picture_decoder, upright_picture};
use std::{
    io::{self, BufReader},
    path::Path,
    time::Duration,
};

/// The shortest frame of an animation, in milliseconds.
const SHORTEST: u32 = 20;
/// In all of an animation's frames, each of which is decoded to learn its length: some 2,000 frames of 1080p.
const MOST_ANIMATED_PIXELS: u64 = 1 << 32;
const LARGEST_ANIMATION: u64 = 1 << 30;

/// `None` if the file is of another kind.
pub(super) fn open(path: &Path) -> ImageResult<Option<Clip>> {
    let format = ImageReader::new(BufReader::new(moodroom_files::open(path)?)).with_guessed_format()?.format();
    let Some(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP | ImageFormat::Gif)) = format else {
        return Ok(None);
    };
    let mut decoder = picture_decoder(path, MOST_PIXELS)?;
    let ((width, height), pictures) = (decoder.dimensions(), moving_pictures(path, format)?);
    let most = (MOST_ANIMATED_PIXELS / (u64::from(width) * u64::from(height)).max(1)) as usize;
    let too_long = || io::Error::other(format!("it has more than {most} frames of {width}x{height}; make it a video"));
    if pictures.is_some() && frames_marked(&moodroom_files::read(path, LARGEST_ANIMATION)?, format) > most {
        return Err(too_long().into());
    }
    // Damage after the first frame is reported when the frames reach it.
    let delays = pictures.into_iter().flatten().map_while(Result::ok).take(most + 1).map(|it| milliseconds(&it));
    let (count, total, step) = delays.fold((0, 0, 0), |(count, total, step), delay| {
        (count + 1, total + u64::from(delay), common_divisor(step, delay))
    });
    if count > most {
        return Err(too_long().into());
    }
    let path = path.into();
    Ok(Some(if count > 1 {
        let (rate, duration) = (Rate { frames: 1000, seconds: step.max(SHORTEST) }, Duration::from_millis(total));
        Clip { path, size: [width, height], rate, duration: Some(duration), kind: Kind::Animation(format) }
    } else {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let is_on_its_side = matches!(decoder.orientation(), Ok(Rotate90 | Rotate90FlipH | Rotate270 | Rotate270FlipH));
        let size = if is_on_its_side { [height, width] } else { [width, height] };
        Clip { path, size, rate: Rate { frames: 25, seconds: 1 }, duration: None, kind: Kind::Still }
    }))
}

pub(super) fn still(clip: &Clip) -> Result<Frame, Error> {
    Ok(fitted(upright_picture(&clip.path, MOST_PIXELS).map_err(|cause| unreadable(&clip.path, cause))?, clip.size))
}

/// Each picture is repeated for as many of the clip's frames as it lasts.
pub(super) fn animation(
    clip: &Clip,
    format: ImageFormat,
    first: u64,
) -> Result<impl Iterator<Item = Result<Frame, Error>> + use<>, Error> {
    let mut pictures = moving_pictures(&clip.path, format).map_err(|cause| unreadable(&clip.path, cause))?;
    let (clip, mut shown, mut until) = (clip.clone(), None, Duration::ZERO);
    Ok((first..).map_while(move |index| {
        while clip.rate.frame_at(until) <= index {
            match pictures.as_mut()?.next()? {
                Ok(picture) => {
                    until += Duration::from_millis(milliseconds(&picture).into());
                    shown = Some(picture.into_buffer());
                }
                Err(cause) => {
                    pictures = None;
                    return Some(Err(broken(&clip.path, until, cause)));
                }
            }
        }
        Some(Ok(Frame { time: clip.rate.time_of(index), ..fitted(shown.clone()?.into(), clip.size) }))
    }))
}

/// About how many frames an animation has, by the mark that comes before each. A GIF may leave it out.
fn frames_marked(bytes: &[u8], format: ImageFormat) -> usize {
    let mark = match format {
        ImageFormat::Gif => b"\x00\x21\xf9\x04",
        ImageFormat::Png => b"fcTL",
        _ => b"ANMF",
    };
    bytes.windows(mark.len()).filter(|found| found == mark).count()
}

fn moving_pictures(path: &Path, format: ImageFormat) -> ImageResult<Option<image::Frames<'static>>> {
    let file = BufReader::new(moodroom_files::open(path)?);
    Ok(match format {
        ImageFormat::Gif => {
            let mut decoder = GifDecoder::new(file)?;
            decoder.set_limits(Limits::default())?;
            Some(decoder.into_frames())
        }
        ImageFormat::Png => match PngDecoder::with_limits(file, Limits::default())? {
            decoder if decoder.is_apng()? => Some(decoder.apng()?.into_frames()),
            _ => None,
        },
        ImageFormat::WebP => {
            Some(WebPDecoder::new(file)?).filter(WebPDecoder::has_animation).map(|it| it.into_frames())
        }
        _ => None,
    })
}

/// As in browsers, a picture that asks for next to no time gets a tenth of a second.
fn milliseconds(picture: &image::Frame) -> u32 {
    let asked = (Duration::from(picture.delay()).as_secs_f64() * 1000.0).round() as u32;
    if asked <= 10 { 100 } else { asked }
}

fn common_divisor(one: u32, other: u32) -> u32 {
    if other == 0 { one } else { common_divisor(other, one % other) }
}

fn fitted(picture: DynamicImage, [width, height]: [u32; 2]) -> Frame {
    let fits = (picture.width(), picture.height()) == (width, height);
    if fits { picture } else { picture.resize_to_fill(width, height, FilterType::CatmullRom) }.into_rgba8().into()
}
