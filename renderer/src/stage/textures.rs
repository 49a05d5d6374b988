//! Materials' images and samplers on the GPU.

use super::mips;
use crate::Gpu;
use glam::Vec3;
use moodroom_assets::{Image, ImageId, Sampler, Scene, Wrap};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use wgpu::{TextureFormat, TextureView};

/// An image as one material reads it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Use {
    pub image: ImageId,
    pub content: Content,
    /// The alpha that a mask cuts at.
    pub cutoff: Option<u8>,
}

/// What is read of an image, which decides how it is stored.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Content {
    Srgb,
    Linear,
    /// Only x and y are kept; the shader works out z.
    Normals,
    /// Green stays, and blue moves to red.
    MetallicRoughness,
}

impl Content {
    pub fn whole(is_srgb: bool) -> Self {
        if is_srgb { Self::Srgb } else { Self::Linear }
    }

    fn format(self) -> TextureFormat {
        match self {
            Self::Srgb => TextureFormat::Rgba8UnormSrgb,
            Self::Linear => TextureFormat::Rgba8Unorm,
            Self::Normals | Self::MetallicRoughness => TextureFormat::Rg8Unorm,
        }
    }

    fn bytes(self, texels: &[[u8; 4]]) -> Cow<'_, [u8]> {
        fn pairs(texels: &[[u8; 4]], pair: impl Fn(&[u8; 4]) -> [u8; 2]) -> Cow<'_, [u8]> {
            Vec::from_iter(texels.iter().map(pair)).into_flattened().into()
        }
        match self {
            Self::Srgb | Self::Linear => texels.as_flattened().into(),
            Self::MetallicRoughness => pairs(texels, |&[_, roughness, metallic, _]| [metallic, roughness]),
            Self::Normals => pairs(texels, |texel| {
                let unit = (Vec3::from([0, 1, 2].map(|axis| f32::from(texel[axis]))) - 127.5).normalize();
                [unit.x, unit.y].map(|along| (along * 127.5 + 128.0) as u8)
            }),
        }
    }
}

pub struct Textures {
    uploaded: FxHashMap<Use, TextureView>,
    /// The host's own textures, which stand in for images.
    pub lent: FxHashMap<ImageId, TextureView>,
    samplers: FxHashMap<Sampler, wgpu::Sampler>,
    pub anisotropy: u16,
    pub white: TextureView,
}

impl Textures {
    pub fn new(gpu: &Gpu, anisotropy: u16) -> Self {
        let white = upload(gpu, &Image::from_fn([1, 1], |_, _| [255; 4]), Content::Linear, None);
        Self {
            uploaded: FxHashMap::default(),
            lent: FxHashMap::default(),
            samplers: FxHashMap::default(),
            anisotropy,
            white,
        }
    }

    pub fn clear(&mut self) {
        self.uploaded.clear();
        self.samplers.clear();
    }

    pub fn forget(&mut self, image: ImageId) {
        self.uploaded.retain(|used, _| used.image != image);
    }

    pub fn keep_only(&mut self, uses: &FxHashSet<Use>) {
        self.uploaded.retain(|used, _| uses.contains(used));
    }

    /// Uploads, in parallel, those that are not there yet.
    pub fn prepare(&mut self, gpu: &Gpu, scene: &Scene, uses: FxHashSet<Use>) {
        let missing: Vec<_> = uses.into_iter().filter(|used| self.get(used).is_none()).collect();
        let make = |used: Use| Some((used, upload(gpu, scene.image(used.image)?, used.content, used.cutoff)));
        self.uploaded.par_extend(missing.into_par_iter().filter_map(make));
    }

    pub fn get(&self, used: &Use) -> Option<&TextureView> {
        self.lent.get(&used.image).or_else(|| self.uploaded.get(used))
    }

    pub fn sampler(&mut self, gpu: &Gpu, sampler: Sampler) -> &wgpu::Sampler {
        self.samplers.entry(sampler).or_insert_with(|| {
            let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
                Wrap::Repeat => wgpu::AddressMode::Repeat,
                Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
                Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            });
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter: if sampler.nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp: if sampler.nearest { 1 } else { self.anisotropy },
                ..Default::default()
            })
        })
    }
}

fn upload(gpu: &Gpu, image: &Image, content: Content, cutoff: Option<u8>) -> TextureView {
    let mut mip = image.for_one_use();
    let cover = cutoff.map(|cutoff| (cutoff, mips::coverage(&mip, cutoff)));
    let halve = |mip: &Image| Cow::Owned(mips::halve(mip, content == Content::Srgb, cutoff.is_some()));
    while mip.size().iter().any(|&side| side > gpu.device.limits().max_texture_dimension_2d) {
        mip = halve(&mip);
    }
    let [width, height] = mip.size();
    let levels = width.max(height).ilog2() + 1;
    let mut view = gpu.texture(
        "image",
        [width, height, 1],
        levels,
        content.format(),
        wgpu::TextureViewDimension::D2,
        wgpu::TextureUsages::COPY_DST,
    );
    for level in 0..levels {
        if level > 0 {
            mip = halve(&mip);
        }
        let kept = cover.filter(|_| level > 0).map(|(cutoff, coverage)| mips::with_coverage(&mip, cutoff, coverage));
        let texels = match &kept {
            None => mip.texels(),
            Some(Some(texels)) => texels,
            // From here on a mask would vanish or turn solid. Sampling the last good mip keeps its cover.
            Some(None) => {
                let good = wgpu::TextureViewDescriptor { mip_level_count: Some(level), ..Default::default() };
                view = view.texture().create_view(&good);
                break;
            }
        };
        gpu.write_texels(&view, level, [0; 3], [mip.size()[0], mip.size()[1], 1], &content.bytes(texels));
    }
    gpu.flush_uploads();
    view
}
