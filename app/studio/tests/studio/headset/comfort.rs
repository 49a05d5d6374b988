use super::*;

use moodroom_studio::{Action, Move, Paint};
use proptest::prelude::*;

fn teleports(wearer: &Wearer) -> Vec<Vec3> {
    let at = |event: &Event| if let Event::Teleported { at } = event { Some(Vec3::from(*at)) } else { None };
    wearer.events.iter().filter_map(at).collect()
}

#[test]
fn the_head_arrives_at_the_start_wherever_it_is_in_the_real_room() {
    let home = tempfile::tempdir().unwrap();
    let mut studio = Studio::open(place(), options(home.path()));
    let head = Pose { position: Vec3::new(2.0, 1.75, -1.0), orientation: Quat::from_rotation_y(2.0) };
    for head in [None, Some(head)] {
        studio.update(&Input { tracked: Some(Tracked { head, ..Tracked::default() }), ..Input::default() }, 0.01);
    }
    assert!(studio.camera().eye().distance(Vec3::new(0.0, 1.75, 1.0)) < 1e-4);
    assert!(studio.camera().forward().distance(Vec3::NEG_Z) < 1e-4);
}

#[test]
fn a_stick_throws_an_arc_and_the_head_lands_where_a_stone_would() {
    let mut wearer = Wearer::new().mapped();
    let hand = Vec3::new(-1.5, 0.6, 2.5);
    wearer.stand(Vec3::new(0.4, 1.7, 1.3)).point(Left, hand, hand - Vec3::Z).set(Left, |hand| hand.stick = Vec2::Y);
    let floor = hand.with_y(0.0) - Vec3::Z * 8.0 * (2.0 * hand.y / 9.8).sqrt();
    assert!(wearer.place_of(wearer.drawn("landing").unwrap()).distance(floor) < 0.05 && teleports(&wearer).is_empty());
    wearer.set(Left, |hand| hand.stick = Vec2::ZERO);
    assert!(teleports(&wearer)[0].distance(floor) < 0.03 && wearer.eye().distance(floor.with_y(1.7)) < 0.03);
    assert_eq!((wearer.drawn("landing"), wearer.drawn("bead")), (None, None));
}

#[test]
fn a_table_a_wall_the_sky_and_the_floor_beyond_a_wall_are_shown_as_no_place_and_refused() {
    let mut wearer = Wearer::enter(place_with_mug().0, tempfile::tempdir().unwrap().into()).mapped();
    let (stage, hand) = (wearer.studio.world_from_stage(), Vec3::new(0.2, 1.4, 0.8));
    let beyond = Vec3::new(4.0, 0.0, 0.0);
    for (from, at) in [
        (hand, Vec3::new(2.1, 0.8, -0.9)),
        (hand, Vec3::new(-3.0, 1.0, -1.0)),
        (hand, hand + Vec3::new(0.1, 1.0, 0.0)),
        (beyond + Vec3::new(-0.8, 1.0, 0.0), beyond),
    ] {
        wearer.point(Right, from, at).pull(Right, 1.0);
        assert!(wearer.drawn("no landing").is_some() && wearer.drawn("landing").is_none(), "{at}");
        assert_eq!(wearer.pull(Right, 0.0).studio.pulses().len(), 1);
    }
    assert_eq!((teleports(&wearer).len(), wearer.studio.world_from_stage()), (0, stage));
}

#[test]
fn a_jump_goes_up_a_step_and_one_whose_controller_is_lost_is_called_off() {
    let mut place = place();
    block(&mut place.scene, [2.0, 0.2, 2.0], [-1.8, 0.1, -1.5]);
    let (mut wearer, dais) =
        (Wearer::enter(place, tempfile::tempdir().unwrap().into()).mapped(), Vec3::new(-1.8, 0.2, -1.5));
    let hand = wearer.point(Right, Vec3::Y, dais).pull(Right, 1.0).tracked.hands[1].take();
    wearer.step().tracked.hands[1] = hand;
    assert!(teleports(wearer.step().pull(Right, 0.0)).is_empty());
    assert!(wearer.click(Right).eye().distance(dais + Vec3::Y * 1.6) < 0.02);
}

#[test]
fn a_flick_turns_once_about_the_head_and_ends_the_other_hands_stroke() {
    let mut wearer = Wearer::new().at_easel(Right);
    let eye = wearer.tip(Right, FACE).pull(Right, 1.0).eye();
    wearer.set(Left, |hand| hand.stick = Vec2::X).step().step();
    assert_eq!([Event::Turned { degrees: 30.0 }, Event::Stroke].map(|it| wearer.count(&it)), [1, 1]);
    assert!(wearer.eye().distance(eye) < 1e-5 && !wearer.is_red(FACE + Vec3::X * 0.1));
    assert!(wearer.studio.camera().forward().distance(Vec3::new(0.5, 0.0, -0.75f32.sqrt())) < 1e-5);
    wearer.pull(Right, 0.0).flick(Right, Vec2::NEG_X).flick(Right, Vec2::NEG_Y);
    assert!(wearer.studio.camera().forward().distance(Vec3::NEG_Z) < 1e-5);
}

#[test]
fn recentring_puts_the_head_back_on_its_spot_and_facing_ahead() {
    let mut wearer = Wearer::new().mapped();
    let spot = Vec3::new(1.0, 0.0, -1.0);
    wearer.point(Right, Vec3::Y, spot).click(Right);
    let head = Pose { position: Vec3::new(-3.0, 1.5, 2.0), orientation: Quat::from_rotation_y(-2.5) };
    (wearer.tracked.head, wearer.tracked.recentred) = (None, true);
    wearer.step();
    (wearer.tracked.head, wearer.tracked.recentred) = (Some(head), false);
    assert!(wearer.step().eye().distance(spot.with_y(1.5)) < 0.02);
    assert!(wearer.studio.camera().forward().distance(Vec3::NEG_Z) < 1e-4);
}

#[test]
fn with_only_select_and_menu_one_sits_and_turns_and_that_is_remembered() {
    let mut wearer = Wearer::new();
    wearer.stand(Vec3::new(0.0, 1.15, 1.0)).menu().press(Right, "menu:comfort").press(Right, "menu:seated");
    assert!((wearer.eye().y - 1.6).abs() < 1e-5);
    wearer.press(Right, "menu:90°").press(Right, "menu:vibration").press(Right, "menu:turn left");
    assert!(wearer.studio.camera().forward().distance(Vec3::NEG_X) < 1e-5);
    assert!(wearer.landmark("menu:turn left").x < -0.5, "the menu comes along");
    assert!(wearer.pull(Right, 1.0).studio.pulses().is_empty());

    let home = wearer.home.clone();
    drop(wearer);
    let mut wearer = Wearer::enter(place(), home);
    (wearer.tracked.head, wearer.tracked.recentred) = (Some(Pose::at(Vec3::Y)), true);
    assert!((wearer.step().eye().y - 1.6).abs() < 1e-5);
    wearer.tracked.recentred = false;
    assert_eq!(wearer.flick(Right, Vec2::X).count(&Event::Turned { degrees: 90.0 }), 1);
}

#[test]
fn nothing_that_moves_the_desktops_camera_moves_this_one() {
    let mut wearer = Wearer::new().mapped();
    wearer.stand(Vec3::new(2.99, 1.6, -1.0));
    let (camera, ray) = (wearer.studio.camera(), Ray { origin: Vec3::Y, direction: Vec3::NEG_Y });
    let orders = [Action::Use, Action::Paint(Paint::InView), Action::Walk(Move::To(ray)), Action::Walk(Move::Return)];
    for action in orders.into_iter().chain([Action::Paint(Paint::Zoom(2.0, ray))]) {
        let input = Input {
            walk: Vec2::ONE,
            turn: Vec2::ONE,
            actions: vec![action],
            tracked: Some(wearer.tracked),
            ..Input::default()
        };
        wearer.studio.update(&input, 0.5);
        assert_eq!((wearer.studio.camera(), wearer.studio.aiming_camera()), (camera, camera));
    }
}

#[test]
fn no_label_swims_when_the_head_rolls() {
    let mut wearer = Wearer::new();
    wearer.studio.tell("a notice");
    wearer.point(Right, BRUSHES[0] - Vec3::X * 0.5, BRUSHES[0]);
    let places = |wearer: &Wearer| {
        Vec::from_iter(wearer.labels().into_iter().map(|id| wearer.studio.scene().world_from_object(id)))
    };
    let before = places(&wearer);
    // The guide, the notice, the brush's name, and the player's panel with its four cells.
    assert_eq!(before.len(), 8);
    wearer.tracked.head.as_mut().unwrap().orientation = Quat::from_rotation_y(0.3) * Quat::from_rotation_z(0.6);
    assert_eq!(places(wearer.step()), before);
}

/// The share of the picture's brightness that is left.
fn brightness(wearer: &Wearer) -> f32 {
    wearer.studio.settings().grade.gain.y / moodroom_studio::emotion_grade(moodroom_ml::Emotion::Other).gain.y
}

#[test]
fn a_jump_is_hidden_in_a_blink_of_a_fifth_of_a_second() {
    let mut wearer = Wearer::new().mapped();
    assert!(brightness(wearer.point(Right, Vec3::Y, Vec3::new(1.0, 0.0, -1.0)).pull(Right, 1.0)) > 0.999);
    let after = Vec::from_iter((0..15).map(|_| brightness(wearer.pull(Right, 0.0))));
    assert!(after.is_sorted() && after[0] < 0.1 && after[13] < 0.99 && after[14] > 0.999, "{after:?}");
    assert!(brightness(wearer.flick(Right, Vec2::X)) > 0.999, "turns come too often for that");
}

#[test]
fn the_picture_dims_as_the_head_nears_a_wall_and_stays_dim_inside_it() {
    let mut place = place();
    block(&mut place.scene, [0.5, 3.0, 2.0], [1.75, 1.5, 0.0]);
    let mut wearer = Wearer::enter(place, tempfile::tempdir().unwrap().into());
    for (x, left) in [(1.35, 1.0), (1.42, 0.575), (1.48, 0.15), (1.75, 0.15), (1.0, 1.0)] {
        (0..15).for_each(|_| _ = wearer.stand(Vec3::new(x, 1.6, 0.1)));
        assert!((brightness(&wearer) - left).abs() < 0.01, "{} at {x}", brightness(&wearer));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn whatever_the_hands_do_the_stage_stays_level_and_moves_only_when_told(seed: u64) {
        let mut wearer = Wearer::enter(place_with_mug().0, tempfile::tempdir().unwrap().into()).mapped().at_easel(Left);
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..150 {
            let mut number = || match random.u8(..) { 0 => f32::NAN, 1 => 1e30, _ => random.f32() * 2.0 - 1.0 };
            let position = Vec3::new(number(), number() + 1.2, number() - 2.0);
            let pose = Pose { position, orientation: Quat::from_xyzw(number(), number(), number(), number()) };
            let (trigger, squeeze, stick) = (number(), number(), Vec2::new(number(), number()) * 0.55);
            let [primary, secondary] = [(); 2].map(|()| number() > 0.8);
            let hand = Controller { grip: pose, aim: pose, trigger, squeeze, stick, primary, secondary, menu: false };
            wearer.tracked.hands[usize::from(number() > 0.0)] = (number() > -0.9).then_some(hand);
            let before = wearer.studio.world_from_stage();
            wearer.events.clear();
            let was_told = wearer.step().events.iter().any(|it| matches!(it, Event::Turned { .. } | Event::Teleported { .. }));
            let stage = wearer.studio.world_from_stage();
            prop_assert!(stage.is_finite() && stage.transform_vector3(Vec3::Y).distance(Vec3::Y) < 1e-6);
            prop_assert!(was_told || stage == before);
            let scene = wearer.studio.scene();
            prop_assert!(scene.objects().all(|(id, _)| scene.world_from_object(id).unwrap().is_finite()));
        }
    }
}
