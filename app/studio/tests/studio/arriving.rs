//! Where a visitor starts in a model that nobody prepared, and moving to another during a visit.

use crate::{walking::open, *};
use moodroom_assets::{Content, Ray, Transform};
use moodroom_studio::{Paint, Transport};

/// Four metres by six, and three high.
fn closed_room() -> Scene {
    let mut scene = Scene::new();
    for side in [-1.0, 1.0] {
        block(&mut scene, [4.2, 0.1, 6.2], [0.0, 1.5 + 1.55 * side, 0.0]);
        block(&mut scene, [0.1, 3.0, 6.2], [2.05 * side, 1.5, 0.0]);
        block(&mut scene, [4.2, 3.0, 0.1], [0.0, 1.5, 3.05 * side]);
    }
    scene
}

fn exported(mut scene: Scene, scale: f32, translation: Vec3) -> Scene {
    let roots: Vec<_> = scene.objects().map(|(id, _)| id).collect();
    let transform = Transform { translation, scale: Vec3::splat(scale), ..Transform::IDENTITY };
    let parent = Some(scene.add(Object::new(Content::Group).at(transform)));
    roots.into_iter().for_each(|id| scene.edit(id, |root| root.parent = parent));
    scene
}

#[test]
fn a_room_in_any_unit_and_anywhere_is_entered_at_its_true_size() {
    let (near, far) = (Vec3::ZERO, Vec3::new(4e5, 900.0, -3e5));
    for (scale, at) in [(1.0, near), (100.0, near), (1000.0, near), (39.37, near), (0.01, near), (1.0, far)] {
        let mut studio = open(exported(closed_room(), scale, at));
        let bounds = studio.scene().bounds();
        assert!(bounds.size().distance(Vec3::new(4.2, 3.2, 6.2)) < 0.1, "{bounds:?} at {scale} units a metre");
        let start = studio.camera().eye();
        walk(&mut studio, Vec2::Y, 1);
        let eye = studio.camera().eye();
        assert!((eye.y - bounds.min.y - 1.7).abs() < 0.03 && eye.distance(start) > 1.0, "from {start} to {eye}");
    }
}

#[test]
fn a_wide_plain_keeps_its_size_and_is_entered_beside_what_stands_on_it() {
    let mut scene = Scene::new();
    block(&mut scene, [4000.0, 1.0, 4000.0], [0.0, -0.5, 0.0]);
    (0..40)
        .for_each(|post| _ = block(&mut scene, [0.3, 2.0, 0.3], [500.0 + (post % 8) as f32, 1.0, (post / 8) as f32]));
    let camera = open(scene).camera();
    let to_posts = Vec3::new(503.5, 1.6, 2.0) - camera.eye();
    assert!(to_posts.length() < 12.0 && to_posts.y.abs() < 1e-3, "{}", camera.eye());
}

#[test]
fn a_room_that_no_light_gets_into_is_given_a_lamp() {
    let home = tempfile::tempdir().unwrap();
    let lamps = |scene: Scene| {
        let studio = Studio::open(scene, Options { bake: true, ..options(home.path()) });
        studio.scene().lighting().lamps.len()
    };
    assert_eq!([closed_room(), yard()].map(lamps), [1, 0]);
}

#[test]
fn an_opened_scene_takes_the_place_of_the_old_one_and_a_bad_file_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let [good, bad] = ["room.GLB", "bad.glb"].map(|name| folder.path().join(name));
    closed_room().export(&good).unwrap();
    std::fs::write(&bad, "glTF, or so it says").unwrap();
    let mut studio = Studio::open(place(), options(folder.path()));
    let before = (studio.camera(), studio.scene().bounds());
    act_until(&mut studio, [Action::Open(bad)], |event| has_notice(std::slice::from_ref(event), "bad.glb"));
    assert_eq!((studio.camera(), studio.scene().bounds()), before);

    let enter = |studio: &mut Studio| {
        act_until(
            studio,
            [Action::Open(good.clone())],
            |event| matches!(event, Event::Entered { file } if file.ends_with("room.GLB")),
        );
        assert_eq!(studio.scene().bounds(), closed_room().bounds());
        assert!(!studio.interface().notices.iter().any(|notice| notice.starts_with("opening")));
    };
    act_until(&mut studio, [Action::Music(Transport::PlayOrPause)], |event| matches!(event, Event::Track { .. }));
    let music = studio.interface().music;
    enter(&mut studio);
    assert_eq!((studio.interface().music.state, studio.interface().music.track), (music.state, music.track));

    // The same file again, with the brush still down.
    act_until(&mut studio, [Action::Paint(Paint::InView)], |event| matches!(event, Event::Mode { .. }));
    let (origin, ahead) = (studio.camera().eye(), studio.camera().forward());
    let [first, last] = [0.0, 0.1].map(|rise| Ray { origin, direction: (ahead + Vec3::Y * rise).normalize() });
    act(&mut studio, [Action::Press(first), Action::Drag(last)]);
    enter(&mut studio);
    assert!(studio.scene().paint_layers().any(|(_, layer)| !layer.tiles.is_empty()));
}

#[test]
fn a_scene_is_entered_on_its_ground_floor_and_a_small_thing_is_looked_at() {
    let mut house = yard();
    block(&mut house, [6.0, 0.1, 6.0], [0.0, 3.05, 0.0]);
    block(&mut house, [2.0, 0.8, 2.0], [0.0, 0.4, 0.0]);
    let eye = open(house).camera().eye();
    assert!((eye.y - 1.6).abs() < 1e-3 && (1.2..2.8).contains(&eye.x.abs().max(eye.z.abs())), "{eye}");

    let mut trinket = Scene::new();
    block(&mut trinket, [0.06; 3], [5.0; 3]);
    let mut studio = open(trinket);
    let camera = studio.camera();
    assert!(camera.forward().dot((Vec3::splat(50.0) - camera.eye()).normalize()) > 0.999);
    walk(&mut studio, Vec2::NEG_Y, 1);
    assert!(studio.camera().eye().distance(camera.eye()) > 1.0);

    assert!(open(Scene::new()).camera().eye().is_finite());
}

#[test]
fn a_tall_display_case_is_seen_from_outside_though_its_exhibits_fill_its_openings() {
    let mut case = Scene::new();
    block(&mut case, [12.0, 4.0, 4.0], [0.0, 2.0, 0.0]);
    block(&mut case, [12.0, 6.0, 0.1], [0.0, 7.0, -1.95]);
    for x in [-6.0, -3.0, 0.0, 3.0, 6.0] {
        block(&mut case, [0.1, 5.0, 4.0], [x, 6.5, 0.0]);
        block(&mut case, [2.0, 1.0, 1.0], [x.min(3.0) + 1.5, 5.6, 0.0]);
    }
    let eye = open(case).camera().eye();
    assert!(eye.z > 4.0, "{eye}");
}

#[test]
fn a_visitor_arrives_facing_down_a_hall_and_not_at_a_slit_in_its_wall() {
    let mut hall = Scene::new();
    block(&mut hall, [3.0, 0.2, 12.0], [0.0, -0.1, 0.0]);
    for side in [-1.0, 1.0] {
        block(&mut hall, [3.0, 3.0, 0.01], [0.0, 1.5, 6.0 * side]);
        for half in [-1.0, 1.0] {
            block(&mut hall, [0.01, 3.0, 5.95], [1.5 * side, 1.5, 3.025 * half]);
        }
        block(&mut hall, [0.01, 3.0, 1.0], [12.0 * side, 1.5, 0.0]);
    }
    let forward = open(hall).camera().forward();
    assert!(forward.z.abs() > 0.9, "{forward}");
}
