//! A journal's bytes. Files that were written once must open forever: a change here needs a new version.

use crate::{identity::Likeness, sheet::Grain};
use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &str = "moodroom painting ";
const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Record {
    Stroke(SavedStroke),
    Undo(u64),
    Redo(u64),
}

/// A stroke, in the space that each of its objects' `place` leads into.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedStroke {
    pub id: u64,
    pub color: Vec3,
    pub radius: f32,
    pub hardness: f32,
    pub strength: f32,
    pub from: Option<Vec3>,
    pub points: Vec<Vec4>,
    /// What took paint.
    pub on: Vec<Painted>,
    /// What hid some of that from the eye.
    pub behind: Vec<Likeness>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Painted {
    pub object: Likeness,
    pub grain: Grain,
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

#[derive(Default)]
pub(super) struct Contents {
    pub records: Vec<Record>,
    /// Whole lines that cannot be read.
    pub damaged: usize,
    /// Whether the last line was cut short, as by a crash.
    pub is_torn: bool,
}

/// Returns `None` for a later version.
pub(super) fn read(bytes: &[u8]) -> Option<Contents> {
    let mut contents = Contents::default();
    let text = String::from_utf8_lossy(bytes);
    for (number, line) in text.trim_start_matches('\u{feff}').split_inclusive('\n').enumerate() {
        let version = line.strip_prefix(MAGIC).filter(|_| number == 0).and_then(|rest| rest.trim().parse::<u32>().ok());
        match (version, record(line.trim())) {
            (Some(version), _) if version > VERSION => return None,
            (_, Some(record)) => contents.records.push(record),
            (None, None) if line.ends_with('\n') && !line.trim().is_empty() => contents.damaged += 1,
            _ => {}
        }
        contents.is_torn = !line.ends_with('\n');
    }
    Some(contents)
}
