//! The passes, and the order they run in.
//!
//! Each pass is first planned, which asks for its pipelines, and then drawn. Between the two a frame can be put off
//! until its shaders have compiled.

mod bloom;
mod depth;
pub mod exposure;
pub mod finish;
mod forward;
mod geometry;
pub mod hidden;
mod lighting;
mod occlusion;
pub mod post;
pub mod shadows;
mod temporal;

pub use geometry::inspect;

use crate::{
    AntiAliasing, Exposure, Settings,
    batches::{Batches, List},
    bindings::Layouts,
    defs::Defs,
    frame::{Depth, Frame},
    pipelines::{Pipeline, Pipelines, Recipe},
    stage::{Phase, Stage},
    view::Film,
};
use wgpu::TextureView;

/// What a pass is planned with.
pub struct Kit<'a> {
    pub layouts: &'a Layouts,
    pub pipelines: &'a mut Pipelines,
}

impl Kit<'_> {
    /// A pipeline for all of a film's layers.
    fn request(&mut self, recipe: Recipe) -> Pipeline {
        self.pipelines.request(Recipe { defs: recipe.defs | self.layouts.defs, ..recipe })
    }
}

/// What a frame must give the host.
#[derive(Clone, Copy, Default)]
pub struct Order {
    /// With none, the frame ends with the light target.
    pub encoding: Option<finish::Encoding>,
    pub depth_format: Option<wgpu::TextureFormat>,
    /// Each eye has a target of its own.
    pub is_apart: bool,
    /// This frame or a later one may take only a part of its targets.
    pub may_crop: bool,
    /// There is a hidden area.
    pub is_masked: bool,
}

/// The host's textures for one film.
#[derive(Default)]
pub struct Destination {
    /// One for all its layers, or one for each.
    pub colors: Vec<TextureView>,
    pub depth: Option<TextureView>,
}

/// What a pass of meshes finds in its targets.
#[derive(Clone, Copy)]
enum Start<'a> {
    Kept,
    Cleared(Option<&'a hidden::Hide>),
}

/// One film of one view, ready to be drawn.
#[derive(Clone)]
pub struct Shot<'a> {
    pub stage: &'a Stage,
    pub settings: &'a Settings,
    pub film: &'a Film,
    pub batches: &'a Batches,
    pub list: &'a List,
    pub instances: &'a wgpu::Buffer,
    /// Group 0 for passes that need the camera alone, and for those that need the scene's light too.
    pub eye: wgpu::BindGroup,
    pub scene: wgpu::BindGroup,
}

impl Shot<'_> {
    /// Keeps a pass to the part of its targets that the picture takes.
    fn cropped(&self, mut pass: wgpu::RenderPass<'static>) -> wgpu::RenderPass<'static> {
        if self.film.is_cropped() {
            let [width, height] = self.film.size;
            pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
            pass.set_scissor_rect(0, 0, width, height);
        }
        pass
    }

    /// Draws a phase of the list over `target` and the film's depth.
    fn draw_meshes(&self, frame: &mut Frame, name: &'static str, phase: Phase, target: &TextureView, mut start: Start) {
        let depth = &self.film.targets.depth;
        for round in self.batches.rounds(self.list, phase) {
            let mut pass = self.cropped(match start {
                Start::Cleared(_) => frame.pass(name, Some((target, frame.overwrite)), Depth::Clear(depth)),
                Start::Kept => frame.pass(name, Some((target, wgpu::LoadOp::Load)), Depth::Write(depth)),
            });
            if let Start::Cleared(Some(hide)) = std::mem::replace(&mut start, Start::Kept) {
                hide.draw(frame, &mut pass, self);
            }
            if !round.is_empty() {
                pass.set_bind_group(0, &self.scene, &[0]);
                pass.set_vertex_buffer(1, self.instances.slice(..));
                self.batches.draw(&mut pass, self.stage, round, frame.statistics);
            }
        }
    }

    /// Group 1 for `deferred.wgsl`.
    fn deferred(&self, frame: &mut Frame, picture: &TextureView) -> wgpu::BindGroup {
        let targets = &self.film.targets;
        frame.group(&frame.layouts.deferred, &[(&targets.gbuffer).into(), (&targets.depth).into(), picture.into()])
    }

    /// Group 1 for `post.wgsl`.
    fn post(&self, frame: &mut Frame, source: &TextureView, second: Option<&TextureView>) -> wgpu::BindGroup {
        let held = [
            (&self.film.post).into(),
            source.into(),
            second.unwrap_or(source).into(),
            (&self.film.targets.depth).into(),
        ];
        frame.group(&frame.layouts.post, &held)
    }
}

/// The passes of one frame, after shadows.
pub struct Plan {
    hide: Option<hidden::Hide>,
    occlusion: Option<occlusion::Occlusion>,
    lighting: lighting::Lighting,
    meter: Option<exposure::Meter>,
    backdrop: Option<forward::Backdrop>,
    temporal: Option<temporal::Temporal>,
    bloom: Option<bloom::Bloom>,
    finish: Option<finish::Finish>,
    depth: Option<depth::HandOver>,
}

impl Plan {
    pub fn new(kit: &mut Kit, stage: &Stage, settings: &Settings, light: Defs, transmits: bool, order: Order) -> Self {
        Self {
            hide: order.is_masked.then(|| hidden::Hide::plan(kit, light)),
            occlusion: light.contains(Defs::OCCLUSION).then(|| occlusion::Occlusion::plan(kit, light)),
            lighting: lighting::Lighting::plan(kit, stage, settings, light, order.is_masked),
            meter: matches!(settings.exposure, Exposure::Automatic { .. }).then(|| exposure::Meter::plan(kit)),
            backdrop: transmits.then(|| forward::Backdrop::plan(kit, order.may_crop)),
            temporal: (settings.anti_aliasing == AntiAliasing::Temporal).then(|| temporal::Temporal::plan(kit)),
            bloom: (order.encoding.is_some() && settings.bloom.intensity > 0.0).then(|| bloom::Bloom::plan(kit)),
            finish: order.encoding.map(|encoding| finish::Finish::plan(kit, settings, encoding, order.is_apart)),
            depth: order.depth_format.map(|format| depth::HandOver::plan(kit, format)),
        }
    }

    /// Only a view's first film has `metering`, so that both eyes get one exposure.
    pub fn draw(&self, frame: &mut Frame, shot: &Shot, metering: Option<&exposure::Metering>, to: &Destination) {
        geometry::draw(frame, shot, self.hide.as_ref());
        let occlusion = self.occlusion.as_ref().map(|occlusion| occlusion.draw(frame, shot));
        self.lighting.draw(frame, shot, occlusion);
        forward::draw(frame, shot, Phase::Layered);
        if let (Some(meter), Some(metering)) = (&self.meter, metering) {
            meter.run(frame, shot, metering);
        }
        forward::draw(frame, shot, Phase::Unlit);
        forward::draw_see_through(frame, shot, self.backdrop.as_ref());
        let light = self.temporal.as_ref().map_or(&shot.film.targets.light, |temporal| temporal.draw(frame, shot));
        let bloom = self.bloom.as_ref().map(|bloom| bloom.draw(frame, shot, light));
        self.deliver(frame, shot, light, bloom, to);
    }

    /// Shows what the film's targets still hold from its last frame.
    pub fn repeat(&self, frame: &mut Frame, shot: &Shot, to: &Destination) {
        let bloom = self.bloom.as_ref().map(|_| &shot.film.targets.bloom(frame.gpu)[0]);
        self.deliver(frame, shot, &shot.film.targets.light, bloom, to);
    }

    fn deliver(
        &self,
        frame: &mut Frame,
        shot: &Shot,
        light: &TextureView,
        bloom: Option<&TextureView>,
        to: &Destination,
    ) {
        if let Some(finish) = &self.finish {
            finish.draw(frame, shot, light, bloom, &to.colors);
        }
        if let (Some(depth), Some(target)) = (&self.depth, &to.depth) {
            depth.draw(frame, shot, target);
        }
    }
}
