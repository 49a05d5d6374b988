//! One view's frame, from its cameras to commands: aim, plan, upload, encode.

use super::{Output, Renderer};
use crate::{
    AntiAliasing, Error, Statistics, View,
    batches::{Frustum, List, Purpose, gbuffer_format},
    bindings::Bound,
    defs::Defs,
    frame::{Frame, overwrite},
    gpu::DEPTH,
    lights,
    passes::{self, Kit, Order, Plan, Shot},
    stage::Stage,
    view::{EyeUniform, Film, Jitter, Moment},
};
use glam::Vec3;
use moodroom_assets::Camera;
use wgpu::CommandEncoder;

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
        self.gpu.clone().guard(|| self.record_frame(encoder, view, cameras, output))
    }

    fn record_frame(
        &mut self,
        encoder: &mut CommandEncoder,
        view: &mut View,
        cameras: &[Camera],
        output: Output,
    ) -> Result<(), Error> {
        let order = output.order()?;
        let is_lit = !matches!(output, Output::Inspected(..));
        let is_temporal = is_lit && view.settings.anti_aliasing == AntiAliasing::Temporal;
        let jitter = self.aim(view, cameras, output, is_temporal)?;
        let defs = match output {
            Output::Inspected(show, _) => show,
            _ => lights::defs(&self.stage, &view.settings) | Defs::MIP_BIAS.when(jitter.is_some()),
        };
        self.stage.paint.see(&self.stage.items, &cameras[0], output.size());
        let list = self.cull(view, defs);
        let transmits = view.batches.transmits(&list);
        let passes = is_lit.then(|| self.plan(view, cameras, defs, transmits, order));
        view.is_current = view.settings.wait_for_shaders || self.pipelines.are_ready();
        if !view.is_current {
            view.films.iter_mut().for_each(Film::keep_last_size);
        }
        self.upload(view, order);
        self.encode(encoder, view, &Planned { list, transmits, passes }, output);
        if view.is_current {
            view.films.iter_mut().for_each(|film| film.end_frame(is_temporal));
            view.last_drawn = Some(std::time::Instant::now());
        }
        Ok(())
    }

    /// Gives the view films of the right size, with a layer for each camera, and points them.
    fn aim(
        &self,
        view: &mut View,
        cameras: &[Camera],
        output: Output,
        is_temporal: bool,
    ) -> Result<Option<Jitter>, Error> {
        let layers = if cameras.len() > 1 && self.gpu.has_multiview() { cameras.len() } else { 1 };
        let ([width, height], size) = (output.full_size(), output.size());
        let full_size = [width, height, layers as u32];
        view.films.retain(|film| film.targets.size == full_size);
        view.films.resize_with(cameras.len() / layers, || Film::new(&self.gpu, full_size));
        let temporal = is_temporal.then_some(Jitter(view.films[0].frames_drawn));
        let moment = Moment {
            origin: cameras.iter().map(Camera::eye).sum::<Vec3>() / cameras.len() as f32,
            size,
            jitter: view.still_sample.or(temporal),
            time: self.time,
            pre_exposure: lights::pre_exposure(&self.stage),
            fog: view.settings.fog,
        };
        for ((film, cameras), hidden) in
            view.films.iter_mut().zip(cameras.chunks(layers)).zip(output.hidden().chunks(layers))
        {
            film.aim(cameras, moment)?;
            film.hidden.write(&self.gpu, cameras, hidden, size);
        }
        Ok(moment.jitter)
    }

    /// Lists what any of the view's eyes can see.
    fn cull(&mut self, view: &mut View, defs: Defs) -> List {
        let EyeUniform { position: origin, viewer, forward, .. } = view.films[0].eyes[0];
        let outlooks = view.films.iter().flat_map(Film::outlooks);
        let frusta: Vec<_> = outlooks.map(|outlook| Frustum::new(outlook.clip_from_relative, origin)).collect();
        // Parallel rays come from endlessly far behind the camera.
        let is_parallel = viewer.w.abs() < 1e-6 && !self.stage.items.bounds.is_empty();
        let front = origin - forward * if is_parallel { 100.0 * self.stage.items.bounds.size().length() } else { 0.0 };
        let purpose = Purpose { frusta: &frusta, hole: None, depth_format: DEPTH, origin, front, defs };
        view.batches.clear();
        view.batches.list(&self.stage, &self.layouts[view.films[0].layers() - 1], &mut self.pipelines, &purpose)
    }

    fn plan(&mut self, view: &mut View, cameras: &[Camera], light: Defs, transmits: bool, order: Order) -> Plan {
        view.films.iter_mut().for_each(|film| film.targets.fit_gbuffer(&self.gpu, gbuffer_format(light)));
        let first = &mut view.films[0];
        let kit = &mut Kit { layouts: &self.layouts[first.layers() - 1], pipelines: &mut self.pipelines };
        self.shadows.fit(&self.gpu, &self.stage, &self.quality, view.settings.leads_shadows.then_some(&cameras[0]));
        let footprint = self.shadows.sun.footprint(cameras, first.size);
        self.shadows.plan(kit, &self.stage, footprint, &mut view.batches, &mut first.eyes);
        Plan::new(kit, &self.stage, &view.settings, light, transmits, order)
    }

    fn upload(&self, view: &mut View, order: Order) {
        self.gpu.refill(&mut view.instances, &view.batches.instances);
        view.metering.write(&self.gpu, &view.settings, &view.films[0], view.adaptation());
        for film in &mut view.films {
            film.write(&self.gpu, &view.settings, order.encoding);
            let outlooks: Vec<_> = film.outlooks().collect();
            film.lights.write(&self.gpu, &self.stage, &self.shadows, &view.settings, &outlooks);
        }
    }

    fn encode(&mut self, encoder: &mut CommandEncoder, view: &mut View, planned: &Planned, output: Output) {
        let View { settings, films, metering, batches, instances, groups, timer, statistics, is_current, .. } = view;
        let (gpu, layers, mut timer) = (&self.gpu, films[0].layers(), settings.time_passes.then_some(timer));
        let (layouts, overwrite) = (&self.layouts[layers - 1], overwrite(gpu, layers));
        *statistics = Statistics::default();
        groups.next_frame();
        for (index, film) in films.iter().enumerate() {
            let held = self.scene_bindings(film, &metering.result, planned.transmits);
            let (eye, scene) = (groups.get(gpu, &layouts.eye, &held[..3]), groups.get(gpu, &layouts.scene, &held));
            let shot =
                &Shot { stage: &self.stage, settings, film, batches, list: &planned.list, instances, eye, scene };
            let frame =
                &mut Frame { gpu, layouts, encoder, groups, timer: timer.as_deref_mut(), statistics, overwrite };
            let to = &output.destination(index..index + layers);
            match &planned.passes {
                Some(plan) if !*is_current => plan.repeat(frame, shot, to),
                Some(plan) if index == 0 => {
                    self.shadows.draw(frame, shot);
                    plan.draw(frame, shot, Some(metering), to);
                }
                Some(plan) => plan.draw(frame, shot, None, to),
                None => to.colors.iter().for_each(|target| passes::inspect(frame, shot, target)),
            }
        }
        if let Some(timer) = timer {
            timer.end_frame(gpu, encoder, statistics);
        }
    }

    /// In the order of `eye.wgsl` and `scene.wgsl`.
    fn scene_bindings(&self, film: &Film, exposure: &wgpu::Buffer, transmits: bool) -> [Bound; 18] {
        let (Stage { environment, baked, paint, .. }, [bilinear, trilinear, shadow_test]) =
            (&self.stage, &self.samplers);
        [
            Bound::Window(film.eye_buffer.clone(), (film.layers() * size_of::<EyeUniform>()) as u64),
            exposure.into(),
            bilinear.into(),
            (&film.lights.uniform).into(),
            (&film.lights.lamps).into(),
            (&film.lights.masks).into(),
            (&self.albedo_table).into(),
            (&environment.cubes).into(),
            trilinear.into(),
            (&self.shadows.sun.maps.array).into(),
            (&self.shadows.lamps.maps.array).into(),
            shadow_test.into(),
            (&baked.lightmaps).into(),
            (&baked.slopes).into(),
            (&baked.grid).into(),
            (&paint.pages.tables).into(),
            (&paint.pages.slots.texture).into(),
            if transmits { &film.targets.backdrop(&self.gpu).0 } else { &film.targets.blank }.into(),
        ]
    }
}
