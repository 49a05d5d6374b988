//! A video's sound, and the clock that its pictures follow.

use crate::deck::Sound;
use crate::decoder::mended;
use crate::engine::Engine;
use crate::mixer::Command;
use crate::{Error, Frame, Programme, RATE, Track};
use std::io::Read;
use std::time::Duration;

/// Bytes in a frame, and the frames read at a time.
const FRAME_BYTES: usize = size_of::<Frame>();
const CHUNK: usize = 1024;

/// Plays raw samples beside the music, and says how far they have been heard. Nothing here waits.
///
/// With no sound device it runs silently in real time, so it is still a clock.
pub struct Soundtrack {
    engine: Engine,
}

impl Soundtrack {
    /// A soundtrack with nothing to play, at full volume.
    pub fn new() -> Self {
        Self { engine: Engine::new(Programme::default()) }
    }

    /// Plays `samples`, whose first is at `time`, in place of any before. They are stereo little-endian `f32` at
    /// [`RATE`], and are read on another thread. A paused soundtrack stays so.
    pub fn start(&mut self, samples: impl Read + Send + 'static, time: Duration) {
        // Nobody asks for them.
        self.engine.events.try_iter().for_each(drop);
        let sound = Samples { samples, bytes: Vec::new(), track: Track::new("", "") };
        self.engine.jump(Command::Sound(Box::new(sound), time), time);
    }

    /// Falls silent and keeps the place.
    pub fn pause(&mut self) {
        self.engine.send(Command::Pause);
    }

    /// Carries on after a pause.
    pub fn resume(&mut self) {
        self.engine.send(Command::Resume);
    }

    /// Falls silent and drops the samples.
    pub fn stop(&mut self) {
        self.engine.send(Command::Stop);
    }

    /// As [`Player::set_volume`](crate::Player::set_volume).
    pub fn set_volume(&mut self, volume: f32) {
        if !volume.is_nan() {
            self.engine.send(Command::Volume(volume.clamp(0.0, 1.0)));
        }
    }

    /// As [`Player::set_speaker`](crate::Player::set_speaker).
    pub fn set_speaker(&mut self, place: Option<[f32; 3]>) {
        self.engine.set_speaker(place);
    }

    /// The time of the sample that is leaving the loudspeaker. It stands still while none is.
    pub fn position(&self) -> Duration {
        self.engine.position()
    }

    /// Whether the last sample has been heard.
    pub fn has_ended(&self) -> bool {
        self.engine.is_over()
    }
}

impl Default for Soundtrack {
    fn default() -> Self {
        Self::new()
    }
}

struct Samples<R> {
    samples: R,
    bytes: Vec<u8>,
    track: Track,
}

impl<R: Read + Send> Sound for Samples<R> {
    fn track(&self) -> &Track {
        &self.track
    }

    fn read(&mut self, frames: &mut Vec<Frame>) -> Result<Option<u32>, Error> {
        self.bytes.clear();
        // A broken pipe is the end of the sound; whoever feeds it knows why.
        let _ = self.samples.by_ref().take((CHUNK * FRAME_BYTES) as u64).read_to_end(&mut self.bytes);
        let pairs = self.bytes.as_chunks::<4>().0.as_chunks::<2>().0;
        frames.clear();
        frames.extend(pairs.iter().map(|pair| pair.map(|bytes| mended(f32::from_le_bytes(bytes)))));
        Ok((!frames.is_empty()).then_some(RATE))
    }
}
