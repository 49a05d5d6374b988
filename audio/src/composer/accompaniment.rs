//! Turns a part's pattern and a section's chords into notes: bass lines, arpeggios, chords and drums.

use super::harmony::{Harmony, Span};
use super::style::{Part, Pattern};
use super::{INSTANT, PHRASE_BARS, Written};

/// The pitch that drums are written at.
const UNPITCHED: i32 = 60;
/// In bars: how long the final chord is held, and the delay between its rolled notes.
const FINAL_HOLD: f32 = 1.1;
const ROLL: f32 = 0.02;
/// In bars: two notes that sound together for less than this are heard only in passing.
const NOTICED: f32 = 0.18;

/// `choice` picks the part's pattern. The third bar of each phrase takes the next one, so that no bar wears thin.
pub(super) fn play(
    part: &Part,
    choice: usize,
    harmony: &Harmony,
    bars: usize,
    tune: &[Written],
    is_ending: bool,
) -> Vec<Written> {
    let mut notes = Vec::new();
    for bar in 0..if part.once { 1 } else { bars } {
        let pattern = &part.patterns[(choice + usize::from(bar % PHRASE_BARS == 2)) % part.patterns.len()];
        let is_last = bar + 1 == bars;
        if is_last && is_ending {
            notes.extend(final_chord(pattern, harmony, bar as f32));
            break;
        }
        for (symbol, offset, length) in part.fill.as_ref().filter(|_| is_last).unwrap_or(pattern).notes() {
            let (mut start, end) = (bar as f32 + offset, bar as f32 + offset + length);
            // A note held over a change of chord is struck again in the new one.
            while start + INSTANT < end {
                let chord = harmony.at(start);
                let length = if part.pedal { chord.end } else { end.min(chord.end) } - start;
                let accent = accent(symbol) * if offset == 0.0 { 1.0 } else { 0.88 };
                for pitch in pitches(symbol, chord, harmony) {
                    let note = Written { start, length, pitch, accent };
                    let is_inner = matches!(symbol, b'x' | b'X' | b'1'..=b'8');
                    notes.extend(if is_inner { make_room(note, 12 * part.sound.octave, tune) } else { Some(note) });
                }
                start = chord.end;
            }
        }
    }
    notes
}

/// An inner voice keeps out of the tune's way: it is silent where it would rub against it, and soft where it would
/// double it or lie just above. It sounds `shift` semitones from where it is written.
fn make_room(note: Written, shift: i32, tune: &[Written]) -> Option<Written> {
    let overlap =
        |sung: &Written| (sung.start + sung.length).min(note.start + note.length) - sung.start.max(note.start);
    let gaps = || tune.iter().filter(|sung| overlap(sung) > NOTICED).map(|sung| note.pitch + shift - sung.pitch);
    let accent = note.accent * if gaps().any(|gap| (0..=5).contains(&gap)) { 0.75 } else { 1.0 };
    gaps().all(|gap| gap.abs() != 1).then_some(Written { accent, ..note })
}

/// Every chord tone that the pattern uses, rolled upwards and held. Drums keep only a first beat.
fn final_chord(pattern: &Pattern, harmony: &Harmony, start: f32) -> Vec<Written> {
    let symbols = pattern.notes().filter(|&(symbol, offset, _)| offset == 0.0 || !b"afHhg".contains(&symbol));
    let mut chord: Vec<i32> = symbols.flat_map(|(symbol, ..)| pitches(symbol, harmony.at(start), harmony)).collect();
    chord.sort_unstable();
    chord.dedup();
    let rolled = chord.into_iter().enumerate().map(|(index, pitch)| (index as f32 * ROLL, pitch));
    rolled
        .map(|(delay, pitch)| Written { start: start + delay, length: FINAL_HOLD - delay, pitch, accent: 0.85 })
        .collect()
}

fn accent(symbol: u8) -> f32 {
    match symbol {
        b'X' | b'H' | b'R' => 1.25,
        b'g' => 0.6,
        _ => 1.0,
    }
}

fn pitches(symbol: u8, chord: &Span, harmony: &Harmony) -> Vec<i32> {
    match symbol {
        b'x' | b'X' => chord.voicing.to_vec(),
        b'1'..=b'8' => {
            let index = usize::from(symbol - b'1');
            vec![chord.voicing[index % 4] + 12 * (index / 4) as i32]
        }
        b'r' | b'R' => vec![chord.bass],
        b'o' => vec![chord.bass + 12],
        b'f' => vec![chord.bass + 1 + (chord.class(2) - chord.bass - 1).rem_euclid(12)],
        b'a' => {
            // The note of the scale beside the next bass note, on the side that the line comes from.
            let goal = harmony.at(chord.end).bass;
            let side = if chord.bass > goal + 2 || (goal - 2..goal).contains(&chord.bass) { 1 } else { -1 };
            let scale = (0..40).map(|step| chord.pitch(step));
            scale
                .filter(|pitch| (pitch - goal) * side > 0)
                .min_by_key(|pitch| (pitch - goal).abs())
                .into_iter()
                .collect()
        }
        b'H' | b'h' | b'g' => vec![UNPITCHED],
        _ => unreachable!("the tests play every pattern"),
    }
}
