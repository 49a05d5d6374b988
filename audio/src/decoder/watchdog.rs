//! Ends a track whose bytes keep coming but hold no more sound, which no time-out on a read would catch.

use crate::{MediaSource, lock};
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How long a server may take over a track's tags, or over one packet.
const PATIENCE: Duration = Duration::from_secs(20);

/// Holds the time after which reading fails.
#[derive(Clone)]
pub(super) struct Watchdog(Arc<Mutex<Instant>>);

impl Watchdog {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Instant::now() + PATIENCE)))
    }

    pub fn restart(&self) {
        *lock(&self.0) = Instant::now() + PATIENCE;
    }

    pub fn watch(&self, bytes: Box<dyn MediaSource>) -> Box<dyn MediaSource> {
        Box::new(Watched(bytes, self.clone()))
    }
}

struct Watched(Box<dyn MediaSource>, Watchdog);

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if Instant::now() >= *lock(&self.1.0) {
            return Err(io::Error::other(format!("what came for {} s held no sound", PATIENCE.as_secs())));
        }
        self.0.read(buffer)
    }
}

impl Seek for Watched {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

impl MediaSource for Watched {
    fn is_seekable(&self) -> bool {
        self.0.is_seekable()
    }

    fn byte_len(&self) -> Option<u64> {
        self.0.byte_len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Decoder, Media, Track};
    use std::sync::OnceLock;

    /// Endless zeros, over which the time runs out.
    struct Zeros(Arc<OnceLock<Watchdog>>);

    impl Read for Zeros {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.get().into_iter().for_each(|watchdog| *lock(&watchdog.0) = Instant::now());
            io::repeat(0).read(buffer)
        }
    }

    #[test]
    fn a_stream_that_turns_to_zeros_ends_but_a_pause_is_not_held_against_it() {
        const PACKETS: usize = 500;
        let mut packet = vec![0xff, 0xfb, 0xe4, 0xc0];
        packet.resize(960, 0);
        let (watchdog, mut frames) = (Arc::<OnceLock<_>>::default(), Vec::new());
        let bytes = io::Cursor::new(packet.repeat(PACKETS)).chain(Zeros(watchdog.clone()));
        let mut decoder = Decoder::of(Media::stream(bytes), Track::new("", "Live")).unwrap();
        let watchdog = watchdog.get_or_init(|| decoder.watchdog.clone());
        for _ in 0..PACKETS - 1 {
            *lock(&watchdog.0) = Instant::now();
            decoder.read(&mut frames).unwrap().unwrap();
        }
        let problem = (0..2).find_map(|_| decoder.read(&mut frames).err()).unwrap();
        assert!(problem.to_string().contains("held no sound"), "{problem}");
    }
}
