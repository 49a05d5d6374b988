//! A pure tone, and how to tell that it came through whole.

use crate::pulse::{Pulse, RATE, wait_until};
use std::f64::consts::TAU;
use std::ops::Range;
use std::path::Path;

pub const HERTZ: f64 = 440.0;
pub const FILE_RATE: u32 = 44_100;
pub const LEVEL: f32 = 0.5;
/// Three seconds in two files, which part in the middle of a wave.
pub const HALVES: [Range<u32>; 2] = [0..60_013, 60_013..3 * FILE_RATE];

/// Part of an endless tone, as a WAV file.
pub fn write_tone(path: &Path, frames: Range<u32>) {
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

/// The samples from the first sound to the last.
pub fn sounding(heard: &[f32]) -> &[f32] {
    let is_loud = |sample: &f32| sample.abs() > 0.01;
    heard.iter().position(is_loud).zip(heard.iter().rposition(is_loud)).map_or(&[], |(first, last)| &heard[first..last])
}

/// Waits for the recorder to catch up with the end of the sound.
pub fn whole_sound(pulse: &Pulse) -> Vec<f32> {
    wait_until("a sound has come and gone", || {
        let heard = pulse.heard();
        !sounding(&heard).is_empty() && heard.iter().rev().take(RATE / 2).all(|sample| sample.abs() < 1e-4)
    });
    sounding(&pulse.heard()).to_vec()
}

pub fn pitch(samples: &[f32]) -> f64 {
    let rises: Vec<usize> = (1..samples.len()).filter(|&n| samples[n - 1] < 0.0 && samples[n] >= 0.0).collect();
    (rises.len() - 1) as f64 * RATE as f64 / (rises[rises.len() - 1] - rises[0]) as f64
}

/// The most that a sample differs from what the two before it predict of a pure tone.
pub fn worst_click(samples: &[f32]) -> f32 {
    let twice_cosine = 2.0 * (TAU * HERTZ / RATE as f64).cos() as f32;
    samples.windows(3).map(|x| (x[0] - twice_cosine * x[1] + x[2]).abs()).fold(0.0, f32::max)
}

/// That [`HALVES`] were heard as one tone: a gap or a lost sample would be a click, and change the length and pitch.
/// Gives its peak.
pub fn assert_halves_join(pulse: &Pulse) -> f32 {
    let tone = whole_sound(pulse);
    assert!(tone.len().abs_diff(3 * RATE) < RATE / 100, "{} samples", tone.len());
    let middle = &tone[RATE / 50..tone.len() - RATE / 50];
    println!("{} samples at {} Hz, worst click {:e}", tone.len(), pitch(middle), worst_click(middle));
    assert!((pitch(middle) - HERTZ).abs() < 0.05 && worst_click(middle) < 1e-4);
    middle.iter().copied().fold(0.0, f32::max)
}
