//! Paint in a glTF file: the `MOODROOM_paint` extension, which `docs/painting.md` describes.
//!
//! It holds each layer at full precision. Other viewers know nothing of it, so they are given stand-ins.

mod stand_in;

use super::{
    LoadError, LoadOptions, Origin,
    error::{Result, invalid, require},
    file::File,
    import::Imported,
    patch::Patch,
};
use crate::{ObjectId, PaintLayer, PaintTile, ReliefTile, Scene, TILE_SIDE, TileAt};
use glam::Vec2;
use image::{DynamicImage, ImageBuffer, ImageFormat, ImageReader, Luma, Rgba};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::{
    io::{self, Cursor},
    path::{Path, PathBuf},
    sync::Arc,
};

const EXTENSION: &str = "MOODROOM_paint";
const VERSION: u32 = 1;
/// Strips are encoded and decoded side by side.
const TILES_PER_STRIP: usize = 64;
/// The most tiles along a side of a layer.
const MAX_SIDE: u16 = 1024;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extension {
    version: u32,
    layers: Vec<Layer>,
    /// The nodes that show the paint to other viewers.
    stand_ins: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct Layer {
    node: usize,
    primitive: usize,
    instance: usize,
    size: [u16; 2],
    /// A buffer view with two floats for each corner of each triangle.
    uvs: usize,
    strips: Vec<Strip>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    relief: Vec<Strip>,
}

#[derive(Serialize, Deserialize)]
struct Strip {
    tiles: Vec<TileAt>,
    /// A buffer view with a 16-bit PNG of those tiles, one under another.
    png: usize,
}

/// Why a painted scene cannot be saved.
#[derive(Debug, thiserror::Error)]
pub enum SavePaintError {
    /// The file that the scene came from cannot be read again, or does not fit the scene.
    #[error(transparent)]
    Source(#[from] LoadError),
    /// The new file cannot be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

impl Scene {
    /// Writes `source`, the file that this scene was loaded from, as a `.glb` with the scene's paint in place of any
    /// that it had. Nothing else in it changes. `output` may be `source`.
    pub fn save_painted(&self, source: &Path, options: &LoadOptions, output: &Path) -> Result<(), SavePaintError> {
        let mut patch = Patch::open(source, options)?;
        write(&mut patch, self).map_err(|fault| fault.in_file(source))?;
        patch.save(output).map_err(|cause| SavePaintError::Write(output.into(), cause))
    }
}

fn is_newer(file: &File) -> Result<bool> {
    Ok(file.document.extensions.get(EXTENSION)?.is_some_and(|Versioned { version }| version > VERSION))
}

fn write(patch: &mut Patch, scene: &Scene) -> Result<()> {
    require!(!is_newer(&patch.source)?, "its paint was saved by a newer version, and would be lost");
    let mut extension = Extension { version: VERSION, layers: Vec::new(), stand_ins: Vec::new() };
    if let Some(Extension { layers, stand_ins, .. }) = patch.source.document.extensions.get(EXTENSION)? {
        for Layer { uvs, strips, relief, .. } in layers {
            strips.iter().chain(&relief).map(|strip| strip.png).chain([uvs]).for_each(|view| patch.discard_view(view));
        }
        stand_ins.iter().try_for_each(|&node| stand_in::retire(patch, node))?;
        extension.stand_ins = stand_ins;
    }
    for (id, layer) in scene.paint_layers() {
        let has_paint = |(_, tile): &(&TileAt, &Arc<PaintTile>)| tile.iter().any(|texel| texel[3] > 0);
        let mut tiles = Vec::from_iter(layer.tiles.iter().filter(has_paint).map(|(&at, _)| at));
        tiles.sort_unstable();
        if tiles.is_empty() {
            continue;
        }
        let origin = scene.origin(id).ok_or_else(|| invalid("the scene has paint on an object that is not in it"))?;
        let thick = Vec::from_iter(tiles.iter().copied().filter(|at| layer.relief.contains_key(at)));
        let strips = add_strips(patch, &tiles, |tiles, height| {
            let texels = Vec::from_iter(tiles.iter().map(|at| layer.tiles[at].as_flattened())).concat();
            ImageBuffer::<Rgba<u16>, _>::from_raw(TILE_SIDE as u32, height, texels).unwrap_or_default().into()
        })?;
        let relief = add_strips(patch, &thick, |tiles, height| {
            let texels = Vec::from_iter(tiles.iter().map(|at| layer.relief[at].as_slice())).concat();
            ImageBuffer::<Luma<u16>, _>::from_raw(TILE_SIDE as u32, height, texels).unwrap_or_default().into()
        })?;
        let (Origin { node, primitive, instance }, size) = (origin, layer.size);
        let uvs = patch.add_view(bytemuck::cast_slice(&layer.uvs).to_vec());
        extension.layers.push(Layer { node, primitive, instance, size, uvs, strips, relief });
        if let Some(placed) = scene.placed(id).filter(|placed| placed.mesh.indices.len() == layer.uvs.len()) {
            extension.stand_ins.extend(stand_in::add(patch, scene, &placed, origin, layer, &tiles)?);
        }
    }
    patch.set_extension(EXTENSION, serde_json::to_value(extension).map_err(invalid)?);
    Ok(())
}

/// `draw` is given the tiles of one strip, and its height in texels.
fn add_strips(
    patch: &mut Patch,
    tiles: &[TileAt],
    draw: impl Fn(&[TileAt], u32) -> DynamicImage + Sync,
) -> Result<Vec<Strip>> {
    let encode = |tiles: &[TileAt]| png(&draw(tiles, (TILE_SIDE * tiles.len()) as u32));
    let pngs: Vec<_> = tiles.par_chunks(TILES_PER_STRIP).map(encode).collect::<Result<_>>()?;
    let strip = |(tiles, png): (&[TileAt], _)| Strip { tiles: tiles.into(), png: patch.add_view(png) };
    Ok(tiles.chunks(TILES_PER_STRIP).zip(pngs).map(strip).collect())
}

fn png(image: &DynamicImage) -> Result<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(invalid)?;
    Ok(png.into_inner())
}

/// Gives the objects their layers, and takes the stand-ins away. Paint from a newer version shows as its stand-ins.
pub(super) fn read(file: &File, scene: &mut Scene, imported: &Imported) -> Result<()> {
    if is_newer(file)? {
        return Ok(());
    }
    let Some(Extension { layers, stand_ins, .. }) = file.document.extensions.get(EXTENSION)? else { return Ok(()) };
    let tiles = layers.iter().flat_map(|layer| &layer.strips).map(|strip| strip.tiles.len()).sum::<usize>();
    file.overall_budget.afford(tiles as f64 * size_of::<PaintTile>() as f64)?;
    for (index, layer) in layers.iter().enumerate() {
        let origin = Origin { node: layer.node, primitive: layer.primitive, instance: layer.instance };
        let Some(id) = imported.shape_at(origin) else { continue };
        let paint = read_layer(file, scene, id, layer).map_err(|fault| fault.within("paint layer", index))?;
        scene.set_paint(id, Some(paint));
    }
    stand_ins.into_iter().for_each(|node| stand_in::remove(scene, imported, node));
    Ok(())
}

fn read_layer(file: &File, scene: &Scene, id: ObjectId, layer: &Layer) -> Result<PaintLayer> {
    let mesh = scene.object(id).and_then(|object| scene.mesh(object.as_shape()?.mesh));
    let (corners, bytes) = (mesh.map_or(0, |mesh| 3 * mesh.triangles().len()), file.view(layer.uvs)?);
    require!(bytes.len() == corners * size_of::<Vec2>(), "it was painted on another mesh");
    require!(layer.size.iter().all(|side| (1..=MAX_SIDE).contains(side)), "it cannot be {:?} tiles large", layer.size);
    file.spend(corners, size_of::<Vec2>())?;
    let uvs: Vec<Vec2> = bytemuck::pod_collect_to_vec(bytes);
    let area: f32 = uvs.as_chunks().0.iter().map(|&[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum();
    let in_layer = |uv: &Vec2| uv.cmpge(Vec2::ZERO).all() && uv.cmple(Vec2::ONE).all();
    require!(uvs.iter().all(in_layer) && area < 1.1, "its UVs overlap, or lie outside it");

    let tiles = read_strips(file, &layer.strips, layer.size, |strip| {
        strip.into_rgba16().as_chunks().0.as_chunks().0.iter().map(|&tile: &PaintTile| Arc::new(tile)).collect()
    })?;
    let relief = read_strips(file, &layer.relief, layer.size, |strip| {
        strip.into_luma16().as_chunks().0.iter().map(|&tile: &ReliefTile| Arc::new(tile)).collect()
    })?;
    Ok(PaintLayer { uvs: uvs.into(), size: layer.size, tiles, relief })
}

fn read_strips<Tile: Send + Sync>(
    file: &File,
    strips: &[Strip],
    size: [u16; 2],
    cut: fn(DynamicImage) -> Vec<Arc<Tile>>,
) -> Result<FxHashMap<TileAt, Arc<Tile>>> {
    let places = || strips.iter().flat_map(|strip| &strip.tiles);
    require!(places().all(|at| at[0] < size[0] && at[1] < size[1]), "a tile lies outside it");
    file.overall_budget.spend(places().count(), size_of::<Tile>())?;
    let tiles: Vec<_> = strips.par_iter().map(|strip| decode(file, strip).map(cut)).collect::<Result<_>>()?;
    Ok(places().copied().zip(tiles.into_iter().flatten()).collect())
}

fn decode(file: &File, strip: &Strip) -> Result<DynamicImage> {
    let bytes = file.view(strip.png)?;
    let reader = || ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
    let (width, height) = reader().into_dimensions().map_err(invalid)?;
    let fits = [width as usize, height as usize] == [TILE_SIDE, TILE_SIDE * strip.tiles.len()];
    require!(fits, "a strip of {} tiles is {width} × {height} texels", strip.tiles.len());
    reader().decode().map_err(invalid)
}
