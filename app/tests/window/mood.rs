//! `moodroom mood`.

use crate::visit::moodroom;
use image::{Rgb, RgbImage};
use serde_json::Value;
use std::io::{Read, Write};
use std::net::TcpListener;
use tempfile::TempDir;

/// A home with `red.png` in it, painted on its left, and a hub on loopback.
struct Desk {
    home: TempDir,
    hub: TcpListener,
}

impl Desk {
    fn new() -> Self {
        let desk = Self { home: tempfile::tempdir().unwrap(), hub: TcpListener::bind("127.0.0.1:0").unwrap() };
        let picture =
            RgbImage::from_fn(90, 60, |x, y| Rgb(if x < 30 && (x + y) % 9 < 5 { [200, 20, 20] } else { [250; 3] }));
        picture.save(desk.home.path().join("red.png")).unwrap();
        desk
    }

    /// The exit status, the output and the errors.
    fn run(&self, arguments: &str) -> (Option<i32>, String, String) {
        let mut command = moodroom(self.home.path());
        command.current_dir(&self.home).env("HF_ENDPOINT", format!("http://{}", self.hub.local_addr().unwrap()));
        let output = command.args(arguments.split(' ')).output().unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }
}

#[test]
fn the_built_in_model_reads_until_siglip_is_there_and_a_bad_file_stops_no_other() {
    let desk = Desk::new();
    let (status, lines, errors) = desk.run("mood red.png lost.png red.png --json");
    let lines: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(status == Some(1) && errors.contains("lost.png"), "{errors}");
    assert!(lines.len() == 2 && lines.iter().all(|line| line["model"] == "builtin" && line["emotion"] == "anger"));

    let (status, _, errors) = desk.run("--offline mood red.png --model siglip");
    assert!(status == Some(1) && errors.contains("--offline"), "{errors}");
    desk.hub.set_nonblocking(true).unwrap();
    assert!(desk.hub.accept().is_err(), "nothing has asked the hub");
}

#[test]
fn a_refused_download_is_reported() {
    let desk = Desk::new();
    let hub = desk.hub.try_clone().unwrap();
    std::thread::spawn(move || {
        let (mut stream, _) = hub.accept().unwrap();
        _ = stream.read(&mut [0; 4096]);
        stream.write_all(b"HTTP/1.1 429 Slow down\r\ncontent-length: 0\r\n\r\n").unwrap();
    });
    let (status, _, errors) = desk.run("mood red.png --model siglip");
    assert!(status == Some(1) && errors.contains("372 MB") && errors.contains("status 429"), "{errors}");
    assert_eq!(desk.run("mood red.png").0, Some(0));
}

#[test]
fn the_heat_map_is_drawn_beside_the_picture_and_never_over_it() {
    let desk = Desk::new();
    assert_eq!(desk.run("mood red.png --heat-map why.png").0, Some(0));
    let drawn = image::open(desk.home.path().join("why.png")).unwrap().to_rgb8();
    let glowing: Vec<_> = drawn.enumerate_pixels().filter(|(.., pixel)| pixel[0] != pixel[1]).collect();
    assert!(!glowing.is_empty() && glowing.iter().all(|&(x, ..)| x < 50));
    assert!(desk.run("mood red.png --heat-map red.png").2.contains("also an input"));
}
