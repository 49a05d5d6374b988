//! Finds a track's format, tags and length, and reads no more of a server's bytes for that than it must.

use super::codec::Codec;
use super::tags::{self, Tags};
use super::watchdog::Watchdog;
use super::{Decoder, edits, explain};
use crate::{Error, Media, Track};
use std::io::{self, Seek};
use std::sync::LazyLock;
use std::time::Duration;
use symphonia::core::formats::probe::{Hint, Probe};
use symphonia::core::formats::well_known::{FORMAT_ID_ADTS, FORMAT_ID_OGG};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource, SeekBuffered};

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

impl Decoder {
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
