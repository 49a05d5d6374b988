//! Paint on the GPU, as a sparse, mipped virtual texture.
//!
//! Tiles live in the slots of one array texture. A slot has one more column and row than a tile, copied from its
//! neighbours, so that one bilinear fetch is right everywhere. Each layer has a table in one buffer of words:
//! its size in tiles, where each level's pages start, then the pages. A page is a slot plus 1,
//! or 0 for clear.

use crate::{
    Gpu,
    gpu::{LIGHT, half_floats},
};
use glam::{U16Vec4, UVec4, Vec4};
use moodroom_assets::{Change, ObjectId, PaintLayer, PaintTile, Scene, TILE_SIDE, TileAt};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

const SLOT_SIDE: u32 = TILE_SIDE as u32 + 1;
const SLOTS_ACROSS: u32 = 16;
const SLOTS_PER_SHEET: u32 = SLOTS_ACROSS * SLOTS_ACROSS;
/// Its texels are as wide as the gutters between UV islands; any wider and islands would mix.
const COARSEST: usize = 3;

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
    table: Range<usize>,
    size: [u16; 2],
    /// The tiles of level 1 and up; the scene has level 0.
    mips: [FxHashMap<TileAt, Box<PaintTile>>; COARSEST],
}

impl Layer {
    fn tile<'a>(&'a self, source: &'a PaintLayer, level: usize, at: TileAt) -> Option<&'a PaintTile> {
        if level == 0 {
            source.tiles.get(&at).map(|tile| &**tile)
        } else {
            self.mips[level - 1].get(&at).map(|tile| &**tile)
        }
    }

    fn size_at(&self, level: usize) -> [usize; 2] {
        self.size.map(|side| usize::from(side).div_ceil(1 << level))
    }

    /// Averages one tile into its quarter of the tile above it.
    fn shrink(&mut self, source: &PaintLayer, level: usize, at: TileAt) {
        const HALF: usize = TILE_SIDE / 2;
        let mut parent = self.mips[level].remove(&at.map(|at| at / 2)).unwrap_or_else(|| Box::new([[0; 4]; _]));
        let child = self.tile(source, level, at).unwrap_or(&[[0; 4]; _]);
        let corner = usize::from(at[0] % 2) * HALF + usize::from(at[1] % 2) * HALF * TILE_SIDE;
        for (x, y) in (0..HALF).flat_map(|y| (0..HALF).map(move |x| (x, y))) {
            let texel = |step: usize| U16Vec4::from(child[2 * (y * TILE_SIDE + x) + step]).as_uvec4();
            let sum: UVec4 = [0, 1, TILE_SIDE, TILE_SIDE + 1].map(texel).iter().sum();
            parent[corner + y * TILE_SIDE + x] = ((sum + 2) / 4).as_u16vec4().into();
        }
        self.mips[level].insert(at.map(|at| at / 2), parent);
    }

    /// A tile with its extra column and row.
    fn slot_texels(&self, source: &PaintLayer, level: usize, [x, y]: TileAt) -> Vec<half::f16> {
        let tiles = [0, 1]
            .map(|down| [0, 1].map(|right| self.tile(source, level, [x + right, y + down]).unwrap_or(&[[0; 4]; _])));
        let row = |row: usize| {
            let ([own, right], start) = (tiles[row / TILE_SIDE], row % TILE_SIDE * TILE_SIDE);
            own[start..start + TILE_SIDE].iter().chain([&right[start]])
        };
        half_floats((0..=TILE_SIDE).flat_map(row).map(|texel| Vec4::from(texel.map(f32::from)) / 65535.0))
    }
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
        self.layers.get(&id).map(|layer| layer.table.start as u32)
    }

    pub fn follow(&mut self, gpu: &Gpu, scene: &Scene, changes: &[Change]) {
        let mut dirty = FxHashMap::<ObjectId, FxHashSet<TileAt>>::default();
        for change in changes {
            match *change {
                Change::Paint(id) => {
                    self.remove(id);
                    if let Some(source) = scene.paint(id) {
                        self.add(gpu, id, source.size);
                        dirty.entry(id).or_default().extend(source.tiles.keys());
                    }
                }
                Change::PaintTile(id, at) => _ = dirty.entry(id).or_default().insert(at),
                _ => {}
            }
        }
        for (id, tiles) in dirty {
            if let (Some(source), Some(mut layer)) = (scene.paint(id), self.layers.remove(&id)) {
                self.refresh(gpu, &mut layer, source, tiles);
                self.layers.insert(id, layer);
            }
        }
    }

    fn add(&mut self, gpu: &Gpu, id: ObjectId, size: [u16; 2]) {
        let size = size.map(|side| side.max(1));
        let mut layer = Layer { table: 0..0, size, mips: Default::default() };
        let page_counts: Vec<usize> = (0..=COARSEST).map(|level| layer.size_at(level).iter().product()).collect();
        let length = 1 + page_counts.len() + page_counts.iter().sum::<usize>();
        // The buffer grows by half again when it is replaced.
        if (self.words.len() + length) as u64 * 6 > gpu.device.limits().max_storage_buffer_binding_size {
            self.is_full = true;
            return;
        }
        layer.table = match self.free_tables.iter().position(|table| table.len() == length) {
            Some(index) => self.free_tables.swap_remove(index),
            None => self.words.len()..self.words.len() + length,
        };
        self.words.resize(self.words.len().max(layer.table.end), 0);
        let mut header = vec![u32::from(size[0]) | u32::from(size[1]) << 16];
        let first_page = layer.table.start + 1 + page_counts.len();
        header.extend(
            page_counts.iter().scan(first_page, |next, count| Some(std::mem::replace(next, *next + count) as u32)),
        );
        self.words[layer.table.clone()].fill(0);
        self.words[layer.table.start..first_page].copy_from_slice(&header);
        gpu.refill(&mut self.pages, &self.words);
        self.layers.insert(id, layer);
    }

    fn remove(&mut self, id: ObjectId) {
        let Some(Layer { table, .. }) = self.layers.remove(&id) else { return };
        let pages = &self.words[self.words[table.start + 1] as usize..table.end];
        self.free_slots.extend(pages.iter().filter_map(|page| page.checked_sub(1)));
        self.free_tables.push(table);
    }

    fn refresh(&mut self, gpu: &Gpu, layer: &mut Layer, source: &PaintLayer, mut dirty: FxHashSet<TileAt>) {
        dirty.retain(|at| at[0] < layer.size[0] && at[1] < layer.size[1]);
        for level in 0..=COARSEST {
            // A tile's first column and row are also in the slots to its left and above.
            let showing = |&[x, y]: &TileAt| {
                [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(left, up)| [x.saturating_sub(left), y.saturating_sub(up)])
            };
            for at in dirty.iter().flat_map(showing).collect::<FxHashSet<_>>() {
                let row =
                    self.words[layer.table.start + 1 + level] as usize + usize::from(at[1]) * layer.size_at(level)[0];
                if let Some(slot) = self.slot_for(gpu, row + usize::from(at[0])) {
                    let corner = [
                        slot % SLOTS_ACROSS * SLOT_SIDE,
                        slot / SLOTS_ACROSS % SLOTS_ACROSS * SLOT_SIDE,
                        slot / SLOTS_PER_SHEET,
                    ];
                    gpu.write_texels(
                        &self.tiles,
                        0,
                        corner,
                        [SLOT_SIDE, SLOT_SIDE, 1],
                        &layer.slot_texels(source, level, at),
                    );
                }
            }
            if level < COARSEST {
                dirty.iter().for_each(|&at| layer.shrink(source, level, at));
                dirty = dirty.iter().map(|at| at.map(|at| at / 2)).collect();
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
