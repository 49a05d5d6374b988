//! Audio bytes over HTTP, read as they arrive.

mod icy;
mod pace;
mod ranges;

use crate::agent::{Reply, Request};
use crate::{Error, Fault, text};
use icy::Icy;
use pace::Pace;
use ranges::Ranges;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::{Mutex, mpsc::Receiver};
use std::time::Duration;

/// The bytes that are looked at to tell what a reply is: at least, and at most.
const LEAST_HEAD: usize = 64;
const PIECE: usize = 32 << 10;
/// The largest M4A that is fetched whole, from a server that cannot seek.
const MAX_SPOOLED: u64 = 1 << 30;

/// Asks for the bytes from an offset on. It is called again to seek, and to resume after a cut.
pub(crate) type Fetch = Box<dyn Fn(u64) -> Result<Reply, Error> + Send + Sync>;

impl Request<'_> {
    pub fn audio_from(self, offset: u64) -> Self {
        self.header("range", format!("bytes={offset}-")).header("icy-metadata", "1")
    }
}

/// A file or an endless stream, in memory that does not grow with it. Reading blocks, and times out.
///
/// A file whose server honours `Range` can seek, and resumes if its connection is cut.
pub struct Stream {
    bytes: Bytes,
    length: Option<u64>,
    station: Option<String>,
    /// The mutex only makes a stream `Sync`, as decoders ask.
    titles: Option<Mutex<Receiver<String>>>,
    pub(crate) excerpt: Option<Duration>,
}

enum Bytes {
    Ranges(Box<Ranges>),
    Forward(Box<dyn Read + Send + Sync>),
    Spooled(File),
}

/// A reply, and the first few bytes of its body.
pub(crate) struct Opening {
    pub reply: Reply,
    pub head: Vec<u8>,
}

impl Opening {
    pub fn of(mut reply: Reply) -> Result<Self, Error> {
        let (mut head, mut filled, mut pace) = (vec![0; PIECE], 0, Pace::new(&reply));
        while filled < LEAST_HEAD {
            match pace.receive(&mut reply, &mut head[filled..])? {
                0 => break,
                count => filled += count,
            }
        }
        head.truncate(filled);
        Ok(Self { reply, head })
    }

    /// Whether the body starts so, in any letter case, after a byte-order mark and white space.
    pub fn starts_with(&self, text: &str) -> bool {
        let head = self.head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&self.head).trim_ascii_start();
        head.get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text.as_bytes()))
    }

    /// Whether it is HTML, XML or JSON.
    pub fn is_document(&self) -> bool {
        ["<!doctype", "<html", "<?xml", "<subsonic", "{\""].iter().any(|start| self.starts_with(start))
    }

    /// The whole of a small body.
    pub fn whole(&mut self, limit: u64) -> Result<Vec<u8>, Error> {
        Ok([std::mem::take(&mut self.head), self.reply.whole(limit)?].concat())
    }

    /// An MP4 file cannot be played before its index has been read.
    fn has_index_at_end(&self) -> bool {
        let mut rest = &self.head[..];
        while let Some((size, after)) = rest.split_first_chunk::<4>() {
            match after.get(..4) {
                Some(b"moov") => return false,
                _ => rest = rest.get(u32::from_be_bytes(*size).max(8) as usize..).unwrap_or_default(),
            }
        }
        self.head.get(4..8) == Some(b"ftyp")
    }
}

impl Stream {
    pub(crate) fn new(opening: Opening, fetch: Fetch) -> Result<Self, Error> {
        let bad = |why: &str| opening.reply.error(Fault::BadReply(why.into()));
        if opening.is_document() {
            return Err(bad("sent a page of text instead of audio"));
        }
        let Some((0, length)) = opening.reply.range() else { return Err(bad("sent the wrong part of a file")) };
        let must_seek = opening.has_index_at_end();
        let Opening { reply, head } = opening;
        let station = reply.header_bytes("icy-name").map(text::from_radio).filter(|name| !name.is_empty());
        let interval = reply.header("icy-metaint").and_then(|bytes| bytes.parse().ok());
        // Some stations claim a length, and ranges too.
        let length = length.filter(|_| interval.is_none() && station.is_none());
        let has_ranges = reply.status == 206 || reply.header("accept-ranges") == Some("bytes");
        let (url, mut titles) = (reply.url.clone(), None);
        let stream = |bytes, length| Self { bytes, length, station: station.clone(), titles: None, excerpt: None };
        if let Some(length) = length.filter(|_| has_ranges) {
            return Ok(stream(Bytes::Ranges(Box::new(Ranges::new(reply, head, length, fetch))), Some(length)));
        }
        let mut body: Box<dyn Read + Send + Sync> = Box::new(Cursor::new(head).chain(Pace::new(&reply).reader(reply)));
        if let Some(interval) = interval {
            let (icy, receiver) = Icy::new(body, interval);
            (body, titles) = (Box::new(icy), Some(Mutex::new(receiver)));
        } else if must_seek {
            let (file, length) = spool(body).map_err(|error| {
                error.downcast().unwrap_or_else(|error| Error::at(&url, Fault::Unavailable(error.to_string())))
            })?;
            return Ok(stream(Bytes::Spooled(file), Some(length)));
        }
        Ok(Self { titles, ..stream(Bytes::Forward(body), length) })
    }

    /// Whether [`Seek`] works.
    pub fn is_seekable(&self) -> bool {
        !matches!(self.bytes, Bytes::Forward(_))
    }

    /// In bytes, if the server said.
    pub fn length(&self) -> Option<u64> {
        self.length
    }

    /// The name of a radio station.
    pub fn station(&self) -> Option<&str> {
        self.station.as_deref()
    }

    /// How long it lasts, if it is only a trial piece of the song that was asked for.
    pub fn excerpt(&self) -> Option<Duration> {
        self.excerpt
    }

    /// A station's titles. Each is sent when reading comes to it.
    pub fn take_titles(&mut self) -> Option<Receiver<String>> {
        self.titles.take()?.into_inner().ok()
    }
}

/// Into a file that has no name, and goes when it is closed.
fn spool(body: impl Read) -> io::Result<(File, u64)> {
    let mut file = tempfile::tempfile()?;
    match io::copy(&mut body.take(MAX_SPOOLED + 1), &mut file)? {
        length @ ..=MAX_SPOOLED => file.rewind().map(|()| (file, length)),
        _ => Err(io::Error::other("an M4A file of more than 1 GiB needs a server that honours Range")),
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.bytes {
            _ if buffer.is_empty() => Ok(0),
            Bytes::Ranges(ranges) => Ok(ranges.read(buffer)?),
            Bytes::Forward(body) => body.read(buffer),
            Bytes::Spooled(file) => file.read(buffer),
        }
    }
}

impl Seek for Stream {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match &mut self.bytes {
            Bytes::Ranges(ranges) => ranges.seek(to).ok_or_else(|| io::ErrorKind::InvalidInput.into()),
            Bytes::Forward(_) => Err(io::Error::new(io::ErrorKind::Unsupported, "this server cannot seek")),
            Bytes::Spooled(file) => file.seek(to),
        }
    }
}
