//! The visitor in a headset.

mod tracked;

pub use tracked::{Controller, Pose, Pulse, Side, Tracked};
