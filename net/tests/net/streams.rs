use crate::server::Server;
use crate::{impatient, noise, read_all};
use moodroom_net::{Agent, Content, Error, Fault, Link, Stream};
use std::io::{Read, Seek, SeekFrom};
use std::time::Duration;

fn try_open(address: &str, agent: &Agent) -> Result<Stream, Error> {
    match Link::new(address, agent)?.open()? {
        Content::Audio(stream) => Ok(stream),
        Content::Playlist { .. } => panic!("{address} was taken for a playlist"),
    }
}

fn open(address: &str) -> Stream {
    try_open(address, &Agent::default()).unwrap()
}

fn fault_of(server: &Server) -> Fault {
    let read = |mut stream: Stream| stream.read_to_end(&mut Vec::new()).map_err(|error| error.downcast().unwrap());
    try_open(&server.address, &impatient()).and_then(read).unwrap_err().fault
}

#[test]
fn reading_starts_before_the_download_ends() {
    let server = Server::start(|request, answer| answer.cut_file(request, &noise(99_000), 500).and(answer.stall()));
    assert_eq!(read_all(open(&server.address).take(500)), noise(500));
}

#[test]
fn a_seek_asks_only_for_what_is_wanted() {
    let (file, served) = (noise(3 << 20), noise(3 << 20));
    let server = Server::start(move |request, answer| answer.file(request, &served));
    let mut stream = open(&server.address);
    stream.seek(SeekFrom::End(-128)).unwrap();
    assert_eq!(read_all(&mut stream), file[file.len() - 128..]);
    stream.rewind().unwrap();
    assert_eq!(read_all((&mut stream).take(50)), file[..50]);
    assert_eq!(Vec::from_iter(server.requests().iter().map(|request| request.offset())), [0, file.len() - 128]);
}

#[test]
fn any_seeks_read_the_right_bytes_from_servers_that_cut_or_lie() {
    let file = noise(700_000);
    let cuts = Server::start(|request, answer| answer.cut_file(request, &noise(700_000), 70_001));
    let ignores_ranges = Server::start(|_, answer| {
        answer.head(200, &["Accept-Ranges: bytes", "Content-Length: 700000"]).and(answer.write(noise(700_000)))
    });
    let mut random = fastrand::Rng::with_seed(2);
    for server in [cuts, ignores_ranges] {
        for _ in 0..8 {
            let mut stream = open(&server.address);
            for _ in 0..4 {
                let (start, length) = (random.usize(..file.len() + 9), random.usize(..200_000));
                stream.seek(SeekFrom::Start(start as u64)).unwrap();
                let expected = &file[start.min(file.len())..(start + length).min(file.len())];
                assert!(read_all((&mut stream).take(length as u64)) == expected, "{length} from {start}");
            }
        }
    }
}

#[test]
fn without_ranges_only_an_m4a_with_its_index_at_the_end_is_fetched_whole() {
    let m4a = |second: &[u8]| [b"\0\0\0\x0cftypM4A \0\x01\0\0", second, &noise(200_000)].concat();
    for (file, seeks) in [(m4a(b"mdat"), true), (m4a(b"moov"), false), (noise(9000), false)] {
        let served = file.clone();
        let stream = open(&Server::start(move |_, answer| answer.send(200, &served)).address);
        assert_eq!((stream.is_seekable(), stream.length()), (seeks, Some(file.len() as u64)));
        assert!(read_all(stream) == file);
    }
}

#[test]
fn a_stations_titles_are_taken_out_of_its_audio() {
    let blocks: [&[u8]; 7] = [
        b"StreamTitle='';",
        "StreamTitle='勃拉姆斯 - It's; No. 5';".as_bytes(),
        b"",
        b"StreamTitle='Rockin';Rollin'';StreamUrl='a';",
        b"StreamTitle='Caf\xe9 du Th\xe9\xe2tre &#21187;';",
        b"StreamTitle='\x1b]0;owned\x07 &#27;[2J';",
        b"no title",
    ];
    for status in ["HTTP/1.0 200 OK", "ICY 200 OK"] {
        let server = Server::start(move |request, answer| {
            assert_eq!(request.header("icy-metadata"), Some("1"));
            answer.write(format!("{status}\r\nicy-metaint:1000\r\nicy-name: 电台\r\n\r\n"))?;
            for (audio, block) in noise(7000).chunks(1000).zip(blocks) {
                let size = block.len().div_ceil(16);
                answer.write([audio, &[size as u8], block, &vec![0; 16 * size - block.len()]].concat())?;
            }
            Ok(())
        });
        let mut stream = open(&server.address);
        assert_eq!((stream.station(), stream.is_seekable(), stream.length()), (Some("电台"), false, None));
        let titles = stream.take_titles().unwrap();
        assert!(read_all(stream) == noise(7000));
        let titles = Vec::from_iter(titles);
        assert_eq!(titles[..3], ["勃拉姆斯 - It's; No. 5", "Rockin';Rollin'", "Café du Théâtre 勃"]);
        assert!(titles.len() == 4 && !titles[3].contains(char::is_control), "{titles:?}");
    }
}

#[test]
fn dead_slow_and_lying_servers_say_why() {
    let timed_out = Fault::TimedOut(Duration::from_millis(500));
    assert_eq!(fault_of(&Server::start(|_, answer| answer.stall())), timed_out);
    let stalls = Server::start(|_, answer| answer.head(200, &[]).and(answer.write(noise(999))).and(answer.stall()));
    assert_eq!(fault_of(&stalls), timed_out);
    let trickles = Server::start(|_, answer| {
        answer.head(200, &[]).and(answer.write(noise(999)))?;
        loop {
            std::thread::sleep(Duration::from_millis(30));
            answer.write("x")?;
        }
    });
    assert_eq!(fault_of(&trickles), Fault::TooSlow);

    let cut = Server::start(|_, answer| answer.head(200, &["Content-Length: 5000"]).and(answer.write(noise(999))));
    let liars = [
        (cut, "hung up"),
        (Server::start(|_, answer| answer.send(404, "")), "404"),
        (Server::start(|_, answer| answer.send(200, "\n<!DOCTYPE html><p>Log in to the hotel's network")), "text"),
        (Server::start(|_, answer| answer.write("SSH-2.0-OpenSSH\r\n\r\n")), "not valid HTTP"),
        (Server::start(|_, answer| answer.redirect("/again")), "more than 10 times"),
        (Server::start(|_, answer| answer.redirect("file:///tmp/song.mp3")), "not HTTP"),
        (Server::start(|_, answer| answer.send(200, "#EXTM3U\n#EXT-X-VERSION:3\na.ts")), "HLS"),
        (Server::start(|_, answer| answer.send(200, [&b"#EXTM3U"[..], &vec![b'\n'; 9 << 20]].concat())), "8 MiB"),
    ];
    for (server, expected) in liars {
        let fault = try_open(&server.address, &Agent::default()).map_err(|error| error.to_string());
        let fault = fault.and_then(|mut stream| stream.read_to_end(&mut Vec::new()).map_err(|error| error.to_string()));
        assert!(fault.as_ref().unwrap_err().contains(expected), "{fault:?}");
    }
}

#[test]
fn a_login_follows_redirects_and_playlists_only_on_its_own_server() {
    let other = Server::start(|_, answer| answer.send(200, noise(99)));
    let elsewhere = other.address.clone();
    let home = Server::start(move |request, answer| match request.path() {
        "/list" => answer.redirect("/lists/evening.m3u"),
        "/lists/evening.m3u" => answer.send(200, "a.mp3"),
        _ => answer.redirect(&elsewhere),
    });
    let link = Link::new(&format!("{}/list?key=sesame", home.with_login("alice:sesame")), &Agent::default()).unwrap();
    assert!(!format!("{link} {link:?} {}", link.title()).contains("sesame"));
    let Ok(Content::Playlist { text, base }) = link.open() else { panic!("it is a playlist") };
    assert_eq!(text, b"a.mp3");

    let near = base.join(r"..\音乐\rip #1.ogg").unwrap();
    assert_eq!(near.title(), "rip #1");
    assert!(near.open().is_ok() && base.join(&other.address).unwrap().open().is_ok());
    assert_eq!(home.requests()[2].path(), "/%E9%9F%B3%E4%B9%90/rip%20%231.ogg");
    assert!(home.requests().iter().all(|request| request.header("authorization") == Some("Basic YWxpY2U6c2VzYW1l")));
    assert_eq!(Vec::from_iter(other.requests().iter().map(|request| request.header("authorization"))), [None; 2]);

    assert!(base.join("file:///tmp/song.mp3").is_err() && base.join(r"C:\Music\song.mp3").is_err());
    assert_eq!(base.join("/tmp/song.mp3").unwrap().server(), link.server());
}
