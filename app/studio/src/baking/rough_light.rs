//! The light at one point, path-traced in milliseconds. Indoors it stands in for the bake, since an unbaked scene has
//! the blue sky shining through its walls.

use glam::Vec3;
use moodroom_assets::{Alpha, BakedLight, LightMode, Picker, ProbeGrid, Ray, Scene, SkyMap, Slot, luminance};
use std::f32::consts::PI;

const PATHS: u32 = 2048;
const BOUNCES: usize = 5;
/// What a texture is taken to multiply by, as decoding it would take longer than all the rest. Wood, stone
/// and cloth are mostly warm.
const USUAL_TEXEL: Vec3 = Vec3::new(0.54, 0.47, 0.38);
/// The share of its tint that the probe keeps. The blue of one skylit spot would be wrong for all the rest.
const TINT: f32 = 0.5;
/// Metres by which a ray starts clear of its surface.
const LIFT: f32 = 2e-3;
/// No side gets less than this share of the mean. The probe lights the whole scene, and is true of one point.
const FLOOR: f32 = 0.4;

pub(crate) struct Glimpse {
    /// As in a [`ProbeGrid`].
    probe: [Vec3; 4],
    /// The share of directions in which the sky is seen.
    openness: f32,
}

impl Glimpse {
    /// Of the sun's bounces, the sky and glowing surfaces.
    pub fn from(eye: Vec3, scene: &Scene, picker: &Picker) -> Self {
        let (lighting, mut random) = (scene.lighting(), fastrand::Rng::with_seed(0));
        let mut any_direction = || SkyMap::direction([random.f32(), (1.0 - 2.0 * random.f32()).acos() / PI].into());
        let is_opaque =
            |id| scene.placed(id).is_some_and(|it| it.material.alpha != Alpha::Blend && it.material.transmission < 0.5);
        let cast = |origin, direction| picker.cast_where(Ray { origin, direction }, f32::INFINITY, is_opaque);
        let (mut probe, mut openness) = ([Vec3::ZERO; 4], 0.0);
        for _ in 0..PATHS {
            let first = any_direction();
            let (mut origin, mut direction, mut kept, mut light) = (eye, first, Vec3::ONE, Vec3::ZERO);
            for bounce in 0..BOUNCES {
                let Some((hit, placed)) =
                    cast(origin, direction).and_then(|hit| Some((hit, scene.placed(hit.object)?)))
                else {
                    light += kept * lighting.sky.radiance(direction);
                    openness += f32::from(bounce == 0) / PATHS as f32;
                    break;
                };
                let texel = |slot| if placed.material.textures.contains_key(&slot) { USUAL_TEXEL } else { Vec3::ONE };
                light += kept * placed.material.emissive * texel(Slot::Emissive);
                kept *= placed.material.base_color.truncate() * texel(Slot::BaseColor);
                (origin, direction) =
                    (hit.position + hit.normal * LIFT, (hit.normal + any_direction()).normalize_or(hit.normal));
                let sun =
                    lighting.sun.filter(|sun| sun.toward.dot(hit.normal) > 0.0 && cast(origin, sun.toward).is_none());
                light += sun.map_or(Vec3::ZERO, |sun| kept * sun.illuminance * sun.toward.dot(hit.normal) / PI);
            }
            // A matte surface keeps 2/3 of the linear band, whose coefficients are three times these means.
            let weights = [1.0, 2.0 * first.x, 2.0 * first.y, 2.0 * first.z];
            probe.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += light * weight / PATHS as f32);
        }
        Self { probe, openness }
    }

    /// Whether no light at all gets here.
    pub fn is_dark(&self) -> bool {
        self.probe[0] == Vec3::ZERO
    }

    /// `None` where an unbaked scene looks better: out of doors, and under lights that a bake would take over.
    pub fn light(&self, scene: &Scene) -> Option<BakedLight> {
        let [mean, x, y, z] = self.probe.map(|band| Vec3::splat(luminance(band)).lerp(band, TINT));
        let lighting = scene.lighting();
        let mut modes = lighting.lamps.iter().map(|lamp| lamp.light.mode).chain(lighting.sun.map(|sun| sun.mode));
        if self.openness > 0.3 || !mean.is_finite() || modes.any(|mode| mode == LightMode::Baked) {
            return None;
        }
        let steepest = (x * x + y * y + z * z).map(f32::sqrt).max(Vec3::splat(f32::MIN_POSITIVE));
        let tamed = ((1.0 - FLOOR) * mean / steepest).min(Vec3::ONE);
        let probes = vec![[mean, x * tamed, y * tamed, z * tamed]];
        let probes = Some(ProbeGrid { bounds: scene.bounds(), size: [1; 3], probes });
        Some(BakedLight { lighting: lighting.fingerprint(), probes, ..BakedLight::default() })
    }
}
