//! Chords, the scales that go with them, and voice leading.
//!
//! A *step* counts notes of the scale, seven to the octave, with the tonic on the multiples of seven.
//! A *pitch* is a MIDI note number.

use super::{INSTANT, PHRASE_BARS};
use serde::Deserialize;
use std::ops::RangeInclusive;

/// The pitches that inner voices keep to, and the lowest that the bass takes.
const INNER_RANGE: RangeInclusive<i32> = 50..=71;
const LOWEST_BASS: i32 = 36;

/// Semitones above the tonic.
type Scale = [i32; 7];
/// Four inner voices, from the lowest.
pub(super) type Voicing = [i32; 4];
/// The chords that share a bar.
pub(super) type Bar = Vec<Chord>;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mode {
    Major,
    Lydian,
    Dorian,
    Minor,
    Phrygian,
    Locrian,
}

impl Mode {
    fn scale(self) -> Scale {
        match self {
            Self::Major => [0, 2, 4, 5, 7, 9, 11],
            Self::Lydian => [0, 2, 4, 6, 7, 9, 11],
            Self::Dorian => [0, 2, 3, 5, 7, 9, 10],
            Self::Minor => [0, 2, 3, 5, 7, 8, 10],
            Self::Phrygian => [0, 1, 3, 5, 7, 8, 10],
            Self::Locrian => [0, 1, 3, 5, 6, 8, 10],
        }
    }
}

pub(super) struct Chord {
    /// Each tone's degree of the scale and its semitones above the tonic, root first.
    tones: Vec<(usize, i32)>,
    /// Which tone is in the bass.
    inversion: usize,
}

impl Chord {
    /// Reads a Roman numeral such as `bVImaj7` or `V/3`.
    fn parse(symbol: &str) -> Option<Self> {
        let (name, bass) = symbol.split_once('/').unwrap_or((symbol, "1"));
        let inversion = ["1", "3", "5"].iter().position(|tone| *tone == bass)?;
        let accidental = i32::from(name.starts_with('#')) - i32::from(name.starts_with('b'));
        let name = name.trim_start_matches(['#', 'b']);
        let (numeral, quality) = name.split_at(name.find(|letter| !"IViv".contains(letter)).unwrap_or(name.len()));
        let degree = ["I", "II", "III", "IV", "V", "VI", "VII"].iter().position(|n| n.eq_ignore_ascii_case(numeral))?;
        let third = (2, if numeral.starts_with(char::is_uppercase) { 4 } else { 3 });
        // Steps and semitones above the root.
        let above: &[(usize, i32)] = match quality {
            "" => &[third, (4, 7)],
            "6" => &[third, (4, 7), (5, 9)],
            "7" => &[third, (4, 7), (6, 10)],
            "maj7" => &[third, (4, 7), (6, 11)],
            "add9" => &[third, (4, 7), (1, 2)],
            "sus4" => &[(3, 5), (4, 7)],
            "+" => &[third, (4, 8)],
            "o" => &[third, (4, 6)],
            "o7" => &[third, (4, 6), (6, 9)],
            "ø7" => &[third, (4, 6), (6, 10)],
            _ => return None,
        };
        let root = Mode::Major.scale()[degree] + accidental;
        let tones = [(0, 0)].iter().chain(above).map(|(steps, semitones)| {
            let octaves = (degree + steps) / 7;
            ((degree + steps) % 7, root + semitones - 12 * octaves as i32)
        });
        Some(Self { tones: tones.collect(), inversion })
    }
}

/// The chords of one section.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Progression(pub Vec<Bar>);

impl TryFrom<String> for Progression {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let bars: Option<Vec<Bar>> =
            text.split_whitespace().map(|bar| bar.split(',').map(Chord::parse).collect()).collect();
        bars.filter(|bars| bars.len() == 2 * PHRASE_BARS)
            .map(Self)
            .ok_or(format!("`{text}` is not eight bars of chords"))
    }
}

/// One chord in a key, for as long as it lasts.
pub(super) struct Span {
    /// In bars from the start of the section.
    pub end: f32,
    pub voicing: Voicing,
    pub bass: i32,
    /// The chord's degrees of the scale, root first.
    degrees: Vec<usize>,
    /// The mode, bent to hold the chord's tones, as pitches of the lowest octave.
    scale: Scale,
}

impl Span {
    pub fn pitch(&self, step: i32) -> i32 {
        self.scale[step.rem_euclid(7) as usize] + 12 * step.div_euclid(7)
    }

    /// Which tone of the chord a step is: 0 for the root, 1 for the third, and so on.
    pub fn tone(&self, step: i32) -> Option<usize> {
        self.degrees.iter().position(|&degree| degree as i32 == step.rem_euclid(7))
    }

    /// The pitch class of one of the chord's tones.
    pub fn class(&self, tone: usize) -> i32 {
        self.scale[self.degrees[tone]].rem_euclid(12)
    }
}

/// A section's chords, in a key and voiced.
pub(super) struct Harmony {
    pub spans: Vec<Span>,
}

impl Harmony {
    pub fn new(bars: &[Bar], mode: Mode, tonic: i32, mut voicing: Option<Voicing>) -> Self {
        let mut spans = Vec::new();
        for (bar, chords) in bars.iter().enumerate() {
            for (index, chord) in chords.iter().enumerate() {
                let mut scale = mode.scale().map(|semitones| tonic + semitones);
                chord.tones.iter().for_each(|&(degree, semitones)| scale[degree] = tonic + semitones);
                let classes: Vec<i32> = chord.tones.iter().map(|&(degree, _)| scale[degree].rem_euclid(12)).collect();
                spans.push(Span {
                    end: bar as f32 + (index + 1) as f32 / chords.len() as f32,
                    voicing: *voicing.insert(lead_voices(&classes, voicing)),
                    bass: LOWEST_BASS + classes[chord.inversion],
                    degrees: chord.tones.iter().map(|&(degree, _)| degree).collect(),
                    scale,
                });
            }
        }
        Self { spans }
    }

    /// The chord at a position in bars. Past the end it is the first, as sections mostly start alike.
    pub fn at(&self, position: f32) -> &Span {
        self.spans.iter().find(|span| position + INSTANT < span.end).unwrap_or(&self.spans[0])
    }
}

/// The voicing of a whole chord that moves least from `previous`, without parallel fifths or octaves.
fn lead_voices(classes: &[i32], previous: Option<Voicing>) -> Voicing {
    let pitches: Vec<i32> = INNER_RANGE.filter(|pitch| classes.contains(&(pitch % 12))).collect();
    let subsets = (0u32..1 << pitches.len()).filter(|subset| subset.count_ones() == 4);
    let voicings = subsets.filter_map(|subset| {
        let chosen = pitches.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1).map(|(_, pitch)| *pitch);
        Voicing::try_from(chosen.collect::<Vec<_>>()).ok()
    });
    let cost = |voicing: &Voicing| {
        let count = |class: &i32| voicing.iter().filter(|pitch| *pitch % 12 == *class).count() as i32;
        let missing = classes.iter().filter(|class| count(class) == 0).count() as i32;
        // Seconds are muddy low down and harsh on top; a doubled third is thick.
        let crowded = i32::from(voicing[1] - voicing[0] < 3) + i32::from(voicing[3] - voicing[2] < 2);
        let off_centre = (voicing.iter().sum::<i32>() - 2 * (INNER_RANGE.start() + INNER_RANGE.end())).abs();
        100 * missing
            + 6 * crowded
            + 2 * count(&classes[1])
            + off_centre / 4
            + previous.map_or(0, |from| motion(from, *voicing))
    };
    voicings.min_by_key(cost).expect("the range holds four tones of any chord")
}

fn motion(from: Voicing, to: Voicing) -> i32 {
    let moved = |voice: usize| to[voice] - from[voice];
    let pairs = (0..4).flat_map(|upper| (0..upper).map(move |lower| (lower, upper)));
    let parallels =
        pairs.filter(|&(a, b)| moved(a) != 0 && moved(a) == moved(b) && [0, 7].contains(&((to[b] - to[a]) % 12)));
    (0..4).map(|voice| moved(voice).abs()).sum::<i32>() + 8 * parallels.count() as i32
}
