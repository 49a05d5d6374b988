//! Shadows fall where they should, and are kept while they can be.

use crate::*;
use moodroom_renderer::assets::{Alpha, Image, Light, LightKind, Slot, Sun, Topology, Transform};
use std::f32::consts::PI;

/// A white floor returns 1 where this sun, from +x and 45° up, reaches it.
pub fn sunlit_floor() -> Scene {
    let mut scene = under_sky(0.0);
    add_floor(&mut scene, lambertian());
    scene.set_sun(Sun::new(Vec3::new(1.0, 1.0, 0.0), PI * 2.0_f32.sqrt()));
    scene
}

/// Its shadow lies around (−1, 0).
pub fn add_roof(scene: &mut Scene, material: Material) -> ObjectId {
    add(scene, Mesh::plane(Vec2::splat(0.8)), material, Vec3::Y)
}

#[test]
fn a_sheet_casts_a_shadow_with_a_soft_edge_and_the_floor_none_on_itself() {
    let mut scene = sunlit_floor();
    assert!(radiance(&scene, &from_above()).pixels().iter().all(|pixel| (pixel.x - 1.0).abs() < 0.005));
    add_roof(&mut scene, lambertian());
    let picture = radiance(&scene, &from_above());
    assert_near(at(&picture, -1.0, 0.0), 0.0, 0.1);
    [(-1.6, 0.0), (-1.0, 0.6), (1.0, 0.0)].into_iter().for_each(|(x, z)| assert_near(at(&picture, x, z), 1.0, 0.005));

    let close = Camera::looking_at(Vec3::new(-1.0, 0.1, 0.4), Vec3::new(-1.0, 0.0, 0.4));
    let edge = radiance(&scene, &close);
    let across: Vec<f32> = (0..SIDE).map(|y| edge.pixel(MIDDLE, y).unwrap().x).collect();
    assert!(across.is_sorted_by(|a, b| a - 0.002 <= *b) && across[0] < 0.01 && across[64] > 0.99, "{across:?}");
    assert!(across.iter().filter(|&&light| light > 0.1 && light < 0.9).count() >= 4, "{across:?}");
}

#[test]
fn cut_outs_and_glass_let_light_through() {
    let mut scene = sunlit_floor();
    let half_clear = scene.add_image(Image::from_fn([16, 16], |_, y| [255, 255, 255, if y < 8 { 0 } else { 255 }]));
    let roof = add_roof(
        &mut scene,
        Material { alpha: Alpha::Mask(0.5), ..lambertian() }.with_texture(Slot::BaseColor, half_clear),
    );
    let mut renderer = renderer(&scene);
    let picture = refreshed(&mut renderer, &scene);
    assert_near(at(&picture, -1.0, -0.2), 1.0, 0.01);
    assert_near(at(&picture, -1.0, 0.2), 0.0, 0.1);

    let material = scene.placed(roof).unwrap().shape.material;
    scene.edit_material(material, |material| *material = Material { transmission: 1.0, ..lambertian() });
    assert_near(at(&refreshed(&mut renderer, &scene), -1.0, 0.2), 1.0, 0.01);
}

#[test]
fn the_metal_in_a_leaded_pane_casts_a_shadow() {
    let mut scene = sunlit_floor();
    let half_metal = scene.add_image(Image::from_fn([16, 16], |_, y| [0, 255, if y < 8 { 0 } else { 255 }, 255]));
    let pane = Material { transmission: 1.0, metallic: 1.0, ..lambertian() };
    add_roof(&mut scene, pane.with_texture(Slot::MetallicRoughness, half_metal));
    let picture = radiance(&scene, &from_above());
    assert_near(at(&picture, -1.0, -0.2), 1.0, 0.01);
    assert_near(at(&picture, -1.0, 0.2), 0.0, 0.1);
}

#[test]
fn lamps_cast_shadows_every_way() {
    let kinds =
        [LightKind::Point, LightKind::Spot { inner: 0.9, outer: 1.0 }, LightKind::Spot { inner: 1.3, outer: 1.4 }];
    let aims = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y, Vec3::new(1.0, 1.0, 1.0)];
    let cases = kinds.map(|kind| (kind, Vec3::NEG_Y)).into_iter().chain(aims.map(|aim| (LightKind::Point, aim)));
    let mut scene = under_sky(0.0);
    add_floor(&mut scene, lambertian());
    add(&mut scene, Mesh::plane(Vec2::splat(0.3)), lambertian(), Vec3::new(0.5, 1.0, 0.25));
    let (lamp, mut renderer) = (scene.add(Object::light(Light::new(LightKind::Point, 1.0))), renderer(&scene));
    for (kind, aim) in cases {
        let place = Transform::looking_at(Vec3::Y * 2.0, Vec3::Y * 2.0 + aim);
        let mut lit = |casts_shadow| {
            scene.edit(lamp, |lamp| *lamp = Object::light(Light { casts_shadow, ..Light::new(kind, 20.0) }).at(place));
            refreshed(&mut renderer, &scene)
        };
        let (shadowed, open) = (lit(true), lit(false));
        assert_near(at(&shadowed, 1.0, 0.5), 0.0, 0.1);
        assert!(at(&open, 1.0, 0.5).x > 0.5);
        for (x, z) in [(1.0, -0.5), (-1.0, 0.5), (0.0, 0.0), (-1.9, -1.9), (1.9, -0.1)] {
            assert_near(at(&shadowed, x, z), at(&open, x, z), 0.01);
        }
    }
}

#[test]
fn maps_are_kept_while_the_camera_turns_and_redrawn_when_things_move() {
    let mut scene = sunlit_floor();
    let roof = add_roof(&mut scene, lambertian());
    scene.add(Object::light(Light::new(LightKind::Point, 1.0)).at(Vec3::Y * 2.0));
    let (mut renderer, mut view) = (renderer(&scene), View::new(&GPU, plain()));
    let mut maps_drawn = |scene: &Scene, target: Vec3| {
        renderer.update(scene);
        frame(
            &mut renderer,
            &mut view,
            &Camera::looking_at(Vec3::new(0.0, 0.5, 1.0), target),
            wgpu::TextureFormat::Rgba8Unorm,
        );
        view.statistics().shadow_maps
    };
    assert!(maps_drawn(&scene, Vec3::ZERO) > 6);
    assert_eq!(
        maps_drawn(&scene, Vec3::ZERO),
        2,
        "a small scene's two sun maps are completed once it is seen to stand still"
    );
    assert_eq!([Vec3::X, Vec3::Z * 9.0, Vec3::Y * 5.0].map(|target| maps_drawn(&scene, target)), [0; 3]);
    scene.edit(roof, |roof| roof.transform.translation.x += 0.1);
    assert!(maps_drawn(&scene, Vec3::ZERO) > 0);
    assert_eq!(maps_drawn(&scene, Vec3::ZERO), 0);
}

#[test]
fn a_camera_that_comes_near_gets_the_finer_maps_and_sees_what_a_new_one_would() {
    let mut scene = sunlit_floor();
    add_roof(&mut scene, lambertian());
    add(&mut scene, Mesh::cuboid(Vec3::ONE), lambertian(), Vec3::X * 30.0);
    let seen_from = |heights: &[f32]| {
        let (mut renderer, mut view) = (renderer(&scene), View::new(&GPU, plain()));
        let shot = |&height: &f32| {
            let camera = Camera::looking_at(Vec3::new(0.0, height, 1.0), Vec3::ZERO);
            (frame(&mut renderer, &mut view, &camera, wgpu::TextureFormat::Rgba8Unorm), view.statistics().shadow_maps)
        };
        heights.iter().map(shot).collect::<Vec<_>>()
    };
    let (arriving, new) = (seen_from(&[100.0, 100.0, 0.5]), seen_from(&[0.5, 0.5]));
    assert_eq!((arriving[1].1, arriving[2].1), (1, 4));
    assert!(arriving[2].0 == new[1].0);
}

#[test]
fn a_turning_sun_draws_less_and_shows_the_same() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut scene = sunlit_floor();
    for _ in 0..150 {
        let place = Vec3::new(random.f32() * 4.0 - 2.0, random.f32() * 0.6, random.f32() * 4.0 - 2.0);
        add(&mut scene, Mesh::cuboid(Vec3::splat(0.08)), lambertian(), place);
    }
    let (mut renderer, mut view) = (renderer(&scene), View::new(&GPU, plain()));
    for step in 0..6 {
        let [eye, gaze, sun] =
            [0.7, 2.1, 1.3].map(|rate| Vec2::from_angle(step as f32 * rate)).map(|v| Vec3::new(v.x, 0.4, v.y));
        let camera = Camera::looking_at(eye, eye - gaze);
        scene.set_sun(Sun::new(sun, PI));
        renderer.update(&scene);
        let mut draw =
            || (frame(&mut renderer, &mut view, &camera, wgpu::TextureFormat::Rgba8Unorm), view.statistics().triangles);
        let (turning, stopped) = (draw(), draw());
        assert!(turning.0 == stopped.0 && turning.1 < stopped.1, "step {step}");
    }
}

#[test]
fn a_scene_far_from_the_origin_or_in_millimetres_looks_the_same() {
    let placed = |scale: f32, origin: Vec3| {
        let mut scene = sunlit_floor();
        add_roof(&mut scene, Material::matte(Vec3::X));
        for id in scene.objects().map(|(id, _)| id).collect::<Vec<_>>() {
            scene.edit(id, |object| {
                object.transform.scale *= scale;
                object.transform.translation = object.transform.translation * scale + origin;
            });
        }
        radiance(&scene, &Camera::looking_at(origin + Vec3::new(1.0, 4.0, 3.0) * scale, origin))
    };
    let usual = placed(1.0, Vec3::ZERO);
    for other in
        [placed(1.0, Vec3::new(65536.0, 0.0, -131_072.0)), placed(1000.0, Vec3::ZERO), placed(0.001, Vec3::ZERO)]
    {
        let differing = usual.pixels().iter().zip(other.pixels()).filter(|(a, b)| !a.abs_diff_eq(**b, 0.3)).count();
        assert!(differing < 15, "{differing} pixels differ");
    }
}

#[test]
fn no_light_comes_under_a_thin_wall() {
    let mut scene = under_sky(0.0);
    add_floor(&mut scene, lambertian());
    add(&mut scene, Mesh::cuboid(Vec3::new(0.001, 2.0, 4.0)), lambertian(), Vec3::Y);
    let foot = Camera::looking_at(Vec3::new(-0.1, 0.1, 0.0), Vec3::ZERO);
    for light in [Light::new(LightKind::Directional, PI), Light::new(LightKind::Point, 20.0)] {
        for from in [Vec3::new(1.5, 1.5, 0.3), Vec3::new(2.0, 0.6, 1.0), Vec3::new(0.7, 1.9, -0.4)] {
            let mut scene = scene.clone();
            scene.add(Object::light(light).at(Transform::looking_at(from, Vec3::ZERO)));
            // What is left lies within a texel of the wall.
            let mean = radiance(&scene, &foot).pixels().iter().sum::<Vec4>().x / (SIDE * SIDE) as f32;
            assert!(mean < 0.005, "{mean} from a {:?} at {from}", light.kind);
        }
    }
}

#[test]
fn lines_and_points_leave_shadows_alone() {
    let mut scene = sunlit_floor();
    add_roof(&mut scene, lambertian());
    let without = radiance(&scene, &from_above());
    let marks = [Topology::Lines, Topology::Points].map(|topology| {
        let ends = vec![Vec3::new(-1e4, -0.01, 0.0), Vec3::new(1e4, -0.01, 0.0)];
        add(&mut scene, Mesh { topology, ..Mesh::new(ends, vec![0, 1]) }, lambertian(), Vec3::ZERO)
    });
    assert_eq!(largest_difference(&radiance(&scene, &from_above()), &without), 0.0);

    let (mut renderer, mut view) = (renderer(&scene), View::new(&GPU, plain()));
    let maps_drawn = [0; 3].map(|_| {
        marks.iter().for_each(|&id| scene.edit(id, |mark| mark.transform.translation.y += 0.2));
        renderer.update(&scene);
        frame(&mut renderer, &mut view, &from_above(), wgpu::TextureFormat::Rgba8Unorm);
        view.statistics().shadow_maps
    });
    assert_eq!(maps_drawn[2], 0);
}

#[test]
fn what_was_once_far_away_or_blinding_leaves_no_trace() {
    let mut scene = sunlit_floor();
    add_roof(&mut scene, lambertian());
    let mut renderer = renderer(&scene);
    let before = refreshed(&mut renderer, &scene);
    let stray = add(&mut scene, Mesh::cuboid(Vec3::ONE), glowing(Vec3::splat(1e12)), Vec3::X * 1e5);
    refreshed(&mut renderer, &scene);
    let material = scene.placed(stray).unwrap().shape.material;
    scene.remove(stray);
    scene.remove_material(material);
    assert!(largest_difference(&refreshed(&mut renderer, &scene), &before) < 0.01);
}

#[test]
fn a_floor_does_not_shadow_itself_in_grazing_light() {
    for (kind, height) in [(LightKind::Directional, 0.1), (LightKind::Directional, 0.25), (LightKind::Point, 0.2)] {
        let [shadowed, open] = [true, false].map(|casts_shadow| {
            let mut scene = under_sky(0.0);
            add_floor(&mut scene, lambertian());
            let place = Transform::looking_at(Vec3::new(2.0, height, 0.7), Vec3::ZERO);
            scene.add(Object::light(Light { casts_shadow, ..Light::new(kind, 50.0) }).at(place));
            radiance(&scene, &from_above())
        });
        for (shadowed, open) in shadowed.pixels().iter().zip(open.pixels()) {
            assert_near(shadowed.truncate(), open.truncate(), 0.01);
        }
    }
}

#[test]
fn glass_that_is_lit_and_seen_head_on_shows_the_floor() {
    let mut scene = sunlit_floor();
    scene.set_sun(Sun::new(Vec3::Y, PI));
    add_roof(&mut scene, Material { transmission: 1.0, ..lambertian() });
    assert_near(at(&radiance(&scene, &from_above()), 0.0, 0.0), 1.0, 0.02);
}
