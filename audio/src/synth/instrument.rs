//! The instruments, as `data/instruments.toml` gives them. That file explains each field.

use serde::Deserialize;
use std::collections::HashMap;
use std::f32::consts::PI;
use std::sync::LazyLock;

/// In hertz. Partials above it are left out: they would add little but cost and aliasing.
const HIGHEST_PARTIAL: f32 = 14_000.0;
pub(super) const MIDDLE_C: f32 = 261.63;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Instrument {
    #[serde(default)]
    pub attack: f32,
    pub release: f32,
    #[serde(default)]
    pub spread: f32,
    #[serde(default)]
    pub spectrum: Spectrum,
    pub struck: Option<Struck>,
    pub held: Option<Held>,
    pub drum: Option<Drum>,
    pub noise: Option<Noise>,
}

impl Instrument {
    pub fn named(name: &str) -> &'static Self {
        static INSTRUMENTS: LazyLock<HashMap<String, Instrument>> = LazyLock::new(|| {
            toml::from_str(include_str!("../../data/instruments.toml")).expect("checked by the tests")
        });
        &INSTRUMENTS[name]
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Spectrum {
    partials: Vec<[f32; 2]>,
    harmonics: usize,
    rolloff: f32,
    position: Option<f32>,
    stiffness: f32,
    cutoff: f32,
    formants: Vec<[f32; 3]>,
}

impl Spectrum {
    /// Each partial's ratio to the fundamental and its amplitude, at a total power of one.
    pub fn partials(&self, hertz: f32, velocity: f32) -> Vec<[f32; 2]> {
        // A stiff string's partials run sharp, the more so the shorter it is (Fletcher, 1964).
        let stiffness = self.stiffness * (hertz / MIDDLE_C).max(0.4);
        let harmonics = (1..=self.harmonics).map(|number| number as f32).map(|n| {
            let comb = self.position.map_or(1.0, |position| (PI * n * position).sin().abs());
            [n * ((1.0 + stiffness * n * n) / (1.0 + stiffness)).sqrt(), comb / n.powf(self.rolloff)]
        });
        // Harder playing is brighter.
        let cutoff = self.cutoff * (0.3 + velocity) * (hertz / MIDDLE_C).powf(0.3);
        let filtered = harmonics.chain(self.partials.iter().copied()).map(|[ratio, level]| {
            let partial = ratio * hertz;
            let resonance = |&[centre, width, gain]: &[f32; 3]| gain / (1.0 + ((partial - centre) / width).powi(2));
            [
                ratio,
                level * (1.0 + self.formants.iter().map(resonance).sum::<f32>()) / (1.0 + (partial / cutoff).powi(2)),
            ]
        });
        let audible: Vec<[f32; 2]> = filtered.filter(|[ratio, _]| ratio * hertz < HIGHEST_PARTIAL).collect();
        let power: f32 = audible.iter().map(|[_, level]| level * level).sum();
        audible.into_iter().map(|[ratio, level]| [ratio, level / power.sqrt()]).collect()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Struck {
    pub decay: f32,
    pub damping: f32,
    pub detune: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Held {
    pub players: usize,
    #[serde(default)]
    pub detune: f32,
    #[serde(default)]
    pub vibrato: [f32; 2],
    #[serde(default)]
    pub scoop: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Drum {
    pub hertz: [f32; 2],
    pub decay: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Noise {
    pub level: f32,
    pub hertz: f32,
    pub decay: f32,
}
