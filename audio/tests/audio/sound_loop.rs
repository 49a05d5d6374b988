//! Sounds that repeat.

use moodroom_audio::{Frame, RATE, SoundLoop};
use std::f32::consts::TAU;

fn next(sound: &SoundLoop, seconds: f32) -> Vec<Frame> {
    let mut frames = vec![[0.0; 2]; (seconds * RATE as f32) as usize];
    sound.render(&mut frames);
    frames
}

#[test]
fn a_loop_is_its_tone_at_any_pitch_and_rate_across_its_seam() {
    for (rate, pitch) in [(48_000, 1.0), (44_100, 1.37), (22_050, 0.5), (96_000, 4.0)] {
        let tone = (0..rate / 10).map(|n| [0.5 * (TAU * 440.0 * n as f32 / rate as f32).sin(), 0.0]);
        let sound = SoundLoop::new(tone.collect(), rate);
        sound.set_pitch(pitch);
        for (n, frame) in next(&sound, 0.5).iter().enumerate().skip(2000) {
            let turns = 440.0 * f64::from(pitch) * n as f64 / f64::from(RATE);
            let wanted = 0.5 * (TAU * turns.fract() as f32).sin();
            assert!((frame[0] - wanted).abs() < 1e-3 && frame[1] == 0.0, "{frame:?} at {n}, {rate} Hz, {pitch}");
        }
    }
}

#[test]
fn changes_make_no_click() {
    let sound = SoundLoop::from_fn(0.1, |seconds| (TAU * 100.0 * seconds).cos());
    let mut heard = vec![[0.0; 2]];
    for (pitch, volume) in [(1.0, 1.0), (2.0, 0.0), (0.5, 1.0), (f32::NAN, f32::NAN), (2.0, 0.5)] {
        sound.set_pitch(pitch);
        sound.set_volume(volume);
        heard.extend(next(&sound, 0.103));
    }
    let steepest = TAU * 200.0 / RATE as f32;
    assert!(heard.windows(2).all(|pair| (pair[1][0] - pair[0][0]).abs() < 1.05 * steepest));
    assert!((super::peak(&next(&sound, 0.1)) - 0.25).abs() < 1e-3);
}

#[test]
fn a_file_loops_and_nothing_is_silence() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ramp.wav");
    assert!(SoundLoop::open(&path).err().unwrap().to_string().contains("ramp.wav"));
    let format = hound::SampleFormat::Int;
    let spec = hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format: format };
    let mut wav = hound::WavWriter::create(&path, spec).unwrap();
    (0..5000i16).for_each(|sample| wav.write_sample(sample).unwrap());
    wav.finalize().unwrap();
    let heard = next(&SoundLoop::open(&path).unwrap(), 0.25);
    assert!(heard[4000][0] > 0.05 && heard[4000] == heard[9000]);

    for empty in
        [SoundLoop::new(Vec::new(), 0), SoundLoop::from_fn(-1.0, |_| 1.0), SoundLoop::from_fn(0.1, |_| f32::NAN)]
    {
        assert!(next(&empty, 0.1).iter().all(|frame| *frame == [0.0; 2]));
    }
}
