//! A file on a server that honours `Range`.

use super::{Fetch, PIECE, Pace};
use crate::agent::Reply;
use crate::{Error, Fault};
use std::collections::VecDeque;
use std::io::SeekFrom;

/// How many of the last pieces are kept, as decoders look back a little: 2 MiB at most.
const KEPT_PIECES: usize = 64;
/// A seek this many bytes ahead reads on, which is quicker than a new request.
const MAX_SKIP: u64 = 128 << 10;
const PAST_THE_END: u16 = 416;

/// It has one connection at a time, since some servers allow no more.
pub(super) struct Ranges {
    fetch: Fetch,
    length: u64,
    position: u64,
    /// The connection, and the offset of the next byte to come from it.
    open: Option<(Reply, u64)>,
    /// Each with its offset.
    pieces: VecDeque<(u64, Vec<u8>)>,
    pace: Pace,
}

impl Ranges {
    pub fn new(reply: Reply, head: Vec<u8>, length: u64, fetch: Fetch) -> Self {
        let (pace, offset) = (Pace::new(&reply), head.len() as u64);
        Self { fetch, length, position: 0, open: Some((reply, offset)), pieces: [(0, head)].into(), pace }
    }

    /// Asks nothing of the server until the next read.
    pub fn seek(&mut self, to: SeekFrom) -> Option<u64> {
        self.position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::End(step) => self.length.checked_add_signed(step)?,
            SeekFrom::Current(step) => self.position.checked_add_signed(step)?,
        };
        Some(self.position)
    }

    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        // An old connection may have been dropped during a pause. A new one that fails is the server's fault.
        let mut is_new = false;
        while self.position < self.length {
            if let Some(kept) = self.kept() {
                let count = kept.len().min(buffer.len());
                buffer[..count].copy_from_slice(&kept[..count]);
                self.position += count as u64;
                return Ok(count);
            }
            let is_near =
                |&(_, offset): &(Reply, u64)| self.position.checked_sub(offset).is_some_and(|gap| gap <= MAX_SKIP);
            let Some((mut reply, offset)) = self.open.take().filter(|open| is_new || is_near(open)) else {
                (self.open, is_new) = (self.reconnect()?, true);
                continue;
            };
            let mut piece = vec![0; PIECE];
            match self.pace.receive(&mut reply, &mut piece) {
                Ok(0) if is_new => return Err(reply.error(Fault::BadReply("sent less than it promised".into()))),
                Err(error) if is_new || error.fault == Fault::TooSlow => return Err(error),
                Ok(0) | Err(_) => {}
                Ok(count) => {
                    piece.truncate(count);
                    self.pieces.push_front((offset, piece));
                    self.pieces.truncate(KEPT_PIECES);
                    self.open = Some((reply, offset + count as u64));
                }
            }
        }
        Ok(0)
    }

    /// What is at hand from the position on.
    fn kept(&self) -> Option<&[u8]> {
        self.pieces.iter().find_map(|(offset, piece)| {
            piece.get(usize::try_from(self.position.checked_sub(*offset)?).ok()?..).filter(|rest| !rest.is_empty())
        })
    }

    /// A reply that starts too early is read through. There is none if the file is shorter than was said.
    fn reconnect(&mut self) -> Result<Option<(Reply, u64)>, Error> {
        let reply = match (self.fetch)(self.position) {
            Err(Error { fault: Fault::Status(PAST_THE_END), .. }) => {
                self.length = self.position;
                return Ok(None);
            }
            reply => reply?,
        };
        match reply.range() {
            Some((start, length)) if start <= self.position && length.is_none_or(|length| length == self.length) => {
                Ok(Some((reply, start)))
            }
            _ => Err(reply.error(Fault::BadReply("sent part of another file, or the wrong part".into()))),
        }
    }
}
