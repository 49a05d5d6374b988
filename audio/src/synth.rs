//! Performs a composed piece on synthesised instruments in a room.

mod instrument;
mod oscillators;
mod reverb;
mod voice;

use crate::composer::{Note, Piece};
use crate::deck::Sound;
use crate::{Error, Frame, RATE, Track};
use fastrand::Rng;
use reverb::Reverb;
use std::iter::Peekable;
use std::time::Duration;
use voice::Voice;

/// Frames between updates of envelopes and vibrato, and the grid that notes start on: 1.3 ms.
const BLOCK: usize = 64;
const SAMPLE_SECONDS: f32 = 1.0 / RATE as f32;
const BLOCK_SECONDS: f32 = BLOCK as f32 * SAMPLE_SECONDS;
/// ln 1000: a decay rate times this many seconds is a fall of 60 dB.
const SIXTY_DECIBELS: f32 = 6.908;
/// Seconds over which the echo fades after the last note is let go.
const TAIL: f32 = 2.0;

/// In seconds: how far ahead of its bar line a note may come. Giving way that early keeps the next bar unplayed.
const EARLIEST_NOTE: f32 = 0.015;

type Block = [f32; BLOCK];

pub(crate) struct Performance {
    track: Track,
    notes: Peekable<std::vec::IntoIter<Note>>,
    voices: Vec<Voice>,
    reverb: Reverb,
    rng: Rng,
    blocks: u32,
    seconds: f32,
    bar_lines: Vec<f32>,
    has_given_way: bool,
}

impl Performance {
    /// Starts `offset` into the piece, where notes that are still held are struck again.
    pub fn new(mut piece: Piece, offset: Duration) -> Self {
        let seconds = piece.notes.iter().map(|note| note.start + note.length).fold(0.0, f32::max) + TAIL;
        let now = offset.as_secs_f32();
        piece.notes.iter_mut().for_each(|note| note.length -= (now - note.start).max(0.0));
        piece.notes.retain(|note| note.length > 0.0);
        let (artist, duration) = (Some("moodroom".into()), Some(Duration::from_secs_f32(seconds)));
        Self {
            track: Track { artist, duration, ..Track::new("", piece.title) },
            seconds,
            notes: piece.notes.into_iter().peekable(),
            voices: Vec::new(),
            reverb: Reverb::new(piece.room),
            rng: Rng::with_seed(0),
            blocks: (now / BLOCK_SECONDS) as u32,
            bar_lines: piece.bar_lines,
            has_given_way: false,
        }
    }
}

impl Sound for Performance {
    fn track(&self) -> &Track {
        &self.track
    }

    fn read(&mut self, frames: &mut Vec<Frame>) -> Result<Option<u32>, Error> {
        frames.clear();
        let now = self.blocks as f32 * BLOCK_SECONDS;
        if now >= self.seconds {
            return Ok(None);
        }
        self.blocks += 1;
        while let Some(note) = self.notes.next_if(|note| note.start <= now) {
            self.voices.push(Voice::new(&note, &mut self.rng));
        }
        let mut sides = [[0.0; BLOCK]; 2];
        self.voices.retain_mut(|voice| voice.add_to(&mut sides));
        self.reverb.add_echo(&mut sides);
        let fade = ((self.seconds - now) / TAIL).min(1.0);
        frames.extend((0..BLOCK).map(|index| [sides[0][index] * fade, sides[1][index] * fade]));
        Ok(Some(RATE))
    }

    /// Lets go of every note on a bar line, or anywhere after the last.
    fn give_way(&mut self) -> bool {
        let now = self.blocks as f32 * BLOCK_SECONDS;
        let next = self.bar_lines.iter().find(|&&line| line > now - BLOCK_SECONDS);
        if self.has_given_way || next.is_some_and(|&line| line > now + EARLIEST_NOTE) {
            return false;
        }
        self.notes = Vec::new().into_iter().peekable();
        self.voices.iter_mut().for_each(Voice::let_go);
        (self.seconds, self.has_given_way) = (self.seconds.min(now + TAIL), true);
        true
    }
}
