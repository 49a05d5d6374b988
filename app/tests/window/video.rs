//! `moodroom key`, and video in the window.

use crate::{
    desktop::Desktop,
    visit::{Visit, moodroom},
};
use image::{Rgba, RgbaImage};
use serde_json::json;
use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

const RED: [u8; 4] = [200, 0, 0, 255];

fn save_shot(file: &Path) {
    let color = |x: u32, y| if x.abs_diff(80) < 40 && y > 20 { RED } else { [40, 170, 60, 255] };
    RgbaImage::from_fn(160, 120, |x, y| Rgba(color(x, y))).save(file).unwrap();
}

fn film(folder: &Path, arguments: &str) {
    save_shot(&folder.join("shot.png"));
    let arguments = format!("-v error -loop 1 -i shot.png -pix_fmt yuv420p {arguments}");
    assert!(Command::new("ffmpeg").current_dir(folder).args(arguments.split(' ')).status().unwrap().success());
}

/// The exit code, the standard output and the standard error.
fn key(folder: &Path, arguments: &[&str]) -> (i32, Vec<u8>, String) {
    let output = moodroom(folder).current_dir(folder).arg("key").args(arguments).output().unwrap();
    (output.status.code().unwrap(), output.stdout, String::from_utf8(output.stderr).unwrap())
}

#[test]
fn key_writes_alpha_composites_and_raw_frames_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, odd) = (folder.path(), "-it's \"a\" clip.mp4");
    film(folder, "-frames:v 12 -vf fade=in:0:4 clip.mp4");
    fs::rename(folder.join("clip.mp4"), folder.join(odd)).unwrap();
    let (code, raw, remarks) = key(folder, &[odd, "-o", "-"]);
    assert!((code, raw.len()) == (0, 12 * 160 * 120 * 4) && remarks.contains("left whole: 1"), "{remarks}");
    assert_eq!((raw[3], raw[raw.len() - 1]), (255, 0));

    RgbaImage::from_pixel(7, 9, Rgba([0, 0, 250, 255])).save(folder.join("sea.png")).unwrap();
    for (options, corner) in [(&[][..], None), (&["--over", "sea.png"], Some(250)), (&["--over", "#000011"], Some(17))]
    {
        assert_eq!(key(folder, &[&["shot.png", "-o", "-out.png"], options].concat()).0, 0);
        let out = image::open(folder.join("-out.png")).unwrap().into_rgba8();
        assert_eq!((out[(80, 80)].0, (out[(3, 3)][3] > 0).then_some(out[(3, 3)][2])), (RED, corner));
    }
}

#[test]
fn key_says_what_is_wrong_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    film(folder, "-frames:v 3 -vf hue=s=0 grey.mp4");
    fs::copy(folder.join("shot.png"), folder.join("a-1.png")).unwrap();
    for (arguments, code, words) in [
        ("grey.mp4 -o out.webm", 1, "no backdrop in grey.mp4"),
        ("shot.png -o shot.png", 1, "also an input"),
        ("a-1.png -o a-%d.png", 1, "also an input"),
        ("shot.png -o out.mp4", 1, "cannot hold alpha"),
        ("shot.png -o out.png --over gone.jpg", 1, "gone.jpg"),
        ("shot.png -o out.png --cutof 0.1", 2, "cutof"),
        ("shot.png -o out.avi", 2, ".webm"),
        ("shot.png -o out.png --key #808080", 2, "needs a hue"),
        ("shot.png -o out.png --crop 0.6,0,0.6,0", 2, "leave some"),
    ] {
        let outcome = key(folder, &arguments.split(' ').collect::<Vec<_>>());
        assert!(outcome.0 == code && outcome.2.contains(words), "{arguments}: {}", outcome.2);
    }
    let without_ffmpeg =
        moodroom(folder).current_dir(folder).env("PATH", "").args(["key", "grey.mp4", "-o", "-"]).output();
    assert!(String::from_utf8(without_ffmpeg.unwrap().stderr).unwrap().contains("Install it"));
    assert_eq!(fs::read_dir(folder).unwrap().count(), 3);
}

#[test]
fn an_interrupted_key_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    film(folder.path(), "-frames:v 600 -preset ultrafast long.mp4");
    let mut command = moodroom(folder.path());
    let mut program =
        command.current_dir(&folder).args(["key", "long.mp4", "-o", "a.webm"]).stderr(Stdio::null()).spawn().unwrap();
    let files = || fs::read_dir(&folder).unwrap().count();
    eventually("a draft", || files() == 3);
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", program.id())]).status().unwrap().success());
    assert_eq!((program.wait().unwrap().code(), files()), (None, 2));
}

#[test]
fn a_clip_that_is_cut_short_fails_unless_it_is_to_be_salvaged() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    film(folder, "-frames:v 20 -g 1 cut.mkv");
    let bytes = fs::read(folder.join("cut.mkv")).unwrap();
    fs::write(folder.join("cut.mkv"), &bytes[..bytes.len() * 2 / 3]).unwrap();
    fs::write(folder.join("a.webm"), "older").unwrap();
    let is_older = || fs::read(folder.join("a.webm")).unwrap() == b"older";

    let (code, _, words) = key(folder, &["cut.mkv", "-o", "a.webm"]);
    assert!(
        code == 1 && words.contains("cut.mkv is cut short") && words.contains("--salvage") && is_older(),
        "{words}"
    );
    let (code, _, words) = key(folder, &["cut.mkv", "-o", "a.webm", "--salvage"]);
    assert!(code == 0 && words.contains("cut short") && !is_older(), "{words}");
}

#[cfg(target_os = "linux")]
#[test]
fn no_ffmpeg_outlives_a_killed_key_or_a_closed_pipe() {
    let folder = tempfile::tempdir().unwrap();
    // Ten hours of sound, which an encoder would need minutes to finish.
    film(folder.path(), "-frames:v 600 -preset ultrafast mute.mp4");
    let sound = "-v error -i mute.mp4 -f lavfi -i anoisesrc=r=100:d=36000 -c:v copy -c:a pcm_u8 long.mkv";
    assert!(Command::new("ffmpeg").current_dir(&folder).args(sound.split(' ')).status().unwrap().success());
    let clip = folder.path().join("long.mkv");
    let ffmpegs = || {
        let commands = fs::read_dir("/proc").unwrap().filter_map(|it| fs::read(it.ok()?.path().join("cmdline")).ok());
        let is_ours = |command: &Vec<u8>| String::from_utf8_lossy(command).contains(clip.to_str().unwrap());
        commands.filter(|command| command.starts_with(b"ffmpeg")).filter(is_ours).count()
    };
    let start = |output| {
        let mut command = moodroom(folder.path());
        command.current_dir(&folder).arg("key").arg(&clip).args(["-o", output]);
        command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    };

    let mut program = start("-");
    eventually("the decoder", || ffmpegs() == 1);
    program.stdout = None;
    assert_eq!((program.wait().unwrap().code(), ffmpegs()), (Some(1), 0));

    let mut program = start("a.webm");
    let has_draft = || fs::read_dir(&folder).unwrap().any(|it| it.unwrap().path().join("1").exists());
    eventually("the encoder's draft", has_draft);
    program.kill().and_then(|()| program.wait()).unwrap();
    eventually("their end", || ffmpegs() == 0);
}

#[test]
fn a_video_lies_over_the_view_and_a_dropped_one_stands_in_the_room() {
    let (folder, desktop) = (tempfile::tempdir().unwrap(), Desktop::start([640, 480]));
    film(folder.path(), "-frames:v 25 clip.mp4");
    let [scene, clip] = ["floor.glb", "clip.mp4"].map(|name| folder.path().join(name));
    save_floor(&scene);
    let arguments =
        [scene.to_str().unwrap(), "--quality", "draft", "--video", clip.to_str().unwrap(), "--video-on", "overlay"];
    let mut visit = Visit::start(&desktop, folder.path(), &arguments);
    let is_red = |[blue, green, red]: [u8; 3]| red / 2 > green.max(blue);
    let reds = |row: u32| {
        let screenshot = desktop.screenshot();
        (0..640).filter(|&x| is_red(screenshot.pixel([x, row]).try_into().unwrap())).count()
    };
    // The overlay is 216 pixels high and 288 wide, and half of that width is the subject.
    eventually("the overlay", || (135..150).contains(&reds(400)) && reds(280) == 0);
    desktop.xdotool("key k");
    visit.wait_for(json!({ "event": "video", "name": "clip.mp4", "playing": false }));

    desktop.drop_files(&[&clip]);
    visit.wait_for(json!({ "event": "video", "playing": true }));
    eventually("the figure", || reds(280) > 40);
    visit.quit(&desktop);
}

fn save_floor(file: &Path) {
    use glam::{Vec2, vec3};
    use moodroom_assets::{Camera, Content, Material, Mesh, Object, Scene, Transform};
    let mut scene = Scene::new();
    let (mesh, material) =
        (scene.add_mesh(Mesh::plane(Vec2::splat(9.0))).unwrap(), scene.add_material(Material::default()));
    scene.add(Object::shape(mesh, material));
    let (eye, target) = (vec3(0.0, 1.6, 3.0), vec3(0.0, 1.6, 0.0));
    scene.add(
        Object::new(Content::Camera(Camera::looking_at(eye, target).projection)).at(Transform::looking_at(eye, target)),
    );
    scene.export(file).unwrap();
}

fn eventually(what: &str, is_done: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(90), "no sign of {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
