//! A layer's textures. Those of optional passes are made when first used.

use crate::{
    Gpu,
    gpu::{DEPTH, LIGHT, slice_of},
};
use std::sync::OnceLock;
use wgpu::{TextureFormat, TextureUsages, TextureView};

pub const OCCLUSION_FORMATS: [TextureFormat; 2] = [TextureFormat::Rg16Float, TextureFormat::R8Unorm];
/// Texels along the shorter side of the bloom's smallest picture, at least.
const SMALLEST_BLOOM: u32 = 6;

pub struct Targets {
    pub size: [u32; 2],
    pub gbuffer: TextureView,
    pub depth: TextureView,
    pub light: TextureView,
    occlusion: OnceLock<[TextureView; 2]>,
    history: OnceLock<[TextureView; 2]>,
    bloom: OnceLock<Vec<TextureView>>,
    backdrop: OnceLock<(TextureView, Vec<TextureView>)>,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        Self {
            size,
            gbuffer: gpu.target("no G-buffer yet", [1, 1], TextureFormat::R8Uint),
            depth: gpu.target("depth", size, DEPTH),
            light: gpu.target("light", size, LIGHT),
            occlusion: OnceLock::new(),
            history: OnceLock::new(),
            bloom: OnceLock::new(),
            backdrop: OnceLock::new(),
        }
    }

    pub fn fit_gbuffer(&mut self, gpu: &Gpu, format: TextureFormat) {
        if self.gbuffer.texture().format() != format {
            self.gbuffer = gpu.target("G-buffer", self.size, format);
        }
    }

    pub fn occlusion(&self, gpu: &Gpu) -> &[TextureView; 2] {
        self.occlusion.get_or_init(|| OCCLUSION_FORMATS.map(|format| gpu.target("occlusion", self.size, format)))
    }

    pub fn history(&self, gpu: &Gpu) -> &[TextureView; 2] {
        self.history.get_or_init(|| [(); 2].map(|()| gpu.target("history", self.size, LIGHT)))
    }

    /// From the largest to the smallest.
    pub fn bloom(&self, gpu: &Gpu) -> &[TextureView] {
        self.bloom.get_or_init(|| {
            let halved = |size: &[u32; 2]| {
                Some(size.map(|side| side.div_ceil(2))).filter(|size| size[0].min(size[1]) >= SMALLEST_BLOOM)
            };
            let sizes = std::iter::successors(Some(self.size.map(|side| side.div_ceil(4))), halved);
            sizes.map(|size| gpu.target("bloom", size, LIGHT)).collect()
        })
    }

    /// The whole texture, and each of its mips.
    pub fn backdrop(&self, gpu: &Gpu) -> &(TextureView, Vec<TextureView>) {
        self.backdrop.get_or_init(|| {
            let ([width, height], usage) = (self.size, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_DST);
            let mips = width.min(height).ilog2().max(2) - 1;
            let whole = gpu.texture("backdrop", [width, height, 1], mips, LIGHT, wgpu::TextureViewDimension::D2, usage);
            let slices = (0..mips).map(|mip| slice_of(&whole, mip, 0)).collect();
            (whole, slices)
        })
    }
}
