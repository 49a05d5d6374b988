//! When an item is drawn, and with which pipeline.

use crate::{
    bindings::Layouts,
    defs::Defs,
    gpu::{DEPTH, LIGHT},
    pipelines::Recipe,
    shaders::{self, Maps},
    stage::{Item, Look, Phase},
};
use moodroom_assets::{Slot, Topology};

pub const INSPECTED: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;

pub fn gbuffer_format(light: Defs) -> wgpu::TextureFormat {
    if light.contains(Defs::SLIM) { wgpu::TextureFormat::Rg32Uint } else { wgpu::TextureFormat::Rgba32Uint }
}

fn is_unlit(item: &Item, look: &Look) -> bool {
    look.defs.contains(Defs::UNLIT) || !item.can_be_lit()
}

const SHOW: Defs = Defs::SHOW_ALBEDO.union(Defs::SHOW_BAKED).union(Defs::SHOW_NORMAL).union(Defs::SHOW_DEPTH);

pub fn phase(item: &Item, look: &Look, purpose: Defs) -> Option<Phase> {
    if purpose.contains(Defs::SHADOW) {
        return item.casts_shadow.then_some(Phase::Solid);
    }
    Some(match look.phase() {
        _ if purpose.intersects(SHOW) => Phase::Solid,
        Phase::Solid | Phase::Layered if !item.can_be_lit() => Phase::Unlit,
        phase => phase,
    })
}

pub fn recipe(item: &Item, look: &Look, phase: Phase, purpose: Defs, layouts: &Layouts) -> Recipe {
    const OPTIONAL: Defs = Defs::TANGENTS.union(Defs::UVS).union(Defs::SECOND_UVS);
    let has = item.geometry.attributes;
    let mut defs = (look.defs - OPTIONAL) | (has & (look.defs | !OPTIONAL)) | Defs::PROBE_GRID.when(item.uses_probes);
    defs |= Defs::POINTS.when(item.geometry.topology == Topology::Points);
    let derives_tangents = look.defs.contains(Defs::TANGENTS) && !has.contains(Defs::TANGENTS);
    defs |= Defs::POSITIONS.when(derives_tangents || item.uses_probes || !has.contains(Defs::NORMALS));
    defs |= (Defs::RELIEF | Defs::POSITIONS | Defs::BUMPY).when(item.has_relief && has.contains(Defs::PAINT));
    defs |= layouts.defs;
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
        depth_format: DEPTH,
        depth: Some((wgpu::CompareFunction::GreaterEqual, !defs.contains(Defs::BLEND) || phase == Phase::Solid)),
    };
    if purpose.contains(Defs::SHADOW) {
        for_shadow(Recipe { defs: solid, ..recipe }, look, layouts)
    } else if purpose.intersects(SHOW) {
        Recipe { defs: solid | purpose | Defs::POSITIONS, target: Some((INSPECTED, None)), ..recipe }
    } else if phase == Phase::Solid {
        let defs = defs | Defs::GEOMETRY | (purpose & (Defs::MIP_BIAS | Defs::SLIM));
        Recipe { defs, target: Some((gbuffer_format(purpose), None)), ..recipe }
    } else {
        let light = if is_unlit(item, look) {
            Defs::UNLIT | (purpose & Defs::MIP_BIAS)
        } else {
            purpose - Defs::OCCLUSION - Defs::SLIM
        };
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
    if recipe.program.is_some() || recipe.defs.contains(Defs::TRANSMISSION) {
        kept |= Defs::METALLIC_IN_RED;
    } else {
        recipe.maps[Slot::BaseColor as usize + 1..].fill(None);
    }
    recipe.defs = (recipe.defs & kept) | Defs::SHADOW;
    recipe.entry = recipe.entry.filter(|_| recipe.defs.intersects(Defs::CUTOUT | Defs::TRANSMISSION));
    recipe
}
