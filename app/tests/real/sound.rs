//! What `moodroom music play` sends to a sound device.

use crate::pulse::{Pulse, RATE, Running, command, wait_until};
use std::f64::consts::TAU;
use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};

const HERTZ: f64 = 440.0;
const FILE_RATE: u32 = 44_100;
const LEVEL: f32 = 0.5;

/// Part of an endless tone, as a WAV file.
fn write_tone(path: &Path, frames: Range<u32>) {
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: FILE_RATE,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut wav = hound::WavWriter::create(path, format).unwrap();
    for frame in frames {
        wav.write_sample(LEVEL * (TAU * HERTZ * f64::from(frame) / f64::from(FILE_RATE)).sin() as f32).unwrap();
    }
}

fn play(home: &Path) -> Command {
    let mut play = command(env!("CARGO_BIN_EXE_moodroom"), home);
    play.args(["music", "play", "--source"]).arg(home);
    play
}

/// The samples from the first sound to the last.
fn sounding(heard: &[f32]) -> &[f32] {
    let is_loud = |sample: &f32| sample.abs() > 0.01;
    heard.iter().position(is_loud).zip(heard.iter().rposition(is_loud)).map_or(&[], |(first, last)| &heard[first..last])
}

/// Waits for the recorder to catch up with the end of the sound.
fn whole_sound(pulse: &Pulse) -> Vec<f32> {
    wait_until("the sound has ended", || pulse.heard().iter().rev().take(RATE / 2).all(|sample| sample.abs() < 1e-4));
    sounding(&pulse.heard()).to_vec()
}

fn pitch(samples: &[f32]) -> f64 {
    let rises: Vec<usize> = (1..samples.len()).filter(|&n| samples[n - 1] < 0.0 && samples[n] >= 0.0).collect();
    (rises.len() - 1) as f64 * RATE as f64 / (rises[rises.len() - 1] - rises[0]) as f64
}

/// The most that a sample differs from what the two before it predict of a pure tone.
fn worst_click(samples: &[f32]) -> f32 {
    let twice_cosine = 2.0 * (TAU * HERTZ / RATE as f64).cos() as f32;
    samples.windows(3).map(|x| (x[0] - twice_cosine * x[1] + x[2]).abs()).fold(0.0, f32::max)
}

#[test]
#[ignore = "needs PulseAudio"]
fn a_tone_in_two_files_is_heard_whole_at_its_pitch_with_no_click() {
    let home = tempfile::tempdir().unwrap();
    write_tone(&home.path().join("1.wav"), 0..60_013);
    write_tone(&home.path().join("2.wav"), 60_013..3 * FILE_RATE);
    let pulse = Pulse::start(home.path());
    let run = play(home.path()).output().unwrap();
    assert!(run.status.success() && run.stderr.is_empty() && run.stdout == b"1\n2\n", "{run:?}");

    let tone = whole_sound(&pulse);
    assert!(tone.len().abs_diff(3 * RATE) < RATE / 100, "{} samples", tone.len());
    let middle = &tone[RATE / 50..tone.len() - RATE / 50];
    assert!((pitch(middle) - HERTZ).abs() < 0.05, "{} Hz", pitch(middle));
    assert!((middle.iter().copied().fold(0.0, f32::max) - LEVEL).abs() < 0.005);
    assert!(worst_click(middle) < 1e-4, "a click of {}", worst_click(middle));
}

#[test]
#[ignore = "needs PulseAudio"]
fn stopping_in_the_middle_of_a_tone_fades_it() {
    let home = tempfile::tempdir().unwrap();
    write_tone(&home.path().join("long.wav"), 0..30 * FILE_RATE);
    let pulse = Pulse::start(home.path());
    assert!(play(home.path()).args(["--seconds", "1"]).output().unwrap().status.success());

    let tone = whole_sound(&pulse);
    assert!(worst_click(&tone[RATE / 50..]) < 1e-3);
    assert!(tone[tone.len() - 100..].iter().all(|sample| sample.abs() < LEVEL / 4.0));
}

#[test]
#[ignore = "needs PulseAudio"]
fn a_lost_device_is_reopened() {
    let home = tempfile::tempdir().unwrap();
    write_tone(&home.path().join("long.wav"), 0..60 * FILE_RATE);
    let first = Pulse::start(home.path());
    let log = home.path().join(".log");
    let _player = Running::start(play(home.path()).stdout(Stdio::null()).stderr(File::create(&log).unwrap()));
    wait_until("the tone is heard", || !sounding(&first.heard()).is_empty());
    drop(first);

    let second = Pulse::start(home.path());
    wait_until("the tone is heard again", || sounding(&second.heard()).len() > RATE);
    assert!((pitch(&sounding(&second.heard())[RATE / 2..RATE]) - HERTZ).abs() < 0.5);
    assert!(std::fs::read_to_string(log).unwrap().ends_with("found a sound device\n"));
}
