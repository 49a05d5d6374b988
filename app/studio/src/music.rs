//! The room's music player.

use crate::{Event, NowPlaying, Transport, notices::Notices};
use moodroom_audio::{self as audio, Error, Player, Programme, Source, State};
use moodroom_ml::Emotion;
use std::collections::HashSet;

pub(crate) struct Music {
    player: Player,
    /// Once the visitor has worked the player, a new mood no longer starts it.
    was_touched: bool,
    /// What was said of the sound device, while there is none.
    device_problem: Option<String>,
    /// Each is told once, however often the list comes round.
    track_problems: HashSet<String>,
}

impl Music {
    pub fn new(source: Source, volume: f32) -> Self {
        let seed = fastrand::u64(..1_000_000);
        let mut player = Player::new(Programme { source, seed, repeat: true, ..Programme::default() });
        player.set_volume(volume);
        Self { player, was_touched: false, device_problem: None, track_problems: HashSet::new() }
    }

    pub fn answer(&mut self, emotion: Emotion) {
        self.player.set_mood(emotion.name().parse().unwrap_or_default());
        if !self.was_touched && !self.is_playing() {
            self.player.play();
        }
    }

    pub fn press(&mut self, button: Transport) {
        self.was_touched = true;
        match button {
            Transport::PlayOrPause if self.is_playing() => self.player.pause(),
            Transport::PlayOrPause => self.player.play(),
            Transport::Stop => self.player.stop(),
            Transport::Next => self.player.next_track(),
            Transport::Previous => self.player.previous_track(),
        }
    }

    pub fn update(&mut self, notices: &mut Notices, events: &mut Vec<Event>) {
        while let Some(event) = self.player.poll() {
            events.extend(self.hear(event, notices));
        }
    }

    fn hear(&mut self, event: audio::Event, notices: &mut Notices) -> Option<Event> {
        match event {
            audio::Event::Track(track) => Some(Event::Track { title: track.title }),
            audio::Event::Problem(problem @ (Error::NoDevice(_) | Error::DeviceLost)) => {
                Some(Event::notice(self.device_problem.insert(problem.to_string())))
            }
            audio::Event::Problem(problem @ (Error::Open { .. } | Error::Decode { .. })) => {
                self.track_problems.insert(problem.to_string()).then(|| Event::notice(problem))
            }
            audio::Event::Problem(problem) => Some(Event::notice(problem)),
            audio::Event::DeviceFound => {
                notices.remove(&self.device_problem.take()?);
                Some(Event::notice("found a sound device"))
            }
            audio::Event::Finished => None,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.player.state() == State::Playing
    }

    pub fn now_playing(&self) -> NowPlaying {
        NowPlaying {
            state: self.player.state(),
            track: self.player.track().cloned(),
            lacks_device: self.device_problem.is_some(),
        }
    }
}

#[test]
fn a_missing_device_is_shown_only_until_one_is_found() {
    let (mut music, mut notices) = (Music::new(Source::Composer, 0.0), Notices::default());
    for problem in [Error::NoDevice(String::new()), Error::DeviceLost] {
        notices.add(&problem.to_string());
        music.hear(audio::Event::Problem(problem), &mut notices);
        assert!(music.now_playing().lacks_device);
        music.hear(audio::Event::DeviceFound, &mut notices);
        assert!(!music.now_playing().lacks_device && notices.texts().is_empty());
    }
}

#[test]
fn a_broken_track_is_told_of_once() {
    let mut music = Music::new(Source::Composer, 0.0);
    let is_told = |name: &str| {
        let problem = Error::Decode { name: name.into(), cause: String::new() };
        music.hear(audio::Event::Problem(problem), &mut Notices::default()).is_some()
    };
    assert_eq!(["a.mp3", "b.mp3", "a.mp3"].map(is_told), [true, true, false]);
}
