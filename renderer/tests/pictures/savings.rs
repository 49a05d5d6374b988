//! What saves memory must not show in the picture.

use crate::*;
use moodroom_renderer::assets::{Image, Slot, Sun};

fn grazing_sun() -> Scene {
    let mut scene = under_sky(0.2);
    scene.set_sun(Sun::new(Vec3::new(1.0, 0.25, 0.3), 3.0));
    scene
}

#[test]
fn the_slim_gbuffer_shows_what_the_full_one_does() {
    let mut random = fastrand::Rng::with_seed(3);
    for (roughness, metallic) in [(0.1, 1.0), (0.5, 0.4), (1.0, 0.0)] {
        let mut scene = grazing_sun();
        let leans = Vec::from_iter((0..64).map(|_| [random.u8(70..186), random.u8(70..186), 220, 255]));
        let bumps = scene.add_image(Image::from_fn([8, 8], |x, y| leans[(8 * y + x) as usize]));
        let smooth = Material { roughness, metallic, ..Material::matte(Vec3::new(0.8, 0.5, 0.3)) };
        add_floor(&mut scene, smooth.clone().with_texture(Slot::Normal, bumps));
        add(&mut scene, Mesh::sphere(0.8, 48, 24), smooth.clone().with_texture(Slot::Normal, bumps), Vec3::Z);
        add(&mut scene, Mesh::sphere(0.8, 48, 24), smooth, -Vec3::Z);

        let mut renderer = renderer(&scene);
        let slim = refreshed(&mut renderer, &scene);
        add(&mut scene, Mesh::cuboid(Vec3::splat(0.01)), glowing(Vec3::splat(0.01)), Vec3::Z);
        let full = refreshed(&mut renderer, &scene);
        let shares = slim.pixels().iter().zip(full.pixels()).map(|(slim, full)| (slim.y - full.y).abs() / full.y);
        let mean = shares.sum::<f32>() / (SIDE * SIDE) as f32;
        assert!(mean > 0.0 && mean < 0.015, "they differ by {mean} at roughness {roughness}");
    }
}

/// A scene as the slim G-buffer shows it, and as the full one does. Something small must be able to hide at `hidden`.
fn slim_and_full(mut scene: Scene, hidden: Vec3, settings: Settings) -> [Picture; 2] {
    let slim = still(&scene, &from_above(), Channel::Radiance, settings);
    add(&mut scene, Mesh::cuboid(Vec3::splat(0.01)), glowing(Vec3::splat(0.01)), hidden);
    [slim, still(&scene, &from_above(), Channel::Radiance, settings)]
}

#[test]
fn the_bumps_of_a_flat_floor_hide_none_of_its_sky_at_any_gloss() {
    for (roughness, metallic) in [(0.1, 0.0), (0.2, 1.0), (0.6, 0.0)] {
        let mut scene = under_sky(1.0);
        let leans = [[190, 128, 238, 255], [128, 66, 238, 255]];
        let bumps = scene.add_image(Image::from_fn([4, 4], |x, y| leans[(x + y) as usize % 2]));
        let material = Material { roughness, metallic, ..Material::matte(Vec3::splat(0.8)) };
        add_floor(&mut scene, material.with_texture(Slot::Normal, bumps));
        let [slim, full] = slim_and_full(scene, -Vec3::Y, Settings { ambient_occlusion: true, ..plain() });
        let difference = largest_difference(&slim, &full);
        assert!(difference < 0.02, "they differ by {difference} at roughness {roughness}");
    }
}

#[test]
fn a_highlight_on_a_gently_curved_normal_map_has_no_steps() {
    for lean in [0, 40] {
        let mut scene = under_sky(0.0);
        scene.set_sun(Sun::new(Vec3::new(0.01 * f32::from(lean) + 0.25, 1.0, 0.1), 1.0));
        let ramp = Image::from_fn([SIDE; 2], |x, _| [126 + lean + (x / 16) as u8, 128, 250, 255]);
        let bumps = scene.add_image(ramp);
        let material = Material { roughness: 0.27, metallic: 1.0, ..Material::matte(Vec3::ONE) };
        add_floor(&mut scene, material.with_texture(Slot::Normal, bumps));
        let [slim, full] = slim_and_full(scene, -Vec3::Y, plain());
        for x in 0..SIDE {
            let column = |picture: &Picture| (0..SIDE).map(|y| picture.pixel(x, y).unwrap().y).sum::<f32>();
            let ratio = column(&slim) / column(&full);
            assert!((ratio - 1.0).abs() < 0.05, "column {x} is {ratio} of what it should be at a lean of {lean}");
        }
    }
}

#[test]
fn a_two_channel_map_gives_the_roughness_and_metal_of_its_texel() {
    let picture = |material: &dyn Fn(&mut Scene) -> Material| {
        let mut scene = grazing_sun();
        let material = material(&mut scene);
        add(&mut scene, Mesh::sphere(1.5, 48, 24), material, Vec3::ZERO);
        radiance(&scene, &from_above())
    };
    let orange = |roughness, metallic| Material { roughness, metallic, ..Material::matte(Vec3::new(0.8, 0.5, 0.1)) };
    let mapped = picture(&|scene| {
        let map = scene.add_image(Image::from_fn([1, 1], |_, _| [0, 153, 204, 255]));
        orange(1.0, 1.0).with_texture(Slot::MetallicRoughness, map)
    });
    assert!(largest_difference(&mapped, &picture(&|_| orange(0.6, 0.8))) < 0.01);
}

#[test]
fn more_triangles_than_one_pass_or_sixteen_bits_hold_all_show_and_cast_shadows() {
    let seen = |cells: u32| {
        let mut scene = grazing_sun();
        add_floor(&mut scene, lambertian());
        let roof = Mesh::grid([cells; 2], |uv| (Vec3::new(uv.x, 0.3, uv.y), Vec3::Y));
        add(&mut scene, roof, Material { double_sided: true, ..Material::matte(Vec3::X) }, Vec3::ZERO);
        radiance(&scene, &from_above())
    };
    assert!(largest_difference(&seen(1), &seen(260)) < 0.02);
}

#[test]
fn a_material_that_is_drawn_forward_leaves_the_gbuffer_slim() {
    let mut scene = grazing_sun();
    add_floor(&mut scene, Material { metallic: 0.3, roughness: 0.31, ..Material::matte(Vec3::splat(0.5)) });
    let with = |material| {
        let mut scene = scene.clone();
        add(&mut scene, Mesh::cuboid(Vec3::splat(0.01)), material, -Vec3::Y);
        radiance(&scene, &from_above())
    };
    let (slim, glow) = (with(Material::default()), Material { emissive: Vec3::splat(0.01), ..Material::default() });
    assert!(largest_difference(&slim, &with(glow.clone())) > 0.0);
    for layered in [Material { clearcoat: 1.0, ..glow.clone() }, Material { sheen_color: Vec3::ONE, ..glow }] {
        assert_eq!(largest_difference(&slim, &with(layered)), 0.0);
    }
}
