//! A film's textures. Those of optional passes are made when first used.

use crate::{
    Gpu,
    gpu::{DEPTH, LIGHT, layers_of, shape_for, slice_of},
};
use std::sync::OnceLock;
use wgpu::{TextureFormat, TextureUsages, TextureView};

pub const OCCLUSION_FORMATS: [TextureFormat; 2] = [TextureFormat::Rg16Float, TextureFormat::R8Unorm];
/// Texels along the shorter side of the bloom's smallest picture, at least.
const SMALLEST_BLOOM: u32 = 6;

pub struct Targets {
    /// Width, height and layers. A picture may take only the top left part.
    pub size: [u32; 3],
    pub gbuffer: TextureView,
    pub depth: TextureView,
    /// Each of its layers.
    pub depths: Vec<TextureView>,
    pub light: TextureView,
    /// One texel, bound in place of a picture that a frame does not make.
    pub blank: TextureView,
    occlusion: OnceLock<[TextureView; 2]>,
    history: OnceLock<[TextureView; 2]>,
    bloom: OnceLock<Vec<TextureView>>,
    backdrop: OnceLock<(TextureView, Vec<TextureView>)>,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 3]) -> Self {
        let (depth, layers) = (gpu.layered_target("depth", size, DEPTH), size[2]);
        Self {
            size,
            gbuffer: gpu.layered_target("no G-buffer yet", [1, 1, layers], TextureFormat::R8Uint),
            depths: (0..layers).map(|layer| slice_of(&depth, 0, layer)).collect(),
            depth,
            light: gpu.layered_target("light", size, LIGHT),
            blank: gpu.layered_target("blank", [1, 1, layers], TextureFormat::R8Unorm),
            occlusion: OnceLock::new(),
            history: OnceLock::new(),
            bloom: OnceLock::new(),
            backdrop: OnceLock::new(),
        }
    }

    pub fn fit_gbuffer(&mut self, gpu: &Gpu, format: TextureFormat) {
        if self.gbuffer.texture().format() != format {
            self.gbuffer = gpu.layered_target("G-buffer", self.size, format);
        }
    }

    pub fn occlusion(&self, gpu: &Gpu) -> &[TextureView; 2] {
        self.occlusion
            .get_or_init(|| OCCLUSION_FORMATS.map(|format| gpu.layered_target("occlusion", self.size, format)))
    }

    pub fn history(&self, gpu: &Gpu) -> &[TextureView; 2] {
        self.history.get_or_init(|| [(); 2].map(|()| gpu.layered_target("history", self.size, LIGHT)))
    }

    /// From the largest to the smallest. The picture fills each, so that the glow's width ignores its resolution.
    pub fn bloom(&self, gpu: &Gpu) -> &[TextureView] {
        self.bloom.get_or_init(|| {
            let shrunk = |[width, height, layers]: [u32; 3], by| [width.div_ceil(by), height.div_ceil(by), layers];
            let halved = |size: &[u32; 3]| Some(shrunk(*size, 2)).filter(|size| size[0].min(size[1]) >= SMALLEST_BLOOM);
            let sizes = std::iter::successors(Some(shrunk(self.size, 4)), halved);
            sizes.map(|size| gpu.layered_target("bloom", size, LIGHT)).collect()
        })
    }

    /// The whole texture, and each of its mips. The picture fills it.
    pub fn backdrop(&self, gpu: &Gpu) -> &(TextureView, Vec<TextureView>) {
        self.backdrop.get_or_init(|| {
            let ([width, height, layers], usage) =
                (self.size, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_DST);
            let mips = width.min(height).ilog2().max(2) - 1;
            let whole = gpu.texture("backdrop", self.size, mips, LIGHT, shape_for(layers), usage);
            let slices = (0..mips).map(|mip| layers_of(whole.texture(), mip, 0..layers)).collect();
            (whole, slices)
        })
    }
}
