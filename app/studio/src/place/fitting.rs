//! Makes a bare model fit for a visit, whatever its units and wherever it lies.

use super::{arrival::standing_place, survey};
use crate::baking::Glimpse;
use glam::{Vec3, Vec3Swizzles};
use moodroom_assets::{Aabb, Content, Hit, Light, LightKind, LightMode, Object, Picker, Ray, Scene, Transform};
use std::ops::RangeInclusive;

/// Metres in a millimetre, a centimetre, an inch, a hundred metres and a kilometre.
const UNITS: [f32; 5] = [0.001, 0.01, 0.0254, 100.0, 1000.0];
/// In metres: how high a room is at least, and how high one is believed to be. The low end leaves shelves and cupboards alone.
const LOWEST_STOREY: f32 = 2.0;
const STOREYS: RangeInclusive<f32> = 0.06..=60.0;
/// The height of a building or a town with no ceilings that is still believed.
const TALLEST: f32 = 200.0;
/// The sizes at which a thing can be walked round and painted.
const THINGS: RangeInclusive<f32> = 0.2..=30.0;
/// Past this many metres from the origin, floats are too coarse for a brush.
const FARTHEST: f32 = 2000.0;
/// A lamp for a dark room is at most this many metres over the eyes, and gives this many candela.
const LAMP_HEIGHT: f32 = 1.0;
const LAMP_INTENSITY: f32 = 4.0;

/// Scales and moves the scene if it must, and then gives the scale. `picker` follows it.
pub(crate) fn fit(scene: &mut Scene, picker: &mut Picker) -> f32 {
    let heart = survey::heart(scene);
    if heart.is_empty() {
        return 1.0;
    }
    let is_far = heart.centre().abs().max_element() > FARTHEST.max(heart.size().max_element());
    let shift = if is_far { -heart.centre().round() } else { Vec3::ZERO };
    // Moving it first gives the rays that judge its size their precision.
    regroup(scene, picker, Transform::from(shift));
    let scale = scale_for(scene, picker);
    regroup(scene, picker, Transform { scale: Vec3::splat(scale), ..Transform::IDENTITY });
    scale
}

fn scale_for(scene: &Scene, picker: &Picker) -> f32 {
    let heart = survey::heart(scene);
    let unit_for = |height: f32| UNITS.into_iter().find(|unit| unit * height >= LOWEST_STOREY).unwrap_or(1.0);
    let size = heart.size().max_element();
    match storey(scene, picker, heart) {
        Some(height) if !STOREYS.contains(&height) && !THINGS.contains(&size) => unit_for(height),
        _ if heart.size().y > TALLEST && has_walls(scene, heart) => unit_for(heart.size().y),
        _ if THINGS.contains(&size) || !size.is_normal() || standing_place(scene, picker, &[]).is_some() => 1.0,
        _ => 10f32.powf(-(size / THINGS.start()).log10().floor()),
    }
}

/// The height from floor to ceiling in the loftier rooms, if much of the scene has a ceiling. A sky box is none.
fn storey(scene: &Scene, picker: &Picker, heart: Aabb) -> Option<f32> {
    let is_sky = |id| scene.placed(id).is_some_and(|it| it.material.unlit || it.material.emissive != Vec3::ZERO);
    let rooms = survey::columns(picker, heart).map(|hits| {
        let is_room =
            |pair: &&[Hit]| pair.iter().all(|hit| hit.normal.y > 0.99 && !is_sky(hit.object)) && pair[1].front;
        hits.windows(2).filter(is_room).map(|pair| pair[0].position.y - pair[1].position.y).reduce(f32::max)
    });
    let rooms: Vec<_> = rooms.collect();
    // The others are slabs that lie on one another.
    let mut heights: Vec<_> = rooms.iter().flatten().filter(|&&height| height > heart.size().y / 50.0).collect();
    heights.sort_by(|a, b| a.total_cmp(b));
    (heights.len() > rooms.len() / 4).then(|| *heights[heights.len() * 9 / 10])
}

/// Whether it is broad and has many upright faces, as a flat has and neither hills nor a statue do.
fn has_walls(scene: &Scene, heart: Aabb) -> bool {
    let normals: Vec<_> = survey::sample_triangles(scene).iter().map(|&[a, b, c]| (b - a).cross(c - a)).collect();
    let upright = normals.iter().filter(|normal| normal.y.abs() < 0.01 * normal.length());
    let area = |normal: &Vec3| normal.length();
    upright.map(area).sum::<f32>() > 0.3 * normals.iter().map(area).sum::<f32>()
        && heart.size().xz().min_element() > heart.size().y / 2.0
}

/// Puts all that is in the scene under one new parent. Lamps light it as they did before.
fn regroup(scene: &mut Scene, picker: &mut Picker, transform: Transform) {
    if transform == Transform::IDENTITY {
        return;
    }
    let roots: Vec<_> = scene.objects().filter(|(_, object)| object.parent.is_none()).map(|(id, _)| id).collect();
    let (group, scale) = (scene.add(Object::new(Content::Group).named("model").at(transform)), transform.scale.x);
    roots.into_iter().for_each(|root| scene.edit(root, |root| root.parent = Some(group)));
    for id in Vec::from_iter(scene.lights()) {
        scene.edit(id, |object| {
            let Content::Light(light) = &mut object.content else { return };
            light.range *= scale;
            match &mut light.kind {
                LightKind::Directional => {}
                LightKind::Rectangle { size } => *size *= scale,
                LightKind::Point | LightKind::Spot { .. } => light.intensity *= scale * scale,
            }
        });
    }
    scene.set_baked_light(None);
    *picker = Picker::new(scene);
    picker.build_all();
}

/// Hangs a lamp over a visitor whom no light would reach once it is baked, and says whether it did.
pub(crate) fn light_if_dark(scene: &mut Scene, picker: &Picker, eye: Vec3) -> bool {
    let needs_lamp = scene.lights().next().is_none()
        && scene.baked_light().is_none()
        && scene.shapes().any(|placed| !placed.material.unlit)
        && Glimpse::from(eye, scene, picker).is_dark();
    if needs_lamp {
        // A scene with a lamp gets no daylight unless it is set.
        let daylight = scene.lighting();
        scene.set_sky(daylight.sky);
        daylight.sun.into_iter().for_each(|sun| scene.set_sun(sun));
        let ceiling = picker.cast(Ray { origin: eye, direction: Vec3::Y }, 2.0 * LAMP_HEIGHT);
        let at = eye + Vec3::Y * ceiling.map_or(LAMP_HEIGHT, |hit| hit.distance / 2.0);
        let lamp = Light { mode: LightMode::Mixed, ..Light::new(LightKind::Point, LAMP_INTENSITY) };
        scene.add(Object::light(lamp).named("lamp").at(at));
    }
    needs_lamp
}
