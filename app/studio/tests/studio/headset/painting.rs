use super::*;
use moodroom_ml::Emotion;
use moodroom_studio::{Action, Mode, MoodAction, emotion_grade};

const ACROSS: Vec3 = Vec3::new(0.25, 0.0, 0.0);

#[test]
fn either_hand_takes_a_brush_by_ray_or_by_reaching_and_the_other_gets_the_palette() {
    for side in Side::BOTH {
        let mut wearer = Wearer::new();
        assert_eq!((wearer.drawn("held brush"), wearer.drawn("palette")), (None, None));
        wearer.press(side, "brush:red");
        assert_eq!(wearer.count(&Event::Brush { name: "red".into() }), 1);
        assert!(wearer.drawn("red").is_none() && wearer.drawn("held brush").is_some());

        let fist = BRUSHES[1] + Vec3::Z * 0.03;
        wearer.point(side.other(), fist, fist + Vec3::Z).set(side.other(), |hand| hand.squeeze = 1.0);
        assert_eq!(wearer.studio.interface().palette.color, Vec3::Z);
        assert!(wearer.drawn("red").is_some() && wearer.drawn("blue").is_none());
        let [brush, palette] = ["held brush", "palette"].map(|name| wearer.place_of(wearer.drawn(name).unwrap()));
        assert!(brush.distance(fist + Vec3::Z * TIP) < 1e-4);
        assert!(wearer.on_stage(palette).distance(wearer.hand(side).grip.position) < 0.15);
    }
}

#[test]
fn a_stroke_of_one_update_is_whole_in_either_hand_and_the_room_answers() {
    for side in Side::BOTH {
        let mut wearer = Wearer::new().at_easel(side);
        wearer.tip(side, FACE - ACROSS).pull(side, 1.0).tip(side, FACE + ACROSS).pull(side, 0.0);
        assert_eq!([Event::Touched { side }, Event::Stroke].map(|it| wearer.count(&it)), [1, 1]);
        assert!((-10..=10).all(|step| wearer.is_red(FACE + ACROSS * step as f32 / 10.0)));
        assert!(!wearer.is_red(FACE + Vec3::Y * 0.04));
        wearer.wait(|event| matches!(event, Event::Mood { .. })).wait(|event| matches!(event, Event::Track { .. }));
    }
}

#[test]
fn a_move_in_the_update_that_lets_go_is_painted() {
    for distance in [TIP, 2.0] {
        let mut wearer = Wearer::new().at_easel(Right);
        let aim = |wearer: &mut Wearer, at: Vec3| _ = wearer.point(Right, at + Vec3::Z * distance, at);
        aim(&mut wearer, FACE - ACROSS);
        wearer.pull(Right, 1.0).hand(Right).trigger = 0.0;
        aim(&mut wearer, FACE + ACROSS);
        assert_eq!(wearer.count(&Event::Stroke), 1);
        assert!((-10..=10).all(|step| wearer.is_red(FACE + ACROSS * step as f32 / 10.0)), "from {distance}");
    }
}

#[test]
fn the_pull_that_gives_an_empty_hand_a_brush_at_the_canvas_paints_too() {
    for distance in [TIP, 2.0] {
        let mut wearer = Wearer::new();
        let aim = |wearer: &mut Wearer, at: Vec3| _ = wearer.point(Right, at + Vec3::Z * distance, at);
        let bare = wearer.color(FACE, Vec3::Z);
        aim(&mut wearer, FACE - ACROSS);
        aim(wearer.pull(Right, 1.0), FACE + ACROSS);
        assert_eq!(wearer.pull(Right, 0.0).count(&Event::Stroke), 1);
        assert!(wearer.color(FACE, Vec3::Z).distance(bare) > 0.3 && wearer.drawn("held brush").is_some());
    }
}

#[test]
fn the_moods_tint_gives_way_to_one_at_the_easel_with_a_brush() {
    let mut wearer = Wearer::new().at_easel(Right);
    let mut temperature_at = |metres: f32| {
        let actions = vec![Action::Mood(MoodAction::Overrule(Some(Emotion::Anger)))];
        let tracked = Some(wearer.stand(FACE + Vec3::Z * metres).tracked);
        wearer.studio.update(&Input { actions, tracked, ..Input::default() }, 0.0);
        (0..8).for_each(|_| _ = wearer.studio.update(&Input { tracked, ..Input::default() }, 1.0));
        wearer.studio.settings().grade.temperature
    };
    let (angry, [near, far]) = (emotion_grade(Emotion::Anger).temperature, [0.6, 2.5].map(&mut temperature_at));
    assert!((far - angry).abs() < 1.0 && (near - 5500.0).abs() < 0.15 * (angry - 5500.0).abs(), "{near} {far}");
}

#[test]
fn the_trigger_is_the_pressure() {
    let width_at = |trigger| {
        let mut wearer = Wearer::new().at_easel(Right);
        wearer.tip(Right, FACE - ACROSS).pull(Right, trigger).tip(Right, FACE + ACROSS).pull(Right, 0.0);
        let is_marked = |millimetres: &i32| wearer.color(FACE + Vec3::Y * *millimetres as f32 * 1e-3, Vec3::Z).y < 0.78;
        (-40..=40).filter(is_marked).count()
    };
    let [none, half, full] = [0.1, 0.5, 1.0].map(width_at);
    assert!(none == 0 && half > 10 && half * 10 < full * 8 && (40..=52).contains(&full), "{none} {half} {full}");
}

#[test]
fn the_tip_ticks_once_as_it_lands_and_paints_nothing_without_the_trigger() {
    let mut wearer = Wearer::new().at_easel(Left);
    let felt: [Vec<_>; 7] = [0.1, 0.05, 0.005, 0.0, 0.02, 0.1, 0.0]
        .map(|height| wearer.tip(Left, FACE + Vec3::Z * height).studio.pulses().iter().map(|it| it.side).collect());
    let [tick, nothing]: [Vec<_>; 2] = [vec![Left], vec![]];
    assert_eq!(felt.each_ref(), [&nothing, &nothing, &tick, &nothing, &nothing, &nothing, &tick]);
    assert!(!wearer.is_red(FACE));
}

#[test]
fn a_slanted_brush_paints_under_its_tip_however_deep_that_sinks() {
    for depth in [0.0, 0.05, 0.15] {
        let (mut wearer, tip) = (Wearer::new().at_easel(Right), FACE - Vec3::Z * depth);
        wearer.point(Right, tip + Vec3::new(0.6, 0.0, 0.8) * TIP, tip).pull(Right, 1.0);
        assert!(wearer.place_of(wearer.drawn("held brush").unwrap()).distance(FACE) < 1e-4, "it is seen to stop");
        assert!(wearer.is_red(FACE) && !wearer.is_red(FACE + Vec3::X * 0.04), "at {depth}");
    }
}

#[test]
fn a_brush_held_flat_along_the_canvas_paints_with_its_side() {
    let (mut wearer, tip) = (Wearer::new().at_easel(Right), FACE + Vec3::Z * 0.008);
    wearer.point(Right, tip + Vec3::X * TIP, tip).click(Right);
    assert!(wearer.is_red(FACE));
    assert_eq!(wearer.studio.scene().paint_layers().filter(|(_, layer)| !layer.tiles.is_empty()).count(), 1);
}

#[test]
fn a_brush_that_is_lifted_off_stops_though_the_trigger_is_down() {
    let mut wearer = Wearer::new().at_easel(Right);
    wearer.tip(Right, FACE - ACROSS).pull(Right, 1.0);
    for at in [FACE - ACROSS + Vec3::Z * 0.1, FACE + Vec3::Z * 0.1, FACE + ACROSS] {
        wearer.tip(Right, at);
    }
    assert_eq!(wearer.pull(Right, 0.0).count(&Event::Stroke), 2);
    assert_eq!([FACE - ACROSS, FACE, FACE + ACROSS].map(|at| wearer.is_red(at)), [true, false, true]);
}

#[test]
fn a_stroke_that_runs_off_the_canvas_reaches_its_edge_and_spares_the_wall() {
    let mut wearer = Wearer::new().at_easel(Right);
    wearer.tip(Right, FACE).pull(Right, 1.0).tip(Right, FACE + Vec3::X).pull(Right, 0.0);
    assert!(wearer.is_red(FACE + Vec3::X * 0.395));
    assert_eq!(wearer.studio.scene().paint_layers().filter(|(_, layer)| !layer.tiles.is_empty()).count(), 1);
}

#[test]
fn a_ray_paints_from_afar() {
    let mut wearer = Wearer::new().at_easel(Right);
    let hand = FACE + Vec3::new(0.3, -0.3, 2.5);
    wearer.stand(hand + Vec3::new(-0.2, 0.4, 0.3)).point(Right, hand, FACE - ACROSS);
    assert!(wearer.place_of(wearer.drawn("rim").unwrap()).distance(FACE - ACROSS) < 0.005);
    wearer.pull(Right, 1.0).point(Right, hand, FACE + ACROSS).pull(Right, 0.0);
    assert!((-10..=10).all(|step| wearer.is_red(FACE + ACROSS * step as f32 / 10.0)));
}

#[test]
fn paint_stays_on_the_painters_side_of_a_thin_wall() {
    let wall = Vec3::new(1.5, 1.5, -3.0);
    for depth in [0.0, 0.1, 0.25] {
        let mut wearer = Wearer::new().at_easel(Right);
        wearer.stand(wall + Vec3::Z * 0.5).tip(Right, wall - ACROSS).pull(Right, 1.0);
        wearer.tip(Right, wall + ACROSS - Vec3::Z * depth).pull(Right, 0.0);
        let [near, far] = [Vec3::Z, Vec3::NEG_Z].map(|side| wearer.color(wall + ACROSS * 0.9, side).y);
        assert!(near < 0.4 && far > 0.78, "{near} and {far} at {depth}");
    }
    // Nor does a hand that reaches right through paint the far side.
    let mut wearer = Wearer::new().at_easel(Right);
    wearer.stand(wall + Vec3::Z * 0.3).point(Right, wall - Vec3::Z * TIP, wall).click(Right);
    assert!(wearer.color(wall, Vec3::NEG_Z).y > 0.78);
}

#[test]
fn a_touch_that_leaps_between_two_things_spares_what_is_far_behind_them() {
    let mut place = place();
    let posts = [1.2, 1.8].map(|x| Vec3::new(x, 1.5, -2.0));
    posts.into_iter().for_each(|post| _ = block(&mut place.scene, [0.1, 3.0, 0.002], post));
    let mut wearer = Wearer::enter(place, tempfile::tempdir().unwrap().into()).at_easel(Right);
    wearer.stand(Vec3::new(1.5, 1.6, -1.5)).tip(Right, posts[0]).pull(Right, 1.0).tip(Right, posts[1]).pull(Right, 0.0);
    assert_eq!([posts[0], Vec3::new(1.5, 1.5, -3.0), posts[1]].map(|at| wearer.is_red(at)), [true, false, true]);
}

#[test]
fn whatever_is_lost_in_mid_stroke_the_stroke_is_saved_and_does_not_go_on() {
    let losses: [fn(&mut Tracked); 5] = [
        |tracked| tracked.focused = false,
        |tracked| tracked.head = None,
        |tracked| tracked.hands[1] = None,
        |tracked| tracked.hands[1].as_mut().unwrap().aim.position.x = f32::NAN,
        |tracked| tracked.head.as_mut().unwrap().orientation = Quat::from_array([0.0; 4]),
    ];
    for lose in losses {
        let mut wearer = Wearer::new().at_easel(Right);
        wearer.tip(Right, FACE - ACROSS).pull(Right, 1.0).tip(Right, FACE);
        let (before, camera) = (wearer.tracked, wearer.studio.camera());
        lose(&mut wearer.tracked);
        assert_eq!((wearer.step().count(&Event::Stroke), wearer.studio.camera()), (1, camera));
        assert_eq!(wearer.drawn("right hand"), None);
        wearer.wait(|event| *event == Event::Saved).tracked = before;
        wearer.step().tip(Right, FACE + ACROSS);
        assert!(!wearer.is_red(FACE + ACROSS), "a trigger that was down all the while does nothing");

        let home = wearer.home.clone();
        drop(wearer);
        assert!(Wearer::enter(place(), home).is_red(FACE - ACROSS / 2.0));
    }
}

#[test]
fn when_the_runtime_quits_the_stroke_is_kept_and_the_desktop_carries_on() {
    let mut wearer = Wearer::new().mapped().at_easel(Right);
    wearer
        .menu()
        .menu()
        .stand(FACE.with_y(1.6) + Vec3::Z * 1.5)
        .tip(Right, FACE - ACROSS)
        .pull(Right, 1.0)
        .tip(Right, FACE);
    let eye = wearer.eye();
    crate::act_until(&mut wearer.studio, [], |event| *event == Event::Saved);
    assert!(wearer.is_red(FACE - ACROSS / 2.0) && wearer.eye().distance(eye) < 0.05);
    assert!(wearer.studio.scene().find("palette").is_none() && wearer.studio.landmarks().is_empty());
    assert!(wearer.drawn("red").is_some(), "the brush is still in hand");
    crate::act(&mut wearer.studio, [Action::Use]);
    assert_eq!(wearer.studio.mode(), Mode::Painting);

    // And back again, from the middle of the glide.
    wearer.studio.update(&Input::default(), 0.3);
    wearer.pull(Right, 0.0);
    assert!(wearer.studio.mode() == Mode::Walking && wearer.drawn("held brush").is_some());
}

#[test]
fn visits_in_a_headset_leave_nothing_behind() {
    let mut wearer = Wearer::new();
    let sizes = [(); 3].map(|()| {
        wearer.step().menu();
        wearer.studio.update(&Input::default(), 0.1);
        (wearer.studio.scene().objects().count(), wearer.studio.scene().materials().count())
    });
    assert_eq!(sizes, [sizes[0]; 3]);
}
