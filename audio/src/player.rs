//! The player as a frame loop sees it: commands in, events out, and no waiting.

use crate::mixer::{Command, Mixer, Pace};
use crate::speaker::{LEAD, Speaker};
use crate::{Error, Mood, Programme, Source, Track};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

/// How often the mixer's thread tops up the sound device.
const TICK: Duration = Duration::from_millis(10);
/// The longest that dropping a player waits for the sound to die away.
const MAX_FAREWELL: Duration = Duration::from_secs(1);

/// Something that happened while playing.
#[derive(Debug)]
pub enum Event {
    /// A track began.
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
    commands: Option<Sender<Command>>,
    /// Each comes with the count of commands obeyed before it, which shows one that a command has overtaken.
    events: Receiver<(Event, u64)>,
    sent: u64,
    /// The count at the last command that started a track.
    started: u64,
    state: State,
    track: Option<Track>,
    mood: Mood,
    volume: f32,
}

impl Player {
    /// A player that is stopped, at full volume.
    pub fn new(programme: Programme) -> Self {
        let ((commands, orders), (reports, events)) = (channel(), channel());
        let mood = programme.mood;
        std::thread::spawn(move || work(Mixer::new(programme, Pace::Live, false), &orders, &reports));
        Self {
            commands: Some(commands),
            events,
            sent: 0,
            started: 0,
            state: State::Stopped,
            track: None,
            mood,
            volume: 1.0,
        }
    }

    /// Starts, or carries on after a pause.
    pub fn play(&mut self) {
        self.start(Command::Play);
    }

    /// Falls silent and keeps the place.
    pub fn pause(&mut self) {
        if self.state == State::Playing {
            self.state = State::Paused;
            self.send(Command::Pause);
        }
    }

    /// Falls silent and goes back to the start of the track.
    pub fn stop(&mut self) {
        (self.state, self.track) = (State::Stopped, None);
        self.send(Command::Stop);
    }

    /// Plays the next track.
    pub fn next_track(&mut self) {
        self.start(Command::Next);
    }

    /// Plays the track before, or the first again.
    pub fn previous_track(&mut self) {
        self.start(Command::Previous);
    }

    /// Sets the volume, from 0 to 1 on a scale that is even to the ear.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = if volume.is_nan() { self.volume } else { volume.clamp(0.0, 1.0) };
        self.send(Command::Volume(self.volume));
    }

    /// Crossfades to music for `mood`, if it is a new one. A player that is paused or stopped stays so.
    pub fn set_mood(&mut self, mood: Mood) {
        self.mood = mood;
        self.send(Command::Mood(mood));
    }

    /// Crossfades to another source. A player that is paused or stopped stays so.
    pub fn set_source(&mut self, source: Source) {
        self.send(Command::Source(source));
    }

    /// The next event, if there is one. Call it each frame until it gives `None`.
    pub fn poll(&mut self) -> Option<Event> {
        self.wait(Duration::ZERO)
    }

    /// The next event, waiting at most `timeout` for it.
    pub fn wait(&mut self, timeout: Duration) -> Option<Event> {
        loop {
            match self.events.recv_timeout(timeout).ok()? {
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

    /// The mood last asked for.
    pub fn mood(&self) -> Mood {
        self.mood
    }

    /// The volume, from 0 to 1.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    fn start(&mut self, command: Command) {
        self.send(command);
        (self.state, self.started) = (State::Playing, self.sent);
    }

    fn send(&mut self, command: Command) {
        self.sent += u64::from(self.commands.as_ref().is_some_and(|commands| commands.send(command).is_ok()));
    }
}

/// Lets the sound fade and the device play what it holds, so that quitting makes no click.
impl Drop for Player {
    fn drop(&mut self) {
        self.commands = None;
        let deadline = Instant::now() + MAX_FAREWELL;
        while self.events.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok() {}
    }
}

/// The mixer's thread.
fn work(mut mixer: Mixer, commands: &Receiver<Command>, events: &Sender<(Event, u64)>) {
    let (mut speaker, mut block, mut obeyed) = (Speaker::new(), Vec::new(), 0);
    let mut top_up = |speaker: &mut Speaker, mixer: &mut Mixer| {
        while speaker.is_hungry() {
            mixer.mix(&mut block);
            speaker.write(&block);
        }
    };
    loop {
        mixer.events.extend(speaker.tend());
        top_up(&mut speaker, &mut mixer);
        mixer.events.drain(..).for_each(|event| drop(events.send((event, obeyed))));
        match commands.recv_timeout(TICK) {
            Ok(first) => std::iter::once(first).chain(commands.try_iter()).for_each(|command| {
                mixer.obey(command);
                obeyed += 1;
            }),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    mixer.obey(Command::Stop);
    let drained_at = Instant::now() + 3 * LEAD;
    while speaker.is_audible() && Instant::now() < drained_at {
        top_up(&mut speaker, &mut mixer);
        std::thread::sleep(TICK);
    }
}
