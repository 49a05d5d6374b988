//! The sound device, and the clock that stands in while there is none.

mod device;

use crate::placement::Whereabouts;
use crate::{Error, Event, Frame, RATE};
use device::Device;
use std::mem::{replace, take};
use std::sync::Arc;
use std::time::{Duration, Instant};

const RETRY_EVERY: Duration = Duration::from_secs(2);

/// How much sound waits to be heard.
#[derive(Clone, Copy)]
pub(crate) struct Latency {
    /// How far ahead of the device the writer stays. A command is heard this much later, plus the device's delay.
    pub lead: Duration,
    /// In seconds: how much the device is asked to take at a time.
    period: f32,
}

impl Latency {
    /// Music needs no quick response, and a device's own choice is often too little to ride out a busy moment.
    pub const STEADY: Self = Self { lead: Duration::from_millis(120), period: 0.04 };
    /// For a sound that answers a key.
    pub const PROMPT: Self = Self { lead: Duration::from_millis(50), period: 0.02 };
}

/// Takes frames in real time, and sounds them whenever there is a device.
pub(crate) struct Speaker {
    latency: Latency,
    whereabouts: Arc<Whereabouts>,
    device: Option<Device>,
    retry_at: Instant,
    has_complained: bool,
    /// With no device: when the frames written so far would end.
    silent_until: Instant,
    /// Frames in all, and before the device was opened.
    pub written: u64,
    written_before_device: u64,
}

impl Speaker {
    pub fn new(latency: Latency) -> Self {
        let now = Instant::now();
        Self {
            latency,
            whereabouts: Arc::default(),
            device: None,
            retry_at: now,
            has_complained: false,
            silent_until: now,
            written: 0,
            written_before_device: 0,
        }
    }

    /// A new place applies to what is already written too, so that a turn of the head is not heard
    /// [`Latency::lead`] late.
    pub fn placed_at(self, whereabouts: Arc<Whereabouts>) -> Self {
        Self { whereabouts, ..self }
    }

    /// Drops a lost device and looks for one. Each spell without a device is reported as it begins and ends.
    pub fn tend(&mut self) -> Option<Event> {
        if self.device.take_if(|device| device.is_lost()).is_some() {
            self.has_complained = true;
            return Some(Event::Problem(Error::DeviceLost));
        }
        if self.device.is_none() && Instant::now() >= self.retry_at {
            self.retry_at = Instant::now() + RETRY_EVERY;
            match Device::open(self.latency, &self.whereabouts) {
                Ok(device) => {
                    (self.device, self.written_before_device) = (Some(device), self.written);
                    return take(&mut self.has_complained).then_some(Event::DeviceFound);
                }
                Err(problem) => return (!replace(&mut self.has_complained, true)).then_some(Event::Problem(problem)),
            }
        }
        None
    }

    pub fn is_audible(&self) -> bool {
        self.device.is_some()
    }

    pub fn is_hungry(&self) -> bool {
        self.device.as_ref().map_or_else(|| self.silent_until <= Instant::now() + self.latency.lead, Device::is_hungry)
    }

    pub fn write(&mut self, frames: &[Frame]) {
        self.written += frames.len() as u64;
        match &mut self.device {
            Some(device) => device.write(frames),
            None => {
                let length = Duration::from_secs(frames.len() as u64) / RATE;
                self.silent_until = self.silent_until.max(Instant::now()) + length;
            }
        }
    }

    /// How many of the frames written have left the loudspeaker. It may fall back a little after a gap.
    pub fn heard(&self) -> u64 {
        let frames = |seconds: f64| (seconds * f64::from(RATE)) as u64;
        match &self.device {
            Some(device) => self.written_before_device + frames(device.seconds_heard()),
            None => {
                let left = self.silent_until.saturating_duration_since(Instant::now());
                self.written.saturating_sub(frames(left.as_secs_f64()))
            }
        }
    }
}

/// Describes the default sound device, or says why there is none.
pub fn describe_device() -> Result<String, Error> {
    Device::open(Latency::STEADY, &Arc::default()).map(|device| device.description)
}
