//! The crate against scripted servers on loopback.

mod netease;
mod server;
mod streams;
mod subsonic;

use moodroom_net::{Agent, Error, Songs};
use std::time::Duration;

/// For servers that never answer.
fn impatient() -> Agent {
    Agent::with_patience(Duration::from_millis(500))
}

fn titles(songs: Songs) -> Vec<String> {
    songs.map(|song| song.unwrap().title).collect()
}

fn failure(mut songs: Songs) -> Error {
    let error = songs.next().unwrap().unwrap_err();
    assert!(songs.next().is_none(), "an error ends the list");
    error
}

fn noise(length: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..length).map(|_| random.u8(..)).collect()
}

fn read_all(mut bytes: impl std::io::Read) -> Vec<u8> {
    let mut all = Vec::new();
    bytes.read_to_end(&mut all).unwrap();
    all
}
