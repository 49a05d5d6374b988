//! A deck as the mixer hears it.

use super::Pace;
use crate::deck::{Cue, Extras, Feed, Opening};
use crate::gain::{Bridge, Fade};
use crate::loudness::{Join, Leveller};
use crate::{Error, Event, Frame, RATE, Track};
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

/// A track that ends louder than this runs into the next.
const SOUNDING: f32 = 0.003;
/// Music runs on over a join if the peak of this many frames after it is within these factors of the level before.
const JOIN_FRAMES: usize = 480;
const SAME_LEVEL: std::ops::Range<f32> = 0.6..2.5;

/// The track that a channel is playing, and how far it has come.
#[derive(Clone)]
pub(super) struct Playing {
    pub track: Track,
    pub extras: Arc<Extras>,
    pub leveller: Leveller,
    pub has_late_names: bool,
    /// In frames from the track's start.
    pub frame: u64,
}

impl Playing {
    /// Takes the names that were found after the track began, and gives the track if they are new.
    fn take_late_names(&mut self) -> Option<Track> {
        let named = self.extras.track.get().filter(|_| !self.has_late_names)?;
        self.has_late_names = true;
        let is_new = (&named.title, &named.artist) != (&self.track.title, &self.track.artist);
        self.track = named.clone();
        is_new.then(|| named.clone())
    }
}

pub(super) struct Channel {
    feed: Feed,
    frames: std::vec::IntoIter<Frame>,
    /// Held until its first frame is mixed.
    opening: Option<Opening>,
    bridge: Bridge,
    /// The size of the last few frames.
    recent_level: f32,
    pub fade: Fade,
    pub playing: Option<Playing>,
    /// The place in its queue of the track that is playing, or that it was started at.
    pub position: i64,
    /// How many tracks it has begun.
    pub openings: u64,
    pub is_composer: bool,
    /// Where the bar line that was asked for fell, in frames from the start of the last block.
    pub bar_line: Option<usize>,
    pub has_ended: bool,
    pub failure: Option<Error>,
}

impl Channel {
    pub fn new(feed: Feed, position: i64, is_composer: bool) -> Self {
        Self {
            feed,
            frames: Default::default(),
            opening: None,
            bridge: Bridge::default(),
            recent_level: 0.0,
            fade: Fade::at(1.0),
            playing: None,
            position,
            openings: 0,
            is_composer,
            bar_line: None,
            has_ended: false,
            failure: None,
        }
    }

    pub fn ask_for_bar_line(&self) {
        self.feed.must_give_way.store(true, Relaxed);
    }

    /// Whether there is a frame to mix. It takes cues until there is, or until the deck has no more.
    pub fn has_frame(&mut self, pace: Pace, events: &mut Vec<Event>) -> bool {
        let patience = if let Pace::Recording { patience } = pace { patience } else { Duration::ZERO };
        while self.frames.as_slice().is_empty() {
            if self.has_ended {
                return false;
            }
            match self.feed.cues.recv_timeout(patience) {
                Ok(Cue::Audio(frames)) => self.frames = frames.into_iter(),
                Ok(Cue::Opening(opening)) => self.opening = Some(opening),
                Ok(Cue::Renamed(track)) => match &mut self.opening {
                    Some(opening) => opening.track = track,
                    None => {
                        self.playing.iter_mut().for_each(|playing| playing.track = track.clone());
                        events.push(Event::Track(track));
                    }
                },
                Ok(Cue::BarLine) => self.bar_line = Some(0),
                Ok(Cue::Problem(problem)) => events.push(Event::Problem(problem)),
                Ok(Cue::Failure(failure)) => self.failure = Some(failure),
                Err(reason) => {
                    self.has_ended = reason == RecvTimeoutError::Disconnected;
                    return false;
                }
            }
        }
        true
    }

    /// Adds the next frames to `block`, and returns how many the deck had.
    pub fn mix(&mut self, block: &mut [Frame], pace: Pace, events: &mut Vec<Event>) -> usize {
        let (mut count, mut had_bar_line) = (0, self.bar_line.as_mut().map(|frame| *frame = 0).is_some());
        self.playing.iter_mut().for_each(|playing| playing.leveller.steer(block.len()));
        events.extend(self.playing.as_mut().and_then(Playing::take_late_names).map(Event::Track));
        for (index, mixed) in block.iter_mut().enumerate() {
            let frame = (count == index && self.has_frame(pace, events)).then(|| self.take_frame(events));
            count += usize::from(frame.is_some());
            if !had_bar_line && self.bar_line.is_some() {
                (self.bar_line, had_bar_line) = (Some(index), true);
            }
            let level = self.fade.advance();
            // Equal power, since the two sides of a crossfade are unrelated.
            let gain = if level == 1.0 { 1.0 } else { (level * FRAC_PI_2).sin() };
            let [left, right] = self.bridge.pass(frame);
            *mixed = [mixed[0] + left * gain, mixed[1] + right * gain];
        }
        count
    }

    fn take_frame(&mut self, events: &mut Vec<Event>) -> Frame {
        if self.opening.is_some() {
            self.open(events);
        }
        let frame = self.frames.next().unwrap_or_default();
        // The constant keeps silence out of the denormal numbers.
        self.recent_level = (0.995 * self.recent_level).max(frame[0].abs() + frame[1].abs()).max(1e-9);
        let Some(playing) = &mut self.playing else { return frame };
        playing.frame += 1;
        let gain = playing.leveller.advance();
        frame.map(|sample| sample * gain)
    }

    fn starts_as_it_ended(&self) -> bool {
        let sizes = self.frames.as_slice().iter().take(JOIN_FRAMES).map(|[left, right]| left.abs() + right.abs());
        SAME_LEVEL.contains(&(sizes.fold(0.0, f32::max) / self.recent_level))
    }

    fn open(&mut self, events: &mut Vec<Event>) {
        let Some(Opening { track, position, offset, extras, level }) = self.opening.take() else { return };
        let before = self.playing.take();
        let resumed = before.as_ref().filter(|_| offset.is_some());
        let join = match &before {
            _ if resumed.is_some() => Join::Seamless,
            Some(before) if self.recent_level > SOUNDING => {
                if track.album == before.track.album && (track.album.is_some() || self.starts_as_it_ended()) {
                    Join::Seamless
                } else {
                    Join::InMidSound
                }
            }
            _ => Join::AfterSilence,
        };
        if resumed.is_none_or(|resumed| resumed.track.title != track.title) {
            events.push(Event::Track(track.clone()));
        }
        let has_late_names = resumed.is_some();
        let extras = resumed.map_or(extras, |resumed| resumed.extras.clone());
        let mut leveller = before.map_or_else(Leveller::new, |before| before.leveller);
        leveller.begin(level, join);
        self.playing =
            Some(Playing { track, extras, leveller, has_late_names, frame: frame_at(offset.unwrap_or_default()) });
        (self.position, self.openings) = (position, self.openings + 1);
    }
}

pub(super) fn frame_at(time: Duration) -> u64 {
    // Far short of overflowing as it is counted on.
    (time.as_secs_f64() * f64::from(RATE)).round().min(1e18) as u64
}
