//! The passes, and the order they run in.
//!
//! Each pass is first planned, which asks for its pipelines, and then drawn. Between the two a frame can be put off
//! until its shaders have compiled.

mod bloom;
pub mod exposure;
mod finish;
mod forward;
mod geometry;
mod lighting;
mod occlusion;
pub mod post;
pub mod shadows;
mod temporal;

pub use geometry::inspect;

use crate::{
    AntiAliasing, Exposure, Settings,
    batches::{Batches, List, Phase},
    bindings::Layouts,
    defs::Defs,
    frame::{Depth, Frame, OVERWRITE},
    pipelines::Pipelines,
    stage::Stage,
    view::Layer,
};
use wgpu::TextureView;

/// What a pass is planned with.
pub struct Kit<'a> {
    pub layouts: &'a Layouts,
    pub pipelines: &'a mut Pipelines,
}

/// One layer of one view, ready to be drawn.
#[derive(Clone)]
pub struct Shot<'a> {
    pub stage: &'a Stage,
    pub settings: &'a Settings,
    pub layer: &'a Layer,
    pub batches: &'a Batches,
    pub list: &'a List,
    pub instances: &'a wgpu::Buffer,
    /// Group 0 for passes that need the camera alone, and for those that need the scene's light too.
    pub eye: wgpu::BindGroup,
    pub scene: wgpu::BindGroup,
}

impl Shot<'_> {
    /// Draws a phase of the list over `target` and the layer's depth, which are first cleared or else kept.
    fn draw_meshes(&self, frame: &mut Frame, name: &'static str, phase: Phase, target: &TextureView, clears: bool) {
        let depth = &self.layer.targets.depth;
        for (index, round) in self.batches.rounds(self.list, phase).enumerate() {
            let mut pass = match clears && index == 0 {
                true => frame.pass(name, Some((target, OVERWRITE)), Depth::Clear(depth)),
                false => frame.pass(name, Some((target, wgpu::LoadOp::Load)), Depth::Write(depth)),
            };
            if !round.is_empty() {
                pass.set_bind_group(0, &self.scene, &[0]);
                pass.set_vertex_buffer(1, self.instances.slice(..));
                self.batches.draw(&mut pass, self.stage, round, frame.statistics);
            }
        }
    }

    /// Group 1 for `deferred.wgsl`.
    fn deferred(&self, frame: &mut Frame, picture: &TextureView) -> wgpu::BindGroup {
        let targets = &self.layer.targets;
        frame.group(&frame.layouts.deferred, &[(&targets.gbuffer).into(), (&targets.depth).into(), picture.into()])
    }

    /// Group 1 for `post.wgsl`.
    fn post(&self, frame: &mut Frame, source: &TextureView, second: Option<&TextureView>) -> wgpu::BindGroup {
        let held = [
            (&self.layer.post).into(),
            source.into(),
            second.unwrap_or(source).into(),
            (&self.layer.targets.depth).into(),
        ];
        frame.group(&frame.layouts.post, &held)
    }
}

/// The passes of one frame, after shadows.
pub struct Plan {
    occlusion: Option<occlusion::Occlusion>,
    lighting: lighting::Lighting,
    meter: Option<exposure::Meter>,
    backdrop: Option<forward::Backdrop>,
    temporal: Option<temporal::Temporal>,
    bloom: Option<bloom::Bloom>,
    finish: Option<finish::Finish>,
}

impl Plan {
    /// With no `format`, the frame ends with the light target.
    pub fn new(
        kit: &mut Kit,
        stage: &Stage,
        settings: &Settings,
        light: Defs,
        transmits: bool,
        format: Option<wgpu::TextureFormat>,
    ) -> Self {
        Self {
            occlusion: light.contains(Defs::OCCLUSION).then(|| occlusion::Occlusion::plan(kit, light)),
            lighting: lighting::Lighting::plan(kit, stage, settings, light),
            meter: matches!(settings.exposure, Exposure::Automatic { .. }).then(|| exposure::Meter::plan(kit)),
            backdrop: transmits.then(|| forward::Backdrop::plan(kit)),
            temporal: (settings.anti_aliasing == AntiAliasing::Temporal).then(|| temporal::Temporal::plan(kit)),
            bloom: (format.is_some() && settings.bloom.intensity > 0.0).then(|| bloom::Bloom::plan(kit)),
            finish: format.map(|format| finish::Finish::plan(kit, settings, format)),
        }
    }

    /// Only a view's first layer has `metering`, so that both eyes get one exposure.
    pub fn draw(
        &self,
        frame: &mut Frame,
        shot: &Shot,
        metering: Option<&exposure::Metering>,
        target: Option<&TextureView>,
    ) {
        geometry::draw(frame, shot);
        let occlusion = self.occlusion.as_ref().map(|occlusion| occlusion.draw(frame, shot));
        self.lighting.draw(frame, shot, occlusion);
        forward::draw(frame, shot, Phase::Layered);
        if let (Some(meter), Some(metering)) = (&self.meter, metering) {
            meter.run(frame, shot, metering);
        }
        forward::draw(frame, shot, Phase::Unlit);
        forward::draw_see_through(frame, shot, self.backdrop.as_ref());
        let light = self.temporal.as_ref().map_or(&shot.layer.targets.light, |temporal| temporal.draw(frame, shot));
        let bloom = self.bloom.as_ref().map(|bloom| bloom.draw(frame, shot, light));
        if let (Some(finish), Some(target)) = (&self.finish, target) {
            finish.draw(frame, shot, light, bloom, target);
        }
    }

    /// Shows what the layer's targets still hold from its last frame.
    pub fn repeat(&self, frame: &mut Frame, shot: &Shot, target: &TextureView) {
        if let Some(finish) = &self.finish {
            let bloom = self.bloom.as_ref().map(|_| &shot.layer.targets.bloom(frame.gpu)[0]);
            finish.draw(frame, shot, &shot.layer.targets.light, bloom, target);
        }
    }
}
