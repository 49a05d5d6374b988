//! Keeps the GPU's copy of each layer of paint up to date. That copy is a sparse, mipped virtual texture: each level is
//! cut into pages, and only those that hold paint take memory.

mod detail;
mod mips;
mod pages;
mod plane;
mod shores;
mod slots;
mod texels;
mod words;

use super::items::Items;
use crate::Gpu;
use detail::Detail;
use mips::COARSEST;
use moodroom_assets::{Camera, Change, ObjectId, PaintLayer, Scene, TILE_SIDE, TileAt};
use pages::Pages;
use plane::Plane;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use texels::relief_tile;

const TILE: u32 = TILE_SIDE as u32;

pub struct Paint {
    pub pages: Pages,
    /// Whether a large layer's finest levels wait until a view would show them.
    pub spares: bool,
    layers: FxHashMap<ObjectId, Layer>,
}

struct Layer {
    color: Plane<[u16; 4]>,
    relief: Option<Plane<u16>>,
    detail: Detail,
}

fn tile_count(layer: &PaintLayer) -> usize {
    layer.tiles.len() + layer.relief.len()
}

impl Layer {
    fn tile_count(&self) -> usize {
        self.color.shown.len() + self.relief.as_ref().map_or(0, |relief| relief.shown.len())
    }
}

impl Paint {
    pub fn new(gpu: &Gpu) -> Self {
        Self { pages: Pages::new(gpu), spares: false, layers: FxHashMap::default() }
    }

    pub fn clear(&mut self) {
        self.layers.keys().copied().collect::<Vec<_>>().into_iter().for_each(|id| _ = self.remove(id));
        self.pages.is_full = false;
    }

    pub fn table_of(&self, id: ObjectId) -> Option<u32> {
        self.layers.get(&id).map(|layer| layer.color.table.start as u32)
    }

    pub fn has_relief(&self, id: ObjectId) -> bool {
        self.layers.get(&id).is_some_and(|layer| layer.relief.is_some())
    }

    /// Takes note of a picture of so many pixels.
    pub fn see(&mut self, items: &Items, camera: &Camera, size: [u32; 2]) {
        for (&id, layer) in &mut self.layers {
            items.all.get(id).into_iter().for_each(|item| layer.detail.see(item, camera, size));
        }
    }

    pub fn is_uploading(&self) -> bool {
        self.layers.values().any(|layer| layer.detail.is_behind())
    }

    /// A layer's first relief is added to `changes`, which stay sorted, as its object needs another shader.
    pub fn follow(&mut self, gpu: &Gpu, scene: &Scene, changes: &mut Vec<Change>) {
        let mut dirty = BTreeMap::<ObjectId, BTreeSet<TileAt>>::new();
        for change in &*changes {
            match *change {
                Change::Paint(id) => {
                    let old = self.remove(id);
                    let Some(source) = scene.paint(id) else { continue };
                    let spared = scene.drawn(id).filter(|_| self.spares);
                    let detail = spared.map(|it| Detail::sparing(source, it.mesh, old.as_ref())).unwrap_or_default();
                    let color = self.pages.add(gpu, source, None);
                    self.layers.extend(color.map(|color| (id, Layer { color, relief: None, detail })));
                    dirty.entry(id).or_default().extend(source.tiles.keys().chain(source.relief.keys()));
                }
                Change::PaintTile(id, at) => _ = dirty.entry(id).or_default().insert(at),
                _ => {}
            }
        }
        for (&id, _) in self.layers.iter().filter(|(_, layer)| layer.detail.is_behind()) {
            dirty.entry(id).or_default();
        }
        for (id, tiles) in dirty {
            let Some((source, mut layer)) = scene.paint(id).and_then(|it| Some((it, self.layers.remove(&id)?))) else {
                continue;
            };
            let levels = layer.detail.kept..COARSEST + 1;
            self.pages.make_room(gpu, tile_count(source).saturating_sub(layer.tile_count()), levels.clone());
            let areas = Vec::from_iter(tiles.iter().filter_map(|&at| layer.color.catch_up(&source.tiles, at, 0)));
            self.pages.refresh(gpu, &layer.color, &areas, levels.clone(), |at| source.tiles.get(&at).cloned());
            if layer.relief.is_none() && !source.relief.is_empty() {
                layer.relief = self.pages.add(gpu, source, Some(layer.color.table.start));
                if let Err(index) = changes.binary_search(&Change::Paint(id)) {
                    changes.insert(index, Change::Paint(id));
                }
            }
            if let Some(relief) = &mut layer.relief {
                // A slope depends on the heights beside it.
                let areas = Vec::from_iter(tiles.iter().filter_map(|&at| relief.catch_up(&source.relief, at, 1)));
                self.pages.refresh(gpu, relief, &areas, levels, |at| relief_tile(source, at));
            }
            self.sharpen(gpu, &mut layer, source);
            self.layers.insert(id, layer);
        }
        self.pages.upload_tables(gpu);
    }

    /// Uploads some more of the levels that a view has come to want.
    fn sharpen(&mut self, gpu: &Gpu, layer: &mut Layer, source: &PaintLayer) {
        self.pages.make_room(gpu, tile_count(source), layer.detail.deepen(source));
        let (tiles, levels) = layer.detail.next_batch();
        let areas = Vec::from_iter(tiles.into_iter().filter_map(|at| layer.color.area_of(at)));
        self.pages.refresh(gpu, &layer.color, &areas, levels.clone(), |at| source.tiles.get(&at).cloned());
        if let Some(relief) = &layer.relief {
            self.pages.refresh(gpu, relief, &areas, levels, |at| relief_tile(source, at));
        }
        self.pages.set_finest(&layer.color, layer.detail.shown);
    }

    fn remove(&mut self, id: ObjectId) -> Option<Detail> {
        let Layer { color, relief, detail } = self.layers.remove(&id)?;
        relief.into_iter().for_each(|relief| self.pages.remove(relief.table));
        self.pages.remove(color.table);
        Some(detail)
    }
}
