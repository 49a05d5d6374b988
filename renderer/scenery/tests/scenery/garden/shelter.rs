use super::*;
use moodroom_assets::{Aabb, CubeMap, Picker, ReflectionProbe, Reflections, Sun};

const INSIDE: Vec3 = Vec3::new(0.0, 1.6, 0.0);
const OUTSIDE: Vec3 = Vec3::splat(9.0);

/// A hut of 4 m in a meadow, which is open toward −x, with a tall tree behind it.
fn hut() -> (Scene, Garden, Picker) {
    let (mut scene, garden) = grow(
        "objects = [
           { plane = [30, 30], material = 'turf' }, { box = [4.4, 0.2, 4.4], repeat = { count = 2, step = [0, 3, 0] } },
           { box = [4.4, 3, 0.2], at = [0, 0.1, 2.1], mirror = ['z'] },
           { name = 'back', box = [0.2, 3, 4.4], at = [2.1, 0.1, 0] },
           { name = 'tree', box = [1, 9, 1], at = [5, 0, 4], ornament = true },
         ]
         materials.turf.grass = {}",
        "",
    );
    let bounds = Aabb { min: Vec3::new(-2.0, 0.2, -2.0), max: Vec3::new(2.0, 3.0, 2.0) };
    let reflections = Reflections::new(CubeMap::from_fn(8, |_| Vec3::ONE)).into();
    scene.set_reflection_probes(vec![ReflectionProbe { position: INSIDE, bounds, reflections }]);
    let picker = Picker::new(&scene);
    (scene, garden, picker)
}

#[test]
fn from_indoors_only_grass_that_no_opening_shows_is_left_out() {
    let (mut scene, mut garden, picker) = hut();
    let [out, at_the_wall] = [-1.0, 1.0].map(|x| Camera::looking_at(INSIDE, Vec3::new(5.0 * x, 1.0, 2.0)));
    let seen_from = |eye| {
        garden.see_from(&mut scene, &picker, eye);
        let renderer = &mut renderer(&scene);
        (statistics(renderer, &at_the_wall).triangles, still(renderer, &out, Channel::Albedo))
    };
    let [(all, view), (few, same_view), (again, _)] = [OUTSIDE, INSIDE, OUTSIDE].map(seen_from);
    assert!(few * 3 < all && again == all, "{few} of {all}, and then {again}");
    assert!(view.pixels() == same_view.pixels() && view.pixels().iter().any(|pixel| pixel.y > 1.5 * pixel.x));
}

#[test]
fn the_view_out_is_the_same_from_anywhere_in_the_room() {
    let (whole, mut garden, picker) = hut();
    let (mut scene, mut of_whole, rng) = (whole.clone(), renderer(&whole), &mut fastrand::Rng::with_seed(1));
    for _ in 0..4 {
        let eye = Vec3::new(3.4 * rng.f32() - 1.7, 0.6 + 2.0 * rng.f32(), 3.4 * rng.f32() - 1.7);
        let camera = Camera::looking_at(eye, Vec3::new(-2.0, 0.5, 0.0)).with_fov(120.0);
        garden.see_from(&mut scene, &picker, eye + 0.1);
        garden.see_from(&mut scene, &picker, eye);
        let [seen, right] = [&mut renderer(&scene), &mut of_whole].map(|it| still(it, &camera, Channel::Albedo));
        assert!(seen.pixels() == right.pixels(), "from {eye}");
    }
}

#[test]
fn a_tree_behind_the_wall_stays_while_its_shadow_may_be_seen() {
    let (mut scene, mut garden, picker) = hut();
    let tree = scene.find("tree").unwrap();
    let is_drawn = |scene: &Scene| scene.drawn(tree).unwrap().shape.ornament.unwrap().drawn_within > 0.0;
    for (x, is_needed) in [(-1.0, false), (1.0, true), (0.3, false)] {
        scene.set_sun(Sun::new(Vec3::new(x, 1.0, 0.0), 1.0));
        garden.see_from(&mut scene, &picker, INSIDE);
        assert_eq!(is_drawn(&scene), is_needed, "{x}");
    }
    garden.remove(&mut scene);
    assert!(is_drawn(&scene));
}

#[test]
fn a_tree_is_seen_through_a_slit_under_the_ceiling() {
    let (mut scene, mut garden, _) = hut();
    let [tree, wall] = ["tree", "back"].map(|name| scene.find(name).unwrap());
    scene.edit(wall, |wall| wall.transform.translation.y -= 0.28);
    scene.edit(tree, |tree| tree.transform.translation.z = 0.0);
    scene.set_sun(Sun::new(Vec3::new(-1.0, 1.0, 0.0), 1.0));
    let picker = Picker::new(&scene);
    assert!(!picker.is_occluded(INSIDE.with_y(2.6), Vec3::new(4.5, 3.3, 0.0)));
    garden.see_from(&mut scene, &picker, INSIDE.with_y(2.6));
    assert!(scene.drawn(tree).unwrap().shape.ornament.unwrap().drawn_within > 0.0);
}
