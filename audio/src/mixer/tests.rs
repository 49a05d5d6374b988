//! The transport, heard through a mixer that waits for its decks and so repeats exactly.

use super::*;
use crate::{Media, Mood, Piece, Provider, Query, Source, Track, Tracks};
use std::f32::consts::TAU;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};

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
    let source = Source::from(Rota(folder.path().into()));
    let programme = Programme { source, repeat: true, keep_loudness: true, ..Programme::default() };
    (folder, Mixer::new(programme, PATIENT, false))
}

const PATIENT: Pace = Pace::Recording { patience: Duration::MAX };

/// Lists the tones from 0 for `other`, from 1 for awe, and so on.
struct Rota(std::path::PathBuf);

impl Provider for Rota {
    fn name(&self) -> String {
        "the rota".into()
    }

    fn tracks(&self, query: &Query) -> Tracks {
        let first = if let Query::Mood(mood) = query { *mood as usize + 1 } else { 0 };
        let track = |number: usize| Ok(crate::file::track(&self.0.join(format!("{}.wav", number % 9))));
        Box::new((first..first + 9).map(track).collect::<Vec<_>>().into_iter())
    }

    fn open(&self, track: &Track) -> Result<Media, Error> {
        crate::file::open(track)
    }
}

/// Answers nothing until its sender is dropped, except for `other`, which the rota serves.
struct Stalled(Rota, Arc<Mutex<Receiver<()>>>);

impl Provider for Stalled {
    fn name(&self) -> String {
        "the server".into()
    }

    fn tracks(&self, query: &Query) -> Tracks {
        if *query != Query::Mood(Mood::Other) {
            _ = self.1.lock().unwrap().recv();
        }
        self.0.tracks(query)
    }

    fn open(&self, track: &Track) -> Result<Media, Error> {
        self.0.open(track)
    }
}

/// Obeys a command and returns the left channel for the time after it, as a device would hear it.
fn after(mixer: &mut Mixer, command: Command, seconds: f32) -> Vec<f32> {
    mixer.obey(command);
    let mut heard = Vec::new();
    for _ in 0..(seconds * RATE as f32) as usize / BLOCK {
        let mut block = vec![[0.0; 2]; BLOCK];
        mixer.tail_blocks = mixer.tail_blocks.saturating_sub(1);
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
        let (mood, time) = (crate::Mood::ALL[rng.usize(..9)], Duration::from_secs_f32(rng.f32()));
        let choices = [Play, Pause, Stop, Next, Previous, Volume(rng.f32()), Mood(mood), Seek(time)];
        let command = choices.into_iter().nth(rng.usize(..8)).unwrap();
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

#[test]
fn a_seek_lands_on_its_frame_and_announces_nothing() {
    let (_folder, mut mixer) = tones();
    after(&mut mixer, Command::Play, 0.5);
    let heard = after(&mut mixer, Command::Seek(Duration::from_micros(3_001_250)), 0.5);
    // That is a quarter of a cycle, which makes the sine a cosine. The limiter holds one block.
    let expected = |n: usize| 0.5 * (TAU * (200 * n % RATE as usize) as f32 / RATE as f32).cos();
    assert!((4800..9600).all(|n| (heard[n + BLOCK] - expected(n)).abs() < 1e-3));
    assert_eq!((mixer.place.frame, titles(&mut mixer)), (144_060 + heard.len() as u64, vec!["0".to_owned()]));
    after(&mut mixer, Command::Seek(Duration::from_secs(5)), 0.1);
    assert_eq!(titles(&mut mixer), ["1"]);
}

#[test]
fn the_composer_changes_mood_on_a_bar_line() {
    let mut mixer = Mixer::new(Programme { mood: Mood::Sadness, ..Programme::default() }, PATIENT, false);
    let mut frames = after(&mut mixer, Command::Play, 1.0).len();
    mixer.obey(Command::Mood(Mood::Anger));
    while mixer.outgoing.is_some() {
        frames += after(&mut mixer, Command::Play, 0.0051).len();
    }
    let began = (frames as u64 - mixer.place.frame) as f32 / RATE as f32;
    let [old, new] = [Mood::Sadness, Mood::Anger].map(|mood| Piece::compose(mood, 0, 0));
    assert!((began - old.bar_lines[1]).abs() < 0.02, "{began} s");
    assert_eq!(titles(&mut mixer), [old.title, new.title]);
}

#[test]
fn a_stalled_source_leaves_the_old_music_playing_and_then_the_composer() {
    let ((folder, _), (_stall, receiver)) = (tones(), channel());
    let source = Source::from(Stalled(Rota(folder.path().into()), Arc::new(Mutex::new(receiver))));
    let mut mixer = Mixer::new(Programme { source, fall_back: true, ..Programme::default() }, PATIENT, false);
    after(&mut mixer, Command::Play, 0.1);
    mixer.pace = Pace::Live;
    after(&mut mixer, Command::Mood(Mood::Fear), 0.1);
    mixer.pass_time(PATIENCE / 2);
    assert!(mixer.outgoing.is_some() && titles(&mut mixer) == ["0"]);
    mixer.pass_time(PATIENCE / 2);
    assert!(matches!(&mixer.events[..], [Event::Problem(Error::FellBack { reason })] if reason.contains("the server")));
    mixer.pace = PATIENT;
    after(&mut mixer, Command::Play, 0.1);
    assert_eq!(titles(&mut mixer), [Piece::compose(Mood::Fear, 0, 0).title]);
    // The stalled request still hangs, and holds up nothing.
    after(&mut mixer, Command::Mood(Mood::Other), 0.1);
    assert_eq!(titles(&mut mixer), ["0"]);
}

#[test]
fn a_source_that_trickles_is_given_up_and_one_that_just_keeps_up_is_not() {
    for (speed, is_given_up) in [(0.5, true), (1.0, false)] {
        let (_folder, mut mixer) = tones();
        mixer.selection.programme.fall_back = true;
        for _ in 0..30 {
            after(&mut mixer, Command::Play, speed);
            mixer.pass_time(Duration::from_secs(1));
        }
        assert_eq!(mixer.selection.is_composer(), is_given_up);
    }
}
