//! The moodroom studio in a headset, through OpenXR.
//!
//! This shell turns a runtime's poses and buttons into the studio's input, and has wgpu draw both eyes straight into
//! the runtime's swapchain. All that a visitor can do is the studio's own.
//!
//! ```no_run
//! use moodroom_studio::{Home, Options, Room, Studio};
//! use moodroom_xr::Headset;
//!
//! let headset = Headset::connect(Default::default())?;
//! let mut studio = Studio::open(Room::studio(), Options::new(Home::find()));
//! let lost = headset.show(&mut studio, None, || false, |event| println!("{event:?}"));
//! println!("{lost:?}, and then {:?}", studio.close());
//! # Ok::<(), moodroom_xr::Error>(())
//! ```

#[cfg(target_os = "android")]
mod android;
mod controllers;
mod error;
mod eyes;
mod foreign;
mod formats;
mod headset;
mod life;
mod mirror;
mod runtime;
mod shell;
mod space;
mod stopwatch;

pub use self::{
    error::Error,
    formats::Format,
    headset::{Headset, Options},
    mirror::{Mirror, WindowSize},
    runtime::describe,
};
