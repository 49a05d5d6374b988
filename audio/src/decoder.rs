//! Turns the bytes of an audio file or stream into stereo samples.

mod codec;
mod downmix;
mod edits;
mod opening;
mod tags;
mod watchdog;

pub(crate) use downmix::mended;
pub(crate) use opening::Tail;
pub(crate) use tags::Names;

use crate::deck::Sound;
use crate::{Error, Frame, Media, Track};
use codec::Codec;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::mpsc::Receiver;
use std::time::Duration;
use symphonia::core::errors::Error as MediaError;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo};
use symphonia::core::io::MediaSource;
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;
use tags::Tags;
use watchdog::Watchdog;

/// This many undecodable packets in a row end a track.
const MAX_BAD_PACKETS: usize = 200;
/// In seconds: what is decoded before the goal of a seek, since a packet's sound depends on those before it.
const RUN_UP: f64 = 0.25;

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
