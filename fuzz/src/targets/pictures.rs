//! Pictures, as the mood model, the keyer, textures and skies read them, and what ffprobe says of a video.

use crate::put;
use image::{DynamicImage, Frame, ImageFormat, ImageReader, RgbImage, codecs::gif::GifEncoder};
use moodroom_assets::{Image, Sky};
use moodroom_video::Clip;
use std::{io::Cursor, ops::RangeInclusive, path::Path, time::Duration};

/// Pictures of so many pixels are allowed, and take too long to be worth trying.
const MERELY_LARGE: RangeInclusive<u64> = 1 << 18..=1 << 28;
/// Any other would go to ffmpeg.
const OWN_CLIPS: [ImageFormat; 4] = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif];

pub fn seeds() -> Vec<Vec<u8>> {
    let picture = DynamicImage::from(RgbImage::from_fn(9, 6, |x, y| [x as u8 * 28, y as u8 * 40, 7].into()));
    let encoded = |picture: &DynamicImage, format| {
        let mut file = Cursor::new(Vec::new());
        picture.write_to(&mut file, format).expect("it encodes");
        file.into_inner()
    };
    let mut animation = Vec::new();
    let frames = [picture.to_rgba8(), picture.fliph().to_rgba8()].map(Frame::new);
    GifEncoder::new(&mut animation).encode_frames(frames).expect("it encodes");
    let skies = [ImageFormat::Hdr, ImageFormat::OpenExr].map(|format| encoded(&picture.to_rgb32f().into(), format));
    OWN_CLIPS.map(|format| encoded(&picture, format)).into_iter().chain(skies).chain([animation]).collect()
}

pub fn read(input: &[u8], folder: &Path) -> bool {
    let Ok(format) = image::guess_format(input) else { return false };
    let mut reader = ImageReader::with_format(Cursor::new(input), format);
    reader.no_limits();
    if reader
        .into_dimensions()
        .is_ok_and(|(width, height)| MERELY_LARGE.contains(&(u64::from(width) * u64::from(height))))
    {
        return false;
    }
    let path = put(folder, "picture", input);
    if OWN_CLIPS.contains(&format) {
        let frames = Clip::open(&path).and_then(|clip| clip.at_most(8).frames(Duration::from_millis(100)));
        frames.into_iter().flatten().take(3).for_each(drop);
        _ = Image::load(&path);
    } else if let Ok(Sky::Map(sky, _)) = Sky::load(&path) {
        assert!(sky.texels().iter().all(|texel| texel.is_finite()));
    }
    moodroom_ml::open_picture(&path).is_ok()
}

pub fn read_probe(input: &[u8], _: &Path) -> bool {
    let Ok(clip) = Clip::described("clip".as_ref(), &String::from_utf8_lossy(input)) else { return false };
    assert!(clip.frame_rate().is_normal() && clip.frame_rate() < 1000.0);
    clip.at_most(64).size().iter().for_each(|side| assert!((1..=64).contains(side)));
    true
}
