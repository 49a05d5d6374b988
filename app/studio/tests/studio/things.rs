use crate::*;
use moodroom_audio::State;
use moodroom_studio::{Mode, Transport};

#[test]
fn the_crosshair_reaches_two_metres_and_not_through_things() {
    let home = tempfile::tempdir().unwrap();
    let prompt_from = |distance: f32, screened: bool| {
        let mut place = Place { start: Some(Camera::looking_at(CANVAS + Vec3::Z * distance, CANVAS)), ..place() };
        if screened {
            block(&mut place.scene, [1.0, 3.0, 0.01], CANVAS + Vec3::Z * 0.5);
        }
        let mut studio = Studio::open(place, options(home.path()));
        act(&mut studio, []);
        let prompt = studio.interface().prompt;
        act(&mut studio, [Action::Use]);
        assert_eq!(studio.mode() == Mode::Painting, prompt.is_some());
        prompt
    };
    assert_eq!(prompt_from(1.99, false).as_deref(), Some("paint"));
    assert_eq!(prompt_from(2.03, false), None);
    assert_eq!(prompt_from(1.5, true), None);
}

#[test]
fn a_brush_follows_the_hand_and_goes_back_when_another_is_taken() {
    let home = tempfile::tempdir().unwrap();
    let mut studio = Studio::open(place(), options(home.path()));
    let red = studio.scene().find("red").unwrap();
    let at_rest = studio.scene().object(red).cloned();

    look_at(&mut studio, BRUSHES[0] + Vec3::Z * 0.02);
    assert_eq!(studio.interface().prompt.as_deref(), Some("take the red brush"));
    assert!(act(&mut studio, [Action::Use]).contains(&Event::Brush { name: "red".into() }));
    walk(&mut studio, Vec2::ZERO, 1);
    let tip = studio.scene().world_from_object(red).unwrap().transform_point3(Vec3::Y * 0.15);
    let pixel = studio.camera().viewport([640, 480]).screen_from_world(tip).unwrap();
    assert!((320.0..640.0).contains(&pixel.x) && (240.0..480.0).contains(&pixel.y), "{pixel}");

    let revision = studio.scene().revision();
    walk(&mut studio, Vec2::ZERO, 1);
    assert_eq!(studio.scene().revision(), revision, "a visitor who stands still changes nothing");

    look_at(&mut studio, BRUSHES[1] + Vec3::Y * 0.1);
    act(&mut studio, [Action::Use, Action::TakeBrush(99)]);
    assert_eq!(studio.interface().palette.color, Vec3::Z);
    assert_eq!(studio.scene().object(red).cloned(), at_rest);
}

#[test]
fn the_player_is_worked_by_looking_at_it_and_by_its_buttons() {
    let home = tempfile::tempdir().unwrap();
    let mut studio = Studio::open(place(), options(home.path()));
    let title_after = |studio: &mut Studio, action| {
        act_until(studio, [action], |event| matches!(event, Event::Track { .. }));
        studio.interface().music.track.unwrap().title
    };
    look_at(&mut studio, PLAYER);
    assert_eq!(studio.interface().prompt.as_deref(), Some("play music"));
    let first = title_after(&mut studio, Action::Use);
    assert_eq!(studio.interface().prompt.as_deref(), Some("pause the music"));
    assert_ne!(title_after(&mut studio, Action::Music(Transport::Next)), first);
    assert_eq!(title_after(&mut studio, Action::Music(Transport::Previous)), first);
    for (action, state) in [(Action::Use, State::Paused), (Action::Music(Transport::Stop), State::Stopped)] {
        act(&mut studio, [action]);
        assert_eq!(studio.interface().music.state, state);
    }
}
