//! What servers send: a service's JSON, or a stream's headers and body. It is served on loopback, and no address in it
//! is ever followed.

use crate::{assert_inert, fixtures};
use moodroom_net::{Agent, Content, Error, Link, Netease, Service, Subsonic};
use serde_json::Value;
use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    path::Path,
    sync::{LazyLock, Mutex},
};

/// What every request is answered with, after the status line.
static ANSWER: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static ADDRESS: LazyLock<String> = LazyLock::new(|| {
    let listener = TcpListener::bind("127.0.0.1:0").expect("loopback has a port");
    let address = format!("http://{}", listener.local_addr().expect("it is bound"));
    std::thread::spawn(move || listener.incoming().flatten().for_each(|connection| _ = answer(&connection)));
    address
});
static AGENT: LazyLock<Agent> = LazyLock::new(Agent::default);

/// The status is fixed and the connection ends with the reply, so that no input is a redirect.
fn answer(mut connection: &TcpStream) -> io::Result<()> {
    let (mut request, mut head) = (BufReader::new(connection), String::new());
    while request.read_line(&mut head)? > 2 {}
    let status = if head.starts_with("GET /old") { "ICY 200 OK" } else { "HTTP/1.1 200 OK" };
    let rest = ANSWER.lock().expect("nothing panics with it").clone();
    connection.write_all(&[status.as_bytes(), b"\r\nConnection: close\r\n", &rest].concat())
}

fn serve(headers: &str, rest: &[u8]) {
    *ANSWER.lock().expect("nothing panics with it") = [headers.as_bytes(), rest].concat();
}

pub fn seeds() -> Vec<Vec<u8>> {
    let titled = b"\x03StreamTitle='Ann - &#233;t\xe9';StreamUrl='';\0\0\0\0\0\0\0";
    let station = [&b"icy-metaint: 32\r\nicy-name: Radio \xe9\r\n\r\n"[..], &[0xff; 32], titled, &[0xff; 32]].concat();
    let file =
        [&b"Content-Length: 64\r\nContent-Range: bytes 0-63/64\r\nAccept-Ranges: bytes\r\n\r\n"[..], &[0xff; 64]];
    let list = b"Content-Type: audio/x-mpegurl\r\n\r\n#EXTM3U\nsongs/a #1.mp3\n../b.ogg\n";
    [fixtures("fuzz/seeds/replies"), vec![station, file.concat(), list.into()]].concat()
}

pub fn read(input: &[u8], _: &Path) -> bool {
    let outcome = if input.starts_with(b"{") { browse(input) } else { tune_in(input) };
    outcome.map_err(|error| assert_inert(&error.to_string())).is_ok()
}

fn browse(json: &[u8]) -> Result<(), Error> {
    let mut tree = serde_json::from_slice::<Value>(json).unwrap_or_default();
    let service: Box<dyn Service> = match tree.get("subsonic-response") {
        Some(_) => Box::new(Subsonic::new(&ADDRESS.replace("//", "//ann:sesame@"), None, &AGENT)?),
        None => Box::new(Netease::new(&ADDRESS, Some("sesame"), &AGENT)?),
    };
    serve("\r\n", json);
    for song in service.search("a").chain(service.playlist("1")).chain(service.songs_for("awe")).flatten() {
        [Some(song.title), song.artist, song.album].iter().flatten().for_each(|name| assert_inert(name));
    }
    service.hot_searches()?.iter().for_each(|words| assert_inert(words));
    service.playlists("a")?.iter().for_each(|playlist| assert_inert(&playlist.name));
    // NetEase says where a song is, and that is fetched.
    point_here(&mut tree);
    serve("\r\n", tree.to_string().as_bytes());
    _ = service.open("1").map_err(|error| assert_inert(&error.to_string()));
    Ok(())
}

/// Makes every text this server's own address.
fn point_here(json: &mut Value) {
    match json {
        Value::String(text) => text.clone_from(&ADDRESS),
        Value::Array(items) => items.iter_mut().for_each(point_here),
        Value::Object(fields) => fields.values_mut().for_each(point_here),
        _ => {}
    }
}

fn tune_in(reply: &[u8]) -> Result<(), Error> {
    serve("", reply);
    let path = if reply.len().is_multiple_of(2) { "old" } else { "new" };
    match Link::new(&format!("{}/{path}", *ADDRESS), &AGENT)?.open()? {
        Content::Audio(mut stream) => {
            assert_inert(stream.station().unwrap_or_default());
            let titles = stream.take_titles();
            // No further than was sent, where a stream would wait and connect again.
            let body = reply.windows(4).position(|end| end == b"\r\n\r\n").map_or(0, |head| reply.len() - head - 4);
            _ = stream.read(&mut vec![0; body / 3]).and_then(|_| stream.read(&mut [0]));
            titles.iter().flat_map(|titles| titles.try_iter()).for_each(|title| assert_inert(&title));
        }
        Content::Playlist { text, base } => {
            for link in String::from_utf8_lossy(&text).lines().flat_map(|entry| base.join(entry)) {
                assert!(link.secret_address().starts_with("http"));
                assert_inert(&format!("{link}{}", link.title()));
            }
        }
    }
    Ok(())
}
