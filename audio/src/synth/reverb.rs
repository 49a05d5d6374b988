//! A room: all-pass diffusers into a feedback delay network (Jot and Chaigne, 1991).

use super::{BLOCK_SECONDS, Block, SAMPLE_SECONDS, SIXTY_DECIBELS};
use crate::composer::Room;

/// Lengths in frames. They are prime, so that echoes seldom coincide.
const LINES: [usize; 8] = [1427, 1777, 2113, 2539, 2917, 3391, 3923, 4447];
const DIFFUSERS: [[usize; 3]; 2] = [[167, 431, 743], [193, 389, 811]];
/// Frames before the first echo, 20 ms, which keep a note's start clear.
const PRE_DELAYS: [usize; 2] = [919, 1021];
/// Frames by which each line's length slowly sways, so that the room does not ring at fixed pitches.
const SWAY: f32 = 7.0;
const DIFFUSION: f32 = 0.65;
/// One-pole coefficients: the walls soak up treble on each pass, and bass under 150 Hz is kept out of the room.
const ABSORPTION: f32 = 0.3;
const BASS: f32 = 0.02;
/// Keeps a dying echo out of the denormal numbers, which are slow.
const FLOOR: f32 = 1e-12;

struct Delay {
    samples: Vec<f32>,
    position: usize,
}

impl Delay {
    fn new(frames: usize) -> Self {
        Self { samples: vec![0.0; frames], position: 0 }
    }

    fn oldest(&self) -> f32 {
        self.samples[self.position]
    }

    /// The sample `frames` newer than the oldest.
    fn tap(&self, frames: f32) -> f32 {
        let at =
            |index: usize| self.samples[if index < self.samples.len() { index } else { index - self.samples.len() }];
        let whole = frames as u32;
        let [older, newer] = [0, 1].map(|next| at(self.position + whole as usize + next));
        older + (newer - older) * (frames - whole as f32)
    }

    fn delayed(&mut self, sample: f32) -> f32 {
        let oldest = self.oldest();
        self.push(sample);
        oldest
    }

    fn push(&mut self, sample: f32) {
        self.samples[self.position] = sample + FLOOR;
        self.position = if self.position + 1 == self.samples.len() { 0 } else { self.position + 1 };
    }

    fn all_pass(&mut self, sample: f32) -> f32 {
        let delayed = self.oldest();
        let fed = sample + DIFFUSION * delayed;
        self.push(fed);
        delayed - DIFFUSION * fed
    }
}

pub(super) struct Reverb {
    wet: f32,
    bass: [f32; 2],
    pre_delays: [Delay; 2],
    diffusers: [[Delay; 3]; 2],
    lines: [Delay; 8],
    /// What each line keeps of a pass.
    gains: [f32; 8],
    dulled: [f32; 8],
    /// In seconds, and where each line is read.
    age: f32,
    taps: [f32; 8],
}

impl Reverb {
    pub fn new(room: Room) -> Self {
        Self {
            // A longer echo gathers more energy.
            wet: room.wet / room.seconds.sqrt(),
            bass: [0.0; 2],
            pre_delays: PRE_DELAYS.map(Delay::new),
            diffusers: DIFFUSERS.map(|side| side.map(Delay::new)),
            lines: LINES.map(Delay::new),
            gains: LINES.map(|frames| (-SIXTY_DECIBELS * frames as f32 * SAMPLE_SECONDS / room.seconds).exp()),
            dulled: [0.0; 8],
            age: 0.0,
            taps: [0.0; 8],
        }
    }

    pub fn add_echo(&mut self, [lefts, rights]: &mut [Block; 2]) {
        self.age += BLOCK_SECONDS;
        let slopes: [f32; 8] = std::array::from_fn(|line| {
            (SWAY * (1.0 - (self.age * (1.9 + 0.37 * line as f32)).cos()) - self.taps[line]) / lefts.len() as f32
        });
        for (left, right) in lefts.iter_mut().zip(rights) {
            let mut input = [self.pre_delays[0].delayed(*left), self.pre_delays[1].delayed(*right)];
            for ((sample, bass), diffusers) in input.iter_mut().zip(&mut self.bass).zip(&mut self.diffusers) {
                *bass += BASS * (*sample + FLOOR - *bass);
                *sample = diffusers.iter_mut().fold(*sample - *bass, |sample, diffuser| diffuser.all_pass(sample));
            }
            for (index, (dulled, line)) in self.dulled.iter_mut().zip(&self.lines).enumerate() {
                self.taps[index] += slopes[index];
                *dulled = ABSORPTION * *dulled + (1.0 - ABSORPTION) * self.gains[index] * line.tap(self.taps[index]);
            }
            let mixed = hadamard(self.dulled);
            for (index, line) in self.lines.iter_mut().enumerate() {
                line.push(mixed[index] + input[index % 2]);
            }
            *left += self.wet * mixed[2];
            *right += self.wet * mixed[5];
        }
    }
}

/// Mixes every line into every other without changing the energy.
fn hadamard(mut lines: [f32; 8]) -> [f32; 8] {
    for _ in 0..3 {
        let [a, b, c, d, e, f, g, h] = lines;
        lines = [a + b, c + d, e + f, g + h, a - b, c - d, e - f, g - h];
    }
    lines.map(|line| line * 8f32.sqrt().recip())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::synth::BLOCK;

    #[test]
    fn the_echo_falls_sixty_decibels_in_the_rooms_time() {
        let mut reverb = Reverb::new(Room { seconds: 2.0, wet: 1.0 });
        let mut energy = [0.0; 4];
        for block in 0..(2.0 / BLOCK_SECONDS) as usize - 1 {
            // A short burst at 750 Hz, which the walls hardly absorb.
            let burst =
                |n: usize| if block < 8 { (std::f32::consts::TAU * n as f32 / BLOCK as f32).sin() } else { 0.0 };
            let mut sides = [std::array::from_fn(burst); 2];
            reverb.add_echo(&mut sides);
            energy[(block as f32 * BLOCK_SECONDS * 2.0) as usize] +=
                sides.as_flattened().iter().map(|x| x * x).sum::<f32>();
        }
        let fall_in_a_second = 10.0 * (energy[1] / energy[3]).log10();
        assert!((fall_in_a_second - 30.0).abs() < 4.0, "{fall_in_a_second} dB");
    }
}
