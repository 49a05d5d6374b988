//! The room's music player.

use crate::{Event, NowPlaying, Transport};
use moodroom_audio::{self as audio, Player, Programme, Source, State};
use moodroom_ml::Emotion;

pub(crate) struct Music {
    player: Player,
    /// Once the visitor has worked the player, a new mood no longer starts it.
    was_touched: bool,
    lacks_device: bool,
}

impl Music {
    pub fn new(source: Source, volume: f32) -> Self {
        let seed = fastrand::u64(..1_000_000);
        let mut player = Player::new(Programme { source, seed, repeat: true, ..Programme::default() });
        player.set_volume(volume);
        Self { player, was_touched: false, lacks_device: false }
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

    pub fn update(&mut self, events: &mut Vec<Event>) {
        while let Some(event) = self.player.poll() {
            events.extend(self.hear(event));
        }
    }

    fn hear(&mut self, event: audio::Event) -> Option<Event> {
        match event {
            audio::Event::Track(track) => Some(Event::Track { title: track.title }),
            audio::Event::Problem(problem) => {
                self.lacks_device |= matches!(problem, audio::Error::NoDevice(_) | audio::Error::DeviceLost);
                Some(Event::notice(problem))
            }
            audio::Event::DeviceFound => {
                self.lacks_device = false;
                Some(Event::notice("found a sound device"))
            }
            audio::Event::Finished => None,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.player.state() == State::Playing
    }

    pub fn now_playing(&self) -> NowPlaying {
        NowPlaying { state: self.player.state(), track: self.player.track().cloned(), lacks_device: self.lacks_device }
    }
}

#[test]
fn the_player_lacks_a_device_only_until_one_is_found() {
    let mut music = Music::new(Source::Composer, 0.0);
    for problem in [audio::Error::NoDevice(String::new()), audio::Error::DeviceLost] {
        music.hear(audio::Event::Problem(problem));
        assert!(music.now_playing().lacks_device);
        music.hear(audio::Event::DeviceFound);
        assert!(!music.now_playing().lacks_device);
    }
}
