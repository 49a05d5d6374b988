//! A run of tracks, decoded or composed ahead on a thread of its own, so that a slow source holds up nothing else.

use crate::loudness::{Level, Meter};
use crate::queue::{Opened, Queue};
use crate::resampler::Resampler;
use crate::{Error, Frame, RATE, Track};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// The least frames in one message: 43 ms.
const BATCH: usize = 2048;
/// The messages that a deck gets ahead by. A list's 11 s leave time to ask a server for the next track; the
/// composer's 0.5 s keep it quick to answer a new mood.
const LISTED_AHEAD: usize = 256;
const MADE_AHEAD: usize = 12;
/// A list from the network starts again no more often, so that a server that hangs up at once is not hammered.
const SHORTEST_LAP: Duration = Duration::from_secs(1);

/// What may be learnt of a track after it has begun.
#[derive(Default)]
pub(crate) struct Extras {
    /// An encoded picture.
    pub cover: OnceLock<Arc<[u8]>>,
    pub duration: OnceLock<Duration>,
    /// The track as the tags at its end name it.
    pub track: OnceLock<Track>,
}

/// One track being turned into samples.
pub(crate) trait Sound: Send {
    /// What is playing now. It may change on the way, as on the radio.
    fn track(&self) -> &Track;
    /// Replaces `frames` with the next few, and returns their rate in hertz, or `None` at the end.
    fn read(&mut self, frames: &mut Vec<Frame>) -> Result<Option<u32>, Error>;
    /// If this is a good place for other music to take over, starts to die away and says so.
    fn give_way(&mut self) -> bool {
        false
    }
}

/// What comes off a deck, in the order it is heard. The channel closes when the run ends.
pub(crate) enum Cue {
    Opening(Opening),
    Renamed(Track),
    Audio(Vec<Frame>),
    /// The bar line that was asked for. Only an echo follows.
    BarLine,
    Problem(Error),
    /// Why the run ends early.
    Failure(Error),
}

/// The start of a track.
pub(crate) struct Opening {
    pub track: Track,
    pub position: i64,
    /// Where in the track it starts, after a seek.
    pub offset: Option<Duration>,
    pub extras: Arc<Extras>,
    pub level: Level,
}

/// Where a run starts and how far it goes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    pub position: i64,
    pub offset: Option<Duration>,
    /// Look backwards for the first track that plays, as "previous" must.
    pub backwards: bool,
    pub one_track: bool,
    /// Someone hears silence until the first track starts.
    pub is_awaited: bool,
}

/// The listening end of a deck. Dropping it ends the run.
pub(crate) struct Feed {
    pub cues: Receiver<Cue>,
    /// Asks the deck to end at the next bar line.
    pub must_give_way: Arc<AtomicBool>,
}

impl Feed {
    pub fn of_queue(queue: Arc<Queue>, run: Run) -> Self {
        let ahead = if matches!(*queue, Queue::Listed(_)) { LISTED_AHEAD } else { MADE_AHEAD };
        Self::start(ahead, move |deck| deck.play_queue(&queue, run))
    }

    /// Plays one sound, whose first frame is at `offset`.
    pub fn of_sound(sound: Box<dyn Sound>, offset: Duration) -> Self {
        let opened = Opened { sound, extras: Arc::default(), level: Level::UNCHANGED };
        Self::start(2 * MADE_AHEAD, move |deck| deck.play_track(opened, 0, Some(offset)).map(|_| None))
    }

    fn start(ahead: usize, play: impl FnOnce(&mut Deck) -> Sent<Option<Error>> + Send + 'static) -> Self {
        let ((sender, cues), must_give_way) = (sync_channel(ahead), Arc::<AtomicBool>::default());
        let flag = must_give_way.clone();
        std::thread::spawn(move || {
            let resampler = Resampler::new(RATE, RATE);
            let (batch, sent, marks, metered) = Default::default();
            let mut deck = Deck { cues: sender, must_give_way: flag, resampler, batch, sent, marks, metered };
            let failure = play(&mut deck)?;
            deck.change_rate(RATE);
            deck.send_batch()?;
            failure.map_or(Ok(()), |failure| deck.send(Cue::Failure(failure)))
        });
        Self { cues, must_give_way }
    }
}

struct Deck {
    cues: SyncSender<Cue>,
    must_give_way: Arc<AtomicBool>,
    /// Kept from one track to the next while the rate stays, so that gapless albums join without a mark.
    resampler: Resampler,
    batch: Vec<Frame>,
    /// The frames sent, and cues that wait for that count to pass the sound that the resampler held before them.
    sent: u64,
    marks: VecDeque<(u64, Cue)>,
    /// For a track whose loudness is learnt as it plays.
    metered: Option<(Meter, Level)>,
}

struct Played {
    sounded: bool,
    is_whole: bool,
}

/// The tracks that have failed in a row, and the time that the slow ones took.
#[derive(Default)]
struct Failures {
    count: usize,
    wasted: Duration,
}

impl Failures {
    /// What a slow failure counts for. There is a most, since a pause may have held it up.
    const SLOW: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(10)];
    const MAX_WASTED: Duration = Duration::from_secs(30);

    fn and(self, taken: Duration) -> Self {
        let [least, most] = Self::SLOW;
        Self {
            count: self.count + 1,
            wasted: self.wasted + if taken < least { Duration::ZERO } else { taken.min(most) },
        }
    }

    fn are_hopeless(&self, max_count: usize) -> bool {
        self.count >= max_count.max(1) || self.wasted >= Self::MAX_WASTED
    }
}

/// Nobody is listening any more.
struct Abandoned;
type Sent<T = ()> = Result<T, Abandoned>;

impl Deck {
    /// Returns why the run failed, if it did.
    fn play_queue(&mut self, queue: &Queue, run: Run) -> Sent<Option<Error>> {
        let Run { position: mut wanted, mut offset, mut backwards, one_track, mut is_awaited } = run;
        let (mut failures, mut lap_began, mut is_remote) = (Failures::default(), Instant::now(), false);
        // The title of a track from the network that did not reach its end, if that was the last to be tried.
        let mut broken_off = None;
        loop {
            let position = match queue.find(wanted, |problem| _ = self.send(Cue::Problem(problem))) {
                Ok(Some(position)) => position,
                Ok(None) => return Ok(broken_off.map(|title| Error::Provider(format!("{title} broke off")))),
                Err(failure) => return Ok(Some(failure)),
            };
            if position < wanted && is_remote {
                std::thread::sleep(SHORTEST_LAP.saturating_sub(lap_began.elapsed()));
                lap_began = Instant::now();
            }
            if failures.are_hopeless(queue.max_failures()) {
                return Ok(Some(Error::NothingPlayable));
            }
            // Sending nothing shows whether the track is still wanted.
            self.send(Cue::Audio(Vec::new()))?;
            let began = Instant::now();
            let sounded = match guarded("a track", || queue.open(position, offset, is_awaited)) {
                Ok(opened) => {
                    is_remote = opened.sound.track().path.is_none();
                    let title = opened.sound.track().title.clone();
                    let Played { sounded, is_whole } = self.play_track(opened, position, offset)?;
                    broken_off = (is_remote && sounded && !is_whole).then_some(title);
                    sounded
                }
                Err(failure) if failure.is_fatal() => return Ok(Some(failure)),
                Err(problem) => self.send(Cue::Problem(problem)).map(|()| false)?,
            };
            // A seek to the very end leaves nothing to hear, and is no failure.
            failures =
                if offset.take().is_some() || sounded { Failures::default() } else { failures.and(began.elapsed()) };
            is_awaited &= !sounded;
            if (sounded && one_track) || self.must_give_way.load(Relaxed) {
                return Ok(None);
            }
            if backwards && (sounded || (wanted < 0 && position == 0)) {
                (backwards, failures.count) = (false, usize::from(!sounded));
            }
            wanted = position + if backwards { -1 } else { 1 };
        }
    }

    fn play_track(&mut self, opened: Opened, position: i64, offset: Option<Duration>) -> Sent<Played> {
        let Opened { mut sound, extras, level } = opened;
        let (mut frames, mut announced, title) = (Vec::new(), None, sound.track().title.clone());
        loop {
            if self.must_give_way.load(Relaxed) && sound.give_way() {
                self.send(Cue::BarLine)?;
            }
            let rate = match guarded(&title, || sound.read(&mut frames)) {
                Ok(Some(rate)) => rate,
                end => {
                    let played = Played { sounded: announced.is_some(), is_whole: end.is_ok() };
                    self.send_batch()?;
                    return end.err().map_or(Ok(()), |problem| self.send(Cue::Problem(problem))).map(|()| played);
                }
            };
            if rate != self.resampler.input_rate() {
                self.change_rate(rate);
            }
            if announced.as_ref() != Some(sound.track()) {
                let (track, extras, level) = (sound.track().clone(), extras.clone(), level.clone());
                let cue = match announced.replace(track.clone()) {
                    Some(_) => Cue::Renamed(track),
                    None => Cue::Opening(Opening { track, position, offset, extras, level }),
                };
                self.marks.push_back((self.sent + self.batch.len() as u64 + self.resampler.held(), cue));
            }
            self.resampler.push(&frames, &mut self.batch);
            // The mixer judges a join by the first batch after it.
            let join = self.marks.back().filter(|_| self.sent > 0).map_or(0, |(frame, _)| frame - self.sent);
            if self.batch.len() >= join as usize + BATCH {
                self.send_batch()?;
            }
        }
    }

    fn change_rate(&mut self, rate: u32) {
        std::mem::replace(&mut self.resampler, Resampler::new(rate, RATE)).finish(&mut self.batch);
    }

    /// Sends `cue` after the sound that precedes it.
    fn send(&mut self, cue: Cue) -> Sent {
        self.send_batch()?;
        self.cues.send(cue).map_err(|_| Abandoned)
    }

    fn send_batch(&mut self) -> Sent {
        let end = self.sent + self.batch.len() as u64;
        while let Some((frame, cue)) = self.marks.pop_front_if(|(frame, _)| *frame <= end) {
            self.send_frames((frame - self.sent) as usize)?;
            if let Cue::Opening(Opening { level, .. }) = &cue {
                self.metered = matches!(level, Level::Estimated(_)).then(|| (Meter::new(RATE), level.clone()));
            }
            self.cues.send(cue).map_err(|_| Abandoned)?;
        }
        self.send_frames(self.batch.len())
    }

    fn send_frames(&mut self, count: usize) -> Sent {
        if count == 0 {
            return Ok(());
        }
        let frames: Vec<Frame> = self.batch.drain(..count).collect();
        if let Some((meter, level)) = &mut self.metered {
            meter.add(&frames);
            level.revise(meter);
        }
        self.sent += count as u64;
        self.cues.send(Cue::Audio(frames)).map_err(|_| Abandoned)
    }
}

/// A decoder that panics on a damaged file costs that track, and not the rest of the list.
fn guarded<T>(name: &str, decode: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let damaged = |_| Err(Error::Decode { name: name.into(), cause: "it is damaged".into() });
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(damaged)
}

#[test]
fn a_long_list_is_given_up_for_its_slow_failures_only() {
    let is_given_up = |count, seconds| {
        let failures = (0..count).fold(Failures::default(), |so_far, _| so_far.and(Duration::from_secs_f64(seconds)));
        failures.are_hopeless(50_000)
    };
    assert!(is_given_up(5, 6.0) && !is_given_up(4, 6.0) && !is_given_up(10_000, 0.05) && !is_given_up(1, 3600.0));
}
