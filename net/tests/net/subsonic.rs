use crate::server::{Answer, Request, Server};
use crate::{failure, noise, read_all, titles};
use md5::{Digest, Md5};
use moodroom_net::{Agent, Fault, Netease, Service, Subsonic, Url};
use proptest::prelude::*;
use serde_json::{Value, json};

const PASSWORD: &str = "se/sa?me#@芝麻";

fn hex(bytes: impl AsRef<[u8]>) -> String {
    bytes.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn ok(answer: &mut Answer, mut body: Value) -> std::io::Result<()> {
    body["status"] = "ok".into();
    answer.json(json!({ "subsonic-response": body }))
}

fn refuse(answer: &mut Answer, code: i64, message: &str) -> std::io::Result<()> {
    answer.json(json!({ "subsonic-response": { "status": "failed", "error": { "code": code, "message": message } } }))
}

fn client(server: &Server) -> Subsonic {
    Subsonic::new(&server.with_login(&format!("alice:{PASSWORD}")), None, &Agent::default()).unwrap()
}

/// 1200 songs, found by a piece of the title alone.
fn library(request: &Request, answer: &mut Answer) -> std::io::Result<()> {
    let song = |id: usize| json!({ "id": id, "title": format!("song {id}"), "artist": format!("band{}", id % 600) });
    match request.path() {
        "/rest/search3.view" => {
            let found = (0..1200).filter(|id| format!("song {id}").contains(&request.parameter("query")));
            let page = Vec::from_iter(found.skip(request.parameter("songOffset").parse().unwrap()).take(350).map(song));
            ok(answer, json!({ "searchResult3": if page.is_empty() { json!({}) } else { json!({ "song": page }) } }))
        }
        "/rest/getPlaylists.view" => ok(
            answer,
            json!({ "playlists": { "playlist": [
                { "id": "a", "name": "Awesome", "songCount": 5 }, { "id": "b", "name": "我的悲伤", "songCount": 1 },
            ]}}),
        ),
        "/rest/getPlaylist.view" if request.parameter("id") == "b" => {
            ok(answer, json!({ "playlist": { "entry": [song(7)] } }))
        }
        "/rest/getGenres.view" => ok(answer, json!({ "genres": { "genre": [{ "value": "Doom Metal" }] } })),
        "/rest/getRandomSongs.view" => {
            ok(answer, json!({ "randomSongs": { "song": [song(request.parameter("genre").len())] } }))
        }
        "/rest/stream.view" if request.parameter("id") == "7" => answer.file(request, &noise(5000)),
        "/rest/ping.view" => ok(answer, json!({})),
        _ => refuse(answer, 70, "not found"),
    }
}

#[test]
fn a_server_with_tokens_never_sees_the_password() {
    let server = Server::start(|request, answer| {
        let is_right = request.parameter("t") == hex(Md5::digest(format!("{PASSWORD}{}", request.parameter("s"))));
        if is_right && request.parameter("u") == "alice" { library(request, answer) } else { refuse(answer, 40, "") }
    });
    assert_eq!(titles(client(&server).search("song")).len(), 1200);
    let stranger = Subsonic::new(&server.with_login("alice"), Some("wrong"), &Agent::default()).unwrap();
    assert!(failure(stranger.search("song")).to_string().ends_with("wrong user name or password (code 40)"));
    assert!(server.requests().iter().all(|request| request.parameter("p").is_empty()));
}

#[test]
fn a_server_without_tokens_is_asked_once_for_one() {
    for code in [10, 41, 42] {
        let server =
            Server::start(move |request, answer| match request.parameter("p") == format!("enc:{}", hex(PASSWORD)) {
                true => library(request, answer),
                false => refuse(answer, code, ""),
            });
        let subsonic = client(&server);
        assert_eq!(titles(subsonic.playlist("b")), ["song 7"]);
        assert_eq!(read_all(subsonic.open("7").unwrap()), noise(5000));
        assert_eq!(server.requests().iter().filter(|request| !request.parameter("t").is_empty()).count(), 1);
    }
}

#[test]
fn an_emotion_takes_its_playlist_or_else_its_genres_or_else_anything() {
    let subsonic = client(&Server::start(library));
    let chosen = ["sadness", "anger", "awe"].map(|emotion| titles(subsonic.songs_for(emotion)));
    assert_eq!(chosen, [["song 7"], ["song 10"], ["song 0"]]);
    assert_eq!(Vec::from_iter(subsonic.playlists_for("sadness").unwrap().into_iter().map(|it| it.id)), ["b", "a"]);
}

#[test]
fn words_find_artists_in_any_order_on_a_server_that_matches_only_titles() {
    let subsonic = client(&Server::start(library));
    assert_eq!(titles(subsonic.search("BAND599 song")), ["song 599", "song 1199"]);
    assert!(subsonic.search("nothing").next().is_none());
}

#[test]
fn an_error_in_place_of_a_file_is_not_decoded() {
    let subsonic = client(&Server::start(library));
    assert_eq!(subsonic.open("8").err().unwrap().fault, Fault::Unavailable("not found (code 70)".into()));
    assert!(subsonic.cover("8").is_err());
    assert!(failure(subsonic.playlist("c")).to_string().ends_with("there is no playlist `c`"));
}

#[test]
fn a_login_that_the_server_repeats_reaches_no_error_and_no_other_host() {
    let other = Server::start(|_, answer| answer.send(200, noise(99)));
    let elsewhere = other.address.clone();
    let server = Server::start(move |request, answer| match request.path() {
        _ if request.parameter("p").is_empty() => refuse(answer, 41, ""),
        "/rest/ping.view" => ok(answer, json!({})),
        "/rest/stream.view" => {
            let mut location = Url::parse(&format!("{elsewhere}/?{}", request.url.query().unwrap())).unwrap();
            location.query_pairs_mut().append_pair("back", request.url.as_str());
            answer.redirect(location.as_str())
        }
        _ => refuse(answer, 0, &format!("{PASSWORD} in {}", request.url)),
    });
    let subsonic = client(&server);
    assert!(subsonic.open("7").is_ok());
    assert_eq!(["id", "u", "p", "back"].map(|name| other.requests()[0].parameter(name)), ["7", "", "", ""]);
    let error = format!("{:?}", failure(subsonic.search("a")));
    assert!(!error.contains(PASSWORD) && !error.contains(&hex(PASSWORD)), "{error}");
}

#[test]
fn a_small_reply_of_endless_empty_songs_is_refused() {
    let songs = format!("[{}{{}}]", "{},".repeat(500_000));
    let reply =
        format!(r#"{{"code": 200, "subsonic-response": {{"status": "ok", "playlist": {{"entry": {songs}}}}}}}"#);
    let server = Server::start(move |_, answer| answer.send(200, &reply));
    for songs in
        [client(&server).playlist("1"), Netease::new(&server.address, None, &Agent::default()).unwrap().search("a")]
    {
        assert!(failure(songs).to_string().contains("too long a reply"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_password_is_taken_for_part_of_the_address(password in "[0-9:/?#@%\\\\ a-c芝]{1,12}", scheme in "(https?://)?") {
        let (agent, address) = (Agent::default(), format!("{scheme}al.ice:{password}@music.example:4533/rest/"));
        prop_assert_eq!(Subsonic::new(&address, None, &agent).unwrap().name(), "Subsonic at music.example:4533");
        prop_assert_eq!(Netease::new(&address, None, &agent).unwrap().name(), "NetEase at music.example:4533");
    }
}
