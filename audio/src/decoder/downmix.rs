//! From any number of channels to stereo.

use crate::Frame;
use std::f32::consts::FRAC_1_SQRT_2;
use symphonia::core::audio::{Channels, Position};

/// Float files may go past full scale, but a sample beyond this is damage.
const MAX_SAMPLE: f32 = 16.0;

/// Silence in place of a damaged sample.
pub(crate) fn mended(sample: f32) -> f32 {
    if sample.abs() <= MAX_SAMPLE { sample } else { 0.0 }
}

pub(super) fn mix(samples: &[f32], weights: &[Frame]) -> Frame {
    samples.iter().zip(weights).fold([0.0; 2], |[left, right], (&sample, weight)| {
        let sample = mended(sample);
        [left + sample * weight[0], right + sample * weight[1]]
    })
}

/// How much of each channel goes left and right: the centre and surrounds at -3 dB, scaled to keep the power.
pub(super) fn weights(channels: &Channels) -> Vec<Frame> {
    use Position as P;
    let left = P::REAR_LEFT | P::SIDE_LEFT | P::FRONT_LEFT_CENTER | P::TOP_FRONT_LEFT | P::TOP_REAR_LEFT;
    let right = P::REAR_RIGHT | P::SIDE_RIGHT | P::FRONT_RIGHT_CENTER | P::TOP_FRONT_RIGHT | P::TOP_REAR_RIGHT;
    let weight = |position: Position| match position {
        P::FRONT_LEFT => [1.0, 0.0],
        P::FRONT_RIGHT => [0.0, 1.0],
        P::LFE1 | P::LFE2 => [0.5; 2],
        _ if left.contains(position) => [FRAC_1_SQRT_2, 0.0],
        _ if right.contains(position) => [0.0, FRAC_1_SQRT_2],
        _ => [FRAC_1_SQRT_2; 2],
    };
    let weights: Vec<Frame> = match (channels, channels.count()) {
        (_, 1) => vec![[1.0; 2]],
        (Channels::Positioned(positions), 3..) => positions.iter().map(weight).collect(),
        (_, count) => [[1.0, 0.0], [0.0, 1.0]].into_iter().cycle().take(count).collect(),
    };
    let scale = weights.iter().map(|[left, _]| left * left).sum::<f32>().max(1.0).sqrt().recip();
    weights.into_iter().map(|weight| weight.map(|side| side * scale)).collect()
}
