//! A window, a frame loop and input, for a program that has none of its own.
//!
//! ```no_run
//! use moodroom_renderer::{Camera, Gpu, Renderer, Scene, Settings, View, wgpu::TextureFormat};
//! use moodroom_window::{App, Frame, Options, Window};
//!
//! struct Viewer(Renderer, View, Camera);
//!
//! impl App for Viewer {
//!     type Error = Box<dyn std::error::Error>;
//!
//!     fn new(gpu: &Gpu, _: &Window, _: TextureFormat) -> Result<Self, Self::Error> {
//!         let scene = Scene::load("room.glb")?;
//!         Ok(Self(Renderer::new(gpu, &scene)?, View::new(gpu, Settings::default()), Camera::framing(&scene)))
//!     }
//!
//!     fn draw(&mut self, frame: &mut Frame) -> Result<(), Self::Error> {
//!         Ok(self.0.draw(frame.encoder, &mut self.1, &self.2, frame.target)?)
//!     }
//! }
//!
//! moodroom_window::run::<Viewer>(Options::titled("A room"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod app;
#[cfg(target_os = "linux")]
mod bare_x11;
mod event_loop;
mod input;
mod surface;

pub use winit::{self, keyboard::KeyCode, window::Window};

#[cfg(target_os = "linux")]
pub use self::bare_x11::{take_unclaimed_focus, x11_id};
pub use self::{
    app::{App, Frame},
    event_loop::{Options, run},
    input::Input,
    surface::{Error, Surface},
};
