//! Where a pair of eyes is drawn.

use crate::Error;
use glam::Vec2;
use wgpu::{Texture, TextureUsages};

/// A texture with a layer for each eye, such as a headset's swapchain image, for
/// [`Renderer::draw_layers`](crate::Renderer::draw_layers).
#[derive(Clone, Copy, Debug)]
pub struct StereoTarget<'a> {
    /// The left eye's layer, then the right's. It needs `RENDER_ATTACHMENT` usage, and is drawn in its own format.
    pub color: &'a Texture,
    /// Whether a format that is not sRGB holds linear values, as OpenXR takes it. If not, as in a window, an 8- or
    /// 10-bit one ends up holding sRGB.
    pub linear: bool,
    /// Gets the depth. It is like `color`, in any depth format. Depth is reversed: for a lens with no far plane it is
    /// `near` over the distance ahead, so 0 is endlessly far.
    pub depth: Option<&'a Texture>,
    /// The pixels to draw, from the top left. A smaller picture is quicker, and a change of size costs nothing.
    pub size: [u32; 2],
    /// What each lens does not show, which is left black and unshaded. Every three points are a triangle in that eye's
    /// view space, one metre ahead.
    pub hidden: [&'a [Vec2]; 2],
}

impl<'a> StereoTarget<'a> {
    /// All of `color`, with no depth.
    pub fn new(color: &'a Texture) -> Self {
        Self { color, linear: false, depth: None, size: [color.width(), color.height()], hidden: [&[]; 2] }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let Self { color, depth, size: [width, height], .. } = *self;
        let has_two_layers = |texture: &Texture| {
            texture.dimension() == wgpu::TextureDimension::D2 && texture.depth_or_array_layers() == 2
        };
        let suits = |depth: &Texture| {
            depth.format().has_depth_aspect()
                && depth.usage().contains(TextureUsages::RENDER_ATTACHMENT)
                && (depth.size(), depth.sample_count()) == (color.size(), 1)
        };
        let fault = if !has_two_layers(color) {
            "the texture must have two layers"
        } else if !depth.is_none_or(suits) {
            "the depth texture needs a depth format, RENDER_ATTACHMENT usage, one sample and the colour texture's size"
        } else if !((1..=color.width()).contains(&width) && (1..=color.height()).contains(&height)) {
            "each side of the size must be from 1 to the texture's"
        } else {
            return Ok(());
        };
        Err(Error::StereoTarget(fault))
    }
}
