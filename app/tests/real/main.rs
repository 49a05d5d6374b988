//! The real `moodroom` against real servers, which the tests start and stop themselves.
#![cfg(target_os = "linux")]

mod icecast;
mod loopback;
mod netease;
mod pulse;
#[path = "../../../net/tests/net/server.rs"]
mod server;
mod sound;
mod subsonic;
mod tone;
