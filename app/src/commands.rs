//! One module for each command: its arguments, and the calls they turn into.

pub mod bake;
pub mod bench;
pub mod completions;
pub mod doctor;
pub mod key;
pub mod mood;
pub mod music;
pub mod paint;
pub mod render;
pub mod run;
