//! The transport, heard through a mixer that waits for its decks and so repeats exactly.

use super::*;
use crate::RATE;
use std::f32::consts::TAU;

/// Nine tones of five seconds at half scale: 0.wav at 200 Hz, 1.wav at 220 Hz, and so on. 4.wav is broken.
fn tones() -> (tempfile::TempDir, Mixer) {
    let folder = tempfile::tempdir().unwrap();
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: RATE,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    for track in 0..9 {
        let mut wav = hound::WavWriter::create(folder.path().join(format!("{track}.wav")), format).unwrap();
        let hertz = 200 + 20 * track;
        (0..5 * RATE)
            .for_each(|n| wav.write_sample(0.5 * (TAU * (n * hertz % RATE) as f32 / RATE as f32).sin()).unwrap());
    }
    std::fs::write(folder.path().join("4.wav"), "not a sound").unwrap();
    let programme = Programme { source: Source::Folder(folder.path().into()), repeat: true, ..Programme::default() };
    (folder, Mixer::new(programme, Pace::Recording, false))
}

/// Obeys a command and returns the left channel for the time after it, as a device would hear it.
fn after(mixer: &mut Mixer, command: Command, seconds: f32) -> Vec<f32> {
    mixer.obey(command);
    let mut heard = Vec::new();
    for _ in 0..(seconds * RATE as f32) as usize / BLOCK {
        let mut block = vec![[0.0; 2]; BLOCK];
        // Waiting for the decks, but keeping the silences that a recording leaves out.
        if !mixer.running.is_silent() {
            mixer.mix_decks(&mut block);
        }
        mixer.finish(&mut block);
        heard.extend(block.iter().map(|frame| frame[0]));
    }
    heard
}

fn titles(mixer: &mut Mixer) -> Vec<String> {
    mixer
        .events
        .drain(..)
        .filter_map(|event| if let Event::Track(track) = event { Some(track.title) } else { None })
        .collect()
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

#[test]
fn no_command_clicks() {
    use Command::*;
    let (_folder, mut mixer) = tones();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut heard = after(&mut mixer, Play, 0.1);
    for _ in 0..300 {
        let choices = [Play, Pause, Stop, Next, Previous, Volume(rng.f32()), Mood(crate::Mood::ALL[rng.usize(..9)])];
        let command = choices.into_iter().nth(rng.usize(..7)).unwrap();
        heard.extend(after(&mut mixer, command, 0.1 * rng.f32()));
    }
    // The highest tone bends by 0.0011 a sample; a cut would show as up to 0.5.
    let bends: Vec<f32> = heard[BLOCK..].windows(3).map(|x| x[0] - 2.0 * x[1] + x[2]).collect();
    assert!(peak(&heard) > 0.4 && peak(&bends) < 0.005, "{}", peak(&bends));
}

#[test]
fn pause_keeps_the_place_and_stop_does_not() {
    let (_folder, mut mixer) = tones();
    after(&mut mixer, Command::Play, 4.0);
    assert_eq!(peak(&after(&mut mixer, Command::Pause, 9.0)[2400..]), 0.0);
    after(&mut mixer, Command::Play, 0.9);
    assert_eq!(titles(&mut mixer), ["0"]);
    after(&mut mixer, Command::Play, 4.0);
    assert_eq!(peak(&after(&mut mixer, Command::Stop, 1.0)[2400..]), 0.0);
    after(&mut mixer, Command::Play, 4.0);
    assert_eq!(titles(&mut mixer), ["1", "1"]);
    assert!((peak(&after(&mut mixer, Command::Volume(0.5), 0.5)[2400..]) - 0.125).abs() < 1e-3);
}

#[test]
fn next_and_previous_wrap_and_step_over_a_broken_file() {
    use Command::*;
    let (_folder, mut mixer) = tones();
    for command in [Play, Previous, Next, Next, Next, Next, Next, Previous] {
        after(&mut mixer, command, 0.05);
    }
    assert_eq!(titles(&mut mixer), ["0", "8", "0", "1", "2", "3", "5", "3"]);
}

#[test]
fn a_new_mood_crossfades_at_even_power() {
    let (_folder, mut mixer) = tones();
    after(&mut mixer, Command::Play, 0.5);
    let heard = after(&mut mixer, Command::Mood(Mood::Awe), 3.0);
    assert_eq!(titles(&mut mixer), ["0", "1"]);
    let level = |samples: &[f32], hertz: f32| {
        let part = |wave: fn(f32) -> f32| -> f32 {
            samples.iter().enumerate().map(|(n, x)| x * wave(TAU * hertz * n as f32 / RATE as f32)).sum()
        };
        2.0 * part(f32::sin).hypot(part(f32::cos)) / samples.len() as f32
    };
    let levels: Vec<[f32; 2]> =
        heard.chunks(4800).map(|samples| [level(samples, 200.0), level(samples, 220.0)]).collect();
    assert!(levels.iter().all(|[old, new]| (old.hypot(*new) - 0.5).abs() < 0.02), "{levels:?}");
    assert!(levels[0][1] < 0.05 && levels[12].iter().all(|level| *level > 0.3) && levels[27][0] < 1e-3);
}
