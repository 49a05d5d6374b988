//! One sounding note: its oscillators, its envelope and its place between the speakers.

use super::instrument::Instrument;
use super::oscillators::{Ensemble, Hiss, INAUDIBLE, Membrane, Oscillator, Resonator};
use super::{BLOCK, BLOCK_SECONDS, Block, SIXTY_DECIBELS};
use crate::Note;
use fastrand::Rng;
use std::f32::consts::FRAC_PI_4;

pub(super) struct Voice {
    instrument: &'static Instrument,
    oscillators: Vec<Box<dyn Oscillator>>,
    gains: [f32; 2],
    /// In seconds.
    age: f32,
    length: f32,
    envelope: f32,
}

impl Voice {
    pub fn new(note: &Note, rng: &mut Rng) -> Self {
        let instrument = Instrument::named(note.instrument);
        let hertz = 440.0 * ((note.pitch - 69) as f32 / 12.0).exp2();
        let partials = instrument.spectrum.partials(hertz, note.velocity);
        let oscillators: [Option<Box<dyn Oscillator>>; 4] = [
            instrument.struck.as_ref().map(|struck| Box::new(Resonator::new(struck, &partials, hertz, rng)) as _),
            instrument
                .held
                .as_ref()
                .map(|held| Box::new(Ensemble::new(instrument, held, &partials, hertz, note.length, rng)) as _),
            instrument.drum.as_ref().map(|drum| Box::new(Membrane { drum, phase: 0.0 }) as _),
            instrument.noise.as_ref().map(|noise| Box::new(Hiss::new(noise, rng)) as _),
        ];
        let gain = note.velocity.powf(1.6) * 10f32.powf(note.level / 20.0);
        // A keyboard's or a harp's notes lie in order, and an ensemble's players sit anywhere.
        let side = if instrument.struck.is_some() { (note.pitch - 66) as f32 / 18.0 } else { 2.0 * rng.f32() - 1.0 };
        let pan = (note.pan + instrument.spread * side.clamp(-1.0, 1.0)).clamp(-1.0, 1.0);
        let (right, left) = (FRAC_PI_4 * (pan + 1.0)).sin_cos();
        let oscillators = oscillators.into_iter().flatten().collect();
        Self {
            instrument,
            oscillators,
            gains: [gain * left, gain * right],
            age: 0.0,
            length: note.length,
            envelope: 0.0,
        }
    }

    pub fn let_go(&mut self) {
        self.length = self.length.min(self.age);
    }

    /// Adds one block, and returns whether there is more.
    pub fn add_to(&mut self, sides: &mut [Block; 2]) -> bool {
        let mut block = [0.0; BLOCK];
        self.oscillators.retain_mut(|oscillator| oscillator.add_to(&mut block, self.age));
        self.age += BLOCK_SECONDS;
        let rise = (self.age / self.instrument.attack).min(1.0);
        let fall = (-SIXTY_DECIBELS * (self.age - self.length).max(0.0) / self.instrument.release).exp();
        let from = std::mem::replace(&mut self.envelope, rise * (2.0 - rise) * fall);
        let slope = (self.envelope - from) / BLOCK as f32;
        for (index, sample) in (0u8..).zip(&mut block) {
            *sample *= from + slope * f32::from(index);
        }
        for (side, gain) in sides.iter_mut().zip(self.gains) {
            side.iter_mut().zip(&block).for_each(|(mixed, sample)| *mixed += gain * sample);
        }
        fall > INAUDIBLE && !self.oscillators.is_empty()
    }
}
