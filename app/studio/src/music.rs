//! The room's music player.

use crate::{Event, NowPlaying, Transport};
use moodroom_audio::{self as audio, Player, Programme, Source, State};
use moodroom_ml::Emotion;

pub(crate) struct Music {
    player: Player,
    /// Once the visitor has worked the player, a new mood no longer starts it.
    was_touched: bool,
    is_mute: bool,
}

impl Music {
    pub fn new(source: Source, volume: f32) -> Self {
        let seed = fastrand::u64(..1_000_000);
        let mut player = Player::new(Programme { source, seed, repeat: true, ..Programme::default() });
        player.set_volume(volume);
        Self { player, was_touched: false, is_mute: false }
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
            match event {
                audio::Event::Track(track) => events.push(Event::Track { title: track.title }),
                audio::Event::Problem(problem) => {
                    self.is_mute |= matches!(problem, audio::Error::NoDevice(_));
                    events.push(Event::notice(problem));
                }
                audio::Event::Finished => {}
            }
        }
    }

    pub fn is_playing(&self) -> bool {
        self.player.state() == State::Playing
    }

    pub fn now_playing(&self) -> NowPlaying {
        NowPlaying { state: self.player.state(), track: self.player.track().cloned(), is_mute: self.is_mute }
    }
}
