//! Paint on the GPU, as a sparse, mipped virtual texture.
//!
//! Tiles live in the slots of one array texture. A slot has one more column and row than a tile, copied from its
//! neighbours, so that one bilinear fetch is right everywhere. A layer's colour has a table in one buffer of words, and
//! its relief, if it has any, has another. A table holds its size in tiles, where the relief's table is, where the
//! limits of `shores` start, where each level's pages start, then the pages. A page is a slot plus 1, or 0 for clear.

mod pyramid;
mod shores;

use crate::{
    Gpu,
    gpu::{LIGHT, half_floats},
};
use glam::{UVec2, Vec2, Vec4};
use moodroom_assets::{
    Change, MAX_RELIEF, ObjectId, PaintLayer, PaintTile, ReliefTile, Scene, Slope, TILE_SIDE, TileAt,
};
use pyramid::{Areas, COARSEST, Pyramid, include};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{ops::Range, sync::Arc};

const SLOT_SIDE: u32 = TILE_SIDE as u32 + 1;
const SLOTS_ACROSS: u32 = 16;
const SLOTS_PER_SHEET: u32 = SLOTS_ACROSS * SLOTS_ACROSS;
/// The words of a table's header.
const RELIEF_TABLE: usize = 1;
const LIMITS: usize = 2;
const LEVELS: usize = 3;
/// The most that relief rises from one texel to the next, in metres.
const STEEPEST: f32 = MAX_RELIEF / 4.0;

pub struct Paint {
    pub tiles: wgpu::TextureView,
    pub pages: wgpu::Buffer,
    /// Some paint found no room on the device.
    pub is_full: bool,
    words: Vec<u32>,
    layers: FxHashMap<ObjectId, Layer>,
    free_tables: Vec<Range<usize>>,
    free_slots: Vec<u32>,
    slot_count: u32,
}

struct Layer {
    color: Plane,
    relief: Option<Plane>,
    /// What that was made from.
    heights: FxHashMap<TileAt, Arc<ReliefTile>>,
}

struct Plane {
    table: Range<usize>,
    size: [u16; 2],
    pyramid: Pyramid,
}

fn size_at(size: [u16; 2], level: usize) -> [usize; 2] {
    size.map(|side| usize::from(side).div_ceil(1 << level))
}

/// Slopes as unsigned texels that can be averaged, and are 0 where paint is flat: the two rises, each plus a lift,
/// then that lift, then the gloss.
fn relief_tile(slopes: &[Slope]) -> Arc<PaintTile> {
    let mut tile = [[0; 4]; _];
    for (texel, &Slope { rise, gloss }) in tile.iter_mut().zip(slopes) {
        let rise = (rise / STEEPEST).clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        let lift = -rise.min(Vec2::ZERO).min_element();
        // Adding 2^23 leaves the nearest whole number in a float's low bits, with no slow conversion.
        let shifted = Vec4::new(rise.x + lift, rise.y + lift, lift, gloss) * 65535.0 + 8_388_608.0;
        *texel = [shifted.x, shifted.y, shifted.z, shifted.w].map(|value| value.to_bits() as u16);
    }
    Arc::new(tile)
}

/// Brings a tile of `heights` up to date, and lists the tiles whose slopes that changes.
fn resloped(heights: &mut FxHashMap<TileAt, Arc<ReliefTile>>, source: &PaintLayer, at @ [x, y]: TileAt) -> Vec<TileAt> {
    let old = match source.relief.get(&at) {
        Some(new) => heights.insert(at, new.clone()),
        None => heights.remove(&at),
    };
    let [old, new] = [old.as_ref(), heights.get(&at)].map(|tile| tile.map_or(&[0; _], |tile| &**tile));
    let differs = |first: usize, step: usize| (0..TILE_SIDE).any(|i| old[first + i * step] != new[first + i * step]);
    let tiles = [
        (at, old != new),
        ([x.saturating_sub(1), y], differs(0, TILE_SIDE)),
        ([x + 1, y], differs(TILE_SIDE - 1, TILE_SIDE)),
        ([x, y.saturating_sub(1)], differs(0, 1)),
        ([x, y + 1], differs((TILE_SIDE - 1) * TILE_SIDE, 1)),
    ];
    tiles.into_iter().filter_map(|(at, differs)| differs.then_some(at)).collect()
}

impl Paint {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            tiles: gpu.table("no paint", [1; 3], LIGHT, wgpu::TextureViewDimension::D2Array),
            pages: gpu.buffer("paint pages", 16, wgpu::BufferUsages::STORAGE),
            is_full: false,
            words: Vec::new(),
            layers: FxHashMap::default(),
            free_tables: Vec::new(),
            free_slots: Vec::new(),
            slot_count: 0,
        }
    }

    pub fn clear(&mut self) {
        self.layers.keys().copied().collect::<Vec<_>>().into_iter().for_each(|id| self.remove(id));
    }

    pub fn table_of(&self, id: ObjectId) -> Option<u32> {
        self.layers.get(&id).map(|layer| layer.color.table.start as u32)
    }

    pub fn has_relief(&self, id: ObjectId) -> bool {
        self.layers.get(&id).is_some_and(|layer| layer.relief.is_some())
    }

    /// A layer's first relief is added to `changes`, which stay sorted, as its object needs another shader.
    pub fn follow(&mut self, gpu: &Gpu, scene: &Scene, changes: &mut Vec<Change>) {
        let mut dirty = FxHashMap::<ObjectId, FxHashSet<TileAt>>::default();
        for change in &*changes {
            match *change {
                Change::Paint(id) => {
                    self.remove(id);
                    let Some(source) = scene.paint(id) else { continue };
                    let color = self.add(gpu, source, None);
                    self.layers
                        .extend(color.map(|color| (id, Layer { color, relief: None, heights: FxHashMap::default() })));
                    dirty.entry(id).or_default().extend(source.tiles.keys());
                }
                Change::PaintTile(id, at) => _ = dirty.entry(id).or_default().insert(at),
                _ => {}
            }
        }
        for (id, tiles) in dirty {
            let Some((source, mut layer)) = scene.paint(id).and_then(|it| Some((it, self.layers.remove(&id)?))) else {
                continue;
            };
            self.refresh(gpu, &mut layer.color, &tiles, |at| source.tiles.get(&at).cloned());
            if layer.relief.is_none() && !source.relief.is_empty() {
                layer.relief = self.add(gpu, source, Some(&layer.color));
                if let Err(index) = changes.binary_search(&Change::Paint(id)) {
                    changes.insert(index, Change::Paint(id));
                }
            }
            if let Some(relief) = &mut layer.relief {
                let tiles = tiles.iter().flat_map(|&at| resloped(&mut layer.heights, source, at)).collect();
                self.refresh(gpu, relief, &tiles, |at| source.slopes(at).map(|slopes| relief_tile(&slopes)));
            }
            self.layers.insert(id, layer);
        }
    }

    /// A table for a layer's colour, or for the relief that goes with that.
    fn add(&mut self, gpu: &Gpu, source: &PaintLayer, color: Option<&Plane>) -> Option<Plane> {
        let size = source.size.map(|side| side.max(1));
        let page_counts: [usize; COARSEST + 1] = std::array::from_fn(|level| size_at(size, level).iter().product());
        let limit_count = if color.is_none() { page_counts[0] } else { 0 };
        let length = LEVELS + page_counts.len() + page_counts.iter().sum::<usize>() + limit_count;
        // The buffer grows by half again when it is replaced.
        if (self.words.len() + length) as u64 * 6 > gpu.device.limits().max_storage_buffer_binding_size {
            self.is_full = true;
            return None;
        }
        let table = match self.free_tables.iter().position(|table| table.len() == length) {
            Some(index) => self.free_tables.swap_remove(index),
            None => self.words.len()..self.words.len() + length,
        };
        self.words.resize(self.words.len().max(table.end), 0);
        let words = &mut self.words[table.clone()];
        words.fill(0);
        words[0] = u32::from(size[0]) | u32::from(size[1]) << 16;
        let mut next = table.start + LEVELS + page_counts.len();
        for (word, count) in words[LEVELS..].iter_mut().zip(page_counts) {
            (*word, next) = (next as u32, next + count);
        }
        words[LIMITS] = next as u32;
        match color {
            Some(color) => self.words[color.table.start + RELIEF_TABLE] = table.start as u32,
            None => words[length - limit_count..].copy_from_slice(&shores::limits(source, size)),
        }
        gpu.refill(&mut self.pages, &self.words);
        Some(Plane { table, size, pyramid: Pyramid::default() })
    }

    fn remove(&mut self, id: ObjectId) {
        let Some(Layer { color, relief, .. }) = self.layers.remove(&id) else { return };
        for Plane { table, .. } in relief.into_iter().chain([color]) {
            let [first, end] = [LEVELS, LIMITS].map(|word| self.words[table.start + word] as usize);
            self.free_slots.extend(self.words[first..end].iter().filter_map(|page| page.checked_sub(1)));
            self.free_tables.push(table);
        }
    }

    /// Uploads the texels that differ in some tiles, and their mips.
    fn refresh(
        &mut self,
        gpu: &Gpu,
        plane: &mut Plane,
        tiles: &FxHashSet<TileAt>,
        tile_at: impl Fn(TileAt) -> Option<Arc<PaintTile>>,
    ) {
        const LAST: u32 = SLOT_SIDE - 1;
        let in_plane = tiles.iter().filter(|at| at[0] < plane.size[0] && at[1] < plane.size[1]);
        let mut changed: Areas = in_plane.filter_map(|&at| Some((at, plane.pyramid.set(at, tile_at(at))?))).collect();
        for level in 0..=COARSEST {
            // A tile's first column and row are also in the slots to its left and above.
            let mut slots = Areas::default();
            for (at, [from, to]) in &changed {
                let [columns, rows] = [0, 1].map(|axis| {
                    let before = at[axis].checked_sub(1).filter(|_| from[axis] == 0);
                    before.map(|before| (before, LAST, SLOT_SIDE)).into_iter().chain([(at[axis], from[axis], to[axis])])
                });
                for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                    include(&mut slots, [x.0, y.0], [UVec2::new(x.1, y.1), UVec2::new(x.2, y.2)]);
                }
            }
            let first_page = self.words[plane.table.start + LEVELS + level] as usize;
            for (at, area) in slots {
                let page = first_page + usize::from(at[1]) * size_at(plane.size, level)[0] + usize::from(at[0]);
                let area @ [from, to] =
                    if self.words[page] == 0 { [UVec2::ZERO, UVec2::splat(SLOT_SIDE)] } else { area };
                let Some(slot) = self.slot_for(gpu, page) else { continue };
                let corner = UVec2::new(slot, slot / SLOTS_ACROSS) % SLOTS_ACROSS * SLOT_SIDE + from;
                let (corner, size) = (corner.extend(slot / SLOTS_PER_SHEET), (to - from).extend(1));
                let texels = half_floats(plane.pyramid.texels(level, at, area));
                gpu.write_texels(&self.tiles, 0, corner.into(), size.into(), &texels);
            }
            if level < COARSEST {
                changed = plane.pyramid.shrink(level, &changed);
            }
        }
    }

    /// The slot of the page at a word, which gets one if it has none.
    fn slot_for(&mut self, gpu: &Gpu, word: usize) -> Option<u32> {
        if self.words[word] == 0 {
            if self.free_slots.is_empty() {
                self.grow(gpu);
            }
            self.words[word] = self.free_slots.pop()? + 1;
            gpu.queue.write_buffer(&self.pages, 4 * word as u64, bytemuck::bytes_of(&self.words[word]));
        }
        Some(self.words[word] - 1)
    }

    fn grow(&mut self, gpu: &Gpu) {
        let old_sheets = self.slot_count / SLOTS_PER_SHEET;
        let sheets = (old_sheets * 3 / 2 + 1).min(gpu.device.limits().max_texture_array_layers.min(128));
        self.is_full |= sheets == old_sheets;
        if sheets == old_sheets {
            return;
        }
        let (side, usage) = (SLOT_SIDE * SLOTS_ACROSS, wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::COPY_SRC);
        let tiles = gpu.texture("paint", [side, side, sheets], 1, LIGHT, wgpu::TextureViewDimension::D2Array, usage);
        if old_sheets > 0 {
            let (mut encoder, old) = (gpu.device.create_command_encoder(&Default::default()), self.tiles.texture());
            encoder.copy_texture_to_texture(old.as_image_copy(), tiles.texture().as_image_copy(), old.size());
            gpu.queue.submit([encoder.finish()]);
        }
        self.free_slots.extend((self.slot_count..sheets * SLOTS_PER_SHEET).rev());
        (self.tiles, self.slot_count) = (tiles, sheets * SLOTS_PER_SHEET);
    }
}
