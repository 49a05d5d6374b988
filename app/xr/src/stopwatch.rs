//! How long the GPU takes over each frame, found out without making the frame wait.

use moodroom_renderer::Gpu;
use moodroom_studio::Detail;
use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread::JoinHandle,
    time::{Duration, Instant},
};

/// How often the GPU is asked whether it has finished. A wait inside wgpu would hold a lock that the mirror needs.
const TICK: Duration = Duration::from_micros(500);

/// A frame that the GPU is at work on.
struct Lap {
    detail: Detail,
    submitted: Instant,
    finished: Receiver<Instant>,
}

pub struct Stopwatch {
    queue: wgpu::Queue,
    laps: Option<Sender<Lap>>,
    times: Receiver<(Detail, Duration)>,
    thread: Option<JoinHandle<()>>,
}

impl Stopwatch {
    pub fn new(gpu: &Gpu) -> Self {
        let ((laps, running), (results, times)) = (mpsc::channel::<Lap>(), mpsc::channel());
        let device = gpu.device.clone();
        let thread = std::thread::spawn(move || {
            let mut free_since = Instant::now();
            for lap in running {
                let Some(finished) = finish(&device, &lap) else { continue };
                let begun = std::mem::replace(&mut free_since, finished).max(lap.submitted);
                _ = results.send((lap.detail, finished.saturating_duration_since(begun)));
            }
        });
        Self { queue: gpu.queue.clone(), laps: Some(laps), times, thread: Some(thread) }
    }

    /// Submits a frame, and times it.
    pub fn submit(&self, frame: wgpu::CommandBuffer, detail: Detail) {
        let (submitted, (finish, finished)) = (Instant::now(), mpsc::channel());
        frame.on_submitted_work_done(move || _ = finish.send(Instant::now()));
        self.queue.submit([frame]);
        _ = self.laps.as_ref().map(|laps| laps.send(Lap { detail, submitted, finished }));
    }

    /// Of the frames that have finished since the last call.
    pub fn times(&self) -> impl Iterator<Item = (Detail, Duration)> {
        self.times.try_iter()
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        self.laps = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn finish(device: &wgpu::Device, lap: &Lap) -> Option<Instant> {
    loop {
        let is_idle = device.poll(wgpu::PollType::Poll).ok()?.is_queue_empty();
        match lap.finished.recv_timeout(TICK) {
            Err(RecvTimeoutError::Timeout) if !is_idle => {}
            outcome => return outcome.ok(),
        }
    }
}
