mod anywhere;

use crate::*;
use moodroom_assets::Ray;
use moodroom_audio::State;
use moodroom_ml::Emotion;
use moodroom_painting::{Picture, Tool};
use moodroom_studio::{Clearing, Mode, Paint, Transport};

fn at_the_easel(home: &Path) -> Studio {
    let mut studio = Studio::open(place(), options(home));
    walk(&mut studio, Vec2::Y, 3);
    act(&mut studio, [Action::Use, Action::Paint(Paint::Tool(Tool::Basic))]);
    studio
}

/// Through points that are measured from the middle of the canvas.
pub fn stroke(points: &[[f32; 2]]) -> Vec<Action> {
    let ray = |&[x, y]: &[f32; 2]| Ray { origin: CANVAS + Vec3::new(x, y, 1.0), direction: Vec3::NEG_Z };
    let drags = points[1..].iter().map(ray).map(Action::Drag);
    [Action::Press(ray(&points[0]))].into_iter().chain(drags).chain([Action::Lift]).collect()
}

/// A pixel a centimetre.
fn picture(studio: &Studio) -> Picture {
    Picture::of(studio.scene(), studio.scene().find("canvas").unwrap(), [80, 60]).unwrap()
}

fn is_mood(event: &Event) -> bool {
    matches!(event, Event::Mood { .. })
}

#[test]
fn the_glide_fits_the_canvas_in_the_clearing_and_comes_back() {
    let home = tempfile::tempdir().unwrap();
    let mut studio = at_the_easel(home.path());
    let standing = studio.camera();
    let clearing = Clearing { min: Vec2::new(-0.9, -0.9), max: Vec2::new(0.5, 0.9) };
    let events = studio.update(&Input { clearing, walk: Vec2::X, turn: Vec2::ONE, ..Input::default() }, 1.0);
    assert!(events.contains(&Event::Mode { mode: Mode::Painting }));
    let x_of = |x| studio.camera().viewport([200; 2]).screen_from_world(CANVAS + Vec3::new(x, 0.0, 0.01)).unwrap().x;
    assert!((x_of(-0.4) - 10.0).abs() < 0.1 && (x_of(0.4) - 150.0).abs() < 0.1);

    act(&mut studio, [Action::Leave]);
    studio.update(&Input { turn: Vec2::ONE, ..Input::default() }, 1.0);
    assert_eq!(studio.camera(), standing);
}

#[test]
fn every_position_within_one_frame_is_painted_in_the_chosen_colour() {
    let home = tempfile::tempdir().unwrap();
    let mut studio = at_the_easel(home.path());
    let events = act(&mut studio, stroke(&[[-0.6, -0.2], [-0.2, -0.2], [0.0, 0.2], [0.2, -0.2]]));
    assert!(events.contains(&Event::Stroke));
    act(&mut studio, [vec![Action::TakeBrush(1)], stroke(&[[0.3, 0.2]])].concat());
    let image = picture(&studio).image;
    assert_eq!([image[(5, 50)].0, image[(40, 10)].0, image[(70, 10)].0], [[255, 0, 0], [255, 0, 0], [0, 0, 255]]);
    assert_eq!(image[(40, 50)], image[(0, 0)], "the corner was not cut");

    assert!(!act(&mut studio, stroke(&[[1.0, 0.0], [1.0, 0.5]])).contains(&Event::Stroke));
    assert_eq!(studio.scene().paint_layers().count(), 1, "only the canvas takes paint");
}

#[test]
fn a_restart_keeps_strokes_undos_the_stroke_in_hand_and_a_new_canvas() {
    let home = tempfile::tempdir().unwrap();
    let mut studio = at_the_easel(home.path());
    act(&mut studio, [stroke(&[[0.0, 0.0]]), stroke(&[[0.2, 0.0]]), vec![Action::Undo]].concat());
    act(&mut studio, stroke(&[[-0.2, 0.1], [-0.2, -0.1]])[..2].to_vec());
    let painted = picture(&studio);
    drop(studio);

    let mut studio = at_the_easel(home.path());
    assert!(painted.covered > 0.0 && picture(&studio) == painted);
    assert!(act(&mut studio, [Action::NewCanvas]).contains(&Event::Cleared));
    drop(studio);

    let mut studio = at_the_easel(home.path());
    assert_eq!((picture(&studio).covered, studio.interface().palette.canvas), (0.0, [2, 2]));
    assert!(act(&mut studio, [Action::Paint(Paint::Turn(-1))]).contains(&Event::Canvas { number: 1 }));
    assert!(picture(&studio) == painted);
}

#[test]
fn only_the_painting_as_it_is_now_is_answered_and_a_stopped_player_stays_so() {
    let home = tempfile::tempdir().unwrap();
    let mut studio = at_the_easel(home.path());
    let flood = stroke(&[[-0.4, 0.2], [0.4, 0.2], [-0.4, 0.0], [0.4, 0.0], [-0.4, -0.2], [0.4, -0.2]]);
    act_until(&mut studio, [vec![Action::Widen(20.0)], flood].concat(), |event| matches!(event, Event::Track { .. }));
    let (flooded, grade) = (studio.interface().mood.unwrap().emotion, studio.settings().grade);
    assert_ne!(flooded, Emotion::Other);

    // The first of these updates sends the flooded canvas to the model, and the second takes the flood back.
    act(&mut studio, [Action::Music(Transport::Stop), Action::Undo, Action::Redo]);
    studio.update(&Input::default(), 1.0);
    assert!(act_until(&mut studio, [Action::Undo], is_mood).contains(&Event::Mood { emotion: Emotion::Other }));
    assert_eq!(studio.interface().music.state, State::Stopped);

    act_until(&mut studio, [Action::Redo], is_mood);
    walk(&mut studio, Vec2::ZERO, 3);
    assert_ne!(studio.settings().grade, grade, "the room has drifted to the mood");
}
