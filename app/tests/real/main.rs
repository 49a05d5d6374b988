//! The real `moodroom` against real servers, which the tests start and stop themselves.
#![cfg(target_os = "linux")]

mod pulse;
mod sound;
