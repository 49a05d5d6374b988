//! Gives up on a server that trickles, which no time-out on a single read would catch.

use crate::agent::Reply;
use crate::{Error, Fault};
use std::io::{self, Read};
use std::time::{Duration, Instant};

/// The waiting that one byte pays for. It makes 7 kbit/s the slowest stream, just under MP3's lowest rate.
const WORTH_OF_A_BYTE: Duration = Duration::from_micros(1150);

/// How much longer the server may keep the reader waiting.
pub(super) struct Pace {
    credit: Duration,
    most: Duration,
}

impl Pace {
    pub fn new(reply: &Reply) -> Self {
        Self { credit: reply.patience, most: reply.patience }
    }

    pub fn receive(&mut self, reply: &mut Reply, buffer: &mut [u8]) -> Result<usize, Error> {
        let began = Instant::now();
        let count = reply.receive(buffer)?;
        let left = (self.credit + WORTH_OF_A_BYTE * count as u32).checked_sub(began.elapsed());
        self.credit = left.ok_or_else(|| reply.error(Fault::TooSlow))?.min(self.most);
        Ok(count)
    }

    pub fn reader(self, reply: Reply) -> impl Read + Send + Sync {
        Paced(self, reply)
    }
}

struct Paced(Pace, Reply);

impl Read for Paced {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(self.0.receive(&mut self.1, buffer)?)
    }
}
