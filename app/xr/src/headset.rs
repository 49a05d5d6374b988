//! A headset that is ready to show a studio.

use crate::{
    Error, Format, Mirror, WindowSize,
    controllers::Controllers,
    eyes::Eyes,
    foreign::{self, Graphics},
    life::{Duty, Life, News},
    runtime::{Runtime, STEREO},
    shell::Shell,
    space::Stage,
};
use moodroom_studio::{Event, Studio, Tracked};
use openxr as xr;
use std::time::{Duration, Instant};

/// The pause between looks at a session that wants no frames.
pub(crate) const IDLE: Duration = Duration::from_millis(20);
/// How long the runtime gets to wind a session down.
const FAREWELL: Duration = Duration::from_secs(2);

/// How a headset is drawn for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// With none, it is the best that the runtime offers.
    pub format: Option<Format>,
    /// Whether to spend only what a phone's GPU can afford.
    pub is_mobile: bool,
}

/// A session with the OpenXR runtime, and the GPU that draws for it.
pub struct Headset {
    pub(crate) eyes: Eyes,
    pub(crate) controllers: Controllers,
    pub(crate) life: Life,
    pub(crate) options: Options,
    stage: Stage,
    blend_mode: xr::EnvironmentBlendMode,
    frames: xr::FrameStream<xr::Vulkan>,
    waiter: xr::FrameWaiter,
    session: xr::Session<xr::Vulkan>,
    pub(crate) graphics: Graphics,
}

impl Headset {
    /// Finds the active runtime's headset. The error says what is missing.
    pub fn connect(options: Options) -> Result<Self, Error> {
        Self::connect_on(&(), options)
    }

    pub(crate) fn connect_on(platform: &impl xr::PlatformInfo, options: Options) -> Result<Self, Error> {
        let runtime = Runtime::find(platform)?;
        let (graphics, (session, waiter, frames)) = foreign::open(&runtime)?;
        Ok(Self {
            eyes: Eyes::new(&runtime, &session, &graphics.gpu, options)?,
            controllers: Controllers::new(&session)?,
            life: Life::default(),
            options,
            stage: Stage::new(&session)?,
            blend_mode: runtime.blend_mode()?,
            frames,
            waiter,
            session,
            graphics,
        })
    }

    /// Makes a window ready to show what the left eye sees. Set `size` whenever the window's changes.
    pub fn mirror(&self, window: impl Into<wgpu::SurfaceTarget<'static>>, size: WindowSize) -> Result<Mirror, Error> {
        Mirror::new(&self.graphics, window.into(), size)
    }

    /// Shows the studio until `should_end` says so, or until the headset is lost, which is the error. Either way the
    /// stroke in hand is ended, and the studio can go on in another shell.
    ///
    /// It paces itself by the headset, so give it a thread that no window's events can hold up.
    pub fn show(
        mut self,
        studio: &mut Studio,
        mirror: Option<Mirror>,
        should_end: impl FnMut() -> bool,
        report: impl FnMut(Event),
    ) -> Result<(), Error> {
        Shell::new(&mut self, studio, mirror, report)?.run(should_end)?;
        _ = self.wind_down();
        Ok(())
    }

    /// Does what the runtime's events ask for.
    pub(crate) fn attend(&mut self) -> Result<(), Error> {
        let mut buffer = xr::EventDataBuffer::new();
        while let Some(event) = self.session.instance().poll_event(&mut buffer)? {
            match News::of(event).and_then(|news| self.life.hear(news)) {
                Some(Duty::Begin) => {
                    self.session.begin(STEREO)?;
                    self.eyes.ask_for_lenses(&self.session);
                }
                Some(Duty::End) => {
                    self.session.end()?;
                    self.eyes.forget();
                }
                Some(Duty::Leave) => return Err(Error::Quit),
                Some(Duty::AskForLenses) => self.eyes.ask_for_lenses(&self.session),
                None => {}
            }
        }
        Ok(())
    }

    /// Waits until the runtime wants the next frame.
    pub(crate) fn begin_frame(&mut self) -> Result<xr::FrameState, Error> {
        let frame = self.waiter.wait()?;
        self.frames.begin()?;
        self.eyes.note_period(frame.predicted_display_period);
        Ok(frame)
    }

    pub(crate) fn track(&mut self, time: xr::Time) -> Result<Tracked, Error> {
        Ok(self.life.tracked(time, self.stage.head(time)?, self.controllers.read(&self.stage, time)?))
    }

    pub(crate) fn views(&self, time: xr::Time) -> Result<Option<[xr::View; 2]>, Error> {
        self.stage.eyes(&self.session, time)
    }

    pub(crate) fn end_frame(&mut self, frame: xr::FrameState) -> Result<(), Error> {
        Ok(self.eyes.hand_over(&self.stage.space, |layers| {
            let layers = if frame.should_render { layers } else { &[] };
            self.frames.end(frame.predicted_display_time, self.blend_mode, layers)
        })?)
    }

    /// Asks to leave, so that the runtime goes back to its home and does not take this for a crash.
    fn wind_down(&mut self) -> Result<(), Error> {
        let deadline = Instant::now() + FAREWELL;
        self.session.request_exit()?;
        while Instant::now() < deadline {
            self.attend()?;
            if self.life.is_running() {
                let frame = self.begin_frame()?;
                self.end_frame(frame)?;
            } else {
                std::thread::sleep(IDLE);
            }
        }
        Ok(())
    }
}
