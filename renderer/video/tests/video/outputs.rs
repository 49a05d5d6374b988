//! What is written reads back, and appears whole or not at all.

use crate::{counting_clip, is_near};
use image::{Rgba, RgbaImage};
use moodroom_video::{Clip, Frame, Output};
use std::{fs, time::Duration};

#[test]
fn each_format_keeps_colour_alpha_and_sound() {
    let folder = tempfile::tempdir().unwrap();
    let source = Clip::open(counting_clip(&folder, "-t 0.2 source.mp4")).unwrap();
    let picture = RgbaImage::from_fn(64, 48, |x, _| Rgba([200, 90, 40, [0, 128, 255, 255][x as usize / 16]]));
    for name in ["-a b.WEBM", "a%d.mov", "a.mp4", "a.png", "a-%03d.png"] {
        let output = Output::named(folder.path().join(name)).unwrap();
        let mut writer = output.start(&source).unwrap();
        (0..5).for_each(|_| writer.write(&picture).unwrap());
        writer.finish().unwrap();

        let clip = Clip::open(folder.path().join(name.replace("%03d", "005"))).unwrap();
        let frames: Vec<_> = clip.frames(Duration::ZERO).unwrap().map(Result::unwrap).collect();
        let is_movie = !name.ends_with("png");
        assert_eq!((frames.len(), clip.has_sound()), (if is_movie { 5 } else { 1 }, is_movie), "{name}");
        let wanted = [200, 90, 40, if output.keeps_alpha() { 128 } else { 255 }];
        assert!(is_near(frames[0].pixel(24, 9), wanted, 4), "{name}: {:?}", frames[0].pixel(24, 9));
    }
}

#[test]
fn an_unfinished_output_leaves_nothing_and_spoils_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let source = Clip::open(counting_clip(&folder, "-t 0.2 source.mp4")).unwrap();
    fs::write(folder.path().join("old.webm"), "old").unwrap();
    for name in ["old.webm", "new-%d.png"] {
        let mut writer = Output::named(folder.path().join(name)).unwrap().start(&source).unwrap();
        writer.write(&RgbaImage::new(64, 48)).unwrap();
        assert!(writer.write(&[0; 4]).is_err());
    }
    assert_eq!(
        (fs::read_dir(&folder).unwrap().count(), fs::read(folder.path().join("old.webm")).unwrap()),
        (2, b"old".into())
    );
}

#[test]
fn a_still_spends_no_disk_on_later_frames() {
    let folder = tempfile::tempdir().unwrap();
    let [source, still] = ["source.png", "still.png"].map(|name| folder.path().join(name));
    RgbaImage::new(1, 1).save(&source).unwrap();
    let mut writer = Output::named(&still).unwrap().start(&Clip::open(source).unwrap()).unwrap();
    (1..=3).for_each(|level| writer.write(&[level; 4]).unwrap());
    assert_eq!(fs::read_dir(writer.drafts().unwrap()).unwrap().count(), 1);
    writer.finish().unwrap();
    assert_eq!(image::open(still).unwrap().as_bytes(), [1; 4]);
}

#[test]
fn a_frame_goes_behind_another_by_its_alpha() {
    let back = Frame::from(RgbaImage::from_fn(3, 1, |x, _| Rgba([0, 0, 200, if x < 2 { 255 } else { 0 }])));
    let mut front = [[100, 0, 0, 0], [100, 0, 0, 51], [100, 0, 0, 51]];
    back.put_behind(front.as_flattened_mut());
    assert_eq!(front, [[0, 0, 200, 255], [20, 0, 160, 255], [100, 0, 0, 51]]);
}
