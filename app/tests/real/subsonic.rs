//! supysonic, a Subsonic server that has no tokens.

use crate::loopback::{get, installed, isolated, music, output, search, start_server};
use crate::pulse::{Pulse, command};
use crate::tone::{HALVES, assert_halves_join, write_tone};

const PORT: u16 = 5722;
const SOURCE: &str = "subsonic:http://alice:sesame@127.0.0.1:5722";

#[test]
#[ignore = "needs supysonic, ffmpeg and PulseAudio"]
fn a_moods_playlist_is_heard_whole() {
    isolated("subsonic::a_moods_playlist_is_heard_whole", |home| {
        let run = |program: &str, arguments: &str| {
            let mut command = command(program, home);
            command.args(arguments.split(' ')).current_dir(home);
            command
        };
        std::fs::create_dir(home.join("library")).unwrap();
        for (title, frames) in ["雨one", "雨two"].into_iter().zip(HALVES) {
            write_tone(&home.join("half.wav"), frames);
            output(&mut run(
                "ffmpeg",
                &format!("-i half.wav -metadata title={title} -metadata artist=Tuning library/{title}.flac"),
            ));
        }
        let settings = "[base]\ndatabase_uri = sqlite:///HOME/db.sqlite\n[webapp]\ncache_dir = HOME/cache\n\
                        [daemon]\nsocket = HOME/daemon.sock\n";
        std::fs::write(home.join("supysonic.conf"), settings.replace("HOME", home.to_str().unwrap())).unwrap();
        let [cli, server] = ["cli", "server"].map(|name| installed(&format!("python/bin/supysonic-{name}")));
        let [cli, server] = [cli.to_str().unwrap(), server.to_str().unwrap()];
        output(&mut run(cli, "user add alice -p sesame"));
        output(run(cli, "folder add music").arg(home.join("library")));
        output(&mut run(cli, "folder scan --foreground music"));
        let _server =
            start_server(&mut run(server, &format!("--server waitress --host 127.0.0.1 --port {PORT}")), PORT);

        assert_eq!(search(home, SOURCE, &["雨"]).len(), 2);
        assert!(search(home, SOURCE, &["snow"]).is_empty());
        let [one, two] = ["ONE", "two tuning"].map(|words| search(home, SOURCE, &[words]).remove(0));
        assert_eq!([&one["title"], &two["title"], &two["artist"]], ["雨one", "雨two", "Tuning"]);
        let songs = [one, two].map(|song| format!("&songId={}", song["id"].as_str().unwrap())).concat();
        get(
            PORT,
            &format!("/rest/createPlaylist.view?u=alice&p=sesame&v=1.12.0&c=test&name=Sadness{songs}"),
            "Accept: */*",
        );
        assert_eq!(search(home, SOURCE, &["sad", "--playlists"])[0]["tracks"], 2);

        let refused = music(home, &SOURCE.replace("sesame", "barley"), &["search", "雨"]).output().unwrap();
        let why = String::from_utf8(refused.stderr).unwrap();
        assert!(refused.status.code() == Some(1) && why.contains("wrong user") && !why.contains("barley"), "{why}");

        let pulse = Pulse::start(home);
        let titles = output(&mut music(home, SOURCE, &["play", "--mood", "sadness", "--keep-loudness"]));
        assert_eq!(titles, "雨one — Tuning\n雨two — Tuning\n");
        assert_halves_join(&pulse);
    });
}
