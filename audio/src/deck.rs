//! A run of tracks, decoded or composed ahead on a thread of its own, so that a slow source holds up nothing else.

use crate::playlist::{Playlist, Sound};
use crate::resampler::Resampler;
use crate::{Error, Frame, Mood, RATE};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SendError, SyncSender, sync_channel};

/// The least frames in one message, and the messages that a deck gets ahead by: about 0.7 s in all.
const BATCH: usize = 2048;
const BATCHES_AHEAD: usize = 16;

/// What comes off a deck, in the order it is heard. The channel closes when the run ends.
pub(crate) enum Cue {
    Track { track: crate::Track, position: i64 },
    Audio(Vec<Frame>),
    Problem(Error),
}

/// Where a run starts and how far it goes.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub mood: Mood,
    pub position: i64,
    /// Look backwards for the first track that plays, as "previous" must.
    pub backwards: bool,
    pub one_track: bool,
}

/// Starts a run. Dropping the receiver ends it.
pub(crate) fn start(playlist: Arc<Playlist>, run: Run) -> Receiver<Cue> {
    let (cues, receiver) = sync_channel(BATCHES_AHEAD);
    std::thread::spawn(move || {
        let deck = Deck { cues, resampler: Resampler::new(RATE, RATE), batch: Vec::new() };
        // An error only says that nobody is listening any more.
        let _ = deck.play(&playlist, run);
    });
    receiver
}

struct Deck {
    cues: SyncSender<Cue>,
    /// Kept from one track to the next while the rate stays, so that gapless albums join without a mark.
    resampler: Resampler,
    batch: Vec<Frame>,
}

type Sent<T = ()> = Result<T, SendError<Cue>>;

impl Deck {
    fn play(mut self, playlist: &Playlist, run: Run) -> Sent {
        let count = match playlist.count(|problem| drop(self.cues.send(Cue::Problem(problem)))) {
            Ok(count) => count.unwrap_or(i64::MAX as usize),
            Err(problem) => return self.cues.send(Cue::Problem(problem)),
        };
        let Run { mut position, mut backwards, .. } = run;
        let mut failures = 0;
        while playlist.wraps() || position < count as i64 {
            let sounded = match playlist.open(run.mood, position) {
                Ok(mut sound) => self.play_track(&mut *sound, position)?,
                Err(problem) => self.cues.send(Cue::Problem(problem)).map(|()| false)?,
            };
            failures = if sounded { 0 } else { failures + 1 };
            if failures >= count || (sounded && run.one_track) {
                break;
            }
            if backwards && (sounded || (position == 0 && !playlist.wraps())) {
                (backwards, failures) = (false, 0);
            }
            position += if backwards { -1 } else { 1 };
        }
        self.change_rate(RATE);
        self.send_batch()
    }

    /// Returns whether the track made any sound.
    fn play_track(&mut self, sound: &mut dyn Sound, position: i64) -> Sent<bool> {
        let (mut frames, mut announced) = (Vec::new(), None);
        loop {
            let rate = match sound.read(&mut frames) {
                Ok(Some(rate)) => rate,
                Ok(None) => return Ok(announced.is_some()),
                Err(problem) => return self.cues.send(Cue::Problem(problem)).map(|()| announced.is_some()),
            };
            if rate != self.resampler.input_rate() {
                self.change_rate(rate);
            }
            if announced.as_ref() != Some(sound.track()) {
                announced = Some(sound.track().clone());
                self.send_batch()?;
                self.cues.send(Cue::Track { track: sound.track().clone(), position })?;
            }
            self.resampler.push(&frames, &mut self.batch);
            if self.batch.len() >= BATCH {
                self.send_batch()?;
            }
        }
    }

    fn change_rate(&mut self, rate: u32) {
        std::mem::replace(&mut self.resampler, Resampler::new(rate, RATE)).finish(&mut self.batch);
    }

    fn send_batch(&mut self) -> Sent {
        if self.batch.is_empty() { Ok(()) } else { self.cues.send(Cue::Audio(std::mem::take(&mut self.batch))) }
    }
}
