//! Writes pieces of music: a form of eight-bar sections, each a melody over chords with an accompaniment.

mod accompaniment;
mod harmony;
mod line;
mod melody;
mod score;
mod style;
#[cfg(test)]
mod tests;
mod timing;

pub(crate) use style::Room;

use crate::Mood;
use fastrand::Rng;
use score::Score;
use style::Style;
use timing::Clock;

/// Bars in a phrase. A section is two: a question and its answer.
const PHRASE_BARS: usize = 4;
const INTRO_BARS: usize = 2;
/// Two onsets closer than this, in bars, are the same.
const INSTANT: f32 = 1e-3;

/// One note of a [`Piece`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Note {
    /// Seconds from the start of the piece.
    pub start: f32,
    /// Seconds for which it is held.
    pub length: f32,
    /// The MIDI note number: 60 is middle C.
    pub pitch: i32,
    /// How hard it is played, from 0 to 1.
    pub velocity: f32,
    /// The instrument's name.
    pub instrument: &'static str,
    /// The part's level in the mix, in decibels.
    pub(crate) level: f32,
    /// From -1 (left) to 1.
    pub(crate) pan: f32,
}

/// A composed piece, as a score.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// A title made up for it.
    pub title: String,
    /// Beats a minute.
    pub tempo: f32,
    /// The key note's pitch class: 0 is C.
    pub tonic: i32,
    /// Every note, in order of start.
    pub notes: Vec<Note>,
    /// When each bar starts, in seconds.
    pub bar_lines: Vec<f32>,
    pub(crate) room: Room,
}

/// A note before it is performed, with its times in bars from the start of its section.
struct Written {
    start: f32,
    length: f32,
    pitch: i32,
    accent: f32,
}

impl Piece {
    /// The piece at position `number` among the endless pieces for a mood and a seed.
    pub fn compose(mood: Mood, seed: u64, number: u64) -> Self {
        let style = Style::of(mood);
        let mut shuffler = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ mood as u64);
        let title = style.title(number, &mut shuffler);
        let mut rng = Rng::with_seed(shuffler.u64(..) ^ Rng::with_seed(number).u64(..));
        let (tempo, tonic) = (rng.u32(style.tempo[0]..=style.tempo[1]) as f32, *pick(&style.tonics, &mut rng));
        let form = pick(&style.forms, &mut rng);
        let bars = INTRO_BARS + (2 * form.0.len() + 1) * PHRASE_BARS;
        let clock = Clock::new(style, tempo, bars);
        let notes = Score::write(style, tonic, &form.0, &clock, rng);
        let bar_lines = (0..bars).map(|bar| clock.seconds(bar as f32)).collect();
        Self { title, tempo, tonic, notes, bar_lines, room: style.room }
    }
}

fn pick<'a, T>(choices: &'a [T], rng: &mut Rng) -> &'a T {
    &choices[rng.usize(..choices.len())]
}
