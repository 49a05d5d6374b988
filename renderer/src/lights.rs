//! The scene's light, put as one view's shaders need it. `shading/scene.wgsl` describes each field.

pub mod albedo_table;
pub mod cascades;
mod clusters;
pub mod lamp_shadows;
pub mod shadow_map;

use crate::{Gpu, OpenAir, Settings, defs::Defs, passes::shadows::Shadows, stage::Stage};
use bytemuck::{Pod, Zeroable};
use cascades::CascadesUniform;
use clusters::Clusters;
use glam::{Mat4, Vec2, Vec3};
use moodroom_assets::{Lamp, LightKind, Sky, luminance};
use std::f32::consts::PI;
use wgpu::BufferUsages;

/// A reflection probe fades out over this share of its box's shortest side.
const PROBE_FADE: f32 = 0.1;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct EnvironmentUniform {
    pub box_min: Vec3,
    pub scale: f32,
    pub box_max: Vec3,
    pub sharpest_mip: f32,
    pub centre: Vec3,
    pub fade: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightsUniform {
    pub toward_sun: Vec3,
    pub lightmap_scale: f32,
    pub sun_illuminance: Vec3,
    pub panorama_scale: f32,
    pub uniform_sky: Vec3,
    pub roughest_mip: f32,
    pub fog_color: Vec3,
    pub padding: f32,
    pub grid_scale: Vec3,
    pub fog_falloff: f32,
    pub grid_offset: Vec3,
    pub environment_count: u32,
    pub slicing: Vec2,
    pub lamp_words: u32,
    pub sun_diffuse_share: f32,
    pub open_air: OpenAir,
    pub cascades: CascadesUniform,
    pub environments: [EnvironmentUniform; 9],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LampUniform {
    pub position: Vec3,
    pub inverse_range_squared: f32,
    pub intensity: Vec3,
    pub kind: u32,
    pub direction: Vec3,
    pub shadow_layer: i32,
    pub axis_u: Vec3,
    pub shadow_slope: f32,
    pub shape: Vec2,
    pub shadow_near: f32,
    pub diffuse_share: f32,
}

/// Where an eye looks from, and how its light is scaled.
pub struct Outlook {
    pub clip_from_relative: Mat4,
    pub origin: Vec3,
    pub forward: Vec3,
    pub pre_exposure: f32,
}

/// One film's buffers.
pub struct Lights {
    pub uniform: wgpu::Buffer,
    pub lamps: wgpu::Buffer,
    pub masks: wgpu::Buffer,
    clusters: Clusters,
    visible: Vec<LampUniform>,
}

impl Lights {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            uniform: gpu.buffer("lights", size_of::<LightsUniform>(), BufferUsages::UNIFORM),
            lamps: gpu.buffer("lamps", size_of::<LampUniform>(), BufferUsages::STORAGE),
            masks: gpu.buffer("lamp masks", 16, BufferUsages::STORAGE),
            clusters: Clusters::default(),
            visible: Vec::new(),
        }
    }

    pub fn write(&mut self, gpu: &Gpu, stage: &Stage, shadows: &Shadows, settings: &Settings, outlooks: &[Outlook]) {
        let outlook @ &Outlook { origin, pre_exposure, .. } = &outlooks[0];
        self.clusters.sort(&stage.lighting.lamps, outlooks);
        let lamp = |&index: &usize| lamp_uniform(stage, &stage.lighting.lamps[index], shadows.lamps.of(index), outlook);
        self.visible.clear();
        self.visible.extend(self.clusters.visible.iter().map(lamp));
        gpu.refill(&mut self.lamps, &self.visible);
        gpu.refill(&mut self.masks, &self.clusters.masks);

        let environment = &stage.environment;
        let (uniform_sky, map_scale) = match stage.lighting.sky {
            Sky::Uniform(radiance) => (radiance, 0.0),
            Sky::Map(_, scale) => (Vec3::ZERO, scale),
        };
        let mut lights = LightsUniform {
            lightmap_scale: stage.baked.scale * pre_exposure,
            panorama_scale: environment.panorama_scale * map_scale * pre_exposure,
            uniform_sky: uniform_sky * pre_exposure,
            roughest_mip: (environment.cubes.texture().mip_level_count() - 1) as f32,
            environment_count: environment.contents.len() as u32,
            slicing: self.clusters.slicing,
            lamp_words: self.visible.len().div_ceil(32) as u32,
            open_air: settings.open_air.unwrap_or_default().times(pre_exposure),
            cascades: shadows.sun.uniform(origin),
            ..Zeroable::zeroed()
        };
        if let Some(sun) = stage.lighting.sun {
            lights.sun_diffuse_share = stage.diffuse_share(sun.mode);
            (lights.toward_sun, lights.sun_illuminance) =
                (sun.toward.normalize_or(Vec3::Y), sun.illuminance * pre_exposure);
        }
        if let Some(fog) = settings.fog {
            (lights.fog_color, lights.fog_falloff) = (fog.color * pre_exposure, fog.falloff);
        }
        if let Some(grid) = stage.baked.light.as_ref().and_then(|baked| baked.probes.as_ref()) {
            lights.grid_scale = 1.0 / grid.bounds.size().max(Vec3::splat(1e-9));
            lights.grid_offset = (origin - grid.bounds.min) * lights.grid_scale;
        }
        for (slot, cube) in lights.environments.iter_mut().zip(&environment.contents) {
            (slot.scale, slot.sharpest_mip) = (cube.scale * pre_exposure, cube.sharpest_mip as f32);
        }
        lights.environments[0].scale *= map_scale;
        for (slot, probe) in lights.environments[1..].iter_mut().zip(&environment.probes) {
            // A room's walls lie on its box, and must count as inside it.
            let bounds = probe.bounds.grown(probe.bounds.size().length() * 0.002);
            (slot.box_min, slot.box_max, slot.centre) =
                (bounds.min - origin, bounds.max - origin, probe.position - origin);
            slot.fade = PROBE_FADE * bounds.size().min_element();
        }
        gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&lights));
    }
}

fn lamp_uniform(stage: &Stage, lamp: &Lamp, shadow: Option<lamp_shadows::Slot>, outlook: &Outlook) -> LampUniform {
    let all_round = Vec2::new(0.0, 1.0);
    let (kind, shape) = match lamp.light.kind {
        LightKind::Point => (0, all_round),
        LightKind::Spot { inner, outer } => (0, Vec2::new(1.0, -outer.cos()) / (inner.cos() - outer.cos()).max(1e-3)),
        LightKind::Directional => (1, all_round),
        LightKind::Rectangle { size } => (2, size / 2.0),
    };
    LampUniform {
        position: lamp.position() - outlook.origin,
        inverse_range_squared: lamp.light.range.powi(-2),
        intensity: lamp.light.color * lamp.light.intensity * outlook.pre_exposure,
        kind,
        direction: lamp.direction(),
        shadow_layer: shadow.map_or(-1, |slot| slot.first_layer as i32),
        axis_u: lamp.world_from_light.matrix3.x_axis.into(),
        shadow_slope: shadow.map_or(1.0, |slot| if slot.is_cube { -slot.slope } else { slot.slope }),
        shape,
        shadow_near: shadow.map_or(1.0, |slot| slot.near),
        diffuse_share: stage.diffuse_share(lamp.light.mode),
    }
}

/// The shader switches for the light that a scene has.
pub fn defs(stage: &Stage, settings: &Settings) -> Defs {
    let of_lamp = |Lamp { light, .. }: &Lamp| {
        Defs::LAMPS
            | Defs::AIMED_LAMPS.when(matches!(light.kind, LightKind::Spot { .. } | LightKind::Directional))
            | Defs::AREA_LAMPS.when(matches!(light.kind, LightKind::Rectangle { .. }))
            | Defs::LAMP_SHADOWS.when(light.casts_shadow && light.kind != LightKind::Directional)
    };
    let (lighting, is_baked) = (&stage.lighting, stage.baked.light.is_some());
    let has_ambient_light = lighting.sky != Sky::Uniform(Vec3::ZERO) || stage.environment.has_cubes();
    lighting.lamps.iter().map(of_lamp).collect::<Defs>()
        | lighting.sun.map_or(Defs::empty(), |sun| Defs::SUN | Defs::SUN_SHADOWS.when(sun.casts_shadow))
        | Defs::CUBES.when(stage.environment.has_cubes())
        | Defs::PROBES.when(!stage.environment.probes.is_empty())
        | Defs::BAKED.when(is_baked)
        | Defs::SLIM.when(!is_baked && stage.materials.are_plain())
        | Defs::FOG.when(settings.fog.is_some())
        | Defs::OPEN_AIR.when(settings.open_air.is_some())
        | Defs::OCCLUSION.when(settings.ambient_occlusion && has_ambient_light && !is_baked)
}

/// A power of two that brings a white surface in the scene's main light to about a quarter. That leaves half floats
/// 18 stops for highlights, and 12 for shade before they lose precision.
pub fn pre_exposure(stage: &Stage) -> f32 {
    let lighting = &stage.lighting;
    let sky = match lighting.sky {
        Sky::Uniform(radiance) => luminance(radiance),
        Sky::Map(_, scale) => stage.environment.mean * scale,
    };
    let extent = if stage.items.bounds.is_empty() { 1.0 } else { stage.items.bounds.size().length() };
    let lux = |Lamp { light, .. }: &Lamp| {
        let distance = (extent / 4.0).min(light.range / 2.0).max(1e-3);
        let spread = match light.kind {
            LightKind::Directional => 1.0,
            LightKind::Rectangle { size } => size.x * size.y / (distance * distance),
            _ => 1.0 / (distance * distance),
        };
        luminance(light.color) * light.intensity * spread
    };
    let sun = lighting.sun.map_or(0.0, |sun| luminance(sun.illuminance));
    let white = sky + lighting.lamps.iter().map(lux).fold(sun, f32::max) / PI + stage.materials.brightest_glow / 1024.0;
    if white.is_normal() { (0.25 / white.abs()).log2().round().clamp(-60.0, 60.0).exp2() } else { 1.0 }
}
