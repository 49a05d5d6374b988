//! Melodies: a two-bar motif developed into an eight-bar period.
//!
//! Each phrase is planned as wishes (this interval, about that height), and the line that best reconciles them
//! with the chords and the rules of counterpoint is found by dynamic programming.

use super::harmony::Harmony;
use super::style::{Pattern, Style};
use super::{INSTANT, PHRASE_BARS, pick};
use fastrand::Rng;

/// The steps of the scale that a melody chooses among, around its centre.
const COMPASS: usize = 12;
/// In semitones from the centre, bar by bar: a small arch, then a higher one that falls to the cadence.
const CONTOUR: [f32; 2 * PHRASE_BARS + 1] = [-2.0, 0.0, 2.0, 1.0, -2.0, 1.0, 6.0, 0.0, -3.0];

/// One note of a melody. Times are in bars from the start of the section.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tone {
    pub start: f32,
    pub length: f32,
    pub step: i32,
}

/// One bar's rhythm, and the steps by which each of its notes moves from the one before.
struct Figure {
    rhythm: &'static Pattern,
    moves: Vec<i32>,
}

impl Figure {
    /// Runs keep their direction for a while, and a leap is answered by a step back.
    fn invent(rhythm: &'static Pattern, leaps: f32, rng: &mut Rng) -> Self {
        let (mut direction, mut has_leapt) = (if rng.bool() { 1 } else { -1 }, false);
        let moves = rhythm.notes().map(|_| {
            if has_leapt || rng.f32() < 0.3 {
                direction = -direction;
            }
            has_leapt = !has_leapt && rng.f32() < leaps;
            direction * if has_leapt { *pick(&[2, 2, 3, 3, 4, 5], rng) } else { i32::from(rng.f32() > 0.1) }
        });
        Self { rhythm, moves: moves.collect() }
    }

    fn inverted(&self) -> Self {
        Self { rhythm: self.rhythm, moves: self.moves.iter().map(|step| -step).collect() }
    }
}

/// The two bars that a theme grows from.
pub(super) struct Motif([Figure; 2]);

impl Motif {
    pub fn invent(style: &'static Style, rng: &mut Rng) -> Self {
        let count = style.rhythms.len();
        let first = rng.usize(..count);
        let second = (first + rng.usize(1..count)) % count;
        Self([first, second].map(|rhythm| Figure::invent(&style.rhythms[rhythm], style.leaps, rng)))
    }
}

/// A note whose step is yet to be chosen.
struct Wish {
    start: f32,
    length: f32,
    /// The move from the note before, except across a bar line.
    motion: Option<i32>,
    /// The step it had when this bar was first heard.
    memory: Option<i32>,
    /// Strong and long notes belong to the chord.
    is_stressed: bool,
}

/// A question (motif, its head in sequence, half cadence) and an answer (motif, climax, full cadence).
pub(super) fn period(motif: &Motif, harmony: &Harmony, style: &'static Style, centre: i32, rng: &mut Rng) -> Vec<Tone> {
    let [head, tail] = &motif.0;
    let [half, full] = [(); 2].map(|()| {
        let rhythm = pick(&style.cadences, rng);
        Figure { rhythm, moves: rhythm.notes().map(|_| -1).collect() }
    });
    let climax = if rng.bool() { head } else { tail }.inverted();
    let mut melody: Vec<Tone> = Vec::new();
    for (phrase, figures) in [[head, tail, head, &half], [head, tail, &climax, &full]].into_iter().enumerate() {
        let mut wishes = Vec::new();
        for (bar, figure) in figures.into_iter().enumerate() {
            for (index, (_, start, length)) in figure.rhythm.notes().enumerate() {
                wishes.push(Wish {
                    start: (phrase * PHRASE_BARS + bar) as f32 + start,
                    length,
                    motion: (index > 0).then_some(figure.moves[index]),
                    memory: melody.get(wishes.len()).filter(|_| bar < 2).map(|tone| tone.step),
                    is_stressed: index == 0 || start == 0.5 || length * style.beats as f32 > 1.4,
                });
            }
        }
        let steps = realise(&wishes, harmony, centre, phrase == 1, rng);
        melody.extend(wishes.iter().zip(steps).map(|(wish, step)| Tone {
            start: wish.start,
            length: wish.length,
            step,
        }));
    }
    melody
}

/// The cheapest line of steps through a phrase (Viterbi's algorithm).
fn realise(wishes: &[Wish], harmony: &Harmony, centre: i32, is_answer: bool, rng: &mut Rng) -> Vec<i32> {
    let lowest = (0..).find(|&step| harmony.spans[0].pitch(step) >= centre - 9).expect("scales rise for ever");
    let step = |choice: usize| lowest + choice as i32;
    let mut table: Vec<[(f32, usize); COMPASS]> = Vec::new();
    for (index, wish) in wishes.iter().enumerate() {
        let is_last = index + 1 == wishes.len();
        table.push(std::array::from_fn(|choice| {
            let own = place_cost(wish, step(choice), harmony, centre) + 0.6 * rng.f32();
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
    steps
}

fn place_cost(wish: &Wish, step: i32, harmony: &Harmony, centre: i32) -> f32 {
    let (chord, bar) = (harmony.at(wish.start), wish.start as usize);
    let height = CONTOUR[bar] + (CONTOUR[bar + 1] - CONTOUR[bar]) * wish.start.fract();
    let astray = (chord.pitch(step) - centre) as f32 - height;
    let dissonance = match chord.tone(step) {
        None if wish.is_stressed => 20.0,
        // The third sings best over a bass that has the root.
        Some(1) if wish.is_stressed => 0.0,
        Some(3) if wish.is_stressed => 1.5,
        _ => 0.5,
    };
    // A note held over a change of chord must suit both.
    let is_left_hanging = harmony.at(wish.start + 0.7 * wish.length).tone(step).is_none() && chord.tone(step).is_some();
    let forgotten = wish.memory.map_or(0, |memory| (memory - step).abs().min(2));
    0.035 * astray * astray + dissonance + 2.0 * f32::from(is_left_hanging) + 2.5 * forgotten as f32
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
    unlike_motif + unresolved + unprepared + 6.0 * f32::from(is_awkward) + 4.0 * f32::from(is_cadence && is_leap)
}

/// Splits a share of the longer notes with a passing or neighbouring note that leads to the next.
pub(super) fn ornament(melody: &[Tone], share: f32, grid: f32, rng: &mut Rng) -> Vec<Tone> {
    let mut ornamented = Vec::new();
    for (index, &tone) in melody.iter().enumerate() {
        let end = tone.start + tone.length;
        let phrase = |tone: &Tone| tone.start as usize / PHRASE_BARS;
        let next =
            melody.get(index + 1).filter(|next| (next.start - end).abs() < INSTANT && phrase(next) == phrase(&tone));
        match next.filter(|_| tone.length > 1.5 * grid && rng.f32() < share) {
            Some(next) => {
                let side = match tone.step - next.step {
                    0 => 1,
                    gap @ (-1 | 1) => -gap,
                    gap => gap.signum(),
                };
                ornamented.push(Tone { length: tone.length - grid, ..tone });
                ornamented.push(Tone { start: end - grid, length: grid, step: next.step + side });
            }
            None => ornamented.push(tone),
        }
    }
    ornamented
}

/// A second voice, a third or a sixth under the melody wherever the chord allows.
pub(super) fn second_voice(melody: &[Tone], harmony: &Harmony) -> Vec<Tone> {
    let under = |tone: &Tone| {
        let is_in_chord = |step: &i32| harmony.at(tone.start).tone(*step).is_some();
        let choices = [2, 5, 3].map(|steps| tone.step - steps);
        let step = choices.into_iter().find(is_in_chord).filter(|_| is_in_chord(&tone.step));
        Tone { step: step.unwrap_or(choices[0]), ..*tone }
    };
    melody.iter().map(under).collect()
}
