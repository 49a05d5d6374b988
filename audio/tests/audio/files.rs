use crate::{Heard, listen, peak, rms};
use moodroom_audio::{Decoder, Error, Event, Frame, Player, Programme, RATE, Source, State};
use std::f64::consts::TAU;
use std::io::Cursor;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

pub fn write_wav(path: &Path, rate: u32, channels: u16, samples: impl Iterator<Item = f32>) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let format =
        hound::WavSpec { channels, sample_rate: rate, bits_per_sample: 32, sample_format: hound::SampleFormat::Float };
    let mut wav = hound::WavWriter::create(path, format).unwrap();
    samples.for_each(|sample| wav.write_sample(sample).unwrap());
}

pub fn tone(rate: u32, level: f32, frames: Range<u32>) -> impl Iterator<Item = f32> {
    frames.map(move |n| level * (TAU * 440.0 * f64::from(n) / f64::from(rate)).sin() as f32)
}

/// The largest departure from a pure 440 Hz tone, away from the ends.
pub fn impurity(frames: &[Frame]) -> f32 {
    let twice_cosine = 2.0 * (TAU * 440.0 / f64::from(RATE)).cos() as f32;
    let middle = frames[2000..frames.len() - 2000].windows(3);
    middle.map(|x| (x[0][0] - twice_cosine * x[1][0] + x[2][0]).abs()).fold(0.0, f32::max)
}

fn programme(path: &Path) -> Programme {
    Programme { source: Source::at(path).unwrap(), keep_loudness: true, ..Programme::default() }
}

fn play(path: &Path) -> Heard {
    listen(programme(path), None).unwrap()
}

/// Silent MPEG-1 layer III frames, mono at 48 kHz: 1152 samples each, at 320 kbit/s if `large` and else at 32.
pub fn mp3_frames(count: usize, large: bool) -> Vec<u8> {
    let mut frame = vec![0xff, 0xfb, if large { 0xe4 } else { 0x14 }, 0xc0];
    frame.resize(if large { 960 } else { 96 }, 0);
    frame.repeat(count)
}

fn length(mut decoder: Decoder) -> usize {
    let mut frames = Vec::new();
    std::iter::from_fn(|| decoder.read(&mut frames).unwrap().map(|_| frames.len())).sum()
}

#[test]
fn a_tone_split_over_two_files_joins_without_a_mark() {
    let folder = tempfile::tempdir().unwrap();
    write_wav(&folder.path().join("2.wav"), 44_100, 1, tone(44_100, 0.5, 0..17_001));
    write_wav(&folder.path().join("10.WAV"), 44_100, 1, tone(44_100, 0.5, 17_001..44_100));
    let heard = play(folder.path());
    assert_eq!((heard.frames.len(), &heard.titles[..]), (RATE as usize, &["2".to_owned(), "10".to_owned()][..]));
    assert!(impurity(&heard.frames) < 1e-4 && (peak(&heard.frames[2000..40_000]) - 0.5).abs() < 1e-3);
}

#[test]
fn floats_over_full_scale_are_turned_down_and_not_clipped() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hot.wav");
    write_wav(&path, RATE, 1, tone(RATE, 1.5, 0..RATE).chain([f32::NAN, f32::INFINITY]));
    let heard = play(&path);
    assert!((0.95..1.0).contains(&peak(&heard.frames)) && impurity(&heard.frames) < 2e-4);
}

#[test]
fn surround_channels_go_to_their_own_side() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("5.1.wav");
    let in_turn = (0..6).flat_map(|solo| {
        tone(RATE, 0.5, 0..4800)
            .flat_map(move |sample| (0..6).map(move |channel| if channel == solo { sample } else { 0.0 }))
    });
    write_wav(&path, RATE, 6, in_turn);
    let sides: Vec<_> =
        play(&path).frames.chunks(4800).map(|frames| [0, 1].map(|side| rms(frames, side) > 0.05)).collect();
    assert_eq!(sides, [[true, false], [false, true], [true, true], [true, true], [true, false], [false, true]]);
}

#[test]
fn an_mp3_plays_past_its_guessed_length_whether_or_not_it_can_seek() {
    let bytes = [mp3_frames(30, true), mp3_frames(300, false)].concat();
    assert_eq!(length(Decoder::new(Cursor::new(bytes.clone()), "song.mp3").unwrap()), 330 * 1152);
    assert_eq!(length(Decoder::stream(Cursor::new(bytes), "song.mp3").unwrap()), 330 * 1152);
}

#[test]
fn the_title_comes_from_the_tag_or_else_the_name() {
    let field = |text: &str| text.bytes().chain([0; 30]).take(30).collect::<Vec<u8>>();
    let tagged = [mp3_frames(9, false), b"TAG".to_vec(), field("Title "), field("Artist"), vec![0; 65]].concat();
    let track = |bytes| Decoder::new(Cursor::new(bytes), "album/No. 5.mp3").unwrap().track().to_string();
    assert_eq!([track(tagged), track(mp3_frames(9, false))], ["Title — Artist", "No. 5"]);
}

#[test]
fn a_wav_files_tags_may_follow_its_sound() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("take.wav");
    write_wav(&path, RATE, 1, tone(RATE, 0.5, 0..100));
    let info = b"LIST\x1c\0\0\0INFOIART\x03\0\0\0Me\0\0INAM\x04\0\0\0Hum\0";
    let decoder =
        Decoder::new(Cursor::new([std::fs::read(path).unwrap(), info.to_vec()].concat()), "take.wav").unwrap();
    assert_eq!((decoder.track().to_string(), length(decoder)), ("Hum — Me".into(), 100));
}

#[test]
fn a_folder_skips_what_it_cannot_play_and_filters_by_words() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["Étude/Rain One.wav", "Étude/deep/sun.Wav", "rain two.wav", "._hidden.wav"] {
        write_wav(&folder.path().join(name), 8000, 1, tone(8000, 0.5, 0..800));
    }
    std::fs::write(folder.path().join("broken.mp3"), "not a sound").unwrap();
    std::fs::write(folder.path().join("cover.jpg"), "not a sound").unwrap();
    let heard = play(folder.path());
    assert_eq!(heard.titles, ["rain two", "sun", "Rain One"]);
    assert!(matches!(&heard.problems[..], [problem] if problem.contains("broken.mp3")));

    let with = |words: &str| listen(Programme { words: words.into(), ..programme(folder.path()) }, None);
    assert_eq!(with("RAIN étude").unwrap().titles, ["Rain One"]);
    assert!(matches!(with("snow"), Err(Error::NoTracks { .. })));
    assert!(matches!(with("broken"), Err(Error::NothingPlayable)));
}

#[test]
fn unsupported_sources_are_refused_without_repeating_a_password() {
    for source in
        ["netease:http://localhost:3000", "Subsonic:http://me:secret@localhost", "http://me:secret@localhost/a"]
    {
        let message = source.parse::<Source>().unwrap_err().to_string();
        assert!(message.contains("not supported") && !message.contains("secret"));
    }
    assert!("no/such/folder".parse::<Source>().unwrap_err().to_string().contains("no/such/folder"));
}

#[test]
fn the_player_announces_tracks_with_or_without_a_device() {
    let folder = tempfile::tempdir().unwrap();
    ["a.wav", "b.wav"].iter().for_each(|name| write_wav(&folder.path().join(name), RATE, 1, tone(RATE, 0.0, 0..4800)));
    let mut player = Player::new(programme(folder.path()));
    player.play();
    let mut titles = Vec::new();
    while player.state() == State::Playing {
        if let Event::Track(track) = player.wait(Duration::from_secs(60)).expect("the list ends") {
            assert_eq!(player.track(), Some(&track));
            titles.push(track.title);
        }
    }
    assert_eq!((titles, player.track()), (vec!["a".into(), "b".into()], None));
}

fn id3(frames: &[(&str, &[u8])]) -> Vec<u8> {
    let frame =
        |(kind, body): &(&str, &[u8])| [kind.as_bytes(), &(body.len() as u32).to_be_bytes(), &[0, 0], body].concat();
    let body: Vec<u8> = frames.iter().flat_map(frame).collect();
    [&b"ID3\x03\0\0\0\0"[..], &[(body.len() >> 7) as u8, body.len() as u8 & 127], &body].concat()
}

#[test]
fn tags_marked_latin_1_are_read_in_the_encoding_they_are_in() {
    use encoding_rs::{GBK, UTF_8, WINDOWS_1251, WINDOWS_1252};
    let cases = [
        (GBK, "月亮代表我的心", "邓丽君"),
        (WINDOWS_1251, "Группа крови", "Кино"),
        (UTF_8, "Déjà vu", "Björk"),
        (WINDOWS_1252, "Été à Århus", "Mötley Crüe"),
    ];
    for (encoding, title, artist) in cases {
        let [title_tag, artist_tag] = [title, artist].map(|text| [&[0], &*encoding.encode(text).0].concat());
        let bytes = [id3(&[("TIT2", &title_tag), ("TPE1", &artist_tag)]), mp3_frames(9, false)].concat();
        let decoder = Decoder::new(Cursor::new(bytes), "a.mp3").unwrap();
        assert_eq!(decoder.track().to_string(), format!("{title} — {artist}"));
    }
}

#[test]
fn an_mp3_with_no_header_knows_its_length_and_seeks_past_the_guess() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("vbr.mp3");
    std::fs::write(&path, [mp3_frames(30, true), mp3_frames(300, false)].concat()).unwrap();
    for seconds in [1, 7] {
        let mut decoder = Decoder::open(&path).unwrap();
        assert!((decoder.track().duration.unwrap().as_secs_f64() - 7.92).abs() < 1e-6);
        decoder.skip_to(Duration::from_secs(seconds));
        assert_eq!(length(decoder), 330 * 1152 - 48_000 * seconds as usize);
    }
}

#[test]
fn codecs_play_and_seek_to_the_frame() {
    // Each is 1.5 s of 440 Hz at half scale. The chain is two such, and only the M4A's edit list gives its padding.
    for (name, seconds) in [("tone.opus", 1.5), ("tone.m4a", 1.5), ("chain.ogg", 3.0)] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/audio/data").join(name);
        let heard = play(&path);
        assert_eq!(heard.frames.len(), (seconds * f64::from(RATE)) as usize, "{name}");
        let errors =
            heard.frames.iter().zip(tone(RATE, 0.5, 0..60_000)).skip(4800).map(|(own, true_)| [own[0] - true_; 2]);
        assert!(rms(&errors.collect::<Vec<_>>(), 0) < 0.03, "{name}");
        assert_eq!(heard.titles, if seconds > 2.0 { &["One", "Two"][..] } else { &["One"] });

        let mut decoder = Decoder::open(&path).unwrap();
        assert!((decoder.track().duration.unwrap().as_secs_f64() - seconds).abs() < 0.01, "{name}");
        decoder.skip_to(Duration::from_secs_f64(seconds - 0.5));
        assert_eq!(length(decoder), RATE as usize / 2, "{name}");
    }
}

#[test]
fn the_player_shows_a_cover_from_the_tags_or_from_beside_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let tagged = [id3(&[("APIC", b"\0image/png\0\x03\0inside")]), mp3_frames(9000, false)].concat();
    for (name, bytes) in [("1.mp3", tagged), ("2.mp3", mp3_frames(9000, false)), ("Folder.JPG", b"beside".to_vec())] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let mut player = Player::new(programme(folder.path()));
    for expected in [b"inside", b"beside"] {
        player.next_track();
        crate::until(|| player.poll().is_none() && player.cover().as_deref() == Some(&expected[..]));
    }
    player.pause();
    player.seek(Duration::from_secs(100));
    assert_eq!(player.position(), Duration::from_secs(100));
    player.play();
    crate::until(|| player.position() > Duration::from_millis(100_050));
}
