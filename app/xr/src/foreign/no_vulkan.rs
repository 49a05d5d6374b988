//! On Apple's systems wgpu has no Vulkan, so no headset can be drawn for.

use super::{Graphics, Session};
use crate::{Error, runtime::Runtime};

pub fn open(_: &Runtime) -> Result<(Graphics, Session), Error> {
    Err(Error::gpu("this system has no Vulkan"))
}

/// # Safety
///
/// It does nothing.
pub unsafe fn adopt(
    _: &wgpu::Device,
    _: u64,
    _: &wgpu::TextureDescriptor,
    _: wgpu::TextureUses,
) -> Option<wgpu::Texture> {
    None
}
