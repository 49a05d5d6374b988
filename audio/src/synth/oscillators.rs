//! The four ways that instruments make sound. Each adds one block at a time, and says whether it still sounds.

use super::instrument::{Drum, Held, Instrument, MIDDLE_C, Noise, Struck};
use super::{BLOCK, BLOCK_SECONDS, Block, SAMPLE_SECONDS, SIXTY_DECIBELS};
use fastrand::Rng;
use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

/// An amplitude, against a note's start, that nobody hears.
pub(super) const INAUDIBLE: f32 = 3e-4;

pub(super) trait Oscillator: Send {
    /// `age` is in seconds since the note began.
    fn add_to(&mut self, block: &mut Block, age: f32) -> bool;
}

fn detuned(hertz: f32, cents: f32) -> f32 {
    hertz * (cents / 1200.0).exp2()
}

/// Consecutive samples that a mode computes at once, which lets the compiler use vector instructions.
const LANES: usize = 16;

/// One decaying sine, as a complex number that turns and shrinks.
struct Mode {
    real: [f32; LANES],
    imaginary: [f32; LANES],
    turn: [f32; 2],
}

impl Mode {
    /// `rate` is the decay per second.
    fn new(hertz: f32, amplitude: f32, rate: f32, phase: f32) -> Self {
        let after = |samples: usize, phase: f32| {
            let seconds = samples as f32 * SAMPLE_SECONDS;
            let (sine, cosine) = (phase + TAU * hertz * seconds).sin_cos();
            [cosine, sine].map(|part| part * (-rate * seconds).exp())
        };
        let lanes: [[f32; 2]; LANES] = std::array::from_fn(|lane| after(lane, phase).map(|part| part * amplitude));
        Self { real: lanes.map(|lane| lane[0]), imaginary: lanes.map(|lane| lane[1]), turn: after(LANES, 0.0) }
    }
}

/// A string or bar that is struck or plucked and left to ring: a sum of modes, the high ones dying first.
pub(super) struct Resonator(Vec<Mode>);

impl Resonator {
    pub fn new(struck: &Struck, partials: &[[f32; 2]], hertz: f32, rng: &mut Rng) -> Self {
        let mut modes = Vec::new();
        for &[ratio, level] in partials {
            let rate =
                SIXTY_DECIBELS / struck.decay * (hertz / MIDDLE_C).powf(0.6) * (1.0 + struck.damping * (ratio - 1.0));
            // Scattered phases keep the first cycle from being a spike.
            let (partial, phase) = (ratio * hertz, TAU * rng.f32());
            match struck.detune {
                // Coupled strings give a quick first decay and a long, slowly beating aftersound (Weinreich, 1977).
                Some(cents) => modes.extend([
                    Mode::new(partial, 0.65 * level, 3.5 * rate, phase),
                    Mode::new(detuned(partial, cents * (0.5 + rng.f32())), 0.35 * level, rate, phase),
                ]),
                None => modes.push(Mode::new(partial, level, rate, phase)),
            }
        }
        Self(modes)
    }
}

impl Oscillator for Resonator {
    fn add_to(&mut self, block: &mut Block, _: f32) -> bool {
        self.0.retain_mut(|mode| {
            let Mode { mut real, mut imaginary, turn: [cosine, sine] } = *mode;
            for samples in block.as_chunks_mut::<LANES>().0 {
                for ((sample, x), y) in samples.iter_mut().zip(&mut real).zip(&mut imaginary) {
                    *sample += *y;
                    (*x, *y) = (*x * cosine - *y * sine, *x * sine + *y * cosine);
                }
            }
            (mode.real, mode.imaginary) = (real, imaginary);
            real[0].abs() + imaginary[0].abs() > INAUDIBLE
        });
        !self.0.is_empty()
    }
}

const TABLE_BITS: u32 = 10;
const TABLE: usize = 1 << TABLE_BITS;

/// A bowed, blown or sung note: one cycle of its spectrum, read by players who each drift in their own way.
pub(super) struct Ensemble {
    instrument: &'static Instrument,
    held: &'static Held,
    /// Each sample played softly, which is duller, and in full.
    cycle: Box<[[f32; 2]; TABLE]>,
    players: Vec<Player>,
    length: f32,
}

struct Player {
    /// A whole cycle is 2³².
    phase: u32,
    hertz: f32,
    level: f32,
    vibrato_hertz: f32,
    /// Where in its slow wandering of pitch and pressure it starts, in radians.
    drift: f32,
}

impl Ensemble {
    /// In cents: how far a player wanders.
    const DRIFT: f32 = 2.5;

    pub fn new(
        instrument: &'static Instrument,
        held: &'static Held,
        partials: &[[f32; 2]],
        hertz: f32,
        length: f32,
        rng: &mut Rng,
    ) -> Self {
        static SINE: LazyLock<[f32; TABLE]> =
            LazyLock::new(|| std::array::from_fn(|n| (TAU * n as f32 / TABLE as f32).sin()));
        let (mut cycle, sine) = (Box::new([[0.0; 2]; TABLE]), &*SINE);
        for &[ratio, level] in partials {
            let (phase, softly) = (rng.usize(..TABLE), ratio.powf(-0.8));
            for (index, [soft, full]) in cycle.iter_mut().enumerate() {
                let sample = level * sine[(index * ratio as usize + phase) % TABLE];
                (*soft, *full) = (*soft + softly * sample, *full + sample);
            }
        }
        // One player is in tune and the strongest, so that the others never cancel the note.
        let players =
            [(0.0, 1.0), (1.0, 0.5), (-0.8, 0.45)].into_iter().take(held.players).map(|(side, level)| Player {
                phase: rng.u32(..),
                hertz: detuned(hertz, held.detune * side * (0.7 + 0.6 * rng.f32())),
                level,
                vibrato_hertz: held.vibrato[1] * (0.88 + 0.24 * rng.f32()),
                drift: TAU * rng.f32(),
            });
        Self { instrument, held, cycle, players: players.collect(), length }
    }
}

impl Oscillator for Ensemble {
    fn add_to(&mut self, block: &mut Block, age: f32) -> bool {
        // A note slides into tune within a tenth of a second, and its vibrato grows over half of one.
        let (scoop, depth) = (self.held.scoop * (-age / 0.05).exp(), self.held.vibrato[0] * (age / 0.5).min(1.0));
        // A long note swells towards its first half's end and eases off. Overtones come in last and go first.
        let arch = (PI * (age / self.length).min(1.0).powf(0.8)).sin();
        let pressure = 1.0 + (self.length / 1.5).min(1.0) * (0.35 * arch - 0.22);
        let edges = (age / (1.5 * self.instrument.attack)).min(1.0)
            - 3.0 * (age - self.length).max(0.0) / self.instrument.release;
        let fullness = edges.max(0.0) * pressure * pressure;
        for player in &mut self.players {
            let drift = ((4.1 * age + player.drift).sin() + (6.7 * age + 3.0 * player.drift).sin()) / 2.0;
            let vibrato = depth * (TAU * player.vibrato_hertz * age + 0.7 * drift).sin();
            let hertz = detuned(player.hertz, vibrato + Self::DRIFT * drift - scoop);
            let stride = (hertz * SAMPLE_SECONDS * u32::MAX as f32) as u32;
            // An instrument's resonances turn some of its vibrato into a tremble of loudness.
            let level = player.level * pressure * (1.0 + 0.04 * drift + 0.005 * vibrato);
            let [of_soft, of_full] = [level * (1.0 - fullness), level * fullness];
            for sample in block.iter_mut() {
                let index = (player.phase >> (32 - TABLE_BITS)) as usize;
                let between = (player.phase << TABLE_BITS) as f32 / u32::MAX as f32;
                let [before, after] = [index, (index + 1) % TABLE]
                    .map(|index| self.cycle[index])
                    .map(|[soft, full]| of_soft * soft + of_full * full);
                *sample += before + (after - before) * between;
                player.phase = player.phase.wrapping_add(stride);
            }
        }
        true
    }
}

/// A drum's head: a sine whose pitch falls as the skin relaxes.
pub(super) struct Membrane {
    pub drum: &'static Drum,
    pub phase: f32,
}

impl Oscillator for Membrane {
    fn add_to(&mut self, block: &mut Block, age: f32) -> bool {
        let [first, last] = self.drum.hertz;
        let stride = TAU * SAMPLE_SECONDS * (last + (first - last) * (-age / 0.025).exp());
        let [level, next] = [age, age + BLOCK_SECONDS].map(|age| (-SIXTY_DECIBELS * age / self.drum.decay).exp());
        for (index, sample) in block.iter_mut().enumerate() {
            *sample += (level + (next - level) * index as f32 / BLOCK as f32) * self.phase.sin();
            self.phase += stride;
        }
        self.phase %= TAU;
        next > INAUDIBLE
    }
}

/// Noise in a broad band: a hammer's knock, breath, a shaker or a snare.
pub(super) struct Hiss {
    noise: &'static Noise,
    rng: Rng,
    state: [f32; 2],
}

impl Hiss {
    pub fn new(noise: &'static Noise, rng: &mut Rng) -> Self {
        Self { noise, rng: rng.fork(), state: [0.0; 2] }
    }
}

impl Oscillator for Hiss {
    fn add_to(&mut self, block: &mut Block, age: f32) -> bool {
        // A state-variable band-pass filter with a Q of 1 (Zavalishin), scaled so that every band is about as loud.
        let tuning = (PI * self.noise.hertz * SAMPLE_SECONDS).tan();
        let level = self.noise.level * (-SIXTY_DECIBELS * age / self.noise.decay).exp();
        let (gain, feedback) = (level / tuning.sqrt(), (1.0 + tuning * (tuning + 1.0)).recip());
        for sample in block {
            let band = (self.state[0] + tuning * (2.0 * self.rng.f32() - 1.0 - self.state[1])) * feedback;
            self.state = [2.0 * band - self.state[0], self.state[1] + 2.0 * tuning * band];
            *sample += gain * band;
        }
        level > INAUDIBLE
    }
}
