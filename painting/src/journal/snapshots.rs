//! The texels that the first so many marks make, so that a start paints only the rest. The journal is the truth: a
//! snapshot that is missing, damaged or of other marks costs time and nothing else.

use super::{parts::names_in, read_whole};
use crate::sheet::Grain;
use bytemuck::Pod;
use image::{
    ExtendedColorType, ImageDecoder, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngDecoder, PngEncoder},
};
use moodroom_assets::{PaintLayer, PaintTile, ReliefTile, TILE_SIDE, TileAt, write_atomically};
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

/// One object's paint, without its layout, which the grain gives again.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedLayer {
    /// Counts the objects in the order that the marks first name them.
    pub object: usize,
    pub grain: Grain,
    layout: u64,
    color: Plane<PaintTile>,
    relief: Plane<ReliefTile>,
}

impl SavedLayer {
    pub fn new(object: usize, grain: Grain, layer: &PaintLayer) -> Self {
        Self {
            object,
            grain,
            layout: layout_hash(layer),
            color: Plane::of(&layer.tiles),
            relief: Plane::of(&layer.relief),
        }
    }

    /// Fills a blank layer, if that is laid out as this one was.
    pub fn fill(self, blank: PaintLayer) -> Option<PaintLayer> {
        let (tiles, relief) = (self.color.into_tiles(), self.relief.into_tiles());
        let is_inside = tiles.keys().chain(relief.keys()).all(|at| at[0] < blank.size[0] && at[1] < blank.size[1]);
        (is_inside && layout_hash(&blank) == self.layout).then_some(PaintLayer { tiles, relief, ..blank })
    }
}

fn layout_hash(layer: &PaintLayer) -> u64 {
    xxh3_64(bytemuck::cast_slice(&layer.uvs)) ^ xxh3_64(bytemuck::bytes_of(&layer.size))
}

/// Tiles of one kind. Only their places go into the JSON.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Plane<Tile> {
    places: Vec<TileAt>,
    #[serde(skip, default = "Vec::new")]
    tiles: Vec<Arc<Tile>>,
}

impl<Tile: Pod + Send + Sync> Plane<Tile> {
    const COLOR: ExtendedColorType =
        if size_of::<Tile>() == size_of::<PaintTile>() { ExtendedColorType::Rgba16 } else { ExtendedColorType::L16 };

    fn of(tiles: &FxHashMap<TileAt, Arc<Tile>>) -> Self {
        let mut places = Vec::from_iter(tiles.keys().copied());
        places.sort_unstable();
        Self { tiles: places.iter().map(|at| tiles[at].clone()).collect(), places }
    }

    fn into_tiles(self) -> FxHashMap<TileAt, Arc<Tile>> {
        self.places.into_iter().zip(self.tiles).collect()
    }

    /// Each strip as a PNG, with its tiles one under another.
    fn encode(&self) -> impl Iterator<Item = io::Result<Vec<u8>>> {
        self.tiles.chunks(TILES_PER_STRIP).map(|strip| {
            let bytes = Vec::from_iter(strip.iter().map(|tile| bytemuck::bytes_of(&**tile))).concat();
            let (mut png, height) = (Vec::new(), (TILE_SIDE * strip.len()) as u32);
            let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up);
            encoder.write_image(&bytes, TILE_SIDE as u32, height, Self::COLOR).map_err(io::Error::other)?;
            Ok(png)
        })
    }

    fn decode<'a>(&mut self, mut next_block: impl FnMut() -> Option<&'a [u8]>) -> Option<()> {
        let decode = |(count, png): (usize, &[u8])| {
            let mut tiles: Vec<Tile> = bytemuck::zeroed_vec(count);
            let (bytes, decoder) = (bytemuck::cast_slice_mut(&mut tiles), PngDecoder::new(Cursor::new(png)).ok()?);
            Some(decoder).filter(|it| it.total_bytes() == bytes.len() as u64)?.read_image(bytes).ok()?;
            Some(Vec::from_iter(tiles.iter().map(|&tile| Arc::new(tile))))
        };
        let strips = self.places.chunks(TILES_PER_STRIP).map(|strip| Some((strip.len(), next_block()?)));
        let strips: Vec<_> = strips.collect::<Option<Vec<_>>>()?.into_par_iter().map(decode).collect::<Option<_>>()?;
        self.tiles = strips.concat();
        Some(())
    }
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
    layers.iter().flat_map(|layer| layer.color.encode().chain(layer.relief.encode())).try_for_each(|png| put(&png?))?;
    file.write_all(&checksum.digest().to_le_bytes())
}

pub(crate) fn read(folder: &Path, fingerprint: u64) -> Option<Vec<SavedLayer>> {
    let bytes = read_whole(&path(folder, fingerprint)).ok()?;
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
        layer.color.decode(&mut take)?;
        layer.relief.decode(&mut take)?;
    }
    Some(layers)
}
