//! Where a frame goes, and what that asks of it.

use crate::{
    Error, StereoTarget,
    batches::INSPECTED,
    defs::Defs,
    gpu::{layers_of, slice_of},
    passes::{Destination, Order, finish::Encoding},
};
use glam::Vec2;
use std::ops::Range;
use wgpu::{Texture, TextureView};

#[derive(Clone, Copy)]
pub enum Output<'a> {
    /// The finished picture of each eye.
    Finished(&'a [&'a TextureView]),
    /// The same for two, in one texture.
    Layers(&'a StereoTarget<'a>),
    /// Nowhere: it stays in the light target, of this size.
    Light([u32; 2]),
    /// One channel, named by its `SHOW` switch.
    Inspected(Defs, &'a TextureView),
}

fn size_of(texture: &Texture) -> [u32; 2] {
    [texture.width(), texture.height()]
}

/// Whether a finished picture can be drawn into it, as into `like`.
fn check(texture: &Texture, like: &Texture) -> Result<(), Error> {
    let is_usable = texture.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
        && matches!(like.format().sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }))
        && (size_of(texture), texture.format(), texture.sample_count()) == (size_of(like), like.format(), 1);
    if is_usable { Ok(()) } else { Err(Error::Target(like.format())) }
}

impl<'a> Output<'a> {
    pub fn order(self) -> Result<Order, Error> {
        match self {
            Self::Light(_) => Ok(Order::default()),
            Self::Inspected(_, target) => {
                let texture = target.texture();
                let is_usable = texture.format() == INSPECTED && check(texture, texture).is_ok();
                if is_usable { Ok(Order::default()) } else { Err(Error::UnlitTarget(texture.format())) }
            }
            Self::Finished(targets) => {
                let first = targets[0].texture();
                targets.iter().try_for_each(|target| check(target.texture(), first))?;
                let encoding = Some(Encoding { format: first.format(), is_linear: false });
                Ok(Order { encoding, is_apart: true, ..Order::default() })
            }
            Self::Layers(target) => {
                check(target.color, target.color).and(target.check())?;
                Ok(Order {
                    encoding: Some(Encoding { format: target.color.format(), is_linear: target.linear }),
                    depth_format: target.depth.map(Texture::format),
                    is_apart: false,
                    may_crop: true,
                    is_masked: target.hidden.iter().any(|points| !points.is_empty()),
                })
            }
        }
    }

    /// The size of the textures.
    pub fn full_size(self) -> [u32; 2] {
        match self {
            Self::Light(size) => size,
            Self::Inspected(_, target) => size_of(target.texture()),
            Self::Finished(targets) => size_of(targets[0].texture()),
            Self::Layers(target) => size_of(target.color),
        }
    }

    /// The pixels of them to draw.
    pub fn size(self) -> [u32; 2] {
        if let Self::Layers(target) = self { target.size } else { self.full_size() }
    }

    pub fn hidden(self) -> [&'a [Vec2]; 2] {
        if let Self::Layers(target) = self { target.hidden } else { [&[]; 2] }
    }

    pub fn destination(self, eyes: Range<usize>) -> Destination {
        let colors = match self {
            Self::Light(_) => Vec::new(),
            Self::Inspected(_, target) => vec![target.clone()],
            Self::Finished(targets) => targets[eyes].iter().copied().map(in_own_format).collect(),
            Self::Layers(target) => {
                let layers = |texture| layers_of(texture, 0, eyes.start as u32..eyes.end as u32);
                return Destination { colors: vec![layers(target.color)], depth: target.depth.map(layers) };
            }
        };
        Destination { colors, depth: None }
    }
}

/// A view does not tell its format, and hosts often lend an sRGB view of a plain texture. Nor does it tell its layer.
fn in_own_format(target: &TextureView) -> TextureView {
    if target.texture().depth_or_array_layers() == 1 { slice_of(target, 0, 0) } else { target.clone() }
}
