//! Water. It is opaque, and works out for itself what is seen in it: from a chart of its depth, and a panorama of its
//! banks. So it costs no pass of its own, and is lit and baked like any other surface.

use crate::{
    chart::{Chart, bounds_of, solids_beside, wearing},
    garden::{Added, shader},
};
use glam::{Vec2, Vec3, Vec3Swizzles};
use moodroom_assets::{BaseColor, Hit, Image, MaterialId, Picker, Ray, Scene, scene_file::Water, srgb8_from_linear};
use rayon::prelude::*;

/// The depth chart's finest texel in metres, and its most texels a side.
const FINEST: f32 = 0.04;
const MOST_TEXELS: f32 = 1024.0;
/// What stands higher than this many metres above the water is a bridge, and not a rock in it.
const HEADROOM: f32 = 0.5;
const PANORAMA_SIDE: u32 = 160;
/// How far above the water the panorama is taken, in metres.
const LOOKOUT: f32 = 0.1;
/// The metres that a full byte stands for, as in `water.wgsl`. Bytes hold square roots, to be finer near zero.
const DEEPEST: f32 = 8.0;
const FARTHEST: f32 = 100.0;

fn byte(share: f32) -> u8 {
    (share.clamp(0.0, 1.0).sqrt() * 255.0).round() as u8
}

/// Says whether the material has any shapes.
pub fn fill(scene: &mut Scene, material: MaterialId, water: &Water, added: &mut Added) -> bool {
    let bounds = bounds_of(wearing(scene, material));
    if bounds.is_empty() {
        return false;
    }
    let chart = Chart::over(&bounds, FINEST.max(bounds.size().xz().max_element() / MOST_TEXELS));
    let mut levels = chart.tops(wearing(scene, material), |_, _| true);
    let is_water = Vec::from_iter(levels.iter().map(|level| level.is_finite()));
    // Filtering reaches a little past the water's edge.
    levels.iter_mut().filter(|level| !level.is_finite()).for_each(|level| *level = bounds.max.y);
    let beds = chart.tops(solids_beside(scene, material), |texel, height| height < levels[texel] + HEADROOM);
    let depth = |texel| levels[chart.index(texel)] - beds[chart.index(texel)];
    let depths = chart.image(|texel| [byte(depth(texel) / DEEPEST), 0, 0, u8::MAX]);

    let open = chart.texels().filter(|&texel| is_water[chart.index(texel)] && depth(texel) > 0.0);
    let sum: Vec3 = open.map(|texel| (chart.centre(texel) - chart.corner).extend(1.0)).sum();
    let lookout = (chart.corner + sum.xy() / sum.z.max(1.0)).extend(bounds.max.y + LOOKOUT).xzy();
    let banks = panorama(scene, lookout);

    let (depths, banks) = (added.image(scene, depths), added.image(scene, banks));
    scene.edit_material(material, |it| it.shader = shader(include_str!("pond/water.wgsl")));
    scene.set_property(material, "depths", depths);
    scene.set_property(material, "chart", chart.place());
    scene.set_property(material, "banks", banks);
    scene.set_property(material, "lookout", lookout);
    scene.set_property(material, "deep", water.deep);
    scene.set_property(material, "clarity", water.clarity);
    true
}

/// The upper half of all directions, in stereographic projection: the colour of what is there, and its distance as
/// alpha, which is full for the sky.
fn panorama(scene: &Scene, origin: Vec3) -> Image {
    let picker = Picker::new(scene);
    let seen = |hit: Hit| {
        let placed = scene.placed(hit.object)?;
        let color = BaseColor::of(scene, placed.material).at(placed.mesh, hit.triangle as usize, hit.barycentrics);
        // What faces up gets more of the light, wherever the sun is.
        let [red, green, blue] = (color.truncate() * (0.7 + 0.3 * hit.normal.y)).to_array().map(srgb8_from_linear);
        Some([red, green, blue, byte(hit.distance / FARTHEST).min(u8::MAX - 1)])
    };
    let texel = |index: u32| {
        let at = Vec2::new((index % PANORAMA_SIDE) as f32, (index / PANORAMA_SIDE) as f32);
        let at = ((at + 0.5) / PANORAMA_SIDE as f32 * 2.0 - 1.0).clamp_length_max(1.0);
        let direction = Vec3::new(2.0 * at.x, 1.0 - at.length_squared(), 2.0 * at.y).normalize();
        picker.cast(Ray { origin, direction }, FARTHEST).and_then(seen).unwrap_or([0, 0, 0, u8::MAX])
    };
    let texels: Vec<_> = (0..PANORAMA_SIDE * PANORAMA_SIDE).into_par_iter().map(texel).collect();
    Image::from_fn([PANORAMA_SIDE; 2], |x, y| texels[(y * PANORAMA_SIDE + x) as usize])
}
