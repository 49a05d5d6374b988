//! Lamps' shadow maps: one for a narrow spot, and a cube of six for any other.

use super::shadow_map::ShadowMaps;
use crate::{Gpu, gpu::DEPTH};
use glam::{DMat3, DMat4, DVec3, DVec4};
use moodroom_assets::{Aabb, Lamp, LightKind, luminance};

/// The brightest lamps share these; the rest cast no shadows.
const MOST_MAPS: usize = 96;
/// A wider cone, in radians from its axis, would spread one map too thin.
const WIDEST_SPOT: f32 = 1.05;

#[derive(Clone, Copy)]
pub struct Slot {
    pub first_layer: usize,
    pub is_cube: bool,
    /// Half a map's width, one metre ahead.
    pub slope: f32,
    /// In metres.
    pub near: f32,
}

pub struct LampShadows {
    pub maps: ShadowMaps,
    /// The lamps that have maps, in the scene's order.
    pub slots: Vec<(usize, Slot)>,
    by_brightness: Vec<usize>,
}

impl LampShadows {
    pub fn new(gpu: &Gpu) -> Self {
        Self { maps: ShadowMaps::new(gpu, 1, 0, DEPTH), slots: Vec::new(), by_brightness: Vec::new() }
    }

    pub fn of(&self, lamp: usize) -> Option<Slot> {
        self.slots.binary_search_by_key(&lamp, |&(lamp, _)| lamp).ok().map(|index| self.slots[index].1)
    }

    pub fn fit(&mut self, gpu: &Gpu, size: u32, lamps: &[Lamp], scene: Aabb) {
        let near = (scene.size().length() / 1024.0).clamp(1e-6, 0.02).log2().floor().exp2();
        // Room at the edges for the filter's taps.
        let margin = 1.0 + 10.0 / size as f32;
        let brightness = |&index: &usize| luminance(lamps[index].light.color) * lamps[index].light.intensity;
        self.by_brightness.clear();
        let casts =
            |&index: &usize| lamps[index].light.casts_shadow && lamps[index].light.kind != LightKind::Directional;
        self.by_brightness.extend((0..lamps.len()).filter(casts));
        self.by_brightness.sort_unstable_by(|a, b| brightness(b).total_cmp(&brightness(a)).then(a.cmp(b)));

        self.slots.clear();
        let mut count = 0;
        for &index in &self.by_brightness {
            let slot = match lamps[index].light.kind {
                LightKind::Spot { outer, .. } if outer < WIDEST_SPOT => {
                    Slot { first_layer: 0, is_cube: false, slope: outer.max(0.01).tan() * margin, near }
                }
                _ => Slot { first_layer: 0, is_cube: true, slope: margin, near },
            };
            if count + slot.map_count() <= MOST_MAPS {
                self.slots.push((index, slot));
                count += slot.map_count();
            }
        }
        // Laid out in the scene's order, so that a flickering lamp does not move the others' maps.
        self.slots.sort_unstable_by_key(|&(lamp, _)| lamp);
        self.maps.resize(gpu, size, count, DEPTH);
        let mut next_layer = 0;
        for (lamp, slot) in &mut self.slots {
            slot.first_layer = next_layer;
            next_layer += slot.map_count();
            for (face, map) in self.maps.maps[slot.first_layer..next_layer].iter_mut().enumerate() {
                map.aim(slot.clip_from_world(&lamps[*lamp], face), lamps[*lamp].light.range);
            }
        }
    }
}

impl Slot {
    pub fn map_count(&self) -> usize {
        if self.is_cube { 6 } else { 1 }
    }

    /// The faces look down +z, −z, +y, −y, +x and −x of a space whose z is the lamp's direction.
    fn clip_from_world(&self, lamp: &Lamp, face: usize) -> DMat4 {
        let (u, ahead) = (lamp.world_from_light.matrix3.x_axis.as_dvec3(), DVec3::from(lamp.direction()));
        let mut axes = [u, ahead.cross(u), ahead].map(|axis| if face.is_multiple_of(2) { axis } else { -axis });
        axes.rotate_right(face / 2);
        let face_from_world = DMat4::from_mat3(DMat3::from_cols(axes[0], axes[1], axes[2]).transpose());
        let scale = 1.0 / f64::from(self.slope);
        let clip_from_face =
            DMat4::from_cols(DVec4::X * scale, DVec4::NEG_Y * scale, DVec4::W, DVec4::Z * f64::from(self.near));
        clip_from_face * face_from_world * DMat4::from_translation(-DVec3::from(lamp.position()))
    }
}
