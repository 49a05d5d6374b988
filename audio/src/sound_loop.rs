//! A sound that goes round and round, at a pitch and a volume that may change at any moment.

use crate::decoder::mended;
use crate::gain::Fade;
use crate::speaker::{Latency, Speaker};
use crate::{Decoder, Error, Frame, RATE, lock};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Seconds for the volume to cross its whole range, and for the pitch to go most of the way to a new one.
const FADE: f32 = 0.03;
const GLIDE: f64 = 0.02;
const PITCHES: [f32; 2] = [0.125, 8.0];
/// Frames written at a time, and how often the device is topped up.
const BLOCK: usize = 240;
const TICK: Duration = Duration::from_millis(5);

/// A sound that repeats, such as an engine's or a fan's. Its pitch and volume glide to where they are set, with no
/// click. Nothing here waits, and dropping it fades it out.
///
/// ```
/// use moodroom_audio::SoundLoop;
///
/// let hum = SoundLoop::from_fn(0.5, |seconds| 0.2 * (std::f32::consts::TAU * 110.0 * seconds).sin());
/// hum.set_pitch(2.0);
/// let mut frames = [[0.0; 2]; 4800];
/// hum.render(&mut frames); // Or `hum.play()`, for the loudspeaker.
/// assert!(frames.iter().any(|frame| frame[0] > 0.19));
/// ```
pub struct SoundLoop {
    voice: Arc<Mutex<Voice>>,
    is_playing: bool,
}

struct Voice {
    frames: Vec<Frame>,
    /// In its own frames: where it is, and the step for each frame of output at pitch 1.
    place: f64,
    step: f64,
    /// It is `None` before the first frame, which has nothing to glide from.
    pitch: Option<f64>,
    wanted_pitch: f64,
    volume: Fade,
}

impl SoundLoop {
    /// The longest loop, in seconds.
    pub const LONGEST: u32 = 120;

    /// From frames at `rate` hertz, whose end should meet their start. With none it is silent.
    pub fn new(mut frames: Vec<Frame>, rate: u32) -> Self {
        frames.as_flattened_mut().iter_mut().for_each(|sample| *sample = mended(*sample));
        frames.resize(frames.len().max(1), [0.0; 2]);
        let (step, mut volume) = (f64::from(rate) / f64::from(RATE), Fade::at(0.0));
        volume.go(1.0, FADE);
        let voice = Voice { frames, place: 0.0, step, pitch: None, wanted_pitch: 1.0, volume };
        Self { voice: Arc::new(voice.into()), is_playing: false }
    }

    /// From a formula, which gives the sample at each time up to `seconds`, or to [`Self::LONGEST`].
    pub fn from_fn(seconds: f32, mut sample: impl FnMut(f32) -> f32) -> Self {
        let length = ((seconds * RATE as f32).round() as u32).min(Self::LONGEST * RATE);
        Self::new((0..length).map(|frame| [sample(frame as f32 / RATE as f32); 2]).collect(), RATE)
    }

    /// From a file that [`Decoder`] reads, up to [`Self::LONGEST`] of it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (mut decoder, mut all, mut some) = (Decoder::open(path)?, Vec::new(), Vec::new());
        let rate = decoder.read(&mut all)?.unwrap_or(RATE);
        let most = Self::LONGEST as usize * rate as usize;
        while all.len() < most && decoder.read(&mut some)? == Some(rate) {
            all.extend_from_slice(&some);
        }
        all.truncate(most);
        Ok(Self::new(all, rate))
    }

    /// Multiplies every frequency, and the speed, by a factor from 1/8 to 8.
    pub fn set_pitch(&self, pitch: f32) {
        if !pitch.is_nan() {
            lock(&self.voice).wanted_pitch = pitch.clamp(PITCHES[0], PITCHES[1]).into();
        }
    }

    /// From 0 to 1, on a scale that feels even to the ear.
    pub fn set_volume(&self, volume: f32) {
        if !volume.is_nan() {
            lock(&self.voice).volume.go(volume.clamp(0.0, 1.0).powi(2), FADE);
        }
    }

    /// Fills `frames` with what comes next, at [`RATE`], for a recording or a mixer of your own.
    pub fn render(&self, frames: &mut [Frame]) {
        lock(&self.voice).render(frames);
    }

    /// Sounds it on the default device from now on, beside any music. While there is no device it is silent, and
    /// looks for one; [`describe_device`](crate::describe_device) says why.
    pub fn play(&mut self) {
        if !std::mem::replace(&mut self.is_playing, true) {
            let voice = self.voice.clone();
            std::thread::spawn(move || feed(&voice));
        }
    }
}

impl Drop for SoundLoop {
    fn drop(&mut self) {
        self.set_volume(0.0);
    }
}

impl Voice {
    fn render(&mut self, output: &mut [Frame]) {
        let length = self.frames.len();
        for frame in output {
            let pitch = self.pitch.get_or_insert(self.wanted_pitch);
            *pitch += (self.wanted_pitch - *pitch) / (GLIDE * f64::from(RATE));
            let around = [length - 1, 0, 1, 2].map(|step| self.frames[(self.place as usize + step) % length]);
            let (share, gain) = (self.place.fract() as f32, self.volume.advance());
            *frame = [0, 1].map(|side| gain * catmull_rom(around.map(|frame| frame[side]), share));
            self.place = (self.place + self.step * *pitch) % length as f64;
        }
    }
}

/// The curve through four samples, a `share` of the way from the second to the third.
fn catmull_rom([a, b, c, d]: [f32; 4], share: f32) -> f32 {
    b + 0.5 * share * (c - a + share * (2.0 * a - 5.0 * b + 4.0 * c - d + share * (3.0 * (b - c) + d - a)))
}

/// Keeps the device fed until the loop has been dropped and its fade has been heard.
fn feed(voice: &Arc<Mutex<Voice>>) {
    let (mut speaker, mut block) = (Speaker::new(Latency::PROMPT), [[0.0; 2]; BLOCK]);
    while Arc::strong_count(voice) > 1 || !lock(voice).volume.is_silent() {
        speaker.tend();
        while speaker.is_hungry() {
            lock(voice).render(&mut block);
            speaker.write(&block);
        }
        std::thread::sleep(TICK);
    }
    std::thread::sleep(2 * Latency::PROMPT.lead);
}
