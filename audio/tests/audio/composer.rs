use crate::{listen, peak, rms};
use moodroom_audio::{Character, Error, Frame, Mood, Piece, Programme, RATE};

fn composer(mood: Mood) -> Programme {
    Programme { mood, seed: 1, ..Programme::default() }
}

#[test]
fn every_mood_plays_one_whole_piece_with_headroom() {
    let levels = std::thread::scope(|scope| {
        let play = |mood| {
            let heard = listen(composer(mood), None).unwrap();
            let frames = &heard.frames;
            assert_eq!(heard.titles, [Piece::compose(mood, 1, 0).title]);
            assert!(peak(frames) < 0.98, "{mood} reaches the limiter");
            assert!(peak(&frames[..RATE as usize / 5]) > 0.01, "{mood} starts late");
            assert!(peak(&frames[frames.len() - 100..]) < 1e-3, "{mood} ends with a click");
            // The change from one sample to the next grows with frequency.
            let slopes: Vec<Frame> = frames.windows(2).map(|pair| [pair[1][0] - pair[0][0], 0.0]).collect();
            (rms(frames, 0), rms(&slopes, 0) / rms(frames, 0))
        };
        Mood::ALL.map(|mood| scope.spawn(move || play(mood))).map(|thread| thread.join().unwrap())
    });
    assert!(levels.iter().all(|(level, _)| (0.03..0.2).contains(level)), "{levels:?}");
    let (quiet, dark) = levels[Mood::Sadness as usize];
    for (loud, bright) in [Mood::Anger, Mood::Excitement].map(|mood| levels[mood as usize]) {
        assert!(loud > 1.5 * quiet && bright > 1.5 * dark, "{levels:?}");
    }
}

#[test]
fn a_recording_has_the_length_asked_for_and_repeats_exactly() {
    let [first, second] = [(); 2].map(|()| listen(composer(Mood::Anger), Some(1.234)).unwrap().frames);
    assert_eq!(first.len(), 59_232);
    assert!(first == second);
    assert!(matches!(listen(composer(Mood::Awe), Some(1e9)), Err(Error::TooLong)));
}

#[test]
fn moods_sound_as_they_are_written() {
    for (mood, is_major) in
        [(Mood::Excitement, true), (Mood::Amusement, true), (Mood::Fear, false), (Mood::Sadness, false)]
    {
        let heard = Character::of(&listen(composer(mood), Some(30.0)).unwrap().frames, RATE).unwrap();
        let written = Piece::compose(mood, 1, 0).tempo;
        assert!((heard.tempo / written - 1.0).abs() < 0.04 && (heard.mode > 0.0) == is_major, "{mood}: {heard:?}");
    }
}
