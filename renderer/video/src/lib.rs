//! Video frames to a texture, and a chroma keyer that needs no settings.
//!
//! A [`Clip`] is a file. Its [`Frame`]s come one after another from [`Clip::frames`], or as a clock reaches them from
//! a [`Playback`]. A [`Keyer`] cuts the backdrop out of each, into a wgpu texture or into memory, and an [`Output`]
//! writes them to files. The crate has no window and plays no sound: it hands out the samples.
//!
//! ```
//! use image::{Rgba, RgbaImage};
//! use moodroom_video::{Controls, Keyer, Matte, wgpu};
//!
//! let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
//! let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
//!
//! let (subject, screen) = (Rgba([200, 120, 90, 255]), Rgba([50, 170, 70, 255]));
//! let shot = RgbaImage::from_fn(320, 240, |x, y| if x.abs_diff(160) < 60 && y > 60 { subject } else { screen });
//!
//! let reading = Keyer::new(&device, &queue).read(&shot.into(), &Controls::default())?;
//! assert!(matches!(reading.matte, Matte::Keyed(backdrop) if backdrop.color() == [50, 170, 70]));
//! let keyed = reading.into_image()?;
//! assert_eq!((keyed[(20, 20)][3], keyed[(160, 200)][3]), (0, 255));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backdrop;
mod clip;
mod controls;
mod error;
mod ffmpeg;
mod frame;
mod keyer;
mod output;
mod playback;

pub use self::{
    backdrop::Backdrop,
    clip::{Clip, Frames, Sound},
    controls::Controls,
    error::Error,
    ffmpeg::{HOW_TO_INSTALL_FFMPEG, abandon_ffmpeg, ffmpeg_version},
    frame::Frame,
    keyer::{Keyer, Matte, Reading},
    output::{Output, Writer},
    playback::Playback,
};
pub use wgpu;
