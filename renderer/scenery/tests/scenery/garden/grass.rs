use super::*;
use moodroom_assets::{Aabb, BakedLight, Picker, ProbeGrid, Ray};
use moodroom_scenery::GardenError;

/// Black ground, so that all that is seen is grass.
fn meadow(side: f32, grass: &str, others: &str) -> (Scene, Garden) {
    let objects = format!("objects = [{{ plane = [{side}, {side}], material = 'turf' }}, {others}]");
    grow(&format!("{objects}\nmaterials.turf = {{ color = '#000000', grass = {{ {grass} }} }}"), "")
}

fn cloud(points: &str) -> (Scene, Garden) {
    grow("materials.turf.grass = { points = 'points.obj', height = 0.3 }", points)
}

fn standing() -> Camera {
    Camera::looking_at(Vec3::Y * 1.6, Vec3::new(1.0, 0.8, -5.0))
}

/// The share of the picture that is grass.
fn greenness(picture: &Picture) -> f32 {
    picture.pixels().iter().filter(|pixel| pixel.y > 0.0).count() as f32 / picture.pixels().len() as f32
}

#[test]
fn the_cells_hold_the_blades_that_are_asked_for_and_only_the_renderer_sees_them() {
    let (scene, garden) = meadow(50.0, "density = 400", "");
    assert_eq!(garden.blades(), 1_000_000);
    let cells = scene.objects().filter_map(|(id, _)| scene.drawn(id)).filter(|it| it.shape.ornament.is_some());
    let on_turf = |cell: moodroom_assets::Placed| {
        let roots =
            cell.mesh.positions.chunk_by(|a, b| a == b).map(|it| cell.world_from_object.transform_point3(it[0]));
        roots.filter(|root| root.abs().max_element() < 25.0).count()
    };
    assert!(cells.map(on_turf).sum::<usize>().abs_diff(1_000_000) < 3000);

    assert_eq!((scene.shapes().count(), scene.bounds().size().y), (1, 0.0));
    assert_eq!(Picker::new(&scene).cast(Ray { origin: Vec3::Y * 0.05, direction: Vec3::X }, 50.0), None);
}

#[test]
fn ten_times_the_area_draws_the_very_same_few_blades() {
    let [mut small, mut large] = [60.0, 190.0].map(|side| renderer(&meadow(side, "", "").0));
    let [few, many] = [&mut small, &mut large].map(|renderer| statistics(renderer, &standing()).triangles);
    assert!(few < 100_000 && many * 10 < few * 11, "{few} and {many}");
    let [small, large] = [&mut small, &mut large].map(|renderer| still(renderer, &standing(), Channel::Albedo));
    let near = (SIDE * SIDE / 2) as usize..;
    assert!(greenness(&small) > 0.2, "{}", greenness(&small));
    assert!(small.pixels()[near.clone()] == large.pixels()[near]);
}

#[test]
fn blades_keep_their_place_and_sink_away_without_popping_by_fifty_metres() {
    // Parallel rays show the same ground from any height, while the eye's distance thins the grass.
    let mut renderer = renderer(&meadow(4.0, "", "").0);
    let mut from = |eye: Vec3| still(&mut renderer, &parallel(eye, Vec3::ZERO, 3.0), Channel::Albedo);
    let along = Vec3::new(0.3, 0.8, 0.52).normalize();
    let is_grass = |picture: &Picture| Vec::from_iter(picture.pixels().iter().map(|pixel| pixel.y > 0.0));
    for metres in (0..60).map(|step| 3.0 * 1.02f32.powi(step)) {
        let [near, far] = [metres, metres * 1.02].map(|metres| from(along * metres));
        let changed = is_grass(&near).into_iter().zip(is_grass(&far)).filter(|(near, far)| near != far).count();
        // A tier that went all at once would take half of the grass with it.
        let share = changed as f32 / (SIDE * SIDE) as f32 / greenness(&near);
        assert!(share < 0.25, "{share} of it changes at {metres} m");
    }
    assert!(greenness(&from(along * 30.0)) > 0.0);
    assert_eq!(greenness(&from(along * 53.0)), 0.0);
}

#[test]
fn a_sheared_blades_normal_is_square_to_it() {
    const WIDTH: f32 = 0.3;
    let (mut scene, garden) = cloud("v 0.25 0 0.5");
    let blades = scene.materials().find(|(_, it)| it.shader.is_some()).unwrap().0;
    ["curl", "translucency"].into_iter().for_each(|name| scene.set_property(blades, name, 0.0));
    let root = Vec3::new(0.25, 0.0, 0.5);
    let mut tilts = Vec::new();
    for wind in [Vec2::ZERO, Vec2::X * 20.0, Vec2::Y * 20.0] {
        garden.blow(&mut scene, wind, 0.0);
        let mut renderer = renderer(&scene);
        let mut seen_from = |side: Vec3| {
            // From afar it is wide enough to measure.
            let camera = parallel(root + side * 20.0 + Vec3::Y * 0.1, root + Vec3::Y * 0.1, WIDTH);
            let [normals, depths] = [Channel::Normal, Channel::Depth].map(|it| still(&mut renderer, &camera, it));
            let on_blade = (0..SIDE * SIDE).filter(|&index| normals.pixels()[index as usize].w > 0.0);
            let point = |index: u32| {
                let ray = camera.viewport([SIDE; 2]).ray(Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5);
                (ray.at(depths.pixels()[index as usize].x), normals.pixels()[index as usize].truncate())
            };
            Vec::from_iter(on_blade.map(point))
        };
        let points = [Vec3::X, Vec3::Z].map(&mut seen_from).into_iter().max_by_key(Vec::len).unwrap();
        assert!(points.len() > 100, "{}", points.len());
        for (position, normal) in &points {
            assert!((*position - root).dot(*normal).abs() < 1e-3, "{position} is off the plane of {normal}");
        }
        tilts.push(points[0].1.y.abs());
    }
    assert!(tilts[0] < 1e-3 && tilts[1].max(tilts[2]) > 0.1, "{tilts:?}");
}

#[test]
fn it_follows_a_slope_and_keeps_off_a_path() {
    let (scene, garden) = meadow(4.0, "density = 100", "{ box = [1, 0.02, 4], color = '#000000' }");
    assert_eq!(garden.blades(), 1200);
    let picture = still(&mut renderer(&scene), &parallel(Vec3::Y * 2.0, Vec3::ZERO, 0.6), Channel::Albedo);
    assert_eq!(greenness(&picture), 0.0);

    let hill = "objects = [{ plane = [3, 3], at = [0, 5, 0], turn = [0, 0, 20], material = 'turf' }]";
    let (scene, _) = grow(&format!("{hill}\nmaterials.turf.grass.height = 0.2"), "");
    let camera = parallel(Vec3::new(0.0, 5.0, 2.0), Vec3::Y * 5.0, 2.0);
    let picture = still(&mut renderer(&scene), &camera, Channel::Albedo);
    for (index, _) in (0..).zip(picture.pixels()).filter(|(_, pixel)| pixel.y > 0.0) {
        let at = camera.viewport([SIDE; 2]).ray(Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5).origin;
        assert!((-0.08..0.27).contains(&(at.y - 5.0 - at.x * 20f32.to_radians().tan())), "{at}");
    }
    assert!(greenness(&picture) > 0.05);
}

#[test]
fn a_point_cloud_gives_one_blade_a_point_however_it_was_saved() {
    let clean = cloud("v 1 2 3\nv -4 0.5 6\n");
    let saved = cloud("\u{feff}v 1 2 3 0.5 0.5 0.5\r\n\r\n# é\r\no cloud\r\nvt 0 0\r\n\tV  -4\t5e-1 6# last");
    for (scene, garden) in [clean, saved] {
        let cells = scene.objects().filter_map(|(id, _)| scene.drawn(id));
        let roots = Vec::from_iter(cells.map(|it| it.world_from_object.transform_point3(it.mesh.positions[0])));
        assert_eq!((garden.blades(), roots.len()), (2, 2));
        assert!(roots.contains(&Vec3::new(-4.0, 0.5, 6.0)) && roots.contains(&Vec3::new(1.0, 2.0, 3.0)));
    }
}

#[test]
fn probes_light_it_within_their_grid_and_the_sky_outside() {
    let light_with_grid_at = |x: f32| {
        let (mut scene, _) = cloud("v 0 0 0");
        let bounds = Aabb::around([Vec3::X * x]).grown(30.0);
        let probes = Some(ProbeGrid { bounds, size: [1; 3], probes: vec![[Vec3::ZERO; 4]] });
        let lighting = scene.lighting().fingerprint();
        scene.set_baked_light(Some(BakedLight { lighting, probes, ..BakedLight::default() }.into()));
        let camera = parallel(Vec3::new(10.0, 0.1, 10.0), Vec3::Y * 0.1, 0.3);
        let picture = still(&mut renderer(&scene), &camera, Channel::Radiance);
        picture.pixels().iter().map(|pixel| pixel.y).fold(f32::MAX, f32::min)
    };
    assert!(light_with_grid_at(0.0) < 0.005 && (0.04..0.4).contains(&light_with_grid_at(100.0)));
}

#[test]
fn a_meadow_that_is_too_wide_is_refused() {
    let (scene, garden) = meadow(1e4, "", "");
    assert_eq!((garden.problems(), scene.objects().count()), (&[GardenError::TooWide("turf".into(), 256.0)][..], 1));
}

#[test]
fn it_is_short_where_it_is_mown_and_tall_and_flowering_elsewhere() {
    let grass = "height = 0.1, wild = 0.8, flowers = ['#0000ff'], mown = [[-4, -9, 3], [-4, 9, 3]]";
    let mut renderer = renderer(&meadow(16.0, grass, "").0);
    let [mown, wild] = [-4.0, 4.0].map(|x| {
        let camera = parallel(Vec3::new(x, 0.5, 6.0), Vec3::new(x, 0.5, 0.0), 1.0);
        let picture = still(&mut renderer, &camera, Channel::Albedo);
        let top = picture.pixels().iter().position(|pixel| pixel.y > 0.0).unwrap() as u32 / SIDE;
        (1.0 - top as f32 / SIDE as f32, picture.pixels().iter().any(|pixel| pixel.z > 0.5))
    });
    assert!(mown.0 <= 0.11 && !mown.1 && (0.5..0.85).contains(&wild.0) && wild.1, "{mown:?} {wild:?}");
}
