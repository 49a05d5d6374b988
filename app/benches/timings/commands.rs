//! Whole commands, from the start of the process to its end.

use crate::{
    inputs,
    stopwatch::{Feature, Stopwatch},
};
use anyhow::{Result, ensure};
use std::{path::Path, process::Command};

macro_rules! commands {
    ($($name:literal: $small:literal $unit:literal, $inputs:expr => $words:literal;)*) => {
        &[$(Feature { name: $name, small: ($small, $unit), time: |size, watch| run($words, $inputs, size, watch) }),*]
    };
}

pub const ALL: &[Feature] = commands! {
    "command/load": 100 "meshes", inputs::balls => "render balls.glb -o out.png --size 160x90";
    "command/unwrap": 5 "meshes", inputs::balls => "bake balls.glb -o out.glb --quality draft";
    "command/bake": 10 "crates", inputs::yard => "bake yard.toml -o out.glb --quality draft";
    "command/stroke": 30 "strokes", |it, count| inputs::yard(it, 1).and(inputs::strokes(it, count))
        => "paint yard.toml -o out.glb --strokes strokes.json";
    "command/mood": 207_360 "pixels", inputs::shot => "mood shot.png --model builtin";
    "command/key": 207_360 "pixels", inputs::shot => "key shot.png -o out.png";
    "command/decode": 20 "seconds", |it, seconds| inputs::music(it, 1, seconds)
        => "music play --source music -o out.wav";
    "command/search": 500 "tracks", |it, tracks| inputs::music(it, tracks, 1) => "music search 477 --source music";
};

fn run(words: &str, prepare: fn(&Path, u32) -> Result<()>, size: u32, watch: &mut Stopwatch) -> Result<()> {
    let folder = tempfile::tempdir()?;
    prepare(folder.path(), size)?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_moodroom"));
    command.args(words.split(' ')).current_dir(&folder).env("MOODROOM_HOME", folder.path());
    while watch.wants_more() {
        let output = watch.time(|| command.output())?;
        ensure!(output.status.success(), "moodroom {words}: {}", String::from_utf8_lossy(&output.stderr));
    }
    Ok(())
}
