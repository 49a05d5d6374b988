//! Chooses the notes of a line.
//!
//! A phrase is planned as wishes (this interval, about that height), and the line that best reconciles them with the
//! chords and the rules of counterpoint is found by dynamic programming.

use super::harmony::Harmony;
use super::melody::Tone;
use fastrand::Rng;

/// The steps of the scale that a line chooses among, around its centre.
const COMPASS: usize = 12;

/// A note whose step is yet to be chosen.
pub(super) struct Wish {
    pub start: f32,
    pub length: f32,
    /// The pitch that it should lie near.
    pub height: f32,
    /// The move from the note before, except across a bar line.
    pub motion: Option<i32>,
    /// The step it had when this bar was first heard.
    pub memory: Option<i32>,
    /// The pitch of the tune that it accompanies.
    pub against: Option<i32>,
    /// Strong and long notes belong to the chord.
    pub is_stressed: bool,
}

/// The cheapest line of steps through a phrase (Viterbi's algorithm).
pub(super) fn realise(wishes: &[Wish], harmony: &Harmony, centre: i32, is_answer: bool, rng: &mut Rng) -> Vec<Tone> {
    let lowest = (0..).find(|&step| harmony.spans[0].pitch(step) >= centre - 9).expect("scales rise for ever");
    let step = |choice: usize| lowest + choice as i32;
    let mut table: Vec<[(f32, usize); COMPASS]> = Vec::new();
    for (index, wish) in wishes.iter().enumerate() {
        let is_last = index + 1 == wishes.len();
        table.push(std::array::from_fn(|choice| {
            let own = place_cost(wish, step(choice), harmony) + 0.6 * rng.f32();
            let own = own + if is_last { cadence_cost(wish, step(choice), harmony, is_answer) } else { 0.0 };
            let Some(before) = table.last() else { return (own, 0) };
            let through = |from: usize| {
                let moved = move_cost([&wishes[index - 1], wish], [step(from), step(choice)], harmony, is_last);
                (before[from].0 + moved + own, from)
            };
            (0..COMPASS).map(through).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
        }));
    }
    let last = &table[table.len() - 1];
    let mut choice = (0..COMPASS).min_by(|&a, &b| last[a].0.total_cmp(&last[b].0)).unwrap_or_default();
    let mut steps = vec![0; wishes.len()];
    for (slot, row) in steps.iter_mut().zip(&table).rev() {
        (*slot, choice) = (step(choice), row[choice].1);
    }
    wishes.iter().zip(steps).map(|(wish, step)| Tone { start: wish.start, length: wish.length, step }).collect()
}

fn place_cost(wish: &Wish, step: i32, harmony: &Harmony) -> f32 {
    let chord = harmony.at(wish.start);
    let (pitch, astray) = (chord.pitch(step), chord.pitch(step) as f32 - wish.height);
    let dissonance = match chord.tone(step) {
        None if wish.is_stressed => 20.0,
        // The third sings best over a bass that has the root, and is thin where the bass has it too.
        Some(1) if wish.is_stressed && (pitch - chord.bass) % 12 == 0 => 2.0,
        Some(1) if wish.is_stressed => 0.0,
        Some(3) if wish.is_stressed => 1.5,
        _ => 0.5,
    };
    // A note held over a change of chord must suit both.
    let is_left_hanging = harmony.at(wish.start + 0.7 * wish.length).tone(step).is_none() && chord.tone(step).is_some();
    let forgotten = wish.memory.map_or(0, |memory| (memory - step).abs().min(2));
    // Against a tune: thirds and sixths are sweet, fifths and octaves bare, and the rest clash.
    let friction = wish.against.map_or(0.0, |tune| match (tune - pitch).rem_euclid(12) {
        3 | 4 | 8 | 9 => 0.0,
        5 | 7 => 1.5,
        0 => 3.0,
        1 | 11 => 9.0,
        _ => 4.0,
    });
    0.035 * astray * astray + dissonance + friction + 2.0 * f32::from(is_left_hanging) + 2.5 * forgotten as f32
}

/// An answer comes home to the root of its last chord, and a question stays open on another of its tones.
fn cadence_cost(wish: &Wish, step: i32, harmony: &Harmony, is_answer: bool) -> f32 {
    match harmony.at(wish.start).tone(step) {
        Some(0) if is_answer => 0.0,
        Some(1 | 2) if !is_answer => 3.0 * f32::from(step % 7 == 0),
        Some(0) => 2.0,
        _ => 60.0,
    }
}

fn move_cost(wishes: [&Wish; 2], steps: [i32; 2], harmony: &Harmony, is_cadence: bool) -> f32 {
    let [from, to] = wishes.map(|wish| harmony.at(wish.start));
    let (moved, semitones) = (steps[1] - steps[0], (to.pitch(steps[1]) - from.pitch(steps[0])).abs());
    let unlike_motif = match wishes[1].motion {
        Some(wanted) => (moved - wanted).abs() as f32 + 1.5 * f32::from(moved.signum() != wanted.signum()),
        None if moved == 0 => 1.8,
        None => 0.7 * (moved.abs() - 1) as f32,
    };
    // Notes outside the chord are left by step, and mostly reached so.
    let is_leap = moved.abs() != 1;
    let unresolved = 9.0 * f32::from(is_leap && from.tone(steps[0]).is_none());
    let unprepared = 3.0 * f32::from(is_leap && to.tone(steps[1]).is_none());
    // Tritones, sevenths, augmented seconds and anything over an octave are hard to sing.
    let is_awkward = matches!(semitones, 6 | 10 | 11 | 13..) || (moved.abs() == 1 && semitones > 2);
    // Two voices that move in fifths or octaves fuse into one.
    let pitches = [from.pitch(steps[0]), to.pitch(steps[1])];
    let is_parallel = |lower: [i32; 2], upper: [i32; 2]| {
        let [first, second] = [0, 1].map(|note| (upper[note] - lower[note]).rem_euclid(12));
        (lower[1] - lower[0]) % 12 != 0 && first == second && [0, 7].contains(&first)
    };
    let with_tune = wishes[0].against.zip(wishes[1].against).is_some_and(|tune| is_parallel(pitches, tune.into()));
    let fused = 7.0 * f32::from(with_tune || is_parallel([from.bass, to.bass], pitches));
    unlike_motif
        + unresolved
        + unprepared
        + fused
        + 6.0 * f32::from(is_awkward)
        + 4.0 * f32::from(is_cadence && is_leap)
}
