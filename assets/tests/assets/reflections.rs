use crate::assert_near;
use moodroom_assets::{
    CubeMap, Reflections, SkyMap,
    glam::{DVec3, UVec2, Vec2, Vec3},
};
use std::f32::consts::{PI, TAU};

/// The direction of each of a cube's texels, and its radiance.
fn directions(cube: &CubeMap) -> impl Iterator<Item = (Vec3, Vec3)> {
    let side = cube.side();
    cube.texels().iter().enumerate().map(move |(index, &radiance)| {
        let at = (Vec2::new((index % side) as f32, (index / side % side) as f32) + 0.5) * 2.0 / side as f32 - 1.0;
        (CubeMap::point(index / (side * side), at).normalize(), radiance)
    })
}

/// The sky in patches, finer near the sun: each one's direction, and its radiance times its solid angle.
fn patches(sky: &SkyMap, sun: Vec3) -> Vec<(Vec3, Vec3)> {
    const CELLS: UVec2 = UVec2::new(128, 64);
    let grid = |size: UVec2| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y).as_vec2()));
    let mut patches = Vec::new();
    for cell in grid(CELLS) {
        let parts = if SkyMap::direction(cell / CELLS.as_vec2()).distance(sun) < 0.15 { 16 } else { 1 };
        let size = 1.0 / (CELLS * parts).as_vec2();
        for part in grid(UVec2::splat(parts)) {
            let uv = cell / CELLS.as_vec2() + (part + 0.5) * size;
            let (toward, solid_angle) = (SkyMap::direction(uv), size.x * TAU * size.y * PI * (uv.y * PI).sin());
            patches.push((toward, sky.radiance(toward) * solid_angle));
        }
    }
    patches
}

#[test]
fn a_uniform_sky_stays_uniform_at_every_roughness() {
    let radiance = Vec3::new(0.25, 1.0, 300.0);
    for (side, levels) in [(16, 1), (256, 5)] {
        let reflections = Reflections::new(CubeMap::from_fn(side, |_| radiance));
        assert_eq!(reflections.levels().len(), levels);
        for &texel in reflections.levels().iter().flat_map(CubeMap::texels) {
            assert_near!(texel / radiance, Vec3::ONE, 1e-3);
        }
    }
}

#[test]
fn the_roughest_level_is_the_cosine_integral_even_under_a_tiny_sun() {
    // In the middle of a face, at a corner, low, and near the pole.
    for sun in [Vec3::X, Vec3::ONE, Vec3::new(-0.6, 0.15, 0.35), Vec3::new(0.1, 1.0, -0.2)].map(Vec3::normalize) {
        let sky = SkyMap::from_fn([256, 128], |toward| {
            let disc = if toward.distance(sun) < 0.02 { Vec3::new(9e3, 8e3, 6e3) } else { Vec3::ZERO };
            disc + Vec3::new(0.3, 0.5, 0.9) * (0.7 + 0.5 * toward.y)
        });
        let (patches, reflections) = (patches(&sky, sun), sky.reflections());
        for (normal, found) in directions(reflections.levels().last().unwrap()) {
            let arriving = patches.iter().map(|&(toward, light)| (light * normal.dot(toward).max(0.0)).as_dvec3());
            assert_near!(found / (arriving.sum::<DVec3>().as_vec3() / PI), Vec3::ONE, 0.02);
        }
    }
}

#[test]
fn the_sharpest_level_shows_the_sky_the_right_way_round() {
    let reflections = SkyMap::from_fn([128, 64], |toward| toward + 1.0).reflections();
    for (toward, radiance) in directions(reflections.surroundings()) {
        assert_near!(radiance, toward + 1.0, 0.03);
    }
}

#[test]
fn a_roughness_is_as_blurred_whatever_the_size_of_the_surroundings() {
    let spot = |toward: Vec3| Vec3::splat(if toward.z > 0.99 { 1.0 } else { 0.0 });
    let peak = |side| {
        let reflections = Reflections::new(CubeMap::from_fn(side, spot));
        let level = reflections.levels().iter().find(|level| level.side() == 64).unwrap();
        level.texels().iter().fold(0.0, |most, texel| texel.x.max(most))
    };
    assert!(peak(64) < 0.8 && (peak(64) / peak(128) - 1.0).abs() < 0.1, "{} {}", peak(64), peak(128));
}
