//! Obeys the player's commands and mixes the decks, for the sound device and for recordings alike.

mod channel;
mod selection;
#[cfg(test)]
mod tests;

use crate::deck::{Extras, Feed, Run, Sound};
use crate::gain::{Fade, Limiter};
use crate::{Error, Event, Frame, Mood, Programme, Query, RATE, Source};
use channel::{Channel, Playing, frame_at};
use selection::Selection;
use std::sync::Arc;
use std::time::Duration;

/// Frames mixed at a time: 5 ms.
pub(crate) const BLOCK: usize = 240;
/// In seconds: the fade that hides a pause, stop or skip, and the crossfade between moods.
const QUICK_FADE: f32 = 0.03;
const CROSSFADE: f32 = 2.5;
/// Silent blocks that follow the last sound, to push it out of the limiter and the device's resampler.
const TAIL_BLOCKS: u32 = 12;
/// How far a source may fall behind real time before the composer takes over. A second played makes up for a little
/// more than a second, so that old gaps are forgiven.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);
const REPAYMENT: f32 = 1.1;
/// A gap that has lasted as long as the first of these is held until the second, so that music does not stutter.
const REFILL: std::ops::Range<Duration> = Duration::from_millis(200)..Duration::from_millis(700);

pub(crate) enum Command {
    Play,
    Pause,
    Resume,
    Stop,
    Next,
    Previous,
    Seek(Duration),
    Volume(f32),
    Speaker(Option<[f32; 3]>),
    Mood(Mood),
    Source(Source),
    Choose(Query, usize),
    /// Plays one sound, whose first frame is at the given time.
    Sound(Box<dyn Sound>, Duration),
}

/// Whether the mixer waits for a deck that has nothing ready.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    Live,
    Recording { patience: Duration },
}

/// How far the mixing has come.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Place {
    /// Changes with each track and each seek.
    pub take: (u64, u64),
    pub frame: u64,
}

pub(crate) struct Mixer {
    selection: Selection,
    pace: Pace,
    one_piece: bool,
    current: Option<Channel>,
    /// Plays on until `current` is ready to take over.
    outgoing: Option<Channel>,
    leaving: Vec<Channel>,
    /// Falls to zero on pause, and the decks then stand still.
    running: Fade,
    volume: Fade,
    /// Where the sound is to come from. The device places it, at the last moment.
    pub speaker: Option<[f32; 3]>,
    limiter: Limiter,
    tail_blocks: u32,
    has_played: bool,
    /// How long `current` has had nothing to play, and how far it is behind in all.
    gap: Duration,
    owed: Duration,
    pub place: Place,
    pub events: Vec<Event>,
}

impl Mixer {
    /// A mixer that is stopped. With `one_piece`, the composer ends after its first piece.
    pub fn new(programme: Programme, pace: Pace, one_piece: bool) -> Self {
        Self {
            selection: Selection::new(programme),
            pace,
            one_piece,
            current: None,
            outgoing: None,
            leaving: Vec::new(),
            running: Fade::at(1.0),
            volume: Fade::at(1.0),
            speaker: None,
            limiter: Limiter::new(),
            tail_blocks: 0,
            has_played: false,
            gap: Duration::ZERO,
            owed: Duration::ZERO,
            place: Place::default(),
            events: Vec::new(),
        }
    }

    pub fn obey(&mut self, command: Command) {
        let position = self.selection.bookmark().position;
        let at = |position| Run { position, ..Run::default() };
        match command {
            Command::Play if self.current.is_some() => self.running.go(1.0, QUICK_FADE),
            Command::Resume => self.running.go(1.0, QUICK_FADE),
            Command::Play => self.skip_to(at(position.unwrap_or(0))),
            Command::Pause if self.tail_blocks == 0 => self.running = Fade::at(0.0),
            Command::Pause => self.running.go(0.0, QUICK_FADE),
            Command::Stop => self.let_go(QUICK_FADE),
            Command::Next => self.skip_to(at(position.map_or(0, |position| position + 1))),
            Command::Previous => self.skip_to(Run { backwards: true, ..at(position.unwrap_or(0) - 1) }),
            Command::Seek(time) => self.seek(time),
            // Squared, so that the control feels even to the ear. Silence needs no fade.
            Command::Volume(volume) if self.tail_blocks == 0 => self.volume = Fade::at(volume * volume),
            Command::Volume(volume) => self.volume.go(volume * volume, QUICK_FADE),
            Command::Speaker(place) => self.speaker = place,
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
                self.let_go(QUICK_FADE);
                self.take_up(Channel::new(Feed::of_sound(sound, time), 0, false), time);
            }
        }
    }

    /// Whether [`Self::mix`] has anything to give. If not, nothing is written, so that what comes next is heard sooner.
    pub fn has_sound(&mut self) -> bool {
        if self.running.is_silent() {
            return self.tail_blocks > 0;
        }
        let is_fading = self.outgoing.is_some() || !self.leaving.is_empty();
        let Some(current) = &mut self.current else { return is_fading || self.tail_blocks > 0 };
        let (has_begun, has_frame) = (current.openings > 0, current.has_frame(self.pace, &mut self.events));
        let is_ready = current.has_ended || (has_frame && !(has_begun && REFILL.contains(&self.gap)));
        is_fading || is_ready || (self.tail_blocks > 0 && !has_begun)
    }

    /// Counts real time against the source, which pays for it in sound.
    pub fn pass_time(&mut self, time: Duration) {
        let Some(current) = self.current.as_mut().filter(|_| !self.running.is_silent()) else { return };
        let is_refilling = current.openings > 0 && REFILL.contains(&self.gap);
        if is_refilling || !current.has_frame(Pace::Live, &mut self.events) {
            self.gap += time;
        }
        self.owed += time;
        if self.owed >= PATIENCE && self.selection.can_fall_back() {
            self.fail(Error::Provider(format!("{} is too slow to play from", self.selection.source_name())));
        }
    }

    /// Replaces `block` with the next [`BLOCK`] frames. A recording's first block is empty and its last ones short.
    pub fn mix(&mut self, block: &mut Vec<Frame>) {
        block.clear();
        block.resize(BLOCK, [0.0; 2]);
        self.tail_blocks = self.tail_blocks.saturating_sub(1);
        let length = if self.running.is_silent() { 0 } else { self.mix_decks(block) };
        if let Pace::Recording { patience } = self.pace {
            block.truncate(length);
            if length < BLOCK {
                self.pass_time(patience.min(PATIENCE));
            }
        }
        self.finish(block);
    }

    pub fn is_stopped(&self) -> bool {
        self.current.is_none()
    }

    pub fn extras(&self) -> Option<Arc<Extras>> {
        Some(self.outgoing.as_ref().or(self.current.as_ref())?.playing.as_ref()?.extras.clone())
    }

    fn mix_decks(&mut self, block: &mut [Frame]) -> usize {
        self.leaving.retain_mut(|channel| {
            self.tail_blocks = TAIL_BLOCKS;
            channel.mix(block, self.pace, &mut Vec::new());
            !channel.fade.is_silent()
        });
        let start = self.mix_outgoing(block);
        let Some(current) = &mut self.current else { return 0 };
        // A fade-in waits for the first sound.
        let is_due = start < BLOCK && (current.openings > 0 || current.has_frame(self.pace, &mut self.events));
        let length = if is_due { current.mix(&mut block[start..], self.pace, &mut self.events) } else { 0 };
        if length > 0 {
            (self.has_played, self.tail_blocks, self.gap) = (true, TAIL_BLOCKS, Duration::ZERO);
            self.owed = self.owed.saturating_sub((Duration::from_secs(length as u64) / RATE).mul_f32(REPAYMENT));
            let frame = current.playing.as_ref().map_or(0, |playing| playing.frame);
            let take = (self.place.take.0, current.openings);
            self.place = Place { take, frame };
            self.selection.bookmark().position = Some(current.position);
        }
        if current.has_ended {
            match current.failure.take().or((!self.has_played).then_some(Error::NothingPlayable)) {
                Some(failure) => self.fail(failure),
                None => self.end(),
            }
        }
        start + length
    }

    /// Plays the music that is being replaced, and returns the frame of `block` at which the new may start.
    fn mix_outgoing(&mut self, block: &mut [Frame]) -> usize {
        let (Some(outgoing), Some(current)) = (&mut self.outgoing, &mut self.current) else { return 0 };
        let is_ready = current.has_frame(self.pace, &mut self.events);
        let waits_for_bar = outgoing.is_composer && current.is_composer;
        if is_ready && waits_for_bar {
            outgoing.ask_for_bar_line();
        }
        outgoing.mix(block, self.pace, &mut Vec::new());
        (self.tail_blocks, self.place.frame) = (TAIL_BLOCKS, outgoing.playing.as_ref().map_or(0, |old| old.frame));
        let start = match outgoing.bar_line {
            _ if outgoing.has_ended => 0,
            Some(frame) if is_ready => frame,
            None if is_ready && !waits_for_bar => {
                current.fade = Fade::at(0.0);
                current.fade.go(1.0, CROSSFADE);
                0
            }
            _ => return BLOCK,
        };
        outgoing.fade.go(0.0, CROSSFADE);
        self.leaving.extend(self.outgoing.take());
        start
    }

    fn finish(&mut self, block: &mut Vec<Frame>) {
        for frame in block.iter_mut() {
            let gain = self.running.advance() * self.volume.advance();
            *frame = frame.map(|sample| sample * gain);
        }
        self.limiter.exchange(block);
    }

    fn fail(&mut self, failure: Error) {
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

    fn end(&mut self) {
        self.let_go(QUICK_FADE);
        self.selection.bookmark().position = None;
        self.events.push(Event::Finished);
    }

    fn seek(&mut self, time: Duration) {
        let Some(current) = self.current.as_ref().filter(|_| self.outgoing.is_none()) else { return };
        let Some(playing) = current.playing.clone() else { return };
        let run = Run { position: current.position, offset: Some(time), ..Run::default() };
        self.let_go(QUICK_FADE);
        self.start(run).playing = Some(Playing { frame: frame_at(time), ..playing });
    }

    fn skip_to(&mut self, run: Run) {
        self.let_go(QUICK_FADE);
        self.start(run);
        self.running.go(1.0, QUICK_FADE);
    }

    /// Moves to the mood's next track, so that coming back to a mood does not bring the same opening again.
    fn cross_over(&mut self) {
        let Some(mut old) = self.current.take() else { return };
        if self.running.is_silent() {
            self.let_go(QUICK_FADE);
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
            channel.fade = Fade::at(0.0);
            channel.fade.go(1.0, QUICK_FADE);
        }
        (self.gap, self.owed) = Default::default();
        self.place = Place { take: (self.place.take.0 + 1, 1), frame: frame_at(time) };
        self.current.insert(channel)
    }

    /// Fades out everything that sounds.
    fn let_go(&mut self, seconds: f32) {
        self.leaving.extend(self.outgoing.take().into_iter().chain(self.current.take()));
        self.leaving.iter_mut().for_each(|channel| channel.fade.go(0.0, seconds));
        self.leaving.retain(|channel| channel.openings > 0 && !channel.fade.is_silent() && !self.running.is_silent());
    }
}
