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
