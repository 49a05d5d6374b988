//! Materials as bind groups, with the shader switches that each needs.

use super::{
    Phase,
    standard::{MaterialUniform, defs_of, is_plain},
    textures::{Content, Textures, Use},
};
use crate::{
    Gpu, Problem,
    bindings::{self, Bound, PICTURE, SAMPLER, SCENE_TEXTURES, UNIFORM},
    custom::{self, Program, Programs},
    defs::Defs,
    shaders::Maps,
};
use moodroom_assets::{Alpha, Change, ImageId, Material, MaterialId, Property, Sampler, Scene, Slot};
use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SecondaryMap;
use std::sync::Arc;
use wgpu::util::DeviceExt;

/// A material, ready to draw.
pub struct Look {
    /// What the material does, and the attributes that it can use.
    pub defs: Defs,
    pub maps: Maps,
    pub program: Option<Arc<Program>>,
    pub double_sided: bool,
    pub keeps_shadow: bool,
    /// Its highlights are tinted or dimmed in a way that the G-buffer cannot hold.
    pub has_own_specular: bool,
    /// Group 1, and for a custom material group 2.
    pub groups: [Option<(wgpu::BindGroupLayout, wgpu::BindGroup)>; 2],
    /// Its brightest channel, in nits.
    pub glow: f32,
    uses: Vec<Use>,
    problems: Vec<Problem>,
}

pub struct Materials {
    looks: SecondaryMap<MaterialId, Look>,
    pub textures: Textures,
    pub programs: Programs,
    /// By their binding numbers and types.
    layouts: FxHashMap<Vec<(u32, wgpu::BindingType)>, wgpu::BindGroupLayout>,
    /// Images that the host has lent a texture for, or taken one back from, since the last update.
    pub relent: Vec<ImageId>,
    /// The brightest emission of any material, in nits.
    pub brightest_glow: f32,
    /// Whether any material has had a custom vertex function.
    pub has_moved_vertices: bool,
    custom: FxHashSet<MaterialId>,
    /// Those that go into the G-buffer, and that a slim one cannot hold.
    elaborate: FxHashSet<MaterialId>,
}

impl Materials {
    pub fn new(gpu: &Gpu, anisotropy: u16) -> Self {
        Self {
            looks: SecondaryMap::new(),
            textures: Textures::new(gpu, anisotropy),
            programs: Programs::default(),
            layouts: FxHashMap::default(),
            relent: Vec::new(),
            brightest_glow: 0.0,
            has_moved_vertices: false,
            custom: FxHashSet::default(),
            elaborate: FxHashSet::default(),
        }
    }

    pub fn get(&self, id: MaterialId) -> Option<&Look> {
        self.looks.get(id)
    }

    /// Those with a custom shader.
    pub fn custom(&self) -> impl Iterator<Item = (MaterialId, &Look)> {
        self.custom.iter().filter_map(|&id| Some((id, self.looks.get(id)?)))
    }

    pub fn are_plain(&self) -> bool {
        self.elaborate.is_empty()
    }

    pub fn clear(&mut self) {
        self.elaborate.clear();
        self.custom.clear();
        self.brightest_glow = 0.0;
        self.looks.clear();
        self.textures.clear();
    }

    pub fn problems(&self) -> impl Iterator<Item = Problem> {
        self.looks.values().flat_map(|look| look.problems.iter().cloned())
    }

    /// Returns the materials whose shadows may have changed.
    pub fn follow(&mut self, gpu: &Gpu, scene: &Scene, changes: &[Change]) -> Vec<MaterialId> {
        let stale = self.stale(scene, changes);
        if stale.is_empty() {
            return stale;
        }
        let sources: Vec<_> =
            stale.iter().map(|&id| scene.material(id).map(|material| self.source(gpu, material))).collect();
        let uses = sources.iter().flatten().flat_map(|source| source.uses());
        self.textures.prepare(gpu, scene, uses.collect());

        let (mut reshaded, mut dropped_images, mut dimmed) = (Vec::new(), false, false);
        for (id, source) in stale.into_iter().zip(sources) {
            let old = self.looks.remove(id);
            self.elaborate.remove(&id);
            let is_elaborate = source.as_ref().is_some_and(|source| !is_plain(source.material));
            let new = source.map(|source| self.look(gpu, source));
            if [&old, &new].iter().any(|look| look.as_ref().is_none_or(Look::shapes_shadow)) {
                reshaded.push(id);
            }
            let [was, is] = [&old, &new].map(|look| look.as_ref().map_or(0.0, |look| look.glow));
            dimmed |= was == self.brightest_glow && is < was;
            dropped_images |= old.is_some_and(|old| new.as_ref().is_none_or(|new| new.uses != old.uses));
            self.custom.remove(&id);
            if let Some(new) = new {
                self.elaborate.extend((is_elaborate && new.phase() == Phase::Solid).then_some(id));
                self.custom.extend(new.program.as_ref().map(|_| id));
                self.has_moved_vertices |= new.defs.contains(Defs::CUSTOM_VERTEX);
                self.brightest_glow = self.brightest_glow.max(new.glow);
                self.looks.insert(id, new);
            }
        }
        if dimmed {
            self.brightest_glow = self.looks.values().map(|look| look.glow).fold(0.0, f32::max);
        }
        if dropped_images {
            self.textures.keep_only(&self.looks.values().flat_map(|look| look.uses.iter().copied()).collect());
        }
        reshaded
    }

    /// The materials that changed, or whose images or shader did.
    fn stale(&mut self, scene: &Scene, changes: &[Change]) -> Vec<MaterialId> {
        let mut images: FxHashSet<_> = self.relent.drain(..).collect();
        let mut stale = Vec::new();
        for change in changes {
            match *change {
                Change::Image(image) => _ = images.insert(image),
                Change::Material(material) => stale.push(material),
                _ => {}
            }
        }
        images.iter().for_each(|&image| self.textures.forget(image));
        let reloaded = self.programs.take_reloaded();
        if !images.is_empty() || !reloaded.is_empty() {
            let is_stale = |(id, look): &(MaterialId, &Look)| {
                look.uses.iter().any(|used| images.contains(&used.image))
                    || scene
                        .material(*id)
                        .and_then(|material| material.shader.as_ref())
                        .is_some_and(|shader| reloaded.contains(shader))
            };
            stale.extend(self.looks.iter().filter(is_stale).map(|(id, _)| id));
            stale.sort_unstable();
            stale.dedup();
        }
        stale
    }

    fn source<'a>(&mut self, gpu: &Gpu, material: &'a Material) -> Source<'a> {
        let (program, problem) = match material.shader.as_ref().map(|shader| self.programs.get(shader)) {
            Some(Ok(program)) => (Some(program), None),
            Some(Err(problem)) => (Some(custom::fallback()), Some(problem)),
            None => (None, None),
        };
        let limits = gpu.device.limits();
        // The scene has three samplers, and a custom material one.
        let room = (limits.max_sampled_textures_per_shader_stage - SCENE_TEXTURES)
            .min(limits.max_samplers_per_shader_stage - 4);
        let custom_textures = program.as_ref().map_or(0, |program| program.textures().count());
        Source { material, program, problem, slots: (room as usize).saturating_sub(custom_textures) }
    }

    fn look(&mut self, gpu: &Gpu, source: Source) -> Look {
        let material = source.material;
        let (mut maps, mut is_metallic_red) = (Maps::default(), false);
        let mut held = vec![(0, UNIFORM, uniform(gpu, bytemuck::bytes_of(&MaterialUniform::from(material))))];
        for (slot, used) in source.slot_uses() {
            let (texture, index) = (&material.textures[&slot], slot as u32);
            let Some(view) = self.textures.get(&used) else { continue };
            is_metallic_red |= slot == Slot::MetallicRoughness && view.texture().format().components() == 2;
            maps[slot as usize] = Some(texture.mapping);
            held.push((1 + 2 * index, PICTURE, view.into()));
            held.push((2 + 2 * index, SAMPLER, self.textures.sampler(gpu, texture.sampler).into()));
        }
        let mut problems = Vec::from_iter(source.problem.clone());
        let custom_group = source.program.as_ref().map(|program| {
            if problems.is_empty() {
                problems.extend(program.misfits(material));
            }
            let properties = program.uniform(material).map(|(binding, bytes)| (binding, UNIFORM, uniform(gpu, &bytes)));
            let sampler = (custom::SAMPLER_BINDING, SAMPLER, self.textures.sampler(gpu, Sampler::default()).into());
            let textures = source.custom_uses().map(|(binding, used)| {
                (
                    binding,
                    PICTURE,
                    used.and_then(|used| self.textures.get(&used)).unwrap_or(&self.textures.white).into(),
                )
            });
            let held: Vec<_> = properties.into_iter().chain([sampler]).chain(textures).collect();
            self.group(gpu, &held)
        });
        let has_map = |slot: Slot| maps[slot as usize].is_some();
        Look {
            defs: defs_of(material, &maps)
                | Defs::METALLIC_IN_RED.when(is_metallic_red)
                | Defs::ISOTROPIC.when(self.textures.anisotropy == 1)
                | source.program.as_ref().map_or(Defs::empty(), |program| program.defs),
            maps,
            double_sided: material.double_sided,
            keeps_shadow: material.keeps_shadow,
            has_own_specular: material.specular_color.min_element() != material.specular_color.max_element()
                || (material.specular > 0.0 && material.specular < 1.0)
                || has_map(Slot::Specular)
                || has_map(Slot::SpecularColor),
            groups: [Some(self.group(gpu, &held)), custom_group],
            glow: material.emissive.max_element(),
            uses: source.uses().collect(),
            program: source.program,
            problems,
        }
    }

    fn group(
        &mut self,
        gpu: &Gpu,
        held: &[(u32, wgpu::BindingType, Bound)],
    ) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
        let types = held.iter().map(|&(binding, ty, _)| (binding, ty)).collect();
        let make = |types: &Vec<_>| {
            bindings::layout(gpu, "material", wgpu::ShaderStages::VERTEX_FRAGMENT, types.iter().copied())
        };
        let layout = self.layouts.entry(types).or_insert_with_key(make);
        (layout.clone(), bindings::group(gpu, layout, held.iter().map(|(binding, _, bound)| (*binding, bound))))
    }
}

impl Look {
    /// Whether the material, and not the mesh alone, gives its shadow its outline.
    pub fn shapes_shadow(&self) -> bool {
        self.defs.intersects(Defs::CUTOUT | Defs::BLEND | Defs::TRANSMISSION | Defs::CUSTOM_VERTEX)
    }
}

/// A material with its custom shader looked up.
struct Source<'a> {
    material: &'a Material,
    program: Option<Arc<Program>>,
    problem: Option<Problem>,
    /// How many of its textures the device has room for.
    slots: usize,
}

impl Source<'_> {
    fn slot_uses(&self) -> impl Iterator<Item = (Slot, Use)> {
        self.material.textures.iter().take(self.slots).map(|(&slot, texture)| {
            let cutoff = match self.material.alpha {
                Alpha::Mask(cutoff) if slot == Slot::BaseColor => {
                    Some((cutoff / self.material.base_color.w * 255.0).ceil() as u8)
                }
                _ => None,
            };
            let holds_occlusion =
                self.material.textures.get(&Slot::Occlusion).is_some_and(|it| it.image == texture.image);
            let content = match slot {
                Slot::Normal | Slot::ClearcoatNormal => Content::Normals,
                Slot::MetallicRoughness if !holds_occlusion => Content::MetallicRoughness,
                _ => Content::whole(slot.is_srgb()),
            };
            (slot, Use { image: texture.image, content, cutoff: cutoff.filter(|&cutoff| cutoff > 0) })
        })
    }

    fn custom_uses(&self) -> impl Iterator<Item = (u32, Option<Use>)> {
        self.program.iter().flat_map(|program| program.textures()).map(|(binding, name, srgb)| {
            let image =
                if let Some(&Property::Image(image)) = self.material.properties.get(name) { Some(image) } else { None };
            (binding, image.map(|image| Use { image, content: Content::whole(srgb), cutoff: None }))
        })
    }

    fn uses(&self) -> impl Iterator<Item = Use> {
        self.slot_uses().map(|(_, used)| used).chain(self.custom_uses().filter_map(|(_, used)| used))
    }
}

fn uniform(gpu: &Gpu, contents: &[u8]) -> Bound {
    let descriptor =
        wgpu::util::BufferInitDescriptor { label: Some("material"), contents, usage: wgpu::BufferUsages::UNIFORM };
    Bound::Buffer(gpu.device.create_buffer_init(&descriptor))
}
