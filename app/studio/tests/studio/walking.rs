use crate::*;
use glam::{Affine3A, Quat, Vec3Swizzles};
use moodroom_assets::{Area, Ray};
use moodroom_studio::{Move, Room, Seat};
use proptest::{prelude::*, test_runner::RngSeed};

pub fn open(place: impl Into<Place>) -> Studio {
    let home = tempfile::tempdir().unwrap();
    Studio::open(place, options(home.path()))
}

pub fn bare(scene: Scene) -> Place {
    Place { start: place().start, ..scene.into() }
}

fn click(studio: &mut Studio, target: impl Into<Vec3>) -> Vec<Event> {
    let origin = studio.camera().eye();
    act(studio, [Action::Walk(Move::To(Ray { origin, direction: (target.into() - origin).normalize() }))])
}

/// Clicks, and gives the feet and the events once the walk is over.
fn go(studio: &mut Studio, target: impl Into<Vec3>) -> (Vec3, Vec<Event>) {
    let events = click(studio, target);
    let events = wait_after(studio, events, |event| matches!(event, Event::Arrived { .. }));
    walk(studio, Vec2::ZERO, 1);
    (studio.camera().eye() - Vec3::Y * 1.6, events)
}

fn named(scene: &mut Scene, id: ObjectId, name: &str) {
    scene.edit(id, |object| object.name = name.into());
}

/// A block's size, place and turn.
type Clutter = ([f32; 3], [f32; 3], [f32; 2]);

fn clutter() -> impl Strategy<Value = Clutter> {
    ([0.001..2.5f32, 0.001..0.5, 0.001..2.5], [-2.0..2.0f32, -0.2..0.7, -2.0..-0.8], [0.0..6.3f32, -0.9..0.9])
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

    #[test]
    fn no_keys_or_clicks_among_any_steps_and_slopes_pass_through_a_surface_or_into_water(
        blocks in prop::collection::vec(clutter(), 8),
        moves in prop::collection::vec((0..4, [-1.0..1.0f32, -0.3..1.0, -1.5..1.5], any::<bool>(), -3.0..0.0f32), 120),
    ) {
        let mut scene = yard();
        for (size, at, [yaw, tilt]) in blocks {
            let (id, turn) = (block(&mut scene, size, at), Quat::from_rotation_y(yaw) * Quat::from_rotation_x(tilt));
            scene.edit(id, |block| block.transform.rotation = turn);
        }
        let water = block(&mut scene, [6.0, 0.002, 1.0], [0.0, 0.0, 2.5]);
        named(&mut scene, water, "water");
        let (truth, mut studio) = (moodroom_assets::Picker::new(&scene), open(bare(scene)));
        wait_for(&mut studio, |event| matches!(event, Event::Walkable { .. }));
        for (kind, [right, ahead, turn], hurry, log_dt) in moves {
            let by_hand = Input { walk: Vec2::new(right, ahead), turn: Vec2::X * turn, hurry, ..Input::default() };
            if kind == 0 {
                click(&mut studio, [4.0 * right, ahead, 3.0 * turn]);
            }
            let (before, dt) = (studio.camera().eye(), 10f32.powf(log_dt));
            studio.update(&if kind < 2 { Input { hurry, ..Input::default() } } else { by_hand }, dt);
            let eye = studio.camera().eye();
            prop_assert!(eye.xz().abs().max_element() < 2.76 && eye.y > 1.599 && eye.z < 2.0, "{eye}");
            // A longer move may have gone round something. The eyes trail the feet, so the legs are not known.
            let is_cut = |drop: f32| truth.is_occluded(before - Vec3::Y * drop, eye - Vec3::Y * drop);
            prop_assert!(eye.distance(before) > 0.2 || !(is_cut(0.0) || is_cut(0.7)), "from {before} to {eye}");
            prop_assert!(!truth.is_occluded(eye, eye - Vec3::Y * 0.7), "{eye}");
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
fn a_slope_is_climbed_up_to_45_degrees_and_no_pit_is_entered_that_cannot_be_left() {
    for (degrees, is_climbed) in [(15.0, true), (43.0, true), (50.0f32, false)] {
        let mut scene = yard();
        let ramp = block(&mut scene, [6.0, 0.001, 3.0], Vec3::ZERO);
        scene.edit(ramp, |ramp| ramp.transform.rotation = Quat::from_rotation_x(degrees.to_radians()));
        let mut studio = open(bare(scene));
        walk(&mut studio, Vec2::Y, 3);
        let height = studio.camera().eye().y - 1.6;
        assert_eq!(height > 1.4 * degrees.to_radians().sin(), is_climbed, "{height} m up {degrees}°");
    }
    for depth in [0.1, 0.29, 0.31, 0.44] {
        let mut scene = Scene::new();
        block(&mut scene, [4.0, 1.0, 2.0], [0.0, -0.5, 1.0]);
        block(&mut scene, [4.0, 1.0, 2.0], [0.0, -0.5 - depth, -1.0]);
        let mut studio = open(bare(scene));
        walk(&mut studio, Vec2::Y, 2);
        assert_eq!(studio.camera().eye().z < -1.0, depth < 0.3);
        walk(&mut studio, Vec2::NEG_Y, 3);
        assert!(studio.camera().eye().z > 1.0, "stuck {depth} m down");
    }
}

#[test]
fn a_click_leads_round_a_counter_and_a_key_takes_over() {
    let mut scene = yard();
    block(&mut scene, [4.0, 0.5, 0.2], [-0.5, 0.25, 0.0]);
    let (mut studio, goal) = (open(bare(scene)), Vec3::new(0.0, 0.0, -2.0));
    let (feet, events) = go(&mut studio, goal);
    assert!(feet.distance(goal) < 0.08 && !has_notice(&events, "no way"), "{feet}");
    assert_eq!(studio.interface().destination, None);

    let back = Vec3::new(0.0, 0.0, 2.6);
    let takeovers = [
        Input { walk: Vec2::X, ..Input::default() },
        Input { actions: vec![Action::Walk(Move::Stop)], ..Input::default() },
    ];
    for takeover in takeovers {
        click(&mut studio, back);
        studio.update(&Input::default(), 0.3);
        assert!(studio.interface().destination.is_some_and(|marker| marker.distance(back) < 0.02));
        studio.update(&takeover, 0.01);
        walk(&mut studio, Vec2::ZERO, 9);
        assert!(studio.camera().eye().z < 0.0 && studio.interface().destination.is_none());
    }
    act(&mut studio, [Action::Walk(Move::Return)]);
    assert!(studio.camera().eye().distance(Vec3::new(0.0, 1.6, 1.0)) < 1e-3);
}

#[test]
fn a_click_on_a_wall_leads_before_it_and_one_on_the_sky_nowhere() {
    let mut studio = open(bare(yard()));
    let (feet, events) = go(&mut studio, [3.0, 2.5, -1.0]);
    assert!(feet.distance(Vec3::new(2.06, 0.0, -1.0)) < 0.1 && !has_notice(&events, "no way"), "{feet}");
    assert!(has_notice(&click(&mut studio, [0.0, 90.0, 0.0]), "nothing to walk to"));
}

#[test]
fn a_walk_goes_on_past_the_edge_of_the_first_mesh() {
    let mut scene = Scene::new();
    block(&mut scene, [2.0, 0.2, 240.0], [0.0, -0.1, 0.0]);
    let (feet, _) = go(&mut open(bare(scene)), [0.0, 0.0, -110.0]);
    assert!((feet.z + 110.0).abs() < 0.1, "{feet}");
}

#[test]
fn water_and_unwalkable_areas_stop_clicks_and_keys_and_are_slid_along() {
    let mut flooded = yard();
    let water = block(&mut flooded, [6.0, 0.002, 1.0], [0.0, 0.1, -0.5]);
    named(&mut flooded, water, "Pool_Water.001");
    let outline = [[-3.0, 0.0], [3.0, 0.0], [3.0, -1.0], [-3.0, -1.0]].map(Vec2::from).into();
    let fenced = Place { unwalkable: vec![Area { outline, heights: [-1.0, 0.0] }], ..bare(yard()) };
    for place in [bare(flooded), fenced] {
        let mut studio = open(place);
        let (feet, events) = go(&mut studio, [0.0, 0.0, -2.5]);
        assert!((0.2..0.4).contains(&feet.z) && has_notice(&events, "no way"), "{feet}");
        walk(&mut studio, Vec2::ONE, 5);
        let eye = studio.camera().eye();
        assert!((0.0..0.15).contains(&eye.z) && eye.x > 2.7, "{eye}");
    }
}

#[test]
fn a_seat_is_sat_on_facing_its_way_and_left_by_walking() {
    let (mut scene, cushion) = (yard(), Vec3::new(0.0, 0.45, 0.0));
    let object = block(&mut scene, [0.5, 0.45, 0.5], cushion / 2.0);
    let world_from_seat = Affine3A::from_rotation_translation(Quat::from_rotation_y(90f32.to_radians()), cushion);
    let mut studio = open(Place { seats: vec![Seat { object, world_from_seat }], ..bare(scene) });
    look_at(&mut studio, cushion);
    assert_eq!(studio.interface().prompt.as_deref(), Some("sit down"));
    act_until(&mut studio, [Action::Use], |event| *event == Event::Seated { seated: true });
    walk(&mut studio, Vec2::ZERO, 3);
    let camera = studio.camera();
    assert!(camera.eye().distance(Vec3::Y * 1.2) < 1e-3 && camera.forward().x > 0.999, "{camera:?}");
    assert_eq!(studio.interface().prompt.as_deref(), Some("stand up"));
    walk(&mut studio, Vec2::Y, 4);
    assert!(studio.camera().eye().distance(Vec3::new(2.75, 1.6, 1.0)) < 0.05, "{}", studio.camera().eye());
}
