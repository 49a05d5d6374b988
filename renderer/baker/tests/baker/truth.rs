//! Light with a closed form.

use crate::*;
use moodroom_assets::{Alpha, Image, Light, LightKind, LightMode, Mapping, SkyMap, Slot, Sun, Texture};
use std::f32::consts::{FRAC_PI_2, PI};

/// The share of the view that a square of side 2 takes, from `height` under its middle.
fn under_square(height: f32) -> f32 {
    let slant = 1.0 / (1.0 + height * height).sqrt();
    4.0 / PI * slant * slant.atan()
}

fn with_floor(mut scene: Scene) -> Scene {
    add(&mut scene, square(2.0), grey(0.0), Vec3::ZERO);
    scene
}

fn lamp_above(light: Light) -> Scene {
    let mut scene = with_floor(under(0.0));
    scene.add(Object::light(light).at(turned(Quat::from_rotation_x(-FRAC_PI_2), Vec3::Y)));
    scene
}

#[test]
fn an_open_plane_returns_a_uniform_sky() {
    let baked = Baked::draft(&with_floor(under(2.0)));
    for x in [-0.9999, -0.3, 0.0, 0.9999] {
        assert_near(baked.on_floor(x, -x), 2.0, 0.005);
    }
    assert_near(baked.probe(Vec3::Y, Vec3::Y), 2.0, 0.1);
    assert!(baked.light.reflections.is_empty());
}

#[test]
fn a_furnace_holds_its_emission_over_what_it_absorbs() {
    for (albedo, tolerance) in [(0.5, 0.01), (0.75, 0.04)] {
        let mut scene = under(0.0);
        add(&mut scene, room(Vec3::new(2.0, 1.5, 2.5)), Material { emissive: Vec3::ONE, ..grey(albedo) }, Vec3::ZERO);
        let (baked, truth) = (Baked::draft(&scene), 1.0 / (1.0 - albedo));
        assert_near(baked.all_around(Vec3::ZERO).sum::<f32>() / 20_000.0, truth, tolerance);
        baked.all_around(Vec3::ZERO).for_each(|light| assert_near(light, truth, tolerance + 0.05));
        assert_near(baked.probe(Vec3::ZERO, Vec3::X), truth, tolerance + 0.03);

        let [probe] = &baked.light.reflections[..] else { panic!("not one room") };
        assert!(probe.bounds.size().abs_diff_eq(Vec3::new(2.0, 1.5, 2.5), 0.1), "{:?}", probe.bounds);
        probe.reflections.levels()[0].texels().iter().for_each(|texel| assert_near(texel.y, truth, tolerance + 0.05));
    }
}

#[test]
fn a_sealed_box_stays_black_in_full_sun() {
    // Its walls have no thickness, and the sunlit ground runs under them.
    for (turn, sunk, far) in [(0.0, 0.0, 0.0), (0.5, 0.2, 0.0), (1.0, 0.2, 5000.0)] {
        let (mut scene, ground) = (under(1e4), Vec3::new(far, 0.0, far));
        scene.set_sun(Sun { mode: LightMode::Baked, ..Sun::new(Vec3::new(0.3, 1.0, 0.5), 1e5) });
        let middle = ground + Vec3::Y * (1.0 - sunk);
        add(&mut scene, room(Vec3::splat(2.0)), grey(0.8), turned(Quat::from_rotation_y(turn), middle));
        add(&mut scene, square(8.0), grey(0.8), ground);
        let baked = Baked::draft(&scene);
        assert_eq!(baked.all_around(middle).fold(0.0, f32::max), 0.0, "turned by {turn}");
        assert_eq!(baked.probe(middle, Vec3::Y), 0.0);
    }
}

#[test]
fn lamps_fall_off_as_they_should() {
    let falloff = |x: f32| (1.0 + x * x).powf(-1.5) / PI;
    let point = Baked::draft(&lamp_above(Light::new(LightKind::Point, 10.0)));
    assert_near(point.on_floor(0.6, 0.0), 10.0 * falloff(0.6), 0.01);

    let spot = Baked::draft(&lamp_above(Light::new(LightKind::Spot { inner: 0.3, outer: 0.5 }, 10.0)));
    assert_near(spot.on_floor(0.1, 0.0), 10.0 * falloff(0.1), 0.01);
    assert!(spot.on_floor(0.8, 0.0) < 1e-9);

    let panel = Baked::draft(&lamp_above(Light::new(LightKind::Rectangle { size: Vec2::splat(2.0) }, 10.0)));
    assert_near(panel.on_floor(0.0, 0.0), 10.0 * under_square(1.0), 0.03);

    let mut bulb = with_floor(under(0.0));
    add(&mut bulb, Mesh::sphere(0.02, 32, 16), Material { emissive: Vec3::splat(1e4), ..grey(0.0) }, Vec3::Y);
    assert_near(Baked::draft(&bulb).on_floor(0.6, 0.0), 1e4 * PI * 0.02 * 0.02 * falloff(0.6), 0.08);
}

#[test]
fn each_mode_bakes_only_its_part() {
    // Inside a sphere, every bounce is spread evenly: they sum to ρ ⁄ (1 − ρ) times the direct light.
    for (mode, truth) in [(LightMode::Baked, 2.0), (LightMode::Mixed, 1.0), (LightMode::Live, 0.0)] {
        let (mut scene, mut sphere) = (under(0.0), Mesh::sphere(1.0, 48, 24));
        sphere.indices.reverse();
        sphere.normals.iter_mut().for_each(|normal| *normal = -*normal);
        add(&mut scene, sphere, grey(0.5), Vec3::ZERO);
        scene.add(Object::light(Light { mode, ..Light::new(LightKind::Point, PI) }));
        Baked::draft(&scene).all_around(Vec3::ZERO).for_each(|light| assert_near(light, truth, 0.03));
    }
}

#[test]
fn a_sun_in_a_panorama_keeps_its_energy_and_its_direction() {
    let (mut scene, toward) = (with_floor(under(0.0)), Vec3::new(0.6, 0.8, 0.0));
    let radiance = |direction: Vec3| Vec3::splat(if direction.dot(toward) > 0.998 { 1e4 } else { 1.0 });
    scene.set_sky(SkyMap::from_fn([512, 256], radiance).into());
    let (light, slope) = Baked::draft(&scene).with_slope(Vec3::Y, Vec3::NEG_Y);
    assert_near(light.y, 1.0 + 1e4 * 2.0 * 0.002 * 0.8, 0.04);
    assert!(slope.abs_diff_eq(toward / 0.8, 0.08), "{slope}");
}

#[test]
fn a_roof_stops_what_its_material_stops() {
    let hidden = under_square(1.0);
    let glass = Material { transmission: 1.0, ..Material::matte(Vec3::new(0.0, 0.5, 0.0)) };
    let veil = Material { alpha: Alpha::Blend, base_color: glam::Vec4::W * 0.25, ..grey(0.0) };
    let mut leaves = under(1.0);
    let holes = leaves.add_image(Image::from_fn([32, 32], |x, _| [0, 0, 0, if x % 2 == 0 { 255 } else { 0 }]));
    let cut_out = Material { alpha: Alpha::Mask(0.5), ..grey(1.0) }.with_texture(Slot::BaseColor, holes);
    let metal = Material { metallic: 1.0, ..grey(1.0) };
    for (scene, material, stopped) in
        [(under(1.0), metal, 1.0), (under(1.0), glass, 0.5), (under(1.0), veil, 0.25), (leaves, cut_out, 0.5)]
    {
        let mut scene = with_floor(scene);
        add(&mut scene, square(2.0), material, Vec3::Y);
        assert_near(Baked::draft(&scene).on_floor(0.0, 0.0), 1.0 - hidden * stopped, 0.04);
    }
}

#[test]
fn glass_whose_map_says_that_it_is_no_metal_lets_light_through() {
    let mut scene = with_floor(under(1.0));
    let no_metal = scene.add_image(Image::from_fn([1, 1], |_, _| [0, 255, 0, 255]));
    let glass = Material { transmission: 1.0, metallic: 1.0, ..Material::matte(Vec3::new(0.0, 0.5, 0.0)) };
    add(&mut scene, square(2.0), glass.with_texture(Slot::MetallicRoughness, no_metal), Vec3::Y);
    assert_near(Baked::draft(&scene).on_floor(0.0, 0.0), 1.0 - 0.5 * under_square(1.0), 0.04);
}

#[test]
fn a_texture_that_is_mapped_by_the_world_lies_as_the_renderer_draws_it() {
    let mut scene = with_floor(under(0.0));
    let left_half = scene.add_image(Image::from_fn([2, 1], |x, _| [if x == 0 { 255 } else { 0 }; 4]));
    let transform = glam::Affine2::from_scale(Vec2::splat(0.5));
    let texture = Texture { mapping: Mapping::World, transform, ..Texture::from(left_half) };
    let ceiling = Material { emissive: Vec3::ONE, ..grey(0.0) }.with_texture(Slot::Emissive, texture);
    add(&mut scene, square(2.0), ceiling, turned(Quat::from_rotation_x(PI), Vec3::Y * 0.2));
    // On what faces down, u runs along −x.
    let baked = Baked::draft(&scene);
    assert_eq!([-0.5, 0.5].map(|x| baked.on_floor(x, 0.0).round()), [1.0, 0.0]);
}

#[test]
fn the_back_of_a_surface_bounces_light_too() {
    let mut scene = with_floor(under(0.0));
    scene.set_sun(Sun::new(Vec3::new(1.0, -1.0, 0.0), PI * 2f32.sqrt()));
    add(&mut scene, square(2.0), grey(0.5), Vec3::Y * 3.0);
    assert_near(Baked::draft(&scene).on_floor(0.0, 0.0), 0.5 * under_square(3.0), 0.05);
}

#[test]
fn what_moves_is_neither_baked_nor_in_the_way() {
    let mut scene = with_floor(under(1.0));
    let roof = add(&mut scene, square(2.0), grey(0.0), Vec3::Y);
    scene.edit(roof, |roof| roof.movable = true);
    let baked = Baked::draft(&scene);
    assert!(!baked.light.places.contains_key(&roof));
    assert_near(baked.on_floor(0.0, 0.0), 1.0, 0.005);
}
