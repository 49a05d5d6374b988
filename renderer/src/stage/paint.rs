//! Paint on the GPU, as a sparse, mipped virtual texture.
//!
//! Each level of a layer is cut into pages, and those that hold paint live in the slots of one array texture. A slot
//! has one more column and row than a page, from its neighbours, so that one bilinear fetch is right everywhere.
//!
//! A layer's colour has a table in one buffer of words, and its relief, if it has any, has another. A table holds its
//! size in tiles, where the relief's table is, where the limits of `shores` start, the finest level that is there,
//! where each level's list of blocks starts, then those lists. A block has a word for each of 4 × 4 pages: its slot plus
//! 1, or 0 for clear.

mod detail;
mod mips;
mod shores;
mod words;

use super::items::Items;
use crate::Gpu;
use detail::Detail;
use glam::{U16Vec2, UVec2, Vec2, Vec4};
use mips::{Area, COARSEST, Mips, coarsened, within};
use moodroom_assets::{
    Camera, Change, MAX_RELIEF, ObjectId, PaintLayer, PaintTile, Scene, Slope, TILE_SIDE, TileAt, srgb8_from_linear,
};
use rustc_hash::FxHashMap;
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
};
use words::{BLOCK, BLOCK_SIDE, Words};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const TILE: u32 = TILE_SIDE as u32;
/// Smaller than a tile, since a thin line or a scrap of a mesh takes whole pages at every level.
const PAGE: u32 = 32;
const SLOT_SIDE: u32 = PAGE + 1;
const SLOTS_ACROSS: u32 = 32;
const SLOTS_PER_SHEET: u32 = SLOTS_ACROSS * SLOTS_ACROSS;
/// They hold all the thick paint that a painter allows, in a texture of under 1 GiB.
const MOST_SHEETS: u32 = 224;
/// Tiles that are uploaded at once. They bound the memory that a whole layer needs on its way.
const TILES_AT_ONCE: usize = 64;
/// The words of a table's header.
const RELIEF_TABLE: usize = 1;
const LIMITS: usize = 2;
const FINEST: usize = 3;
const LEVELS: usize = 4;
/// The most that relief rises from one texel to the next, in metres.
const STEEPEST: f32 = MAX_RELIEF / 4.0;

type Tiles<T> = FxHashMap<TileAt, Arc<[T; TILE_SIDE * TILE_SIDE]>>;

pub struct Paint {
    pub tiles: wgpu::TextureView,
    pub pages: wgpu::Buffer,
    /// Some paint found no room on the device.
    pub is_full: bool,
    /// Whether a large layer's finest levels wait until a view would show them.
    pub spares: bool,
    words: Words,
    layers: FxHashMap<ObjectId, Layer>,
    free_slots: Vec<u32>,
    slot_count: u32,
}

struct Layer {
    color: Plane<[u16; 4]>,
    relief: Option<Plane<u16>>,
    detail: Detail,
}

struct Plane<T> {
    table: Range<usize>,
    /// In texels.
    size: UVec2,
    /// What the GPU's copy was made from. The scene shares them.
    shown: Tiles<T>,
}

fn blocks_at(size: UVec2, level: usize) -> UVec2 {
    coarsened([UVec2::ZERO, size], (BLOCK_SIDE * PAGE) << level)[1]
}

fn hull(a: Area, b: Area) -> Area {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// Slopes as unsigned texels that can be averaged, and are 0 where paint is flat: the two rises, each plus a lift,
/// then that lift, then the gloss.
fn relief_tile(layer: &PaintLayer, at: TileAt) -> Option<Arc<PaintTile>> {
    let (slopes, mut tile) = (layer.slopes(at)?, [[0; 4]; _]);
    for (texel, Slope { rise, gloss }) in tile.iter_mut().zip(slopes) {
        let rise = (rise / STEEPEST).clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        let lift = -rise.min(Vec2::ZERO).min_element();
        // Adding 2^23 leaves the nearest whole number in a float's low bits, with no slow conversion.
        let shifted = Vec4::new(rise.x + lift, rise.y + lift, lift, gloss) * 65535.0 + 8_388_608.0;
        *texel = [shifted.x, shifted.y, shifted.z, shifted.w].map(|value| value.to_bits() as u16);
    }
    Some(Arc::new(tile))
}

/// The texels of an area in [`FORMAT`]. Cover is dithered, since one of its steps would show in dark paint on white.
fn narrowed(texels: &[Vec4], area: Area) -> Vec<[u8; 4]> {
    const THRESHOLDS: [[f32; 2]; 2] = [[0.125, 0.625], [0.875, 0.375]];
    let narrow = |(texel, at): (&Vec4, UVec2)| {
        let cover = texel.w * 255.0 + THRESHOLDS[at.y as usize % 2][at.x as usize % 2];
        [srgb8_from_linear(texel.x), srgb8_from_linear(texel.y), srgb8_from_linear(texel.z), cover as u8]
    };
    let mut bytes = Vec::with_capacity(texels.len());
    bytes.extend(texels.iter().zip(within(area)).map(narrow));
    bytes
}

fn tile_count(layer: &PaintLayer) -> usize {
    layer.tiles.len() + layer.relief.len()
}

impl Layer {
    fn tile_count(&self) -> usize {
        self.color.shown.len() + self.relief.as_ref().map_or(0, |relief| relief.shown.len())
    }
}

impl<T: PartialEq> Plane<T> {
    fn area_of(&self, at: TileAt) -> Option<Area> {
        let corner = U16Vec2::from(at).as_uvec2() * TILE;
        corner.cmplt(self.size).all().then_some([corner, corner + TILE])
    }

    /// Takes in a tile as it is now, and says where that differs, and `margin` texels around.
    fn catch_up(&mut self, now: &Tiles<T>, at: TileAt, margin: u32) -> Option<Area> {
        let [corner, _] = self.area_of(at)?;
        let new = now.get(&at);
        let old = if let Some(new) = new { self.shown.insert(at, new.clone()) } else { self.shown.remove(&at) };
        let [from, to] = match (old, new) {
            (None, None) => None,
            (Some(old), Some(new)) => differing(&*old, &**new),
            _ => Some([UVec2::ZERO, UVec2::splat(TILE)]),
        }?;
        Some([(corner + from).saturating_sub(UVec2::splat(margin)), (corner + to + margin).min(self.size)])
    }

    fn has_tiles_under(&self, level: usize, area: Area) -> bool {
        within(coarsened(area, TILE >> level)).any(|tile| self.shown.contains_key(&tile.as_u16vec2().to_array()))
    }
}

fn differing<T: PartialEq>(old: &[T], new: &[T]) -> Option<Area> {
    let rows = (0..).zip(old.chunks(TILE_SIDE).zip(new.chunks(TILE_SIDE))).filter(|(_, (old, new))| old != new);
    let spans = rows.filter_map(|(y, (old, new))| {
        let differs = |&x: &u32| old[x as usize] != new[x as usize];
        Some([UVec2::new((0..TILE).find(differs)?, y), UVec2::new((0..TILE).rfind(differs)?, y) + 1])
    });
    spans.reduce(hull)
}

/// The slots of a level that hold some of the finest level's areas, each with the part of it that does.
fn pages_under(areas: &[Area], level: usize) -> impl Iterator<Item = (UVec2, Area)> {
    let mut pages = BTreeMap::<[u32; 2], Area>::new();
    for [from, to] in areas.iter().map(|&area| coarsened(area, 1 << level)) {
        // A page's first column and row are also in the slots to its left and above.
        for page in within(coarsened([from.saturating_sub(UVec2::ONE), to], PAGE)) {
            let part = [from.max(page * PAGE), to.min(page * PAGE + SLOT_SIDE)];
            pages.entry(page.into()).and_modify(|area| *area = hull(*area, part)).or_insert(part);
        }
    }
    pages.into_iter().map(|(page, area)| (page.into(), area))
}

impl Paint {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            tiles: gpu.table("no paint", [1; 3], FORMAT, wgpu::TextureViewDimension::D2Array),
            pages: gpu.buffer("paint pages", 4 * BLOCK, wgpu::BufferUsages::STORAGE),
            is_full: false,
            spares: false,
            words: Words::new(),
            layers: FxHashMap::default(),
            free_slots: Vec::new(),
            slot_count: 0,
        }
    }

    pub fn clear(&mut self) {
        self.layers.keys().copied().collect::<Vec<_>>().into_iter().for_each(|id| _ = self.remove(id));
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
                    let color = self.add(gpu, source, None);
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
            self.make_room(gpu, tile_count(source).saturating_sub(layer.tile_count()), levels.clone());
            let areas = Vec::from_iter(tiles.iter().filter_map(|&at| layer.color.catch_up(&source.tiles, at, 0)));
            self.refresh(gpu, &layer.color, &areas, levels.clone(), |at| source.tiles.get(&at).cloned());
            if layer.relief.is_none() && !source.relief.is_empty() {
                layer.relief = self.add(gpu, source, Some(layer.color.table.start));
                if let Err(index) = changes.binary_search(&Change::Paint(id)) {
                    changes.insert(index, Change::Paint(id));
                }
            }
            if let Some(relief) = &mut layer.relief {
                // A slope depends on the heights beside it.
                let areas = Vec::from_iter(tiles.iter().filter_map(|&at| relief.catch_up(&source.relief, at, 1)));
                self.refresh(gpu, relief, &areas, levels, |at| relief_tile(source, at));
            }
            self.sharpen(gpu, &mut layer, source);
            self.layers.insert(id, layer);
        }
        self.words.upload(gpu, &mut self.pages);
    }

    /// Uploads some more of the levels that a view has come to want.
    fn sharpen(&mut self, gpu: &Gpu, layer: &mut Layer, source: &PaintLayer) {
        self.make_room(gpu, tile_count(source), layer.detail.deepen(source));
        let (tiles, levels) = layer.detail.next_batch();
        let areas = Vec::from_iter(tiles.into_iter().filter_map(|at| layer.color.area_of(at)));
        self.refresh(gpu, &layer.color, &areas, levels.clone(), |at| source.tiles.get(&at).cloned());
        if let Some(relief) = &layer.relief {
            self.refresh(gpu, relief, &areas, levels, |at| relief_tile(source, at));
        }
        self.words.set(layer.color.table.start + FINEST, layer.detail.shown as u32);
    }

    /// A table for a layer's colour, or for the relief that goes with the table of that.
    fn add<T>(&mut self, gpu: &Gpu, source: &PaintLayer, color: Option<usize>) -> Option<Plane<T>> {
        let tiles = U16Vec2::from(source.size).max(U16Vec2::ONE).as_uvec2();
        let counts: [_; COARSEST + 1] = std::array::from_fn(|at| blocks_at(tiles * TILE, at).element_product());
        let limit_count = if color.is_none() { tiles.element_product() as usize } else { 0 };
        let length = LEVELS + counts.len() + counts.iter().sum::<u32>() as usize + limit_count;
        let start = self.claim(gpu, length)?;
        let words = self.words.edit(start..start + length);
        words[0] = tiles.x | tiles.y << 16;
        let mut next = (start + LEVELS + counts.len()) as u32;
        for (word, count) in words[LEVELS..].iter_mut().zip(counts) {
            (*word, next) = (next, next + count);
        }
        words[LIMITS] = next;
        match color {
            Some(color) => self.words.set(color + RELIEF_TABLE, start as u32),
            None => words[length - limit_count..].copy_from_slice(&shores::limits(source, tiles.as_u16vec2().into())),
        }
        Some(Plane { table: start..start + length, size: tiles * TILE, shown: Tiles::default() })
    }

    fn claim(&mut self, gpu: &Gpu, length: usize) -> Option<usize> {
        let start = self.words.claim(gpu, length);
        self.is_full |= start.is_none();
        start
    }

    fn remove(&mut self, id: ObjectId) -> Option<Detail> {
        let Layer { color, relief, detail } = self.layers.remove(&id)?;
        for table in relief.map(|relief| relief.table).into_iter().chain([color.table]) {
            let [first, end] = [LEVELS, LIMITS].map(|word| self.words.all[table.start + word] as usize);
            for word in first..end {
                let block = self.words.all[word] as usize;
                if block != 0 {
                    let pages = &self.words.all[block..block + BLOCK];
                    self.free_slots.extend(pages.iter().filter_map(|page| page.checked_sub(1)));
                    self.words.release(block..block + BLOCK);
                }
            }
            self.words.release(table);
        }
        Some(detail)
    }

    /// Uploads some levels of some areas of the finest.
    fn refresh<T: PartialEq>(
        &mut self,
        gpu: &Gpu,
        plane: &Plane<T>,
        areas: &[Area],
        levels: Range<usize>,
        tile_at: impl Fn(TileAt) -> Option<Arc<PaintTile>>,
    ) {
        for areas in areas.chunks(TILES_AT_ONCE) {
            let mut mips = Mips::new(&tile_at);
            for (level, (page, area)) in levels.clone().flat_map(|at| std::iter::repeat(at).zip(pages_under(areas, at)))
            {
                let (block, whole) = (page / BLOCK_SIDE, [page * PAGE, page * PAGE + SLOT_SIDE]);
                let list = self.words.all[plane.table.start + LEVELS + level];
                let block_word = (list + block.y * blocks_at(plane.size, level).x + block.x) as usize;
                let in_block = (page.y % BLOCK_SIDE * BLOCK_SIDE + page.x % BLOCK_SIDE) as usize;
                let word = self.words.all[block_word] as usize + in_block;
                // A page with no slot was all clear.
                let slot = self.words.all[word].checked_sub(1);
                let frame = if slot.is_some() { area } else { whole };
                let texels = mips.texels(level, area, frame);
                let is_clear = texels.iter().all(|&texel| texel == Vec4::ZERO);
                if is_clear && (slot.is_none() || !plane.has_tiles_under(level, whole)) {
                    slot.into_iter().for_each(|_| self.words.set(word, 0));
                    self.free_slots.extend(slot);
                } else if let Some(slot) = slot.or_else(|| self.new_slot(gpu, block_word, in_block)) {
                    let corner = UVec2::new(slot, slot / SLOTS_ACROSS) % SLOTS_ACROSS * SLOT_SIDE + frame[0] - whole[0];
                    let (corner, size) = (corner.extend(slot / SLOTS_PER_SHEET), (frame[1] - frame[0]).extend(1));
                    gpu.write_texels(&self.tiles, 0, corner.into(), size.into(), &narrowed(&texels, frame));
                }
            }
            if areas.len() == TILES_AT_ONCE {
                gpu.flush_uploads();
            }
        }
    }

    /// Gives a slot to one page of the block that a word stands for.
    fn new_slot(&mut self, gpu: &Gpu, block_word: usize, in_block: usize) -> Option<u32> {
        if self.words.all[block_word] == 0 {
            let block = self.claim(gpu, BLOCK)?;
            self.words.set(block_word, block as u32);
        }
        if self.free_slots.is_empty() {
            self.grow(gpu, 1);
        }
        self.is_full |= self.free_slots.is_empty();
        let slot = self.free_slots.pop()?;
        self.words.set(self.words.all[block_word] as usize + in_block, slot + 1);
        Some(slot)
    }

    /// For many new tiles at once. Growing by steps would hold several textures, and end with one that is too large.
    fn make_room(&mut self, gpu: &Gpu, tiles: usize, levels: Range<usize>) {
        let pages: usize = levels.map(|level| (tiles * (TILE / PAGE).pow(2) as usize) >> (2 * level)).sum();
        // The rims of each level take a little more.
        let lacking = (pages + pages / 32).saturating_sub(self.free_slots.len());
        if tiles > TILES_AT_ONCE && lacking > 0 {
            self.grow(gpu, (lacking as u32).div_ceil(SLOTS_PER_SHEET));
        }
    }

    /// By at least `more` sheets, if the device allows.
    fn grow(&mut self, gpu: &Gpu, more: u32) {
        let old_sheets = self.slot_count / SLOTS_PER_SHEET;
        let most = gpu.device.limits().max_texture_array_layers.min(MOST_SHEETS);
        let sheets = (old_sheets + more.max(old_sheets / 4 + 1)).min(most);
        if sheets == old_sheets {
            return;
        }
        let (side, usage) = (SLOT_SIDE * SLOTS_ACROSS, wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::COPY_SRC);
        let tiles = gpu.texture("paint", [side, side, sheets], 1, FORMAT, wgpu::TextureViewDimension::D2Array, usage);
        if old_sheets > 0 {
            let (mut encoder, old) = (gpu.device.create_command_encoder(&Default::default()), self.tiles.texture());
            encoder.copy_texture_to_texture(old.as_image_copy(), tiles.texture().as_image_copy(), old.size());
            gpu.queue.submit([encoder.finish()]);
            // Bind groups would keep it for some frames, and a still view draws none.
            old.destroy();
        }
        self.free_slots.extend((self.slot_count..sheets * SLOTS_PER_SHEET).rev());
        (self.tiles, self.slot_count) = (tiles, sheets * SLOTS_PER_SHEET);
    }
}
