use crate::files::{impurity, tone, write_wav};
use crate::{listen, peak};
use moodroom_audio::{Frame, Mood, Programme, RATE, Source};

/// A tone of 440 Hz on both sides is this high at -18 LUFS.
pub const EVEN: f32 = 0.1365;

fn play(tracks: impl IntoIterator<Item = Vec<f32>>) -> Vec<Frame> {
    let folder = tempfile::tempdir().unwrap();
    for (number, samples) in tracks.into_iter().enumerate() {
        write_wav(&folder.path().join(format!("{number}.wav")), RATE, 1, samples.into_iter());
    }
    listen(Programme { source: Source::at(folder.path()).unwrap(), ..Programme::default() }, None).unwrap().frames
}

#[test]
fn loud_and_quiet_tracks_come_out_even_but_noise_is_not_lifted() {
    let heard = play([0.9, 0.03, 0.3, 0.001].map(|level| tone(RATE, level, 0..RATE).collect()));
    for (track, expected) in heard.chunks(RATE as usize).zip([EVEN, EVEN, EVEN, 0.001]) {
        assert!((peak(&track[4800..]) / expected - 1.0).abs() < 0.03, "{}", peak(&track[4800..]));
    }
}

#[test]
fn a_track_keeps_its_own_dynamics() {
    let heard = play([[0.05, 0.8, 0.05].into_iter().flat_map(|level| tone(RATE, level, 0..RATE)).collect()]);
    let peaks: Vec<f32> = heard.chunks(RATE as usize).map(peak).collect();
    assert!((peaks[1] / peaks[0] - 16.0).abs() < 0.1 && (peaks[2] / peaks[0] - 1.0).abs() < 0.01, "{peaks:?}");
}

#[test]
fn music_that_runs_on_into_the_next_track_keeps_its_gain() {
    let swell: Vec<f32> = tone(RATE, 0.5, 0..2 * RATE).zip(0..).map(|(x, n)| x * (1.0 + n as f32 / 3e5)).collect();
    let heard = play(swell.chunks(48_011).map(<[f32]>::to_vec));
    let gains = [4800..9600, 86_400..91_200]
        .map(|part| peak(&heard[part.clone()]) / swell[part].iter().copied().fold(0.0, f32::max));
    assert!((gains[0] / gains[1] - 1.0).abs() < 1e-3 && impurity(&heard) < 2e-4, "{gains:?}");
}

#[test]
fn an_untagged_piece_that_is_cut_in_two_is_heard_as_one_however_its_halves_differ() {
    let swell = tone(44_100, 0.02, 0..3 * 44_100).zip(0..).map(|(x, n)| x * (n as f32 / 44_100.0).exp());
    let swell: Vec<f32> = swell.collect();
    for cut in (66_000..68_100).step_by(300) {
        let folder = tempfile::tempdir().unwrap();
        // The loud half comes first, so that its gain leaves room for the other.
        for (name, half) in [("1.wav", &swell[cut..]), ("2.wav", &swell[..cut])] {
            write_wav(&folder.path().join(name), 44_100, 1, half.iter().rev().copied());
        }
        let programme = Programme { source: Source::at(folder.path()).unwrap(), ..Programme::default() };
        let [even, plain] = [false, true]
            .map(|keep_loudness| listen(Programme { keep_loudness, ..programme.clone() }, None).unwrap().frames);
        let gains = [4800..9600, 120_000..124_800].map(|part| peak(&even[part.clone()]) / peak(&plain[part]));
        assert!((gains[0] / gains[1] - 1.0).abs() < 0.01, "{cut}: {gains:?}");
    }
}

#[test]
fn a_quiet_openings_boost_does_not_crush_the_loud_music_that_it_runs_into() {
    let levels = [0.03, 0.03].into_iter().chain([0.4; 10]).chain([0.8, 0.4]);
    let piece: Vec<f32> = levels.flat_map(|level| tone(RATE, level, 0..RATE)).collect();
    let (opening, rest) = piece.split_at(RATE as usize);
    let peaks: Vec<f32> = play([opening.into(), rest.into()]).chunks(RATE as usize).map(peak).collect();
    assert!((peaks[12] / peaks[13] - 2.0).abs() < 0.1, "{peaks:?}");
}

#[test]
fn the_composer_keeps_its_own_levels() {
    for mood in [Mood::Anger, Mood::Sadness] {
        let [even, plain] = [false, true]
            .map(|keep_loudness| listen(Programme { mood, keep_loudness, ..Programme::default() }, Some(3.0)).unwrap());
        assert!(even.frames == plain.frames);
    }
}

#[test]
fn replay_gain_is_believed() {
    // The tone is at half scale, and its tag says -6.02 dB.
    let source = Source::File(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/audio/data/replay gain.flac").into());
    assert!(
        (peak(&listen(Programme { source, ..Programme::default() }, None).unwrap().frames[2000..9000]) - 0.25).abs()
            < 0.003
    );
}

#[test]
fn a_quiet_tracks_boost_does_not_reach_the_end_of_the_loud_one_before() {
    let folder = tempfile::tempdir().unwrap();
    for (name, level) in [("1.wav", 0.9), ("2.wav", 0.03)] {
        write_wav(&folder.path().join(name), 44_100, 1, tone(44_100, level, 0..44_100));
    }
    let heard = listen(Programme { source: Source::at(folder.path()).unwrap(), ..Programme::default() }, None).unwrap();
    assert!(peak(&heard.frames) < 2.0 * EVEN, "{}", peak(&heard.frames));
}
