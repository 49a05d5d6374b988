use super::harmony::Harmony;
use super::melody::{Motif, Plan};
use super::*;
use std::collections::{BTreeSet, HashSet};

/// Every progression of every mood, in one of its keys.
fn harmonies() -> impl Iterator<Item = (&'static Style, bool, Harmony)> {
    Mood::ALL.into_iter().map(Style::of).flat_map(|style| {
        let progressions = style.themes.iter().map(|p| (true, p)).chain(style.bridges.iter().map(|p| (false, p)));
        progressions.zip(style.tonics.iter().cycle()).map(move |((is_theme, chords), &tonic)| {
            (style, is_theme, Harmony::new(&chords.0, style.mode, tonic, None))
        })
    })
}

#[test]
fn numerals_spell_the_right_chords() {
    let progression = harmony::Progression::try_from("I ii7 V7/3 bVI #ivo7 Vsus4 iiø7 I+".to_owned()).unwrap();
    let harmony = Harmony::new(&progression.0, harmony::Mode::Major, 0, None);
    let expected: [&[i32]; 8] =
        [&[0, 4, 7], &[2, 5, 9, 0], &[7, 11, 2, 5], &[8, 0, 3], &[6, 9, 0, 3], &[7, 0, 2], &[2, 5, 8, 0], &[0, 4, 8]];
    for (span, classes) in harmony.spans.iter().zip(expected) {
        assert_eq!(HashSet::from(span.voicing.map(|pitch| pitch % 12)), classes.iter().copied().collect());
    }
    assert_eq!(harmony.spans[2].bass % 12, 11);
}

#[test]
fn inner_voices_move_smoothly() {
    let mut moves = Vec::new();
    for (_, _, harmony) in harmonies() {
        for pair in harmony.spans.windows(2) {
            moves.extend((0..4).map(|voice| (pair[1].voicing[voice] - pair[0].voicing[voice]).abs()));
        }
    }
    assert!(moves.iter().all(|&semitones| semitones <= 7));
    assert!(moves.iter().sum::<i32>() < 2 * moves.len() as i32);
}

#[test]
fn melodies_fit_their_chords_recall_their_motif_and_come_home() {
    let mut rng = Rng::with_seed(3);
    let (mut recalled, mut opening_notes) = (0, 0);
    for (style, is_theme, harmony) in harmonies() {
        for _ in 0..8 {
            let motif = Motif::invent(style, if is_theme { Plan::Period } else { Plan::Sentence }, &mut rng);
            let melody = melody::tune(&motif, &harmony, style, style.register, &[], &mut rng);
            for tone in melody.iter().filter(|tone| tone.start.fract() == 0.0) {
                assert!(harmony.at(tone.start).tone(tone.step).is_some(), "{tone:?} is not in its chord");
            }
            if is_theme {
                assert_eq!(melody.last().unwrap().step % 7, 0);
                let (question, answer) = melody.split_at(melody.partition_point(|tone| tone.start < 4.0));
                for (first, again) in question.iter().zip(answer).filter(|(tone, _)| tone.start < 2.0) {
                    (recalled, opening_notes) = (recalled + usize::from(first.step == again.step), opening_notes + 1);
                }
            }
        }
    }
    assert!(recalled * 4 > opening_notes * 3, "{recalled} of {opening_notes}");
}

#[test]
fn every_pattern_fits_its_metre_and_plays() {
    for (style, _, harmony) in harmonies() {
        assert!(style.rhythms.iter().chain(&style.cadences).all(|rhythm| rhythm.steps() == 2 * style.beats));
        for part in &style.parts {
            for (choice, pattern) in part.patterns.iter().chain(&part.fill).enumerate() {
                assert!(pattern.steps() == 1 || pattern.steps() % style.beats == 0, "{}", part.sound.instrument);
                let notes = accompaniment::play(part, choice, &harmony, 8, &[], false);
                assert!(
                    (part.once || notes.len() >= 8) && notes.iter().all(|note| note.length > 0.0 && note.start < 8.0)
                );
            }
        }
    }
}

#[test]
fn pieces_are_reproducible_and_differ() {
    for mood in Mood::ALL {
        let pieces: Vec<Piece> = (0..12).map(|number| Piece::compose(mood, 5, number)).collect();
        assert_eq!(pieces[3], Piece::compose(mood, 5, 3));
        assert_ne!(pieces[3].notes, Piece::compose(mood, 6, 3).notes);
        assert_eq!(pieces.iter().map(|piece| &piece.title).collect::<HashSet<_>>().len(), pieces.len());
        for piece in pieces {
            assert!(piece.notes[0].start < 0.05 && (80.0..200.0).contains(&piece.notes.last().unwrap().start));
            assert!(piece.notes.iter().all(|note| (28..=105).contains(&note.pitch) && note.length > 0.0));
        }
    }
}

#[test]
fn lines_seldom_move_in_fifths_or_octaves_with_the_bass_or_clash_with_each_other() {
    let (mut rng, mut changes, mut parallels, mut meetings, mut clashes) = (Rng::with_seed(4), 0, 0, 0, 0);
    for (style, _, harmony) in harmonies() {
        let pitch = |tone: &melody::Tone| harmony.at(tone.start).pitch(tone.step);
        let tune = melody::tune(&Motif::invent(style, Plan::Period, &mut rng), &harmony, style, 72, &[], &mut rng);
        for pair in tune.windows(2).filter(|pair| harmony.at(pair[0].start).bass != harmony.at(pair[1].start).bass) {
            let [from, to] = [&pair[0], &pair[1]].map(|tone| (pitch(tone) - harmony.at(tone.start).bass) % 12);
            (changes, parallels) = (changes + 1, parallels + usize::from(from == to && [0, 7].contains(&to)));
        }
        for under in melody::countermelody(&tune, &harmony, style.beats, 61, &mut rng) {
            let Some(over) = tune.iter().find(|tone| (tone.start - under.start).abs() < INSTANT) else { continue };
            let is_clash = [1, 2, 10, 11].contains(&(pitch(over) - pitch(&under)).rem_euclid(12));
            (meetings, clashes) = (meetings + 1, clashes + usize::from(is_clash));
        }
    }
    assert!(parallels * 25 < changes && clashes * 25 < meetings, "{parallels}/{changes}, {clashes}/{meetings}");
}

/// By pitches and onsets alone: another instrument or another touch does not make a passage new.
#[test]
fn no_eight_bars_come_twice_in_ten_minutes() {
    for (mood, seed) in Mood::ALL.into_iter().flat_map(|mood| (0..4).map(move |seed| (mood, seed))) {
        let (mut bars, mut seconds) = (Vec::new(), 0.0);
        for piece in (0..).map(|number| Piece::compose(mood, seed, number)) {
            for lines in piece.bar_lines.windows(2) {
                let sixteenths = 4.0 * Style::of(mood).beats as f32;
                let onset = |note: &Note| ((note.start - lines[0]) / (lines[1] - lines[0]) * sixteenths).round() as i32;
                let notes = piece.notes.iter().map(|note| (onset(note), note.pitch));
                bars.push(notes.filter(|(onset, _)| (0..sixteenths as i32).contains(onset)).collect::<BTreeSet<_>>());
            }
            seconds += piece.bar_lines[piece.bar_lines.len() - 1];
            if seconds > 600.0 {
                break;
            }
        }
        assert_eq!(bars.windows(8).collect::<HashSet<_>>().len(), bars.len() - 7, "{mood}, seed {seed}");
    }
}

#[test]
fn no_theme_hovers_on_a_few_notes() {
    let mut rng = Rng::with_seed(5);
    for (style, is_theme, harmony) in harmonies() {
        let plan = if is_theme { Plan::Period } else { Plan::Sentence };
        let (_, tune) = melody::audition(&harmony, style, plan, style.register, &mut rng);
        assert!(tune.iter().map(|tone| tone.step).collect::<HashSet<_>>().len() >= 5, "{tune:?}");
    }
}
