//! Melodies: a two-bar motif developed into eight bars, their variations, and the lines that go with them.

use super::harmony::Harmony;
use super::line::{Wish, realise};
use super::style::{Pattern, Style};
use super::{INSTANT, PHRASE_BARS, pick};
use fastrand::Rng;

const AUDITIONS: usize = 12;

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
pub(super) struct Motif {
    figures: [Figure; 2],
    plan: Plan,
}

impl Motif {
    pub fn invent(style: &'static Style, plan: Plan, rng: &mut Rng) -> Self {
        let count = style.rhythms.len();
        let first = rng.usize(..count);
        let second = (first + rng.usize(1..count)) % count;
        Self { figures: [first, second].map(|rhythm| Figure::invent(&style.rhythms[rhythm], style.leaps, rng)), plan }
    }
}

/// How eight bars are built from a motif.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Plan {
    /// A question (motif, its head in sequence, half cadence) and an answer (motif, climax, full cadence).
    Period,
    /// Two calls with a breath after each, and then the motif in pieces that climb to the cadence.
    Sentence,
}

impl Plan {
    /// In semitones from the centre, at a position in bars.
    fn height(self, position: f32) -> f32 {
        let contour: [f32; 2 * PHRASE_BARS + 1] = match self {
            Self::Period => [-2.0, 0.0, 2.0, 1.0, -2.0, 1.0, 6.0, 0.0, -3.0],
            Self::Sentence => [1.0, 0.0, -1.0, -2.0, -2.0, 1.0, 4.0, 6.0, 1.0],
        };
        let bar = position as usize;
        contour[bar] + (contour[bar + 1] - contour[bar]) * position.fract()
    }
}

/// Eight bars around the pitch `centre`. Given the tune as it was `first` heard, it keeps the bars that state the
/// motif and finds another way to each cadence.
pub(super) fn tune(
    motif: &Motif,
    harmony: &Harmony,
    style: &'static Style,
    centre: i32,
    first: &[Tone],
    rng: &mut Rng,
) -> Vec<Tone> {
    let Motif { figures: [head, tail], plan } = motif;
    let [half, full] = [(); 2].map(|()| {
        let rhythm = pick(&style.cadences, rng);
        Figure { rhythm, moves: rhythm.notes().map(|_| -1).collect() }
    });
    let climax = match first {
        [] => if rng.bool() { head } else { tail }.inverted(),
        _ => Figure::invent(pick(&style.rhythms, rng), style.leaps, rng),
    };
    let phrases = match plan {
        Plan::Period => [[head, tail, head, &half], [head, tail, &climax, &full]],
        Plan::Sentence => [[head, &half, head, &half], [tail, tail, &climax, &full]],
    };
    let mut melody: Vec<Tone> = Vec::new();
    for (phrase, figures) in phrases.into_iter().enumerate() {
        let mut wishes = Vec::new();
        for (bar, figure) in figures.into_iter().enumerate() {
            for (index, (_, offset, length)) in figure.rhythm.notes().enumerate() {
                let start = (phrase * PHRASE_BARS + bar) as f32 + offset;
                let question = melody.get(wishes.len()).filter(|_| bar < 2 && *plan == Plan::Period);
                let earlier = first.iter().find(|tone| (tone.start - start).abs() < INSTANT);
                wishes.push(Wish {
                    start,
                    length,
                    height: centre as f32 + plan.height(start),
                    motion: (index > 0).then_some(figure.moves[index]),
                    memory: earlier.filter(|_| bar + phrase < 3).or(question).map(|tone| tone.step),
                    against: None,
                    is_stressed: index == 0 || offset == 0.5 || length * style.beats as f32 > 1.4,
                });
            }
        }
        melody.extend(realise(&wishes, harmony, centre, phrase == 1, rng));
    }
    melody
}

/// The best of several tunes, each from a motif of its own. Chords can pin a motif down to two or three notes.
pub(super) fn audition(
    harmony: &Harmony,
    style: &'static Style,
    plan: Plan,
    centre: i32,
    rng: &mut Rng,
) -> (Motif, Vec<Tone>) {
    let candidates = (0..AUDITIONS).map(|_| {
        let motif = Motif::invent(style, plan, rng);
        let tune = tune(&motif, harmony, style, centre, &[], rng);
        (faults(&tune), (motif, tune))
    });
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are several").1
}

/// A good tune spans about an octave, goes somewhere, reaches its top once and late, and seldom leaps far.
fn faults(tune: &[Tone]) -> f32 {
    let steps: Vec<i32> = tune.iter().map(|tone| tone.step).collect();
    let (lowest, highest) =
        steps.iter().fold((i32::MAX, i32::MIN), |(low, high), &step| (low.min(step), high.max(step)));
    let dithering = steps.windows(3).filter(|three| three[0] == three[2] || three[0] == three[1]).count();
    let lurches = steps.windows(2).filter(|pair| (pair[1] - pair[0]).abs() > 4).count();
    let early_peaks = tune.iter().filter(|tone| tone.step == highest && tone.start < PHRASE_BARS as f32).count();
    (highest - lowest - 7).abs() as f32
        + 10.0 * dithering as f32 / steps.len() as f32
        + 1.5 * lurches as f32
        + 0.7 * early_peaks as f32
}

/// A slower line around the pitch `centre`: a note for each chord, and a note for each beat while the tune holds
/// its breath.
pub(super) fn countermelody(tune: &[Tone], harmony: &Harmony, beats: usize, centre: i32, rng: &mut Rng) -> Vec<Tone> {
    let (mut wishes, beat, mut start) = (Vec::new(), (beats as f32).recip(), 0.0);
    while start + INSTANT < (2 * PHRASE_BARS) as f32 {
        let next_onset = tune.iter().map(|tone| tone.start).find(|&onset| onset > start + INSTANT);
        let (to_change, bar) = (harmony.at(start).end - start, (start + INSTANT) as usize);
        let is_breath = bar % PHRASE_BARS == PHRASE_BARS - 1 && next_onset.is_none_or(|onset| onset as usize > bar);
        let length = if is_breath { beat.min(to_change) } else { to_change };
        let sounding = tune.iter().rfind(|tone| tone.start < start + INSTANT);
        wishes.push(Wish {
            start,
            length,
            height: centre as f32,
            motion: None,
            memory: None,
            against: sounding.map(|tone| harmony.at(tone.start).pitch(tone.step)),
            is_stressed: !is_breath || start - (bar as f32) < INSTANT,
        });
        start += length;
    }
    realise(&wishes, harmony, centre, false, rng)
}

/// Delays a share of the long notes that are reached from the step above: the note before leans on into their beat.
pub(super) fn sigh(melody: &[Tone], share: f32, beat: f32, rng: &mut Rng) -> Vec<Tone> {
    let mut sighing: Vec<Tone> = Vec::new();
    for &tone in melody {
        let is_prepared = sighing.last().is_some_and(|before| before.step == tone.step + 1);
        if is_prepared && tone.start.fract() == 0.0 && tone.length > 1.9 * beat && rng.f32() < share {
            sighing.push(Tone { length: beat, step: tone.step + 1, ..tone });
            sighing.push(Tone { start: tone.start + beat, length: tone.length - beat, ..tone });
        } else {
            sighing.push(tone);
        }
    }
    sighing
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
