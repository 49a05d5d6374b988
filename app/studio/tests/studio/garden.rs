use crate::{walking::open, *};
use glam::Vec3Swizzles;
use moodroom_assets::{LoadOptions, Picker, Ray};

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
