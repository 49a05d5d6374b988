//! A track's title and artist, from its tags.

use crate::Track;
use std::io::{self, Read, Seek, SeekFrom};
use symphonia::core::meta::{Metadata, StandardTag};

/// How many chunks of a WAV file are searched for tags, and the most bytes read of one.
const MAX_CHUNKS: usize = 64;
const MAX_TAG_BYTES: u64 = 1024;

/// Later sets of tags win: ID3v2 over ID3v1, and a chain's new link over the one before.
pub(crate) fn read(mut sets: Metadata<'_>, track: &mut Track) {
    while let Some(set) = sets.current() {
        let per_track = set.per_track.iter().flat_map(|track| &track.metadata.tags);
        for tag in set.media.tags.iter().chain(per_track) {
            match &tag.std {
                Some(StandardTag::TrackTitle(text)) if let Some(title) = one_line(text) => track.title = title,
                Some(StandardTag::Artist(text)) if let Some(artist) = one_line(text) => track.artist = Some(artist),
                _ => {}
            }
        }
        if sets.pop().is_none() {
            break;
        }
    }
}

/// Reads the LIST INFO chunk of a WAV file, which symphonia 0.6 parses and then drops. Leaves the position as it was.
pub(crate) fn read_wav(bytes: &mut (impl Read + Seek), track: &mut Track) -> io::Result<()> {
    let start = bytes.stream_position()?;
    // The search ends in an error at the end of the file; the decoder reports any that matters.
    let _ = search_chunks(bytes, track);
    bytes.seek(SeekFrom::Start(start)).map(drop)
}

fn search_chunks(bytes: &mut (impl Read + Seek), track: &mut Track) -> io::Result<()> {
    fn word(bytes: &mut impl Read) -> io::Result<[u8; 4]> {
        let mut word = [0; 4];
        bytes.read_exact(&mut word).map(|()| word)
    }
    if !matches!([&word(bytes)?, &word(bytes)?, &word(bytes)?], [b"RIFF", _, b"WAVE"]) {
        return Ok(());
    }
    for _ in 0..MAX_CHUNKS {
        let (kind, length) = (word(bytes)?, u64::from(u32::from_le_bytes(word(bytes)?)));
        let end = bytes.stream_position()? + length.next_multiple_of(2);
        match &kind {
            // Its own chunks follow.
            b"LIST" if &word(bytes)? == b"INFO" => continue,
            b"INAM" | b"IART" => {
                let mut text = Vec::new();
                bytes.take(length.min(MAX_TAG_BYTES)).read_to_end(&mut text)?;
                match one_line(&String::from_utf8_lossy(&text)) {
                    Some(title) if &kind == b"INAM" => track.title = title,
                    Some(artist) => track.artist = Some(artist),
                    None => {}
                }
            }
            _ => {}
        }
        bytes.seek(SeekFrom::Start(end))?;
    }
    Ok(())
}

/// A tag without its padding and control characters, if anything is left.
fn one_line(tag: &str) -> Option<String> {
    Some(tag.replace(char::is_control, " ").trim().to_owned()).filter(|text| !text.is_empty())
}
