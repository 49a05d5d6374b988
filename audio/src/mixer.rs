//! Mixes the decks, for the sound device and for recordings alike.

mod channel;
mod selection;
#[cfg(test)]
mod tests;
mod transport;

pub(crate) use transport::Command;

use crate::deck::Extras;
use crate::gain::{Fade, Limiter};
use crate::{Error, Event, Frame, Programme, RATE};
use channel::Channel;
use selection::Selection;
use std::sync::Arc;
use std::time::Duration;

/// Frames mixed at a time: 5 ms.
pub(crate) const BLOCK: usize = 240;
/// Seconds from one mood to the next.
const CROSSFADE: f32 = 2.5;
/// Silent blocks that follow the last sound, to push it out of the limiter and the device's resampler.
const TAIL_BLOCKS: u32 = 12;
/// How far a source may fall behind real time before the composer takes over. A second played makes up for a little
/// more than a second, so that old gaps are forgiven.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);
const REPAYMENT: f32 = 1.1;
/// A gap that has lasted as long as the first of these is held until the second, so that music does not stutter.
const REFILL: std::ops::Range<Duration> = Duration::from_millis(200)..Duration::from_millis(700);

/// Whether the mixer waits for a deck that has nothing ready.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    Live,
    Recording { patience: Duration },
}

/// How far the mixing has come.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Place {
    /// Changes with each track and each seek.
    pub take: (u64, u64),
    pub frame: u64,
}

pub(crate) struct Mixer {
    selection: Selection,
    pace: Pace,
    one_piece: bool,
    current: Option<Channel>,
    /// Plays on until `current` is ready to take over.
    outgoing: Option<Channel>,
    leaving: Vec<Channel>,
    /// Falls to zero on pause, and the decks then stand still.
    running: Fade,
    volume: Fade,
    limiter: Limiter,
    tail_blocks: u32,
    has_played: bool,
    /// How long `current` has had nothing to play, and how far it is behind in all.
    gap: Duration,
    owed: Duration,
    pub place: Place,
    pub events: Vec<Event>,
}

impl Mixer {
    /// A mixer that is stopped. With `one_piece`, the composer ends after its first piece.
    pub fn new(programme: Programme, pace: Pace, one_piece: bool) -> Self {
        Self {
            selection: Selection::new(programme),
            pace,
            one_piece,
            current: None,
            outgoing: None,
            leaving: Vec::new(),
            running: Fade::at(1.0),
            volume: Fade::at(1.0),
            limiter: Limiter::new(),
            tail_blocks: 0,
            has_played: false,
            gap: Duration::ZERO,
            owed: Duration::ZERO,
            place: Place::default(),
            events: Vec::new(),
        }
    }

    /// Whether [`Self::mix`] has anything to give. If not, nothing is written, so that what comes next is heard sooner.
    pub fn has_sound(&mut self) -> bool {
        if self.running.is_silent() {
            return self.tail_blocks > 0;
        }
        let is_fading = self.outgoing.is_some() || !self.leaving.is_empty();
        let Some(current) = &mut self.current else { return is_fading || self.tail_blocks > 0 };
        let (has_begun, has_frame) = (current.openings > 0, current.has_frame(self.pace, &mut self.events));
        let is_ready = current.has_ended || (has_frame && !(has_begun && REFILL.contains(&self.gap)));
        is_fading || is_ready || (self.tail_blocks > 0 && !has_begun)
    }

    /// Counts real time against the source, which pays for it in sound.
    pub fn pass_time(&mut self, time: Duration) {
        let Some(current) = self.current.as_mut().filter(|_| !self.running.is_silent()) else { return };
        let is_refilling = current.openings > 0 && REFILL.contains(&self.gap);
        if is_refilling || !current.has_frame(Pace::Live, &mut self.events) {
            self.gap += time;
        }
        self.owed += time;
        if self.owed >= PATIENCE && self.selection.can_fall_back() {
            self.fail(Error::Provider(format!("{} is too slow to play from", self.selection.source_name())));
        }
    }

    /// Replaces `block` with the next [`BLOCK`] frames. A recording's first block is empty and its last ones short.
    pub fn mix(&mut self, block: &mut Vec<Frame>) {
        block.clear();
        block.resize(BLOCK, [0.0; 2]);
        self.tail_blocks = self.tail_blocks.saturating_sub(1);
        let length = if self.running.is_silent() { 0 } else { self.mix_decks(block) };
        if let Pace::Recording { patience } = self.pace {
            block.truncate(length);
            if length < BLOCK {
                self.pass_time(patience.min(PATIENCE));
            }
        }
        self.finish(block);
    }

    pub fn is_stopped(&self) -> bool {
        self.current.is_none()
    }

    pub fn extras(&self) -> Option<Arc<Extras>> {
        Some(self.outgoing.as_ref().or(self.current.as_ref())?.playing.as_ref()?.extras.clone())
    }

    fn mix_decks(&mut self, block: &mut [Frame]) -> usize {
        self.leaving.retain_mut(|channel| {
            self.tail_blocks = TAIL_BLOCKS;
            channel.mix(block, self.pace, &mut Vec::new());
            !channel.fade.is_silent()
        });
        let start = self.mix_outgoing(block);
        let Some(current) = &mut self.current else { return 0 };
        // A fade-in waits for the first sound.
        let is_due = start < BLOCK && (current.openings > 0 || current.has_frame(self.pace, &mut self.events));
        let length = if is_due { current.mix(&mut block[start..], self.pace, &mut self.events) } else { 0 };
        if length > 0 {
            (self.has_played, self.tail_blocks, self.gap) = (true, TAIL_BLOCKS, Duration::ZERO);
            self.owed = self.owed.saturating_sub((Duration::from_secs(length as u64) / RATE).mul_f32(REPAYMENT));
            let frame = current.playing.as_ref().map_or(0, |playing| playing.frame);
            let take = (self.place.take.0, current.openings);
            self.place = Place { take, frame };
            self.selection.bookmark().position = Some(current.position);
        }
        if current.has_ended {
            match current.failure.take().or((!self.has_played).then_some(Error::NothingPlayable)) {
                Some(failure) => self.fail(failure),
                None => self.end(),
            }
        }
        start + length
    }

    /// Plays the music that is being replaced, and returns the frame of `block` at which the new may start.
    fn mix_outgoing(&mut self, block: &mut [Frame]) -> usize {
        let (Some(outgoing), Some(current)) = (&mut self.outgoing, &mut self.current) else { return 0 };
        let is_ready = current.has_frame(self.pace, &mut self.events);
        let waits_for_bar = outgoing.is_composer && current.is_composer;
        if is_ready && waits_for_bar {
            outgoing.ask_for_bar_line();
        }
        outgoing.mix(block, self.pace, &mut Vec::new());
        (self.tail_blocks, self.place.frame) = (TAIL_BLOCKS, outgoing.playing.as_ref().map_or(0, |old| old.frame));
        let start = match outgoing.bar_line {
            _ if outgoing.has_ended => 0,
            Some(frame) if is_ready => frame,
            None if is_ready && !waits_for_bar => {
                current.fade = Fade::rising(CROSSFADE);
                0
            }
            _ => return BLOCK,
        };
        outgoing.fade.go(0.0, CROSSFADE);
        self.leaving.extend(self.outgoing.take());
        start
    }

    fn finish(&mut self, block: &mut Vec<Frame>) {
        for frame in block.iter_mut() {
            let gain = self.running.advance() * self.volume.advance();
            *frame = frame.map(|sample| sample * gain);
        }
        self.limiter.exchange(block);
    }
}
