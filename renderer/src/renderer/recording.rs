//! One view's frame, from its cameras to commands: aim, plan, upload, encode.

use super::Renderer;
use crate::{
    AntiAliasing, Error, Statistics, View,
    batches::{Frustum, List, Purpose, gbuffer_format},
    bindings::Bound,
    defs::Defs,
    frame::Frame,
    gpu::{DEPTH, slice_of},
    lights,
    passes::{self, Kit, Plan, Shot},
    stage::Stage,
    view::{EyeUniform, Jitter, Layer},
};
use moodroom_assets::Camera;
use wgpu::{CommandEncoder, TextureFormat, TextureView};

/// Where a frame goes.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    /// The finished picture of each layer.
    Finished(&'a [&'a TextureView]),
    /// Nowhere: it stays in the light target, of this size.
    Light([u32; 2]),
    /// One channel, named by its `SHOW` switch.
    Inspected(Defs, &'a TextureView),
}

impl Output<'_> {
    /// The frame's size, and the format of its finished picture if it has one.
    fn shape(self) -> Result<([u32; 2], Option<TextureFormat>), Error> {
        let size_of = |target: &TextureView| [target.texture().width(), target.texture().height()];
        let targets = match self {
            Self::Light(size) => return Ok((size, None)),
            Self::Inspected(_, target) => return Ok((size_of(target), None)),
            Self::Finished(targets) => targets,
        };
        let (size, format) = (size_of(targets[0]), targets[0].texture().format());
        let usable = |target: &&TextureView| {
            let texture = target.texture();
            texture.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
                && matches!(format.sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }))
                && (size_of(target), texture.format(), texture.sample_count()) == (size, format, 1)
        };
        if targets.iter().all(usable) { Ok((size, Some(format))) } else { Err(Error::Target(format)) }
    }

    fn target(self, layer: usize) -> Option<TextureView> {
        match self {
            // A view does not tell its format, and hosts often lend an sRGB view of a plain texture.
            Self::Finished(targets) if targets[layer].texture().depth_or_array_layers() == 1 => {
                Some(slice_of(targets[layer], 0, 0))
            }
            Self::Finished(targets) => Some(targets[layer].clone()),
            Self::Inspected(_, target) => Some(target.clone()),
            Self::Light(_) => None,
        }
    }
}

/// What a frame will draw.
struct Planned {
    list: List,
    transmits: bool,
    /// None for an inspected channel, which is one pass.
    passes: Option<Plan>,
}

impl Renderer {
    pub(crate) fn record(
        &mut self,
        encoder: &mut CommandEncoder,
        view: &mut View,
        cameras: &[Camera],
        output: Output,
    ) -> Result<(), Error> {
        let (size, format) = output.shape()?;
        let jitter = self.aim(view, cameras, size)?;
        let defs = match output {
            Output::Inspected(show, _) => show,
            _ => lights::defs(&self.stage, &view.settings) | Defs::MIP_BIAS.when(jitter.is_some()),
        };
        let list = self.cull(view, defs);
        let transmits = view.batches.transmits(&list);
        let is_lit = !matches!(output, Output::Inspected(..));
        let passes = is_lit.then(|| self.plan(view, cameras, defs, transmits, format));
        view.is_current = view.settings.wait_for_shaders || self.pipelines.are_ready();
        self.upload(view, format);
        self.encode(encoder, view, &Planned { list, transmits, passes }, output);
        if view.is_current {
            let kept_history = view.settings.anti_aliasing == AntiAliasing::Temporal;
            view.layers.iter_mut().for_each(|layer| layer.end_frame(kept_history));
            view.last_drawn = Some(std::time::Instant::now());
        }
        Ok(())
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

    /// Lists what any of the view's layers can see.
    fn cull(&mut self, view: &mut View, defs: Defs) -> List {
        let (origin, count) = (view.layers[0].outlook().origin, view.layers.len());
        let frusta = [0, count - 1].map(|layer| Frustum::new(view.layers[layer].outlook().clip_from_relative, origin));
        // Parallel rays come from endlessly far behind the camera.
        let EyeUniform { viewer, forward, .. } = view.layers[0].eyes[0];
        let is_parallel = viewer.w.abs() < 1e-6 && !self.stage.items.bounds.is_empty();
        let front = origin - forward * if is_parallel { 100.0 * self.stage.items.bounds.size().length() } else { 0.0 };
        let purpose = Purpose { frusta: &frusta[..count], hole: None, depth_format: DEPTH, origin, front, defs };
        view.batches.clear();
        view.batches.list(&self.stage, &self.layouts, &mut self.pipelines, &purpose)
    }

    fn plan(
        &mut self,
        view: &mut View,
        cameras: &[Camera],
        light: Defs,
        transmits: bool,
        format: Option<TextureFormat>,
    ) -> Plan {
        view.layers.iter_mut().for_each(|layer| layer.targets.fit_gbuffer(&self.gpu, gbuffer_format(light)));
        let kit = &mut Kit { layouts: &self.layouts, pipelines: &mut self.pipelines };
        self.shadows.fit(&self.gpu, &self.stage, &self.quality, view.settings.leads_shadows.then_some(&cameras[0]));
        let footprint = self.shadows.sun.footprint(cameras, view.layers[0].targets.size);
        self.shadows.plan(kit, &self.stage, footprint, &mut view.batches, &mut view.layers[0].eyes);
        Plan::new(kit, &self.stage, &view.settings, light, transmits, format)
    }

    fn upload(&self, view: &mut View, format: Option<wgpu::TextureFormat>) {
        self.gpu.refill(&mut view.instances, &view.batches.instances);
        view.metering.write(&self.gpu, &view.settings, view.layers[0].pre_exposure, view.adaptation());
        for layer in &mut view.layers {
            layer.write(&self.gpu, &view.settings, format);
            let outlook = layer.outlook();
            layer.lights.write(&self.gpu, &self.stage, &self.shadows, &view.settings, &outlook);
        }
    }

    fn encode(&mut self, encoder: &mut CommandEncoder, view: &mut View, planned: &Planned, output: Output) {
        let View { settings, layers, metering, batches, instances, groups, timer, statistics, is_current, .. } = view;
        let (gpu, layouts, mut timer) = (&self.gpu, &self.layouts, settings.time_passes.then_some(timer));
        *statistics = Statistics::default();
        groups.next_frame();
        for (index, layer) in layers.iter().enumerate() {
            let held = self.scene_bindings(layer, &metering.result, planned.transmits);
            let (eye, scene) = (groups.get(gpu, &layouts.eye, &held[..3]), groups.get(gpu, &layouts.scene, &held));
            let shot =
                &Shot { stage: &self.stage, settings, layer, batches, list: &planned.list, instances, eye, scene };
            let frame = &mut Frame { gpu, layouts, encoder, groups, timer: timer.as_deref_mut(), statistics };
            match (&planned.passes, output.target(index)) {
                (Some(plan), Some(target)) if !*is_current => plan.repeat(frame, shot, &target),
                (Some(plan), target) if index == 0 => {
                    self.shadows.draw(frame, shot);
                    plan.draw(frame, shot, Some(metering), target.as_ref());
                }
                (Some(plan), target) => plan.draw(frame, shot, None, target.as_ref()),
                (None, target) => target.iter().for_each(|target| passes::inspect(frame, shot, target)),
            }
        }
        if let Some(timer) = timer {
            timer.end_frame(gpu, encoder, statistics);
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
