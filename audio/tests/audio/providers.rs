use crate::files::{impurity, tone};
use crate::{listen, loudness::EVEN, peak};
use moodroom_audio::{
    Error, Event, LIVE_LIMIT, Media, Mood, Piece, Player, Programme, Provider, Query, RATE, Source, Track, Tracks,
    record,
};
use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// An endless list, whose tracks are opened by their number.
struct Server<F>(F, Arc<AtomicUsize>);

impl<F: Fn(usize) -> Result<Media, Error> + Send + Sync> Provider for Server<F> {
    fn name(&self) -> String {
        "the server".into()
    }

    fn tracks(&self, _: &Query) -> Tracks {
        let listed = self.1.clone();
        Box::new(std::iter::repeat_with(move || Ok(Track::new(listed.fetch_add(1, Relaxed).to_string(), "Listed"))))
    }

    fn open(&self, track: &Track) -> Result<Media, Error> {
        self.0(track.id.parse().unwrap())
    }
}

fn programme(open: impl Fn(usize) -> Result<Media, Error> + Send + Sync + 'static) -> Programme {
    Programme { source: Source::from(Server(open, Arc::default())), ..Programme::default() }
}

fn stream(level: f32, seconds: u32) -> Media {
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: RATE,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut wav = hound::WavWriter::new(&mut bytes, format).unwrap();
    tone(RATE, level, 0..seconds * RATE).for_each(|sample| wav.write_sample(sample).unwrap());
    drop(wav);
    Media::stream(Cursor::new(bytes.into_inner()))
}

fn unavailable() -> Error {
    Error::Unavailable { title: "Listed".into(), cause: "members only".into() }
}

#[test]
fn a_list_is_fetched_only_as_far_as_it_plays_and_skips_what_it_cannot_have() {
    let listed = Arc::<AtomicUsize>::default();
    let open = |number| if number == 0 { Err(unavailable()) } else { Ok(stream(0.2, 20)) };
    let source = Source::from(Server(open, listed.clone()));
    let heard = listen(Programme { source, ..Programme::default() }, Some(1.0)).unwrap();
    assert_eq!((heard.titles.len(), heard.problems.len(), listed.load(Relaxed)), (1, 1, 2));
}

#[test]
fn a_failed_source_gives_way_to_the_composer_or_is_an_error() {
    let dead = programme(|_| Err(Error::Provider("the server refused the login".into())));
    for (programme, reason) in [(dead, "refused the login"), (programme(|_| Err(unavailable())), "nothing could be")] {
        assert!(listen(programme.clone(), Some(1.0)).unwrap_err().to_string().contains(reason));
        let heard = listen(Programme { fall_back: true, mood: Mood::Anger, ..programme }, Some(1.0)).unwrap();
        assert_eq!(heard.titles, [Piece::compose(Mood::Anger, 0, 0).title]);
        assert!(heard.problems.len() <= 26 && heard.problems.last().unwrap().contains(reason));
        assert!(heard.frames.len() == RATE as usize && peak(&heard.frames) > 0.05);
    }
}

#[test]
fn a_stream_is_renamed_as_it_plays_and_settles_smoothly_at_the_even_level() {
    let on_air = programme(|_| {
        let (titles, receiver) = std::sync::mpsc::channel();
        titles.send("勃拉姆斯 - It's; No. 5".to_owned()).unwrap();
        Ok(stream(0.8, 20).with_titles(receiver))
    });
    let heard = listen(on_air, Some(4.0)).unwrap();
    assert_eq!(heard.titles, ["It's; No. 5"]);
    assert!((peak(&heard.frames[3 * RATE as usize..]) / EVEN - 1.0).abs() < 0.03 && impurity(&heard.frames) < 3e-4);
}

/// A list of one track.
struct Link<F>(F);

impl<F: Fn() -> Media + Send + Sync> Provider for Link<F> {
    fn name(&self) -> String {
        "the link".into()
    }

    fn tracks(&self, _: &Query) -> Tracks {
        Box::new([Ok(Track::new("", "Linked"))].into_iter())
    }

    fn open(&self, _: &Track) -> Result<Media, Error> {
        Ok(self.0())
    }
}

#[test]
fn the_composer_follows_a_station_that_breaks_off() {
    struct Cut;
    impl Read for Cut {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the line was cut"))
        }
    }
    let source = Source::from(Link(|| Media::stream(Cursor::new(crate::files::mp3_frames(30, true)).chain(Cut))));
    let heard = listen(Programme { source, fall_back: true, ..Programme::default() }, Some(2.0)).unwrap();
    assert_eq!(heard.titles, ["Linked", &Piece::compose(Mood::Other, 0, 0).title]);
    assert!(heard.problems[0].contains("the line was cut") && heard.problems[1].contains("the composer plays"));
}

#[test]
fn an_ogg_file_from_a_server_starts_with_no_length_and_learns_it_later() {
    let source = Source::from(Link(|| Media::new(Cursor::new(include_bytes!("data/tone.opus")))));
    let mut player = Player::new(Programme { source, repeat: true, ..Programme::default() });
    player.play();
    crate::until(|| player.poll().is_some() && player.track().is_some());
    assert_eq!(player.track().unwrap().duration, None);
    crate::until(|| {
        player.poll();
        player.track().unwrap().duration.is_some_and(|length| (length.as_secs_f64() - 1.5).abs() < 1e-6)
    });
}

#[test]
fn a_title_at_the_end_of_a_file_follows_its_sound_except_in_a_recording() {
    let mut tag = b"TAGLast words".to_vec();
    tag.resize(128, 0);
    let mp3 = [crate::files::mp3_frames(400, false), tag].concat();
    let source = Source::from(Link(move || Media::new(Cursor::new(mp3.clone()))));
    let programme = Programme { source, repeat: true, ..Programme::default() };
    assert_eq!(listen(programme.clone(), Some(0.1)).unwrap().titles, ["Last words"]);

    let (mut player, mut titles) = (Player::new(programme), Vec::new());
    player.play();
    crate::until(|| {
        if let Some(Event::Track(track)) = player.poll() {
            titles.push(track.title);
        }
        titles.len() == 2
    });
    assert_eq!(titles, ["Linked", "Last words"]);
}

#[test]
fn a_recording_of_a_station_ends_by_itself_however_often_its_title_changes() {
    struct Station(Cursor<Vec<u8>>, std::sync::mpsc::Sender<String>, usize);
    impl Read for Station {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            if self.0.position() == self.0.get_ref().len() as u64 {
                self.0.set_position(0);
                self.2 += 1;
                _ = self.1.send(format!("Song {}", self.2));
            }
            self.0.read(buffer)
        }
    }
    let source = Source::from(Link(|| {
        let (titles, receiver) = std::sync::mpsc::channel();
        Media::stream(Station(Cursor::new(crate::files::mp3_frames(5000, false)), titles, 0)).with_titles(receiver)
    }));
    let (programme, mut titles) = (Programme { source, keep_loudness: true, ..Programme::default() }, 0);
    assert_eq!(record(programme, None, io::empty(), |_| titles += 1).unwrap(), LIVE_LIMIT);
    assert!(titles >= 5);
}
