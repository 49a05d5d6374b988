//! Each kind of light against its formula.

use crate::*;
use moodroom_renderer::{
    Fog,
    assets::{Aabb, Light, LightKind, SkyMap, Sun, Transform},
};
use std::f32::consts::PI;

fn shine_down(scene: &mut Scene, light: Light, from: Vec3) -> ObjectId {
    scene.add(Object::light(light).at(Transform::looking_at(from, from - Vec3::Y)))
}

#[test]
fn a_white_furnace_hides_a_white_ball_at_every_roughness() {
    let white = Material::matte(Vec3::ONE);
    let kinds = [
        white.clone(),
        Material { metallic: 0.5, ..white.clone() },
        Material { metallic: 1.0, ..white.clone() },
        Material { clearcoat: 1.0, clearcoat_roughness: 0.2, ..white.clone() },
        Material { sheen_color: Vec3::ONE, sheen_roughness: 0.5, ..white.clone() },
        Material { transmission: 1.0, ..white },
    ];
    let mut scene = Scene::new();
    for (row, kind) in kinds.iter().enumerate() {
        for step in 0..=10 {
            let place = Vec3::new(step as f32 - 5.0, 0.0, row as f32 - 3.0) * 0.35;
            add(
                &mut scene,
                Mesh::sphere(0.16, 24, 12),
                Material { roughness: step as f32 / 10.0, ..kind.clone() },
                place,
            );
        }
    }
    for sky in [Sky::Uniform(Vec3::ONE), SkyMap::from_fn([16, 8], |_| Vec3::ONE).into()] {
        scene.set_sky(sky);
        let picture = renderer(&scene).still(&from_above(), [256; 2], Channel::Radiance, plain()).unwrap();
        picture.pixels().iter().for_each(|pixel| assert_near(pixel.truncate(), 1.0, 0.02));
    }
}

/// The furnace tests the table of albedos against itself; this tests the lobe that lamps and the sun use.
#[test]
fn white_metal_returns_all_of_a_dome_of_directional_lights() {
    const COUNT: usize = 600;
    let mut scene = under_sky(0.0);
    for i in 0..COUNT {
        let height = (i as f32 + 0.5) / COUNT as f32;
        let around = Vec2::from_angle(i as f32 * 2.399_963) * (1.0 - height * height).sqrt();
        let light = Light { casts_shadow: false, ..Light::new(LightKind::Directional, 2.0 * PI / COUNT as f32) };
        scene.add(Object::light(light).at(Transform::looking_at(Vec3::new(around.x, height, around.y), Vec3::ZERO)));
    }
    for (x, roughness) in [(-1.0, 0.5), (0.0, 0.75), (1.0, 1.0)] {
        add(
            &mut scene,
            Mesh::plane(Vec2::splat(0.5)),
            Material { metallic: 1.0, roughness, ..Material::default() },
            Vec3::X * x,
        );
    }
    let picture = radiance(&scene, &from_above());
    [-1.0, 0.0, 1.0].into_iter().for_each(|x| assert_near(at(&picture, x, 0.0), 1.0, 0.02));
}

#[test]
fn a_white_matte_surface_returns_e_over_pi_at_any_brightness() {
    for (lux, toward) in [(8.0, Vec3::Y), (120_000.0, Vec3::Y), (0.001, Vec3::Y), (8.0, Vec3::new(0.6, 0.8, 0.0))] {
        let mut scene = under_sky(0.0);
        add_floor(&mut scene, Material::matte(Vec3::ONE));
        scene.set_sun(Sun::new(toward, lux));
        assert_near(middle(&radiance(&scene, &from_above())) / lux, toward.y / PI, 0.01);
    }
}

#[test]
fn a_point_light_falls_off_with_the_square_of_distance() {
    let mut scene = under_sky(0.0);
    add_floor(&mut scene, lambertian());
    let lamp = shine_down(&mut scene, Light::new(LightKind::Point, 10.0), Vec3::Y);
    let mut renderer = renderer(&scene);
    for height in [0.5, 1.0, 2.0, 4.0] {
        scene.edit(lamp, |lamp| lamp.transform.translation.y = height);
        assert_near(middle(&refreshed(&mut renderer, &scene)), 10.0 / (height * height * PI), 0.005);
    }
}

#[test]
fn a_spot_light_fades_between_its_angles() {
    let mut scene = under_sky(0.0);
    add_floor(&mut scene, lambertian());
    shine_down(&mut scene, Light::new(LightKind::Spot { inner: 0.2, outer: 0.6 }, PI), Vec3::Y * 2.0);
    let picture = radiance(&scene, &from_above());
    for x in [0.0, 16.0, 26.0].map(|pixels| pixels * 4.0 / SIDE as f32) {
        let cosine = 2.0 / x.hypot(2.0);
        let cone = ((cosine - 0.6_f32.cos()) / (0.2_f32.cos() - 0.6_f32.cos())).clamp(0.0, 1.0);
        assert_near(at(&picture, x, 0.0), cone * cone * cosine / (x * x + 4.0), 0.01);
    }
}

#[test]
fn a_rectangle_gives_its_form_factor_and_shows_in_a_mirror() {
    let lit = |material, turned_away: bool| {
        let mut scene = under_sky(0.0);
        add_floor(&mut scene, material);
        let light = Light::new(LightKind::Rectangle { size: Vec2::new(2.0, 1.0) }, 5.0);
        scene.add(
            Object::light(light).at(Transform::looking_at(Vec3::Y, Vec3::Y * if turned_away { 2.0 } else { 0.0 })),
        );
        radiance(&scene, &from_above())
    };
    let quarter = |a: f32, b: f32| a / a.hypot(1.0) * (b / a.hypot(1.0)).atan();
    assert_near(middle(&lit(lambertian(), false)), 5.0 * 2.0 / PI * (quarter(1.0, 0.5) + quarter(0.5, 1.0)), 0.005);
    assert_near(middle(&lit(lambertian(), true)), 0.0, 0.005);
    let mirror = lit(Material { metallic: 1.0, roughness: 0.0, ..Material::default() }, false);
    assert_near(at(&mirror, 0.9, 0.4), 5.0, 0.02);
    assert!(at(&mirror, 0.4, 0.9).x < 0.05);
}

#[test]
fn clusters_lose_no_light_from_any_camera() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut scene = under_sky(0.0);
    add_floor(&mut scene, lambertian());
    let mut lamps = Vec::new();
    for _ in 0..100 {
        let (place, range) = (
            Vec3::new(random.f32() * 4.0 - 2.0, 0.2 + random.f32() * 0.5, random.f32() * 4.0 - 2.0),
            0.4 + random.f32(),
        );
        shine_down(&mut scene, Light { range, casts_shadow: false, ..Light::new(LightKind::Point, 1.0) }, place);
        lamps.push((place, range));
    }
    for camera in [from_above(), Camera::looking_at(Vec3::new(0.3, 0.6, 1.0), Vec3::ZERO).with_fov(100.0)] {
        let picture = radiance(&scene, &camera);
        for (x, y) in (0..SIDE).flat_map(|x| (0..SIDE).map(move |y| (x, y))) {
            let ray = camera.viewport([SIDE; 2]).ray(Vec2::new(x as f32, y as f32) + 0.5);
            let point = ray.at(-ray.origin.y / ray.direction.y);
            let lux = |&(place, range): &(Vec3, f32)| {
                (1.0 - (place.distance(point) / range).powi(4)).max(0.0).powi(2) * place.y
                    / place.distance(point).powi(3)
            };
            if ray.direction.y < 0.0 && point.abs().max_element() < 1.9 {
                assert_near(picture.pixel(x, y).unwrap().truncate(), lamps.iter().map(lux).sum::<f32>() / PI, 0.02);
            }
        }
    }
}

#[test]
fn a_panorama_is_the_same_way_round_behind_things_and_in_them() {
    let colors = |toward: Vec3| toward * 0.4 + 0.5;
    let mut scene = Scene::new();
    scene.set_sky(SkyMap::from_fn([256, 128], colors).into());
    add(
        &mut scene,
        Mesh::sphere(0.2, 48, 24),
        Material { metallic: 1.0, roughness: 0.0, ..Material::default() },
        Vec3::ZERO,
    );
    let mut renderer = renderer(&scene);
    for eye in [Vec3::X, Vec3::NEG_Z, Vec3::new(-0.48, 0.6, 0.64)] {
        let camera = Camera::looking_at(eye * 2.0, Vec3::ZERO);
        let picture = renderer.still(&camera, [SIDE; 2], Channel::Radiance, plain()).unwrap();
        assert_near(middle(&picture), colors(eye), 0.02);
        assert_near(
            picture.pixel(0, 0).unwrap().truncate(),
            colors(camera.viewport([SIDE; 2]).ray(Vec2::splat(0.5)).direction),
            0.02,
        );
    }
}

#[test]
fn a_sun_too_bright_for_a_half_float_keeps_its_light() {
    let map = SkyMap::from_fn([128, 64], |toward| Vec3::splat(if toward.y > 0.995 { 200_000.0 } else { 0.0 }));
    let mut scene = Scene::new();
    scene.set_sky(map.into());
    add_floor(&mut scene, lambertian());
    assert_near(middle(&radiance(&scene, &from_above())), 200_000.0 * (2.0 * PI / 64.0).sin().powi(2), 0.05);
}

#[test]
fn a_probe_shows_its_room_where_the_room_is() {
    let mut scene = under_sky(0.0);
    add_floor(&mut scene, Material { metallic: 1.0, roughness: 0.0, ..Material::default() });
    let patch = Vec3::new(1.2, 3.0, -0.6);
    add(&mut scene, Mesh::cuboid(Vec3::new(0.6, 0.01, 0.6)), glowing(Vec3::new(2.0, 1.0, 0.0)), patch);
    let room = Aabb::around([Vec3::new(-2.0, 0.0, -2.0), Vec3::new(2.0, 3.0, 2.0)]);
    let probe = renderer(&scene).capture_probe(Vec3::new(-0.5, 1.0, 0.5), room).unwrap();
    scene.set_reflection_probes(vec![probe]);
    let below_ceiling =
        Camera { projection: Projection::Orthographic { height: 4.0, near: 8.0, far: 20.0 }, ..from_above() };
    let picture = radiance(&scene, &below_ceiling);
    assert_near(at(&picture, patch.x, patch.z), Vec3::new(2.0, 1.0, 0.0), 0.03);
    assert_near(at(&picture, -patch.x, patch.z) + at(&picture, patch.x, -patch.z), 0.0, 0.5);
}

#[test]
fn fog_follows_beer_and_lambert() {
    let mut scene = under_sky(0.0);
    add_floor(&mut scene, glowing(Vec3::X));
    for (falloff, depth) in [(0.0, 1.0), (0.5, 0.1 * (1.0 - (-5.0_f32).exp()) / 0.5)] {
        let settings = Settings { fog: Some(Fog { color: Vec3::Z, density: 0.1, falloff }), ..plain() };
        let clear = f32::exp(-depth);
        assert_near(
            middle(&still(&scene, &from_above(), Channel::Radiance, settings)),
            Vec3::new(clear, 0.0, 1.0 - clear),
            0.01,
        );
    }
}

#[test]
fn ambient_occlusion_darkens_a_crease_and_leaves_open_ground_and_a_ball_alone() {
    let mut scene = under_sky(1.0);
    add(&mut scene, Mesh::sphere(1.0, 32, 16), lambertian(), Vec3::ZERO);
    let settings = Settings { ambient_occlusion: true, ..plain() };
    let ball = still(&scene, &from_above(), Channel::Radiance, settings);
    ball.pixels().iter().for_each(|pixel| assert_near(pixel.truncate(), 1.0, 0.02));

    let mut scene = under_sky(1.0);
    add_floor(&mut scene, lambertian());
    add(&mut scene, Mesh::cuboid(Vec3::new(4.0, 4.0, 0.1)), lambertian(), Vec3::Z * -0.1);
    let corner = still(&scene, &Camera::looking_at(Vec3::new(0.0, 1.0, 1.0), Vec3::ZERO), Channel::Radiance, settings);
    assert!(middle(&corner).x < 0.93, "{}", middle(&corner));
    assert_near(corner.pixel(MIDDLE, SIDE - 8).unwrap().truncate(), 1.0, 0.01);
}

#[test]
fn a_probe_fades_into_the_next_and_into_the_sky_but_not_through_its_wall() {
    let probe = |color: Vec3, from: f32, to: f32| {
        let mut lit = Scene::new();
        lit.set_sky(Sky::Uniform(color));
        let bounds = Aabb::around([Vec3::new(from, 0.0, -9.0), Vec3::new(to, 9.0, 9.0)]);
        renderer(&lit).capture_probe(bounds.centre(), bounds).unwrap()
    };
    let mut scene = under_sky(0.0);
    scene.set_sky(Sky::Uniform(Vec3::Z));
    add_floor(&mut scene, lambertian());
    scene.set_reflection_probes(vec![probe(Vec3::X, -9.0, -1.5), probe(Vec3::Y, -8.0, 0.5)]);
    let picture = radiance(&scene, &from_above());
    for (x, color) in [(-1.6, Vec3::X), (-0.5, Vec3::Y), (0.4, Vec3::Y), (1.6, Vec3::Z)] {
        assert_near(at(&picture, x, 0.0), color, 0.01);
    }
    let row: Vec<_> = (0..SIDE).map(|x| picture.pixel(x, MIDDLE).unwrap().truncate()).collect();
    assert!(row.iter().all(|pixel| (pixel.element_sum() - 1.0).abs() < 0.01), "{row:?}");
    assert!(row.windows(2).all(|pair| pair[0].abs_diff_eq(pair[1], 0.15)), "{row:?}");

    add(&mut scene, Mesh::cuboid(Vec3::new(0.2, 4.0, 4.0)), lambertian(), Vec3::X * 0.6);
    assert_near(middle(&radiance(&scene, &Camera::looking_at(Vec3::new(3.0, 1.0, 0.0), Vec3::Y))), Vec3::Z, 0.01);
}
