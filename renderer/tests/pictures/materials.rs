//! Surfaces: sides, normals, alpha, glass and texture mappings.

use crate::*;
use moodroom_renderer::{
    assets::{Alpha, Image, Mapping, Sampler, Slot, Sun, Texture, Topology},
    glam::{Affine2, Quat},
};
use std::f32::consts::PI;

#[test]
fn mirrored_and_stretched_objects_keep_their_outsides_and_true_normals() {
    let mut scene = under_sky(1.0);
    let ball = add(&mut scene, Mesh::sphere(1.0, 96, 48), lambertian(), Vec3::ZERO);
    for scale in [Vec3::new(1.8, 1.0, 1.0), Vec3::new(-1.8, 1.0, 1.0), Vec3::new(-1.8, -1.0, -1.0)] {
        scene.edit(ball, |ball| ball.transform.scale = scale);
        let x = 16.0 * 4.0 / SIDE as f32;
        let expected = Vec3::new(x / (1.8 * 1.8), (1.0 - (x / 1.8).powi(2)).sqrt(), 0.0).normalize();
        assert_near(at(&still(&scene, &from_above(), Channel::Normal, plain()), x, 0.0), expected, 0.01);
    }
}

#[test]
fn a_normal_map_leans_the_same_way_with_or_without_tangents_mirrored_or_from_behind() {
    for tangents in [vec![], vec![Vec4::new(1.0, 0.0, 0.0, 1.0); 4]] {
        let mut scene = under_sky(1.0);
        let right_and_up = scene.add_image(Image::from_fn([1, 1], |_, _| [189, 173, 230, 255]));
        let material = Material { double_sided: true, ..lambertian() }.with_texture(Slot::Normal, right_and_up);
        let floor = add(&mut scene, Mesh { tangents, ..Mesh::plane(Vec2::ONE) }, material, Vec3::ZERO);
        let normal = |scene: &Scene| middle(&still(scene, &from_above(), Channel::Normal, plain()));
        assert_near(normal(&scene), Vec3::new(0.48, 0.8, -0.36), 0.02);
        scene.edit(floor, |floor| floor.transform.scale.x = -1.0);
        assert_near(normal(&scene), Vec3::new(-0.48, 0.8, -0.36), 0.02);
        // Turned over about z, its front's normal is (−0.48, −0.8, −0.36), and the back's is the opposite.
        scene.edit(floor, |floor| {
            (floor.transform.scale.x, floor.transform.rotation) = (1.0, Quat::from_rotation_z(PI))
        });
        assert_near(normal(&scene), Vec3::new(0.48, 0.8, 0.36), 0.02);
    }
}

#[test]
fn a_back_is_drawn_only_if_double_sided_and_is_lit_by_its_own_normal() {
    for (double_sided, normals, expected) in [(false, true, 0.0), (true, true, 1.0), (true, false, 1.0)] {
        let mut scene = under_sky(0.0);
        scene.set_sun(Sun::new(Vec3::Y, PI));
        let mut mesh = Mesh::plane(Vec2::ONE);
        mesh.normals.retain(|_| normals);
        let sheet = add(&mut scene, mesh, Material { double_sided, ..lambertian() }, Vec3::ZERO);
        scene.edit(sheet, |sheet| sheet.transform.rotation = Quat::from_rotation_x(PI));
        assert_near(middle(&radiance(&scene, &from_above())), expected, 0.01);
    }
}

#[test]
fn blended_sheets_stack_from_far_to_near_whatever_the_scenes_order() {
    let mut scene = under_sky(0.0);
    for (height, color) in [(2.0, Vec3::X), (1.0, Vec3::Y), (3.0, Vec3::Z)] {
        let material = Material { alpha: Alpha::Blend, base_color: Vec4::W * 0.5, ..glowing(color) };
        add(&mut scene, Mesh::plane(Vec2::ONE), material, Vec3::Y * height);
    }
    assert_near(middle(&radiance(&scene, &from_above())), Vec3::new(0.25, 0.125, 0.5), 0.01);
}

#[test]
fn a_volume_dims_what_is_behind_it_by_its_thickness() {
    let mut scene = under_sky(0.0);
    add_floor(&mut scene, glowing(Vec3::ONE));
    let attenuation_color = Vec3::new(0.5, 0.8, 1.0);
    let glass = Material {
        transmission: 1.0,
        roughness: 0.0,
        thickness: 0.5,
        attenuation_color,
        attenuation_distance: 0.5,
        ..Material::default()
    };
    let block = add(&mut scene, Mesh::cuboid(Vec3::splat(0.5)), glass, Vec3::Y);
    scene.edit(block, |block| block.transform.scale *= 2.0);
    assert_near(middle(&radiance(&scene, &from_above())), 0.96 * attenuation_color * attenuation_color, 0.01);
}

#[test]
fn the_index_of_refraction_sets_reflectance_in_both_paths() {
    let black = Material { base_color: Vec4::W, roughness: 0.0, ior: 2.0, ..Material::default() };
    let tint = Vec3::new(1.0, 0.5, 0.25);
    for (material, expected) in
        [(black.clone(), Vec3::ONE / 9.0), (Material { specular_color: tint, ..black }, tint / 9.0)]
    {
        let mut scene = under_sky(1.0);
        add_floor(&mut scene, material);
        assert_near(middle(&radiance(&scene, &from_above())), expected, 0.01);
    }
}

#[test]
fn unlit_colour_ignores_light_and_automatic_exposure() {
    for sky in [0.001, 5000.0] {
        let mut scene = under_sky(sky);
        add_floor(&mut scene, lambertian());
        add(
            &mut scene,
            Mesh::plane(Vec2::ONE),
            Material { unlit: true, ..Material::matte(Vec3::new(0.8, 0.4, 0.1)) },
            Vec3::Y,
        );
        let settings = Settings { exposure: Settings::default().exposure, ..plain() };
        assert_near(middle(&still(&scene, &from_above(), Channel::Final, settings)), Vec3::new(0.8, 0.4, 0.1), 0.01);
    }
}

#[test]
fn textures_follow_their_mapping_and_transform() {
    let half_turn = Affine2::from_angle_translation(PI, Vec2::ONE);
    // Where the image's top left quarter, which is red, is seen.
    let cases = [
        (Mapping::Uv, Affine2::IDENTITY, (-0.5, -0.5), (0.5, -0.5)),
        (Mapping::Uv, half_turn, (0.5, 0.5), (-0.5, -0.5)),
        (Mapping::SecondUv, Affine2::IDENTITY, (0.5, -0.5), (-0.5, -0.5)),
        (Mapping::World, Affine2::IDENTITY, (1.25, -0.75), (0.75, -0.75)),
        (Mapping::Screen, Affine2::from_scale(Vec2::splat(2.0)), (0.5, -1.5), (-0.5, -1.5)),
    ];
    for (mapping, transform, red, white) in cases {
        let mut scene = under_sky(1.0);
        let image =
            scene.add_image(Image::from_fn([2, 2], |x, y| if x + y == 0 { [255, 0, 0, 255] } else { [255; 4] }));
        let texture = Texture { image, mapping, transform, sampler: Sampler { nearest: true, ..Sampler::default() } };
        let mut mesh = Mesh::plane(Vec2::splat(4.0));
        mesh.uvs[1] = mesh.uvs[0].iter().map(|uv| Vec2::new(1.0 - uv.x, uv.y)).collect();
        add(&mut scene, mesh, lambertian().with_texture(Slot::BaseColor, texture), Vec3::ZERO);
        let picture = radiance(&scene, &from_above());
        assert_eq!([red, white].map(|(x, z)| at(&picture, x, z).round()), [Vec3::X, Vec3::ONE], "{mapping:?}");
    }
}

#[test]
fn a_material_with_every_texture_draws_within_default_limits() {
    use Slot::*;
    let mut scene = under_sky(1.0);
    let white = scene.add_image(Image::from_fn([1, 1], |_, _| [255; 4]));
    let slots = [
        BaseColor,
        MetallicRoughness,
        Normal,
        Emissive,
        Occlusion,
        Transmission,
        Thickness,
        Clearcoat,
        ClearcoatRoughness,
        ClearcoatNormal,
        SheenColor,
        SheenRoughness,
        Specular,
        SpecularColor,
    ];
    let material = Material { clearcoat: 1.0, ..Material::default() };
    add_floor(&mut scene, slots.into_iter().fold(material, |material, slot| material.with_texture(slot, white)));
    assert_near(middle(&radiance(&scene, &from_above())), 1.0, 0.02);
}

#[test]
fn points_and_lines_show_their_vertex_colours() {
    for (topology, positions) in
        [(Topology::Points, vec![Vec3::ZERO, Vec3::X]), (Topology::Lines, vec![Vec3::NEG_X, Vec3::X])]
    {
        let mut scene = under_sky(0.0);
        let mesh =
            Mesh { topology, colors: vec![Vec4::new(0.0, 0.5, 1.0, 1.0); 2], ..Mesh::new(positions, vec![0, 1]) };
        add(&mut scene, mesh, Material::default(), Vec3::ZERO);
        let picture = radiance(&scene, &from_above());
        assert_near(middle(&picture), Vec3::new(0.0, 0.5, 1.0), 0.01);
        assert_near(at(&picture, 0.0, 0.3), 0.0, 0.01);
    }
}

#[test]
fn a_hosts_texture_stands_in_for_an_image() {
    let mut scene = under_sky(1.0);
    let image = scene.add_image(Image::from_fn([1, 1], |_, _| [255, 0, 0, 255]));
    add_floor(&mut scene, lambertian().with_texture(Slot::BaseColor, image));
    let screen = GPU.target("host's", [4, 4], wgpu::TextureFormat::Rgba8UnormSrgb);
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    let mut grey = renderer(&under_sky(0.25));
    grey.draw(&mut encoder, &mut View::new(&GPU, plain()), &from_above(), &screen).unwrap();
    GPU.queue.submit([encoder.finish()]);

    let mut renderer = renderer(&scene);
    for (texture, expected) in [(Some(&screen), Vec3::splat(0.25)), (None, Vec3::X)] {
        renderer.lend_texture(image, texture);
        assert_near(middle(&refreshed(&mut renderer, &scene)), expected, 0.02);
    }
}

fn veil(color: Vec3) -> Material {
    Material { alpha: Alpha::Blend, base_color: Vec4::W * 0.5, ..glowing(color) }
}

#[test]
fn a_blended_thing_shows_inside_another_and_inside_glass() {
    let glass = Material { transmission: 1.0, roughness: 0.0, ..lambertian() };
    for (outer, expected) in [(veil(Vec3::X), Vec3::new(0.5, 0.25, 0.0)), (glass, Vec3::Y * 0.5)] {
        let mut scene = under_sky(0.0);
        add(&mut scene, Mesh::sphere(1.0, 16, 8), outer, Vec3::ZERO);
        add(&mut scene, Mesh::sphere(0.4, 16, 8), veil(Vec3::Y), Vec3::Y * 0.2);
        assert_near(middle(&radiance(&scene, &from_above())), expected, 0.01);
    }
}

#[test]
fn parallel_rays_sort_blended_sheets_by_depth_alone() {
    let mut scene = under_sky(0.0);
    add(&mut scene, Mesh::plane(Vec2::splat(9.0)), veil(Vec3::X), Vec3::new(3.0, 0.1, 0.0));
    add_floor(&mut scene, veil(Vec3::Y));
    assert_near(middle(&radiance(&scene, &from_above())), Vec3::new(0.5, 0.25, 0.0), 0.01);
}

#[test]
fn a_regular_mask_keeps_its_cover_and_colour_at_any_distance() {
    for repeats in [0.7, 1.3, 3.3, 7.3, 91.7] {
        let mut scene = under_sky(1.0);
        let is_dot = |x: u32, y: u32| (x % 16).abs_diff(8) < 4 && (y % 16).abs_diff(8) < 5;
        let dots =
            scene.add_image(Image::from_fn([256; 2], |x, y| if is_dot(x, y) { [255, 0, 0, 255] } else { [0; 4] }));
        let mut fence = Mesh::plane(Vec2::splat(4.0));
        fence.uvs[0].iter_mut().for_each(|uv| *uv *= repeats);
        let material = Material { alpha: Alpha::Mask(0.5), ..lambertian() }.with_texture(Slot::BaseColor, dots);
        add(&mut scene, fence, material, Vec3::ZERO);
        let mean = radiance(&scene, &from_above()).pixels().iter().sum::<Vec4>() / (SIDE * SIDE) as f32;
        assert!((mean.y - 0.75).abs() < 0.08 && mean.x > 0.9, "{mean} with {repeats} repeats");
    }
}
