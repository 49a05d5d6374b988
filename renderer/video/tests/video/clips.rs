//! Files as cameras and people make them.

use crate::{counting_clip, ffmpeg, footage::Shot, is_near, key, keyer, number_of};
use image::{Delay, Rgba, RgbaImage, codecs::gif::GifEncoder};
use moodroom_video::{Clip, Controls, Error, Frame, Matte};
use std::{fs, path::Path, time::Duration};

const COLORS: [[u8; 4]; 4] = [[200, 40, 30, 255], [40, 180, 70, 255], [30, 60, 210, 255], [235, 235, 235, 255]];

fn first_frame(path: &Path) -> Frame {
    Clip::open(path).unwrap().frames(Duration::ZERO).unwrap().next().unwrap().unwrap()
}

fn save_bars(folder: &Path) {
    RgbaImage::from_fn(128, 64, |x, _| Rgba(COLORS[x as usize / 32])).save(folder.join("bars.png")).unwrap();
}

#[test]
fn colours_are_right_in_each_standard_range_and_layout() {
    let (folder, mut keyer) = (tempfile::tempdir().unwrap(), keyer());
    save_bars(folder.path());
    for (matrix, tag, range, pixels) in [
        ("bt601", "smpte170m", "tv", "yuv420p"),
        ("bt601", "bt470bg", "pc", "yuv420p"),
        ("bt709", "bt709", "tv", "yuv420p"),
        ("bt709", "bt709", "pc", "yuv420p"),
        ("bt709", "bt709", "pc", "yuv444p"),
        ("bt709", "bt709", "tv", "yuv422p10le"),
        ("bt2020", "bt2020nc", "tv", "yuv420p10le"),
    ] {
        let filter = format!("scale=out_color_matrix={matrix}:out_range={range},format={pixels}");
        let file =
            ffmpeg(&folder, &format!("-i bars.png -vf {filter} -colorspace {tag} -color_range {range} -qp 1 a.mp4"));
        let frame = first_frame(&file);
        let (shown, _) = key(&mut keyer, frame.clone(), Controls { keep_backdrop: true, ..Controls::default() });
        for (x, color) in (16..).step_by(32).zip(COLORS) {
            let found = [shown[(x, 30)].0, frame.pixel(x, 30)];
            assert!(found.iter().all(|&it| is_near(it, color, 3)), "{filter}: {color:?} became {found:?}");
        }
    }
}

#[test]
fn subsampled_video_keys_nearly_as_well_as_a_still() {
    let (folder, shot) = (tempfile::tempdir().unwrap(), Shot::default());
    shot.film().save(folder.path().join("shot.png")).unwrap();
    let frame = first_frame(&ffmpeg(&folder, "-i shot.png -pix_fmt yuv420p -qp 8 shot.mp4"));
    let error = shot.error(&key(&mut keyer(), frame, Controls::default()).0);
    assert!(error < 6.0, "{error}");
}

#[test]
fn rotated_and_stretched_video_is_shown_as_meant() {
    let folder = tempfile::tempdir().unwrap();
    save_bars(folder.path());
    let stretched = first_frame(&ffmpeg(&folder, "-i bars.png -vf setsar=3/2 -pix_fmt yuv420p wide.mp4"));
    assert!(stretched.size() == [192, 64] && is_near(stretched.pixel(170, 9), COLORS[3], 6));

    // A quarter turn clockwise, in the matrix of the track's header, as a phone writes it.
    let file = ffmpeg(&folder, "-i bars.png -pix_fmt yuv420p phone.mp4");
    let mut bytes = fs::read(&file).unwrap();
    let matrix = bytes.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
    bytes[matrix..][..20].copy_from_slice([0, 1 << 16, 0, -1 << 16, 0].map(i32::to_be_bytes).as_flattened());
    fs::write(&file, bytes).unwrap();
    let turned = first_frame(&file);
    assert!(turned.size() == [64, 128] && is_near(turned.pixel(30, 16), COLORS[0], 6), "{turned:?}");
}

#[test]
fn a_variable_rate_becomes_a_constant_one_that_keeps_time() {
    let folder = tempfile::tempdir().unwrap();
    let clip = Clip::open(counting_clip(&folder, "-vf select='not(between(n,10,29))' -vsync vfr a.mkv")).unwrap();
    let numbers: Vec<_> = clip.frames(Duration::ZERO).unwrap().map(|frame| number_of(&frame.unwrap())).collect();
    assert_eq!((clip.frame_rate(), numbers[9], numbers[20], numbers[30], numbers[99]), (25.0, 9, 9, 30, 99));
    assert_eq!(number_of(&clip.frames(Duration::from_millis(800)).unwrap().next().unwrap().unwrap()), 9);
}

#[test]
fn a_gif_keeps_its_timing_and_its_alpha() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("misnamed.mp4");
    let pictures = [(0, 40), (1, 120), (2, 40)].map(|(color, milliseconds)| {
        let picture = RgbaImage::from_fn(8, 8, |x, _| Rgba(if x < 4 { COLORS[color] } else { [0; 4] }));
        image::Frame::from_parts(picture, 0, 0, Delay::from_numer_denom_ms(milliseconds, 1))
    });
    GifEncoder::new(fs::File::create(&file).unwrap()).encode_frames(pictures).unwrap();
    let clip = Clip::open(&file).unwrap();
    let colors =
        |from| clip.frames(Duration::from_millis(from)).unwrap().map(|it| it.unwrap().pixel(0, 0)).collect::<Vec<_>>();
    assert_eq!((clip.frame_rate(), clip.duration()), (25.0, Some(Duration::from_millis(200))));
    assert_eq!((colors(0), colors(130)), ([0, 1, 1, 1, 2].map(|at| COLORS[at]).into(), COLORS[1..3].into()));
    assert_eq!(key(&mut keyer(), first_frame(&file), Controls::default()).1, Matte::Own);
}

#[test]
fn any_name_is_only_a_name() {
    let folder = tempfile::tempdir().unwrap();
    save_bars(folder.path());
    for source in [ffmpeg(&folder, "-i bars.png a.mp4"), ffmpeg(&folder, "-i bars.png a.tga")] {
        for name in ["-i it's a clip", "take %d 100%", "日本語 [1]; $(x)"]
            .into_iter()
            .chain(cfg!(unix).then_some("pipe:0 \"x\""))
        {
            let file = folder.path().join(name).with_extension(source.extension().unwrap());
            fs::copy(&source, &file).unwrap();
            assert!(is_near(first_frame(&file).pixel(16, 9), COLORS[0], 6), "{file:?}");
        }
    }
}

#[test]
fn a_file_with_no_frames_is_refused_by_name_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    save_bars(folder.path());
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("empty.mp4", b"");
    write("notes.txt", "Not a video at all.\n".repeat(200).as_bytes());
    write("headless.mp4", &fs::read(counting_clip(&folder, "whole.mp4")).unwrap()[..2000]);
    write("half.png", &fs::read(folder.path().join("bars.png")).unwrap()[..120]);
    let photo = fs::read(ffmpeg(&folder, "-f lavfi -i testsrc -frames:v 1 photo.jpg")).unwrap();
    assert_eq!(first_frame(&folder.path().join("photo.jpg")).size(), [320, 240]);
    write("half.jpg", &photo[..photo.len() / 2]);
    ffmpeg(&folder, "-f lavfi -i sine=d=0.2 -i bars.png -map 0 -map 1 -c:v copy -disposition:v attached_pic song.flac");
    for (name, cause) in [
        ("missing.mp4", ""),
        (".", "not a regular file"),
        ("empty.mp4", "empty"),
        ("notes.txt", "no video"),
        ("song.flac", "no video"),
        ("headless.mp4", "damaged"),
        ("half.png", ""),
        ("half.jpg", "cut short"),
    ] {
        let first = Clip::open(folder.path().join(name)).and_then(|clip| clip.frames(Duration::ZERO)?.next().unwrap());
        let Err(error @ Error::Read { .. }) = first else { panic!("{name} gave {first:?}") };
        assert!(error.to_string().contains(name) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_file_that_is_cut_short_gives_what_it_has_and_then_says_so() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["-an -movflags +faststart a.mp4", "-an a.mkv", "-an -c:v mjpeg a.avi"] {
        let file = counting_clip(&folder, name);
        let bytes = fs::read(&file).unwrap();
        fs::write(&file, &bytes[..bytes.len() * 17 / 20]).unwrap();
        let mut frames: Vec<_> = Clip::open(&file).unwrap().frames(Duration::ZERO).unwrap().collect();
        assert!(matches!(frames.pop(), Some(Err(Error::CutShort { .. }))), "{name}");
        assert!((20..99).contains(&frames.len()) && frames.iter().all(Result::is_ok), "{name}: {}", frames.len());
    }
}

#[test]
fn a_file_with_a_spoilt_frame_runs_to_its_end_and_then_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let file = counting_clip(&folder, "-an -c:v mjpeg a.avi");
    let mut bytes = fs::read(&file).unwrap();
    let middle = bytes.len() / 2;
    let header = middle + bytes[middle..].windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    bytes[header + 2..][..8].fill(0);
    fs::write(&file, bytes).unwrap();
    let mut frames: Vec<_> = Clip::open(&file).unwrap().frames(Duration::ZERO).unwrap().collect();
    assert!(matches!(frames.pop(), Some(Err(Error::Damaged { .. }))) && frames.len() == 100, "{}", frames.len());
}

#[test]
fn a_small_gif_of_many_huge_frames_is_refused() {
    let header = b"GIF89a\x70\x17\x70\x17\x80\0\0\0\0\0\0\0\0";
    let frame = b"\x21\xf9\x04\0\x02\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0";
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, [&header[..], &frame.repeat(1000), b";"].concat()).unwrap();
    assert!(Clip::open(&file).unwrap_err().to_string().contains("more than 119 frames of 6000x6000"));
}
