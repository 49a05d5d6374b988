//! The array texture whose slots hold the pages that have paint.
//!
//! A slot has one more column and row than a page, from its neighbours, so that one bilinear fetch is right everywhere.

use super::texels::FORMAT;
use crate::Gpu;
use glam::UVec2;

/// Texels along a page's side. Smaller than a tile, since a thin line or a scrap of a mesh takes whole pages at every
/// level.
pub const PAGE: u32 = 32;
pub const SLOT_SIDE: u32 = PAGE + 1;
const SLOTS_ACROSS: u32 = 32;
const SLOTS_PER_SHEET: u32 = SLOTS_ACROSS * SLOTS_ACROSS;
/// They hold all the thick paint that a painter allows, in a texture of under 1 GiB.
const MOST_SHEETS: u32 = 224;

pub struct Slots {
    pub texture: wgpu::TextureView,
    free: Vec<u32>,
    slot_count: u32,
}

impl Slots {
    pub fn new(gpu: &Gpu) -> Self {
        let texture = gpu.table("no paint", [1; 3], FORMAT, wgpu::TextureViewDimension::D2Array);
        Self { texture, free: Vec::new(), slot_count: 0 }
    }

    /// `None` if the device has no room.
    pub fn claim(&mut self, gpu: &Gpu) -> Option<u32> {
        self.reserve(gpu, 1);
        self.free.pop()
    }

    pub fn release(&mut self, slot: u32) {
        self.free.push(slot);
    }

    /// Has so many free, if the device allows.
    pub fn reserve(&mut self, gpu: &Gpu, count: usize) {
        let lacking = count.saturating_sub(self.free.len());
        if lacking > 0 {
            self.grow(gpu, (lacking as u32).div_ceil(SLOTS_PER_SHEET));
        }
    }

    /// Writes a rectangle of texels, `offset` from a slot's corner.
    pub fn write(&self, gpu: &Gpu, slot: u32, offset: UVec2, size: UVec2, texels: &[[u8; 4]]) {
        let corner = UVec2::new(slot, slot / SLOTS_ACROSS) % SLOTS_ACROSS * SLOT_SIDE + offset;
        gpu.write_texels(&self.texture, 0, corner.extend(slot / SLOTS_PER_SHEET).into(), size.extend(1).into(), texels);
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
        let texture = gpu.texture("paint", [side, side, sheets], 1, FORMAT, wgpu::TextureViewDimension::D2Array, usage);
        if old_sheets > 0 {
            let (mut encoder, old) = (gpu.device.create_command_encoder(&Default::default()), self.texture.texture());
            encoder.copy_texture_to_texture(old.as_image_copy(), texture.texture().as_image_copy(), old.size());
            gpu.queue.submit([encoder.finish()]);
            // Bind groups would keep it for some frames, and a still view draws none.
            old.destroy();
        }
        self.free.extend((self.slot_count..sheets * SLOTS_PER_SHEET).rev());
        (self.texture, self.slot_count) = (texture, sheets * SLOTS_PER_SHEET);
    }
}
