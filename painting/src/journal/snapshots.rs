//! The texels that the first so many marks make, so that a start paints only the rest. The journal is the truth: a
//! snapshot that is missing, damaged or of other marks costs time and nothing else.

use super::parts::names_in;
use crate::sheet::Grain;
use image::{
    ExtendedColorType, ImageDecoder, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngDecoder, PngEncoder},
};
use moodroom_assets::{PaintLayer, PaintTile, TILE_SIDE, TileAt, write_atomically};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::{
    fs,
    io::{self, Cursor, Write},
    path::{Path, PathBuf},
    sync::Arc,
    thread::JoinHandle,
    time::Duration,
};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const MAGIC: &[u8] = b"moodroom snapshot 1\n";
const SUFFIX: &str = ".snapshot";
/// Older ones let undo reach back past the newest without painting everything again.
const KEPT: usize = 5;
/// Strips are decoded side by side.
const TILES_PER_STRIP: usize = 64;
/// A draft this old was left by a program that was killed.
const STALE: Duration = Duration::from_secs(3600);

type Tiles = FxHashMap<TileAt, Arc<PaintTile>>;

/// One object's paint, without its layout, which the grain gives again.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedLayer {
    /// Counts the objects in the order that the marks first name them.
    pub object: usize,
    pub grain: Grain,
    layout: u64,
    /// The tiles of each strip.
    strips: Vec<Vec<TileAt>>,
    #[serde(skip)]
    tiles: Tiles,
}

impl SavedLayer {
    pub fn new(object: usize, grain: Grain, layer: &PaintLayer) -> Self {
        let mut places = Vec::from_iter(layer.tiles.keys().copied());
        places.sort_unstable();
        let strips = places.chunks(TILES_PER_STRIP).map(Vec::from).collect();
        Self { object, grain, layout: layout_hash(layer), strips, tiles: layer.tiles.clone() }
    }

    /// Fills a blank layer, if that is laid out as this one was.
    pub fn fill(self, blank: PaintLayer) -> Option<PaintLayer> {
        (layout_hash(&blank) == self.layout).then_some(PaintLayer { tiles: self.tiles, ..blank })
    }
}

fn layout_hash(layer: &PaintLayer) -> u64 {
    xxh3_64(bytemuck::cast_slice(&layer.uvs)) ^ xxh3_64(bytemuck::bytes_of(&layer.size))
}

/// Writes one snapshot at a time, on a thread of its own so that no stroke waits behind it.
#[derive(Default)]
pub(crate) struct Photographer(Option<JoinHandle<()>>);

impl Photographer {
    pub fn is_busy(&self) -> bool {
        self.0.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    pub fn take(&mut self, folder: &Path, fingerprint: u64, layers: Vec<SavedLayer>) {
        let folder = folder.to_owned();
        self.0 = Some(std::thread::spawn(move || {
            // If the disk is at fault, the journal says so.
            _ = write_atomically(&path(&folder, fingerprint), |file| write(file, &layers));
            prune(&folder, KEPT);
        }));
    }
}

impl Drop for Photographer {
    fn drop(&mut self) {
        _ = self.0.take().map(JoinHandle::join);
    }
}

fn path(folder: &Path, fingerprint: u64) -> PathBuf {
    folder.join(format!("{fingerprint:016x}{SUFFIX}"))
}

/// The fingerprints of those in a folder.
pub(crate) fn all(folder: &Path) -> FxHashSet<u64> {
    let names = names_in(folder).unwrap_or_default();
    names.iter().filter_map(|name| u64::from_str_radix(name.strip_suffix(SUFFIX)?, 16).ok()).collect()
}

/// Says whether there were any.
pub(super) fn remove_all(folder: &Path) -> bool {
    prune(folder, 0) > 0
}

fn prune(folder: &Path, kept: usize) -> usize {
    let age = |path: &Path| fs::metadata(path).and_then(|it| it.modified()).ok()?.elapsed().ok();
    let names = names_in(folder).unwrap_or_default();
    let drafts = names.iter().filter(|name| name.starts_with(".tmp")).map(|name| folder.join(name));
    let mut snapshots = Vec::from_iter(all(folder).into_iter().map(|fingerprint| path(folder, fingerprint)));
    snapshots.sort_by_cached_key(|path| age(path));
    let unwanted = snapshots.into_iter().skip(kept).chain(drafts.filter(|path| age(path) > Some(STALE)));
    unwanted.filter(|path| fs::remove_file(path).is_ok()).count()
}

fn write(file: &mut impl Write, layers: &[SavedLayer]) -> io::Result<()> {
    let mut checksum = Xxh3::new();
    let mut put = |bytes: &[u8]| {
        [&(bytes.len() as u64).to_le_bytes(), bytes].into_iter().try_for_each(|part| {
            checksum.update(part);
            file.write_all(part)
        })
    };
    put(MAGIC)?;
    put(&serde_json::to_vec(layers)?)?;
    for layer in layers {
        for strip in &layer.strips {
            let texels = Vec::from_iter(strip.iter().map(|at| &layer.tiles[at][..])).concat();
            let (mut png, height) = (Vec::new(), (TILE_SIDE * strip.len()) as u32);
            PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up)
                .write_image(bytemuck::cast_slice(&texels), TILE_SIDE as u32, height, ExtendedColorType::Rgba16)
                .map_err(io::Error::other)?;
            put(&png)?;
        }
    }
    file.write_all(&checksum.digest().to_le_bytes())
}

pub(crate) fn read(folder: &Path, fingerprint: u64) -> Option<Vec<SavedLayer>> {
    let bytes = fs::read(path(folder, fingerprint)).ok()?;
    let (mut rest, checksum) = bytes.split_last_chunk()?;
    if xxh3_64(rest) != u64::from_le_bytes(*checksum) {
        return None;
    }
    let mut take = || {
        let (length, after) = rest.split_first_chunk()?;
        let (block, after) = after.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        rest = after;
        Some(block)
    };
    take().filter(|&magic| magic == MAGIC)?;
    let mut layers: Vec<SavedLayer> = serde_json::from_slice(take()?).ok()?;
    for layer in &mut layers {
        let strips: Vec<_> = layer.strips.iter().map(|strip| Some((strip.len(), take()?))).collect::<Option<_>>()?;
        let strips: Vec<_> = strips.into_par_iter().map(|(count, png)| decode(png, count)).collect::<Option<_>>()?;
        layer.tiles = layer.strips.iter().flatten().copied().zip(strips.into_iter().flatten()).collect();
    }
    Some(layers)
}

fn decode(png: &[u8], count: usize) -> Option<Vec<Arc<PaintTile>>> {
    let mut tiles: Vec<PaintTile> = bytemuck::zeroed_vec(count.min(TILES_PER_STRIP));
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut tiles);
    PngDecoder::new(Cursor::new(png))
        .ok()
        .filter(|it| it.total_bytes() == bytes.len() as u64)?
        .read_image(bytes)
        .ok()?;
    Some(tiles.iter().map(|&tile| Arc::new(tile)).collect())
}
