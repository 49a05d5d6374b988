//! A journal's bytes. Files that were written once must open forever: a change here needs a new version.

use crate::{Stroke, identity::Likeness, sheet::Grain};
use image::RgbaImage;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &str = "moodroom painting ";
const VERSION: u32 = 2;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", from = "AnyVersion")]
pub(crate) enum Record {
    Mark(Arc<Mark>),
    Undo(u64),
    Redo(u64),
}

/// Paint that was laid in one go, in the space that each of its objects' `place` leads into.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub id: u64,
    pub made: Made,
    /// What took paint.
    pub on: Vec<Painted>,
    /// What hid some of that from the eye.
    pub behind: Vec<Likeness>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Made {
    Stroke(Stroke),
    /// Its pixels are in a file of their own, and in memory too if they came since the start.
    Picture {
        hash: u64,
        #[serde(skip)]
        pixels: Option<Arc<RgbaImage>>,
    },
}

impl Mark {
    pub fn targets(&self) -> impl Iterator<Item = &Likeness> {
        self.on.iter().map(|painted| &painted.object)
    }
}

impl Made {
    /// About how many usual strokes take as long to paint again.
    pub fn weight(&self) -> usize {
        const PICTURE: usize = 100;
        if matches!(self, Self::Picture { .. }) { PICTURE } else { 1 }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Painted {
    pub object: Likeness,
    pub grain: Grain,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum AnyVersion {
    Mark(Arc<Mark>),
    Undo(u64),
    Redo(u64),
    /// Version 1 has only strokes, with their keys among the mark's own.
    Stroke {
        id: u64,
        #[serde(flatten)]
        stroke: Stroke,
        on: Vec<Painted>,
        behind: Vec<Likeness>,
    },
}

impl From<AnyVersion> for Record {
    fn from(record: AnyVersion) -> Self {
        match record {
            AnyVersion::Mark(mark) => Self::Mark(mark),
            AnyVersion::Undo(id) => Self::Undo(id),
            AnyVersion::Redo(id) => Self::Redo(id),
            AnyVersion::Stroke { id, stroke, on, behind } => {
                Self::Mark(Arc::new(Mark { id, made: Made::Stroke(stroke), on, behind }))
            }
        }
    }
}

pub(super) fn header() -> String {
    format!("{MAGIC}{VERSION}\n")
}

pub(super) fn line(record: &Record) -> serde_json::Result<String> {
    let json = serde_json::to_string(record)?;
    Ok(format!("{:016x} {json}\n", xxh3_64(json.as_bytes())))
}

fn record(line: &str) -> Option<Record> {
    let (checksum, json) = line.split_once(' ')?;
    (u64::from_str_radix(checksum, 16).ok()? == xxh3_64(json.as_bytes())).then(|| serde_json::from_str(json).ok())?
}

pub(super) struct Contents {
    pub records: Vec<Record>,
    /// Whole lines that cannot be read.
    pub damaged: usize,
    /// Whether the last line was cut short, as by a crash.
    pub is_torn: bool,
    /// Whether it is empty or in this version, so that more may be added to it.
    pub is_current: bool,
}

/// Returns `None` for a later version.
pub(super) fn read(bytes: &[u8]) -> Option<Contents> {
    let text = String::from_utf8_lossy(bytes);
    let lines = Vec::from_iter(text.trim_start_matches('\u{feff}').split_inclusive('\n'));
    let version = lines.first().and_then(|line| line.strip_prefix(MAGIC)?.trim().parse::<u32>().ok());
    if version > Some(VERSION) {
        return None;
    }
    let body = &lines[usize::from(version.is_some())..];
    let records: Vec<_> = body.par_iter().map(|line| record(line.trim())).collect();
    let is_damaged =
        |(line, record): &(&&str, &Option<_>)| record.is_none() && line.ends_with('\n') && !line.trim().is_empty();
    Some(Contents {
        damaged: body.iter().zip(&records).filter(is_damaged).count(),
        records: records.into_iter().flatten().collect(),
        is_torn: lines.last().is_some_and(|line| !line.ends_with('\n')),
        is_current: bytes.is_empty() || version == Some(VERSION),
    })
}
