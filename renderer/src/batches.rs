//! From items to draw calls: culling, sorting and instancing.

use crate::{
    Statistics,
    bindings::Layouts,
    defs::Defs,
    gpu::LIGHT,
    pipelines::{Pipeline, Pipelines, Recipe},
    shaders::{self, Maps},
    stage::{Instance, Item, Look, Stage},
};
use glam::{Mat4, Vec3, Vec3A, Vec4};
use moodroom_assets::{Aabb, MaterialId, ObjectId, Slot, Topology};
use std::{ops::Range, sync::Arc};

pub const GBUFFER: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
pub const INSPECTED: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;

/// The space that a projection shows.
#[derive(Clone, Copy)]
pub struct Frustum {
    /// Relative to `origin`, facing inward.
    planes: [Vec4; 6],
    origin: Vec3,
}

impl Frustum {
    pub fn new(clip_from_relative: Mat4, origin: Vec3) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_relative.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, w - z, z], origin }
    }

    /// The same, with its far plane where clip space's w is `distance`.
    pub fn ending_at(mut self, distance: f32) -> Self {
        if distance.is_finite() {
            self.planes[5] = Vec4::W * distance - (self.planes[0] + self.planes[1]) / 2.0;
        }
        self
    }

    /// Whether a box in world space may be inside.
    pub fn touches(&self, bounds: &Aabb) -> bool {
        let (centre, half) = ((bounds.centre() - self.origin).extend(1.0), Vec3A::from(bounds.size() / 2.0));
        self.planes.iter().all(|plane| plane.dot(centre) + Vec3A::from_vec4(plane.abs()).dot(half) >= 0.0)
    }
}

/// When in a frame a shape is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Into the G-buffer. A shadow map and an inspected channel have this phase alone.
    Solid,
    /// Forward, because the G-buffer cannot hold its material.
    Layered,
    /// Once the exposure is known, which it ignores.
    Unlit,
    /// Last, from far to near.
    SeeThrough,
}

/// What a list of batches is made for.
pub struct Purpose<'a> {
    /// The frusta that anything drawn must touch one of.
    pub frusta: &'a [Frustum],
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
    kind: (usize, MaterialId, bool, bool, u32),
    distance: f32,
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
    pipeline: Pipeline,
    needs_material: bool,
}

/// The draw calls of a frame's passes, and their instances. Its memory is used again each frame.
#[derive(Default)]
pub struct Batches {
    entries: Vec<Entry>,
    batches: Vec<Batch>,
    pub instances: Vec<Instance>,
}

/// A run of [`Batches`], sorted by phase.
pub type List = Range<usize>;

impl Batches {
    pub fn clear(&mut self) {
        self.batches.clear();
        self.instances.clear();
    }

    pub fn list(&mut self, stage: &Stage, layouts: &Layouts, pipelines: &mut Pipelines, purpose: &Purpose) -> List {
        self.cull(stage, purpose);
        self.entries.sort_unstable_by(|a, b| {
            let in_kind = || (a.kind.cmp(&b.kind)).then(a.distance.total_cmp(&b.distance));
            let far_first = || b.distance.total_cmp(&a.distance).then(a.item.cmp(&b.item));
            a.phase.cmp(&b.phase).then_with(|| if a.phase == Phase::SeeThrough { far_first() } else { in_kind() })
        });
        let first = self.batches.len();
        for run in self.entries.chunk_by(|a, b| (a.phase, a.kind) == (b.phase, b.kind)) {
            let (Entry { phase, kind: (.., part), distance, item: id }, item) =
                (&run[0], &stage.items.all[run[0].item]);
            let Some(look) = stage.materials.get(item.material) else { continue };
            let recipe = recipe(item, look, *phase, purpose.defs, layouts);
            let start = self.instances.len() as u32;
            self.instances.extend(run.iter().map(|entry| stage.items.all[entry.item].instance(purpose.origin)));
            self.batches.push(Batch {
                phase: *phase,
                // Cut-outs come last: they cannot be rejected by depth as early, so they should find most of it drawn.
                order: if *phase == Phase::SeeThrough {
                    (false, start as f32)
                } else {
                    (recipe.defs.contains(Defs::CUTOUT), *distance)
                },
                item: *id,
                indices: item.geometry.parts[*part as usize].indices.clone(),
                instances: start..self.instances.len() as u32,
                needs_material: recipe.layouts[1].is_some(),
                pipeline: pipelines.request(recipe),
            });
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

    fn cull(&mut self, stage: &Stage, purpose: &Purpose) {
        self.entries.clear();
        let is_seen = |bounds: &Aabb| purpose.frusta.iter().any(|frustum| frustum.touches(bounds));
        for (id, item) in &stage.items.all {
            let Some(look) = stage.materials.get(item.material) else { continue };
            let Some(phase) = phase(item, look, purpose.defs).filter(|_| is_seen(&reach(item, look))) else { continue };
            let is_whole = item.geometry.parts.len() == 1 || look.defs.contains(Defs::CUSTOM_VERTEX);
            for (index, part) in (0..).zip(&item.geometry.parts) {
                let bounds = if is_whole { item.bounds } else { part.bounds.transformed(&item.world_from_object) };
                if is_whole || is_seen(&bounds) {
                    let kind =
                        (Arc::as_ptr(&item.geometry).addr(), item.material, item.is_mirrored, item.uses_probes, index);
                    self.entries.push(Entry {
                        phase,
                        kind,
                        distance: bounds.centre().distance_squared(purpose.front),
                        item: id,
                    });
                }
            }
        }
    }

    fn in_phase(&self, list: &List, phase: Phase) -> &[Batch] {
        let all = &self.batches[list.clone()];
        &all[all.partition_point(|batch| batch.phase < phase)..all.partition_point(|batch| batch.phase <= phase)]
    }

    pub fn has(&self, list: &List, phase: Phase) -> bool {
        !self.in_phase(list, phase).is_empty()
    }

    /// Whether anything in the list needs the picture behind it.
    pub fn transmits(&self, list: &List, stage: &Stage) -> bool {
        let look = |batch: &Batch| stage.materials.get(stage.items.all[batch.item].material);
        self.in_phase(list, Phase::SeeThrough)
            .iter()
            .filter_map(look)
            .any(|look| look.defs.contains(Defs::TRANSMISSION))
    }

    /// The pass already has its first bind group and the instances.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        stage: &Stage,
        list: &List,
        phase: Phase,
        statistics: &mut Statistics,
    ) {
        let mut bound = None;
        for batch in self.in_phase(list, phase) {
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
            pass.draw_indexed(batch.indices.clone(), 0, batch.instances.clone());
            statistics.draws += 1;
            statistics.triangles += u64::from(item.geometry.topology == Topology::Triangles)
                * (batch.indices.len() / 3 * batch.instances.len()) as u64;
        }
    }
}

/// The box that an item stays in. A custom vertex function may move it by as much as its own size.
pub fn reach(item: &Item, look: &Look) -> Aabb {
    if look.defs.contains(Defs::CUSTOM_VERTEX) { item.bounds.grown(item.bounds.size().length()) } else { item.bounds }
}

/// glTF asks that points and lines with no normals are not lit.
fn is_unlit(item: &Item, look: &Look) -> bool {
    look.defs.contains(Defs::UNLIT)
        || (item.geometry.topology != Topology::Triangles && !item.geometry.attributes.contains(Defs::NORMALS))
}

const SHOW: Defs = Defs::SHOW_ALBEDO.union(Defs::SHOW_BAKED).union(Defs::SHOW_NORMAL).union(Defs::SHOW_DEPTH);

fn phase(item: &Item, look: &Look, purpose: Defs) -> Option<Phase> {
    if purpose.contains(Defs::SHADOW) {
        return (item.casts_shadow && item.geometry.topology == Topology::Triangles).then_some(Phase::Solid);
    }
    Some(match look.defs {
        _ if purpose.intersects(SHOW) => Phase::Solid,
        defs if defs.intersects(Defs::BLEND | Defs::TRANSMISSION) => Phase::SeeThrough,
        _ if is_unlit(item, look) => Phase::Unlit,
        defs if defs.intersects(Defs::CLEARCOAT | Defs::SHEEN) || look.has_own_specular => Phase::Layered,
        _ => Phase::Solid,
    })
}

fn recipe(item: &Item, look: &Look, phase: Phase, purpose: Defs, layouts: &Layouts) -> Recipe {
    const OPTIONAL: Defs = Defs::TANGENTS.union(Defs::UVS).union(Defs::SECOND_UVS);
    let has = item.geometry.attributes;
    let mut defs = (look.defs - OPTIONAL) | (has & (look.defs | !OPTIONAL)) | Defs::PROBE_GRID.when(item.uses_probes);
    defs |= Defs::POINTS.when(item.geometry.topology == Topology::Points);
    let derives_tangents = look.defs.contains(Defs::TANGENTS) && !has.contains(Defs::TANGENTS);
    defs |= Defs::POSITIONS.when(derives_tangents || item.uses_probes || !has.contains(Defs::NORMALS));
    let solid = (defs - Defs::BLEND) | Defs::CUTOUT.when(defs.contains(Defs::BLEND));
    let [material, custom] = look.groups.each_ref().map(|group| group.as_ref().map(|(layout, _)| layout.clone()));
    // Baked light is on both sides of a surface, and light is blocked by both.
    let two_sided = look.double_sided || purpose.intersects(Defs::SHADOW | Defs::SHOW_BAKED);
    let recipe = Recipe {
        shader: shaders::MESH,
        entry: Some("moodroom_fragment"),
        defs,
        maps: look.maps,
        program: look.program.clone(),
        layouts: [Some(layouts.scene.clone()), material, custom],
        attributes: Some(has),
        primitive: wgpu::PrimitiveState {
            topology: match item.geometry.topology {
                Topology::Triangles | Topology::Points => wgpu::PrimitiveTopology::TriangleList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
            },
            front_face: if item.is_mirrored && !defs.contains(Defs::POINTS) {
                wgpu::FrontFace::Cw
            } else {
                wgpu::FrontFace::Ccw
            },
            cull_mode: (!two_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        target: None,
        depth: Some((wgpu::CompareFunction::GreaterEqual, !defs.contains(Defs::BLEND) || phase == Phase::Solid)),
    };
    if purpose.contains(Defs::SHADOW) {
        for_shadow(Recipe { defs: solid, ..recipe }, look, layouts)
    } else if purpose.intersects(SHOW) {
        Recipe { defs: solid | purpose | Defs::POSITIONS, target: Some((INSPECTED, None)), ..recipe }
    } else if phase == Phase::Solid {
        Recipe { defs: defs | Defs::GEOMETRY | (purpose & Defs::MIP_BIAS), target: Some((GBUFFER, None)), ..recipe }
    } else {
        let light =
            if is_unlit(item, look) { Defs::UNLIT | (purpose & Defs::MIP_BIAS) } else { purpose - Defs::OCCLUSION };
        let blend = defs.contains(Defs::BLEND).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        Recipe { defs: defs | light | Defs::FORWARD | Defs::POSITIONS, target: Some((LIGHT, blend)), ..recipe }
    }
}

/// Strips a recipe of all that an outline does not need, so that most meshes share one pipeline.
fn for_shadow(mut recipe: Recipe, look: &Look, layouts: &Layouts) -> Recipe {
    recipe.layouts[0] = Some(layouts.eye.clone());
    recipe.primitive = wgpu::PrimitiveState::default();
    if !look.shapes_shadow() {
        let layouts = [Some(layouts.eye.clone()), None, None];
        let attributes = Some(Defs::empty());
        return Recipe {
            entry: None,
            defs: Defs::SHADOW,
            maps: Maps::default(),
            program: None,
            layouts,
            attributes,
            ..recipe
        };
    }
    let mut kept = Defs::CUTOUT | Defs::TRANSMISSION | Defs::UVS | Defs::SECOND_UVS | Defs::COLORS;
    if recipe.program.is_some() || look.defs.contains(Defs::POSITIONS) {
        kept |= Defs::CUSTOM_VERTEX | Defs::CUSTOM_SURFACE | Defs::NORMALS | Defs::POSITIONS;
    }
    recipe.defs = (recipe.defs & kept) | Defs::SHADOW;
    recipe.entry = recipe.entry.filter(|_| recipe.defs.intersects(Defs::CUTOUT | Defs::TRANSMISSION));
    if recipe.program.is_none() && !recipe.defs.contains(Defs::TRANSMISSION) {
        recipe.maps[Slot::BaseColor as usize + 1..].fill(None);
    }
    recipe
}
