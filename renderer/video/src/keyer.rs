//! Cuts the backdrop out of frames, on the GPU.

mod parameters;
mod pass;
mod stages;

use crate::{Backdrop, Controls, Error, Frame, backdrop::Survey};
use parameters::Parameters;
use pass::Workshop;
use stages::Stages;
use std::time::Duration;

/// Frames further apart than this are not steadied against each other.
const LONGEST_STEP: Duration = Duration::from_millis(250);
/// A frame with this share of see-through pixels has been cut out already.
const OWN_ALPHA: f32 = 0.002;
/// A frame with less than this share of the backdrop's colour is of something else.
const LEAST_BACKDROP: f32 = 0.003;

/// Where a frame's alpha came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Matte {
    /// This backdrop was cut out.
    Keyed(Backdrop),
    /// The footage has its own, which is kept.
    Own,
    /// No backdrop shows, so the frame is left whole.
    NoBackdrop,
    /// The controls say to keep the backdrop.
    Uncut,
}

/// Keys the frames of one clip, in order, into a texture. It submits its own work.
///
/// The first frame, and the first use of some controls, waits for shaders to compile; see [`Keyer::begin`].
pub struct Keyer {
    workshop: Workshop,
    stages: Option<Stages>,
    backdrop: Option<Backdrop>,
    has_own_alpha: bool,
    /// The last frame's time, and how it was keyed.
    last: Option<(Duration, Controls, Matte)>,
}

/// A keyed frame on its way back from the GPU.
pub struct Reading {
    /// Where its alpha came from.
    pub matte: Matte,
    device: wgpu::Device,
    submission: wgpu::SubmissionIndex,
    buffer: wgpu::Buffer,
    size: [u32; 2],
    stride: usize,
    spare: std::sync::mpsc::Sender<wgpu::Buffer>,
}

impl Keyer {
    /// Borrows a device. wgpu's default limits and no features are enough.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { workshop: Workshop::new(device, queue), stages: None, backdrop: None, has_own_alpha: false, last: None }
    }

    /// Forgets the clip so far, and compiles every shader that one with this frame could need. It submits nothing, so
    /// it can run on another thread while a window draws.
    pub fn begin(&mut self, frame: &Frame) {
        let all = Controls { shrink: 1.0, show_matte: true, ..Controls::default() };
        if let Ok(mut stages) = Stages::new(&self.workshop, frame) {
            let encoder = &mut self.workshop.device.create_command_encoder(&Default::default());
            [true, false].into_iter().for_each(|is_keyed| stages.key(&mut self.workshop, encoder, is_keyed));
            stages.show(&mut self.workshop, encoder, &all);
            stages.make_mips(&mut self.workshop, encoder);
        }
        (self.backdrop, self.has_own_alpha, self.last) = (None, false, None);
    }

    /// Keys a frame into [`Keyer::texture`].
    pub fn draw(&mut self, frame: &Frame, controls: &Controls) -> Result<Matte, Error> {
        let (matte, mut encoder) = self.key(frame, controls)?;
        let stages = self.stages.as_mut().expect("keying made them");
        stages.show(&mut self.workshop, &mut encoder, controls);
        stages.make_mips(&mut self.workshop, &mut encoder);
        self.workshop.queue.submit([encoder.finish()]);
        Ok(matte)
    }

    /// What [`Keyer::draw`] last drew: `Rgba8UnormSrgb` with mips and straight alpha, which can also be viewed as
    /// `Rgba8Unorm`. Colour carries on under clear pixels, so filtering leaves no fringe. It is the same texture for as
    /// long as frames come from the same clip.
    pub fn texture(&self) -> Option<&wgpu::TextureView> {
        self.stages.as_ref()?.picture()
    }

    /// Starts keying a frame into memory, and does not wait. Start the next before you wait for this one.
    pub fn read(&mut self, frame: &Frame, controls: &Controls) -> Result<Reading, Error> {
        let (matte, mut encoder) = self.key(frame, controls)?;
        let stages = self.stages.as_mut().expect("keying made them");
        let (buffer, spare) = stages.read(&mut self.workshop, &mut encoder, controls);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        let (device, submission) = (self.workshop.device.clone(), self.workshop.queue.submit([encoder.finish()]));
        Ok(Reading { matte, device, submission, buffer, size: frame.size, stride: stages.stride() as usize, spare })
    }

    fn key(&mut self, frame: &Frame, controls: &Controls) -> Result<(Matte, wgpu::CommandEncoder), Error> {
        if !self.stages.as_ref().is_some_and(|stages| stages.suit(frame)) {
            (self.stages, self.last) = (Some(Stages::new(&self.workshop, frame)?), None);
        }
        let matte = self.survey(frame, controls);
        let follows = self.last.replace((frame.time, *controls, matte)).is_some_and(|(time, before, was)| {
            let is_next = time < frame.time && frame.time - time < LONGEST_STEP;
            is_next && before == *controls && matches!(was, Matte::Keyed(_))
        });
        let backdrop = if let Matte::Keyed(backdrop) = matte { Some(backdrop) } else { None };
        let stages = self.stages.as_mut().expect("they were just made");
        self.workshop.set_parameters(&Parameters::new(frame, stages.cell(), backdrop, controls, follows));
        let mut encoder = self.workshop.device.create_command_encoder(&Default::default());
        stages.upload(&self.workshop.queue, frame);
        stages.key(&mut self.workshop, &mut encoder, backdrop.is_some());
        Ok((matte, encoder))
    }

    /// The backdrop is held from frame to frame, so that it neither flickers nor is lost when the subject comes close.
    fn survey(&mut self, frame: &Frame, controls: &Controls) -> Matte {
        let survey = Survey::of(frame);
        self.has_own_alpha |= survey.see_through > OWN_ALPHA;
        if self.has_own_alpha && controls.key.is_none() {
            return Matte::Own;
        }
        if controls.keep_backdrop {
            return Matte::Uncut;
        }
        let held = self.backdrop.filter(|_| self.last.is_some_and(|(_, before, _)| before.key == controls.key));
        let still_shows = held.filter(|&held| survey.share_of(held) > LEAST_BACKDROP);
        // While the backdrop shows, a garment that comes to fill the picture does not take its place.
        let found = survey.backdrop(controls.key.or(still_shows.filter(|&held| survey.share_of(held) > 0.05)));
        self.backdrop = match (held, found) {
            (Some(held), Some(found)) => Some(held.eased_toward(found)),
            _ => found.or(held).or(controls.key),
        };
        let shows = found.or(still_shows).or(controls.key).is_some();
        self.backdrop.filter(|_| shows).map_or(Matte::NoBackdrop, Matte::Keyed)
    }
}

impl Reading {
    /// Waits, and lends the frame: rows of sRGB and straight alpha, from the top.
    pub fn with_pixels<T>(self, take: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        let wait = wgpu::PollType::Wait { submission_index: Some(self.submission), timeout: None };
        self.device.poll(wait).map_err(|cause| Error::Gpu(cause.to_string()))?;
        let bytes = self.buffer.get_mapped_range(..).map_err(|cause| Error::Gpu(cause.to_string()))?;
        let [row, height] = [self.size[0] as usize * 4, self.size[1] as usize];
        let taken = if row == self.stride {
            take(&bytes[..row * height])
        } else {
            take(&bytes.chunks(self.stride).take(height).map(|padded| &padded[..row]).collect::<Vec<_>>().concat())
        };
        drop(bytes);
        self.buffer.unmap();
        _ = self.spare.send(self.buffer);
        Ok(taken)
    }

    /// Waits, and gives the frame.
    pub fn into_image(self) -> Result<image::RgbaImage, Error> {
        let [width, height] = self.size;
        self.with_pixels(|rgba| image::RgbaImage::from_raw(width, height, rgba.into()).expect("it is a whole frame"))
    }
}
