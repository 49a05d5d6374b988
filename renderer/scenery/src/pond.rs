//! Water. It is opaque, and works out for itself what is seen in it: from a chart of its depth, and a panorama of its
//! banks. So it costs no pass of its own, and is lit and baked like any other surface.

mod panorama;

use crate::{
    chart::{Chart, bounds_of, solids_beside, wearing},
    garden::{Added, shader},
    lamps::LEVEL,
};
use glam::{Vec3, Vec3Swizzles};
use moodroom_assets::{MaterialId, Scene, scene_file::Water};
use panorama::Panorama;

/// The depth chart's finest texel in metres, and its most texels a side.
const FINEST: f32 = 0.04;
const MOST_TEXELS: f32 = 1024.0;
/// What stands higher than this many metres above the water is a bridge, and not a rock in it.
const HEADROOM: f32 = 0.5;
/// How far above the water the panorama is taken, in metres.
const LOOKOUT: f32 = 0.1;
/// The metres that a full byte stands for, as in `water.wgsl`. Bytes hold square roots, to be finer near zero.
const DEEPEST: f32 = 8.0;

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
    let Panorama { banks, glows, brightest } = Panorama::of(scene, lookout);

    let [depths, banks, glows] = [depths, banks, glows].map(|image| added.image(scene, image));
    scene.edit_material(material, |it| it.shader = shader(include_str!("pond/water.wgsl")));
    scene.set_property(material, "depths", depths);
    scene.set_property(material, "chart", chart.place());
    scene.set_property(material, "banks", banks);
    scene.set_property(material, "glows", glows);
    scene.set_property(material, "brightest", brightest);
    scene.set_property(material, LEVEL, 1.0);
    scene.set_property(material, "lookout", lookout);
    scene.set_property(material, "deep", water.deep);
    scene.set_property(material, "clarity", water.clarity);
    true
}
