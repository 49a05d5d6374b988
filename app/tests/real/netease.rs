//! The real NeteaseCloudMusicApi, with a stand-in for NetEase behind it.

use crate::loopback::{installed, isolated, music, output, search, start_server};
use crate::pulse::{Pulse, command};
use crate::server::{Answer, Request, Server};
use crate::tone::{HALVES, assert_halves_join, write_tone};
use serde_json::{Value, json};
use std::io;
use std::path::Path;

const SOURCE: &str = "netease:http://localhost:3000?cookie=MUSIC_U=sesame";
/// Its own `app.js` would call NetEase and npm, and listen on every interface.
const SERVE: &str = "
    const settings = require('NeteaseCloudMusicApi/util/config.json').APP_CONF
    settings.domain = settings.apiDomain = process.env.UPSTREAM
    settings.encrypt = false
    require('NeteaseCloudMusicApi/server').serveNcmApi({ host: '127.0.0.1', port: 3000, checkVersion: false })";
/// Of the playlist's 130 songs the first and last play, the second has no address, and the rest are withdrawn.
const LAST: u64 = 130;

fn upstream(home: &Path, request: &Request, answer: &mut Answer) -> io::Result<()> {
    let song = |id: u64| json!({ "id": id, "name": format!("夜曲 {id}"), "ar": [{ "name": "周" }], "dt": 1500 });
    let listed = |field: &str| serde_json::from_str::<Vec<Value>>(&request.parameter(field)).unwrap();
    let mut reply = match (request.path(), request.parameter("s").as_str()) {
        ("/api/search/get", "悲伤") => {
            json!({ "result": { "playlists": [{ "id": 2_468_397_152_u64, "name": "悲伤的夜", "trackCount": LAST }] } })
        }
        ("/api/cloudsearch/pc", "夜曲") => {
            let [offset, limit] = ["offset", "limit"].map(|field| request.parameter(field).parse().unwrap());
            json!({ "result": { "songCount": LAST, "songs": Vec::from_iter((1..=LAST).skip(offset).take(limit).map(song)) } })
        }
        ("/api/cloudsearch/pc", code) => {
            return answer.json(json!({ "code": code.parse::<i64>().unwrap(), "message": "不行" }));
        }
        ("/api/search/hot", _) => json!({ "result": { "hots": [{ "first": "晴天" }] } }),
        ("/api/v6/playlist/detail", _) => {
            json!({ "playlist": { "trackIds": Vec::from_iter((1..=LAST).map(|id| json!({ "id": id }))) } })
        }
        ("/api/v3/song/detail", _) => {
            let ids = Vec::from_iter(listed("c").iter().map(|song| song["id"].as_u64().unwrap()));
            let privilege =
                |&id| json!({ "id": id, "st": if (3..LAST).contains(&id) { -200 } else { 0 }, "pl": 128_000 });
            json!({ "songs": Vec::from_iter(ids.iter().copied().map(song)), "privileges": Vec::from_iter(ids.iter().map(privilege)) })
        }
        ("/api/song/enhance/player/url/v1", _) => {
            let id = &listed("ids")[0];
            json!({ "data": [{ "id": id, "url": (id != 2).then(|| request.url.join(&format!("/{id}.wav")).unwrap().to_string()) }] })
        }
        (file, _) => return answer.file(request, &std::fs::read(home.join(&file[1..]))?),
    };
    reply["code"] = 200.into();
    answer.json(reply)
}

#[test]
#[ignore = "needs NeteaseCloudMusicApi and PulseAudio"]
fn a_moods_playlist_is_heard_whole() {
    isolated("netease::a_moods_playlist_is_heard_whole", |home| {
        for (id, frames) in [1, LAST].into_iter().zip(HALVES) {
            write_tone(&home.join(format!("{id}.wav")), frames);
        }
        let folder = home.to_owned();
        let stand_in = Server::start(move |request, answer| upstream(&folder, request, answer));
        // It will not load without this file.
        std::fs::write(home.join("anonymous_token"), "").unwrap();
        let mut node = command("node", home);
        node.args(["-e", SERVE]).current_dir(installed("")).env("TMPDIR", home).env("UPSTREAM", &stand_in.address);
        for proxy in ["http_proxy", "https_proxy", "all_proxy"] {
            node.env_remove(proxy).env_remove(proxy.to_uppercase());
        }
        let _server = start_server(&mut node, 3000);

        let found = search(home, SOURCE, &["夜曲"]);
        assert_eq!(found.len() as u64, LAST);
        assert_eq!(
            found[129],
            json!({ "id": "130", "title": "夜曲 130", "artist": "周", "seconds": 1.5, "album": null })
        );
        let playlists = search(home, SOURCE, &["悲伤", "--playlists"]);
        assert_eq!(playlists, [json!({ "id": "2468397152", "name": "悲伤的夜", "tracks": LAST })]);
        let netease = moodroom_net::Netease::new("", None, &Default::default()).unwrap();
        assert_eq!(moodroom_net::Service::hot_searches(&netease).unwrap(), ["晴天"]);
        for code in ["301", "-460", "405", "400", "502"] {
            let run = music(home, SOURCE, &["search", &format!(" {code}")]).output().unwrap();
            let why = String::from_utf8(run.stderr).unwrap();
            assert!(run.status.code() == Some(1) && why.contains(&format!("(code {code})")), "{why}");
        }

        let pulse = Pulse::start(home);
        let titles = output(&mut music(home, SOURCE, &["play", "--mood", "sadness", "--keep-loudness"]));
        assert_eq!(titles, "夜曲 1 — 周\n夜曲 130 — 周\n");
        assert_halves_join(&pulse);
        for request in stand_in.requests().iter().filter(|request| request.path() != "/api/search/hot") {
            assert_eq!(
                request.head.contains("MUSIC_U=sesame"),
                request.path().starts_with("/api/"),
                "{}",
                request.head
            );
        }
    });
}
