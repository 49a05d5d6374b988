use crate::*;
use moodroom_studio::Room;
use proptest::{prelude::*, test_runner::RngSeed};

fn open(place: impl Into<Place>) -> Studio {
    let home = tempfile::tempdir().unwrap();
    Studio::open(place, options(home.path()))
}

fn bare(scene: Scene) -> Place {
    Place { start: place().start, ..scene.into() }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_input_at_any_frame_rate_passes_a_wall_or_a_table_or_leaves_the_floor(
        moves in prop::collection::vec((-1.0..1.0f32, -0.3..1.0f32, -1.5..1.5f32, any::<bool>(), -3.0..1.0f32), 80),
    ) {
        let mut scene = yard();
        block(&mut scene, [1.0, 0.002, 1.0], [1.5, 0.75, -1.0]);
        let mut studio = open(bare(scene));
        for (right, ahead, turn, hurry, log_dt) in moves {
            let input = Input { walk: Vec2::new(right, ahead) * 2.0, turn: Vec2::X * turn, hurry, ..Input::default() };
            studio.update(&input, 10f32.powf(log_dt));
            let eye = studio.camera().eye();
            prop_assert!(eye.x.abs().max(eye.z.abs()) < 2.76 && (eye.y - 1.6).abs() < 1e-3, "{eye}");
            let from_table = (Vec2::new(eye.x - 1.5, eye.z + 1.0).abs() - 0.5).max(Vec2::ZERO);
            prop_assert!(from_table.length() > 0.24, "{eye}");
        }
    }
}

#[test]
fn the_frame_rate_does_not_change_how_far_one_gets() {
    let distance = |rate: u32, hurry| {
        let mut studio = open(bare(yard()));
        (0..rate)
            .for_each(|_| _ = studio.update(&Input { walk: Vec2::Y, hurry, ..Input::default() }, 1.0 / rate as f32));
        1.0 - studio.camera().eye().z
    };
    // A second at 1.6 m/s, less the tenth of a second that getting going costs.
    assert!([1, 10, 60, 1000].into_iter().all(|rate| (distance(rate, false) - 1.44).abs() < 0.02));
    assert!(distance(60, true) > 3.0);
}

#[test]
fn one_slides_along_a_wall_and_comes_to_rest_in_the_corner() {
    let mut studio = open(bare(yard()));
    walk(&mut studio, Vec2::new(0.4, 1.0), 8);
    let resting = studio.camera();
    assert!(resting.eye().distance(Vec3::new(2.75, 1.6, -2.75)) < 0.02, "{}", resting.eye());
    walk(&mut studio, Vec2::new(0.4, 1.0), 1);
    assert_eq!(studio.camera(), resting);
}

#[test]
fn stairs_are_climbed_and_their_edge_is_not_walked_off() {
    let mut scene = yard();
    for step in 1..=4 {
        let (height, front) = (0.18 * step as f32, -0.28 * step as f32);
        block(&mut scene, [1.0, height, front + 3.0], [0.0, height / 2.0, (front - 3.0) / 2.0]);
    }
    let mut studio = open(bare(scene.clone()));
    walk(&mut studio, Vec2::Y, 4);
    walk(&mut studio, Vec2::X, 2);
    let eye = studio.camera().eye();
    assert!((eye.y - 1.6 - 0.72).abs() < 0.01 && eye.x < 0.65, "{eye}");

    block(&mut scene, [40.0, 0.1, 60.0], [10.0, 2.2, 0.0]);
    let mut studio = open(bare(scene));
    walk(&mut studio, Vec2::Y, 4);
    assert!(studio.camera().eye().y < 2.1, "a low ceiling ends the climb");
}

#[test]
fn numbers_that_are_not_numbers_move_nobody() {
    let mut studio = open(place());
    let before = studio.camera();
    for dt in [f32::NAN, -1.0, f32::INFINITY] {
        studio.update(&Input { walk: Vec2::NAN, turn: Vec2::INFINITY, ..Input::default() }, dt);
    }
    assert_eq!(studio.camera(), before);
}

#[test]
fn walking_straight_on_in_the_built_in_room_ends_before_the_canvas() {
    for hurry in [false, true] {
        let mut studio = open(Room::studio());
        (0..20).for_each(|_| _ = studio.update(&Input { walk: Vec2::Y, hurry, ..Input::default() }, 1.0));
        assert_eq!(studio.interface().prompt.as_deref(), Some("paint"));
    }
}

#[test]
fn a_scene_is_entered_on_its_ground_floor_and_a_small_thing_is_looked_at() {
    let mut house = yard();
    block(&mut house, [6.0, 0.1, 6.0], [0.0, 3.05, 0.0]);
    block(&mut house, [2.0, 0.8, 2.0], [0.0, 0.4, 0.0]);
    let eye = open(house).camera().eye();
    assert!((eye.y - 1.6).abs() < 1e-3 && (1.2..2.8).contains(&eye.x.abs().max(eye.z.abs())), "{eye}");

    let mut trinket = Scene::new();
    block(&mut trinket, [0.3; 3], [5.0; 3]);
    let mut studio = open(trinket);
    let camera = studio.camera();
    assert!(camera.forward().dot((Vec3::splat(5.0) - camera.eye()).normalize()) > 0.999);
    walk(&mut studio, Vec2::NEG_Y, 1);
    assert!(studio.camera().eye().distance(camera.eye()) > 1.0);

    assert!(open(Scene::new()).camera().eye().is_finite());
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
