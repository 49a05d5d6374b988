//! The moodroom experience, independent of any window or headset.

mod room;

pub use room::{Brush, Room};
