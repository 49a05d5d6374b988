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
    let naming = |uri: &str| format!(r#"{{"asset": {{"version": "2.0"}}, "images": [{{"uri": "{uri}"}}]}}"#);
    fs::write(folder.path().join("duck.gltf"), naming("d%C3%BCck.png")).unwrap();
    let cloud =
        [&b"glTF\x02\0\0\0\x54\0\0\0\x40\0\0\0JSON"[..], format!("{:64}", naming("sky.exr")).as_bytes()].concat();
    fs::write(folder.path().join("cloud.glb"), cloud).unwrap();
    fs::write(folder.path().join("list.m3u"), "song.WAV").unwrap();
    fs::write(folder.path().join("things.toml"), "version = 1").unwrap();
    fs::write(folder.path().join("room.toml"), "version = 1\ninclude = ['things.toml']").unwrap();
    fs::create_dir(folder.path().join("links")).unwrap();
    for (file, link) in [("song.WAV", "tune.wav"), ("sky.exr", "a.lightmap0.exr"), ("frame1.png", "shot.png")] {
        std::os::unix::fs::symlink(folder.path().join(file), folder.path().join("links").join(link)).unwrap();
    }
    fs::hard_link(folder.path().join("dück.png"), folder.path().join("frame1.png")).unwrap();
    let inputs =
        || ["song.WAV", "sky.exr", "dück.png", "things.toml"].map(|name| fs::read(folder.path().join(name)).unwrap());
    let before = inputs();
    for (arguments, status, cause) in [
        ("music play --source ./song.WAV --seconds 0.1 -o song.WAV", 1, "song.WAV: it is also an input"),
        ("music play --source . --seconds 0.1 -o song.WAV", 1, "song.WAV: it is also an input"),
        ("music play --source list.m3u -o song.WAV", 1, "song.WAV: it is also an input"),
        ("music play --source links -o song.WAV", 1, "song.WAV: it is also an input"),
        ("music play --source song.WAV -o links/../links/tune.wav", 1, "tune.wav: it is also an input"),
        ("render cloud.glb -o sky.exr", 1, "sky.exr: it is also an input"),
        ("bench room.toml --csv things.toml", 1, "things.toml: it is also an input"),
        ("bench room.toml --csv a.txt --html links/../a.txt", 1, "a.txt: it is also another output"),
        ("bake room.toml --sky sky.exr --exr -o links/a.glb", 1, "a.lightmap0.exr: it is also an input"),
        ("paint room.toml --strokes cloud.glb -o ./cloud.glb", 1, "cloud.glb: it is also an input"),
        ("mood dück.png --heat-map frame1.png", 1, "frame1.png: it is also an input"),
        ("key a.mp4 --over dück.png -o dück.png", 1, "dück.png: it is also an input"),
        ("key links/shot.png -o frame%d.png", 1, "frame1.png: it is also an input"),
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
