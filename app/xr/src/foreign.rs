//! Where OpenXR meets Vulkan: all that the compiler cannot check, behind safe functions.
//!
//! The runtime shares wgpu's queue, and Vulkan lets only one thread use a queue at a time. So the thread that calls
//! the runtime is the only one that submits, presents or configures a surface.
#![allow(unsafe_code)]

mod images;
#[cfg_attr(target_vendor = "apple", path = "foreign/no_vulkan.rs")]
mod vulkan;

pub use self::{
    images::{Images, layer_of},
    vulkan::open,
};

use crate::Error;
use moodroom_renderer::Gpu;
use openxr as xr;

/// The GPU that the headset is plugged into.
pub struct Graphics {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub gpu: Gpu,
}

type Session = (xr::Session<xr::Vulkan>, xr::FrameWaiter, xr::FrameStream<xr::Vulkan>);

pub fn load(platform: &impl xr::PlatformInfo) -> Result<xr::Entry, Error> {
    // SAFETY: the library of this name is the system's OpenXR loader, which keeps to the specification.
    unsafe { xr::Entry::load(platform) }.map_err(|_| Error::NoLoader)
}

/// A view whose picture has this depth. The `openxr` crate has no builder for that.
pub fn with_depth<'a>(
    view: xr::CompositionLayerProjectionView<'a, xr::Vulkan>,
    depth: &'a Depth<'a>,
) -> xr::CompositionLayerProjectionView<'a, xr::Vulkan> {
    let next = std::ptr::from_ref(&depth.info).cast();
    // SAFETY: `next` is a structure that may extend a view. It and both swapchains are borrowed for as long as the
    // result lives.
    unsafe {
        xr::CompositionLayerProjectionView::from_raw(xr::sys::CompositionLayerProjectionView {
            next,
            ..view.into_raw()
        })
    }
}

/// One eye's depth, which is 1 at the near plane and 0 endlessly far away.
pub struct Depth<'a> {
    info: xr::sys::CompositionLayerDepthInfoKHR,
    _image: xr::SwapchainSubImage<'a, xr::Vulkan>,
}

impl<'a> Depth<'a> {
    pub fn reversed(image: xr::SwapchainSubImage<'a, xr::Vulkan>, near: f32) -> Self {
        let info = xr::sys::CompositionLayerDepthInfoKHR {
            ty: xr::sys::CompositionLayerDepthInfoKHR::TYPE,
            next: std::ptr::null(),
            sub_image: *image.as_raw(),
            min_depth: 0.0,
            max_depth: 1.0,
            // These are the distances at `min_depth` and at `max_depth`.
            near_z: f32::INFINITY,
            far_z: near,
        };
        Self { info, _image: image }
    }
}
