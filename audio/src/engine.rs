//! The mixer's thread, which feeds the sound device, and the clock of what has been heard.

use crate::deck::Extras;
use crate::mixer::{Command, Mixer, Pace, Place};
use crate::placement::Whereabouts;
use crate::speaker::{Latency, Speaker};
use crate::{Event, Programme, RATE, lock};
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const LEAD: Duration = Latency::STEADY.lead;
/// How often the mixer's thread tops up the sound device.
const TICK: Duration = Duration::from_millis(10);
/// The longest that finishing waits for the sound to die away.
const MAX_FAREWELL: Duration = Duration::from_secs(1);

/// What the mixer's thread last saw.
#[derive(Default)]
struct Report {
    obeyed: u64,
    /// The frame of the track that was being heard at an instant, and how far it is sure to run on from there.
    frame: u64,
    at: Option<Instant>,
    limit: u64,
    is_over: bool,
    extras: Option<Arc<Extras>>,
}

/// The caller's end of the mixer's thread.
pub(crate) struct Engine {
    commands: Option<Sender<Command>>,
    /// Each comes with the count of commands obeyed before it, which shows one that a command has overtaken.
    pub events: Receiver<(Event, u64)>,
    pub sent: u64,
    /// The count at the last command that moved to another time, and that time.
    jump: (u64, Duration),
    whereabouts: Arc<Whereabouts>,
    report: Arc<Mutex<Report>>,
}

impl Engine {
    pub fn new(programme: Programme) -> Self {
        let ((commands, orders), (news, events), report) = (channel(), channel(), Arc::<Mutex<Report>>::default());
        let (shared, whereabouts) = (report.clone(), Arc::<Whereabouts>::default());
        let (mixer, place) = (Mixer::new(programme, Pace::Live, false), whereabouts.clone());
        std::thread::spawn(move || {
            work(mixer, Speaker::new(Latency::STEADY).placed_at(place), &orders, &news, &shared)
        });
        Self { commands: Some(commands), events, sent: 0, jump: Default::default(), whereabouts, report }
    }

    pub fn send(&mut self, command: Command) {
        self.sent += u64::from(self.commands.as_ref().is_some_and(|commands| commands.send(command).is_ok()));
    }

    /// Sends a command after which the position is `time`.
    pub fn jump(&mut self, command: Command, time: Duration) {
        self.send(command);
        self.jump = (self.sent, time);
    }

    pub fn set_speaker(&self, place: Option<[f32; 3]>) {
        if place.iter().flatten().all(|metres| metres.is_finite()) {
            self.whereabouts.set(place);
        }
    }

    pub fn position(&self) -> Duration {
        let (report, time) = (lock(&self.report), |frame: u64| Duration::from_secs(frame) / RATE);
        match report.at.filter(|_| report.obeyed >= self.jump.0) {
            Some(at) => (time(report.frame) + at.elapsed()).min(time(report.limit)),
            None => self.jump.1,
        }
    }

    /// Whether nothing is playing, and all that did has been heard.
    pub fn is_over(&self) -> bool {
        let report = lock(&self.report);
        report.is_over && report.obeyed >= self.jump.0
    }

    pub fn extras(&self) -> Option<Arc<Extras>> {
        lock(&self.report).extras.clone()
    }

    /// Waits for the sound to fade. Dropping the engine fades it too, without waiting.
    pub fn finish(&mut self) {
        self.commands = None;
        let deadline = Instant::now() + MAX_FAREWELL;
        while self.events.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok() {}
    }
}

/// Which place in the music each frame written to the speaker holds.
#[derive(Default)]
struct Clock {
    /// For each block not yet wholly heard: the count of frames written at its end, and its first and last places.
    blocks: VecDeque<(u64, [Place; 2])>,
    heard: u64,
}

impl Clock {
    /// The frame of the newest take that is being heard, and how far it is sure to run on.
    fn read(&mut self, heard: u64, mixed: Place) -> [u64; 2] {
        let is_running = heard > self.heard;
        self.heard = self.heard.max(heard);
        while self.blocks.pop_front_if(|(end, _)| *end <= self.heard).is_some() {}
        // A seek or a new track shows at once, and stands still until it is heard.
        let Some(&(end, [first, last])) = self.blocks.iter().find(|(_, [_, last])| last.take == mixed.take) else {
            return [mixed.frame; 2];
        };
        let first = if first.take == last.take { first.frame } else { 0 };
        let frame = last.frame.saturating_sub(end - self.heard).max(first.min(last.frame));
        [frame, if is_running && frame > first { mixed.frame } else { frame }]
    }
}

fn top_up(speaker: &mut Speaker, mixer: &mut Mixer, clock: &mut Clock) {
    let mut block = Vec::new();
    while speaker.is_hungry() && mixer.has_sound() {
        let before = mixer.place;
        mixer.mix(&mut block);
        speaker.write(&block);
        if mixer.place != before {
            // The limiter holds one block back.
            clock.blocks.push_back((speaker.written + crate::mixer::BLOCK as u64, [before, mixer.place]));
        }
    }
}

fn work(
    mut mixer: Mixer,
    mut speaker: Speaker,
    commands: &Receiver<Command>,
    events: &Sender<(Event, u64)>,
    report: &Mutex<Report>,
) {
    let (mut clock, mut obeyed, mut ticked) = (Clock::default(), 0, Instant::now());
    loop {
        mixer.events.extend(speaker.tend());
        top_up(&mut speaker, &mut mixer, &mut clock);
        // A computer that has slept is no fault of the source's.
        mixer.pass_time(std::mem::replace(&mut ticked, Instant::now()).elapsed().min(LEAD));
        let ([frame, limit], at) = (clock.read(speaker.heard(), mixer.place), Some(Instant::now()));
        let is_over = mixer.is_stopped() && clock.blocks.is_empty();
        *lock(report) = Report { obeyed, frame, at, limit, is_over, extras: mixer.extras() };
        mixer.events.drain(..).for_each(|event| drop(events.send((event, obeyed))));
        match commands.recv_timeout(TICK) {
            Ok(first) => std::iter::once(first).chain(commands.try_iter()).for_each(|command| {
                mixer.obey(command);
                obeyed += 1;
            }),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    mixer.obey(Command::Stop);
    let drained_at = Instant::now() + 3 * LEAD;
    while speaker.is_audible() && Instant::now() < drained_at {
        top_up(&mut speaker, &mut mixer, &mut clock);
        std::thread::sleep(TICK);
    }
}
