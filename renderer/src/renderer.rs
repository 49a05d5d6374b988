//! The renderer: it follows a scene, and draws views of it.

mod output;
mod recording;
mod uploads;

pub use output::Output;

use crate::{
    Error, Gpu, Problem, PropertyInfo, Quality, StereoTarget, View, bindings::Layouts, lights::albedo_table,
    passes::shadows::Shadows, pipelines::Pipelines, stage::Stage,
};
use moodroom_assets::{Camera, ImageId, MaterialId, Scene};
use wgpu::{CommandEncoder, TextureView};

/// Draws one scene, from any number of views.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    quality: Quality,
    time: f32,
    /// For films of one layer, and of two.
    layouts: [Layouts; 2],
    pipelines: Pipelines,
    stage: Stage,
    shadows: Shadows,
    albedo_table: TextureView,
    /// Bilinear, trilinear, and the shadow test.
    samplers: [wgpu::Sampler; 3],
}

impl Renderer {
    /// Puts a scene on the GPU.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self, Error> {
        Self::with_quality(gpu, scene, Quality::for_gpu(gpu))
    }

    /// The same, with a quality of your choice.
    pub fn with_quality(gpu: &Gpu, scene: &Scene, quality: Quality) -> Result<Self, Error> {
        check_limits(&gpu.device.limits())?;
        crate::shaders::read_library_ahead();
        let mut renderer = gpu.guard(|| Ok::<_, Error>(Self::empty(gpu, quality.clamped())))?;
        renderer.follow(scene)?;
        Ok(renderer)
    }

    fn empty(gpu: &Gpu, quality: Quality) -> Self {
        let sampler = |mipmap_filter, compare| {
            let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                mipmap_filter,
                compare,
                ..Default::default()
            })
        };
        Self {
            gpu: gpu.clone(),
            quality,
            time: 0.0,
            layouts: [1, 2].map(|layers| Layouts::new(gpu, layers)),
            pipelines: Pipelines::new(gpu),
            stage: Stage::new(gpu, quality.anisotropy),
            shadows: Shadows::new(gpu),
            albedo_table: albedo_table::create(gpu),
            samplers: [
                sampler(wgpu::MipmapFilterMode::Nearest, None),
                sampler(wgpu::MipmapFilterMode::Linear, None),
                sampler(wgpu::MipmapFilterMode::Nearest, Some(wgpu::CompareFunction::GreaterEqual)),
            ],
        }
    }

    /// Catches up with the scene's edits, and with shader files that were saved, at the cost of what changed.
    /// Call it between submissions. Given another scene, it starts over with that one.
    pub fn update(&mut self, scene: &Scene) {
        // The next draw tells of a lost device.
        _ = self.follow(scene);
    }

    fn follow(&mut self, scene: &Scene) -> Result<(), Error> {
        self.gpu.guard(|| {
            self.stage.follow(&self.gpu, scene);
            self.shadows.follow(&mut self.stage, false);
            self.pipelines.forget_programs(|program| self.stage.materials.programs.is_current(program));
            Ok(())
        })
    }

    /// Whether a shader file was saved since the last [`Self::update`], for a host that draws only after a change.
    pub fn has_saved_shaders(&self) -> bool {
        self.stage.materials.programs.has_reloaded()
    }

    /// Sets the seconds that custom materials see.
    pub fn set_time(&mut self, seconds: f32) {
        let moved = std::mem::replace(&mut self.time, seconds) != seconds;
        self.shadows.follow(&mut self.stage, moved);
    }

    /// Shows a texture of the host's wherever materials use `image`, from the next [`Self::update`] on; `None` takes
    /// it back. It must be 2D and filterable. It is sampled as it is, so give colours an sRGB or float format.
    pub fn lend_texture(&mut self, image: ImageId, texture: Option<&TextureView>) {
        let materials = &mut self.stage.materials;
        materials.textures.lent.remove(&image);
        materials.textures.lent.extend(texture.map(|texture| (image, texture.clone())));
        materials.relent.push(image);
    }

    /// What a material's custom shader lets it set.
    pub fn properties(&self, material: MaterialId) -> impl Iterator<Item = &PropertyInfo> {
        self.stage
            .materials
            .get(material)
            .and_then(|look| look.program.as_ref())
            .into_iter()
            .flat_map(|program| program.properties())
    }

    /// What cannot be drawn as asked at present.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for problem in self.stage.problems().chain(self.pipelines.problems()) {
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }
        problems
    }

    /// Records a frame that fills `target`, a view of a texture's first mip. One layer of an array must be viewed in
    /// the texture's own format.
    ///
    /// An 8- or 10-bit target ends up holding sRGB, whether or not its format says so; a float one holds linear
    /// values from 0 to 1.
    pub fn draw(
        &mut self,
        encoder: &mut CommandEncoder,
        view: &mut View,
        camera: &Camera,
        target: &TextureView,
    ) -> Result<(), Error> {
        self.record(encoder, view, std::slice::from_ref(camera), Output::Finished(&[target]))
    }

    /// Records a frame for the left eye and the right. They share culling, shadows and exposure and, if
    /// [the device can](Gpu::has_multiview), every draw call.
    pub fn draw_layers(
        &mut self,
        encoder: &mut CommandEncoder,
        view: &mut View,
        cameras: &[Camera; 2],
        target: &StereoTarget,
    ) -> Result<(), Error> {
        self.record(encoder, view, cameras, Output::Layers(target))
    }

    /// The same into a target for each eye, both of one size and format. The last pass is then drawn for each.
    pub fn draw_stereo(
        &mut self,
        encoder: &mut CommandEncoder,
        view: &mut View,
        cameras: &[Camera; 2],
        targets: [&TextureView; 2],
    ) -> Result<(), Error> {
        self.record(encoder, view, cameras, Output::Finished(&targets))
    }
}

fn check_limits(limits: &wgpu::Limits) -> Result<(), Error> {
    let needs = [
        ("max_texture_dimension_2d", limits.max_texture_dimension_2d, 4096),
        ("max_sampled_textures_per_shader_stage", limits.max_sampled_textures_per_shader_stage, 16),
        ("max_samplers_per_shader_stage", limits.max_samplers_per_shader_stage, 16),
        ("max_storage_buffers_per_shader_stage", limits.max_storage_buffers_per_shader_stage, 3),
        ("max_compute_invocations_per_workgroup", limits.max_compute_invocations_per_workgroup, 64),
    ];
    needs
        .into_iter()
        .find(|(_, has, needs)| has < needs)
        .map_or(Ok(()), |(name, has, needs)| Err(Error::Limit(name, has, needs)))
}
