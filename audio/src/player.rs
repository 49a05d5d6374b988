//! The player as a frame loop sees it: commands in, events out, and no waiting.

use crate::engine::Engine;
use crate::mixer::Command;
use crate::{Error, Mood, Programme, Query, Source, Track};
use std::sync::Arc;
use std::time::Duration;

/// Something that happened while playing.
#[derive(Debug)]
pub enum Event {
    /// A track began, or its title changed, as a station's does.
    Track(Track),
    /// Something went wrong, and the player carried on as well as it could.
    Problem(Error),
    /// There is a sound device again, after [`Error::NoDevice`] or [`Error::DeviceLost`].
    DeviceFound,
    /// The list ran out, and the player has stopped.
    Finished,
}

/// What a player is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Silent; playing starts the track from its beginning.
    Stopped,
    /// Playing, aloud if there is a sound device.
    Playing,
    /// Silent; playing carries on from the same place.
    Paused,
}

/// Plays music through the default sound device. Only [`Player::wait`] and dropping it ever block.
///
/// With no device it reports [`Error::NoDevice`] once, runs silently in real time, and keeps looking for one.
pub struct Player {
    engine: Engine,
    /// The count of commands at the last one that started a track.
    started: u64,
    state: State,
    track: Option<Track>,
    mood: Mood,
    volume: f32,
}

impl Player {
    /// A player that is stopped, at full volume.
    pub fn new(programme: Programme) -> Self {
        let mood = programme.mood;
        Self { engine: Engine::new(programme), started: 0, state: State::Stopped, track: None, mood, volume: 1.0 }
    }

    /// Starts, or carries on after a pause.
    pub fn play(&mut self) {
        if self.state == State::Stopped {
            self.start(Command::Play);
        } else {
            self.engine.send(Command::Play);
            (self.state, self.started) = (State::Playing, self.engine.sent);
        }
    }

    /// Falls silent and keeps the place.
    pub fn pause(&mut self) {
        if self.state == State::Playing {
            self.state = State::Paused;
            self.engine.send(Command::Pause);
        }
    }

    /// Falls silent and goes back to the start of the track.
    pub fn stop(&mut self) {
        (self.state, self.track) = (State::Stopped, None);
        self.engine.send(Command::Stop);
    }

    /// Plays the next track.
    pub fn next_track(&mut self) {
        self.start(Command::Next);
    }

    /// Plays the track before, or the first again.
    pub fn previous_track(&mut self) {
        self.start(Command::Previous);
    }

    /// Plays a search, a playlist or a mood's list from its track number `first`, counted from 0. The next new mood
    /// leaves it.
    pub fn choose(&mut self, query: Query, first: usize) {
        if let Query::Mood(mood) = query {
            self.mood = mood;
        }
        self.start(Command::Choose(query, first));
    }

    /// Goes to a time in the track, and stays paused if it is. A live stream has no length, and does not seek.
    pub fn seek(&mut self, time: Duration) {
        if let Some(length) = self.track.as_ref().and_then(|track| track.duration) {
            self.engine.jump(Command::Seek(time.min(length)), time.min(length));
        }
    }

    /// Makes the music come from a place in the listener's view space: in metres, with x right, y up and -z ahead.
    /// `None` is plain stereo. It may be set every frame.
    pub fn set_speaker(&mut self, place: Option<[f32; 3]>) {
        self.engine.set_speaker(place);
    }

    /// Sets the volume, from 0 to 1 on a scale that is even to the ear.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = if volume.is_nan() { self.volume } else { volume.clamp(0.0, 1.0) };
        self.engine.send(Command::Volume(self.volume));
    }

    /// Moves to music for `mood`, if it is a new one: the composer on a bar line, and tracks by a crossfade as soon
    /// as the new one is ready. A player that is paused or stopped stays so.
    pub fn set_mood(&mut self, mood: Mood) {
        self.mood = mood;
        self.engine.send(Command::Mood(mood));
    }

    /// Crossfades to another source. A player that is paused or stopped stays so.
    pub fn set_source(&mut self, source: Source) {
        self.engine.send(Command::Source(source));
    }

    /// The next event, if there is one. Call it each frame until it gives `None`.
    pub fn poll(&mut self) -> Option<Event> {
        self.wait(Duration::ZERO)
    }

    /// The next event, waiting at most `timeout` for it.
    pub fn wait(&mut self, timeout: Duration) -> Option<Event> {
        if let Some(track) = self.track.as_mut().filter(|track| track.duration.is_none()) {
            track.duration = self.engine.extras().and_then(|extras| extras.duration.get().copied());
        }
        loop {
            match self.engine.events.recv_timeout(timeout).ok()? {
                (Event::Track(_), _) if self.state == State::Stopped => {}
                (Event::Finished, obeyed) if obeyed < self.started => {}
                (event, _) => {
                    match &event {
                        Event::Track(track) => self.track = Some(track.clone()),
                        Event::Finished => (self.state, self.track) = (State::Stopped, None),
                        Event::Problem(_) | Event::DeviceFound => {}
                    }
                    return Some(event);
                }
            }
        }
    }

    /// What the player is doing.
    pub fn state(&self) -> State {
        self.state
    }

    /// The track of the last [`Event::Track`], unless the player has stopped since.
    pub fn track(&self) -> Option<&Track> {
        self.track.as_ref()
    }

    /// How much of the track has been heard.
    pub fn position(&self) -> Duration {
        if self.state == State::Stopped { Duration::ZERO } else { self.engine.position() }
    }

    /// The track's picture, still encoded. It may arrive some time after [`Event::Track`].
    pub fn cover(&self) -> Option<Arc<[u8]>> {
        self.track.as_ref().and_then(|_| self.engine.extras()?.cover.get().cloned())
    }

    /// The mood last asked for.
    pub fn mood(&self) -> Mood {
        self.mood
    }

    /// The volume, from 0 to 1.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    fn start(&mut self, command: Command) {
        self.engine.jump(command, Duration::ZERO);
        (self.state, self.started) = (State::Playing, self.engine.sent);
    }
}

/// Lets the sound fade and the device play what it holds, so that quitting makes no click.
impl Drop for Player {
    fn drop(&mut self) {
        self.engine.finish();
    }
}
