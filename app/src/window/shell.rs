//! The loop: a window's events go to the studio, and the studio's picture to the window.

#[cfg(feature = "gamepad")]
mod gamepad;

use super::{
    BUSY, IDLE,
    controls::{self, Command, Controls, Surface},
    create_window,
    cursor::Cursor,
    presenter::Presented,
    recovery::Recovery,
    screen::Screen,
};
use anyhow::{Context, Result};
use moodroom_assets::Ray;
use moodroom_studio::{Action, Event, Mode, Move, Studio};
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, ElementState, MouseButton, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy},
    window::{Window, WindowId},
};

pub struct Shell<Report> {
    studio: Studio,
    report: Report,
    proxy: EventLoopProxy<Presented>,
    window: Option<Arc<Window>>,
    screen: Option<Screen>,
    controls: Controls,
    cursor: Cursor,
    #[cfg(feature = "gamepad")]
    gamepad: gamepad::Gamepad,
    updated: Instant,
    /// Events since the last frame, and those of the frame that is on its way to the screen.
    unshown: Vec<Event>,
    showing: Vec<Event>,
    recovery: Recovery,
    /// By a signal, as when the computer shuts down.
    is_asked_to_end: Arc<AtomicBool>,
    pub outcome: Result<()>,
}

impl<Report: FnMut(Event)> Shell<Report> {
    pub fn new(
        studio: Studio,
        report: Report,
        proxy: EventLoopProxy<Presented>,
        is_asked_to_end: Arc<AtomicBool>,
    ) -> Self {
        Self {
            is_asked_to_end,
            studio,
            report,
            proxy,
            window: None,
            screen: None,
            controls: Controls::default(),
            cursor: Cursor::default(),
            #[cfg(feature = "gamepad")]
            gamepad: Default::default(),
            updated: Instant::now(),
            unshown: vec![Event::Ready { shell: "desktop" }],
            showing: Vec::new(),
            recovery: Recovery::default(),
            outcome: Ok(()),
        }
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        // A window takes only one surface at a time.
        self.screen = None;
        let window = match &self.window {
            Some(window) => window,
            None => self.window.insert(Arc::new(create_window(event_loop).context("cannot open a window")?)),
        };
        self.screen = Some(Screen::new(window, self.studio.scene(), self.proxy.clone())?);
        Ok(())
    }

    /// Brings the studio up to now.
    fn update(&mut self) {
        let Some(window) = &self.window else { return };
        let dt = std::mem::replace(&mut self.updated, Instant::now()).elapsed().as_secs_f32();
        // No time passes before the first frame, or a saved painting's mood and bake would start and hold it up.
        let is_opening =
            [&self.unshown, &self.showing].iter().any(|it| matches!(it.first(), Some(Event::Ready { .. })));
        let dt = if is_opening { 0.0 } else { dt };
        let clearing = self.screen.as_ref().map(|screen| screen.overlay.clearing()).unwrap_or_default();
        let input = self.controls.take_input(clearing, dt);
        let was_looking = is_looking(&self.studio);
        self.unshown.extend(self.studio.update(&input, dt));
        if is_looking(&self.studio) != was_looking {
            self.cursor.capture(window, !was_looking);
        }
    }

    fn draw(&mut self) -> Result<()> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        if screen.draw(&self.studio, self.cursor.position(), &mut self.controls.actions)? {
            self.showing.append(&mut self.unshown);
        }
        screen.tell_problems(&mut self.studio);
        Ok(())
    }

    fn collect_screenshot(&mut self, waits: bool) {
        match self.screen.as_mut().and_then(|screen| screen.saved_screenshot(waits)) {
            Some(Ok(file)) => {
                self.studio.tell(format!("saved a screenshot as {}", file.display()));
                self.unshown.push(Event::Screenshot { file: file.to_string_lossy().into() });
            }
            Some(Err(problem)) => self.studio.tell(format!("{problem:#}")),
            None => {}
        }
    }

    /// All that is on the GPU can be made again from the scene.
    fn recover(&mut self, event_loop: &ActiveEventLoop, fault: anyhow::Error) {
        self.collect_screenshot(true);
        self.screen = None;
        self.controls.release_all();
        if !self.recovery.plan(Instant::now()) {
            self.carry_on_if(Err(fault.context("the GPU keeps failing, so the studio has closed")), event_loop);
        }
    }

    fn carry_on_if(&mut self, outcome: Result<()>, event_loop: &ActiveEventLoop) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }

    fn press(&mut self, window: &Window) {
        let Some(screen) = &self.screen else { return };
        let Some(pointer) = self.cursor.position() else {
            let camera = self.studio.camera();
            let gaze = Ray { origin: camera.eye(), direction: camera.forward() };
            return self.controls.actions.extend(self.cursor.is_captured().then_some(Action::Walk(Move::To(gaze))));
        };
        match is_looking(&self.studio) {
            _ if screen.overlay.covers(pointer) => {}
            true if self.cursor.was_interrupted() => self.cursor.capture(window, true),
            true => self.controls.actions.push(Action::Walk(Move::To(screen.ray(&self.studio, pointer)))),
            false => self.controls.press(screen.ray(&self.studio, pointer)),
        }
    }

    fn obey(&mut self, command: Command, window: &Window, event_loop: &ActiveEventLoop) {
        match command {
            Command::Act(Action::Leave) if is_looking(&self.studio) => self.cursor.capture(window, false),
            Command::Act(action) => self.controls.actions.push(action),
            Command::Screenshot => self.screen.iter_mut().for_each(Screen::ask_for_screenshot),
            Command::Quit => event_loop.exit(),
        }
        self.update();
    }
}

impl<Report: FnMut(Event)> ApplicationHandler<Presented> for Shell<Report> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let outcome = self.open(event_loop);
        self.carry_on_if(outcome, event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        // The last events of a headset's mirror may still come.
        let window = self.window.clone().filter(|window| window.id() == id);
        if window.is_some() && matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed) {
            return event_loop.exit();
        }
        let (Some(window), Some(screen)) = (window, &mut self.screen) else { return };
        screen.notice(&event, self.cursor.is_captured());
        let surface = Surface {
            is_painting: self.studio.mode() == Mode::Painting,
            pointer: self.cursor.position(),
            height: screen.height(),
            modifiers: self.controls.modifiers,
            ray: &|pixel| screen.ray(&self.studio, pixel),
            covers: &|pixel| screen.overlay.covers(pixel),
        };
        self.controls.pointing.notice(&event, &surface, &mut self.controls.actions);
        match event {
            WindowEvent::RedrawRequested => {
                if let Err(fault) = self.draw() {
                    self.recover(event_loop, fault);
                }
            }
            #[cfg(target_os = "linux")]
            WindowEvent::Occluded(false) => moodroom_window::take_unclaimed_focus(&window),
            WindowEvent::Focused(true) => self.cursor.greet(&window, is_looking(&self.studio)),
            WindowEvent::Focused(false) => {
                self.controls.release_all();
                self.cursor.interrupt(&window);
            }
            WindowEvent::ModifiersChanged(modifiers) => self.controls.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { .. } if screen.overlay.is_typing() => self.controls.release_keys(),
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                // The time up to now passed with the keys as they were.
                self.update();
                let stops =
                    !is_synthetic && controls::takes_over(&event) && self.studio.interface().destination.is_some();
                self.controls.actions.extend(stops.then_some(Action::Walk(Move::Stop)));
                if let Some(command) = self.controls.key(&event, self.studio.mode()).filter(|_| !is_synthetic) {
                    self.obey(command, &window, event_loop);
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = self.cursor.move_to(position);
                self.controls.drag(screen.ray(&self.studio, pointer));
            }
            WindowEvent::CursorLeft { .. } => self.cursor.leave(),
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => match state {
                ElementState::Pressed => self.press(&window),
                ElementState::Released => self.controls.lift(),
            },
            WindowEvent::MouseInput { button: MouseButton::Right, state, .. } if is_looking(&self.studio) => {
                self.cursor.capture(&window, self.cursor.is_captured() != state.is_pressed());
            }
            WindowEvent::DroppedFile(file) => self.controls.actions.push(Action::Open(file)),
            _ => {}
        }
    }

    /// Raw motion alone turns the view: it has no part in the jumps that a pointer makes when it is moved or grabbed.
    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event {
            self.controls.look(self.cursor.steer(delta) * self.studio.preferences().steering());
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.is_asked_to_end.load(Ordering::Relaxed) {
            return event_loop.exit();
        }
        if self.screen.is_none()
            && self.recovery.is_due(Instant::now())
            && let Err(fault) = self.open(event_loop)
        {
            self.recover(event_loop, fault);
        }
        #[cfg(feature = "gamepad")]
        self.follow_gamepad(event_loop);
        let pause = if self.controls.are_in_use() || self.studio.is_playing_video() { BUSY } else { IDLE };
        let (usual, turn) = (Instant::now() + pause, self.screen.as_ref().and_then(Screen::next_turn));
        event_loop.set_control_flow(ControlFlow::WaitUntil(turn.map_or(usual, |turn| turn.min(usual))));
        self.update();
        self.collect_screenshot(false);
        let Some(screen) = self.screen.as_mut().filter(|screen| !screen.is_busy()) else { return };
        let is_due = screen.ask_for_frame(&self.studio, self.cursor.position());
        if !screen.is_about_to_sharpen(&self.studio) {
            self.showing.drain(..).for_each(&mut self.report);
            if !is_due {
                self.unshown.drain(..).for_each(&mut self.report);
            }
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.collect_screenshot(true);
        self.update();
        self.unshown.extend(self.studio.close());
        let is_news = |event: &Event| !matches!(event, Event::Ready { .. });
        self.showing.drain(..).chain(self.unshown.drain(..)).filter(is_news).for_each(&mut self.report);
        self.screen = None;
        self.window = None;
    }
}

/// Whether the mouse is for turning the view, and not for a brush or a panel.
fn is_looking(studio: &Studio) -> bool {
    studio.mode() == Mode::Walking && studio.panel().is_none()
}
