//! A music player with a built-in composer.
//!
//! A [`Player`] plays a [`Programme`] through the sound device, and never makes a frame loop wait. The music comes
//! from the composer or from a [`Provider`], such as a [`Folder`], a [`Playlist`] or a server, and follows a [`Mood`].
//! [`record`] sends the same mix to a WAV file, a [`Soundtrack`] plays a video's sound, and a [`SoundLoop`] an engine's.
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

mod character;
mod composer;
mod deck;
mod decoder;
mod engine;
mod error;
mod file;
mod folder;
mod gain;
mod loudness;
mod mixer;
mod mood;
mod placement;
mod player;
mod playlist;
mod provider;
mod queue;
mod recording;
mod resampler;
mod sound_loop;
mod soundtrack;
mod source;
mod speaker;
mod synth;
mod text;

pub use character::Character;
pub use composer::{Note, Piece};
pub use decoder::Decoder;
pub use error::Error;
pub use folder::Folder;
pub use mood::Mood;
pub use player::{Event, Player, State};
pub use playlist::Playlist;
pub use provider::{Media, Provider, Query, Track, Tracks};
pub use recording::{LIVE_LIMIT, record};
pub use sound_loop::SoundLoop;
pub use soundtrack::Soundtrack;
pub use source::{Programme, Source};
pub use speaker::describe_device;
/// Bytes to decode, which say whether they can seek.
pub use symphonia::core::io::MediaSource;

/// The rate that everything is mixed and recorded at, in hertz.
pub const RATE: u32 = 48_000;

/// One instant of sound: left and right, with full scale at 1.
pub type Frame = [f32; 2];

/// A thread that panicked leaves nothing half-changed behind these locks, so the others carry on.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
