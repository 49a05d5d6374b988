//! A music player with a built-in composer.
//!
//! A [`Player`] plays a [`Programme`] (the composer, a file or a folder, in a [`Mood`]) through the sound device,
//! and never makes a frame loop wait. [`record`] sends the same mix to a WAV file.
//!
//! ```
//! use moodroom_audio::{Event, Mood, Programme, record};
//! use std::{io::Cursor, time::Duration};
//!
//! let programme = Programme { mood: Mood::Contentment, seed: 7, ..Programme::default() };
//! let mut wav = Cursor::new(Vec::new());
//! let length = record(programme, Some(Duration::from_secs(2)), &mut wav, |event| {
//!     if let Event::Track(track) = event {
//!         println!("{track}");
//!     }
//! })?;
//! assert_eq!(length, Duration::from_secs(2));
//! # Ok::<(), moodroom_audio::Error>(())
//! ```
//!
//! In a frame loop:
//!
//! ```no_run
//! use moodroom_audio::{Event, Mood, Player, Programme};
//!
//! let mut player = Player::new(Programme { repeat: true, ..Programme::default() });
//! player.play();
//! player.set_mood(Mood::Awe);
//! while let Some(event) = player.poll() {
//!     match event {
//!         Event::Track(track) => println!("{track}"),
//!         Event::Problem(problem) => eprintln!("{problem}"),
//!         Event::DeviceFound | Event::Finished => {}
//!     }
//! }
//! ```

mod composer;
mod deck;
mod decoder;
mod error;
mod gain;
mod mixer;
mod mood;
mod player;
mod playlist;
mod recording;
mod resampler;
mod source;
mod speaker;
mod synth;
mod tags;

pub use composer::{Note, Piece};
pub use decoder::Decoder;
pub use error::Error;
pub use mood::Mood;
pub use player::{Event, Player, State};
pub use recording::record;
pub use source::{Programme, Source, Track};
pub use speaker::describe_device;
/// Bytes to decode, which say whether they can seek.
pub use symphonia::core::io::MediaSource;

/// The rate that everything is mixed and recorded at, in hertz.
pub const RATE: u32 = 48_000;

/// One instant of sound: left and right, with full scale at 1.
pub type Frame = [f32; 2];
