//! The buffer that holds every layer's page table, and which of it the GPU has yet to see.

use crate::Gpu;
use std::{collections::BTreeSet, ops::Range};

/// Pages along each side of a block, and the words in one.
pub const BLOCK_SIDE: u32 = 4;
pub const BLOCK: usize = (BLOCK_SIDE * BLOCK_SIDE) as usize;
/// Words that are uploaded together.
const STRETCH: usize = 256;

/// It starts with a block that stays clear, so that a word of 0 needs no test in the shader.
pub struct Words {
    pub all: Vec<u32>,
    free_blocks: Vec<usize>,
    free_tables: Vec<Range<usize>>,
    changed: BTreeSet<usize>,
}

impl Words {
    pub fn new() -> Self {
        Self { all: vec![0; BLOCK], free_blocks: Vec::new(), free_tables: Vec::new(), changed: BTreeSet::from([0]) }
    }

    /// Where so many words of 0 start, if the device has room for them.
    pub fn claim(&mut self, gpu: &Gpu, length: usize) -> Option<usize> {
        let freed = if length == BLOCK {
            self.free_blocks.pop()
        } else {
            self.free_tables.iter().position(|it| it.len() == length).map(|it| self.free_tables.swap_remove(it).start)
        };
        let start = freed.unwrap_or(self.all.len());
        // The buffer grows by half again when it is replaced.
        if (start + length) as u64 * 6 > gpu.device.limits().max_storage_buffer_binding_size {
            return None;
        }
        self.all.resize(self.all.len().max(start + length), 0);
        self.edit(start..start + length).fill(0);
        Some(start)
    }

    pub fn release(&mut self, words: Range<usize>) {
        if words.len() == BLOCK { self.free_blocks.push(words.start) } else { self.free_tables.push(words) }
    }

    pub fn edit(&mut self, words: Range<usize>) -> &mut [u32] {
        self.changed.extend(words.start / STRETCH..words.end.div_ceil(STRETCH));
        &mut self.all[words]
    }

    pub fn set(&mut self, word: usize, value: u32) {
        self.edit(word..word + 1)[0] = value;
    }

    pub fn upload(&mut self, gpu: &Gpu, buffer: &mut wgpu::Buffer) {
        let changed = Vec::from_iter(std::mem::take(&mut self.changed));
        if buffer.size() < size_of_val(&*self.all) as u64 {
            return gpu.refill(buffer, &self.all);
        }
        for run in changed.chunk_by(|a, b| a + 1 == *b) {
            let words = run[0] * STRETCH..self.all.len().min((run[0] + run.len()) * STRETCH);
            gpu.queue.write_buffer(buffer, 4 * words.start as u64, bytemuck::cast_slice(&self.all[words]));
        }
    }
}
