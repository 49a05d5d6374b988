//! Lays a form out in notes: which theme, on which instruments, and how loud.

use super::harmony::{Bar, Harmony, Voicing};
use super::melody::{self, Motif, Plan, Tone};
use super::style::{Section, Sound, Style, Theme};
use super::timing::Clock;
use super::{INTRO_BARS, Note, PHRASE_BARS, Written, accompaniment, pick};
use fastrand::Rng;

/// The energy of the introduction, of the coda and of the fullest sections.
const INTRO_ENERGY: u8 = 1;
const CODA_ENERGY: u8 = 2;
const MAX_ENERGY: u8 = 4;
/// The last bars of a section, over which it grows or sinks to the level of the next.
const HAIRPIN_BARS: f32 = 2.0;

/// A piece being written.
pub(super) struct Score<'a> {
    style: &'static Style,
    tonic: i32,
    clock: &'a Clock,
    rng: Rng,
    /// The section being written, and the voicing that it leads on from.
    passage: Passage,
    voicing: Option<Voicing>,
    notes: Vec<Note>,
}

#[derive(Clone, Copy, Default)]
struct Passage {
    first_bar: usize,
    bars: usize,
    energy: u8,
    next_energy: u8,
}

/// What comes back each time a theme does.
struct Material {
    chords: &'static [Bar],
    motif: Motif,
    /// The pitch that it centres on.
    centre: i32,
    /// As it was first heard.
    melody: Vec<Tone>,
    /// Picks each part's pattern.
    texture: usize,
    statements: usize,
}

impl<'a> Score<'a> {
    pub fn write(style: &'static Style, tonic: i32, form: &[Section], clock: &'a Clock, rng: Rng) -> Vec<Note> {
        let mut score =
            Self { style, tonic, clock, rng, passage: Passage::default(), voicing: None, notes: Vec::new() };
        let mut themes = [Theme::Main, Theme::Bridge, Theme::Episode].map(|theme| score.invent(theme));
        let (opening, texture) = (themes[0].chords, themes[0].texture);
        let energy = |index: usize| form.get(index).map_or(CODA_ENERGY, |section| section.energy);
        score.begin(INTRO_BARS, INTRO_ENERGY, energy(0));
        let harmony = score.harmonise(&opening[..INTRO_BARS]);
        score.accompany(&harmony, &[], texture, false);

        let first_lead = score.rng.usize(..style.leads.len());
        for (index, section) in form.iter().enumerate() {
            score.begin(2 * PHRASE_BARS, section.energy, energy(index + 1));
            score.state(&mut themes[section.theme as usize], first_lead + section.theme as usize);
        }

        // The coda is the main theme's answer once more, slowing and sinking to a held chord.
        score.begin(PHRASE_BARS, CODA_ENERGY, INTRO_ENERGY);
        let harmony = score.harmonise(&opening[PHRASE_BARS..]);
        let answer = themes[0].melody.iter().map(|tone| Tone { start: tone.start - PHRASE_BARS as f32, ..*tone });
        let answer: Vec<Tone> = answer.filter(|tone| tone.start >= 0.0).collect();
        let sung = score.sing(&answer, &harmony, style.lead(first_lead), 0.0);
        score.accompany(&harmony, &sung, texture, true);
        score.notes.sort_by(|a, b| a.start.total_cmp(&b.start));
        score.notes
    }

    fn invent(&mut self, theme: Theme) -> Material {
        let (style, is_bridge) = (self.style, theme == Theme::Bridge);
        let chords = &pick(if is_bridge { &style.bridges } else { &style.themes }, &mut self.rng).0;
        let plan = if is_bridge { Plan::Sentence } else { Plan::Period };
        // Contrasting sections lie a little higher.
        let centre = style.register + if theme == Theme::Main { 0 } else { 2 };
        let harmony = Harmony::new(chords, style.mode, self.tonic, None);
        let (motif, melody) = melody::audition(&harmony, style, plan, centre, &mut self.rng);
        Material { chords, motif, centre, melody, texture: self.rng.usize(..1 << 16), statements: 0 }
    }

    fn begin(&mut self, bars: usize, energy: u8, next_energy: u8) {
        self.passage = Passage { first_bar: self.passage.first_bar + self.passage.bars, bars, energy, next_energy };
    }

    /// The tune is plain at first. Each time it returns it passes to another instrument, over other patterns, with
    /// more ornament and a new climax.
    fn state(&mut self, theme: &mut Material, first_lead: usize) {
        let (style, energy, returns) = (self.style, self.passage.energy, theme.statements);
        let harmony = self.harmonise(theme.chords);
        let plain = match returns {
            0 => theme.melody.clone(),
            _ => melody::tune(&theme.motif, &harmony, style, theme.centre, &theme.melody, &mut self.rng),
        };
        let ornament = style.ornament * returns.min(2) as f32 / 2.0;
        let beat = (style.beats as f32).recip();
        // A second voice in thirds would clash with a sigh.
        let tune = melody::sigh(&plain, if energy < MAX_ENERGY { style.sighs } else { 0.0 }, beat, &mut self.rng);
        let tune = melody::ornament(&tune, ornament, style.grid(), &mut self.rng);
        let lead = style.lead(first_lead + returns);
        let sung = self.sing(&tune, &harmony, lead, 0.0);
        self.accompany(&harmony, &sung, theme.texture + returns, false);
        if energy == MAX_ENERGY {
            self.sing(&melody::second_voice(&plain, &harmony), &harmony, style.lead(first_lead + returns + 1), -6.0);
        } else if returns > 0 {
            // Under a high tune, and over a low one.
            let centre = theme.centre + if lead.octave < 0 { 0 } else { -11 };
            let line = melody::countermelody(&plain, &harmony, style.beats, centre, &mut self.rng);
            self.sing(&line, &harmony, &style.counter, 0.0);
        }
        theme.statements += 1;
    }

    fn harmonise(&mut self, chords: &[Bar]) -> Harmony {
        let harmony = Harmony::new(chords, self.style.mode, self.tonic, self.voicing);
        self.voicing = harmony.spans.last().map(|span| span.voicing);
        harmony
    }

    fn accompany(&mut self, harmony: &Harmony, tune: &[Written], texture: usize, is_ending: bool) {
        let (style, Passage { bars, energy, .. }) = (self.style, self.passage);
        for (index, part) in style.parts.iter().enumerate().filter(|(_, part)| part.energy <= energy) {
            let choice = texture + (texture >> (index + 4));
            for written in accompaniment::play(part, choice, harmony, bars, tune, is_ending) {
                self.perform(&written, &part.sound, 0.0);
            }
        }
    }

    /// Returns the notes at the pitch where they sound.
    fn sing(&mut self, tune: &[Tone], harmony: &Harmony, sound: &'static Sound, level: f32) -> Vec<Written> {
        let mut sung = Vec::new();
        let middle = tune.iter().map(|tone| tone.step as f32).sum::<f32>() / tune.len() as f32;
        for tone in tune {
            let chord = harmony.at(tone.start);
            // Players lean on high notes and on the bar's first beat, the more so if its note is a dissonance.
            let downbeat = if chord.tone(tone.step).is_some() { 0.06 } else { 0.12 };
            let accent =
                1.0 + 0.022 * (tone.step as f32 - middle) + if tone.start.fract() == 0.0 { downbeat } else { 0.0 };
            let (start, length) = (tone.start, tone.length * self.style.legato);
            let note = Written { start, length, pitch: chord.pitch(tone.step), accent };
            self.perform(&note, sound, level);
            sung.push(Written { pitch: note.pitch + 12 * sound.octave, ..note });
        }
        sung
    }

    /// Gives a note its place in time and its weight, with a player's small unevenness.
    fn perform(&mut self, note: &Written, sound: &'static Sound, level: f32) {
        let Passage { first_bar, bars, energy, next_energy } = self.passage;
        let position = first_bar as f32 + note.start;
        let (start, end) = (self.clock.seconds(position), self.clock.seconds(position + note.length));
        let hairpin = (1.0 - (bars as f32 - note.start) / HAIRPIN_BARS).max(0.0);
        let energy = f32::from(energy) + hairpin * (f32::from(next_energy) - f32::from(energy));
        let swell = 0.92 + 0.14 * (note.start / PHRASE_BARS as f32 * std::f32::consts::PI).sin().abs();
        let velocity = (0.47 + 0.07 * energy) * note.accent * swell * (1.0 + 0.08 * wobble(&mut self.rng));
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

/// Between -1 and 1, and mostly near 0.
fn wobble(rng: &mut Rng) -> f32 {
    rng.f32() - rng.f32()
}
