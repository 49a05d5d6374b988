//! Takes a radio station's titles out from between its audio.

use crate::text;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

/// Titles past this many unread ones are dropped.
const MAX_UNREAD: usize = 64;

/// After each `interval` bytes of audio come a byte N and 16 × N bytes of metadata.
pub(super) struct Icy<Body> {
    body: Body,
    interval: NonZeroUsize,
    audio_left: usize,
    title: String,
    titles: SyncSender<String>,
}

impl<Body: Read> Icy<Body> {
    pub fn new(body: Body, interval: NonZeroUsize) -> (Self, Receiver<String>) {
        let (titles, receiver) = sync_channel(MAX_UNREAD);
        (Self { body, interval, audio_left: interval.get(), title: String::new(), titles }, receiver)
    }

    /// A stream may end anywhere, and the next read of audio finds that out.
    fn read_metadata(&mut self) -> io::Result<()> {
        let (mut size, mut block) = (Vec::new(), Vec::new());
        self.body.by_ref().take(1).read_to_end(&mut size)?;
        self.body.by_ref().take(size.first().map_or(0, |&size| 16 * u64::from(size))).read_to_end(&mut block)?;
        let title = title_in(&block).map(text::from_radio);
        if let Some(title) = title.filter(|title| !title.is_empty() && *title != self.title) {
            _ = self.titles.try_send(title.clone());
            self.title = title;
        }
        Ok(())
    }
}

impl<Body: Read> Read for Icy<Body> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.audio_left == 0 {
            self.read_metadata()?;
            self.audio_left = self.interval.get();
        }
        let wanted = buffer.len().min(self.audio_left);
        let count = self.body.read(&mut buffer[..wanted])?;
        self.audio_left -= count;
        Ok(count)
    }
}

/// Nothing is escaped, so a title ends only where another field begins, or at the last `';`.
fn title_in(block: &[u8]) -> Option<&[u8]> {
    const KEY: &[u8] = b"StreamTitle='";
    let rest = &block[block.windows(KEY.len()).position(|key| key == KEY)? + KEY.len()..];
    let is_field = |text: &[u8]| {
        let letters = text.iter().take_while(|letter| letter.is_ascii_alphanumeric() || **letter == b'_').count();
        letters > 0 && text[letters..].starts_with(b"='")
    };
    let ends = (0..rest.len()).filter(|&end| rest[end..].starts_with(b"';"));
    let end = ends.clone().find(|&end| is_field(&rest[end + 2..])).or(ends.max());
    Some(&rest[..end.or_else(|| rest.iter().rposition(|&letter| letter == b'\''))?])
}
