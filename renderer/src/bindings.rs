//! Bind group layouts, and bind groups that remake themselves when what they hold is replaced.

use crate::{Gpu, defs::Defs, gpu::shape_for, spacers};
use wgpu::{
    BindingType, BufferBindingType, SamplerBindingType, ShaderStages, TextureSampleType, TextureViewDimension as Shape,
};

pub const UNIFORM: BindingType = buffer(BufferBindingType::Uniform, false);
pub const PICTURE: BindingType = texture(FLOAT, Shape::D2);
pub const SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::Filtering);
const FLOAT: TextureSampleType = TextureSampleType::Float { filterable: true };
const STORAGE: BindingType = buffer(BufferBindingType::Storage { read_only: true }, false);

/// `eye.wgsl`'s bindings, then `scene.wgsl`'s but for the backdrop.
const SCENE: [BindingType; 17] = [
    buffer(BufferBindingType::Uniform, true),
    UNIFORM,
    SAMPLER,
    UNIFORM,
    STORAGE,
    STORAGE,
    PICTURE,
    texture(FLOAT, Shape::CubeArray),
    SAMPLER,
    texture(TextureSampleType::Depth, Shape::D2Array),
    texture(TextureSampleType::Depth, Shape::D2Array),
    BindingType::Sampler(SamplerBindingType::Comparison),
    texture(FLOAT, Shape::D2Array),
    texture(FLOAT, Shape::D2Array),
    texture(FLOAT, Shape::D3),
    STORAGE,
    texture(FLOAT, Shape::D2Array),
];

/// How many of a shader stage's textures the scene takes; materials get the rest.
pub const SCENE_TEXTURES: u32 = 9;

const fn buffer(ty: BufferBindingType, has_dynamic_offset: bool) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None }
}

const fn texture(sample_type: TextureSampleType, view_dimension: Shape) -> BindingType {
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

/// The layouts that passes share, each named for the WGSL file that declares it.
pub struct Layouts {
    /// The switches of shaders that draw such targets: none for one layer.
    pub defs: Defs,
    pub eye: wgpu::BindGroupLayout,
    pub scene: wgpu::BindGroupLayout,
    pub deferred: wgpu::BindGroupLayout,
    pub post: wgpu::BindGroupLayout,
    /// The same for one layer of each target.
    pub flat_post: wgpu::BindGroupLayout,
    pub exposure: wgpu::BindGroupLayout,
    pub sky: wgpu::BindGroupLayout,
    pub hidden: wgpu::BindGroupLayout,
}

impl Layouts {
    /// For targets with this many layers.
    pub fn new(gpu: &Gpu, layers: u32) -> Self {
        let in_order =
            |label, stages, types: &[BindingType]| layout(gpu, label, stages, (0..).zip(types.iter().copied()));
        let post = |shape| {
            let (picture, depths) = (texture(FLOAT, shape), texture(TextureSampleType::Depth, shape));
            in_order("post", ShaderStages::FRAGMENT, &[UNIFORM, picture, picture, depths])
        };
        let deferred =
            [TextureSampleType::Uint, TextureSampleType::Depth, FLOAT].map(|ty| texture(ty, shape_for(layers)));
        let (drawing, backdrop) = (ShaderStages::VERTEX_FRAGMENT, texture(FLOAT, shape_for(layers)));
        let result = buffer(BufferBindingType::Storage { read_only: false }, false);
        Self {
            defs: (Defs::MULTIVIEW | Defs::SPACERS.when(spacers::are_needed(gpu))).when(layers > 1),
            eye: in_order("eye", drawing, &SCENE[..3]),
            scene: in_order("scene", drawing, &[&SCENE[..], &[backdrop]].concat()),
            deferred: in_order("deferred", ShaderStages::FRAGMENT | ShaderStages::COMPUTE, &deferred),
            post: post(shape_for(layers)),
            flat_post: post(Shape::D2),
            exposure: in_order("exposure", ShaderStages::COMPUTE, &[UNIFORM, result]),
            sky: in_order("sky", ShaderStages::FRAGMENT, &[PICTURE]),
            hidden: in_order("hidden", ShaderStages::VERTEX, &[STORAGE]),
        }
    }
}

pub fn layout(
    gpu: &Gpu,
    label: &str,
    visibility: ShaderStages,
    types: impl IntoIterator<Item = (u32, BindingType)>,
) -> wgpu::BindGroupLayout {
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = types.into_iter().map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

/// Something that a bind group holds.
#[derive(Clone, PartialEq)]
pub enum Bound {
    Buffer(wgpu::Buffer),
    /// This many bytes, at an offset given when the group is set.
    Window(wgpu::Buffer, u64),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl From<&wgpu::Buffer> for Bound {
    fn from(buffer: &wgpu::Buffer) -> Self {
        Self::Buffer(buffer.clone())
    }
}

impl From<&wgpu::TextureView> for Bound {
    fn from(view: &wgpu::TextureView) -> Self {
        Self::Texture(view.clone())
    }
}

impl From<&wgpu::Sampler> for Bound {
    fn from(sampler: &wgpu::Sampler) -> Self {
        Self::Sampler(sampler.clone())
    }
}

pub fn group<'a>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    held: impl IntoIterator<Item = (u32, &'a Bound)>,
) -> wgpu::BindGroup {
    let entry = |(binding, bound): (u32, &'a Bound)| {
        let resource = match bound {
            Bound::Buffer(buffer) => buffer.as_entire_binding(),
            Bound::Window(buffer, size) => wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer,
                offset: 0,
                size: wgpu::BufferSize::new(*size),
            }),
            Bound::Texture(view) => wgpu::BindingResource::TextureView(view),
            Bound::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        };
        wgpu::BindGroupEntry { binding, resource }
    };
    let entries: Vec<_> = held.into_iter().map(entry).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// The bind groups of one view. A pass names what it reads each frame, and gets the group it had before.
#[derive(Default)]
pub struct Groups {
    known: Vec<Known>,
    frame: u64,
}

struct Known {
    held: Vec<Bound>,
    group: wgpu::BindGroup,
    last_used: u64,
}

impl Groups {
    /// No two layouts may take the same list of things.
    pub fn get(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, held: &[Bound]) -> wgpu::BindGroup {
        let index = self.known.iter().position(|known| known.held == held).unwrap_or_else(|| {
            self.known.push(Known { held: held.to_vec(), group: group(gpu, layout, (0..).zip(held)), last_used: 0 });
            self.known.len() - 1
        });
        self.known[index].last_used = self.frame;
        self.known[index].group.clone()
    }

    /// Lets go of groups that the last two frames did not use; temporal history takes turns between two.
    pub fn next_frame(&mut self) {
        self.frame += 1;
        self.known.retain(|known| known.last_used + 2 >= self.frame);
    }
}
