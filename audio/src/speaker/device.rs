//! An open sound device: a ring of frames, and the callback that empties it.

use super::Latency;
use crate::gain::Bridge;
use crate::placement::{Placement, Whereabouts};
use crate::resampler::Resampler;
use crate::{Error, Frame, RATE};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample};
use std::sync::atomic::{
    AtomicBool, AtomicI64, AtomicU64, AtomicUsize,
    Ordering::{Acquire, Relaxed, Release},
};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

/// A device is lost when it takes nothing for this long after an error, or with none. An error alone is not
/// enough: ALSA's PulseAudio plug-in reports some after an underrun, and carries on.
const STALL_AFTER_ERROR: Duration = Duration::from_millis(250);
const STALL: Duration = Duration::from_secs(4);

/// What the callbacks and the writing thread tell each other.
#[derive(Default)]
struct Signals {
    /// There has been an error since the device last took any sound.
    failed: AtomicBool,
    was_called: AtomicBool,
    largest_request: AtomicUsize,
    /// How much sound the device has taken, and when the first of it would have been heard had there been no gaps.
    /// Both are in microseconds, the second from [`EPOCH`].
    taken: AtomicU64,
    origin: AtomicI64,
    whereabouts: Arc<Whereabouts>,
}

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

pub(super) struct Device {
    _stream: cpal::Stream,
    pub description: String,
    ring: rtrb::Producer<Frame>,
    signals: Arc<Signals>,
    /// [`Latency::lead`] in the device's frames.
    lead: usize,
    resampler: Resampler,
    resampled: Vec<Frame>,
    called_at: Instant,
}

impl Device {
    pub fn open(Latency { lead, period }: Latency, whereabouts: &Arc<Whereabouts>) -> Result<Self, Error> {
        // ALSA prints a dozen lines for each failure unless this thread has a buffer to collect them.
        #[cfg(target_os = "linux")]
        let _chatter = alsa::Output::local_error_handler();
        let device = cpal::default_host().default_output_device();
        let device = device.ok_or_else(|| Error::NoDevice("the system lists none".into()))?;
        Self::start(&device, lead, Some(period), whereabouts)
            .or_else(|_| Self::start(&device, lead, None, whereabouts))
            .map_err(|error| Error::NoDevice(error.to_string()))
    }

    fn start(
        device: &cpal::Device,
        lead: Duration,
        period: Option<f32>,
        whereabouts: &Arc<Whereabouts>,
    ) -> Result<Self, cpal::Error> {
        let config = device.default_output_config()?;
        let (rate, channels) = (config.sample_rate(), config.channels());
        let (ring, frames) = rtrb::RingBuffer::new(2 * rate as usize);
        let signals = Arc::new(Signals { whereabouts: whereabouts.clone(), ..Signals::default() });
        let build = match config.sample_format() {
            SampleFormat::F32 => stream::<f32>,
            SampleFormat::F64 => stream::<f64>,
            SampleFormat::I8 => stream::<i8>,
            SampleFormat::I16 => stream::<i16>,
            SampleFormat::I24 => stream::<cpal::I24>,
            SampleFormat::I32 => stream::<i32>,
            SampleFormat::U8 => stream::<u8>,
            SampleFormat::U16 => stream::<u16>,
            SampleFormat::U32 => stream::<u32>,
            _ => return Err(ErrorKind::UnsupportedConfig.into()),
        };
        let buffer_size =
            period.map_or(BufferSize::Default, |seconds| BufferSize::Fixed((seconds * rate as f32) as u32));
        let stream = build(device, cpal::StreamConfig { buffer_size, ..config.into() }, frames, signals.clone())?;
        stream.play()?;
        let name = device.description().map_or("default".into(), |about| about.name().to_owned());
        Ok(Self {
            _stream: stream,
            description: format!("{name}, {rate} Hz, {channels} channels"),
            ring,
            signals,
            lead: (lead.as_secs_f32() * rate as f32) as usize,
            resampler: Resampler::new(RATE, rate),
            resampled: Vec::new(),
            called_at: Instant::now(),
        })
    }

    pub fn seconds_heard(&self) -> f64 {
        let taken = self.signals.taken.load(Acquire) as i64;
        (EPOCH.elapsed().as_micros() as i64 - self.signals.origin.load(Relaxed)).clamp(0, taken) as f64 * 1e-6
    }

    pub fn is_lost(&mut self) -> bool {
        if self.signals.was_called.swap(false, Relaxed) {
            self.called_at = Instant::now();
        }
        self.called_at.elapsed() > if self.signals.failed.load(Relaxed) { STALL_AFTER_ERROR } else { STALL }
    }

    pub fn is_hungry(&self) -> bool {
        let capacity = self.ring.buffer().capacity();
        let wanted = self.lead.max(2 * self.signals.largest_request.load(Relaxed)).min(capacity / 2);
        capacity - self.ring.slots() < wanted
    }

    pub fn write(&mut self, frames: &[Frame]) {
        self.resampled.clear();
        self.resampler.push(frames, &mut self.resampled);
        // It all fits: the ring is never asked to be more than half full.
        let _ = self.ring.push_partial_slice(&self.resampled);
    }
}

/// The callbacks neither lock nor allocate.
fn stream<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    mut frames: rtrb::Consumer<Frame>,
    signals: Arc<Signals>,
) -> Result<cpal::Stream, cpal::Error> {
    let (channels, on_error, mut bridge) = (usize::from(config.channels), signals.clone(), Bridge::default());
    let (rate, epoch, mut taken) = (u64::from(config.sample_rate), *EPOCH, 0);
    let mut placement = Placement::new(config.sample_rate);
    let fill = move |output: &mut [T], info: &cpal::OutputCallbackInfo| {
        signals.failed.store(false, Relaxed);
        signals.was_called.store(true, Relaxed);
        signals.largest_request.fetch_max(output.len() / channels, Relaxed);
        let ready = frames.slots().min(output.len() / channels);
        if ready > 0 {
            let delay = info.timestamp().playback.saturating_duration_since(info.timestamp().callback);
            let micros = |frames: u64| frames * 1_000_000 / rate;
            signals.origin.store((epoch.elapsed() + delay).as_micros() as i64 - micros(taken) as i64, Relaxed);
            taken += ready as u64;
            signals.taken.store(micros(taken), Release);
        }
        placement.go(signals.whereabouts.get());
        for (index, samples) in output.chunks_exact_mut(channels).enumerate() {
            spread(placement.pass(bridge.pass(if index < ready { frames.pop().ok() } else { None })), samples);
        }
    };
    let fail = move |error: cpal::Error| {
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
            on_error.failed.store(true, Relaxed);
        }
    };
    device.build_output_stream(config, fill, fail, Some(STALL))
}

/// Puts a stereo frame on a device's channels: mixed for one, and on the front pair of more.
fn spread<T: SizedSample + FromSample<f32>>([left, right]: Frame, samples: &mut [T]) {
    let levels = if samples.len() == 1 { [(left + right) / 2.0, 0.0] } else { [left, right] };
    for (channel, sample) in samples.iter_mut().enumerate() {
        *sample = T::from_sample(levels.get(channel).map_or(0.0, |level| level.clamp(-1.0, 0.999_999)));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn stereo_fits_any_number_of_channels() {
        let (mut mono, mut surround) = ([0i16; 1], [9.0f32; 6]);
        super::spread([0.5, 0.0], &mut mono);
        super::spread([0.5, -0.25], &mut surround);
        assert_eq!((mono, surround), ([8192], [0.5, -0.25, 0.0, 0.0, 0.0, 0.0]));
    }
}
