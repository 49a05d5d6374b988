//! Pipelines, each made when it is first asked for, on another thread.

use crate::{
    Gpu, Problem,
    custom::Program,
    defs::Defs,
    gpu::DEPTH,
    shaders::{self, Maps, Shader},
    stage::{Instance, vertex_attributes},
};
use rustc_hash::FxHashMap;
use std::{
    borrow::Cow,
    sync::{Arc, LazyLock, OnceLock},
};

/// Apart from the global pool, whose threads may be the ones that wait for a pipeline. A thread for each pipeline would
/// each keep the heap that it had grown.
static COMPILERS: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
    let pool = rayon::ThreadPoolBuilder::new().thread_name(|index| format!("shader compiler {index}"));
    pool.build().expect("the system has no threads left")
});

/// All that makes one pipeline differ from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub shader: Shader,
    /// The fragment or compute entry point; none for depth alone.
    pub entry: Option<&'static str>,
    pub defs: Defs,
    pub maps: Maps,
    pub program: Option<Arc<Program>>,
    pub layouts: [Option<wgpu::BindGroupLayout>; 3],
    /// What the vertex buffers hold, for a pass that draws meshes.
    pub attributes: Option<Defs>,
    pub primitive: wgpu::PrimitiveState,
    pub target: Option<(wgpu::TextureFormat, Option<wgpu::BlendState>)>,
    /// The depth test, and whether depth is written.
    pub depth: Option<(wgpu::CompareFunction, bool)>,
    pub depth_format: wgpu::TextureFormat,
}

impl Recipe {
    /// For a pass that covers its target with one triangle or, with no target, for a compute pass.
    pub fn screen(
        shader: Shader,
        entry: &'static str,
        layouts: [&wgpu::BindGroupLayout; 2],
        format: Option<wgpu::TextureFormat>,
    ) -> Self {
        Self {
            shader,
            entry: Some(entry),
            defs: Defs::empty(),
            maps: Maps::default(),
            program: None,
            layouts: [Some(layouts[0].clone()), Some(layouts[1].clone()), None],
            attributes: None,
            primitive: wgpu::PrimitiveState::default(),
            target: format.map(|format| (format, None)),
            depth: None,
            depth_format: DEPTH,
        }
    }

    pub fn blended(self, blend: wgpu::BlendState) -> Self {
        Self { target: self.target.map(|(format, _)| (format, Some(blend))), ..self }
    }

    fn build(&self, device: &wgpu::Device) -> Result<Built, String> {
        let module = shaders::compose(self.shader, self.defs, &self.maps, self.program.as_deref())?;
        let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let label = Some(self.shader.path);
        let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let layouts: Vec<_> = self.layouts.iter().flatten().map(Some).collect();
        let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &layouts, immediate_size: 0 };
        let layout = device.create_pipeline_layout(&layout);
        let built = if self.target.is_some() || self.depth.is_some() {
            Built::Render(self.render_pipeline(device, &module, &layout))
        } else {
            Built::Compute(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&layout),
                module: &module,
                entry_point: self.entry,
                compilation_options: Default::default(),
                cache: None,
            }))
        };
        pollster::block_on(scope.pop()).map_or(Ok(built), |error| Err(error.to_string()))
    }

    fn render_pipeline(
        &self,
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
    ) -> wgpu::RenderPipeline {
        use wgpu::VertexStepMode::{Instance as PerInstance, Vertex as PerVertex};
        let (stride, others) = vertex_attributes(self.attributes.unwrap_or_default(), self.defs);
        let instance = Instance::attributes(self.defs);
        let buffer =
            |array_stride, step_mode, attributes| wgpu::VertexBufferLayout { array_stride, step_mode, attributes };
        let buffers = [
            Some(buffer(12, PerVertex, &wgpu::vertex_attr_array![0 => Float32x3])),
            Some(buffer(size_of::<Instance>() as u64, PerInstance, &instance)),
            Some(buffer(stride, PerVertex, &others)),
        ];
        let used = if self.attributes.is_none() { 0 } else { 2 + usize::from(!others.is_empty()) };
        let target = self.target.map(|(format, blend)| wgpu::ColorTargetState {
            format,
            blend,
            write_mask: wgpu::ColorWrites::ALL,
        });
        let targets = [target];
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.shader.path),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &buffers[..used],
            },
            fragment: self.entry.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &targets[..usize::from(self.target.is_some())],
            }),
            primitive: self.primitive,
            depth_stencil: self.depth.map(|(compare, write)| wgpu::DepthStencilState {
                format: self.depth_format,
                depth_write_enabled: Some(write),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: self.defs.multiview_mask(),
            cache: None,
        })
    }
}

enum Built {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

/// A pipeline that may still be compiling. Asking for it waits, and gives `None` if the driver refused it.
#[derive(Clone)]
pub struct Pipeline {
    built: Arc<OnceLock<Result<Built, String>>>,
    /// How many instances to add to a draw that may be clipped; see `spacers.rs`.
    pub spacers: u32,
}

impl Pipeline {
    pub fn render(&self) -> Option<&wgpu::RenderPipeline> {
        if let Ok(Built::Render(pipeline)) = self.built.wait() { Some(pipeline) } else { None }
    }

    pub fn compute(&self) -> Option<&wgpu::ComputePipeline> {
        if let Ok(Built::Compute(pipeline)) = self.built.wait() { Some(pipeline) } else { None }
    }

    pub fn is_ready(&self) -> bool {
        self.built.get().is_some()
    }
}

pub struct Pipelines {
    device: wgpu::Device,
    known: FxHashMap<Recipe, Pipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self { device: gpu.device.clone(), known: FxHashMap::default() }
    }

    /// Starts compiling, if it has not started yet.
    pub fn request(&mut self, recipe: Recipe) -> Pipeline {
        let start = |recipe: &Recipe| {
            let pipeline = Pipeline { built: Arc::default(), spacers: recipe.defs.contains(Defs::SPACERS).into() };
            let (recipe, device, result) = (recipe.clone(), self.device.clone(), pipeline.built.clone());
            COMPILERS.spawn_fifo(move || {
                // Whoever waits for the result must get one, even if the compiler panics on a user's code.
                let built = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| recipe.build(&device)));
                drop((recipe, device));
                result.get_or_init(|| built.unwrap_or_else(|_| Err("the shader compiler failed".into())));
            });
            pipeline
        };
        self.known.entry(recipe).or_insert_with_key(start).clone()
    }

    pub fn are_ready(&self) -> bool {
        self.known.values().all(Pipeline::is_ready)
    }

    /// Lets go of pipelines whose custom code has been replaced.
    pub fn forget_programs(&mut self, is_current: impl Fn(&Arc<Program>) -> bool) {
        self.known.retain(|recipe, pipeline| recipe.program.as_ref().is_none_or(&is_current) || !pipeline.is_ready());
    }

    pub fn problems(&self) -> impl Iterator<Item = Problem> {
        self.known
            .values()
            .filter_map(|pipeline| Some(Problem::Pipeline(pipeline.built.get()?.as_ref().err()?.clone())))
    }
}

impl Drop for Pipelines {
    /// A process that exits while a driver is compiling can crash.
    fn drop(&mut self) {
        self.known.values().for_each(|pipeline| _ = pipeline.built.wait());
    }
}
