//! What `moodroom music play` sends to a sound device.

use crate::pulse::{Pulse, RATE, Running, command, take_turn, wait_until};
use crate::tone::{
    FILE_RATE, HALVES, HERTZ, LEVEL, assert_halves_join, pitch, sounding, whole_sound, worst_click, write_tone,
};
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

fn play(home: &Path) -> Command {
    let mut play = command(env!("CARGO_BIN_EXE_moodroom"), home);
    play.args(["music", "play", "--keep-loudness", "--source"]).arg(home);
    play
}

#[test]
#[ignore = "needs PulseAudio"]
fn a_tone_in_two_files_is_heard_whole_at_its_pitch_with_no_click() {
    let _turn = take_turn();
    let home = tempfile::tempdir().unwrap();
    for (name, frames) in ["1.wav", "2.wav"].into_iter().zip(HALVES) {
        write_tone(&home.path().join(name), frames);
    }
    let pulse = Pulse::start(home.path());
    let run = play(home.path()).output().unwrap();
    assert!(run.status.success() && run.stderr.is_empty() && run.stdout == b"1\n2\n", "{run:?}");
    assert!((assert_halves_join(&pulse) - LEVEL).abs() < 0.005);
}

#[test]
#[ignore = "needs PulseAudio"]
fn stopping_in_the_middle_of_a_tone_fades_it() {
    let _turn = take_turn();
    let home = tempfile::tempdir().unwrap();
    write_tone(&home.path().join("long.wav"), 0..30 * FILE_RATE);
    let pulse = Pulse::start(home.path());
    assert!(play(home.path()).args(["--seconds", "1"]).output().unwrap().status.success());

    let tone = whole_sound(&pulse);
    assert!(worst_click(&tone[RATE / 50..]) < 1e-3);
    assert!(tone[tone.len() - 100..].iter().all(|sample| sample.abs() < LEVEL / 4.0));
}

#[test]
#[ignore = "needs PulseAudio"]
fn a_lost_device_is_reopened() {
    let _turn = take_turn();
    let home = tempfile::tempdir().unwrap();
    write_tone(&home.path().join("long.wav"), 0..60 * FILE_RATE);
    let first = Pulse::start(home.path());
    let log = home.path().join(".log");
    let _player = Running::start(play(home.path()).stdout(Stdio::null()).stderr(File::create(&log).unwrap()));
    wait_until("the tone is heard", || !sounding(&first.heard()).is_empty());
    drop(first);

    let second = Pulse::start(home.path());
    wait_until("the tone is heard again", || sounding(&second.heard()).len() > RATE);
    assert!((pitch(&sounding(&second.heard())[RATE / 2..RATE]) - HERTZ).abs() < 0.5);
    assert!(std::fs::read_to_string(log).unwrap().ends_with("found a sound device\n"));
}
