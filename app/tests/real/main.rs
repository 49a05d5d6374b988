//! The real `moodroom` against real servers and a real OpenXR runtime, which the tests start and stop themselves.
#![cfg(target_os = "linux")]

#[path = "../window/desktop.rs"]
#[expect(dead_code, reason = "the window tests use the rest")]
mod desktop;
mod headset;
mod icecast;
mod loopback;
mod netease;
mod pulse;
#[path = "../../../net/tests/net/server.rs"]
mod server;
mod sound;
mod subsonic;
mod tone;
#[path = "../window/visit.rs"]
#[expect(dead_code, reason = "the window tests use the rest")]
mod visit;
