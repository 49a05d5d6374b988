//! Draws the parts of shadow maps that are out of date. All views share the maps.

use super::{Kit, Shot};
use crate::{
    Gpu, Quality,
    batches::{self, Batches, List, Purpose},
    defs::Defs,
    frame::{Depth, Frame},
    lights::{
        cascades::Cascades,
        lamp_shadows::LampShadows,
        shadow_map::{ShadowMap, Texels},
    },
    pipelines::{Pipeline, Recipe},
    shaders::Shader,
    stage::{Phase, Stage},
    view::EyeUniform,
};
use moodroom_assets::{Aabb, Camera};

pub struct Shadows {
    pub sun: Cascades,
    pub lamps: LampShadows,
    jobs: Vec<Job>,
}

struct Job {
    /// Among the sun's maps, then the lamps'.
    map: usize,
    /// Among the film's.
    eye: usize,
    texels: Texels,
    /// Only what this frame reads is drawn, so the map stays out of date.
    is_partial: bool,
    casters: List,
    /// Wipes the texels, if others are to be kept.
    wipe: Option<Pipeline>,
}

impl Shadows {
    pub fn new(gpu: &Gpu) -> Self {
        Self { sun: Cascades::new(gpu), lamps: LampShadows::new(gpu), jobs: Vec::new() }
    }

    fn maps(&mut self) -> impl Iterator<Item = &mut ShadowMap> {
        self.sun.maps.maps.iter_mut().chain(&mut self.lamps.maps.maps)
    }

    /// Takes note of the casters that changed. If `time_moved`, so may have any whose outline a custom shader gives.
    pub fn follow(&mut self, stage: &mut Stage, time_moved: bool) {
        let Stage { items, materials, .. } = stage;
        for (material, look) in materials.custom().filter(|(_, look)| look.shapes_shadow() && !look.keeps_shadow) {
            let users = items.users_of_material.get(&material).into_iter().flatten();
            for item in users.filter_map(|&id| items.all.get(id)).filter(|item| item.can_be_lit()) {
                items.bounds = items.bounds.union(batches::reach(item, look));
                items.disturbed.extend((time_moved && item.casts_shadow).then_some(item.bounds));
            }
        }
        for bounds in items.disturbed.drain(..).filter(|bounds| !bounds.is_empty()) {
            let bounds = if materials.has_moved_vertices { batches::with_leeway(bounds) } else { bounds };
            self.maps().for_each(|map| map.disturb(&bounds));
        }
    }

    pub fn fit(&mut self, gpu: &Gpu, stage: &Stage, quality: &Quality, leads: Option<&Camera>) {
        let toward_sun = stage.lighting.sun.filter(|sun| sun.casts_shadow).map(|sun| sun.toward);
        self.sun.fit(gpu, quality.sun_shadow_size, toward_sun, stage.items.bounds, leads);
        self.lamps.fit(gpu, quality.lamp_shadow_size, &stage.lighting.lamps, stage.items.bounds);
    }

    /// Lists each stale map's casters, and adds an eye for it after the view's own. While the sun is turning,
    /// its maps get only what falls on the view's `footprint`.
    pub fn plan(
        &mut self,
        kit: &mut Kit,
        stage: &Stage,
        footprint: Option<Aabb>,
        batches: &mut Batches,
        eyes: &mut Vec<EyeUniform>,
    ) {
        let (own, sun_front) = (eyes[0], self.sun.front);
        let of_sun = self.sun.in_use().map(|in_use| in_use.then_some(sun_front));
        let of_lamps = self
            .lamps
            .slots
            .iter()
            .flat_map(|(lamp, slot)| (0..slot.map_count()).map(|_| Some(stage.lighting.lamps[*lamp].position())));
        let maps = self.sun.maps.maps.iter().chain(&self.lamps.maps.maps);
        self.jobs.clear();
        for (index, (map, front)) in maps.zip(of_sun.chain(of_lamps)).enumerate() {
            let (Some(stale), Some(front)) = (map.stale, front) else { continue };
            let needed =
                footprint.filter(|_| index < self.sun.maps.maps.len()).map(|seen| self.sun.needed(index, &seen));
            let (texels, hole) = needed.unwrap_or((stale, None));
            if texels.0.cmpge(texels.1).any() {
                continue;
            }
            let (origin, depth_format) = (own.position, map.target.texture().format());
            let (frusta, hole) = (&[map.frustum(texels, origin)], hole.map(|hole| map.frustum(hole, origin)));
            let purpose = Purpose { frusta, hole, depth_format, origin, front, defs: Defs::SHADOW };
            let casters = batches.list(stage, kit.layouts, kit.pipelines, &purpose);
            let wipe =
                (stale != map.whole()).then(|| kit.pipelines.request(Recipe { depth_format, ..wipe(kit.layouts) }));
            self.jobs.push(Job { map: index, eye: eyes.len(), texels, is_partial: needed.is_some(), casters, wipe });
            eyes.push(EyeUniform { clip_from_relative: map.clip_from_relative(own.position), ..own });
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, shot: &Shot) {
        let jobs = std::mem::take(&mut self.jobs);
        for Job { map, eye, texels: (first, end), is_partial, casters, wipe } in &jobs {
            let Some(map) = self.maps().nth(*map) else { continue };
            for (index, round) in shot.batches.rounds(casters, Phase::Solid).enumerate() {
                let clears = index == 0 && wipe.is_none();
                let depth = if clears { Depth::Clear(&map.target) } else { Depth::Write(&map.target) };
                let mut pass = frame.pass_with(Defs::SHADOW, "shadows", None, depth);
                pass.set_scissor_rect(first.x, first.y, end.x - first.x, end.y - first.y);
                pass.set_bind_group(0, &shot.eye, &[(eye * size_of::<EyeUniform>()) as u32]);
                if let Some(wipe) = wipe.as_ref().filter(|_| index == 0).and_then(Pipeline::render) {
                    pass.set_pipeline(wipe);
                    pass.draw(0..3, 0..1);
                }
                pass.set_vertex_buffer(1, shot.instances.slice(..));
                shot.batches.draw(&mut pass, shot.stage, round, frame.statistics);
            }
            frame.statistics.shadow_maps += 1;
            map.stale = map.stale.filter(|_| *is_partial);
        }
        self.jobs = jobs;
    }
}

/// The triangle that covers the screen lies at the far plane, so writing its depth is a clear that heeds the scissor.
fn wipe(layouts: &crate::bindings::Layouts) -> Recipe {
    let recipe = Recipe::screen(Shader { path: "wipe", text: "" }, "", [&layouts.eye; 2], None);
    Recipe {
        entry: None,
        layouts: [Some(layouts.eye.clone()), None, None],
        depth: Some((wgpu::CompareFunction::Always, true)),
        ..recipe
    }
}
