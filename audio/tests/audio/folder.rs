use crate::files::write_wav;
use moodroom_audio::{Character, Folder, Frame, Mood, Provider, Query};
use std::f32::consts::TAU;
use std::path::Path;

const RATE: u32 = 16_000;

/// Eight seconds of one triad, struck on every beat.
fn chords(tempo: f32, is_major: bool, level: f32, harmonics: u8) -> impl Iterator<Item = f32> {
    let pitches = [0.0, if is_major { 4.0 } else { 3.0 }, 7.0, 12.0].map(|steps: f32| 220.0 * (steps / 12.0).exp2());
    (0..8 * RATE).map(move |n| {
        let age = (n as f32 / RATE as f32) % (60.0 / tempo);
        let note =
            |hertz: f32| (1..=harmonics).map(|k| (TAU * hertz * f32::from(k) * age).sin() / f32::from(k)).sum::<f32>();
        level * (-5.0 * age).exp() * pitches.map(note).iter().sum::<f32>() / 5.0
    })
}

fn titles(folder: &Folder, query: Query) -> Vec<String> {
    folder.tracks(&query).map(|track| track.unwrap().title).collect()
}

#[test]
fn a_tracks_character_is_what_it_was_made_with() {
    let measure = |samples: &mut dyn Iterator<Item = f32>| {
        Character::of(&samples.map(|sample| [sample; 2]).collect::<Vec<Frame>>(), RATE)
    };
    for (tempo, is_major) in [(60.0, false), (84.0, true), (120.0, false), (144.0, true)] {
        let [soft, loud] = [0.05, 0.5].map(|level| measure(&mut chords(tempo, is_major, level, 2)).unwrap());
        assert!((soft.tempo - tempo).abs() <= 2.0 && (soft.mode > 0.0) == is_major, "{soft:?}");
        assert!((loud.loudness - soft.loudness - 20.0).abs() < 0.3 && (loud.attack / soft.attack - 1.0).abs() < 0.05);
    }
    let sine = measure(&mut crate::files::tone(RATE, 0.5, 0..RATE)).unwrap();
    assert!((sine.brightness - 440.0).abs() < 5.0, "{sine:?}");
    assert_eq!(measure(&mut std::iter::repeat_n(0.0, 99_999)), None);
}

#[test]
fn moods_get_the_tracks_that_sound_like_them_and_the_analysis_is_kept() {
    let [music, cache] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let write = |name: &str, samples| write_wav(&music.path().join(name), RATE, 1, samples);
    write("1.wav", chords(150.0, false, 0.9, 6));
    write("2.wav", chords(75.0, true, 0.2, 2));
    write("3.wav", chords(140.0, true, 0.9, 6));
    write("4.wav", chords(58.0, false, 0.15, 2));
    write("0 silence.wav", chords(60.0, true, 0.0, 1));
    let open = || Folder::new(music.path()).cached_in(cache.path().join("music"));
    let lines = || std::fs::read_to_string(cache.path().join("music/tracks.jsonl")).unwrap_or_default();
    let folder = open();
    let moods = [Mood::Anger, Mood::Contentment, Mood::Excitement, Mood::Sadness];
    let firsts = |folder: &Folder| moods.map(|mood| titles(folder, Query::Mood(mood)).remove(0));
    crate::until(|| firsts(&folder) == ["1", "2", "3", "4"] && lines().trim().lines().count() == 5);
    assert_eq!(titles(&folder, Query::Mood(Mood::Sadness))[4], "0 silence");
    assert_eq!(titles(&folder, Query::Mood(Mood::Other)), ["0 silence", "1", "2", "3", "4"]);

    let before = lines();
    assert!(firsts(&open()) == ["1", "2", "3", "4"] && lines() == before);
    // A file that has changed is analysed again, and a damaged cache is no harm.
    std::fs::write(cache.path().join("music/tracks.jsonl"), before + "\n{\"stamp\":\u{0}").unwrap();
    let rename = |from, to| std::fs::rename(music.path().join(from), music.path().join(to)).unwrap();
    [("1.wav", "x"), ("4.wav", "1.wav"), ("x", "4.wav")].into_iter().for_each(|(from, to)| rename(from, to));
    let folder = open();
    crate::until(|| firsts(&folder) == ["4", "2", "3", "1"]);
}

#[test]
fn words_find_paths_first_and_then_tags() {
    let music = tempfile::tempdir().unwrap();
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/audio/data");
    std::fs::copy(data.join("tone.opus"), music.path().join("a.opus")).unwrap();
    write_wav(&music.path().join("Only One/b.wav"), RATE, 1, std::iter::repeat_n(0.0, 8000));
    write_wav(&music.path().join("c.wav"), RATE, 1, std::iter::repeat_n(0.0, 8000));
    let folder = Folder::new(music.path());
    assert_eq!(titles(&folder, Query::Words("ONE".into())), ["b", "One"]);
    let found = folder.tracks(&Query::Words("only".into())).next().unwrap().unwrap();
    assert_eq!(found.duration.unwrap().as_millis(), 500);
}
