//! Following a clock, and staying with the sound.

use crate::{counting_clip, eventually, number_of};
use moodroom_video::{Clip, Playback};
use std::{io::Read, time::Duration};

/// Waits until the decoder has reached the frame that shows at `time`, and gives its number.
fn number_at(playback: &mut Playback, time: Duration) -> u32 {
    let is_current = |frame: &moodroom_video::Frame| frame.time() + Duration::from_millis(40) > time;
    number_of(&eventually("a frame", || playback.frame_at(time, false).map(Result::unwrap).filter(is_current)))
}

#[test]
fn after_a_seek_the_sound_is_within_40_ms_of_the_picture() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.mp4", "-c:a libopus a.mkv", "-af atrim=start=0.5 -c:v libx264 -c:a aac a.ts"] {
        let clip = Clip::open(counting_clip(&folder, name)).unwrap();
        for from in [0, 1130, 2210].map(Duration::from_millis) {
            let mut bytes = vec![0; 3 * 48_000 * 8];
            clip.sound(from).unwrap().unwrap().read_exact(&mut bytes).unwrap();
            let onset = bytes.as_chunks().0.iter().position(|&sample| f32::from_le_bytes(sample).abs() > 0.15).unwrap();
            let heard_at = from + Duration::from_secs_f64(onset as f64 / 96_000.0);
            // The tone starts with frame 60, and so is 40 ms from the starts of frames 59 and 61.
            let number = number_at(&mut Playback::new(&clip, from), heard_at);
            assert!((59..=60).contains(&number), "{name} from {from:?}: frame {number} at {heard_at:?}");
        }
    }
}

#[test]
fn frames_come_as_the_clock_reaches_them_and_late_ones_are_skipped() {
    let folder = tempfile::tempdir().unwrap();
    let mut playback = Playback::new(&Clip::open(counting_clip(&folder, "a.mp4")).unwrap(), Duration::ZERO);
    for (milliseconds, number) in [(0, 0), (45, 1), (1000, 25), (3990, 99)] {
        let time = Duration::from_millis(milliseconds);
        assert_eq!(number_at(&mut playback, time), number);
        assert!(playback.frame_at(time, false).is_none() && !playback.has_ended(time));
    }
    eventually("the end", || playback.has_ended(Duration::from_secs(4)).then_some(()));
}

#[cfg(target_os = "linux")]
#[test]
fn no_decoder_outlives_what_reads_from_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = crate::ffmpeg(&folder, "-f lavfi -i color=s=640x480:d=9 -f lavfi -i sine=d=9 -preset ultrafast a.mp4");
    let decoders = || {
        let commands =
            std::fs::read_dir("/proc").unwrap().filter_map(|it| std::fs::read(it.ok()?.path().join("cmdline")).ok());
        commands.filter(|command| String::from_utf8_lossy(command).contains(file.to_str().unwrap())).count()
    };
    let clip = Clip::open(&file).unwrap();
    let readers = (Playback::new(&clip, Duration::ZERO), clip.frames(Duration::ZERO), clip.sound(Duration::ZERO));
    eventually("three decoders", || (decoders() == 3).then_some(()));
    drop(readers);
    eventually("their end", || (decoders() == 0).then_some(()));
}
