//! A clip that plays. Its picture follows its sound, or the studio's time if it has none.

use crate::Event;
use glam::Vec3;
use moodroom_audio::Soundtrack;
use moodroom_video::{Clip, Error, Frame, Playback, Sound};
use std::{sync::Arc, time::Duration};

/// How long before the end the next lap's decoders start, so that a loop has no gap.
const PREROLL: Duration = Duration::from_secs(1);

/// Decoders that have started at one time.
struct Cue {
    time: Duration,
    playback: Playback,
    sound: Option<Sound>,
}

impl Cue {
    fn new(clip: &Clip, time: Duration) -> Self {
        // If ffmpeg has gone, the picture's decoder says so.
        Self { time, playback: Playback::new(clip, time), sound: clip.sound(time).ok().flatten() }
    }
}

pub(super) struct Reel {
    pub clip: Arc<Clip>,
    pub frame: Option<Arc<Frame>>,
    /// Its sound waits in it until its first frame has come.
    cue: Cue,
    has_begun: bool,
    next_lap: Option<Cue>,
    /// A seek that waits for the one before it to show, so that dragging does not start a decoder on every update.
    wanted: Option<Duration>,
    soundtrack: Option<Soundtrack>,
    /// The clock, when there is no sound to follow.
    time: Duration,
    is_paused: bool,
    has_ended: bool,
    has_complained: bool,
}

impl Reel {
    pub fn new(clip: Clip) -> Self {
        Self {
            frame: None,
            cue: Cue::new(&clip, Duration::ZERO),
            has_begun: false,
            next_lap: None,
            wanted: None,
            soundtrack: clip.has_sound().then(Soundtrack::new),
            time: Duration::ZERO,
            is_paused: false,
            has_ended: false,
            has_complained: false,
            clip: clip.into(),
        }
    }

    pub fn name(&self) -> String {
        self.clip.path().file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub fn is_playing(&self) -> bool {
        !self.is_paused
    }

    pub fn event(&self) -> Event {
        Event::Video { name: self.name(), playing: self.is_playing(), seconds: self.position().as_secs_f32() }
    }

    pub fn position(&self) -> Duration {
        self.wanted.unwrap_or_else(|| self.clock())
    }

    fn clock(&self) -> Duration {
        self.soundtrack.as_ref().filter(|_| self.has_begun).map_or(self.time, Soundtrack::position)
    }

    pub fn play_or_pause(&mut self) {
        if self.is_paused && self.has_ended && self.wanted.is_none() {
            self.seek(Duration::ZERO);
        }
        self.is_paused ^= true;
        self.soundtrack.iter_mut().for_each(if self.is_paused { Soundtrack::pause } else { Soundtrack::resume });
    }

    pub fn seek(&mut self, time: Duration) {
        self.wanted = Some(time.min(self.clip.duration().unwrap_or(Duration::from_secs(1 << 24))));
    }

    pub fn set_sound(&mut self, volume: f32, speaker: Option<Vec3>) {
        if let Some(soundtrack) = &mut self.soundtrack {
            soundtrack.set_volume(volume);
            soundtrack.set_speaker(speaker.map(Vec3::into));
        }
    }

    /// Says whether there is anything to show.
    pub fn update(&mut self, dt: f32, loops: bool, events: &mut Vec<Event>) -> bool {
        let is_running = self.has_begun && !self.is_paused;
        self.time += Duration::from_secs_f32(if is_running { dt } else { 0.0 });
        if let Some(time) = self.wanted.take_if(|_| self.has_begun || self.has_ended) {
            self.go_to(Cue::new(&self.clip, time));
        }
        let time = self.clock();
        match self.cue.playback.frame_at(time, self.has_begun && !self.is_paused) {
            Some(Ok(frame)) => self.show(frame, events),
            Some(Err(problem)) => self.complain(problem, events),
            None => {}
        }
        let is_near_end = self.clip.duration().is_some_and(|length| time + PREROLL > length);
        if loops && is_near_end && !self.is_paused && self.next_lap.is_none() {
            self.next_lap = Some(Cue::new(&self.clip, Duration::ZERO));
        }
        if !self.has_ended && self.cue.playback.has_ended(time) {
            // With one frame or none from its start, there is nothing to go round again for.
            let moves = !self.cue.time.is_zero()
                || (self.has_begun && self.frame.as_ref().is_some_and(|it| !it.time().is_zero()));
            if loops && moves && !self.is_paused {
                let lap = self.next_lap.take().unwrap_or_else(|| Cue::new(&self.clip, Duration::ZERO));
                self.go_to(lap);
            } else {
                (self.has_ended, self.is_paused, self.next_lap) = (true, true, None);
                self.soundtrack.iter_mut().for_each(Soundtrack::pause);
                events.extend(moves.then(|| self.event()));
            }
        }
        self.frame.is_some() || !self.has_ended
    }

    fn go_to(&mut self, cue: Cue) {
        self.soundtrack.iter_mut().for_each(Soundtrack::stop);
        (self.time, self.has_begun, self.has_ended) = (cue.time, false, false);
        self.cue = cue;
    }

    fn show(&mut self, frame: Frame, events: &mut Vec<Event>) {
        events.extend(self.frame.replace(frame.into()).is_none().then(|| self.event()));
        if !std::mem::replace(&mut self.has_begun, true) {
            self.soundtrack.take_if(|_| self.cue.sound.is_none());
            if let Some((soundtrack, sound)) = self.soundtrack.as_mut().zip(self.cue.sound.take()) {
                if self.is_paused {
                    soundtrack.pause()
                } else {
                    soundtrack.resume()
                }
                soundtrack.start(sound, self.cue.time);
            }
        }
    }

    /// Once, and not on every lap.
    fn complain(&mut self, problem: Error, events: &mut Vec<Event>) {
        events.extend((!std::mem::replace(&mut self.has_complained, true)).then(|| Event::notice(problem)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{process::Command, time::Instant};

    /// The studio's own time races ahead, and must count for nothing.
    fn run_until(reel: &mut Reel, is_done: impl Fn(&Reel) -> bool) {
        let start = Instant::now();
        while reel.update(100.0, false, &mut Vec::new()) && !is_done(reel) {
            assert!(start.elapsed() < Duration::from_secs(120), "the picture never met the sound");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    #[test]
    fn after_a_seek_the_picture_is_within_40_ms_of_the_sound_being_played() {
        let folder = tempfile::tempdir().unwrap();
        // Each frame's number is in its luma, counted round in hundreds.
        let sources = "-v error -f lavfi -i color=s=16x16:r=25:d=200,format=yuv420p,geq=16+2*(N-100*floor(N/100)):128:128 \
            -f lavfi -i anullsrc=r=8000:cl=mono:d=200 -qp 4 -preset ultrafast a.mp4";
        assert!(Command::new("ffmpeg").current_dir(&folder).args(sources.split(' ')).status().unwrap().success());
        let mut reel = Reel::new(Clip::open(folder.path().join("a.mp4")).unwrap());
        let heard = |reel: &Reel| reel.soundtrack.as_ref().unwrap().position();
        let seen =
            |reel: &Reel| (f32::from(reel.frame.as_ref().unwrap().pixel(8, 8)[1]) * 219.0 / 510.0).round() as u128;

        for time in [61_130, 2_210].map(Duration::from_millis) {
            reel.seek(time);
            run_until(&mut reel, |reel| reel.has_begun && reel.wanted.is_none());
            assert_eq!(seen(&reel), time.as_millis() / 40 % 100);
            assert!((time..time + Duration::from_secs(50)).contains(&heard(&reel)), "{:?}", heard(&reel));
            run_until(&mut reel, |reel| heard(reel) > time + Duration::from_millis(200));
            // Paused, the sound's place holds still, however slow the decoder is to reach it.
            reel.play_or_pause();
            run_until(&mut reel, |reel| seen(reel) == heard(reel).as_millis() / 40 % 100);
            assert!(!reel.has_ended);
            reel.play_or_pause();
        }
    }
}
