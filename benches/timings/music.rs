//! Music: composing, decoding, analysis, and the start of a large folder.

use crate::stopwatch::{Feature, Stopwatch};
use anyhow::{Context, Result};
use moodroom_audio::{Character, Decoder, Folder, Frame, Mood, Programme, Provider, Query, RATE, record};
use std::{io::Cursor, time::Duration};

pub const ALL: &[Feature] = &[
    Feature { name: "music/compose", small: (3, "seconds"), time: compose },
    Feature { name: "music/decode-opus", small: (6, "seconds"), time: |seconds, watch| decode(OPUS, seconds, watch) },
    Feature { name: "music/decode-aac", small: (6, "seconds"), time: |seconds, watch| decode(AAC, seconds, watch) },
    Feature { name: "music/analyse", small: (3, "seconds"), time: analyse },
    Feature {
        name: "music/list-folder",
        small: (1000, "tracks"),
        time: |size, watch| list(Query::Mood(Mood::Other), size, watch),
    },
    Feature {
        name: "music/search",
        small: (1000, "tracks"),
        time: |size, watch| list(Query::Words("977 song".into()), size, watch),
    },
];

const OPUS: &[u8] = include_bytes!("../../audio/tests/audio/data/tone.opus");
const AAC: &[u8] = include_bytes!("../../audio/tests/audio/data/tone.m4a");

/// Awe has the most voices.
fn composed(seconds: u32) -> Result<Vec<u8>> {
    let (programme, mut wav) = (Programme { mood: Mood::Awe, seed: 7, ..Programme::default() }, Cursor::default());
    record(programme, Some(Duration::from_secs(seconds.into())), &mut wav, drop)?;
    Ok(wav.into_inner())
}

fn decoded(mut decoder: Decoder) -> Result<Vec<Frame>> {
    let (mut all, mut frames) = (Vec::new(), Vec::new());
    while decoder.read(&mut frames)?.is_some() {
        all.extend_from_slice(&frames);
    }
    Ok(all)
}

/// Composes, plays and mixes.
fn compose(seconds: u32, watch: &mut Stopwatch) -> Result<()> {
    while watch.wants_more() {
        watch.time(|| composed(seconds))?;
    }
    Ok(())
}

/// Opens and decodes a clip of 1.5 s as often as it takes.
fn decode(clip: &'static [u8], seconds: u32, watch: &mut Stopwatch) -> Result<()> {
    let once = |_| decoded(Decoder::new(Cursor::new(clip), "clip")?).map(drop);
    while watch.wants_more() {
        watch.time(|| (0..seconds * 2 / 3).try_for_each(once))?;
    }
    Ok(())
}

fn analyse(seconds: u32, watch: &mut Stopwatch) -> Result<()> {
    let frames = decoded(Decoder::new(Cursor::new(composed(seconds)?), "piece")?)?;
    while watch.wants_more() {
        watch.time(|| Character::of(&frames, RATE)).context("the piece is silent")?;
    }
    Ok(())
}

/// A folder, up to its first track that answers.
fn list(query: Query, tracks: u32, watch: &mut Stopwatch) -> Result<()> {
    let music = tempfile::tempdir()?;
    for track in 0..tracks {
        let album = music.path().join(format!("Album {}", track / 12));
        std::fs::create_dir_all(&album)?;
        std::fs::write(album.join(format!("{track} Song.mp3")), [])?;
    }
    while watch.wants_more() {
        watch.time(|| Folder::new(music.path()).tracks(&query).next()).context("no track")??;
    }
    Ok(())
}
