//! Runs each example as its user would, and looks at what it shows. Each window gets an Xvfb of its own.
//!
//! `cargo test` builds the examples. Before `cargo test --test examples`, run `cargo build --examples`.
#![cfg(target_os = "linux")]

use image::{Rgb, RgbImage};
use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};
use tempfile::TempDir;

/// The examples' window at half scale, which is quicker to draw.
const SIZE: [u32; 2] = [480, 300];
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

fn example(name: &str) -> Command {
    let path = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples").join(name);
    assert!(path.exists(), "{} is not built: run `cargo build --examples` in this profile", path.display());
    Command::new(path)
}

/// A process that ends with the test, even a failed one.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// An X server with one example on it.
struct Desktop {
    app: Running,
    server: Running,
    display: String,
    folder: TempDir,
}

impl Desktop {
    fn show(example: &mut Command) -> Self {
        let folder = TempDir::new().unwrap();
        let mut xvfb = Command::new("Xvfb");
        let screen = format!("{}x{}x24", SIZE[0], SIZE[1]);
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-terminate", "-screen", "0", &screen, "-fbdir"]);
        let server = xvfb.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Running(server.expect("these tests need Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb did not start");
        let (display, log) = (format!(":{}", number.unwrap()), File::create(folder.path().join("log")).unwrap());
        example.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "0.5");
        example.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        let app = Running(example.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
        Self { app, server, display, folder }
    }

    fn xdotool(&self, words: &str) {
        let status = Command::new("xdotool").env("DISPLAY", &self.display).args(words.split(' ')).status();
        assert!(status.expect("these tests need xdotool").success(), "xdotool {words}");
    }

    /// With no window manager, nothing else gives a window the keyboard.
    fn press(&self, keys: &str) {
        self.xdotool("search --onlyvisible --name . windowfocus --sync");
        self.xdotool(&format!("key {keys}"));
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// The screen is an XWD file, which ends with its pixels. It is black once the server has gone.
    fn screen(&self) -> RgbImage {
        let Ok(file) = fs::read(self.folder.path().join("Xvfb_screen0")) else {
            return RgbImage::new(SIZE[0], SIZE[1]);
        };
        let pixels = file[file.len() - (SIZE[0] * SIZE[1] * 4) as usize..].as_chunks().0;
        RgbImage::from_vec(SIZE[0], SIZE[1], pixels.iter().flat_map(|&[b, g, r, _]| [r, g, b]).collect()).unwrap()
    }

    #[track_caller]
    fn wait<T>(&mut self, what: &str, found: impl Fn(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let has_ended = self.app.0.try_wait().unwrap().is_some();
            if let Some(found) = found(self) {
                return found;
            }
            if has_ended || start.elapsed() > PATIENCE {
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{what}.png"));
                self.screen().save(&path).unwrap();
                panic!("never saw {what}; the screen is in {}, and the example said:\n{}", path.display(), self.log());
            }
            std::thread::sleep(Duration::from_millis(40));
        }
    }

    #[track_caller]
    fn sees(&mut self, what: &str, shows: impl Fn(&RgbImage) -> bool) -> RgbImage {
        self.wait(what, |desktop| Some(desktop.screen()).filter(&shows))
    }

    #[track_caller]
    fn reads(&mut self, text: &str) {
        self.wait("the text", |desktop| desktop.log().contains(text).then_some(()));
    }

    #[track_caller]
    fn ends_well(mut self) {
        let status = self.wait("the end", |desktop| desktop.app.0.try_wait().unwrap());
        assert!(status.success(), "{status}: {}", self.log());
        // It ends with its last client, and tidies its socket away.
        self.server.0.wait().unwrap();
    }

    #[track_caller]
    fn close(self) {
        self.press("Escape");
        self.ends_well();
    }
}

type Color = fn([f32; 3]) -> bool;
const RED: Color = |[r, g, b]| r > 2.0 * g.max(b) + 20.0;
const GREEN: Color = |[r, g, b]| g > 1.5 * r.max(b) + 20.0;
const BLUE: Color = |[r, g, b]| b > 1.1 * r.max(g) + 10.0;
const MAGENTA: Color = |[r, g, b]| r.min(b) > 2.0 * g + 20.0;
const ORANGE: Color = |[r, g, b]| r > 200.0 && g < 0.6 * r && b < 0.3 * r;
const WARM: Color = |[r, _, b]| r > b + 30.0;
const ICY: Color = |[r, g, b]| b > r && g > 130.0;
const COLORFUL: Color = |[r, g, b]| r.max(g).max(b) - r.min(g).min(b) > 6.0;
const DARK: Color = |[r, g, b]| r.max(g).max(b) < 60.0;

fn is(color: Color, pixel: &Rgb<u8>) -> bool {
    color(pixel.0.map(f32::from))
}

fn count(color: Color, picture: &RgbImage) -> usize {
    picture.pixels().filter(|pixel| is(color, pixel)).count()
}

fn part(picture: &RgbImage, [x, y]: [u32; 2], [width, height]: [u32; 2]) -> RgbImage {
    image::imageops::crop_imm(picture, x, y, width, height).to_image()
}

/// Pixels that differ by more than noise does.
fn changed(before: &RgbImage, after: &RgbImage) -> usize {
    before.pixels().zip(after.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 30).count()
}

/// A red triangle. For the second half of its two-second clip it has shrunk away, and shows a green one behind it.
fn traffic_light(folder: &TempDir) -> PathBuf {
    let corners = [-1.0_f32, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0];
    let numbers = [&corners[..], &[0.0, 1.0, 2.0], &[1.0; 3], &[0.01; 6]].concat();
    fs::write(folder.path().join("light.bin"), bytemuck::cast_slice(&numbers)).unwrap();
    let json = r#"{
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0}, {"mesh": 1, "translation": [0, 0, -0.01]}],
        "meshes": [
            {"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]},
            {"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}
        ],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0, 0, 1], "metallicFactor": 0}},
            {"pbrMetallicRoughness": {"baseColorFactor": [0, 0.8, 0, 1], "metallicFactor": 0}}
        ],
        "animations": [{
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}],
            "samplers": [{"input": 1, "output": 2, "interpolation": "STEP"}]
        }],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 3, "type": "VEC3"}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 84}],
        "buffers": [{"uri": "light.bin", "byteLength": 84}]
    }"#;
    let path = folder.path().join("light.gltf");
    fs::write(&path, json).unwrap();
    path
}

#[test]
fn picture_draws_a_file_in_fifteen_lines() {
    assert!(include_str!("../examples/picture.rs").lines().count() <= 15);
    let folder = TempDir::new().unwrap();
    let png = folder.path().join("light.png");
    assert!(example("picture").arg(traffic_light(&folder)).arg(&png).status().unwrap().success());
    let picture = image::open(png).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (1280, 720));
    assert!(is(RED, &picture[(640, 400)]) && !is(RED, &picture[(100, 400)]));
}

#[test]
fn window_plays_a_clip_and_orbits() {
    let folder = TempDir::new().unwrap();
    let mut desktop = Desktop::show(example("window").arg(traffic_light(&folder)));
    desktop.sees("the clip's second half", |screen| count(GREEN, screen) > 10_000);
    desktop.sees("the clip again", |screen| count(RED, screen) > 10_000);
    // Half a turn, to where the triangles have no faces.
    desktop.xdotool("mousemove 10 150 mousedown 1 mousemove 470 150 mouseup 1");
    desktop.sees("the far side", |screen| count(RED, screen) + count(GREEN, screen) + count(DARK, screen) == 0);
    desktop.close();
}

#[test]
fn a_window_closes_after_the_frames_asked_for() {
    Desktop::show(example("window").env("FRAMES", "2")).ends_well();
}

#[test]
fn a_slider_in_egui_drains_the_colour() {
    let picture = |screen: &RgbImage| part(screen, [125, 0], [355, 300]);
    let mut desktop = Desktop::show(&mut example("egui"));
    let before = desktop.sees("the still life", |screen| count(RED, &picture(screen)) > 500);
    assert!(is(DARK, &before[(60, 280)]), "the panel is beside it");
    desktop.xdotool("mousemove 5 22 mousedown 1");
    let after = desktop.sees("a grey still life", |screen| count(COLORFUL, &picture(screen)) == 0);
    assert!(count(DARK, &picture(&after)) < 10_000);
    desktop.close();
}

#[test]
fn the_host_draws_under_into_and_over_the_picture() {
    let mut desktop = Desktop::show(&mut example("host_pass"));
    let screen = desktop.sees("the lent clouds", |screen| is(WARM, &screen[(220, 110)]) && is(BLUE, &screen[(5, 295)]));
    assert!(is(ICY, &screen[(85, 150)]), "the rings show beside the planet");
    assert!(is(ICY, &screen[(220, 205)]), "and in front of it");
    assert_eq!(count(ICY, &part(&screen, [200, 100], [40, 40])), 0, "but not through it");
    desktop.close();
}

#[test]
fn a_flag_waves_breaks_and_mends() {
    let (folder, code) = (TempDir::new().unwrap(), include_str!("../examples/custom_material/flag.wgsl"));
    let shader = folder.path().join("flag.wgsl");
    fs::write(&shader, code).unwrap();
    let mut desktop = Desktop::show(example("custom_material").arg(&shader));
    // The shader's own default is red.
    desktop.sees("the colour set by name", |screen| count(BLUE, screen) > 5000);
    desktop.reads("pace (Number): Waves a second.");
    let shadow = |screen: &RgbImage| part(screen, [330, 150], [150, 100]);
    let before = shadow(&desktop.screen());
    desktop.sees("the shadow move", |screen| changed(&before, &shadow(screen)) > 100);

    fs::write(&shader, code.replace("return s;", "return oops;")).unwrap();
    let line = code.lines().position(|line| line.contains("return s;")).unwrap() + 1;
    desktop.reads(&format!("flag.wgsl:{line}: "));
    desktop.sees("the fallback", |screen| count(MAGENTA, screen) > 5000);
    fs::write(&shader, code.replace("flag.field", "vec3(0.0, 0.5, 0.0)")).unwrap();
    desktop.sees("the mended flag", |screen| count(GREEN, screen) > 5000);
    desktop.close();
}

#[test]
fn cad_picks_outlines_and_cuts() {
    let mut desktop = Desktop::show(&mut example("cad"));
    let cut = desktop.sees("the bearing", |screen| count(BLUE, screen) > 1000 && is(ICY, &screen[(5, 295)]));
    assert_eq!(count(ORANGE, &cut), 0);

    desktop.xdotool("mousemove 344 207 click 1");
    desktop.reads("bolt 2, triangle ");
    // Edges are one pixel wide, and the outline is wider.
    let is_solid = |screen: &RgbImage, x, y| count(ORANGE, &part(screen, [x, y], [2, 2])) == 4;
    let outlined = desktop.sees("the outline", |screen| (190..205).any(|y| (338..346).all(|x| is_solid(screen, x, y))));
    assert_eq!(
        count(ORANGE, &outlined),
        count(ORANGE, &part(&outlined, [315, 182], [60, 50])),
        "only the bolt has one"
    );

    // The housing would be in the way, were it not cut.
    desktop.xdotool("mousemove 210 183 click 1");
    desktop.reads("bush, cut face");
    desktop.press(&["Down"; 10].join(" "));
    desktop.sees("the whole housing", |screen| count(BLUE, &part(screen, [200, 260], [80, 20])) > 1000);
    desktop.xdotool("mousemove 210 183 click 1");
    desktop.reads("housing, triangle ");
    desktop.close();
}

#[test]
fn stereo_shows_nearer_balls_with_more_parallax() {
    let folder = TempDir::new().unwrap();
    assert!(example("stereo").current_dir(folder.path()).status().unwrap().success());
    let picture = image::open(folder.path().join("eyes.png")).unwrap().into_rgb8();
    let eyes = [0, 640].map(|x| part(&picture, [x, 0], [640, 704]));
    for (color, distance) in [(RED, 0.6), (GREEN, 1.5)] {
        let [left, right] = eyes.each_ref().map(|eye| {
            let columns = eye.enumerate_pixels().filter(|(.., pixel)| is(color, pixel)).map(|(x, ..)| x as f32);
            columns.sum::<f32>() / count(color, eye) as f32
        });
        // The eyes are 64 mm apart, and their lenses 0.06 of their width.
        let expected = 640.0 * (0.064 / distance + 0.06);
        assert!((left - right - expected).abs() < 3.0, "{left} and {right} at {distance} m");
    }
}
