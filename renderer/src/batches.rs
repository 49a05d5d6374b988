//! From items to draw calls: culling, sorting and instancing.

mod frustum;
mod recipes;

pub use self::{
    frustum::Frustum,
    recipes::{INSPECTED, gbuffer_format},
};

use crate::{
    Gpu, Statistics,
    bindings::Layouts,
    defs::Defs,
    pipelines::{Pipeline, Pipelines, Recipe},
    stage::{Instance, Item, Look, Phase, Stage},
};
use bytemuck::Zeroable;
use glam::Vec3;
use moodroom_assets::{Aabb, MaterialId, ObjectId, Topology};
use recipes::{phase, recipe};
use std::{ops::Range, sync::Arc};

/// A software driver sorts all of a pass's triangles into screen tiles before it shades any, at up to 400 bytes each.
/// Ending the pass after this many keeps that memory small, and in the cache.
const SOFTWARE_ROUND: usize = 1 << 14;
/// Past this many, rounds grow instead, as each pass has a cost of its own.
const MOST_ROUNDS: usize = 32;

/// A headset pays dearly for a draw call. Neighbouring parts share one if their distances differ by less than this
/// share, so that their order hardly matters, up to this many triangles.
const JOINED_WITHIN: f32 = 0.2;
const MOST_JOINED: usize = 1 << 13;

/// What a list of batches is made for.
pub struct Purpose<'a> {
    /// The frusta that anything drawn must touch one of.
    pub frusta: &'a [Frustum],
    /// What lies wholly in here is left out.
    pub hole: Option<Frustum>,
    pub depth_format: wgpu::TextureFormat,
    /// What instances are placed relative to.
    pub origin: Vec3,
    /// Where nearness is measured from.
    pub front: Vec3,
    /// `SHADOW`, one of the `SHOW` switches, or what lights the view.
    pub defs: Defs,
}

/// One part of one item that survived culling.
struct Entry {
    phase: Phase,
    /// Equal for entries that can be drawn in one call.
    kind: (usize, MaterialId, [bool; 3], u32),
    distance: f32,
    /// Its draw must end with a spacer, as the first eye may clip it.
    needs_spacer: bool,
    item: ObjectId,
}

/// One draw call.
struct Batch {
    phase: Phase,
    /// Lower is drawn first.
    order: (bool, f32),
    item: ObjectId,
    indices: Range<u32>,
    instances: Range<u32>,
    /// How many more follow them.
    spacers: u32,
    pipeline: Pipeline,
    needs_material: bool,
    /// It is glass, which shows the picture behind it.
    transmits: bool,
}

impl Batch {
    fn triangles(&self) -> usize {
        self.indices.len() / 3 * self.instances.len()
    }

    /// Takes in `next` if that is the following part of the same item, and about as far. Returns whether it did.
    fn join(&mut self, next: &Self) -> bool {
        let joins = (self.item, self.indices.end) == (next.item, next.indices.start)
            && self.phase != Phase::SeeThrough
            && (self.instances.len(), next.instances.len()) == (1, 1)
            && (self.order.1 - next.order.1).abs() <= JOINED_WITHIN * self.order.1
            && self.triangles() + next.triangles() <= MOST_JOINED;
        if joins {
            self.indices.end = next.indices.end;
            if next.spacers > 0 {
                (self.instances, self.spacers) = (next.instances.clone(), next.spacers);
            }
        }
        joins
    }
}

/// The draw calls of a frame's passes, and their instances. Its memory is used again each frame.
pub struct Batches {
    entries: Vec<Entry>,
    batches: Vec<Batch>,
    pub instances: Vec<Instance>,
    /// How many triangles one render pass should hold.
    round: usize,
}

/// A run of [`Batches`], sorted by phase.
pub type List = Range<usize>;

impl Batches {
    pub fn new(gpu: &Gpu) -> Self {
        let round = if gpu.is_software() { SOFTWARE_ROUND } else { usize::MAX };
        Self { entries: Vec::new(), batches: Vec::new(), instances: Vec::new(), round }
    }

    pub fn clear(&mut self) {
        self.batches.clear();
        self.instances.clear();
    }

    pub fn list(&mut self, stage: &Stage, layouts: &Layouts, pipelines: &mut Pipelines, purpose: &Purpose) -> List {
        let both_eyes = layouts.defs.when(!purpose.defs.contains(Defs::SHADOW));
        self.cull(stage, purpose, both_eyes.contains(Defs::SPACERS));
        self.entries.sort_unstable_by(|a, b| {
            let in_kind = || (a.kind.cmp(&b.kind)).then(a.distance.total_cmp(&b.distance));
            let far_first = || b.distance.total_cmp(&a.distance).then(a.item.cmp(&b.item));
            a.phase.cmp(&b.phase).then_with(|| if a.phase == Phase::SeeThrough { far_first() } else { in_kind() })
        });
        let first = self.batches.len();
        let alike = self.entries.chunk_by(|a, b| (a.phase, a.kind) == (b.phase, b.kind));
        let triangles = |Entry { kind: (.., part), item, .. }: &Entry| {
            stage.items.all[*item].geometry.parts[*part as usize].indices.len() / 3
        };
        for run in alike.flat_map(|run| run.chunks((self.round / triangles(&run[0]).max(1)).max(1))) {
            let (Entry { phase, kind: (.., part), distance, item: id, .. }, item) =
                (&run[0], &stage.items.all[run[0].item]);
            let Some(look) = stage.materials.get(item.material) else { continue };
            let recipe =
                Recipe { depth_format: purpose.depth_format, ..recipe(item, look, *phase, purpose.defs, layouts) };
            let start = self.instances.len() as u32;
            self.instances.extend(run.iter().map(|entry| stage.items.all[entry.item].instance(purpose.origin)));
            let (end, needs_spacer) = (self.instances.len() as u32, run.iter().any(|entry| entry.needs_spacer));
            self.instances.extend(needs_spacer.then(Instance::zeroed));
            let batch = Batch {
                phase: *phase,
                // Cut-outs come last: they cannot be rejected by depth as early, so they should find most of it drawn.
                order: if *phase == Phase::SeeThrough {
                    (false, start as f32)
                } else {
                    (recipe.defs.contains(Defs::CUTOUT), *distance)
                },
                item: *id,
                indices: item.geometry.parts[*part as usize].indices.clone(),
                instances: start..end,
                spacers: needs_spacer.into(),
                needs_material: recipe.layouts[1].is_some(),
                transmits: look.defs.contains(Defs::TRANSMISSION),
                pipeline: pipelines.request(recipe),
            };
            if !(both_eyes.contains(Defs::MULTIVIEW)
                && self.batches[first..].last_mut().is_some_and(|last| last.join(&batch)))
            {
                self.batches.push(batch);
            }
        }
        // Ties go by the scene's order, so that coplanar faces look the same in every run.
        self.batches[first..].sort_unstable_by(|a, b| {
            (a.phase, a.order.0)
                .cmp(&(b.phase, b.order.0))
                .then(a.order.1.total_cmp(&b.order.1))
                .then(a.item.cmp(&b.item))
        });
        first..self.batches.len()
    }

    fn cull(&mut self, stage: &Stage, purpose: &Purpose, has_spacers: bool) {
        self.entries.clear();
        let is_seen = |bounds: &Aabb| {
            purpose.frusta.iter().any(|frustum| frustum.touches(bounds))
                && !purpose.hole.is_some_and(|hole| hole.holds(bounds))
        };
        let is_near = |item: &Item| {
            let is_within = |metres: f32| {
                purpose.origin.clamp(item.bounds.min, item.bounds.max).distance_squared(purpose.origin)
                    <= metres * metres
            };
            item.drawn_within.is_none_or(|metres| !item.bounds.is_empty() && is_within(metres))
        };
        for (id, item) in stage.items.all.iter().filter(|(_, item)| is_near(item)) {
            let Some(look) = stage.materials.get(item.material) else { continue };
            let Some(phase) = phase(item, look, purpose.defs).filter(|_| is_seen(&reach(item, look))) else { continue };
            let is_whole = item.geometry.parts.len() == 1 || look.defs.contains(Defs::CUSTOM_VERTEX);
            for (index, part) in (0..).zip(&item.geometry.parts) {
                let bounds = if is_whole { item.bounds } else { part.bounds.transformed(&item.world_from_object) };
                if is_whole || is_seen(&bounds) {
                    let switches = [item.is_mirrored, item.uses_probes, item.has_relief];
                    let kind = (Arc::as_ptr(&item.geometry).addr(), item.material, switches, index);
                    // Measured to its near side, so that what is inside another comes before it.
                    let radius = if phase == Phase::SeeThrough { inner_radius(item, &part.bounds) } else { 0.0 };
                    let distance = bounds.centre().distance(purpose.front) - radius;
                    let may_stray =
                        look.defs.contains(Defs::CUSTOM_VERTEX) || item.geometry.topology == Topology::Points;
                    let needs_spacer = has_spacers && (may_stray || !purpose.frusta[0].holds(&bounds));
                    self.entries.push(Entry { phase, kind, distance, needs_spacer, item: id });
                }
            }
        }
    }

    fn in_phase(&self, list: &List, phase: Phase) -> List {
        let all = &self.batches[list.clone()];
        let [start, end] =
            [all.partition_point(|batch| batch.phase < phase), all.partition_point(|batch| batch.phase <= phase)];
        list.start + start..list.start + end
    }

    pub fn has(&self, list: &List, phase: Phase) -> bool {
        !self.in_phase(list, phase).is_empty()
    }

    /// Cuts a phase into the lists that each get a render pass. There is always one, though it may be empty.
    pub fn rounds(&self, list: &List, phase: Phase) -> impl Iterator<Item = List> {
        let List { start, end } = self.in_phase(list, phase);
        let most = self.round.max(self.batches[start..end].iter().map(Batch::triangles).sum::<usize>() / MOST_ROUNDS);
        let round_from = move |start: usize| {
            let mut held = 0;
            let is_too_much = |index: &usize| {
                held += self.batches[*index].triangles();
                *index > start && held > most
            };
            start..(start..end).find(is_too_much).unwrap_or(end)
        };
        std::iter::successors(Some(round_from(start)), move |last| (last.end < end).then(|| round_from(last.end)))
    }

    /// Whether anything in the list needs the picture behind it.
    pub fn transmits(&self, list: &List) -> bool {
        self.in_phase(list, Phase::SeeThrough).any(|index| self.batches[index].transmits)
    }

    /// Where the picture must be copied for glass to show: before the first glass, and before any that follows
    /// something blended.
    pub fn glass_starts(&self, list: &List) -> impl Iterator<Item = usize> {
        let see_through = self.in_phase(list, Phase::SeeThrough);
        let (first, transmits) = (see_through.start, |index: usize| self.batches[index].transmits);
        see_through.filter(move |&index| transmits(index) && (index == first || !transmits(index - 1)))
    }

    /// The pass already has its first bind group and the instances.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, stage: &Stage, round: List, statistics: &mut Statistics) {
        let mut bound = None;
        for batch in &self.batches[round] {
            let item = &stage.items.all[batch.item];
            let (Some(pipeline), Some(look)) = (batch.pipeline.render(), stage.materials.get(item.material)) else {
                continue;
            };
            // wgpu itself skips a pipeline or a bind group that is already set.
            pass.set_pipeline(pipeline);
            for (index, (_, group)) in (1..).zip(look.groups.iter().flatten()).filter(|_| batch.needs_material) {
                pass.set_bind_group(index, group, &[]);
            }
            if bound.replace(Arc::as_ptr(&item.geometry)) != bound {
                item.geometry.bind(pass);
            }
            pass.draw_indexed(batch.indices.clone(), 0, batch.instances.start..batch.instances.end + batch.spacers);
            statistics.draws += 1;
            statistics.triangles += u64::from(item.geometry.topology == Topology::Triangles) * batch.triangles() as u64;
        }
    }
}

/// Half the shortest side, in the world, of a box in an item's own space. It is 0 for a sheet.
fn inner_radius(item: &Item, bounds: &Aabb) -> f32 {
    let scale = Vec3::from([0, 1, 2].map(|axis| item.world_from_object.matrix3.col(axis).length()));
    (bounds.size() * scale).min_element() / 2.0
}

/// A custom vertex function may move an item by as much as its own size.
pub fn with_leeway(bounds: Aabb) -> Aabb {
    bounds.grown(bounds.size().length())
}

/// The box that an item stays in.
pub fn reach(item: &Item, look: &Look) -> Aabb {
    let may_stray = look.defs.contains(Defs::CUSTOM_VERTEX) && item.drawn_within.is_none();
    if may_stray { with_leeway(item.bounds) } else { item.bounds }
}
