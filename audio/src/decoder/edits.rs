//! An MP4 file's edit lists, which say how much of an AAC track is its encoder's padding. symphonia 0.6 ignores them.

use super::tags::word;
use std::io::{self, Read, Seek, SeekFrom};

const MAX_BOXES: usize = 256;

/// The part of a track that is meant to be heard.
#[derive(Clone, Copy)]
pub(super) struct Edit {
    pub track_id: u32,
    /// In the track's own ticks.
    pub start: u64,
    /// In seconds. Zero is "to the end".
    pub length: f64,
}

pub(super) fn read(bytes: &mut (impl Read + Seek)) -> Vec<Edit> {
    let mut edits = Vec::new();
    // The decoder reports any damage that matters.
    let _ = search(bytes, &mut edits);
    edits
}

fn search(bytes: &mut (impl Read + Seek), edits: &mut Vec<Edit>) -> io::Result<()> {
    fn number(bytes: &mut impl Read, is_long: bool) -> io::Result<u64> {
        let first = u64::from(u32::from_be_bytes(word(bytes)?));
        Ok(if is_long { first << 32 | number(bytes, false)? } else { first })
    }
    let (mut position, mut end, mut ticks_a_second, mut track_id) = (0, u64::MAX, 1, 0);
    for _ in 0..MAX_BOXES {
        bytes.seek(SeekFrom::Start(position))?;
        let (length, kind) = (number(bytes, false)?, word(bytes)?);
        let (length, header) = if length == 1 { (number(bytes, true)?, 16) } else { (length, 8) };
        let mut next = position.saturating_add(length);
        match &kind {
            b"moov" => (end, next) = (next, position + header),
            b"trak" | b"edts" => next = position + header,
            b"mvhd" | b"tkhd" => {
                // After a version and two dates come the movie's time scale or the track's id.
                let is_long = word(bytes)?[0] == 1;
                let [_, _, value] = [number(bytes, is_long)?, number(bytes, is_long)?, number(bytes, false)?];
                *(if &kind == b"mvhd" { &mut ticks_a_second } else { &mut track_id }) = value;
            }
            b"elst" => {
                let (is_long, count) = (word(bytes)?[0] == 1, number(bytes, false)?);
                let (length, start) = (number(bytes, is_long)?, number(bytes, is_long)?);
                // Several edits are a cut, and a start of -1 is a pause: neither is padding.
                if count == 1 && start < u64::from(u32::MAX) {
                    let length = length as f64 / ticks_a_second.max(1) as f64;
                    edits.push(Edit { track_id: track_id as u32, start, length });
                }
            }
            _ => {}
        }
        if length < header || next >= end {
            break;
        }
        position = next;
    }
    Ok(())
}
