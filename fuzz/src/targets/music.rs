//! Playlists, and sound files with their tags, chunks and edit lists.

use crate::{assert_inert, fixtures};
use moodroom_audio::{Decoder, Playlist};
use std::{io::Cursor, path::Path, time::Duration};

const PACKETS: usize = 8;

pub fn seeds() -> Vec<Vec<u8>> {
    let format = b"fmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0";
    let wav = [&b"RIFF\x44\0\0\0WAVE"[..], format, b"LIST\x10\0\0\0INFOINAM\x04\0\0\0Tonedata\x08\0\0\0", &[7; 8]];
    let mut frame = vec![0xff, 0xfb, 0x14, 0xc0];
    frame.resize(96, 0);
    let mp3 = [&b"ID3\x03\0\0\0\0\0\x0fTIT2\0\0\0\x05\0\0\0T\xf6ne"[..], &frame.repeat(6)];
    [fixtures("audio/tests/audio/data"), fixtures("fuzz/seeds/playlists"), vec![wav.concat(), mp3.concat()]].concat()
}

/// What does not start as a sound file is read as a playlist, whose entries are never opened.
pub fn read(input: &[u8], _: &Path) -> bool {
    let Ok(mut decoder) = Decoder::new(Cursor::new(input.to_vec()), "sound") else {
        let tracks = Playlist::parse(input);
        tracks.iter().for_each(|track| assert_inert(&track.to_string()));
        return input.starts_with(b"#EXTM3U") || input.starts_with(b"[playlist]");
    };
    let mut frames = Vec::new();
    for packet in 0..PACKETS {
        if packet == PACKETS / 2 {
            decoder.skip_to(Duration::from_millis(400));
        }
        let Ok(rate) = decoder.read(&mut frames) else { return false };
        assert!(rate != Some(0) && frames.as_flattened().iter().all(|sample| sample.is_finite()));
        assert_inert(&decoder.track().to_string());
    }
    true
}
