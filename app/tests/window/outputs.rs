//! What the commands refuse to write.

use crate::visit::moodroom;
use std::fs;

#[test]
fn an_output_that_is_an_input_or_cannot_be_written_is_refused_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| {
        let output = moodroom(folder.path()).current_dir(&folder).args(arguments.split(' ')).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    for _again in 0..2 {
        assert_eq!(run("music play --seconds 1 -o song.WAV").0, Some(0));
    }
    fs::write(folder.path().join("sky.exr"), "a panorama").unwrap();
    fs::write(folder.path().join("dück.png"), "a texture").unwrap();
    fs::write(folder.path().join("duck.gltf"), r#"{"images": [{"uri": "d%C3%BCck.png"}]}"#).unwrap();
    let inputs = || ["song.WAV", "sky.exr", "dück.png"].map(|name| fs::read(folder.path().join(name)).unwrap());
    let before = inputs();
    for (arguments, status, cause) in [
        ("music play --source ./song.WAV --seconds 0.1 -o song.WAV", 1, "song.WAV: it is also an input"),
        ("music play --source . --seconds 0.1 -o song.WAV", 1, "song.WAV: it is also an input"),
        ("music play -o song.mp3", 2, "must end in .wav"),
        ("render --sky sky.exr -o sky.exr", 1, "sky.exr: it is also an input"),
        ("render duck.gltf -o dück.png", 1, "dück.png: it is also an input"),
        ("render -o absent/a.png", 1, "absent/a.png: there is no such folder"),
        ("paint a.glb --strokes a.json -o absent/a.glb", 1, "absent/a.glb: there is no such folder"),
    ] {
        let (code, error) = run(arguments);
        assert!(code == Some(status) && error.contains(cause), "{arguments}: {code:?}, {error}");
    }
    assert!(inputs() == before);
}
