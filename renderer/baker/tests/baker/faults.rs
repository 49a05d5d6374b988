//! What bakers are known to get wrong.

use crate::*;
use moodroom_assets::{Light, LightKind};
use moodroom_baker::{BakeError, Baker};

#[test]
fn a_sunk_crate_casts_no_buried_shadow() {
    // A white world under a white sky has the sky's light everywhere, but for inside the crate.
    for scale in [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)] {
        let mut scene = under(1.0);
        add(&mut scene, square(12.0), grey(1.0), Vec3::ZERO);
        let rotation = Quat::from_rotation_y(0.4);
        add(&mut scene, Mesh::cuboid(Vec3::ONE), grey(1.0), Transform { rotation, scale, ..Transform::IDENTITY });
        let baked = Baked::draft(&scene);
        for along in (-50..=50).map(|step| step as f32 / 101.0) {
            let beside = rotation * Vec3::new(0.501, 0.001, along);
            assert_near(baked.seen(beside, Vec3::NEG_Y).y, 0.97, 0.08);
            assert_near(baked.seen(beside, rotation * Vec3::NEG_X).y, 0.97, 0.08);
        }
    }
}

#[test]
fn meshes_that_meet_in_the_open_show_no_seam() {
    let mut scene = under(1.0);
    add(&mut scene, square(4.0), grey(0.5), Vec3::X * -2.0);
    add(&mut scene, square(4.0), grey(0.5), turned(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2), Vec3::X * 2.0));
    add(&mut scene, Mesh::cuboid(Vec3::new(5.0, 0.1, 2.0)), grey(0.5), Vec3::new(0.7, 1.0, 0.0));
    let baked = Baked::draft(&scene);
    for z in (-19..=19).map(|step| step as f32 / 10.0) {
        // Two hundredths, and a step of the nine bits that light is kept in.
        assert_near(baked.on_floor(-1e-3, z), baked.on_floor(1e-3, z), 0.024);
    }
}

#[test]
fn parts_thinner_than_a_texel_and_each_instance_get_their_own_light() {
    let mut scene = under(1.0);
    add(&mut scene, room(Vec3::splat(4.0)), grey(0.0), Vec3::X * 5.0);
    let outside = add(&mut scene, Mesh::cuboid(Vec3::new(1e-3, 1e-3, 1.0)), grey(0.5), Vec3::ZERO);
    let inside = scene.add(scene.object(outside).unwrap().clone().at(Vec3::X * 5.0));
    let baked = Baked::draft(&scene);
    assert_near(baked.seen(Vec3::Y, Vec3::NEG_Y).y, 0.98, 0.05);
    assert_eq!(baked.seen(Vec3::new(5.0, 1.0, 0.0), Vec3::NEG_Y), Vec3::ZERO);
    assert!(std::sync::Arc::ptr_eq(&baked.light.places[&outside].uvs, &baked.light.places[&inside].uvs));
}

#[test]
fn degenerate_and_duplicate_triangles_change_nothing() {
    let (mut scene, mut floor) = (under(1.0), square(2.0));
    floor.indices = floor.indices.repeat(2000);
    floor.indices.extend([[0, 0, 0], [0, 1, 1], [2, 1, 2]].as_flattened().repeat(1000));
    add(&mut scene, floor, grey(0.5), Vec3::ZERO);
    add(&mut scene, Mesh::new(vec![Vec3::ZERO, Vec3::X, Vec3::X * 2.0], vec![0, 1, 2]), grey(0.5), Vec3::Y);
    add(&mut scene, Mesh::cuboid(Vec3::ONE), grey(0.5), Transform { scale: Vec3::ZERO, ..Transform::IDENTITY });
    assert_near(Baked::draft(&scene).on_floor(0.2, 0.3), 1.0, 0.005);
}

#[test]
fn any_soup_at_any_scale_gets_finite_light() {
    assert_eq!(bake(&Scene::new(), Quality::Draft).unwrap().lightmaps, []);
    for (seed, scale) in [1e-30, 1e-6, 1.0, 9e8, 1e37].into_iter().enumerate() {
        let (mut scene, mut random) = (under(1.0), fastrand::Rng::with_seed(seed as u64));
        let positions = (0..10).map(|_| Vec3::new(random.f32(), random.f32(), random.f32()) * scale).collect();
        let soup = Mesh::new(positions, (0..18).map(|_| random.u32(..10)).collect());
        add(&mut scene, soup, Material { emissive: Vec3::ONE, ..grey(0.9) }, Vec3::ZERO);
        scene.add(Object::light(Light::new(LightKind::Point, 1.0)));
        if scale > 1e9 {
            assert!(matches!(bake(&scene, Quality::Draft), Err(BakeError::TooLarge { .. })));
            continue;
        }
        let light = bake(&scene, Quality::Draft).unwrap();
        let texels = light.lightmaps.iter().flat_map(|map| map.light.iter());
        assert!(texels.clone().all(|texel| texel.is_finite() && texel.min_element() >= 0.0), "at {scale}");
        assert!(BakedLight::from_bytes(&light.to_bytes(&scene), &scene).is_ok(), "at {scale}");
    }
}

#[test]
fn a_vast_ground_leaves_a_room_its_density_and_its_probes() {
    let mut scene = under(1.0);
    add(&mut scene, square(2000.0), grey(0.5), Vec3::Y * -1.6);
    let walls = add(&mut scene, room(Vec3::new(6.0, 3.0, 5.0)), grey(0.5), Vec3::ZERO);
    let light = bake(&scene, Quality::Draft).unwrap();
    let texels = (light.places[&walls].scale * UVec2::from(light.lightmaps[0].size).as_vec2()).element_product();
    assert!(texels > 126.0 * 16.0 * 16.0, "{texels}");
    assert!(light.probes.unwrap().bounds.size().max_element() < 7.0);
}

#[test]
fn probes_inside_solids_darken_nothing() {
    let mut scene = under(1.0);
    add(&mut scene, square(4.0), grey(1.0), Vec3::ZERO);
    add(&mut scene, Mesh::cuboid(Vec3::splat(2.0)), grey(1.0), Vec3::Y * 0.9);
    let grid = bake(&scene, Quality::Draft).unwrap().probes.unwrap();
    grid.probes.iter().for_each(|probe| assert_near(probe[0].y, 0.97, 0.08));
}

#[test]
fn a_second_uv_set_is_kept_only_if_it_is_sound() {
    let tiled = Mesh::cuboid(Vec3::ONE);
    let slot = |(vertex, uv): (usize, &Vec2)| {
        (*uv * 0.8 + 0.1 + Vec2::new((vertex / 4 % 3) as f32, (vertex / 12) as f32)) / 3.0
    };
    let apart: Vec<Vec2> = tiled.uvs[0].iter().enumerate().map(slot).collect();
    let in_a_corner = apart.iter().map(|uv| *uv * 0.6 + 0.4).collect();
    for (second, is_kept) in [(apart, true), (in_a_corner, true), (tiled.uvs[0].clone(), false)] {
        let (mut scene, mut mesh) = (under(1.0), tiled.clone());
        let own: Vec<_> = mesh.indices.iter().map(|&index| second[index as usize]).collect();
        mesh.uvs[1] = second;
        let block = add(&mut scene, mesh, grey(0.5), Vec3::ZERO);
        add(&mut scene, square(20.0), grey(0.0), Vec3::Y * -0.6);
        let baked = Baked::draft(&scene);
        assert_eq!(*baked.light.places[&block].uvs == *own, is_kept);
        let place = &baked.light.places[&block];
        assert!(place.offset.min_element() >= 0.0 && (place.offset + place.scale).max_element() <= 1.0);
        assert_near(baked.seen(Vec3::new(0.499, 1.0, 0.499), Vec3::NEG_Y).y, 1.0, 0.01);
        assert_near(baked.seen(Vec3::X, Vec3::NEG_X).y, 0.52, 0.06);
    }
}

#[test]
fn a_loose_speck_takes_one_sample_and_gets_its_light() {
    let texels = |specks: u32| {
        let mut scene = under(1.0);
        add(&mut scene, square(20.0), grey(0.0), Vec3::NEG_Y);
        let corners =
            |speck| [Vec3::ZERO, Vec3::Z, Vec3::X].map(|corner| corner * 2e-3 + Vec3::X * speck as f32 * 1e-2);
        let loose = Mesh::new((0..specks).flat_map(corners).collect(), (0..3 * specks).collect());
        add(&mut scene, loose, grey(0.5), Vec3::ZERO);
        let mut baker = Baker::new(&scene, Quality::Draft);
        let baked = Baked::new(&scene, baker.finish().unwrap());
        for [x, z] in [[1e-5, 1e-5], [1.9e-3, 1e-5], [1e-5, 1.9e-3]] {
            assert_near(baked.on_floor(x, z), 1.0, 0.005);
        }
        baker.statistics().texels
    };
    assert_eq!(texels(501) - texels(1), 500);
}

#[test]
fn a_bevel_does_not_round_the_face_beside_it() {
    // A lath's top, 4 cm wide, whose normal turns to the side over a bevel of 3 mm along each edge.
    let profile =
        [(-0.023, -0.003, Vec3::NEG_X), (-0.02, 0.0, Vec3::Y), (0.02, 0.0, Vec3::Y), (0.023, -0.003, Vec3::X)];
    let positions = profile.iter().flat_map(|&(x, y, _)| [-0.5, 0.5].map(|z| Vec3::new(x, y, z))).collect();
    let mut lath = Mesh::new(positions, (0..3).flat_map(|strip| [0, 1, 2, 2, 1, 3].map(|i| 2 * strip + i)).collect());
    lath.normals = profile.iter().flat_map(|&(.., normal)| [normal; 2]).collect();
    let mut scene = under(1.0);
    add(&mut scene, square(40.0), grey(0.0), Vec3::NEG_Y);
    add(&mut scene, lath, grey(0.0), Vec3::ZERO);
    let baked = Baked::draft(&scene);
    for x in [-0.019, 0.0, 0.019] {
        assert_near(baked.on_floor(x, 0.1), 1.0, 0.02);
    }
}

#[test]
fn daylight_does_not_creep_under_walls_thinner_than_a_texel() {
    for (thickness, turn) in [(0.03, 0.0), (0.01, 0.3)] {
        let (mut scene, size, rotation) = (under(1.0), Vec3::new(3.0, 4.0, 2.5), Quat::from_rotation_y(turn));
        add(&mut scene, square(6.0), grey(0.5), Vec3::ZERO);
        add(&mut scene, room(size), grey(0.5), turned(rotation, Vec3::ZERO));
        add(&mut scene, Mesh::cuboid(size + 2.0 * thickness), grey(0.5), turned(rotation, Vec3::ZERO));
        let baked = Baked::draft(&scene);
        for along in (-49..=49).map(|step| step as f32 / 100.0) {
            for [x, z] in [[along, 0.499], [along, -0.499], [0.499, along], [-0.499, along]] {
                let at = rotation * (Vec3::new(x, 0.0, z) * size);
                assert!(baked.on_floor(at.x, at.z) < 0.02, "{} at {at}", baked.on_floor(at.x, at.z));
            }
        }
    }
}

#[test]
fn a_room_with_a_screen_in_it_gets_one_box_that_fits_its_walls() {
    let size = Vec3::new(5.0, 3.0, 8.0);
    for z in [-2.0, -1.3, -0.7, -0.3, 0.4, 1.0] {
        let mut scene = under(0.0);
        add(&mut scene, room(size), Material { emissive: Vec3::ONE, ..grey(0.5) }, Vec3::ZERO);
        add(&mut scene, Mesh::cuboid(Vec3::new(3.0, 2.2, 0.05)), grey(0.5), Vec3::new(0.0, -0.3, z));
        let reflections = bake(&scene, Quality::Draft).unwrap().reflections;
        let sizes: Vec<_> = reflections.iter().map(|probe| probe.bounds.size()).collect();
        assert!(sizes.len() == 1 && sizes[0].abs_diff_eq(size, 0.2), "{sizes:?} with the screen at {z}");
    }
}

#[test]
fn the_foot_of_an_outer_wall_is_no_room() {
    let mut scene = under(1.0);
    add(&mut scene, square(30.0), grey(0.5), Vec3::ZERO);
    add(&mut scene, Mesh::cuboid(Vec3::new(0.3, 4.0, 12.0)), grey(0.5), Vec3::new(-0.15, 2.0, 0.0));
    add(&mut scene, Mesh::cuboid(Vec3::new(0.1, 2.5, 0.1)), grey(0.5), Vec3::new(0.8, 1.25, 0.0));
    for z in [-1.0, 1.0] {
        add(&mut scene, Mesh::cuboid(Vec3::new(1.2, 2.5, 0.05)), grey(0.5), Vec3::new(0.6, 1.25, z));
        add(&mut scene, Mesh::cuboid(Vec3::new(0.5, 2.0, 4.0)), grey(0.5), Vec3::new(9.0, 1.0, 3.0 * z));
    }
    let rooms = bake(&scene, Quality::Draft).unwrap().reflections;
    assert!(rooms.is_empty(), "{:?}", rooms[0].bounds);
}

#[test]
fn reflections_leave_a_rectangle_lamp_to_its_live_highlight() {
    let mut scene = under(0.0);
    add(&mut scene, room(Vec3::splat(4.0)), grey(0.0), Vec3::ZERO);
    scene.add(Object::light(Light::new(LightKind::Rectangle { size: Vec2::splat(3.0) }, 100.0)).at(Vec3::Z * 1.9));
    let baked = Baked::draft(&scene);
    assert!(baked.seen(Vec3::ZERO, Vec3::NEG_Z).y > 10.0);
    let [probe] = &baked.light.reflections[..] else { panic!("one room has one probe") };
    assert!(probe.reflections.surroundings().texels().iter().all(|&texel| texel == Vec3::ZERO));
}

#[test]
fn the_borders_of_many_slivers_do_not_break_the_budget() {
    let corners = |sliver| [Vec3::ZERO, Vec3::Z, Vec3::X * 1e-5].map(|corner| corner + Vec3::X * sliver as f32 * 1e-3);
    let mut scene = under(1.0);
    add(&mut scene, Mesh::new((0..3000).flat_map(corners).collect(), (0..9000).collect()), grey(0.5), Vec3::ZERO);
    let mut baker = Baker::new(&scene, Quality::Draft);
    assert_near(Baked::new(&scene, baker.finish().unwrap()).on_floor(2e-6, 0.3), 1.0, 0.005);
    assert!(baker.statistics().texels < 300_000, "{}", baker.statistics().texels);
}
