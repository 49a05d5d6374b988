//! `cargo bench --bench timings -- [WORD]...` runs the timings whose names hold one of the words, or all.
//!
//! To time a feature, add a line and a function to `features.rs`. To time a kind of frame, add a line to `frames.rs`.

mod brushes;
mod features;
mod frames;
mod green_screen;
mod headset;
mod meadow;
mod mood;
mod music;
mod navigation;
mod prefabs;
mod road;
mod saving;
mod scenes;
mod servers;
mod signs;
mod stage;
mod start;
mod stopwatch;
mod video;
mod weather;

const FEATURES: &[&[stopwatch::Feature]] = &[
    features::ALL,
    brushes::ALL,
    saving::ALL,
    mood::ALL,
    music::ALL,
    navigation::ALL,
    headset::ALL,
    meadow::ALL,
    start::ALL,
    signs::ALL,
    road::ALL,
    video::ALL,
    weather::ALL,
];

fn main() -> anyhow::Result<()> {
    frames::time(frames::ALL.iter().filter(|case| stopwatch::is_wanted(case.0)).collect())?;
    stopwatch::time(FEATURES)
}
