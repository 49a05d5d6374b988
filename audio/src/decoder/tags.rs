//! What a track's tags say: its names, its cover and its ReplayGain.

use crate::Track;
use crate::loudness::Loudness;
use crate::text::{self, one_line};
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use symphonia::core::meta::{Metadata, StandardTag, StandardVisualKey};

/// How many chunks of a WAV file are searched for tags, and the most bytes read of one.
const MAX_CHUNKS: usize = 64;
const MAX_TAG_BYTES: u64 = 1024;

#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Names {
    title: Option<String>,
    artist: Option<String>,
    album: Option<String>,
}

impl Names {
    /// Leaves `track` what these lack.
    pub fn give_to(&self, track: &mut Track) {
        if let Some(title) = &self.title {
            track.title.clone_from(title);
        }
        track.artist = self.artist.clone().or(track.artist.take());
        track.album = self.album.clone().or(track.album.take());
    }

    /// Takes the names that `newer` has. Old software wrote its own code page where tags should be Latin-1, which
    /// shows as UTF-8 or as a run of accented letters that no language has.
    fn update(&mut self, newer: [Option<String>; 3]) {
        let as_bytes = |text: &str| text.chars().map(|letter| u8::try_from(letter).ok()).collect::<Option<Vec<u8>>>();
        let all = newer.iter().flatten().filter_map(|text| as_bytes(text)).collect::<Vec<_>>().join(&b' ');
        let is_garbled = str::from_utf8(&all).is_ok() || all.split(u8::is_ascii).any(|run| run.len() >= 4);
        let encoding = (is_garbled && !all.is_ascii()).then(|| text::encoding(&all));
        for (name, text) in [&mut self.title, &mut self.artist, &mut self.album].into_iter().zip(newer) {
            let Some(text) = text else { continue };
            let mended = encoding.zip(as_bytes(&text)).map(|(encoding, bytes)| encoding.decode(&bytes).0.into_owned());
            *name = one_line(&mended.unwrap_or(text)).or(name.take());
        }
    }
}

#[derive(Default)]
pub(crate) struct Tags {
    pub names: Names,
    pub cover: Option<Arc<[u8]>>,
    pub loudness: Option<Loudness>,
    /// From iTunes: the frames of an AAC encoder's delay, and of the music after it.
    pub gapless: Option<[u64; 2]>,
}

impl Tags {
    /// Later sets of tags win, as ID3v2 does over ID3v1.
    pub fn read(&mut self, mut sets: Metadata<'_>) {
        while let Some(set) = sets.current() {
            let containers = || std::iter::once(&set.media).chain(set.per_track.iter().map(|track| &track.metadata));
            let (mut names, mut gain, mut peak) = ([None, None, None], None, None);
            for tag in containers().flat_map(|container| &container.tags) {
                match &tag.std {
                    Some(StandardTag::TrackTitle(text)) => names[0] = Some(text.to_string()),
                    Some(StandardTag::Artist(text)) => names[1] = Some(text.to_string()),
                    Some(StandardTag::Album(text)) => names[2] = Some(text.to_string()),
                    Some(StandardTag::ReplayGainTrackGain(text)) => gain = number(text),
                    Some(StandardTag::ReplayGainTrackPeak(text)) => peak = number(text),
                    _ if tag.raw.key.ends_with("iTunSMPB") => self.gapless = itunes_gapless(&tag.raw.value.to_string()),
                    _ => {}
                }
            }
            self.names.update(names);
            self.loudness = gain.and_then(|gain| Loudness::from_replay_gain(gain, peak)).or(self.loudness);
            let pictures = containers().flat_map(|container| &container.visuals);
            if let Some(cover) = pictures.min_by_key(|picture| picture.usage != Some(StandardVisualKey::FrontCover)) {
                self.cover = Some(Arc::from(&*cover.data));
            }
            if sets.pop().is_none() {
                break;
            }
        }
    }

    /// Reads a WAV file's LIST INFO chunk, which symphonia 0.6 parses and then drops, from just after `WAVE`.
    pub fn read_wav(&mut self, bytes: &mut (impl Read + Seek)) {
        let mut names = [None, None, None];
        // The search ends in an error at the end of the file; the decoder reports any that matters.
        let _ = search_chunks(bytes, &mut names);
        self.names.update(names);
    }
}

/// Reads `-3.17 dB`.
fn number(text: &str) -> Option<f32> {
    text.trim_end_matches(|letter: char| !letter.is_ascii_digit()).trim().replace(',', ".").parse().ok()
}

/// The fields are in hexadecimal: zero, delay, padding, length.
fn itunes_gapless(text: &str) -> Option<[u64; 2]> {
    let field = |index| u64::from_str_radix(text.split_whitespace().nth(index)?, 16).ok();
    Some([field(1)?, field(3).filter(|&length| length > 0)?])
}

pub(super) fn word(bytes: &mut impl Read) -> io::Result<[u8; 4]> {
    let mut word = [0; 4];
    bytes.read_exact(&mut word).map(|()| word)
}

fn search_chunks(bytes: &mut (impl Read + Seek), names: &mut [Option<String>; 3]) -> io::Result<()> {
    let mut position = 12;
    for _ in 0..MAX_CHUNKS {
        let (kind, length) = (word(bytes)?, u64::from(u32::from_le_bytes(word(bytes)?)));
        if &kind == b"LIST" && &word(bytes)? == b"INFO" {
            // Its own chunks follow.
            position += 12;
            continue;
        }
        if let Some(index) = [b"INAM", b"IART", b"IPRD"].iter().position(|name| **name == kind) {
            let mut text = Vec::new();
            bytes.take(length.min(MAX_TAG_BYTES)).read_to_end(&mut text)?;
            names[index] = Some(text.into_iter().map(char::from).collect());
        }
        position += 8 + length.next_multiple_of(2);
        bytes.seek(SeekFrom::Start(position))?;
    }
    Ok(())
}
