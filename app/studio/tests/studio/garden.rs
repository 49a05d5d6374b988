use crate::{walking::open, *};
use glam::Vec3Swizzles;
use moodroom_assets::{Aabb, Alpha, CubeMap, LoadOptions, Picker, Ray, ReflectionProbe, Reflections};

const POND: Vec3 = Vec3::new(-12.0, -0.31, 1.0);

fn studio_from(eye: Vec3, target: Vec3) -> Studio {
    let home = tempfile::tempdir().unwrap();
    let place = Place::open(None, &LoadOptions::default(), &Home::at(home.path())).unwrap();
    assert!(place.garden.blades() > 1_000_000 && place.warnings().is_empty(), "{}", place.garden.blades());
    open(Place { start: Some(Camera::looking_at(eye, target)), ..place })
}

#[test]
fn keys_lead_through_the_door_but_never_into_the_pond_or_out_of_the_garden() {
    let mut studio = studio_from(Vec3::new(-2.2, 1.6, 2.6), POND);
    wait_for(&mut studio, |event| matches!(event, Event::Walkable { .. }));
    let (picker, mut nearest) = (Picker::new(studio.scene()), f32::MAX);
    for sideways in [0.0, 0.6, 0.6, 0.6, -0.6].into_iter().flat_map(|sideways| [sideways; 8]) {
        look_at(&mut studio, POND);
        walk(&mut studio, Vec2::new(sideways, 0.8), 1);
        let origin = studio.camera().eye();
        let under = picker.cast(Ray { origin, direction: Vec3::NEG_Y }, 3.0).unwrap();
        assert_ne!(studio.scene().placed(under.object).unwrap().material.name, "pond water", "at {origin}");
        nearest = nearest.min((origin - POND).xz().length());
    }
    assert!(nearest < 3.6, "{nearest}");

    look_at(&mut studio, Vec3::new(-12.0, 1.6, 100.0));
    walk(&mut studio, Vec2::Y, 40);
    let away = (studio.camera().eye() - POND).xz().length();
    assert!(away < 26.0, "{away}");
}

#[test]
fn time_passes_in_thirtieths_and_only_with_the_garden_in_sight() {
    let mut studio = studio_from(Vec3::new(-2.2, 1.6, 2.6), POND);
    let tick = |studio: &mut Studio| {
        studio.update(&Input::default(), 0.005);
        studio.time()
    };
    let mut times = Vec::from_iter((0..199).map(|_| tick(&mut studio)));
    times.dedup();
    assert_eq!(times.len(), 30);

    look_at(&mut studio, Vec3::new(3.0, 1.6, -2.0));
    assert!((0..50).all(|_| tick(&mut studio) == times[29]));
}

#[test]
fn grass_follows_a_saved_edit() {
    let (folder, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (path, ground) =
        (folder.path().join("yard.toml"), "version = 1\nobjects = [{ plane = [6, 6], material = 'turf' }]");
    std::fs::write(&path, format!("{ground}\nmaterials.turf = {{}}")).unwrap();
    let mut studio = open(Place::open(Some(&path), &LoadOptions::default(), &Home::at(home.path())).unwrap());
    for (material, has_grass) in [("grass = {}", true), ("roughness = 1", false)] {
        std::fs::write(&path, format!("{ground}\nmaterials.turf = {{ {material} }}")).unwrap();
        wait_for(&mut studio, |event| matches!(event, Event::Reloaded));
        walk(&mut studio, Vec2::ZERO, 1);
        assert_eq!(studio.scene().find("meadow").is_some(), has_grass);
    }
}

#[test]
fn from_anywhere_in_the_loft_nothing_that_is_left_out_could_be_seen_nor_could_its_shadow() {
    let home = tempfile::tempdir().unwrap();
    let Place { mut scene, mut garden, .. } =
        Place::open(None, &LoadOptions::default(), &Home::at(home.path())).unwrap();
    let bounds = Aabb { min: Vec3::new(-3.5, 0.0, -4.0), max: Vec3::new(3.5, 3.5, 4.0) };
    let reflections = Reflections::new(CubeMap::from_fn(8, |_| Vec3::ONE)).into();
    scene.set_reflection_probes(vec![ReflectionProbe { position: Vec3::Y, bounds, reflections }]);
    let (picker, mut rng, mut left_out) = (Picker::new(&scene), fastrand::Rng::with_seed(1), 0);
    let mut within = |it: Aabb| it.min + it.size() * Vec3::new(rng.f32(), rng.f32(), rng.f32());
    for _ in 0..60 {
        let sun = within(Aabb { min: Vec3::new(-1.0, 0.05, 0.0), max: Vec3::ONE }).normalize();
        scene.set_sun(moodroom_assets::Sun::new(sun, 1.0));
        let eye = within(bounds.grown(-0.25));
        garden.see_from(&mut scene, &picker, eye + 0.04);
        let is_wall = |id| scene.placed(id).is_some_and(|it| it.material.alpha == Alpha::Opaque && !it.movable);
        let is_seen = |at: Vec3| {
            let ray = Ray { origin: eye, direction: (at - eye).normalize() };
            picker.cast_where(ray, eye.distance(at), is_wall).is_none()
        };
        for placed in scene.objects().filter_map(|(id, _)| scene.drawn(id)) {
            let Some(hidden) = placed.shape.ornament.filter(|it| it.drawn_within == 0.0) else { continue };
            left_out += 1;
            for at in [(); 8].map(|()| within(hidden.bounds.transformed(&placed.world_from_object))) {
                let shadow = placed.shape.casts_shadow.then(|| at - sun * (at.y - 0.05).max(0.0) / sun.y);
                assert!(!is_seen(at) && !shadow.is_some_and(is_seen), "{at} from {eye}, with the sun at {sun}");
            }
        }
    }
    assert!(left_out > 1000, "{left_out}");
}
