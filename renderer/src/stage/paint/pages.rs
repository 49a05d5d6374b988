//! Page tables, which say where on the GPU each page of each level of a layer is.
//!
//! A layer's colour has a table in one buffer of words, and its relief, if it has any, has another. A table holds its
//! size in tiles, where the relief's table is, where the limits of `shores` start, the finest level that is there,
//! where each level's list of blocks starts, then those lists. A block has a word for each of 4 × 4 pages: its slot plus
//! 1, or 0 for clear.

use super::{
    TILE,
    mips::{Area, COARSEST, Mips, coarsened, hull, within},
    plane::Plane,
    shores,
    slots::{PAGE, SLOT_SIDE, Slots},
    texels::narrowed,
    words::{BLOCK, BLOCK_SIDE, Words},
};
use crate::Gpu;
use glam::{U16Vec2, UVec2, Vec4};
use moodroom_assets::{PaintLayer, PaintTile, TileAt};
use std::{collections::BTreeMap, ops::Range, sync::Arc};

/// Tiles that are uploaded at once. They bound the memory that a whole layer needs on its way.
const TILES_AT_ONCE: usize = 64;
/// The words of a table's header.
const RELIEF_TABLE: usize = 1;
const LIMITS: usize = 2;
const FINEST: usize = 3;
const LEVELS: usize = 4;

pub struct Pages {
    /// Every table.
    pub tables: wgpu::Buffer,
    pub slots: Slots,
    /// Some paint found no room on the device.
    pub is_full: bool,
    words: Words,
}

impl Pages {
    pub fn new(gpu: &Gpu) -> Self {
        let tables = gpu.buffer("paint pages", 4 * BLOCK, wgpu::BufferUsages::STORAGE);
        Self { tables, slots: Slots::new(gpu), is_full: false, words: Words::new() }
    }

    /// A table for a layer's colour, or for the relief that goes with the table of that.
    pub fn add<T>(&mut self, gpu: &Gpu, source: &PaintLayer, color: Option<usize>) -> Option<Plane<T>> {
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
        Some(Plane { table: start..start + length, size: tiles * TILE, shown: Default::default() })
    }

    fn claim(&mut self, gpu: &Gpu, length: usize) -> Option<usize> {
        let start = self.words.claim(gpu, length);
        self.is_full |= start.is_none();
        start
    }

    /// Frees a table, with its blocks and their slots.
    pub fn remove(&mut self, table: Range<usize>) {
        let [first, end] = [LEVELS, LIMITS].map(|word| self.words.all[table.start + word] as usize);
        for word in first..end {
            let block = self.words.all[word] as usize;
            if block != 0 {
                let pages = &self.words.all[block..block + BLOCK];
                pages.iter().filter_map(|page| page.checked_sub(1)).for_each(|slot| self.slots.release(slot));
                self.words.release(block..block + BLOCK);
            }
        }
        self.words.release(table);
    }

    /// Tells shaders the finest level that a layer has.
    pub fn set_finest<T>(&mut self, color: &Plane<T>, level: usize) {
        self.words.set(color.table.start + FINEST, level as u32);
    }

    pub fn upload_tables(&mut self, gpu: &Gpu) {
        self.words.upload(gpu, &mut self.tables);
    }

    /// Uploads some levels of some areas of the finest.
    pub fn refresh<T: PartialEq>(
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
                    if let Some(slot) = slot {
                        self.words.set(word, 0);
                        self.slots.release(slot);
                    }
                } else if let Some(slot) = slot.or_else(|| self.new_slot(gpu, block_word, in_block)) {
                    self.slots.write(gpu, slot, frame[0] - whole[0], frame[1] - frame[0], &narrowed(&texels, frame));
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
        let slot = self.slots.claim(gpu);
        self.is_full |= slot.is_none();
        self.words.set(self.words.all[block_word] as usize + in_block, slot? + 1);
        slot
    }

    /// For many new tiles at once. Growing by steps would hold several textures, and end with one that is too large.
    pub fn make_room(&mut self, gpu: &Gpu, tiles: usize, levels: Range<usize>) {
        if tiles > TILES_AT_ONCE {
            let pages: usize = levels.map(|level| (tiles * (TILE / PAGE).pow(2) as usize) >> (2 * level)).sum();
            // The rims of each level take a little more.
            self.slots.reserve(gpu, pages + pages / 32);
        }
    }
}

fn blocks_at(size: UVec2, level: usize) -> UVec2 {
    coarsened([UVec2::ZERO, size], (BLOCK_SIDE * PAGE) << level)[1]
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
