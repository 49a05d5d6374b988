//! Every step of the keyer is one triangle over some textures, reading others.

use super::Parameters;
use std::collections::HashMap;
use wgpu::{TextureFormat, TextureUsages, TextureView};

/// A fragment shader's name, and the WGSL files that it is made of besides `common.wgsl`.
pub type Shader = (&'static str, [&'static str; 3]);

/// The device, and what all passes share.
pub struct Workshop {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    parameters: wgpu::Buffer,
    sampler: wgpu::Sampler,
    pipelines: HashMap<(Shader, TextureFormat), wgpu::RenderPipeline>,
}

impl Workshop {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let sampler = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        Self {
            device: device.clone(),
            queue: queue.clone(),
            parameters: buffer(device, size_of::<Parameters>() as u64, usage),
            sampler: device.create_sampler(&sampler),
            pipelines: HashMap::new(),
        }
    }

    pub fn set_parameters(&self, parameters: &Parameters) {
        self.queue.write_buffer(&self.parameters, 0, bytemuck::bytes_of(parameters));
    }

    pub fn texture(&self, size: [u32; 2], format: TextureFormat) -> TextureView {
        self.texture_with_mips(size, format, 1)
    }

    pub fn texture_with_mips(&self, [width, height]: [u32; 2], format: TextureFormat, mips: u32) -> TextureView {
        let copied = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("keyer"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: mips,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | copied,
            view_formats: &[format.remove_srgb_suffix()],
        });
        texture.create_view(&Default::default())
    }

    /// Runs a shader over `targets`. It finds `sources` at bindings 2 and up.
    pub fn run(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        shader: Shader,
        sources: &[&TextureView],
        targets: &[&TextureView],
    ) {
        let identity = (shader, targets[0].texture().format());
        let compile = || compile(&self.device, shader, sources, targets);
        let pipeline = self.pipelines.entry(identity).or_insert_with(compile);
        let shared = [self.parameters.as_entire_binding(), wgpu::BindingResource::Sampler(&self.sampler)];
        let resources = shared.into_iter().chain(sources.iter().map(|view| wgpu::BindingResource::TextureView(view)));
        let entries = (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(shader.0),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries.collect::<Vec<_>>(),
        });
        // Every pixel is drawn, and a software driver would really clear them first.
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let attach =
            |&view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(shader.0),
            color_attachments: &targets.iter().map(attach).collect::<Vec<_>>(),
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}

pub fn buffer(device: &wgpu::Device, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: Some("keyer"), size, usage, mapped_at_creation: false })
}

fn compile(
    device: &wgpu::Device,
    (entry, files): Shader,
    sources: &[&TextureView],
    targets: &[&TextureView],
) -> wgpu::RenderPipeline {
    let label = Some(entry);
    let code = include_str!("common.wgsl").to_owned() + &files.concat();
    let module = &device
        .create_shader_module(wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(code.into()) });
    let uniform = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let textures = sources.iter().map(|view| wgpu::BindingType::Texture {
        sample_type: view.texture().format().sample_type(None, None).unwrap_or_default(),
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    });
    let types = [uniform, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)].into_iter().chain(textures);
    let visibility = wgpu::ShaderStages::FRAGMENT;
    let entries =
        (0..).zip(types).map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None });
    let group = device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries.collect::<Vec<_>>() });
    let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&group)], immediate_size: 0 };
    let targets: Vec<_> = targets.iter().map(|view| Some(view.texture().format().into())).collect();
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets: &targets,
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
