//! The two ways that glTF is stored: JSON text, or GLB's chunks.

use super::error::{Result, invalid, require};
use std::ops::Range;

pub(super) const MAGIC: [u8; 4] = *b"glTF";
pub(super) const JSON_CHUNK: [u8; 4] = *b"JSON";
pub(super) const BINARY_CHUNK: [u8; 4] = *b"BIN\0";
pub(super) const HEADER_BYTES: usize = 12;
pub(super) const CHUNK_HEADER_BYTES: usize = 8;

/// A file's JSON, and where its binary chunk lies.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<Range<usize>>)> {
    let (json, binary) = if bytes.starts_with(&MAGIC) { chunks(bytes)? } else { (bytes, None) };
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json).trim_ascii_start();
    require!(json.starts_with(b"{"), "it is not glTF: it starts with neither a GLB header nor a UTF-8 JSON object");
    // Some exporters pad the JSON chunk with zeros.
    let end = json.iter().rposition(|&byte| byte != 0).unwrap_or_default();
    Ok((&json[..=end], binary))
}

fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<Range<usize>>)> {
    let cut_short = || invalid(format!("it is cut short, at {} bytes", bytes.len()));
    let word = |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk).copied().ok_or_else(cut_short);
    let number = |at: usize| word(at).map(|word| u32::from_le_bytes(word) as usize);
    let chunk = |at: usize| -> Result<_> {
        let start = at + CHUNK_HEADER_BYTES;
        let end = start.checked_add(number(at)?).filter(|&end| end <= bytes.len()).ok_or_else(cut_short)?;
        Ok((word(at + 4)?, start..end))
    };
    let (version, length) = (number(4)?, number(8)?);
    require!(version == 2, "it is GLB version {version}, and only version 2 is supported");
    let (kind, json) = chunk(HEADER_BYTES)?;
    require!(kind == JSON_CHUNK, "its first chunk is not JSON");
    let second = (json.end + CHUNK_HEADER_BYTES <= length).then(|| chunk(json.end)).transpose()?;
    Ok((&bytes[json], second.filter(|(kind, _)| *kind == BINARY_CHUNK).map(|(_, binary)| binary)))
}
