//! The colour of the light on what is being painted.

use glam::{UVec2, Vec2, Vec3};
use moodroom_assets::{Camera, Hit, Lamp, LightKind, LightMode, Picker, Scene, luminance};
use std::f32::consts::PI;

/// The view is cut into this many columns and rows, and those that are not at its edge are looked at.
const GLANCES: u32 = 5;
/// Metres.
const LIFT: f32 = 2e-3;
const FAR: f32 = 1e4;

/// What falls on the middle of the view, with a luminance of 1.
pub(crate) fn illuminant(scene: &Scene, picker: &Picker, camera: &Camera) -> Option<Vec3> {
    let (lighting, viewport) = (scene.lighting(), camera.viewport([GLANCES; 2]));
    let pixels = (1..GLANCES - 1).flat_map(|x| (1..GLANCES - 1).map(move |y| UVec2::new(x, y).as_vec2() + 0.5));
    let white_at = |hit: Hit| {
        let (from, baked) = (hit.position + hit.normal * LIFT, baked_at(scene, &hit));
        let sun = lighting.sun.filter(|sun| !picker.is_occluded(from, from + sun.toward * FAR));
        let live = lighting.lamps.iter().filter(|lamp| baked.is_none() || lamp.light.mode != LightMode::Baked);
        let direct = sun.map_or(Vec3::ZERO, |sun| sun.illuminance * sun.toward.dot(hit.normal).max(0.0))
            + live.map(|lamp| lamplight(lamp, &hit)).sum::<Vec3>();
        baked.unwrap_or_else(|| lighting.sky.radiance(hit.normal)) + direct / PI
    };
    let sum: Vec3 = pixels.filter_map(|pixel| picker.cast(viewport.ray(pixel), FAR)).map(white_at).sum();
    Some(sum / luminance(sum)).filter(|color| color.is_finite())
}

/// The nearest texel, or else the probes' mean.
fn baked_at(scene: &Scene, hit: &Hit) -> Option<Vec3> {
    let light = scene.baked_light()?;
    let Some(place) = light.place_of(&scene.placed(hit.object)?) else {
        let probes = &scene.relight().map_or(&light.probes, |relight| &relight.probes).as_ref()?.probes;
        return Some(probes.iter().map(|probe| probe[0]).sum::<Vec3>() / probes.len() as f32);
    };
    let (map, corners) =
        (light.lightmaps.get(place.lightmap as usize)?, place.uvs.chunks(3).nth(hit.triangle as usize)?);
    let uv: Vec2 = corners.iter().zip(hit.barycentrics.to_array()).map(|(uv, weight)| uv * weight).sum();
    let at = ((uv * place.scale + place.offset) * UVec2::from(map.size).as_vec2()).as_uvec2();
    let texel = (at.y * map.size[0] + at.x) as usize;
    let baked = map.light.get(texel)?;
    Some(scene.relight().map_or(baked, |relight| relight.texel(place.lightmap as usize, texel, baked)))
}

/// Roughly, in lux: with no shadow, and a hard edge to a spot.
fn lamplight(lamp: &Lamp, hit: &Hit) -> Vec3 {
    let (toward, distance) = (lamp.position() - hit.position).normalize_and_length();
    let ahead = -toward.dot(lamp.direction());
    let share = match lamp.light.kind {
        LightKind::Point => 1.0,
        LightKind::Spot { inner, outer } => f32::from(ahead > f32::midpoint(inner, outer).cos()),
        LightKind::Rectangle { size } => size.x * size.y * ahead.max(0.0),
        LightKind::Directional => 0.0,
    };
    let candela = lamp.light.color * lamp.light.intensity * share * f32::from(distance < lamp.light.range);
    candela * toward.dot(hit.normal).max(0.0) / (distance * distance)
}
