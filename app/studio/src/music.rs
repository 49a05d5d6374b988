//! The room's music player, and its browser.

mod browser;
mod catalogue;
mod cover;
mod links;
mod source;

pub use self::{
    browser::{Browse, Listing, Shelf},
    cover::Cover,
    source::{Logins, MusicSource},
};

use crate::{Event, Options, notices::Notices};
use browser::Browser;
use cover::Sleeve;
use glam::Vec3;
use moodroom_audio::{self as audio, Error, Player, Programme, Query, State, Track};
use moodroom_ml::Emotion;
use std::{collections::HashSet, path::Path, time::Duration};

/// Of the volume's whole range, in percent.
const VOLUME_STEP: u8 = 10;
/// Files with these extensions, and folders, are music when they are dropped on the studio.
const EXTENSIONS: [&str; 15] =
    ["aac", "aif", "aiff", "caf", "flac", "m3u", "m3u8", "m4a", "m4b", "mp3", "oga", "ogg", "opus", "pls", "wav"];

/// A control of the music player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Transport {
    /// Pauses what is playing, or else plays.
    PlayOrPause,
    /// Stops.
    Stop,
    /// Skips ahead.
    Next,
    /// Goes back a track.
    Previous,
    /// Goes to a place in the track.
    Seek(Duration),
    /// Sets the volume, in percent.
    Volume(u8),
    /// Turns the volume up a step.
    Louder,
    /// Turns it down a step.
    Quieter,
}

/// The music player's face.
#[derive(Clone, Debug, PartialEq)]
pub struct NowPlaying {
    /// Whether it plays.
    pub state: State,
    /// What it plays.
    pub track: Option<Track>,
    /// How much of that has been heard, in whole seconds.
    pub position: Duration,
    /// The track's picture.
    pub cover: Option<Cover>,
    /// In percent.
    pub volume: u8,
    /// Whether it has no sound device at present.
    pub lacks_device: bool,
    /// The browser, while it is open.
    pub shelf: Option<Shelf>,
}

pub(crate) struct Music {
    player: Player,
    browser: Browser,
    sleeve: Sleeve,
    /// Once the visitor has worked the player, a new mood no longer starts it.
    was_touched: bool,
    /// While it is hushed: whether it plays afterwards.
    resumes: Option<bool>,
    /// What was said of the sound device, while there is none.
    device_problem: Option<String>,
    /// Each is told once, however often the list comes round.
    track_problems: HashSet<String>,
}

impl Music {
    pub fn new(options: &Options) -> Self {
        let browser = Browser::new(options.sources.clone(), options.home.clone());
        let (source, seed) = (browser.source().source().clone(), fastrand::u64(..1_000_000));
        let mut player = Player::new(Programme { source, seed, repeat: true, fall_back: true, ..Programme::default() });
        player.set_volume(options.volume);
        let (sleeve, track_problems) = Default::default();
        Self { player, browser, sleeve, was_touched: false, resumes: None, device_problem: None, track_problems }
    }

    pub fn answer(&mut self, emotion: Emotion) {
        let mood = emotion.name().parse().unwrap_or_default();
        if mood != self.player.mood() {
            self.browser.change_mood();
        }
        self.player.set_mood(mood);
        if !self.was_touched && !self.is_playing() {
            match &mut self.resumes {
                Some(resumes) => *resumes = true,
                None => self.player.play(),
            }
        }
    }

    pub fn hush(&mut self, is_hushed: bool) {
        if is_hushed {
            self.resumes = self.resumes.or(Some(self.is_playing()));
            self.player.pause();
        } else if self.resumes.take() == Some(true) {
            self.player.play();
        }
    }

    pub fn press(&mut self, control: Transport) {
        match control {
            Transport::PlayOrPause if self.is_playing() => self.player.pause(),
            Transport::PlayOrPause => self.player.play(),
            Transport::Stop => self.player.stop(),
            Transport::Next => self.player.next_track(),
            Transport::Previous => self.player.previous_track(),
            Transport::Seek(position) => return self.player.seek(position),
            Transport::Volume(percent) => return self.player.set_volume(f32::from(percent) / 100.0),
            Transport::Louder => return self.press(Transport::Volume(self.volume() + VOLUME_STEP)),
            Transport::Quieter => return self.press(Transport::Volume(self.volume().saturating_sub(VOLUME_STEP))),
        }
        self.was_touched = true;
    }

    pub fn browse(&mut self, choice: &Browse, events: &mut Vec<Event>) {
        match choice {
            Browse::Source(index) => self.play_source(*index),
            Browse::AddSource(text) => _ = self.open(Path::new(text.trim()), events),
            Browse::Search(words) => self.browser.search_for(words),
            Browse::Playlist(id) => self.choose(Query::Playlist(id.clone()), 0),
            Browse::Track(index) => self.choose(self.browser.query(), *index),
        }
    }

    /// Whether a file that was dropped on the studio is music.
    pub fn plays(file: &Path) -> bool {
        file.is_dir()
            || file.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
    }

    /// Says whether the source can be used.
    pub fn open(&mut self, source: &Path, events: &mut Vec<Event>) -> bool {
        let index = self.browser.add(source).map_err(|problem| events.push(Event::notice(problem)));
        index.map(|index| self.play_source(index)).is_ok()
    }

    fn play_source(&mut self, index: usize) {
        self.browser.choose(index);
        self.track_problems.clear();
        self.player.set_source(self.browser.source().source().clone());
        self.player.play();
    }

    fn choose(&mut self, query: Query, first: usize) {
        self.browser.playlist = if let Query::Playlist(id) = &query { Some(id.clone()) } else { None };
        self.track_problems.clear();
        self.player.choose(query, first);
    }

    /// `speaker` is in the listener's view space. With none, the sound is plain stereo.
    pub fn update(&mut self, speaker: Option<Vec3>, is_browsing: bool, notices: &mut Notices, events: &mut Vec<Event>) {
        self.player.set_speaker(speaker.map(Vec3::into));
        while let Some(event) = self.player.poll() {
            events.extend(self.hear(event, notices));
        }
        self.sleeve.follow(self.player.cover());
        events.extend(self.browser.update(is_browsing, self.player.mood()));
    }

    fn hear(&mut self, event: audio::Event, notices: &mut Notices) -> Option<Event> {
        match event {
            audio::Event::Track(track) => Some(Event::Track { title: track.title }),
            audio::Event::Problem(problem @ (Error::NoDevice(_) | Error::DeviceLost)) => {
                Some(Event::notice(self.device_problem.insert(problem.to_string())))
            }
            audio::Event::Problem(
                problem @ (Error::Open { .. } | Error::Decode { .. } | Error::Unavailable { .. }),
            ) => self.track_problems.insert(problem.to_string()).then(|| Event::notice(problem)),
            audio::Event::Problem(problem) => {
                self.browser.playlist = None;
                Some(Event::notice(problem))
            }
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

    fn volume(&self) -> u8 {
        (self.player.volume() * 100.0).round() as u8
    }

    pub fn now_playing(&self, is_browsing: bool) -> NowPlaying {
        NowPlaying {
            state: self.player.state(),
            track: self.player.track().cloned(),
            position: Duration::from_secs(self.player.position().as_secs()),
            cover: self.sleeve.cover(),
            volume: self.volume(),
            lacks_device: self.device_problem.is_some(),
            shelf: is_browsing.then(|| self.browser.face()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn silent() -> Music {
        Music::new(&Options { volume: 0.0, ..Options::new(crate::Home::at("unused")) })
    }

    #[test]
    fn a_missing_device_is_shown_only_until_one_is_found() {
        let (mut music, mut notices) = (silent(), Notices::default());
        for problem in [Error::NoDevice(String::new()), Error::DeviceLost] {
            notices.add(&problem.to_string());
            music.hear(audio::Event::Problem(problem), &mut notices);
            assert!(music.now_playing(false).lacks_device);
            music.hear(audio::Event::DeviceFound, &mut notices);
            assert!(!music.now_playing(false).lacks_device && notices.texts().is_empty());
        }
    }

    #[test]
    fn a_source_added_again_takes_its_own_place_and_shows_no_password() {
        let (mut music, mut events) = (silent(), Vec::new());
        for address in ["subsonic:alice:sesam@127.0.0.1:1", "subsonic:alice:sesame@127.0.0.1:1"] {
            music.browser.add(Path::new(address)).unwrap();
        }
        let mistyped = Browse::AddSource("subsonc:alice:sesame@127.0.0.1:1".into());
        music.browse(&mistyped, &mut events);
        let face = music.now_playing(true);
        assert!(events.len() == 1 && !format!("{face:?} {events:?} {mistyped:?}").contains("sesam"));
        assert_eq!(face.shelf.unwrap().sources, ["The composer", "Subsonic at 127.0.0.1:1"]);
    }

    #[test]
    fn hushed_music_waits_and_then_plays_only_if_it_would_have() {
        let plays_after_a_hush = |music: &mut Music, emotion: Option<Emotion>| {
            music.hush(true);
            emotion.into_iter().for_each(|emotion| music.answer(emotion));
            assert!(!music.is_playing());
            music.hush(true);
            music.hush(false);
            music.is_playing()
        };
        let mut music = silent();
        assert_eq!([None, Some(Emotion::Awe), None].map(|it| plays_after_a_hush(&mut music, it)), [false, true, true]);
        music.press(Transport::PlayOrPause);
        assert!(!plays_after_a_hush(&mut music, Some(Emotion::Anger)), "the visitor has paused it");
    }

    #[test]
    fn a_broken_track_is_told_of_once() {
        let mut music = silent();
        let is_told = |name: &str| {
            let problem = Error::Decode { name: name.into(), cause: String::new() };
            music.hear(audio::Event::Problem(problem), &mut Notices::default()).is_some()
        };
        assert_eq!(["a.mp3", "b.mp3", "a.mp3"].map(is_told), [true, true, false]);
    }

    #[test]
    fn every_emotion_has_a_mood_of_its_name() {
        assert_eq!(Emotion::ALL.map(Emotion::name), audio::Mood::ALL.map(audio::Mood::name));
    }
}
