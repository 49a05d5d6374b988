//! What every command owes its user: at a terminal, in a pipe, on Ctrl+C and on a disk that takes no more.

use crate::visit::moodroom;
use moodroom_assets::Scene;
use std::{
    collections::BTreeMap,
    fs,
    io::Read,
    net::TcpListener,
    os::unix::process::ExitStatusExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};
use tempfile::TempDir;

const YARD: &str = "version = 1
objects = [
  { name = 'floor', plane = [1, 1] },
  { name = 'ball', sphere = 0.1, movable = true },
  { name = 'stool', box = [0.2, 0.2, 0.2], at = [0.3, 0, 0], use = 'seat' },
  { unwalkable = [[0, 0], [1, 0], [1, 1]] },
]
";
const STROKES: &str = r##"{"strokes": [{"color": "#d03020", "radius": 0.1, "points": [[-0.3, 0, 0]]}]}"##;
const SIGINT: i32 = 2;

/// A folder with an input for each command, which is the program's temporary folder too.
fn desk() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("yard.toml"), YARD).unwrap();
    fs::write(folder.path().join("strokes.json"), STROKES).unwrap();
    let shot = |x: u32, y: u32| if (20..44).contains(&x) { [200, (x * y) as u8 / 4, 90] } else { [40, 170, 60] };
    image::RgbImage::from_fn(64, 64, |x, y| shot(x, y).into()).save(folder.path().join("shot.png")).unwrap();
    folder
}

/// A line for a shell, in which `$0` is the program.
fn shell(folder: &Path, line: &str) -> Command {
    let (program, mut shell) = (moodroom(folder), Command::new("sh"));
    for (name, value) in program.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell.args(["-c", line]).arg(program.get_program()).current_dir(folder).env("TMPDIR", folder);
    shell
}

fn run(folder: &Path, line: &str) -> (Option<i32>, String) {
    let output = shell(folder, line).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    fs::read_dir(folder).unwrap().flatten().map(|entry| (entry.path(), fs::read(entry.path()).ok())).collect()
}

fn interrupt_when(mut program: Child, mut is_time: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_time() {
        assert!(program.try_wait().unwrap().is_none() && start.elapsed() < Duration::from_secs(120));
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", program.id())]).status().unwrap().success());
    assert_eq!(program.wait().unwrap().signal(), Some(SIGINT));
}

#[test]
fn completions_know_the_commands_and_their_options() {
    let folder = tempfile::tempdir().unwrap();
    let complete = |words: &str, index: usize| {
        let call = format!("COMP_WORDS=(moodroom {words}); COMP_CWORD={index}; _moodroom moodroom ${{COMP_WORDS[-1]}}");
        run(folder.path(), &format!("($0 completions bash; echo '{call}; echo ${{COMPREPLY[@]}}') | bash")).1
    };
    assert_eq!([complete("ren", 1), complete("music play --sec", 3)], ["render\n", "--seconds\n"]);
}

#[test]
fn progress_is_shown_only_on_a_terminal() {
    let (desk, line) = (desk(), "$0 music play --seconds 2 -o a.wav");
    let (_, piped) = run(desk.path(), line);
    let (_, shown) = run(desk.path(), &format!("TERM=xterm script -qec \"stty cols 80; {line}\" /dev/null"));
    assert!(piped.contains("wrote") && !piped.contains("recording") && !piped.contains('\x1b'), "{piped}");
    assert!(shown.contains("wrote") && shown.contains("recording"), "{shown}");
}

#[test]
fn a_closed_pipe_is_no_failure_and_a_full_one_is() {
    let desk = desk();
    let lines =
        ["completions zsh", "mood shot.png", "doctor", "bake yard.toml --quality draft -o a.glb", "mood absent.png"];
    for line in lines {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = shell(desk.path(), &format!("exec $0 {line}"));
        let status = command.stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert_eq!(status.code(), Some(line.contains("absent").into()), "{line}");
    }
    let (code, words) = run(desk.path(), "$0 mood shot.png > /dev/full");
    assert!(code == Some(1) && words.contains("standard output: No space left"), "{words}");
}

#[test]
fn a_baked_scene_file_keeps_what_moves_and_says_what_it_loses() {
    let desk = desk();
    let (code, words) = run(desk.path(), "$0 bake yard.toml --quality draft -o a.glb");
    assert!(code == Some(0) && words.contains(r#"use = "seat""#) && words.contains("unwalkable"), "{words}");
    let scene = Scene::load(desk.path().join("a.glb")).unwrap();
    let is_movable = |name| scene.placed(scene.find(name).unwrap()).unwrap().movable;
    assert!(scene.baked_light().is_some() && is_movable("ball") && !is_movable("floor"));
}

#[test]
fn an_interrupted_bake_leaves_nothing() {
    let desk = desk();
    fs::write(desk.path().join("field.toml"), "version = 1\nobjects = [{ box = [20, 20, 20] }]").unwrap();
    let before = contents(desk.path());
    let program = shell(desk.path(), "exec $0 bake field.toml --quality best -o a.glb").spawn().unwrap();
    interrupt_when(program, || contents(desk.path()).keys().any(|path| path.join("scene.glb").exists()));
    assert!(contents(desk.path()) == before);
}

#[test]
fn a_recording_that_waits_for_a_silent_server_can_be_interrupted() {
    let (desk, server) = (desk(), TcpListener::bind("127.0.0.1:0").unwrap());
    let line = format!("exec $0 music play --source http://{}/a.mp3 -o a.wav", server.local_addr().unwrap());
    let (before, program) = (contents(desk.path()), shell(desk.path(), &line).spawn().unwrap());
    let (mut request, _) = server.accept().unwrap();
    interrupt_when(program, || request.read(&mut [0]).is_ok() && contents(desk.path()) != before);
    assert!(contents(desk.path()) == before);
}

#[test]
fn an_interrupted_key_ends_an_ffmpeg_that_hangs() {
    let (desk, tools) = (desk(), tempfile::tempdir().unwrap());
    let stand_in = r#"printf '#!/bin/sh\necho $$ > "$0.pid"\nexec sleep 200\n' > ffmpeg && chmod +x ffmpeg"#;
    assert_eq!(run(tools.path(), stand_in).0, Some(0));
    let line = format!("PATH={}:$PATH exec $0 key shot.png -o a.webm", tools.path().display());
    let (before, program) = (contents(desk.path()), shell(desk.path(), &line).stderr(Stdio::null()).spawn().unwrap());
    let pid = || fs::read_to_string(tools.path().join("ffmpeg.pid")).unwrap_or_default();
    interrupt_when(program, || pid().ends_with('\n'));
    assert!(contents(desk.path()) == before && !Path::new("/proc").join(pid().trim()).exists());
}

/// A limit on the size of files stands in for a full disk, since anyone may set one.
#[test]
fn an_output_that_does_not_fit_is_named_and_the_old_one_stays() {
    let desk = desk();
    assert_eq!(run(desk.path(), "$0 paint yard.toml --strokes strokes.json -o yard.glb").0, Some(0));
    for (arguments, output) in [
        ("render yard.glb --size 64x64 -o", "old.png"),
        ("render yard.glb --size 64x64 -o", "old.exr"),
        ("bake yard.glb --quality draft -o", "old.glb"),
        ("paint yard.glb --strokes strokes.json -o", "old.glb"),
        ("mood shot.png --heat-map", "old.png"),
        ("key shot.png -o", "old.png"),
        ("key shot.png -o", "old.webm"),
        ("music play --seconds 1 -o", "old.wav"),
        ("bench yard.glb --size 16x16 --frames 1 --html", "old.html"),
    ] {
        fs::write(desk.path().join(output), "old").unwrap();
        let before = contents(desk.path());
        let line = format!("trap '' XFSZ; ulimit -f 0; MESA_SHADER_CACHE_DISABLE=true $0 {arguments} {output}");
        let (code, words) = run(desk.path(), &line);
        assert!(code == Some(1) && words.contains(output) && words.contains("too large"), "{arguments}: {words}");
        assert!(contents(desk.path()) == before, "{arguments}");
    }
}
