//! The renderer: it follows a scene, and records a view's frame.

use crate::{
    AntiAliasing, Error, Gpu, Problem, PropertyInfo, Quality, Statistics, View,
    batches::{Frustum, Purpose},
    bindings::{Bound, Layouts},
    defs::Defs,
    frame::Frame,
    gpu::DEPTH,
    lights::{self, albedo_table},
    passes::{self, Kit, Plan, Shot, shadows::Shadows},
    pipelines::Pipelines,
    stage::Stage,
    view::{EyeUniform, Jitter, Layer},
};
use moodroom_assets::{Camera, ImageId, MaterialId, Scene};
use wgpu::{CommandEncoder, TextureView};

/// Draws one scene, from any number of views.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    quality: Quality,
    time: f32,
    layouts: Layouts,
    pipelines: Pipelines,
    stage: Stage,
    shadows: Shadows,
    albedo_table: TextureView,
    /// Bilinear, trilinear, and the shadow test.
    samplers: [wgpu::Sampler; 3],
}

/// Where a frame goes.
#[derive(Clone, Copy)]
pub(crate) enum Output<'a> {
    /// The finished picture of each layer.
    Finished(&'a [&'a TextureView]),
    /// Nowhere: it stays in the light target, of this size.
    Light([u32; 2]),
    /// One channel, named by its `SHOW` switch.
    Inspected(Defs, &'a TextureView),
}

impl Renderer {
    /// Puts a scene on the GPU.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self, Error> {
        Self::with_quality(gpu, scene, Quality::for_gpu(gpu))
    }

    /// The same, with a quality of your choice.
    pub fn with_quality(gpu: &Gpu, scene: &Scene, quality: Quality) -> Result<Self, Error> {
        check_limits(&gpu.device.limits())?;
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
        let mut renderer = Self {
            gpu: gpu.clone(),
            quality: quality.clamped(),
            time: 0.0,
            layouts: Layouts::new(gpu),
            pipelines: Pipelines::new(gpu),
            stage: Stage::new(gpu, quality.clamped().anisotropy),
            shadows: Shadows::new(gpu),
            albedo_table: albedo_table::create(gpu),
            samplers: [
                sampler(wgpu::MipmapFilterMode::Nearest, None),
                sampler(wgpu::MipmapFilterMode::Linear, None),
                sampler(wgpu::MipmapFilterMode::Nearest, Some(wgpu::CompareFunction::GreaterEqual)),
            ],
        };
        renderer.update(scene);
        Ok(renderer)
    }

    /// Catches up with the scene's edits, and with shader files that were saved, at the cost of what changed.
    /// Call it between submissions. Given another scene, it starts over with that one.
    pub fn update(&mut self, scene: &Scene) {
        self.stage.follow(&self.gpu, scene);
        self.shadows.follow(&mut self.stage, false);
        self.pipelines.forget_programs(|program| self.stage.materials.programs.is_current(program));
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

    /// Records a frame that fills `target`, a view of a texture's first mip in the texture's own format.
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

    /// Records a frame for two eyes, which share culling, shadows and exposure. The targets have one size and
    /// format, and may be two layers of one texture.
    pub fn draw_stereo(
        &mut self,
        encoder: &mut CommandEncoder,
        view: &mut View,
        cameras: &[Camera; 2],
        targets: [&TextureView; 2],
    ) -> Result<(), Error> {
        self.record(encoder, view, cameras, Output::Finished(&targets))
    }

    pub(crate) fn record(
        &mut self,
        encoder: &mut CommandEncoder,
        view: &mut View,
        cameras: &[Camera],
        output: Output,
    ) -> Result<(), Error> {
        let (size, format) = self.shape_of(output)?;
        let jitter = self.aim(view, cameras, size)?;
        let light = lights::defs(&self.stage, &view.settings) | Defs::MIP_BIAS.when(jitter.is_some());
        let inspected = if let Output::Inspected(show, _) = output { Some(show) } else { None };

        let kit = &mut Kit { layouts: &self.layouts, pipelines: &mut self.pipelines };
        let origin = view.layers[0].outlook().origin;
        let frusta =
            [0, cameras.len() - 1].map(|layer| Frustum::new(view.layers[layer].outlook().clip_from_relative, origin));
        let purpose = Purpose {
            frusta: &frusta[..cameras.len()],
            hole: None,
            depth_format: DEPTH,
            origin,
            front: origin,
            defs: inspected.unwrap_or(light),
        };
        view.batches.clear();
        let list = view.batches.list(&self.stage, kit.layouts, kit.pipelines, &purpose);
        let transmits = view.batches.transmits(&list, &self.stage);
        let plan = inspected.is_none().then(|| {
            self.shadows.fit(&self.gpu, &self.stage, &self.quality, view.settings.leads_shadows.then_some(&cameras[0]));
            let seen = self.shadows.sun.footprint(cameras, size);
            self.shadows.plan(kit, &self.stage, seen, &mut view.batches, &mut view.layers[0].eyes);
            Plan::new(kit, &self.stage, &view.settings, light, transmits, format)
        });
        view.is_current = view.settings.wait_for_shaders || self.pipelines.are_ready();
        self.upload(view, format);

        view.statistics = Statistics::default();
        view.groups.next_frame();
        let View { settings, layers, metering, batches, instances, groups, timer, statistics, .. } = view;
        let mut timer = settings.time_passes.then_some(timer);
        let gpu = self.gpu.clone();
        for (index, layer) in layers.iter().enumerate() {
            let held = self.scene_bindings(layer, &metering.result, transmits);
            let (eye, scene) =
                (groups.get(&gpu, &self.layouts.eye, &held[..3]), groups.get(&gpu, &self.layouts.scene, &held));
            let shot = &Shot { stage: &self.stage, settings, layer, batches, list: &list, instances, eye, scene };
            let frame = &mut Frame {
                gpu: &gpu,
                layouts: &self.layouts,
                encoder,
                groups,
                timer: timer.as_deref_mut(),
                statistics,
            };
            let target = match output {
                Output::Finished(targets) => Some(targets[index]),
                Output::Inspected(_, target) => Some(target),
                Output::Light(_) => None,
            };
            match (&plan, target) {
                (None, Some(target)) => passes::inspect(frame, shot, target),
                (Some(plan), Some(target)) if !view.is_current => plan.repeat(frame, shot, target),
                (Some(plan), _) => {
                    if index == 0 {
                        self.shadows.draw(frame, shot);
                    }
                    plan.draw(frame, shot, (index == 0).then_some(metering), target);
                }
                (None, None) => {}
            }
        }
        if let Some(timer) = timer {
            timer.end_frame(&gpu, encoder, statistics);
        }
        if view.is_current {
            view.layers
                .iter_mut()
                .for_each(|layer| layer.end_frame(view.settings.anti_aliasing == AntiAliasing::Temporal));
            view.last_drawn = Some(std::time::Instant::now());
        }
        Ok(())
    }

    /// The frame's size, and the format of its finished picture if it has one.
    fn shape_of(&self, output: Output) -> Result<([u32; 2], Option<wgpu::TextureFormat>), Error> {
        let size_of = |target: &TextureView| [target.texture().width(), target.texture().height()];
        match output {
            Output::Light(size) => Ok((size, None)),
            Output::Inspected(_, target) => Ok((size_of(target), None)),
            Output::Finished(targets) => {
                let (size, format) = (size_of(targets[0]), targets[0].texture().format());
                let usable = |target: &&TextureView| {
                    let texture = target.texture();
                    texture.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
                        && matches!(format.sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }))
                        && (size_of(target), texture.format(), texture.sample_count()) == (size, format, 1)
                };
                if targets.iter().all(usable) { Ok((size, Some(format))) } else { Err(Error::Target(format)) }
            }
        }
    }

    /// Gives the view a layer of the right size for each camera, and points them.
    fn aim(&self, view: &mut View, cameras: &[Camera], size: [u32; 2]) -> Result<Option<Jitter>, Error> {
        view.layers.retain(|layer| layer.targets.size == size);
        view.layers.resize_with(cameras.len(), || Layer::new(&self.gpu, size));
        let temporal =
            (view.settings.anti_aliasing == AntiAliasing::Temporal).then_some(Jitter(view.layers[0].frames_drawn));
        let (jitter, pre_exposure) = (view.still_sample.or(temporal), lights::pre_exposure(&self.stage));
        for (layer, camera) in view.layers.iter_mut().zip(cameras) {
            layer.aim(camera, cameras[0].eye(), jitter, self.time, pre_exposure)?;
        }
        Ok(jitter)
    }

    fn upload(&self, view: &mut View, format: Option<wgpu::TextureFormat>) {
        self.gpu.refill(&mut view.instances, &view.batches.instances);
        view.metering.write(&self.gpu, view.settings.exposure, view.layers[0].pre_exposure, view.adaptation());
        for layer in &mut view.layers {
            layer.write(&self.gpu, &view.settings, format);
            let outlook = layer.outlook();
            layer.lights.write(&self.gpu, &self.stage, &self.shadows, &view.settings, &outlook);
        }
    }

    /// In the order of `eye.wgsl` and `scene.wgsl`.
    fn scene_bindings(&self, layer: &Layer, exposure: &wgpu::Buffer, transmits: bool) -> [Bound; 18] {
        let (Stage { environment, baked, paint, .. }, [bilinear, trilinear, shadow_test]) =
            (&self.stage, &self.samplers);
        [
            Bound::Window(layer.eye_buffer.clone(), size_of::<EyeUniform>() as u64),
            exposure.into(),
            bilinear.into(),
            (&layer.lights.uniform).into(),
            (&layer.lights.lamps).into(),
            (&layer.lights.masks).into(),
            (&self.albedo_table).into(),
            (&environment.cubes).into(),
            trilinear.into(),
            (&self.shadows.sun.maps.array).into(),
            (&self.shadows.lamps.maps.array).into(),
            shadow_test.into(),
            (&baked.lightmaps).into(),
            (&baked.slopes).into(),
            (&baked.grid).into(),
            (&paint.pages).into(),
            (&paint.tiles).into(),
            if transmits { &layer.targets.backdrop(&self.gpu).0 } else { &self.albedo_table }.into(),
        ]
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
