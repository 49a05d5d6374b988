//! Writes pieces of music: a form of eight-bar sections, each a melody over chords with an accompaniment.

mod accompaniment;
mod harmony;
mod melody;
mod style;
#[cfg(test)]
mod tests;
mod timing;

pub(crate) use style::Room;

use crate::Mood;
use fastrand::Rng;
use harmony::Harmony;
use melody::{Motif, Tone};
use style::{Section, Sound, Style, Theme};
use timing::Clock;

/// Bars in a phrase. A section is two: a question and its answer.
const PHRASE_BARS: usize = 4;
const INTRO_BARS: usize = 2;
/// The energy of the fullest sections. The introduction has 1.
const MAX_ENERGY: u8 = 4;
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
        let mut score = Score { style, tonic, clock, rng, bar: 0, voicing: None, notes: Vec::new() };
        score.write(&form.0);
        score.notes.sort_by(|a, b| a.start.total_cmp(&b.start));
        let bar_lines = (0..bars).map(|bar| score.clock.seconds(bar as f32)).collect();
        Self { title, tempo, tonic, notes: score.notes, bar_lines, room: style.room }
    }
}

/// A piece being written.
struct Score {
    style: &'static Style,
    tonic: i32,
    clock: Clock,
    rng: Rng,
    /// Where the next section starts, and the voicing that it leads on from.
    bar: usize,
    voicing: Option<harmony::Voicing>,
    notes: Vec<Note>,
}

/// What comes back each time a theme does.
struct Material {
    chords: &'static [harmony::Bar],
    melody: Vec<Tone>,
    /// Picks each part's pattern.
    texture: usize,
    statements: usize,
}

impl Score {
    fn write(&mut self, form: &[Section]) {
        let style = self.style;
        let mut themes = [Theme::Main, Theme::Bridge, Theme::Episode].map(|theme| self.invent(theme));
        let (opening, texture) = (themes[0].chords, themes[0].texture);
        self.accompany(&opening[..INTRO_BARS], 1, texture, false);
        self.bar += INTRO_BARS;

        let first_lead = self.rng.usize(..style.leads.len());
        for section in form {
            let material = &mut themes[section.theme as usize];
            let harmony =
                self.accompany(material.chords, section.energy, material.texture + material.statements / 2, false);
            // The tune is plain at first, and passes to another instrument with more ornament each time it returns.
            let lead = first_lead + material.statements + section.theme as usize;
            let ornament = style.ornament * material.statements.min(2) as f32 / 2.0;
            let tune = melody::ornament(&material.melody, ornament, style.grid(), &mut self.rng);
            self.sing(&tune, &harmony, lead, section.energy, 0.0);
            if section.energy == MAX_ENERGY {
                self.sing(&melody::second_voice(&material.melody, &harmony), &harmony, lead + 1, section.energy, -6.0);
            }
            material.statements += 1;
            self.bar += 2 * PHRASE_BARS;
        }

        // The coda is the main theme's answer once more, slowing to a held chord.
        let harmony = self.accompany(&opening[PHRASE_BARS..], 2, texture, true);
        let answer = themes[0].melody.iter().map(|tone| Tone { start: tone.start - PHRASE_BARS as f32, ..*tone });
        self.sing(&answer.filter(|tone| tone.start >= 0.0).collect::<Vec<_>>(), &harmony, first_lead, 2, 0.0);
    }

    fn invent(&mut self, theme: Theme) -> Material {
        let style = self.style;
        let chords = &pick(if theme == Theme::Bridge { &style.bridges } else { &style.themes }, &mut self.rng).0;
        let harmony = Harmony::new(chords, style.mode, self.tonic, None);
        let motif = Motif::invent(style, &mut self.rng);
        // Contrasting sections lie a little higher.
        let centre = style.register + if theme == Theme::Main { 0 } else { 2 };
        let melody = melody::period(&motif, &harmony, style, centre, &mut self.rng);
        Material { chords, melody, texture: self.rng.usize(..1 << 16), statements: 0 }
    }

    fn accompany(&mut self, chords: &[harmony::Bar], energy: u8, texture: usize, is_ending: bool) -> Harmony {
        let style = self.style;
        let harmony = Harmony::new(chords, style.mode, self.tonic, self.voicing);
        self.voicing = harmony.spans.last().map(|span| span.voicing);
        for (index, part) in style.parts.iter().enumerate().filter(|(_, part)| part.energy <= energy) {
            let pattern = &part.patterns[(texture + (texture >> (index + 1))) % part.patterns.len()];
            for written in accompaniment::play(part, pattern, &harmony, chords.len(), is_ending) {
                self.perform(&written, &part.sound, energy, 0.0);
            }
        }
        harmony
    }

    fn sing(&mut self, tune: &[Tone], harmony: &Harmony, lead: usize, energy: u8, level: f32) {
        let style = self.style;
        for tone in tune {
            let pitch = harmony.at(tone.start).pitch(tone.step);
            // Players lean on high notes and on the bar's first beat.
            let accent =
                1.0 + 0.012 * (pitch - style.register) as f32 + if tone.start.fract() == 0.0 { 0.06 } else { 0.0 };
            let written = Written { start: tone.start, length: tone.length * style.legato, pitch, accent };
            self.perform(&written, &style.leads[lead % style.leads.len()], energy, level);
        }
    }

    /// Gives a note its place in time and its weight, with a player's small unevenness.
    fn perform(&mut self, note: &Written, sound: &'static Sound, energy: u8, level: f32) {
        let position = self.bar as f32 + note.start;
        let (start, end) = (self.clock.seconds(position), self.clock.seconds(position + note.length));
        let swell = 0.92 + 0.14 * (note.start / PHRASE_BARS as f32 * std::f32::consts::PI).sin().abs();
        let velocity = (0.5 + 0.06 * f32::from(energy)) * note.accent * swell * (1.0 + 0.08 * wobble(&mut self.rng));
        self.notes.push(Note {
            start: (start + self.style.looseness * wobble(&mut self.rng)).max(0.0),
            length: end - start,
            pitch: note.pitch + 12 * sound.octave,
            velocity: velocity.min(1.0),
            instrument: &sound.instrument,
            level: self.style.level + sound.level + level,
            pan: sound.pan,
        });
    }
}

fn pick<'a, T>(choices: &'a [T], rng: &mut Rng) -> &'a T {
    &choices[rng.usize(..choices.len())]
}

/// Between -1 and 1, and mostly near 0.
fn wobble(rng: &mut Rng) -> f32 {
    rng.f32() - rng.f32()
}
