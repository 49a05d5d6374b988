//! Reading from music servers, on loopback.

use crate::stopwatch::Stopwatch;
use anyhow::{Result, bail, ensure};
use moodroom_net::{Agent, Content, Link, Service, Subsonic};
use serde_json::json;
use std::{
    io::{self, BufRead, BufReader, Write},
    net::TcpListener,
};

/// Gives its address, and the same reply to every request.
fn serve(headers: &str, body: &[u8]) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = format!("http://user:password@{}", listener.local_addr()?);
    let reply = [format!("HTTP/1.0 200 OK\r\n{headers}\r\n").as_bytes(), body].concat();
    std::thread::spawn(move || {
        for mut connection in listener.incoming().flatten() {
            BufReader::new(&connection).lines().map_while(Result::ok).find(String::is_empty);
            _ = connection.write_all(&reply);
        }
    });
    Ok(address)
}

pub fn list(count: u32, watch: &mut Stopwatch) -> Result<()> {
    let song =
        |id| json!({ "id": id, "title": "糖果仙子之舞", "artist": "Tchaikovsky", "duration": 130, "suffix": "flac" });
    let reply = json!({ "subsonic-response": { "status": "ok", "playlist": { "entry": Vec::from_iter((0..count).map(song)) } } });
    let server = Subsonic::new(&serve("", reply.to_string().as_bytes())?, None, &Agent::default())?;
    while watch.wants_more() {
        ensure!(watch.time(|| server.playlist("1").flatten().count()) == count as usize);
    }
    Ok(())
}

/// At 128 kbit/s, with a title after each second.
pub fn radio(seconds: u32, watch: &mut Stopwatch) -> Result<()> {
    let second = [&[0xff; 16_000][..], b"\x01StreamTitle='a';"].concat();
    let station = Link::new(&serve("icy-metaint: 16000\r\n", &second.repeat(seconds as usize))?, &Agent::default())?;
    while watch.wants_more() {
        let received = watch.time(|| match station.open()? {
            Content::Audio(mut stream) => Ok(io::copy(&mut stream, &mut io::sink())?),
            Content::Playlist { .. } => bail!("the station was taken for a playlist"),
        });
        ensure!(received? == 16_000 * u64::from(seconds));
    }
    Ok(())
}
