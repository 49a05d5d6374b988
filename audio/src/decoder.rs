//! Turns the bytes of an audio file or stream into stereo samples.

mod codec;
mod downmix;
mod edits;
mod tags;
mod watchdog;

pub(crate) use downmix::mended;
pub(crate) use tags::Names;

use crate::deck::Sound;
use crate::{Error, Frame, Media, Track};
use codec::Codec;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::Path;
use std::sync::LazyLock;
use std::sync::mpsc::Receiver;
use std::time::Duration;
use symphonia::core::errors::Error as MediaError;
use symphonia::core::formats::well_known::{FORMAT_ID_ADTS, FORMAT_ID_OGG};
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, probe::Hint, probe::Probe};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource, SeekBuffered};
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;
use tags::Tags;
use watchdog::Watchdog;

/// This many undecodable packets in a row end a track.
const MAX_BAD_PACKETS: usize = 200;
/// In seconds: what is decoded before the goal of a seek, since a packet's sound depends on those before it.
const RUN_UP: f64 = 0.25;
/// A larger file is not read through to learn its length or to seek exactly, as that would delay it.
const MAX_SCANNED_BYTES: u64 = 32 << 20;

/// Looks for no tags at a file's end.
static HEAD_PROBE: LazyLock<Probe> = LazyLock::new(|| {
    use symphonia::default::{formats, meta};
    let mut probe = Probe::new();
    probe.register_format::<formats::AdtsReader<'_>>();
    probe.register_format::<formats::FlacReader<'_>>();
    probe.register_format::<formats::IsoMp4Reader<'_>>();
    probe.register_format::<formats::MkvReader<'_>>();
    probe.register_format::<formats::MpaReader<'_>>();
    probe.register_format::<formats::OggReader<'_>>();
    probe.register_format::<formats::WavReader<'_>>();
    probe.register_metadata::<meta::Id3v2Reader<'_>>();
    probe
});

/// Whether the end of the bytes is read before the start is played. From a server, that costs two requests or more.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tail {
    Read,
    /// Only where the title can be nowhere else. An Ogg file then has no length, and cannot seek.
    ReadForTitle,
    /// Nor is the length of an MP3 with no header guessed.
    Unread,
}

/// Decodes MP3, FLAC, Vorbis, Opus, AAC, ALAC or WAV to stereo, at the file's own rate.
pub struct Decoder {
    name: String,
    format: Box<dyn FormatReader>,
    codec: Codec,
    track: Track,
    pub(crate) tags: Tags,
    titles: Option<Receiver<String>>,
    /// The track as it was listed, unless its tags are not to rename it.
    untagged: Option<Track>,
    is_cheap_to_scan: bool,
    /// Its title or its length may be in a [`Tail`] that was not read.
    pub(crate) has_unread_tail: bool,
    watchdog: Watchdog,
    /// In seconds: where this link of an Ogg chain began, where the last packet ended, and the goal of a seek.
    link_start: f64,
    reached: f64,
    goal: Option<f64>,
    has_sounded: bool,
}

impl Decoder {
    /// Opens a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::of(Media::file(path.as_ref())?, crate::file::track(path.as_ref())).map(Self::with_true_length)
    }

    /// Reads bytes that cannot seek. An M4A file whose index is at its end cannot be played this way.
    pub fn stream(bytes: impl Read + Send + Sync + 'static, name: &str) -> Result<Self, Error> {
        Self::of(Media::stream(bytes), crate::file::track(Path::new(name)))
    }

    /// Reads from any byte source. `name` appears in errors, and its last part is the title if there is no tag.
    pub fn new(bytes: impl MediaSource + 'static, name: &str) -> Result<Self, Error> {
        Self::of(Media::new(bytes), crate::file::track(Path::new(name)))
    }

    pub(crate) fn of(media: Media, track: Track) -> Result<Self, Error> {
        Self::with_tail(media, track, Tail::Read)
    }

    pub(crate) fn with_tail(media: Media, mut track: Track, tail: Tail) -> Result<Self, Error> {
        // An id may hold a password.
        let name = track.path.as_ref().map_or_else(|| track.title.clone(), |path| path.display().to_string());
        let failed = |cause| Error::Decode { name: name.clone(), cause };
        let is_cheap_to_scan = media.path.is_some() && media.bytes.byte_len() < Some(MAX_SCANNED_BYTES);
        let (is_remote, is_seekable, size) = (track.path.is_none(), media.bytes.is_seekable(), media.bytes.byte_len());
        let watchdog = Watchdog::new();
        let bytes = if is_remote { watchdog.watch(media.bytes) } else { media.bytes };
        let (mut stream, mut tags) = (MediaSourceStream::new(bytes, Default::default()), Tags::default());
        let (magic, edits) = read_ahead(&mut stream, &mut tags).map_err(|error| failed(explain(&error.into())))?;
        // Where it may seek, symphonia reads an Ogg file's end, or an MP3's first 16 packets, to find the length.
        let may_be_mp3 = magic[0] == 0xff || magic.starts_with(b"ID3");
        if (tail != Tail::Read && &magic == b"OggS") || (tail == Tail::Unread && may_be_mp3) {
            stream = MediaSourceStream::new(Box::new(ReadOnlySource::new(stream)), Default::default());
        }
        let may_end_in_title = magic[0] == 0xff && !media.is_named_by_list;
        let reads_tail = match tail {
            Tail::Read => !media.is_named_by_list,
            Tail::ReadForTitle => may_end_in_title,
            Tail::Unread => false,
        };
        let mut format = (if reads_tail { symphonia::default::get_probe() } else { &HEAD_PROBE })
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(|error| failed(explain(&error)))?;
        tags.read(format.metadata());
        let codec = Codec::of(&*format, &edits, tags.gapless).map_err(failed)?;

        let length = codec.length.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let likeliest = if codec.is_length_guessed { track.duration.or(length) } else { length.or(track.duration) };
        track.duration = media.duration.or(likeliest);
        track.is_live = is_remote && size.is_none() && track.duration.is_none();
        let has_unread_tail = is_seekable && !reads_tail && (may_end_in_title || track.duration.is_none());
        let untagged = (!media.is_named_by_list).then(|| track.clone());
        if untagged.is_some() {
            tags.names.give_to(&mut track);
        }
        let (titles, link_start, reached, goal, has_sounded) = (media.titles, 0.0, 0.0, None, false);
        Ok(Self {
            name,
            format,
            codec,
            track,
            tags,
            titles,
            untagged,
            is_cheap_to_scan,
            has_unread_tail,
            watchdog,
            link_start,
            reached,
            goal,
            has_sounded,
        })
    }

    /// Counts a local file's packets where its header does not give its length, or gives only a first link's.
    pub(crate) fn with_true_length(mut self) -> Self {
        let is_doubtful =
            self.codec.is_length_guessed || [FORMAT_ID_OGG, FORMAT_ID_ADTS].contains(&self.format.format_info().format);
        if let Some(path) = self.track.path.as_ref().filter(|_| is_doubtful && self.is_cheap_to_scan)
            && let Ok(mut scout) = Media::file(path).and_then(|media| Self::of(media, self.track.clone()))
        {
            while let Ok(Some(_)) = scout.next_packet() {}
            self.track.duration = Duration::try_from_secs_f64(scout.reached).ok();
            self.untagged.iter_mut().for_each(|untagged| untagged.duration = self.track.duration);
        }
        self
    }

    /// The title, artist and length. They change on the way through a chained Ogg stream.
    pub fn track(&self) -> &Track {
        &self.track
    }

    /// Makes reading go on from a later time. Bytes that cannot seek are read up to it.
    pub fn skip_to(&mut self, time: Duration) {
        self.jump(time.as_secs_f64(), if self.is_cheap_to_scan { SeekMode::Accurate } else { SeekMode::Coarse });
    }

    /// As [`Self::skip_to`], but in an MP3 by the share of its bytes, which is quick and may miss by seconds.
    pub(crate) fn skip_near(&mut self, seconds: f64) {
        self.jump(seconds, SeekMode::Coarse);
    }

    fn jump(&mut self, seconds: f64, mode: SeekMode) {
        (self.goal, self.has_sounded) = (Some(seconds), true);
        if seconds - RUN_UP > self.reached {
            let ts = Timestamp::new(self.codec.tick_at(seconds - RUN_UP - self.link_start));
            self.watchdog.restart();
            // Where the container cannot seek so far, packets are passed over until the goal.
            let _ = self.format.seek(mode, SeekTo::Timestamp { ts, track_id: self.codec.track_id });
            self.codec.decoder.reset();
        }
    }

    /// Replaces `frames` with the next few, and returns their rate in hertz, or `None` at the end.
    pub fn read(&mut self, frames: &mut Vec<Frame>) -> Result<Option<u32>, Error> {
        frames.clear();
        let rate = self.decode(frames).map_err(|cause| Error::Decode { name: self.name.clone(), cause })?;
        if rate.is_none() && !self.has_sounded {
            return Err(Error::Decode { name: self.name.clone(), cause: "it holds no sound".into() });
        }
        self.has_sounded = true;
        self.titles.iter().flat_map(Receiver::try_iter).for_each(|line| self.track.rename(&line));
        Ok(rate)
    }

    fn decode(&mut self, frames: &mut Vec<Frame>) -> Result<Option<u32>, String> {
        let mut bad_packets = 0;
        while bad_packets < MAX_BAD_PACKETS {
            let Some((packet, start)) = self.next_packet()? else { return Ok(None) };
            if self.goal.is_some_and(|goal| self.reached < goal - RUN_UP) {
                continue;
            }
            let Some(rate) = self.codec.decode(&packet, frames)? else {
                bad_packets += 1;
                continue;
            };
            let frames_before = |time: f64| ((time - start) * f64::from(rate)).round() as usize;
            if let Some(end) = self.codec.length.filter(|_| self.codec.is_padded) {
                frames.truncate(frames_before(end));
            }
            if let Some(first) = self.goal.or(self.codec.is_padded.then_some(0.0)) {
                frames.drain(..frames_before(first).min(frames.len()));
            }
            if !frames.is_empty() {
                self.goal = None;
                return Ok(Some(rate));
            }
        }
        Err("its audio is damaged".into())
    }

    /// The audio track's next packet, and when its sound starts.
    fn next_packet(&mut self) -> Result<Option<(Packet, f64)>, String> {
        self.watchdog.restart();
        loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.codec.track_id => {
                    let [start, end] = self.codec.span(&packet).map(|seconds| seconds + self.link_start);
                    self.reached = end;
                    return Ok(Some((packet, start)));
                }
                Ok(Some(_)) => {}
                Ok(None) => return Ok(None),
                // Recordings of streams, and WAV files written to a pipe, end wherever they end.
                Err(MediaError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
                Err(MediaError::ResetRequired) => self.start_link()?,
                Err(error) => return Err(explain(&error)),
            }
        }
    }

    fn start_link(&mut self) -> Result<(), String> {
        (self.codec, self.link_start) = (Codec::of(&*self.format, &[], None)?, self.reached);
        let mut sets = self.format.metadata();
        sets.skip_to_latest();
        self.tags = Tags::default();
        self.tags.read(sets);
        if let Some(untagged) = &self.untagged {
            self.track = untagged.clone();
            self.tags.names.give_to(&mut self.track);
        }
        Ok(())
    }
}

impl Sound for Decoder {
    fn track(&self) -> &Track {
        self.track()
    }

    fn read(&mut self, frames: &mut Vec<Frame>) -> Result<Option<u32>, Error> {
        self.read(frames)
    }
}

/// Reads what symphonia leaves out of WAV and MP4 files, and goes back to the start. No other format costs a seek.
/// Returns the first four bytes too, if they can seek.
fn read_ahead(stream: &mut MediaSourceStream<'_>, tags: &mut Tags) -> io::Result<([u8; 4], Vec<edits::Edit>)> {
    if !stream.is_seekable() {
        return Ok(Default::default());
    }
    let (magic, mut edits) = (tags::word(stream)?, Vec::new());
    match [&magic, &tags::word(stream)?, &tags::word(stream)?] {
        [b"RIFF", _, b"WAVE"] => tags.read_wav(stream),
        [_, b"ftyp", _] => edits = edits::read(stream),
        _ => {
            stream.seek_buffered(0);
            return Ok((magic, edits));
        }
    }
    stream.rewind().map(|()| (magic, edits))
}

fn explain(error: &MediaError) -> String {
    match error {
        MediaError::Unsupported(detail) => {
            format!("it is not MP3, FLAC, Vorbis, Opus, AAC, ALAC or WAV audio ({detail})")
        }
        MediaError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            "it is cut short, or is not audio".into()
        }
        _ => error.to_string(),
    }
}
