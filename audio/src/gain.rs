//! Changes of level that make no click: fades, a bridge over gaps, and the limiter.

use crate::{Frame, RATE};

/// A level that glides to where it is sent.
pub(crate) struct Fade {
    level: f32,
    target: f32,
    per_frame: f32,
}

impl Fade {
    pub fn at(level: f32) -> Self {
        Self { level, target: level, per_frame: 0.0 }
    }

    /// From silence to full in `seconds`.
    pub fn rising(seconds: f32) -> Self {
        let mut fade = Self::at(0.0);
        fade.go(1.0, seconds);
        fade
    }

    /// Heads for `target`, at a speed that covers the whole range in `seconds`. Zero seconds is a jump.
    pub fn go(&mut self, target: f32, seconds: f32) {
        (self.target, self.per_frame) = (target, (seconds * RATE as f32).max(1.0).recip());
    }

    pub fn advance(&mut self) -> f32 {
        let gap = self.target - self.level;
        self.level = if gap.abs() <= self.per_frame { self.target } else { self.level + self.per_frame.copysign(gap) };
        self.level
    }

    pub fn is_silent(&self) -> bool {
        self.level == 0.0 && self.target == 0.0
    }
}

/// Smooths both edges of a gap in a stream: the last frame dies away, and what follows the gap fades in.
#[derive(Default)]
pub(crate) struct Bridge {
    last: Frame,
    /// What is left of the frame before the gap, and how much of the new sound is still held back.
    echo: Frame,
    held_back: f32,
    has_begun: bool,
}

impl Bridge {
    /// Per frame: a time constant of 4 ms.
    const DECAY: f32 = 0.995;

    pub fn pass(&mut self, frame: Option<Frame>) -> Frame {
        // Flushed to zero, as denormal numbers are slow.
        let decayed = |level: f32| if level.abs() < 1e-7 { 0.0 } else { level * Self::DECAY };
        if frame.is_some() {
            (self.has_begun, self.held_back) = (true, decayed(self.held_back));
        } else if self.has_begun {
            (self.echo, self.held_back) = (self.last, 1.0);
        }
        self.echo = self.echo.map(decayed);
        let frame = frame.unwrap_or_default();
        self.last = [0, 1].map(|side| frame[side] * (1.0 - self.held_back) + self.echo[side]);
        self.last
    }
}

/// Keeps peaks under full scale by looking one block ahead. Anything quieter passes untouched.
pub(crate) struct Limiter {
    held: Vec<Frame>,
    gain: f32,
}

impl Limiter {
    const CEILING: f32 = 0.99;
    /// How fast the gain comes back, per second.
    const RELEASE: f32 = 0.8;

    pub fn new() -> Self {
        Self { held: Vec::new(), gain: 1.0 }
    }

    /// Takes a block and leaves the one before it in its place.
    pub fn exchange(&mut self, block: &mut Vec<Frame>) {
        let peak = block.iter().chain(&self.held).flatten().fold(0.0, |peak, sample| sample.abs().max(peak));
        let released = self.gain + Self::RELEASE * self.held.len() as f32 / RATE as f32;
        let target = (Self::CEILING / peak).min(released).min(1.0);
        std::mem::swap(block, &mut self.held);
        let slope = (target - self.gain) / block.len().max(1) as f32;
        for (index, frame) in block.iter_mut().enumerate() {
            *frame = frame.map(|sample| sample * (self.gain + slope * index as f32));
        }
        self.gain = target;
    }
}
