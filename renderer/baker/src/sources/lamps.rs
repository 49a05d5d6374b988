//! The sun and the lamps.

use super::Arrival;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3A};
use moodroom_assets::{Lamp, Light, LightKind, Lighting};
use std::f32::consts::PI;

/// Nothing is nearer to a lamp than this, in metres, which keeps its light finite.
const NEAREST: f32 = 0.01;

/// Every lamp, with the sun as one of them, measured from `centre`.
pub fn all_lamps(lighting: &Lighting, centre: Vec3A) -> impl Iterator<Item = Lamp> {
    let sun = lighting.sun.map(|sun| Lamp {
        light: Light { color: sun.illuminance, mode: sun.mode, ..Light::new(LightKind::Directional, 1.0) },
        world_from_light: Affine3A::from_quat(Quat::from_rotation_arc(Vec3::Z, sun.toward.normalize_or(Vec3::Y))),
    });
    let shines = |lamp: &Lamp| (lamp.light.color * lamp.light.intensity).is_finite() && lamp.light.intensity > 0.0;
    sun.into_iter().chain(lighting.lamps.iter().copied()).filter(shines).map(move |mut lamp| {
        lamp.world_from_light.translation -= centre;
        lamp
    })
}

/// What would arrive at `position` with nothing in the way. `spot` picks a point on a rectangle.
#[inline]
pub fn arrival(lamp: &Lamp, position: Vec3A, spot: Vec2) -> Arrival {
    let (light, backward) = (&lamp.light, lamp.world_from_light.matrix3.z_axis);
    let color = Vec3A::from(light.color).max(Vec3A::ZERO) * (light.intensity / PI);
    let on_lamp = match light.kind {
        LightKind::Directional => return Arrival { toward: backward, distance: f32::MAX, light: color },
        LightKind::Rectangle { size } => ((spot - 0.5) * size).extend(0.0).into(),
        LightKind::Point | LightKind::Spot { .. } => Vec3A::ZERO,
    };
    let (toward, distance) = (lamp.world_from_light.transform_point3a(on_lamp) - position).normalize_and_length();
    let shape = match light.kind {
        LightKind::Spot { inner, outer } => {
            ((toward.dot(backward) - outer.cos()) / (inner.cos() - outer.cos()).max(1e-3)).clamp(0.0, 1.0).powi(2)
        }
        LightKind::Rectangle { size } => toward.dot(backward).max(0.0) * size.element_product().abs(),
        LightKind::Point | LightKind::Directional => 1.0,
    };
    let fade = (1.0 - (distance / light.range).powi(4)).max(0.0).powi(2);
    Arrival { toward, distance, light: color * (shape * fade / distance.max(NEAREST).powi(2)) }
}
