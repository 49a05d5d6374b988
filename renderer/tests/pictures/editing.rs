//! A renderer that follows edits shows what a new one would.

use crate::{shadows::sunlit_floor, *};
use moodroom_renderer::assets::{Alpha, Image, Light, LightKind, MorphTarget, Skin, Slot};
use std::sync::Arc;

#[test]
fn after_any_edits_the_picture_is_that_of_a_fresh_renderer() {
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut scene = sunlit_floor();
        // The scene's bounds stay put, and with them the shadow maps' texels.
        add(&mut scene, Mesh::cuboid(Vec3::new(0.1, 6.0, 0.1)), lambertian(), Vec3::ZERO);
        let image = scene.add_image(Image::from_fn([2, 2], |_, _| [255; 4]));
        let meshes = [0.3, 0.5].map(|side| scene.add_mesh(Mesh::cuboid(Vec3::splat(side))).unwrap());
        let materials = [lambertian(), lambertian().with_texture(Slot::BaseColor, image)]
            .map(|material| scene.add_material(material));
        let (mut renderer, mut objects) = (renderer(&scene), vec![scene.add(Object::shape(meshes[0], materials[0]))]);
        for step in 1..=60 {
            let color = Vec3::new(random.f32(), random.f32(), random.f32());
            let (place, pick) = (color * Vec3::new(3.0, 1.0, 3.0) - Vec3::new(1.5, -0.3, 1.5), random.usize(..2));
            let object = *random.choice(&objects).unwrap();
            match random.u8(..11) {
                0..3 => objects.push(scene.add(Object::shape(meshes[pick], materials[random.usize(..2)]).at(place))),
                3 if step % 3 == 0 => {
                    objects.push(scene.add(Object::light(Light::new(LightKind::Point, 0.3)).at(place)))
                }
                3 | 4 => scene.edit(object, |object| object.transform.translation = place),
                5 => scene.edit(object, |object| object.visible ^= true),
                6 => scene.remove(object),
                7 => scene.set_mesh(meshes[pick], Mesh::sphere(0.1 + color.x * 0.3, 8, 4)).unwrap(),
                8 => scene.edit_material(materials[pick], |material| material.base_color = color.extend(1.0)),
                9 => scene.edit_material(materials[pick], |material| {
                    material.alpha = if color.x < 0.5 { Alpha::Mask(0.5) } else { Alpha::Opaque }
                }),
                _ => scene.set_image(image, Image::from_fn([2, 2], |_, _| [0; 4].map(|_| random.u8(..)))),
            }
            let followed = refreshed(&mut renderer, &scene);
            if step % 20 == 0 {
                let difference = largest_difference(&followed, &radiance(&scene, &from_above()));
                assert!(difference < 0.02, "seed {seed}, step {step}: {difference}");
            }
        }
    }
}

#[test]
fn another_scene_replaces_the_first_whole() {
    let mut first = sunlit_floor();
    add(&mut first, Mesh::cuboid(Vec3::ONE), lambertian(), Vec3::Y);
    let (mut renderer, second) = (renderer(&first), sunlit_floor());
    refreshed(&mut renderer, &first);
    assert!(largest_difference(&refreshed(&mut renderer, &second), &radiance(&second, &from_above())) < 0.005);
}

#[test]
fn joints_and_morph_weights_move_a_mesh_and_its_shadow() {
    let mut scene = sunlit_floor();
    let mesh = Mesh {
        joints: vec![[0; 4]; 4],
        joint_weights: vec![Vec4::X; 4],
        morph_targets: vec![MorphTarget { positions: vec![Vec3::NEG_Z; 4], ..MorphTarget::default() }],
        ..Mesh::plane(Vec2::splat(0.5))
    };
    let sheet = add(&mut scene, mesh, Material::matte(Vec3::X), Vec3::ZERO);
    let joint = scene.add(Object::new(moodroom_renderer::assets::Content::Group).at(Vec3::Y));
    let skin = Skin { joints: vec![joint], joint_from_mesh: vec![Default::default()] };
    scene.edit(sheet, |sheet| sheet.as_shape_mut().unwrap().skin = Some(Arc::new(skin)));
    let mut renderer = renderer(&scene);
    let mut assert_lies_at = |scene: &Scene, z: f32| {
        let picture = refreshed(&mut renderer, scene);
        for other in [-1.0, 0.0, 1.0] {
            assert_eq!(
                [0.0, -1.0].map(|x| at(&picture, x, other).y < 0.1),
                [other == z; 2],
                "{other} with the sheet at {z}"
            );
        }
    };
    assert_lies_at(&scene, 0.0);
    scene.edit(joint, |joint| joint.transform.translation.z = 1.0);
    assert_lies_at(&scene, 1.0);
    scene.edit(sheet, |sheet| sheet.as_shape_mut().unwrap().morph_weights = vec![2.0]);
    assert_lies_at(&scene, -1.0);
}

#[test]
fn copies_are_one_draw_and_what_is_out_of_view_none() {
    let mut scene = under_sky(1.0);
    let (mesh, material) = (scene.add_mesh(Mesh::cuboid(Vec3::splat(0.01))).unwrap(), scene.add_material(lambertian()));
    for i in 0..200 {
        scene.add(Object::shape(mesh, material).at(Vec3::X * (i as f32 * 0.01 + if i < 150 { 0.0 } else { 9.0 })));
    }
    let mut view = View::new(&GPU, plain());
    frame(&mut renderer(&scene), &mut view, &from_above(), wgpu::TextureFormat::Rgba8Unorm);
    assert_eq!((view.statistics().draws, view.statistics().triangles), (1, 150 * 12));
}
