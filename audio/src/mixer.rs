//! Obeys the player's commands and mixes the decks, for the sound device and for recordings alike.

use crate::deck::{self, Cue, Run};
use crate::gain::{Bridge, Fade, Limiter};
use crate::playlist::Playlist;
use crate::{Error, Event, Frame, Mood, Programme, Source};
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};

/// Frames mixed at a time: 5 ms.
pub(crate) const BLOCK: usize = 240;
/// In seconds: the fade that hides a pause, stop or skip, and the crossfade between moods.
const QUICK_FADE: f32 = 0.03;
const CROSSFADE: f32 = 2.5;

#[derive(Debug)]
pub(crate) enum Command {
    Play,
    Pause,
    Stop,
    Next,
    Previous,
    Volume(f32),
    Mood(Mood),
    Source(Source),
}

/// Whether the mixer waits for a deck that has nothing ready.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    Live,
    Recording,
}

/// A deck as the mixer hears it.
struct Channel {
    cues: Receiver<Cue>,
    frames: std::vec::IntoIter<Frame>,
    fade: Fade,
    bridge: Bridge,
    has_ended: bool,
}

impl Channel {
    fn next_frame(&mut self, pace: Pace, mut heard: impl FnMut(Cue)) -> Option<Frame> {
        loop {
            if let Some(frame) = self.frames.next() {
                return Some(frame);
            }
            let cue = match pace {
                Pace::Live => self.cues.try_recv(),
                Pace::Recording => self.cues.recv().map_err(|_| TryRecvError::Disconnected),
            };
            match cue {
                Ok(Cue::Audio(frames)) => self.frames = frames.into_iter(),
                Ok(cue) => heard(cue),
                Err(reason) => {
                    self.has_ended = reason == TryRecvError::Disconnected;
                    return None;
                }
            }
        }
    }

    /// Adds the next frames to `block`, and returns how many the deck had.
    fn mix(&mut self, block: &mut [Frame], pace: Pace, mut heard: impl FnMut(Cue)) -> usize {
        let mut count = 0;
        for (index, mixed) in block.iter_mut().enumerate() {
            let frame = if count == index { self.next_frame(pace, &mut heard) } else { None };
            count += usize::from(frame.is_some());
            let level = self.fade.advance();
            // Equal power, since the two sides of a crossfade are unrelated.
            let gain = if level == 1.0 { 1.0 } else { (level * FRAC_PI_2).sin() };
            let [left, right] = self.bridge.pass(frame);
            *mixed = [mixed[0] + left * gain, mixed[1] + right * gain];
        }
        count
    }
}

pub(crate) struct Mixer {
    playlist: Arc<Playlist>,
    pace: Pace,
    one_track: bool,
    mood: Mood,
    /// The track playing, or about to, in each mood's order. `None` for a mood not yet heard.
    positions: [Option<i64>; Mood::ALL.len()],
    current: Option<Channel>,
    leaving: Vec<Channel>,
    /// Falls to zero on pause, and the decks then stand still.
    running: Fade,
    volume: Fade,
    limiter: Limiter,
    has_played: bool,
    pub events: Vec<Event>,
}

impl Mixer {
    /// A mixer that is stopped. With `one_track`, the list ends after its first track.
    pub fn new(programme: Programme, pace: Pace, one_track: bool) -> Self {
        Self {
            mood: programme.mood,
            playlist: Arc::new(Playlist::new(programme)),
            pace,
            one_track,
            positions: Default::default(),
            current: None,
            leaving: Vec::new(),
            running: Fade::at(1.0),
            volume: Fade::at(1.0),
            limiter: Limiter::new(),
            has_played: false,
            events: Vec::new(),
        }
    }

    pub fn obey(&mut self, command: Command) {
        let position = self.positions[self.mood as usize];
        match command {
            Command::Play if self.current.is_some() => self.running.go(1.0, QUICK_FADE),
            Command::Play => self.skip_to(position.unwrap_or(0), false),
            Command::Pause => self.running.go(0.0, QUICK_FADE),
            Command::Stop => self.let_go(QUICK_FADE),
            Command::Next => self.skip_to(position.map_or(0, |position| position + 1), false),
            Command::Previous => {
                let before = position.unwrap_or(0) - 1;
                self.skip_to(if self.playlist.wraps() { before } else { before.max(0) }, true);
            }
            // Squared, so that the control feels even to the ear.
            Command::Volume(volume) => self.volume.go(volume * volume, QUICK_FADE),
            Command::Mood(mood) if mood == self.mood || self.playlist.is_one_track() => {
                (self.mood, self.positions[mood as usize]) = (mood, position);
            }
            Command::Mood(mood) => {
                self.mood = mood;
                self.cross_over();
            }
            Command::Source(source) => {
                self.playlist = Arc::new(Playlist::new(Programme { source, ..self.playlist.programme().clone() }));
                (self.positions, self.has_played) = (Default::default(), false);
                self.cross_over();
            }
        }
    }

    /// Replaces `block` with the next [`BLOCK`] frames. A recording's first block is empty and its last ones short.
    pub fn mix(&mut self, block: &mut Vec<Frame>) {
        block.clear();
        block.resize(BLOCK, [0.0; 2]);
        let length = if self.running.is_silent() { 0 } else { self.mix_decks(block) };
        if self.pace == Pace::Recording {
            block.truncate(length);
        }
        self.finish(block);
    }

    pub fn is_stopped(&self) -> bool {
        self.current.is_none()
    }

    fn mix_decks(&mut self, block: &mut [Frame]) -> usize {
        self.leaving.retain_mut(|channel| {
            channel.mix(block, self.pace, drop);
            !channel.fade.is_silent()
        });
        let Some(current) = &mut self.current else { return 0 };
        let length = current.mix(block, self.pace, |cue| match cue {
            Cue::Track { track, position } => {
                (self.positions[self.mood as usize], self.has_played) = (Some(position), true);
                self.events.push(Event::Track(track));
            }
            Cue::Problem(problem) => self.events.push(Event::Problem(problem)),
            Cue::Audio(_) => {}
        });
        if current.has_ended {
            self.let_go(QUICK_FADE);
            self.positions[self.mood as usize] = None;
            if !self.has_played {
                self.events.push(Event::Problem(Error::NothingPlayable));
            }
            self.events.push(Event::Finished);
        }
        length
    }

    fn finish(&mut self, block: &mut Vec<Frame>) {
        for frame in block.iter_mut() {
            let gain = self.running.advance() * self.volume.advance();
            *frame = frame.map(|sample| sample * gain);
        }
        self.limiter.exchange(block);
    }

    fn skip_to(&mut self, position: i64, backwards: bool) {
        self.start(position, backwards, QUICK_FADE);
        self.running.go(1.0, QUICK_FADE);
    }

    /// Moves to the mood's next track, so that coming back to a mood does not bring the same opening again.
    fn cross_over(&mut self) {
        if self.current.is_some() {
            let programme = self.playlist.programme();
            let is_endless = programme.repeat || programme.source == Source::Composer;
            let next = self.positions[self.mood as usize].filter(|_| is_endless).map_or(0, |position| position + 1);
            self.start(next, false, CROSSFADE);
        }
    }

    fn start(&mut self, position: i64, backwards: bool, fade_seconds: f32) {
        self.let_go(fade_seconds);
        self.positions[self.mood as usize] = Some(position);
        let cues =
            deck::start(self.playlist.clone(), Run { mood: self.mood, position, backwards, one_track: self.one_track });
        let mut fade = Fade::at(0.0);
        fade.go(1.0, if self.has_played || !self.leaving.is_empty() { fade_seconds } else { 0.0 });
        self.current =
            Some(Channel { cues, frames: Default::default(), fade, bridge: Bridge::default(), has_ended: false });
    }

    /// Fades out everything that sounds.
    fn let_go(&mut self, seconds: f32) {
        self.leaving.extend(self.current.take());
        self.leaving.iter_mut().for_each(|channel| channel.fade.go(0.0, seconds));
        self.leaving.retain(|channel| !channel.fade.is_silent() && !self.running.is_silent());
    }
}

#[cfg(test)]
mod tests;
