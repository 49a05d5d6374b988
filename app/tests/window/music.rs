//! Music from scripted servers on loopback, on the command line and in the window.

use crate::{
    desktop::Desktop,
    server::{Answer, Request, Server},
    visit::{Visit, moodroom},
};
use moodroom_assets::{Material, Mesh, Object, Scene};
use serde_json::{Value, json};
use std::{
    io::{self, Cursor},
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

const RATE: u32 = 8000;
const COVER: [u8; 3] = [20, 200, 60];
/// Places in a window of 800 × 600. All but the first are for a browser with three sources.
const ADDRESS_FIELD: [u32; 2] = [120, 121];
const ID_FIELD: [u32; 2] = [120, 216];
const HOT_SEARCH: [u32; 2] = [45, 263];
const SECOND_PLAYLIST: [u32; 2] = [120, 367];
const TRACKS_TAB: [u32; 2] = [140, 270];
const FIRST_TRACK: [u32; 2] = [120, 308];
const COVER_MIDDLE: [u32; 2] = [612, 48];
const SEEK_MIDDLE: [u32; 2] = [682, 77];
const LOUD: [u32; 2] = [715, 143];

fn wav(seconds: u32) -> Vec<u8> {
    let format =
        hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut bytes = Cursor::new(Vec::new());
    let mut wav = hound::WavWriter::new(&mut bytes, format).unwrap();
    (0..seconds * RATE).for_each(|frame| wav.write_sample((frame % 20 * 200) as i16).unwrap());
    wav.finalize().unwrap();
    bytes.into_inner()
}

/// Playlist N has one song, `曲 N`, which lasts N seconds, and one that has no audio.
fn netease(request: &Request, answer: &mut Answer) -> io::Result<()> {
    let (id, own) = (request.parameter("id"), |path: &str| request.url.join(path).unwrap().to_string());
    let song = |id: &str| json!({ "id": id, "name": format!("曲 {id}"), "al": { "picUrl": own("/cover") } });
    let mut reply = match request.path() {
        "/search" => json!({ "result": { "playlists": [
            { "id": 600, "name": "深夜", "trackCount": 2 }, { "id": 700, "name": "清晨", "trackCount": 2 },
        ]}}),
        "/search/hot" => json!({ "result": { "hots": [{ "first": "晴天" }] } }),
        "/cloudsearch" if request.parameter("keywords") == "晴天" => json!({ "result": { "songs": [song("900")] } }),
        "/cloudsearch" => json!({ "result": {} }),
        "/playlist/track/all" => json!({ "songs": [song("0"), song(&id)] }),
        "/song/url/v1" => json!({ "data": [{ "id": id, "url": (id != "0").then(|| own(&format!("/{id}"))) }] }),
        "/cover" => {
            let mut png = Cursor::new(Vec::new());
            image::RgbImage::from_pixel(30, 20, COVER.into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
            return answer.send(200, png.into_inner());
        }
        audio => return answer.file(request, &wav(audio[1..].parse().unwrap())),
    };
    reply["code"] = 200.into();
    answer.json(reply)
}

struct Outcome {
    code: Option<i32>,
    results: String,
    messages: String,
    /// The length of what was written.
    seconds: Option<f64>,
}

fn music(arguments: &str, prepare: impl FnOnce(&mut Command, &Path)) -> Outcome {
    let home = tempfile::tempdir().unwrap();
    let mut command = moodroom(home.path());
    prepare(command.arg("music").args(arguments.split(' ')).current_dir(&home), home.path());
    let run = command.output().unwrap();
    let [results, messages] = [run.stdout, run.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!(results.clone() + &messages).contains("sesame"), "{results}{messages}");
    let written = hound::WavReader::open(home.path().join("out.wav")).ok();
    let seconds = written.map(|wav| (f64::from(wav.duration()) / 480.0).round() / 100.0);
    Outcome { code: run.status.code(), results, messages, seconds }
}

fn plain(arguments: &str) -> Outcome {
    music(arguments, |_, _| ())
}

#[test]
fn a_playlist_is_played_past_what_cannot_be_and_never_through_a_proxy() {
    let (server, proxy) = (Server::start(netease), Server::start(|_, _| Ok(())));
    let run = music(&format!("play --source NetEase:{} --playlist 2 -o out.wav", server.address), |command, _| {
        command.env("ALL_PROXY", &proxy.address).env("NO_PROXY", "").env("no_proxy", "");
        command.env("MOODROOM_NETEASE_COOKIE", "sesame");
    });
    assert_eq!((run.code, run.results.as_str(), run.seconds), (Some(0), "曲 2\n", Some(2.0)), "{}", run.messages);
    assert!(run.messages.contains("cannot play 曲 0") && proxy.requests().is_empty());
    assert_eq!(server.requests()[0].header("cookie"), Some("MUSIC_U=sesame"));

    let search = |words: &str| plain(&format!("search {words} --json --source netease:{}", server.address));
    let found: Value = serde_json::from_str(&search("晴天").results).unwrap();
    assert_eq!(found, json!({ "id": "900", "title": "曲 900", "artist": null, "seconds": null, "album": null }));
    assert!(matches!(search("雪"), Outcome { code: Some(0), results, .. } if results.is_empty()));
    let nothing = plain(&format!("play 雪 -o out.wav --source netease:{}", server.address));
    assert_eq!((nothing.code, nothing.seconds), (Some(1), None));
}

#[test]
fn a_server_that_fails_gives_way_to_the_composer_except_in_a_recording_and_offline_asks_nothing() {
    let server = Server::start(|_, answer| answer.send(503, ""));
    for (flag, reason) in [(" --offline", "--offline"), ("", "503")] {
        for kind in ["", "netease:", "subsonic:"] {
            let source = format!("--source {kind}{}/?p=sesame{flag}", server.with_login("alice:sesame"));
            for words in ["", "rain "] {
                let run = plain(&format!("play {words}--seconds 0.2 {source}"));
                assert!(run.code == Some(0) && run.results.ends_with("moodroom\n"), "{}", run.messages);
                assert!(run.messages.contains(reason) && run.messages.contains("composer"), "{}", run.messages);
            }
            for command in ["play --no-fallback", "play -o out.wav", "play rain -o out.wav", "search rain"] {
                let run = plain(&format!("{command} {source}"));
                assert!(
                    run.code == Some(1) && run.seconds.is_none() && run.messages.contains(reason),
                    "{}",
                    run.messages
                );
            }
        }
        assert_eq!(server.requests().is_empty(), !flag.is_empty());
    }
    for mistyped in ["subsonc:http://alice:sesame@host", "subsonic;alice:sesame@host", "http://alice:sesame/@host"] {
        assert_eq!(plain(&format!("play --offline --source {mistyped}")).code, Some(1));
    }
}

#[test]
fn a_recording_that_breaks_off_is_kept_and_is_a_failure() {
    let server = Server::start(|_, answer| {
        let whole = wav(4);
        answer.head(200, &[&format!("Content-Length: {}", whole.len())])?;
        answer.write(&whole[..whole.len() / 2])
    });
    let run = plain(&format!("play -o out.wav --source {}/a.wav", server.address));
    assert_eq!((run.code, run.results.as_str()), (Some(1), "a\n"), "{}", run.messages);
    assert!((1.5..=2.0).contains(&run.seconds.unwrap()) && run.messages.contains("broke off"), "{}", run.messages);
}

#[test]
fn an_interrupted_recording_leaves_only_the_old_file() {
    let (home, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let output = folder.path().join("out.wav");
    std::fs::write(&output, "old").unwrap();
    let mut program =
        moodroom(home.path()).args(["music", "play", "--seconds", "3600", "-o"]).arg(&output).spawn().unwrap();
    let files = || folder.path().read_dir().unwrap().count();
    wait_until(|| files() == 2);
    Command::new("sh").args(["-c", &format!("kill {}", program.id())]).status().unwrap();
    assert_eq!(program.wait().unwrap().code(), None);
    assert_eq!((files(), std::fs::read(output).unwrap()), (1, b"old".into()));
}

#[test]
fn playlists_on_the_web_and_on_the_disk_lead_to_streams() {
    let server = Server::start(|request, answer| match request.path() {
        "/lists/a.m3u" => {
            answer.send(200, "\u{feff}#EXTM3U\r\n#EXTINF:1,甲 - 一\r\n../1.wav\r\nfile:///a.wav\r\nmirrors")
        }
        "/lists/mirrors" => answer.send(200, "[playlist]\nFile1=/gone.wav\nFile2=/2.wav\n"),
        "/1.wav" => answer.file(request, &wav(1)),
        "/2.wav" => answer.send(200, wav(2)),
        _ => answer.send(404, ""),
    });
    let home = server.with_login("alice:sesame");
    let run = plain(&format!("play -o out.wav --source {home}/lists/a.m3u"));
    assert_eq!((run.results.as_str(), run.seconds), ("一 — 甲\nmirrors\n", Some(3.0)), "{}", run.messages);
    let found = plain(&format!("search 甲 --json --source {home}/lists/a.m3u")).results;
    assert_eq!(serde_json::from_str::<Value>(&found).unwrap()["id"], format!("{}/1.wav", server.address));

    let list = format!("{home}/2.wav?key=sesame\n{home}/gone.wav?key=sesame");
    let run = music("play -o out.wav --source a.m3u", |_, folder| std::fs::write(folder.join("a.m3u"), list).unwrap());
    assert_eq!((run.results.as_str(), run.seconds), ("2\n", Some(2.0)), "{}", run.messages);
}

fn wait_until(mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_so() {
        assert!(Instant::now() < deadline, "it never came");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Keys are the studio's until a frame has given the field its focus, and with it a dark outline.
fn type_in(desktop: &Desktop, [x, y]: [u32; 2], text: &str) {
    desktop.xdotool(&format!("mousemove {x} {y} click 1"));
    wait_until(|| {
        let screenshot = desktop.screenshot();
        (28..34).any(|left| screenshot.pixel([left, y])[0] < 100)
    });
    desktop.xdotool(&format!("type {text}"));
    desktop.xdotool("key Return");
}

#[test]
fn a_visitor_adds_a_server_browses_it_and_works_the_player() {
    let (desktop, home) = (Desktop::start([800, 600]), tempfile::tempdir().unwrap());
    let (server, unchosen) = (Server::start(netease), Server::start(netease));
    let (mut scene, file) = (Scene::new(), home.path().join("block.glb"));
    let (mesh, material) =
        (scene.add_mesh(Mesh::cuboid([0.1; 3].into())).unwrap(), scene.add_material(Material::default()));
    scene.add(Object::shape(mesh, material));
    scene.export(&file).unwrap();
    let spare = format!("netease:{}", unchosen.address);
    let arguments = [file.to_str().unwrap(), "--quality", "draft", "--source", "composer", "--source", &spare];
    let mut visit = Visit::start(&desktop, home.path(), &arguments);
    let click = |[x, y]: [u32; 2]| desktop.xdotool(&format!("mousemove {x} {y} click 1"));
    let plays = |visit: &mut Visit, title: &str| visit.wait_for(json!({ "event": "track", "title": title }));

    desktop.xdotool("key m");
    visit.wait_for(json!({ "event": "panel", "panel": "music" }));
    type_in(&desktop, ADDRESS_FIELD, &format!("netease:{}", server.address));
    visit.wait_for(json!({ "event": "listed", "playlists": 2 }));
    wait_until(|| desktop.screenshot().pixel(COVER_MIDDLE).iter().rev().eq(&COVER));
    click(SECOND_PLAYLIST);
    plays(&mut visit, "曲 700");
    type_in(&desktop, ID_FIELD, "800");
    plays(&mut visit, "曲 800");

    click(SEEK_MIDDLE);
    let is_halfway =
        |request: &Request| request.path() == "/800" && (390..410).contains(&(request.offset() as u32 / 2 / RATE));
    wait_until(|| server.requests().iter().any(is_halfway));
    let is_loud = || desktop.screenshot().pixel(LOUD)[0] < 128;
    assert!(is_loud());
    desktop.xdotool("key --repeat 5 comma");
    wait_until(|| !is_loud());

    click(HOT_SEARCH);
    visit.wait_for(json!({ "event": "listed", "tracks": 1 }));
    click(TRACKS_TAB);
    wait_until(|| desktop.screenshot().pixel([TRACKS_TAB[0], TRACKS_TAB[1] - 8])[0] < 180);
    click(FIRST_TRACK);
    plays(&mut visit, "曲 900");
    assert!(unchosen.requests().is_empty(), "a server that is only on offer is left alone");
    visit.quit(&desktop);
}
