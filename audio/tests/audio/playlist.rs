use crate::files::{tone, write_wav};
use crate::listen;
use moodroom_audio::{Playlist, Programme, RATE, Source};

#[test]
fn a_playlist_plays_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a/one #1.wav", "a/two.wav", "音乐/糖果仙子 之舞.wav"] {
        write_wav(&folder.path().join(name), RATE, 1, tone(RATE, 0.5, 0..100));
    }
    let address = format!("file://{}/a/one%20%231.wav", folder.path().display());
    let text = format!(
        "#EXTM3U\n#EXTINF:4,Me - First, of two\n../a/one #1.wav\n\n ..\\a\\two.wav \n../gone.wav\n\
         ../音乐/糖果仙子 之舞.wav\nhttp://me:secret@radio/live?key=secret\n{address}"
    );
    let utf_16 = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let [windows, old_mac] = [format!("\u{feff}{}", text.replace('\n', "\r\n")), text.replace('\n', "\r")];
    let path = folder.path().join("lists/Evening.M3U");
    std::fs::create_dir(path.parent().unwrap()).unwrap();
    for bytes in [windows.into(), old_mac.into(), utf_16, encoding_rs::GBK.encode(&text).0.into_owned()] {
        std::fs::write(&path, bytes).unwrap();
        let heard = listen(Programme { source: Source::at(&path).unwrap(), ..Programme::default() }, None).unwrap();
        assert_eq!(heard.titles, ["First, of two", "two", "糖果仙子 之舞", "one #1"]);
        let [gone, remote] = &heard.problems[..] else { panic!("{:?}", heard.problems) };
        assert!(gone.contains("gone.wav") && remote.contains("live") && !remote.contains("secret"));
    }
}

#[test]
fn an_addresss_secrets_stay_in_its_id() {
    let tracks =
        Playlist::parse(b"[playlist]\nFile1=http://me:secret@radio:8000/\nFile2=http://a/b?p=secret\nTitle2=Jazz");
    assert_eq!(tracks.iter().map(|track| &track.title).collect::<Vec<_>>(), ["radio:8000", "Jazz"]);
    assert!(tracks[0].id.contains("secret") && !format!("{tracks:?}").contains("secret"));
}

#[test]
fn an_entrys_attributes_spoil_neither_its_name_nor_its_length() {
    let text = "#EXTINF:5 group-title=\"Pop, Rock\" tvg-id=\"a\",Ann - One, \"live\"\na.mp3\n\
                #EXTINF:-1 logo=\"unclosed,Two\nb.mp3\n#EXTINF:,Three\nc.mp3";
    let tracks = Playlist::parse(text.as_bytes());
    assert_eq!(Vec::from_iter(tracks.iter().map(ToString::to_string)), ["One, \"live\" — Ann", "Two", "Three"]);
    assert_eq!([0, 1].map(|index| tracks[index].duration), [Some(std::time::Duration::from_secs(5)), None]);
}

#[test]
fn a_pls_file_is_matched_by_its_numbers() {
    let text = "; mine\n[Playlist]\nTitle2 = \"Bob – Two\"\nfile2=b.mp3\nFile1=a.mp3\nFile10=c.mp3\nLength2=5\n\
                Title1=Ann\u{a0}-\u{a0}One\nLength1=-1\nFile10=d.mp3\nTitle10=Pasted";
    let tracks = Playlist::parse(text.as_bytes());
    assert_eq!(Vec::from_iter(tracks.iter().map(ToString::to_string)), ["One — Ann", "Two — Bob", "c", "Pasted"]);
    assert_eq!([0, 1].map(|index| tracks[index].duration), [None, Some(std::time::Duration::from_secs(5))]);
}

#[test]
fn a_files_name_is_no_terminal_escape() {
    let tracks = Playlist::parse("a\u{1b}[2J\u{9b}.mp3\nhttp://radio/b%1b%07.mp3".as_bytes());
    assert_eq!([&tracks[0].title, &tracks[1].title], ["a [2J ", "b  "]);
}

#[cfg(unix)]
#[test]
fn an_entry_that_is_a_pipe_is_passed_over_and_too_many_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    write_wav(&folder.path().join("one.wav"), RATE, 1, tone(RATE, 0.5, 0..100));
    assert!(std::process::Command::new("mkfifo").arg(folder.path().join("pipe.mp3")).status().unwrap().success());
    let path = folder.path().join("list.m3u");
    let play = |text: &str| {
        std::fs::write(&path, text).unwrap();
        listen(Programme { source: Source::at(&path).unwrap(), ..Programme::default() }, None)
    };
    let heard = play("pipe.mp3\none.wav").unwrap();
    assert!(heard.titles == ["one"] && heard.problems[0].contains("not a regular file"));
    assert!(play(&"a\n".repeat(1_000_001)).err().unwrap().to_string().contains("more than 1000000 lines"));
}
