use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use moodroom_assets::{Area, Material, Mesh, NavMesh, NavOptions, Object, ObjectId, Picker, Scene};

fn block(scene: &mut Scene, size: impl Into<Vec3>, at: impl Into<Vec3>) -> ObjectId {
    let mesh = scene.add_mesh(Mesh::cuboid(size.into())).unwrap();
    let material = scene.add_material(Material::default());
    scene.add(Object::shape(mesh, material).at(at.into()))
}

fn floor(side: f32) -> Scene {
    let mut scene = Scene::new();
    block(&mut scene, [side, 0.2, side], [0.0, -0.1, 0.0]);
    scene
}

fn mesh_of(scene: &Scene) -> NavMesh {
    NavMesh::new(scene, &Picker::new(scene), Vec3::ZERO, &NavOptions::default())
}

fn length(path: &[Vec3]) -> f32 {
    path.windows(2).map(|pair| pair[0].xz().distance(pair[1].xz())).sum()
}

fn reaches(mesh: &NavMesh, from: impl Into<Vec3>, to: impl Into<Vec3>) -> bool {
    let to = to.into();
    mesh.path(from.into(), to).unwrap().last().unwrap().distance(to) < 0.05
}

#[test]
fn an_open_floor_is_crossed_in_a_straight_line_and_its_edge_is_kept_clear() {
    let mesh = mesh_of(&floor(30.0));
    assert!((29.3..=29.5).contains(&mesh.area().sqrt()), "{}", mesh.area());
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let [from, to] = [(); 2].map(|()| Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 29.0);
        let path = mesh.path(from, to).unwrap();
        assert!(path.len() == 2 && path[0].distance(from) < 0.011 && path[1].distance(to) < 0.011, "{path:?}");
    }
    assert!(mesh.nearest(Vec3::new(40.0, 3.0, 1.0)).unwrap().distance(Vec3::new(14.72, 0.0, 1.0)) < 0.05);
}

#[test]
fn the_way_around_a_wall_is_as_short_as_geometry_says() {
    let mut scene = floor(12.0);
    block(&mut scene, [0.001, 2.0, 5.0], [0.0, 1.0, 0.5]);
    let path = mesh_of(&scene).path(Vec3::X * -3.0, Vec3::X * 3.0).unwrap();
    // Two tangents to a circle of 25 cm around the wall's near end, and the arc between them.
    let (to_end, radius) = (Vec2::new(3.0, 2.0).length(), 0.25);
    let arc = radius * (f32::atan2(2.0, 3.0) + (radius / to_end).asin());
    let shortest = 2.0 * ((to_end * to_end - radius * radius).sqrt() + arc);
    assert!((shortest - 0.02..shortest * 1.02).contains(&length(&path)), "{path:?} against {shortest}");
}

#[test]
fn paths_among_random_blocks_touch_none_and_are_about_as_long_both_ways() {
    let mut random = fastrand::Rng::with_seed(2);
    let (mut scene, mut anywhere) = (floor(20.0), || Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 19.0);
    let mut blocks = Vec::new();
    for _ in 0..60 {
        let (half, at, turn) = (anywhere().abs() / 8.0 + Vec3::Y, anywhere(), Quat::from_rotation_y(anywhere().x));
        let id = block(&mut scene, 2.0 * half, at + Vec3::Y);
        scene.edit(id, |block| block.transform.rotation = turn);
        blocks.push((half, at, turn.inverse()));
    }
    let (mesh, mut detours) = (mesh_of(&scene), Vec::new());
    for _ in 0..200 {
        let path = mesh.path(anywhere(), anywhere()).unwrap();
        let ends = [path[0], path[path.len() - 1]];
        let gap = |point: Vec3| {
            let outside = |&(half, at, turn): &(Vec3, Vec3, Quat)| ((turn * (point - at)).abs() - half).max(Vec3::ZERO);
            blocks.iter().map(|block| outside(block).xz().length()).fold(f32::MAX, f32::min)
        };
        // Recast leaves floor where blocks overlap and are no longer one closed shape. It leads nowhere.
        if gap(ends[0]) > 0.0 {
            let mut points =
                path.windows(2).flat_map(|leg| (0..=50).map(|step| leg[0].lerp(leg[1], step as f32 / 50.0)));
            assert!(points.all(|point| gap(point) > 0.22), "{path:?}");
            detours.push((length(&path) / length(&mesh.path(ends[1], ends[0]).unwrap())).ln().abs());
        }
    }
    detours.sort_by(f32::total_cmp);
    assert!(detours.len() > 150 && detours[detours.len() * 9 / 10] < 0.05, "{detours:?}");
}

#[test]
fn a_door_must_be_wide_and_tall_enough() {
    for (width, height, is_open) in [(0.7, 1.8, true), (0.45, 2.0, false), (1.0, 1.6, false)] {
        for shift in [0.0, 0.02, 0.04] {
            let mut scene = floor(6.0);
            for side in [-1.0, 1.0] {
                block(&mut scene, [0.1, 2.5, 4.0], [1.0, 1.25, shift + side * (2.0 + width / 2.0)]);
            }
            block(&mut scene, [0.1, 0.5, 2.0], [1.0, height + 0.25, 0.0]);
            assert_eq!(reaches(&mesh_of(&scene), [-2.0, 0.0, 2.0], [2.0, 0.0, 2.0]), is_open, "{width} by {height}");
        }
    }
}

#[test]
fn stairs_lead_to_the_storey_above_unless_their_steps_are_too_high() {
    for (steps, is_climbed) in [(14, true), (7, false)] {
        let mut scene = floor(14.0);
        block(&mut scene, [4.0, 0.1, 6.0], [2.0, 2.47, 0.0]);
        for step in 0..steps {
            let top = 2.52 * (steps - step) as f32 / steps as f32;
            block(&mut scene, [0.28, top, 1.0], [-0.14 - 0.28 * step as f32, top / 2.0, 0.0]);
        }
        let mesh = mesh_of(&scene);
        assert_eq!(reaches(&mesh, [2.0, 0.0, 2.0], [2.0, 2.52, 2.0]), is_climbed);
        assert_eq!(length(&mesh.path([2.0, 0.0, 2.0].into(), [2.0, 2.52, 2.0].into()).unwrap()) > 10.0, is_climbed);
    }
}

#[test]
fn a_slope_is_walked_up_to_45_degrees() {
    for (degrees, is_climbed) in [(20.0, true), (43.0, true), (50.0f32, false)] {
        let (mut scene, turn) = (floor(12.0), Quat::from_rotation_y(0.6) * Quat::from_rotation_z(degrees.to_radians()));
        let ramp = block(&mut scene, [8.0, 0.001, 2.0], Vec3::ZERO);
        scene.edit(ramp, |ramp| ramp.transform.rotation = turn);
        let top = turn * Vec3::X * 3.0;
        let path = mesh_of(&scene).path(Vec3::X * -3.0, top).unwrap();
        assert_eq!(path[path.len() - 1].distance(top) < 0.1, is_climbed, "{degrees}°: {path:?}");
    }
}

#[test]
fn water_is_crossed_only_by_its_bridge() {
    for depth in [0.0, 0.01, 0.1, 0.6] {
        let mut scene = floor(8.0);
        let water = block(&mut scene, [1.0, 0.001, 9.0], [0.0, depth, 0.0]);
        let options = NavOptions { water: [water].into(), ..NavOptions::default() };
        let across = |scene: &Scene| {
            NavMesh::new(scene, &Picker::new(scene), Vec3::ZERO, &options).path(Vec3::X * -3.0, Vec3::X * 3.0).unwrap()
        };
        assert!((-0.85..=-0.75).contains(&across(&scene).last().unwrap().x), "{depth} m deep");
        block(&mut scene, [2.0, 0.04, 1.0], [0.0, 0.2, 3.0]);
        assert_eq!(length(&across(&scene)) > 7.5, depth < 0.2, "{depth} m deep");
    }
}

#[test]
fn an_unwalkable_area_bars_its_own_storey_within_its_outline() {
    let mut scene = floor(12.0);
    block(&mut scene, [12.0, 0.1, 12.0], [0.0, 2.95, 0.0]);
    let (picker, open) = (Picker::new(&scene), mesh_of(&scene));
    let horseshoe = [[-3, -3], [3, -3], [3, 3], [2, 3], [2, -2], [-2, -2], [-2, 3], [-3, 3]];
    let outline = horseshoe.map(|[x, z]| Vec2::new(x as f32, z as f32)).into();
    let options = NavOptions { unwalkable: vec![Area { outline, heights: [-1.0, 0.0] }], ..NavOptions::default() };
    let mesh = open.updated(&scene, &picker, Vec3::ZERO, &options);
    // The corners are 13.77 m apart in all, and turning 218° at 25 cm from them adds 0.95 m.
    let out_of_it = |y: f32| length(&mesh.path(Vec3::Y * y, Vec3::new(0.0, y, -4.0)).unwrap());
    assert!((14.7..15.0).contains(&out_of_it(0.0)) && out_of_it(3.0) == 4.0, "{}", out_of_it(0.0));
}

#[test]
fn the_inside_of_a_pillar_is_no_place_to_stand() {
    let mut scene = floor(8.0);
    block(&mut scene, [2.0, 5.0, 2.0], [0.0, 2.4, 0.0]);
    assert!(mesh_of(&scene).nearest(Vec3::ZERO).unwrap().length() > 1.2);
}

#[test]
fn an_updated_mesh_is_the_one_that_would_be_built_afresh() {
    let (mut scene, mut random) = (floor(18.0), fastrand::Rng::with_seed(3));
    let mut anywhere = || Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 18.0;
    let blocks = [(); 4].map(|()| block(&mut scene, [3.0, 1.0, 0.5], anywhere()));
    let (mut picker, mut mesh) = (Picker::new(&scene), mesh_of(&scene));
    for id in blocks {
        scene.edit(id, |block| (block.transform.translation, block.visible) = (anywhere(), id != blocks[2]));
        picker.follow(&scene);
        mesh = mesh.updated(&scene, &picker, Vec3::ZERO, &NavOptions::default());
        let (fresh, from, to) = (mesh_of(&scene), anywhere(), anywhere());
        assert_eq!((mesh.area(), mesh.path(from, to)), (fresh.area(), fresh.path(from, to)));
    }
}

#[test]
fn huge_tiny_empty_and_far_off_scenes_get_what_floor_they_have() {
    let options = NavOptions { reach: 4.0, ..NavOptions::default() };
    let around = |scene: &Scene, centre| NavMesh::new(scene, &Picker::new(scene), centre, &options);
    assert_eq!(around(&floor(2e5), Vec3::ZERO).area(), 16.0 * 16.0);
    assert!(around(&floor(1e30), Vec3::ZERO).area() <= 16.0 * 16.0);
    for (scene, centre) in [(floor(1e-3), Vec3::ZERO), (Scene::new(), Vec3::ZERO), (floor(4.0), Vec3::NAN)] {
        assert_eq!(around(&scene, centre).path(Vec3::ZERO, Vec3::X), None);
    }
    assert_eq!(around(&floor(4.0), Vec3::ZERO).path(Vec3::ZERO, Vec3::NAN), None);

    let (mut scene, far) = (Scene::new(), Vec3::new(5e4, 3e3, -5e4));
    block(&mut scene, [6.0, 0.2, 6.0], far - Vec3::Y * 0.1);
    assert!(reaches(&around(&scene, far), far - Vec3::X * 2.0, far + Vec3::Z * 2.0));
}

#[test]
fn an_unseen_ground_leads_around_a_thing_that_has_no_floor() {
    let mut scene = Scene::new();
    block(&mut scene, [1.0; 3], Vec3::ZERO);
    let options = NavOptions { ground: Some(-1.0), ..NavOptions::default() };
    let mesh = NavMesh::new(&scene, &Picker::new(&scene), Vec3::ZERO, &options);
    let path = mesh.path(Vec3::new(-30.0, -1.0, 0.0), Vec3::new(30.0, -1.0, 0.0)).unwrap();
    assert!((60.0..60.1).contains(&length(&path)) && path.len() > 2, "{path:?}");
}
