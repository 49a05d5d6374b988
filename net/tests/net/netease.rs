use crate::server::{Answer, Request, Server};
use crate::{failure, impatient, noise, read_all, titles};
use moodroom_net::{Agent, Fault, Netease, Service};
use serde_json::{Value, json};
use std::io::{Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

fn client(server: &Server) -> Netease {
    Netease::new(&server.address, Some("MUSIC_U=sesame;os=pc"), &Agent::default()).unwrap()
}

fn page(request: &Request, total: usize) -> Vec<Value> {
    let [offset, limit] = ["offset", "limit"].map(|name| request.parameter(name).parse().unwrap());
    (0..total).skip(offset).take(limit).map(|id| json!({ "id": id, "name": format!("song {id}") })).collect()
}

#[test]
fn an_emotion_finds_its_playlist_in_chinese_and_pages_to_the_end() {
    let server = Server::start(|request, answer| match request.path() {
        "/search" => answer.json(json!({ "code": 200, "result": { "playlists": [
            { "id": 1, "name": null, "trackCount": 0 }, { "id": 2_468_397_152_u64, "name": "夜", "trackCount": 230 },
        ]}})),
        _ => answer.json(json!({ "code": 200, "songs": page(request, 230) })),
    });
    let songs = client(&server).songs_for("sadness");
    assert!(server.requests().is_empty(), "nothing is asked until it is needed");
    assert_eq!(titles(songs), Vec::from_iter((0..230).map(|id| format!("song {id}"))));
    let requests = server.requests();
    assert_eq!([requests[0].parameter("keywords"), requests[0].parameter("type")], ["悲伤", "1000"]);
    assert_eq!(requests[1].parameter("id"), "2468397152");
    assert!(requests.iter().all(|request| request.header("cookie") == Some("MUSIC_U=sesame; os=pc")));
    assert!(requests.iter().all(|request| request.header("x-apicache-bypass").is_some()));
}

#[test]
fn songs_are_read_whatever_is_missing_and_a_repeated_page_ends_the_list() {
    let server = Server::start(|_, answer| {
        answer.json(
            json!({ "code": 200, "privileges": [{ "id": 3, "st": -200, "pl": 1 }, { "id": 2, "st": 0, "pl": 0 }],
                "songs": [
                    { "id": 1, "name": "雨\u{1b}[2J\n夜", "ar": [{ "name": "甲" }, { "name": null }, { "name": "乙" }],
                      "al": { "name": "集", "picUrl": "https://covers.example/1.jpg" }, "dt": 215_500 },
                    { "id": 2, "name": null, "ar": null, "al": null, "dt": -1 }, null, { "id": 3 },
            ]}),
        )
    });
    let songs: Vec<_> = client(&server).playlist("https://music.163.com/#/playlist?id=77&x=1").flatten().collect();
    assert_eq!(server.requests()[0].parameter("id"), "77");
    assert_eq!(Vec::from_iter(songs.iter().map(|song| song.is_playable)), [true, false, false]);
    assert_eq!((&*songs[0].title, songs[0].artist.as_deref()), ("雨 [2J 夜", Some("甲, 乙")));
    assert_eq!((songs[0].duration, songs[1].duration), (Some(Duration::from_millis(215_500)), None));
    assert_eq!(songs[0].cover.as_deref(), Some("https://covers.example/1.jpg?param=300y300"));
}

#[test]
fn searches_that_find_nothing_are_empty() {
    let server = Server::start(|_, answer| answer.json(json!({ "code": 200, "result": { "playlistCount": 0 } })));
    let netease = client(&server);
    assert!(netease.search("a&b=c #").next().is_none() && netease.songs_for("awe").next().is_none());
    assert_eq!(netease.hot_searches(), Ok(Vec::new()));
    assert_eq!(server.requests()[0].parameter("keywords"), "a&b=c #");
}

#[test]
fn refusals_are_judged_by_their_code_and_bans_are_not_retried() {
    let cases = [
        (301, r#"{"code":301,"msg":"需要登录"}"#, "login cookie for this: 需要登录 (code 301)", 2),
        (400, r#"{"code":-460,"message":"MUSIC_U=sesame 有风险"}"#, "MUSIC_U=… 有风险", 1),
        (405, r#"{"code":405,"msg":null}"#, "too many requests", 1),
        (200, r#"{"code":400,"msg":"参数错误"}"#, "参数错误", 2),
        (502, r#"{"code":502,"msg":{"errno":-111}}"#, "cannot be reached", 2),
        (200, r#"{"code":200,"abroad":true,"result":"35b1"}"#, "outside China", 2),
        (200, "<html>", "did not answer as NeteaseCloudMusicApi", 2),
        (404, "<html>", "404", 2),
    ];
    for (status, body, expected, requests) in cases {
        let server = Server::start(move |_, answer| answer.send(status, body));
        let netease = client(&server);
        for error in [failure(netease.search("a")), failure(netease.songs_for("awe"))] {
            assert!(error.to_string().contains(expected) && !format!("{error:?}").contains("sesame"), "{error}");
        }
        assert_eq!(server.requests().len(), requests, "{body}");
    }
}

#[test]
fn a_reply_that_never_ends_is_refused() {
    let endless = |_: &Request, answer: &mut Answer| {
        answer.head(200, &[])?;
        loop {
            answer.write([b' '; 1 << 16])?;
        }
    };
    assert_eq!(failure(client(&Server::start(endless)).search("a")).fault, Fault::TooLarge(32 << 20));
}

#[test]
fn an_expired_address_is_renewed_and_audio_hosts_get_no_cookie() {
    let era = Arc::new(AtomicUsize::new(0));
    let (audio_era, api_era) = (era.clone(), era.clone());
    let audio = Server::start(move |request, answer| match request.path() == format!("/{}", audio_era.load(SeqCst)) {
        true => answer.file(request, &noise(900_000)),
        false => answer.send(403, ""),
    });
    let host = audio.address.clone();
    let api = Server::start(move |_, answer| {
        answer.json(json!({ "code": 200, "data": [
            { "id": 1, "url": null, "code": 404 }, { "id": 3, "url": "file:///tmp/song.mp3" },
            { "id": 2, "url": format!("{host}/{}", api_era.load(SeqCst)), "gain": -2.0e-4,
              "freeTrialInfo": { "start": 15, "end": 45 } },
        ]}))
    });
    let netease = client(&api);
    let mut stream = netease.open("2").unwrap();
    assert_eq!(stream.excerpt(), Some(Duration::from_secs(30)));
    era.store(1, SeqCst);
    stream.seek(SeekFrom::Start(800_000)).unwrap();
    assert!(read_all(stream) == noise(900_000)[800_000..]);
    assert_eq!(api.requests().len(), 2);
    assert!(audio.requests().iter().all(|request| !request.head.contains("sesame")));
    for unplayable in ["1", "3", "4"] {
        assert!(matches!(netease.open(unplayable).err().unwrap().fault, Fault::Unavailable(_)));
    }
}

#[test]
fn one_stalled_song_is_skipped_and_two_end_the_list() {
    let audio = Server::start(|_, answer| answer.stall());
    let api = Server::start(move |_, answer| {
        answer.json(json!({ "code": 200, "data": [{ "id": 1, "url": audio.address }] }))
    });
    let netease = Netease::new(&api.address, None, &impatient()).unwrap();
    let faults = [(); 2].map(|()| netease.open("1").err().unwrap().fault);
    assert!(matches!(faults, [Fault::Unavailable(_), Fault::TimedOut(_)]), "{faults:?}");
}

#[test]
fn a_cookie_in_the_address_becomes_a_header_that_no_redirect_carries_off() {
    let other =
        Server::start(|_, answer| answer.json(json!({ "code": 200, "result": { "hots": [{ "first": "晴天" }] } })));
    let elsewhere = other.address.clone();
    let home = Server::start(move |_, answer| answer.redirect(&elsewhere));
    let address = format!("{}/api/?cookie=sesame", home.address.replace("http://127.0.0.1", "localhost"));
    assert_eq!(Netease::new(&address, None, &Agent::default()).unwrap().hot_searches().unwrap(), ["晴天"]);
    let request = &home.requests()[0];
    assert_eq!((request.path(), request.url.query()), ("/api/search/hot", None));
    assert!(request.header("cookie") == Some("MUSIC_U=sesame") && request.head.contains("127.0.0.1"));
    assert!(!other.requests()[0].head.contains("sesame"));
}
