//! The engine's sound.

use crate::car::{Car, MAX_RPM};
use moodroom_audio::SoundLoop;
use std::f32::consts::TAU;

/// How often a cylinder fires at pitch 1, in hertz. It is the loudest tone.
pub const FIRING: f32 = 56.0;

/// Four cylinders that each fire a little differently, so that weaker tones lie between those of the firing.
pub fn sound() -> SoundLoop {
    SoundLoop::from_fn(4.0 / FIRING * 7.0, |seconds| {
        let tone = |order: u16| {
            let (share, order) = (if order.is_multiple_of(4) { 0.26 } else { 0.05 }, f32::from(order) / 4.0);
            share / order.max(1.0) * (TAU * FIRING * order * seconds + 2.4 * order * order).sin()
        };
        (2..=64).map(tone).sum()
    })
}

pub fn follow(sound: &SoundLoop, car: &Car) {
    sound.set_pitch(1.0 + car.rpm / MAX_RPM);
    sound.set_volume(0.5 + 0.25 * car.throttle);
}
