use super::*;
use moodroom_assets::Change;

const MUG: Vec3 = Vec3::new(1.4, 0.85, -1.0);

fn by_the_table() -> (Wearer, ObjectId) {
    let (place, mug) = place_with_mug();
    let mut wearer = Wearer::enter(place, tempfile::tempdir().unwrap().into()).mapped();
    wearer.stand(Vec3::new(0.9, 1.6, -1.0));
    (wearer, mug)
}

#[test]
fn a_thing_in_the_fist_goes_with_it_and_is_stood_upright_on_what_is_under_it() {
    let (mut wearer, mug) = by_the_table();
    wearer.point(Left, MUG, MUG - Vec3::Z).set(Left, |hand| hand.squeeze = 1.0);
    assert_eq!(wearer.count(&Event::Held { side: Left, name: Some("mug".into()) }), 1);
    let over = Vec3::new(2.0, 1.3, -0.8);
    assert!(wearer.point(Left, over, over + Vec3::new(1.0, 1.0, 0.0)).place_of(mug).distance(over) < 1e-5);
    wearer.set(Left, |hand| hand.squeeze = 0.0);
    let object = wearer.studio.scene().object(mug).unwrap();
    assert!(wearer.place_of(mug).distance(over.with_y(0.85)) < 1e-4 && !object.movable);
    assert!(object.transform.rotation.abs_diff_eq(Quat::from_rotation_y(-90f32.to_radians()), 1e-4));
    wearer.wait(|event| matches!(event, Event::Walkable { .. }));
}

#[test]
fn the_trigger_alone_fetches_a_thing_by_ray_and_one_let_go_beyond_a_wall_goes_back() {
    let (mut wearer, mug) = by_the_table();
    let hand = MUG - Vec3::X;
    wearer.point(Right, hand, MUG).pull(Right, 1.0).point(Right, hand + Vec3::X * 2.2, MUG + Vec3::X * 2.2);
    assert!(wearer.place_of(mug).distance(MUG + Vec3::X * 2.2) < 1e-4);
    wearer.tracked.focused = false;
    assert!(wearer.step().place_of(mug).distance(MUG) < 1e-5);
    assert_eq!(wearer.count(&Event::Held { side: Right, name: None }), 1);
}

#[test]
fn the_table_and_the_canvas_stay_where_they_are() {
    let (mut wearer, _) = by_the_table();
    for fist in [Vec3::new(2.0, 0.82, -1.0), FACE] {
        wearer
            .point(Right, fist, fist - Vec3::Z)
            .set(Right, |hand| hand.squeeze = 1.0)
            .set(Right, |hand| hand.squeeze = 0.0);
    }
    assert!(!wearer.events.iter().any(|event| matches!(event, Event::Held { .. })));
}

#[test]
fn hands_palette_beams_and_panels_are_nothing_to_the_baker_the_picker_or_the_map() {
    let home = std::sync::Arc::new(tempfile::tempdir().unwrap());
    let quick = Options { bake: true, quality: moodroom_baker::Quality::Draft, ..options(home.path()) };
    let mut wearer = Wearer::with(Studio::open(place(), quick), home);
    wearer.wait(|event| *event == Event::Baked);
    let mut wearer = wearer.mapped().at_easel(Right);
    let revision = wearer.studio.scene().revision();
    wearer.menu().press(Right, "menu:comfort").menu().set(Left, |hand| hand.stick = Vec2::Y);
    for frame in 0..400 {
        let at = FACE + Vec3::new((frame as f32 / 20.0).sin(), 0.0, 0.3);
        assert_eq!(wearer.tip(Right, at).studio.interface().bake, None);
    }
    assert!(!wearer.events.iter().any(|event| matches!(event, Event::Walkable { .. } | Event::Baked)));
    let scene = wearer.studio.scene();
    let is_solid = |change: &Change| matches!(change, &Change::Object(id) if scene.placed(id).is_some());
    assert!(!scene.changes_since(revision).unwrap().iter().any(is_solid));

    let revision = wearer.step().studio.scene().revision();
    assert_eq!(wearer.step().studio.scene().revision(), revision, "hands at rest change nothing");
}

#[test]
fn a_carried_thing_is_no_obstacle_and_comes_along_on_a_jump() {
    let (mut wearer, mug) = by_the_table();
    wearer.point(Left, MUG, MUG - Vec3::Z).set(Left, |hand| hand.squeeze = 1.0);
    let (hand, floor) = (Vec3::new(0.5, 1.0, -1.0), Vec3::new(-0.5, 0.0, -1.0));
    wearer.point(Left, hand.midpoint(floor), floor);
    (0..100).for_each(|_| _ = wearer.step());
    assert!(!wearer.events.iter().any(|event| matches!(event, Event::Walkable { .. })));
    let from_eye = wearer.place_of(mug) - wearer.eye();
    assert!(wearer.point(Right, hand, floor).click(Right).eye().distance(floor.with_y(1.6)) < 0.02);
    assert!(wearer.place_of(mug).distance(wearer.eye() + from_eye) < 1e-4);
}

#[test]
fn a_thing_goes_along_with_the_move_that_lets_it_go() {
    let (mut wearer, mug) = by_the_table();
    let (hand, way) = (MUG - Vec3::X, Vec3::X * 0.3);
    wearer.point(Right, hand, MUG).pull(Right, 1.0).hand(Right).trigger = 0.0;
    assert!(wearer.point(Right, hand + way, MUG + way).place_of(mug).distance(MUG + way) < 0.005);
}
