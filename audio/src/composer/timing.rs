//! From bars to seconds: tempo, swing, a breath between phrases, and the slowing at the end.

use super::style::Style;
use super::{INTRO_BARS, PHRASE_BARS};
use std::f32::consts::TAU;

/// The last bars, over which the piece slows, and how much longer a beat has become by their end.
const RITARDANDO_BARS: f32 = 2.5;
const RITARDANDO: f32 = 0.45;

pub(super) struct Clock {
    style: &'static Style,
    bar_seconds: f32,
    bars: f32,
}

impl Clock {
    pub fn new(style: &'static Style, tempo: f32, bars: usize) -> Self {
        Self { style, bar_seconds: style.beats as f32 * 60.0 / tempo, bars: bars as f32 }
    }

    /// The time of a position, which is in bars from the start of the piece.
    pub fn seconds(&self, position: f32) -> f32 {
        let beats = self.style.beats as f32;
        // Swing delays the middle of each beat, and leaves the beats where they are.
        let within_beat = (position * beats).fract();
        let swing = self.style.swing * 2.0 * within_beat.min(1.0 - within_beat) / beats;
        // Rubato hurries through the middle of a phrase and gives the time back at its ends.
        let breath = |position: f32| (TAU * (position - INTRO_BARS as f32) / PHRASE_BARS as f32).sin();
        let rubato = self.style.rubato * PHRASE_BARS as f32 / TAU * (breath(position) - breath(0.0));
        let slowing = (position - (self.bars - RITARDANDO_BARS)).max(0.0);
        let ritardando = RITARDANDO * slowing * slowing / (2.0 * RITARDANDO_BARS);
        (position + swing + rubato + ritardando) * self.bar_seconds
    }
}
