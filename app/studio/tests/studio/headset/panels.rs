use super::*;
use crate::{PLAYER, has_notice};
use moodroom_audio::State;
use moodroom_ml::Emotion;
use moodroom_painting::Tool;
use moodroom_studio::{Action, Forecast, Panel};

/// At the easel, with the palette held up before the chest.
fn with_palette(side: Side) -> Wearer {
    let mut wearer = Wearer::new().at_easel(side);
    let hand = wearer.eye() + Vec3::new(0.0, -0.45, -0.2);
    wearer.point(side.other(), hand, hand - Vec3::Z);
    wearer
}

#[test]
fn the_palette_gives_colours_shades_tools_and_sizes_to_either_hand() {
    for side in Side::BOTH {
        let mut wearer = with_palette(side);
        wearer.press(side, "palette:colour 2").press(side, "palette:wash").press(side, "palette:size 2");
        let palette = wearer.studio.interface().palette;
        assert_eq!((palette.color, palette.tool, palette.radius), (Vec3::Z, Tool::Wash, 0.007));
        let [dark, pale] =
            ["palette:shade 1", "palette:shade 5"].map(|it| wearer.press(side, it).studio.interface().palette.color);
        assert!(dark.x == 0.0 && dark.z < 0.3 && pale.x > 0.3 && pale.z > 0.99, "{dark} {pale}");
        assert_eq!(wearer.count(&Event::Touched { side }), 0, "no press goes through to the room");
    }
}

#[test]
fn a_tip_that_is_dipped_in_a_colour_takes_it_with_no_trigger() {
    let mut wearer = with_palette(Right);
    let blue = wearer.landmark("palette:colour 2");
    let colors = [TIP + 0.1, TIP]
        .map(|it| wearer.point(Right, blue + Vec3::new(0.0, 0.6, 0.8) * it, blue).studio.interface().palette.color);
    assert_eq!(colors, [Vec3::X, Vec3::Z]);
}

#[test]
fn undo_and_redo_are_on_the_buttons_the_palette_and_the_menu() {
    let mut wearer = with_palette(Right);
    wearer.tip(Right, FACE).click(Right);
    assert!(!wearer.set(Left, |hand| hand.primary = true).step().is_red(FACE));
    assert!(wearer.set(Right, |hand| hand.secondary = true).is_red(FACE));
    assert!(!wearer.press(Right, "palette:undo").is_red(FACE) && wearer.press(Right, "palette:redo").is_red(FACE));
    assert!(!wearer.menu().press(Left, "menu:undo").is_red(FACE) && wearer.press(Left, "menu:redo").is_red(FACE));
    assert!(!wearer.press(Left, "menu:new canvas").is_red(FACE));
    assert!(
        wearer
            .press(Left, "menu:earlier canvas")
            .wait(|it| matches!(it, Event::Canvas { number: 1 }))
            .count(&Event::Undo)
            == 3
    );
}

#[test]
fn the_player_is_worked_from_its_panel_and_from_the_menu() {
    let mut wearer = Wearer::new();
    let is_track = |event: &Event| matches!(event, Event::Track { .. });
    wearer.press(Right, "player:pause").wait(is_track);
    for (side, button) in [(Left, "player:next"), (Right, "menu:next")] {
        let before = wearer.studio.interface().music.track;
        wearer.events.clear();
        if side == Right {
            wearer.menu();
        }
        assert_ne!(wearer.press(side, button).wait(is_track).studio.interface().music.track, before);
    }
    assert_eq!(wearer.press(Left, "menu:louder").studio.interface().music.volume, 10);
    assert_eq!(
        wearer.press(Left, "menu:quieter").press(Left, "menu:pause").studio.interface().music.state,
        State::Paused
    );
}

#[test]
fn the_music_comes_from_the_players_side_of_the_head() {
    let mut wearer = Wearer::new();
    let speaker = |wearer: &Wearer| wearer.studio.speaker().unwrap();
    assert!(speaker(&wearer).distance(PLAYER - wearer.eye()) < 1e-5);
    wearer.tracked.head =
        Some(Pose { position: Vec3::Y * PLAYER.y, orientation: Quat::from_rotation_y(90f32.to_radians()) });
    assert!(speaker(wearer.step()).distance(Vec3::NEG_Z * 1.2) < 1e-5);
    wearer.flick(Left, Vec2::NEG_X).flick(Left, Vec2::NEG_X).flick(Left, Vec2::NEG_X);
    assert!(speaker(&wearer).distance(Vec3::X * 1.2) < 1e-5);
}

#[test]
fn the_menu_sets_the_mood_and_the_weather_and_hands_out_a_brush() {
    let mut wearer = Wearer::new();
    wearer.menu().press(Left, "menu:hang the painting").press(Left, "menu:brush");
    assert!(has_notice(&wearer.events, "no gallery") && wearer.drawn("held brush").is_some());
    assert_eq!(wearer.press(Left, "menu:brush").drawn("held brush"), None);
    wearer.press(Right, "menu:mood").press(Right, "menu:awe").press(Right, "menu:weather").press(Right, "menu:rain");
    let open =
        Input { actions: vec![Action::Toggle(Panel::Weather)], tracked: Some(wearer.tracked), ..Input::default() };
    wearer.studio.update(&open, 0.0);
    let interface = wearer.studio.interface();
    assert_eq!(interface.critique.overruled, Some(Emotion::Awe));
    assert!(matches!(interface.weather.unwrap().forecast, Forecast::ByHand(weather) if weather.rain > 0.5));
    assert!(!wearer.press(Right, "menu:close").studio.landmarks().contains_key("menu:close"));
}

#[test]
fn the_menu_opens_before_a_near_wall_and_stays_put() {
    let mut wearer = Wearer::new();
    wearer.stand(Vec3::new(1.5, 1.6, -2.55)).menu();
    let buttons =
        |wearer: &Wearer| ["menu:studio", "menu:close", "menu:quieter", "menu:louder"].map(|it| wearer.landmark(it));
    let before = buttons(&wearer);
    assert!(before.iter().all(|at| at.z > -3.0), "{before:?}");
    assert_eq!(buttons(wearer.stand(Vec3::new(1.0, 1.5, -2.0))), before);
}

#[test]
fn the_guide_ends_once_all_was_tried_and_does_not_come_back() {
    let mut wearer = Wearer::new().mapped();
    wearer.menu().menu().point(Right, Vec3::Y, Vec3::X).click(Right);
    let mut wearer = wearer.at_easel(Right);
    assert!(!wearer.tip(Right, FACE).click(Right).studio.preferences().comfort.guide_seen);
    assert!(wearer.menu().studio.preferences().comfort.guide_seen && !wearer.studio.preferences().guide_seen);
    let home = wearer.home.clone();
    drop(wearer);
    assert!(Wearer::enter(place(), home).studio.preferences().comfort.guide_seen);
}

#[test]
fn a_painting_is_hung_by_ray_or_from_the_menu_and_taken_down_by_ray() {
    let (wall, hand) = (Vec3::new(0.0, 1.5, 2.99), Vec3::new(0.0, 1.5, 1.5));
    for by_menu in [false, true] {
        let home = tempfile::tempdir().unwrap();
        let mut wearer = Wearer::with(crate::gallery::enter(home.path()), home.into()).at_easel(Right);
        wearer.tip(Right, FACE).click(Right).stand(hand + Vec3::new(0.2, 0.1, -0.4));
        if by_menu {
            wearer.menu().press(Right, "menu:hang the painting").menu();
        } else {
            wearer.point(Left, hand, wall).click(Left);
        }
        wearer.wait(|event| matches!(event, Event::Hung { .. }));
        assert!(!wearer.step().is_red(FACE));

        let painting = wearer.place_of(wearer.drawn("painting").unwrap());
        wearer.point(Left, hand, painting).click(Left);
        assert_eq!(wearer.drawn("painting"), None);
        let start = Instant::now();
        while !wearer.step().is_red(FACE) {
            assert!(start.elapsed() < Duration::from_secs(300), "it never came back to the easel");
        }
    }
}
