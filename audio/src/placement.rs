//! Makes the music come from a loudspeaker's place in a room.

use crate::Frame;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// In metres: within this distance the sound is at its full level.
const NEAR: f32 = 1.5;
/// The share that reaches the ears by way of the walls, which is as loud everywhere and keeps its stereo.
const DIFFUSE: f32 = 0.35;
/// How much of its power the head takes from the far ear.
const SHADOW: f32 = 0.9;
/// Time constants in seconds: of a low-pass filter at 1.7 kHz, and of the glide to a new place.
const DULLING: f32 = 94e-6;
const GLIDE: f32 = 0.02;

/// For each ear: the gains of its own channel, of the direct sound, and of that sound without its treble.
type Gains = [[f32; 3]; 2];
const PLAIN: Gains = [[1.0, 0.0, 0.0]; 2];

/// A place that a device's callback reads with no lock. It may see parts of two, which the glide hides.
#[derive(Default)]
pub(crate) struct Whereabouts {
    is_placed: AtomicBool,
    metres: [AtomicU32; 3],
}

impl Whereabouts {
    pub fn set(&self, place: Option<[f32; 3]>) {
        self.metres.iter().zip(place.iter().flatten()).for_each(|(own, metres)| own.store(metres.to_bits(), Relaxed));
        self.is_placed.store(place.is_some(), Relaxed);
    }

    pub fn get(&self) -> Option<[f32; 3]> {
        self.is_placed.load(Relaxed).then(|| self.metres.each_ref().map(|bits| f32::from_bits(bits.load(Relaxed))))
    }
}

pub(crate) struct Placement {
    gains: Gains,
    target: Gains,
    dulled: f32,
    /// The share of the way that each goes in a frame.
    dulling: f32,
    glide: f32,
}

impl Placement {
    /// `rate` is in frames a second.
    pub fn new(rate: u32) -> Self {
        let [dulling, glide] = [DULLING, GLIDE].map(|seconds| 1.0 - (-1.0 / (seconds * rate as f32)).exp());
        Self { gains: PLAIN, target: PLAIN, dulled: 0.0, dulling, glide }
    }

    /// `place` is in the listener's view space.
    pub fn go(&mut self, place: Option<[f32; 3]>) {
        self.target = place.map_or(PLAIN, |[x, y, z]| {
            // Inside the head a sound has no side.
            let distance = x.hypot(y).hypot(z).max(0.3);
            let direct = (1.0 - DIFFUSE) * (NEAR / distance).min(1.0);
            let level = |facing: f32| direct * (1.0 + SHADOW * facing).sqrt();
            // It comes after the limiter, so not even the nearer ear may gain.
            let loudest = (DIFFUSE + level(x.abs() / distance)).max(1.0);
            [-x / distance, x / distance].map(|facing| {
                // Treble does not bend round the head, nor round the ears from behind.
                let hidden = (0.7 * (-facing).max(0.0) + 0.5 * (z / distance).max(0.0)).min(0.8);
                [DIFFUSE, level(facing) * (1.0 - hidden), level(facing) * hidden].map(|gain| gain / loudest)
            })
        });
    }

    pub fn pass(&mut self, mut frame: Frame) -> Frame {
        if self.gains == PLAIN && self.target == PLAIN {
            return frame;
        }
        let direct = (frame[0] + frame[1]) / 2.0;
        // The constant keeps silence out of the denormal numbers.
        self.dulled += self.dulling * (direct + 1e-12 - self.dulled);
        for ((sample, gains), target) in frame.iter_mut().zip(&mut self.gains).zip(self.target) {
            for (gain, target) in gains.iter_mut().zip(target) {
                *gain = if (target - *gain).abs() < 5e-4 { target } else { *gain + self.glide * (target - *gain) };
            }
            *sample = gains[0] * *sample + gains[1] * direct + gains[2] * self.dulled;
        }
        frame
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What each ear hears of a full and steady level, some seconds after it was sent to a place.
    fn heard(place: Option<[f32; 3]>, rate: u32, seconds: f32) -> Frame {
        let (mut placement, whereabouts) = (Placement::new(rate), Whereabouts::default());
        whereabouts.set(place);
        placement.go(whereabouts.get());
        let block = Vec::from_iter((0..(rate as f32 * seconds) as u32).map(|_| placement.pass([1.0; 2])));
        assert!(block.windows(2).all(|pair| (pair[1][0] - pair[0][0]).abs() < 2e-3), "it steps");
        assert!(block.iter().flatten().all(|&level| level < 1.001), "it clips");
        block[block.len() - 1]
    }

    #[test]
    fn sound_is_louder_on_the_speakers_side_and_quieter_far_away() {
        let heard = |place| heard(place, crate::RATE, 1.0);
        let [left, right] = heard(Some([1.0, 0.0, 0.0]));
        assert!(right > 2.0 * left && heard(Some([-1.0, 0.0, 0.0])) == [right, left]);
        let ([near, _], [far, _]) = (heard(Some([0.0, 0.0, -1.0])), heard(Some([0.0, 0.0, -6.0])));
        assert!((near - 1.0).abs() < 1e-3 && (far - 0.5125).abs() < 1e-3);
        assert!(heard(None) == [1.0; 2] && heard(Some([0.0; 3]))[0].is_finite());
    }

    #[test]
    fn it_follows_a_turn_as_quickly_at_any_rate() {
        for rate in [22_050, 48_000, 96_000] {
            let [on_the_way, there] = [GLIDE, 1.0].map(|seconds| heard(Some([1.0, 0.0, 0.0]), rate, seconds)[0]);
            assert!(((on_the_way - there) / (1.0 - there) - (-1f32).exp()).abs() < 0.01, "at {rate} Hz");
        }
    }
}
