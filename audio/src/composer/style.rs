//! Each mood's style, as `data/moods.toml` gives it. That file explains its notation.

use super::harmony::{Mode, Progression};
use crate::Mood;
use fastrand::Rng;
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Style {
    pub tempo: [u32; 2],
    pub beats: usize,
    pub mode: Mode,
    pub tonics: Vec<i32>,
    pub forms: Vec<Form>,
    pub themes: Vec<Progression>,
    pub bridges: Vec<Progression>,
    pub rhythms: Vec<Pattern>,
    pub cadences: Vec<Pattern>,
    pub register: i32,
    pub leaps: f32,
    pub ornament: f32,
    #[serde(default)]
    pub sighs: f32,
    pub legato: f32,
    #[serde(default)]
    pub swing: f32,
    #[serde(default)]
    pub rubato: f32,
    pub looseness: f32,
    pub level: f32,
    pub room: Room,
    pub leads: Vec<Sound>,
    pub counter: Sound,
    pub parts: Vec<Part>,
    titles: [Vec<String>; 2],
}

impl Style {
    pub fn of(mood: Mood) -> &'static Self {
        static STYLES: LazyLock<HashMap<String, Style>> =
            LazyLock::new(|| toml::from_str(include_str!("../../data/moods.toml")).expect("checked by the tests"));
        &STYLES[mood.name()]
    }

    pub fn lead(&self, turn: usize) -> &Sound {
        &self.leads[turn % self.leads.len()]
    }

    /// The shortest note of a melody, in bars.
    pub fn grid(&self) -> f32 {
        (self.rhythms[0].steps() as f32).recip()
    }

    /// No title comes twice until all have been used, if `rng` starts the same each time.
    pub fn title(&self, number: u64, rng: &mut Rng) -> String {
        let [firsts, lasts] = &self.titles;
        let mut order: Vec<usize> = (0..firsts.len() * lasts.len()).collect();
        rng.shuffle(&mut order);
        let choice = order[(number % order.len() as u64) as usize];
        format!("{} {}", firsts[choice / lasts.len()], lasts[choice % lasts.len()])
    }
}

/// The room that a piece is played in.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub(crate) struct Room {
    /// How long its echo takes to fall by 60 dB.
    pub seconds: f32,
    /// The echo's level against the direct sound.
    pub wet: f32,
}

/// An instrument's place in the mix.
#[derive(Deserialize)]
pub(super) struct Sound {
    pub instrument: String,
    pub level: f32,
    #[serde(default)]
    pub octave: i32,
    #[serde(default)]
    pub pan: f32,
}

/// One line of the accompaniment.
#[derive(Deserialize)]
pub(super) struct Part {
    #[serde(flatten)]
    pub sound: Sound,
    /// The least energy of a section in which it plays.
    pub energy: u8,
    /// Notes ring until the chord changes, as under a piano's pedal.
    #[serde(default)]
    pub pedal: bool,
    /// It marks the first bar of a section, and then rests.
    #[serde(default)]
    pub once: bool,
    pub patterns: Vec<Pattern>,
    /// Played instead in the last bar of a section.
    pub fill: Option<Pattern>,
}

/// One bar, divided evenly among its symbols.
#[derive(Deserialize)]
#[serde(from = "String")]
pub(super) struct Pattern(Vec<u8>);

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self(text.bytes().filter(|symbol| *symbol != b' ').collect())
    }
}

impl Pattern {
    pub fn steps(&self) -> usize {
        self.0.len()
    }

    /// Each note's symbol, with its start and length in bars.
    pub fn notes(&self) -> impl Iterator<Item = (u8, f32, f32)> {
        let steps = self.steps() as f32;
        self.0.iter().enumerate().filter(|(_, symbol)| !b"-.".contains(symbol)).map(move |(index, &symbol)| {
            let held = self.0[index + 1..].iter().take_while(|symbol| **symbol == b'-').count();
            (symbol, index as f32 / steps, (held + 1) as f32 / steps)
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Theme {
    Main,
    Bridge,
    Episode,
}

pub(super) struct Section {
    pub theme: Theme,
    pub energy: u8,
}

/// The sections between the introduction and the coda.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Form(pub Vec<Section>);

impl TryFrom<String> for Form {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let section = |word: &str| match *word.as_bytes() {
            [letter @ b'A'..=b'C', energy @ b'1'..=b'4'] => {
                let theme = [Theme::Main, Theme::Bridge, Theme::Episode][usize::from(letter - b'A')];
                Ok(Section { theme, energy: energy - b'0' })
            }
            _ => Err(format!("`{word}` is not a section")),
        };
        text.split_whitespace().map(section).collect::<Result<_, _>>().map(Self)
    }
}
