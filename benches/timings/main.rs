//! `cargo bench -p moodroom-benches -- [WORD]...` runs the timings whose names hold one of the words, or all.
//!
//! To time a feature, add a line and a function to `features.rs`. To time a kind of frame, add a line to `frames.rs`.

mod brushes;
mod features;
mod frames;
mod meadow;
mod mood;
mod music;
mod navigation;
mod prefabs;
mod saving;
mod scenes;
mod servers;
mod signs;
mod start;
mod stopwatch;
mod video;
mod weather;

use anyhow::{Result, ensure};

fn main() -> Result<()> {
    let (flags, words): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word.starts_with('-'));
    // `cargo test --all-targets` starts this program too, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let is_wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(&word.to_lowercase()));
    let features = || {
        features::ALL
            .iter()
            .chain(brushes::ALL)
            .chain(saving::ALL)
            .chain(mood::ALL)
            .chain(music::ALL)
            .chain(navigation::ALL)
            .chain(meadow::ALL)
            .chain(start::ALL)
            .chain(signs::ALL)
            .chain(video::ALL)
            .chain(weather::ALL)
    };
    let names: Vec<_> = frames::ALL.iter().map(|case| case.0).chain(features().map(|feature| feature.name)).collect();
    ensure!(names.iter().any(|name| is_wanted(name)), "no timing has such a name; there are: {}", names.join(", "));

    frames::time(frames::ALL.iter().filter(|case| is_wanted(case.0)).collect())?;
    stopwatch::time(features().filter(|feature| is_wanted(feature.name)).collect())
}
