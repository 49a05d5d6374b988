//! Starts, stops and changes what the mixer plays: on a command, and when a list ends or fails.

use super::channel::{Channel, Playing, frame_at};
use super::{Mixer, Pace, Place};
use crate::deck::{Feed, Run, Sound};
use crate::gain::Fade;
use crate::{Error, Event, Mood, Query, Source};
use std::time::Duration;

/// In seconds: the fade that hides a pause, stop or skip.
const QUICK_FADE: f32 = 0.03;

pub(crate) enum Command {
    Play,
    Pause,
    Resume,
    Stop,
    Next,
    Previous,
    Seek(Duration),
    Volume(f32),
    Mood(Mood),
    Source(Source),
    Choose(Query, usize),
    /// Plays one sound, whose first frame is at the given time.
    Sound(Box<dyn Sound>, Duration),
}

impl Mixer {
    pub fn obey(&mut self, command: Command) {
        let position = self.selection.bookmark().position;
        let at = |position| Run { position, ..Run::default() };
        match command {
            Command::Play if self.current.is_some() => self.running.go(1.0, QUICK_FADE),
            Command::Resume => self.running.go(1.0, QUICK_FADE),
            Command::Play => self.skip_to(at(position.unwrap_or(0))),
            Command::Pause if self.tail_blocks == 0 => self.running = Fade::at(0.0),
            Command::Pause => self.running.go(0.0, QUICK_FADE),
            Command::Stop => self.let_go(),
            Command::Next => self.skip_to(at(position.map_or(0, |position| position + 1))),
            Command::Previous => self.skip_to(Run { backwards: true, ..at(position.unwrap_or(0) - 1) }),
            Command::Seek(time) => self.seek(time),
            // Squared, so that the control feels even to the ear. Silence needs no fade.
            Command::Volume(volume) if self.tail_blocks == 0 => self.volume = Fade::at(volume * volume),
            Command::Volume(volume) => self.volume.go(volume * volume, QUICK_FADE),
            Command::Mood(mood) if self.selection.set_mood(mood) => self.cross_over(),
            Command::Mood(_) => {}
            Command::Source(source) => {
                self.selection.set_source(source);
                self.has_played = false;
                self.cross_over();
            }
            Command::Choose(query, first) => {
                self.selection.choose(query);
                self.has_played = false;
                self.skip_to(at(first.min(i32::MAX as usize) as i64));
            }
            Command::Sound(sound, time) => {
                self.let_go();
                self.take_up(Channel::new(Feed::of_sound(sound, time), 0, false), time);
            }
        }
    }

    pub(super) fn fail(&mut self, failure: Error) {
        let reason = match failure {
            Error::NothingPlayable => format!("{}: {failure}", self.selection.source_name()),
            _ => failure.to_string(),
        };
        if self.selection.fail() {
            self.events.push(Event::Problem(Error::FellBack { reason }));
            // It has nothing more to play while the composer gets ready.
            self.current.iter_mut().for_each(|failed| failed.has_ended = true);
            self.cross_over();
        } else {
            self.events.push(Event::Problem(failure));
            self.end();
        }
    }

    pub(super) fn end(&mut self) {
        self.let_go();
        self.selection.bookmark().position = None;
        self.events.push(Event::Finished);
    }

    fn seek(&mut self, time: Duration) {
        let Some(current) = self.current.as_ref().filter(|_| self.outgoing.is_none()) else { return };
        let Some(playing) = current.playing.clone() else { return };
        let run = Run { position: current.position, offset: Some(time), ..Run::default() };
        self.let_go();
        self.start(run).playing = Some(Playing { frame: frame_at(time), ..playing });
    }

    fn skip_to(&mut self, run: Run) {
        self.let_go();
        self.start(run);
        self.running.go(1.0, QUICK_FADE);
    }

    /// Moves to the mood's next track, so that coming back to a mood does not bring the same opening again.
    fn cross_over(&mut self) {
        let Some(mut old) = self.current.take() else { return };
        if self.running.is_silent() {
            self.let_go();
        } else if old.has_ended {
            old.fade.go(0.0, QUICK_FADE);
            self.leaving.extend((old.openings > 0).then_some(old));
        } else if old.openings > 0 {
            self.outgoing = Some(old);
        }
        let is_endless = self.selection.programme.repeat || self.selection.is_composer();
        let position = self.selection.bookmark().position.filter(|_| is_endless).map_or(0, |position| position + 1);
        self.start(Run { position, ..Run::default() });
    }

    fn start(&mut self, run: Run) -> &mut Channel {
        let is_composer = self.selection.is_composer();
        let bookmark = self.selection.bookmark();
        bookmark.position = Some(run.position.max(0));
        let run = Run { one_track: self.one_piece && is_composer, is_awaited: self.pace == Pace::Live, ..run };
        let feed = Feed::of_queue(bookmark.queue.clone(), run);
        self.take_up(Channel::new(feed, run.position, is_composer), run.offset.unwrap_or_default())
    }

    fn take_up(&mut self, mut channel: Channel, time: Duration) -> &mut Channel {
        // The very first sound keeps its first samples whole, and a crossfade sets its own fade.
        if self.outgoing.is_none() && self.place.take.0 > 0 {
            channel.fade = Fade::rising(QUICK_FADE);
        }
        (self.gap, self.owed) = Default::default();
        self.place = Place { take: (self.place.take.0 + 1, 1), frame: frame_at(time) };
        self.current.insert(channel)
    }

    /// Fades out everything that sounds.
    fn let_go(&mut self) {
        self.leaving.extend(self.outgoing.take().into_iter().chain(self.current.take()));
        self.leaving.iter_mut().for_each(|channel| channel.fade.go(0.0, QUICK_FADE));
        self.leaving.retain(|channel| channel.openings > 0 && !channel.fade.is_silent() && !self.running.is_silent());
    }
}
