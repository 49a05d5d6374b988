//! The loop: the headset's poses go to the studio, and the studio's picture to the headset.

use crate::{Error, Headset, Mirror, headset::IDLE};
use moodroom_renderer::Quality;
use moodroom_studio::{Action, Drawing, Event, Input, Studio, Tracked};
use openxr as xr;
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

/// A session that wants no frames knows nothing of the visitor.
const ABSENT: Tracked = Tracked { head: None, hands: [None; 2], recentred: false, focused: false };
/// How long a headset may want no first frame before the visitor is told.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Shell<'a, Report> {
    headset: &'a mut Headset,
    studio: &'a mut Studio,
    report: Report,
    mirror: Option<Mirror>,
    drawing: Drawing,
    /// For the next update.
    actions: Vec<Action>,
    /// They wait until the headset has shown a first picture.
    events: Vec<Event>,
    is_ready: bool,
    /// When to say that it has not.
    nudges_at: Option<Instant>,
    /// When the frame before was to be seen.
    displayed: Option<xr::Time>,
    status: Option<Event>,
}

impl<'a, Report: FnMut(Event)> Shell<'a, Report> {
    pub fn new(
        headset: &'a mut Headset,
        studio: &'a mut Studio,
        mirror: Option<Mirror>,
        report: Report,
    ) -> Result<Self, Error> {
        let gpu = &headset.graphics.gpu;
        let quality = if headset.options.is_mobile { Quality::MOBILE } else { Quality::for_gpu(gpu) };
        let drawing = Drawing::new(gpu, studio.scene(), quality)?;
        for refusal in &headset.controllers.refused {
            studio.tell(format!("the OpenXR runtime refused the buttons of {refusal}"));
        }
        Ok(Self {
            headset,
            studio,
            report,
            mirror,
            drawing,
            actions: Vec::new(),
            events: Vec::new(),
            is_ready: false,
            nudges_at: Some(Instant::now() + PATIENCE),
            displayed: None,
            status: None,
        })
    }

    pub fn run(mut self, mut should_end: impl FnMut() -> bool) -> Result<(), Error> {
        let (mut outcome, gpu) = (Ok(()), self.headset.graphics.gpu.clone());
        while outcome.is_ok() && !should_end() {
            outcome = gpu.guard(|| self.step());
        }
        // Without a headset, the studio ends the stroke and has the hands let go.
        self.update(None, 0.0);
        // wgpu panics when it drops a surface whose last texture a lost device never gave back.
        _ = catch_unwind(AssertUnwindSafe(|| drop(self.mirror.take())));
        self.events.drain(..).for_each(self.report);
        outcome
    }

    fn step(&mut self) -> Result<(), Error> {
        self.headset.attend()?;
        // A runtime stops the session of an app that Android has paused.
        self.studio.hush(cfg!(target_os = "android") && !self.headset.life.is_running());
        if self.headset.life.is_running() {
            self.frame()?;
        } else {
            self.idle();
        }
        if self.is_ready {
            self.events.drain(..).for_each(&mut self.report);
        }
        self.drawing.fault().map_or(Ok(()), |fault| Err(Error::gpu(fault)))
    }

    fn frame(&mut self) -> Result<(), Error> {
        let frame = self.headset.begin_frame()?;
        let time = frame.predicted_display_time;
        let dt = self.displayed.replace(time).map_or(0.0, |before| (time - before).as_nanos() as f32 * 1e-9);
        let tracked = self.headset.track(time)?;
        self.update(Some(tracked), dt);
        self.studio.pulses().iter().for_each(|pulse| self.headset.controllers.vibrate(pulse));
        let is_new = frame.should_render && self.draw(time)?;
        self.headset.end_frame(frame)?;
        self.mirror.iter_mut().for_each(Mirror::present);
        if is_new && !std::mem::replace(&mut self.is_ready, true) {
            self.events.insert(0, Event::Ready { shell: "xr" });
        }
        self.note_status(tracked);
        if !frame.should_render || tracked.head.is_none() {
            self.nudge();
        }
        Ok(())
    }

    fn draw(&mut self, time: xr::Time) -> Result<bool, Error> {
        self.drawing.project(self.studio, &mut self.actions);
        self.drawing.tell_problems(self.studio);
        // As late as can be, since the prediction improves as the frame draws near.
        let Some(views) = self.headset.views(time)? else { return Ok(false) };
        self.headset.eyes.draw(&mut self.drawing, self.studio, views, self.mirror.as_mut())
    }

    /// The painting is still saved while the headset sleeps.
    fn idle(&mut self) {
        std::thread::sleep(IDLE);
        self.displayed = None;
        self.update(Some(ABSENT), IDLE.as_secs_f32());
        self.note_status(ABSENT);
        self.nudge();
    }

    fn nudge(&mut self) {
        if !self.is_ready && self.nudges_at.take_if(|at| *at <= Instant::now()).is_some() {
            (self.report)(Event::Notice { text: "the studio waits for someone to put the headset on".into() });
        }
    }

    fn update(&mut self, tracked: Option<Tracked>, dt: f32) {
        let input = Input { tracked, actions: std::mem::take(&mut self.actions), ..Input::default() };
        // No time passes before the first picture, or the bake would start and hold it up.
        self.events.extend(self.studio.update(&input, if self.is_ready { dt } else { 0.0 }));
    }

    fn note_status(&mut self, Tracked { head, hands, focused, .. }: Tracked) {
        let (controllers, size) = (hands.map(|hand| hand.is_some()), self.headset.eyes.shown_size());
        let status = Event::Headset { focused, tracked: head.is_some(), controllers, size };
        if self.is_ready && self.status.as_ref() != Some(&status) {
            self.events.push(self.status.insert(status).clone());
        }
    }
}
