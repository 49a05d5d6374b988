//! Changes a stream's sample rate, keeping its pitch and its exact length.

use crate::Frame;
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _, WindowFunction};

/// Input frames in one transform, which sets the filter's steepness and its delay.
const CHUNK: usize = 1024;

pub(crate) struct Resampler {
    rates: [u32; 2],
    /// `None` where the rates are equal.
    filter: Option<Fft<f32>>,
    waiting: Vec<Frame>,
    /// Frames of the filter's delay that are still to be dropped.
    delay: usize,
    taken: u64,
    given: u64,
}

impl Resampler {
    /// Both rates are in hertz, and above zero.
    pub fn new(from: u32, to: u32) -> Self {
        let filter = (from != to).then(|| {
            Fft::new_custom(from as usize, to as usize, CHUNK, 1, 2, WindowFunction::BlackmanHarris2, FixedSync::Both)
                .expect("rates are above zero")
        });
        let delay = filter.as_ref().map_or(0, Fft::output_delay);
        Self { rates: [from, to], filter, waiting: Vec::new(), delay, taken: 0, given: 0 }
    }

    pub fn input_rate(&self) -> u32 {
        self.rates[0]
    }

    /// Appends to `output` as much as `input` completes.
    pub fn push(&mut self, input: &[Frame], output: &mut Vec<Frame>) {
        let Some(filter) = &mut self.filter else { return output.extend_from_slice(input) };
        self.taken += input.len() as u64;
        self.waiting.extend_from_slice(input);
        let (needed, made) = (filter.input_frames_next(), filter.output_frames_next());
        for chunk in self.waiting.chunks_exact(needed) {
            let start = output.len();
            output.resize(start + made, [0.0; 2]);
            let from = InterleavedSlice::new(chunk.as_flattened(), 2, needed).expect("sized above");
            let mut to = InterleavedSlice::new_mut(output[start..].as_flattened_mut(), 2, made).expect("sized above");
            filter.process_into_buffer(&from, &mut to, None).expect("the sizes are the filter's own");
            let dropped = self.delay.min(made);
            output.drain(start..start + dropped);
            self.delay -= dropped;
            self.given += (made - dropped) as u64;
        }
        self.waiting.drain(..self.waiting.len() / needed * needed);
    }

    /// How many frames of output the input so far has still to give.
    pub fn held(&self) -> u64 {
        let [from, to] = self.rates.map(u64::from);
        ((self.taken * to + from / 2) / from).saturating_sub(self.given)
    }

    /// Appends what the filter still holds.
    pub fn finish(mut self, output: &mut Vec<Frame>) {
        let length = self.given + self.held();
        while self.given < length {
            self.push(&[[0.0; 2]; CHUNK], output);
        }
        output.truncate(output.len() - (self.given - length) as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn keeps_pitch_and_length(
            from in prop::sample::select(vec![8_000u32, 11_025, 44_100, 48_000, 96_000]),
            to in prop::sample::select(vec![16_000u32, 44_100, 48_000, 192_000]),
            piece in 1usize..3000,
        ) {
            let tone = |rate: u32| (0..rate / 5).map(move |n| (std::f64::consts::TAU * 440.0 * f64::from(n) / f64::from(rate)).sin() as f32);
            let input: Vec<Frame> = tone(from).map(|sample| [sample, 0.0]).collect();
            let (mut resampler, mut output) = (Resampler::new(from, to), Vec::new());
            input.chunks(piece).for_each(|frames| resampler.push(frames, &mut output));
            resampler.finish(&mut output);
            prop_assert_eq!(output.len(), to as usize / 5);
            // The filter's delay is rounded to a whole frame, which shifts the tone's phase a little.
            let tolerance = 440.0 * std::f32::consts::TAU / from.min(to) as f32;
            for (frame, expected) in output.iter().zip(tone(to)).skip(output.len() / 4).take(output.len() / 2) {
                prop_assert!((frame[0] - expected).abs() < tolerance && frame[1].abs() < 1e-4);
            }
        }
    }
}
