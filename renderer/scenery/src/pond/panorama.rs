//! What stands around a pond, as it is seen from the middle of the water.

use super::byte;
use glam::{Vec2, Vec3};
use moodroom_assets::{BaseColor, Hit, Image, Lamp, LightKind, Picker, Ray, Scene, srgb8_from_linear};
use rayon::prelude::*;
use std::f32::consts::PI;

const SIDE: u32 = 160;
/// The metres that a full byte stands for, as in `water.wgsl`.
const FARTHEST: f32 = 100.0;
/// Under a roof, the lux that bounce onto everything within twice a lamp's range, for each of its candelas.
const BOUNCE: f32 = 0.035;
/// Metres off a surface from which its roof is looked for, past any sill or cornice.
const OFF_SURFACE: f32 = 0.3;

/// The upper half of all directions, in stereographic projection.
pub struct Panorama {
    /// The colour of what is there, and its distance as alpha, which is full for the sky.
    pub banks: Image,
    /// What it gives off by lamplight and by its own glow: the fourth root of that, as a share of the `brightest` nits.
    pub glows: Image,
    pub brightest: f32,
}

struct Sight {
    bank: [u8; 4],
    glow: Vec3,
    is_indoors: bool,
}

impl Panorama {
    pub fn of(scene: &Scene, origin: Vec3) -> Self {
        let scene = &with_ornaments_as_shapes(scene);
        let (picker, lamps) = (Picker::new(scene), scene.lighting().lamps);
        let seen = |hit: Hit| {
            let placed = scene.placed(hit.object)?;
            let color = BaseColor::of(scene, placed.material).at(placed.mesh, hit.triangle as usize, hit.barycentrics);
            // What faces up gets more of the light, wherever the sun is.
            let [red, green, blue] = (color.truncate() * (0.7 + 0.3 * hit.normal.y)).to_array().map(srgb8_from_linear);
            let (lux, is_indoors) = lamplight(&picker, &lamps, &hit);
            let bank = [red, green, blue, byte(hit.distance / FARTHEST).min(u8::MAX - 1)];
            Some(Sight { bank, glow: placed.material.emissive + color.truncate() * lux / PI, is_indoors })
        };
        let texel = |index: u32| {
            let at = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32);
            let at = (at + 0.5) / SIDE as f32 * 2.0 - 1.0;
            let direction = Vec3::new(2.0 * at.x, (1.0 - at.length_squared()).max(0.0), 2.0 * at.y).normalize();
            // The corners are never read.
            let hit = (at.length() < 1.02).then(|| picker.cast(Ray { origin, direction }, FARTHEST)).flatten();
            hit.and_then(seen).unwrap_or(Sight { bank: [0, 0, 0, u8::MAX], glow: Vec3::ZERO, is_indoors: false })
        };
        let texels: Vec<_> = (0..SIDE * SIDE).into_par_iter().map(texel).collect();
        let brightest = texels.iter().map(|it| it.glow.max_element()).fold(f32::MIN_POSITIVE, f32::max);
        let root = |glow: Vec3| (glow / brightest).extend(1.0).to_array().map(|share| byte(share.sqrt()));
        Self {
            banks: Image::from_fn([SIDE; 2], |x, y| bank_at(&texels, x, y)),
            glows: Image::from_fn([SIDE; 2], |x, y| root(texels[(y * SIDE + x) as usize].glow)),
            brightest,
        }
    }
}

/// A lit room is put as near as the lintel over its window. From elsewhere on the water other parts of it are seen,
/// which the panorama lacks, but they are seen in that same window.
fn bank_at(texels: &[Sight], x: u32, y: u32) -> [u8; 4] {
    let (at, zenith) = (Vec2::new(x as f32, y as f32) + 0.5, Vec2::splat(SIDE as f32 / 2.0));
    let sight = |at: Vec2| &texels[(at.y as u32 * SIDE + at.x as u32) as usize];
    let mut upward = (0..SIDE / 2).map(|step| sight(at.move_towards(zenith, step as f32)));
    let [red, green, blue, own] = sight(at).bank;
    [red, green, blue, upward.find(|it| !it.is_indoors).map_or(own, |lintel| lintel.bank[3].min(own))]
}

/// Trees and reeds are mirrored, though they cannot be picked. Grass, rain and labels cast no shadow, and are not.
fn with_ornaments_as_shapes(scene: &Scene) -> Scene {
    let mut solid = scene.clone();
    for (id, object) in scene.objects() {
        if object.as_shape().is_some_and(|shape| shape.ornament.is_some() && shape.casts_shadow) {
            solid.edit(id, |object| object.as_shape_mut().into_iter().for_each(|shape| shape.ornament = None));
        }
    }
    solid
}

/// In lux, and whether that is in a lit room. A lamp's direct light is exact, and what a room adds is a guess.
fn lamplight(picker: &Picker, lamps: &[Lamp], hit: &Hit) -> (Vec3, bool) {
    let (mut direct, mut bounced) = (Vec3::ZERO, Vec3::ZERO);
    for lamp @ Lamp { light, .. } in lamps {
        let (toward, metres) = (lamp.position() - hit.position).normalize_and_length();
        let ahead = -toward.dot(lamp.direction());
        let (beam, size) = match light.kind {
            LightKind::Point => (1.0, 1.0),
            LightKind::Spot { inner, outer } => {
                (((ahead - outer.cos()) / (inner.cos() - outer.cos()).max(1e-3)).clamp(0.0, 1.0).powi(2), 1.0)
            }
            LightKind::Rectangle { size } => (ahead.max(0.0), size.element_product()),
            LightKind::Directional => continue,
        };
        let candelas = light.color * light.intensity * size;
        let within_range = (1.0 - (metres / light.range).powi(4)).max(0.0).powi(2);
        let share = beam * within_range * toward.dot(hit.normal).max(0.0) / (metres * metres).max(0.01);
        if share > 0.0 && !(light.casts_shadow && picker.is_occluded(hit.position + 0.01 * hit.normal, lamp.position()))
        {
            direct += candelas * share;
        }
        bounced += candelas * BOUNCE * f32::from(metres < 2.0 * light.range);
    }
    let up = Ray { origin: hit.position + OFF_SURFACE * hit.normal, direction: Vec3::Y };
    let is_indoors = || hit.normal.y < -0.9 || picker.cast(up, FARTHEST).is_some_and(|roof| roof.normal.y < -0.99);
    if bounced != Vec3::ZERO && is_indoors() { (direct + bounced, true) } else { (direct, false) }
}
