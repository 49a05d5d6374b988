//! Frames for a clock, decoded ahead on a thread of their own.

use crate::{Clip, Error, Frame, ffmpeg::Stopper};
use std::{
    collections::VecDeque,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

/// How many frames are held at most.
const AHEAD: usize = 4;
/// How long the clock is taken to run on after it was last read.
const LONGEST_GUESS: Duration = Duration::from_secs(1);
/// A decoder that has run for this long, and is this far behind the clock, skips ahead.
const GREATEST_LAG: Duration = Duration::from_secs(2);

/// Hands out a clip's frames as your clock reaches them. No call waits for the decoder, and only a few frames are
/// held. Drop it to stop; to seek, make another.
///
/// ```no_run
/// # use moodroom_video::{Clip, Playback};
/// # use std::time::{Duration, Instant};
/// let (mut playback, clock) = (Playback::new(&Clip::open("teacher.mp4")?, Duration::ZERO), Instant::now());
/// while !playback.has_ended(clock.elapsed()) {
///     if let Some(frame) = playback.frame_at(clock.elapsed(), true) {
///         println!("now showing {:?}", frame?.time());
///     }
/// }
/// # Ok::<(), moodroom_video::Error>(())
/// ```
pub struct Playback {
    shared: Arc<Shared>,
    has_begun: bool,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    frames: VecDeque<Frame>,
    /// The clock's last reading and when it was taken, while it runs.
    clock: Option<(Duration, Instant)>,
    /// When the last frame stops showing, once that is known.
    end: Option<Duration>,
    error: Option<Error>,
    decoder: Option<Stopper>,
    is_dropped: bool,
}

impl State {
    /// So that a host that draws less often than the video changes still gets the frame of the moment.
    fn likely_time(&self) -> Duration {
        self.clock.map_or(Duration::ZERO, |(time, read)| time + read.elapsed().min(LONGEST_GUESS))
    }

    fn drop_frames_before(&mut self, time: Duration) {
        while self.frames.get(1).is_some_and(|next| next.time <= time) {
            self.frames.pop_front();
        }
    }
}

impl Playback {
    /// Starts decoding at the frame that shows at `from`.
    pub fn new(clip: &Clip, from: Duration) -> Self {
        let shared = Arc::<Shared>::default();
        let (clip, decoder) = (clip.clone(), shared.clone());
        std::thread::spawn(move || {
            let mut end = from;
            let error = decoder.decode(&clip, &mut end).err();
            let mut state = decoder.lock();
            (state.end, state.error) = (Some(end), error);
        });
        Self { shared, has_begun: false }
    }

    /// The frame to show at `time`, if it is ready and has not been given yet. Say whether the clock `is_running`.
    /// An error comes once, after the last frame.
    pub fn frame_at(&mut self, time: Duration, is_running: bool) -> Option<Result<Frame, Error>> {
        let mut state = self.shared.lock();
        state.clock = is_running.then(|| (time, Instant::now()));
        self.shared.changed.notify_one();
        state.drop_frames_before(time);
        if state.frames.is_empty() {
            return state.error.take().map(Err);
        }
        let frame = state.frames.pop_front_if(|frame| frame.time <= time || !self.has_begun)?;
        self.has_begun = true;
        Some(Ok(frame))
    }

    /// Whether everything has been given, and the last frame's turn is over at `time`.
    pub fn has_ended(&self, time: Duration) -> bool {
        let state = self.shared.lock();
        state.frames.is_empty() && state.error.is_none() && state.end.is_some_and(|end| time >= end)
    }
}

impl Drop for Playback {
    fn drop(&mut self) {
        let mut state = self.shared.lock();
        state.is_dropped = true;
        state.decoder.iter().for_each(Stopper::stop);
        self.shared.changed.notify_one();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Decodes from `reached` on, and keeps it at the end of the last frame decoded.
    fn decode(&self, clip: &Clip, reached: &mut Duration) -> Result<(), Error> {
        let period = Duration::from_secs_f64(1.0 / clip.frame_rate());
        'start: loop {
            let (frames, mut first_came) = (clip.frames(*reached)?, None);
            self.lock().decoder = frames.stopper.clone();
            for frame in frames {
                let (frame, mut state) = (frame?, self.lock());
                *reached = frame.time + period;
                let time = loop {
                    let time = state.likely_time();
                    state.drop_frames_before(time);
                    if state.is_dropped {
                        return Ok(());
                    } else if state.frames.len() < AHEAD {
                        break time;
                    }
                    let patience = if state.clock.is_some() { period } else { Duration::from_secs(3600) };
                    state = self.changed.wait_timeout(state, patience).unwrap_or_else(PoisonError::into_inner).0;
                };
                state.frames.push_back(frame);
                if first_came.get_or_insert_with(Instant::now).elapsed() > GREATEST_LAG
                    && *reached + GREATEST_LAG < time
                {
                    if clip.duration().is_some_and(|end| time >= end) {
                        return Ok(());
                    }
                    *reached = time;
                    continue 'start;
                }
            }
            return Ok(());
        }
    }
}
