//! Painting in a scene of one's own: the palette, the view, files in and out, and endings that are not polite.

use crate::{desktop::Desktop, visit::Visit};
use moodroom_assets::Scene;
use moodroom_studio::{Home, Options, Place, Studio};
use serde_json::json;
use std::{fs, path::Path, time::Duration};

const SIZE: [u32; 2] = [640, 480];
const YARD: &str = "version = 1
start = { eye = [0, 1.6, 1.5], target = [0, 1.6, 0] }
objects = [
  { name = 'floor', plane = [4, 4] },
  { name = 'wall', box = [2.4, 2.4, 0.1], at = [0, 0, -0.05], color = '#808080' },
]
";
/// On the wall and clear of the cards.
const LINE: [[u32; 2]; 2] = [[160, 260], [360, 260]];
const MIDDLE: [u32; 2] = [260, 260];

fn enter(desktop: &Desktop, folder: &Path, arguments: &[&str]) -> Visit {
    let scene = folder.join("yard.toml");
    fs::write(&scene, YARD).unwrap();
    let arguments = [&[scene.to_str().unwrap(), "--quality", "draft"], arguments].concat();
    let mut visit = Visit::start(desktop, &folder.join("home"), &arguments);
    desktop.xdotool("key p");
    visit.wait_for(json!({ "event": "mode", "mode": "painting" }));
    visit
}

/// Red, green and blue, once the window shows all that has been done. The basic brush is left in hand.
fn seen(visit: &mut Visit, desktop: &Desktop, pixel: [u32; 2]) -> [u8; 3] {
    desktop.xdotool("key F5");
    visit.wait_for(json!({ "event": "tool", "name": "basic" }));
    let &[blue, green, red] = desktop.screenshot().pixel(pixel) else { unreachable!() };
    [red, green, blue]
}

/// How many strokes the next start would let one undo.
fn strokes_kept(folder: &Path) -> usize {
    use moodroom_studio::{Action, Event, Input, Paint};
    let home = Home::at(folder.join("home"));
    let place = Place::open(Some(&folder.join("yard.toml")), &Default::default(), &home).unwrap();
    let mut studio = Studio::open(place, Options { bake: false, volume: 0.0, ..Options::new(home) });
    let actions = [vec![Action::Paint(Paint::InView)], vec![Action::Undo; 500], vec![Action::Redo; 500]].concat();
    let events = studio.update(&Input { actions, ..Input::default() }, 0.0);
    events.iter().filter(|&event| *event == Event::Undo).count()
}

#[test]
fn the_palette_the_wheel_and_true_colours_work_on_a_wall() {
    let (desktop, folder) = (Desktop::start(SIZE), tempfile::tempdir().unwrap());
    let mut visit = enter(&desktop, folder.path(), &[]);
    desktop.xdotool("key l mousemove 5 300");
    assert_eq!(seen(&mut visit, &desktop, MIDDLE), [128; 3]);

    // The mixed colour's well, and the field of hex digits that it opens. Tools are taken to wait for a frame.
    desktop.xdotool("mousemove 40 446 click 1");
    seen(&mut visit, &desktop, MIDDLE);
    seen(&mut visit, &desktop, MIDDLE);
    desktop.xdotool("mousemove 214 215 click 1");
    seen(&mut visit, &desktop, MIDDLE);
    desktop.xdotool("mousemove 5 300 click 1");
    seen(&mut visit, &desktop, MIDDLE);
    seen(&mut visit, &desktop, MIDDLE);
    desktop.drag(&LINE);
    visit.wait_for(json!({ "event": "stroke" }));
    let mixed @ [red, green, blue] = seen(&mut visit, &desktop, MIDDLE);
    assert!(red > 220 && green.max(blue) < 40, "the field's top right corner is pure, and not {mixed:?}");

    desktop.xdotool("key 6 mousemove 260 260 click 3");
    assert_eq!(visit.wait_for(json!({ "event": "color" }))["color"], format!("#{red:02x}{green:02x}{blue:02x}"));

    let above = [200, 245];
    assert_eq!(seen(&mut visit, &desktop, above), [128; 3]);
    desktop.xdotool("click --repeat 8 --delay 1 4 mousemove 5 300");
    assert_eq!(seen(&mut visit, &desktop, above), mixed, "the line is magnified about the pointer");
    desktop.xdotool("mousemove 400 100 mousedown 2 mousemove 400 0 mouseup 2 mousemove 5 300");
    assert_eq!([seen(&mut visit, &desktop, [200, 160]), seen(&mut visit, &desktop, [200, 340])], [mixed, [128; 3]]);

    desktop.xdotool("key z ctrl+n");
    visit.wait_for(json!({ "event": "cleared" }));
    assert_eq!(seen(&mut visit, &desktop, MIDDLE), [128; 3]);
    desktop.xdotool("key ctrl+bracketleft ctrl+shift+e");
    visit.wait_for(json!({ "event": "canvas", "number": 1 }));
    let export = visit.wait_for(json!({ "event": "exported" }));
    assert_eq!(Scene::load(export["file"].as_str().unwrap()).unwrap().paint_layers().count(), 1);
    assert_eq!(seen(&mut visit, &desktop, MIDDLE), mixed);
    visit.quit(&desktop);
}

#[test]
fn a_picture_comes_by_flag_or_by_drop_and_a_signal_keeps_the_stroke_in_hand() {
    let (desktop, folder) = (Desktop::start(SIZE), tempfile::tempdir().unwrap());
    let [first, second] = [("first.png", [0, 90, 200]), ("second.png", [250, 200, 0])].map(|(name, color)| {
        image::RgbImage::from_pixel(4, 1, color.into()).save(folder.path().join(name)).unwrap();
        folder.path().join(name)
    });
    let mut visit = enter(&desktop, folder.path(), &["--picture", first.to_str().unwrap()]);
    visit.wait_until(|event| event["event"] == "imported");
    desktop.xdotool("key l");
    assert_eq!(seen(&mut visit, &desktop, [200, 330]), [0, 90, 200]);
    desktop.drop_files(&[&second]);
    visit.wait_for(json!({ "event": "imported" }));
    assert_eq!(seen(&mut visit, &desktop, [200, 330]), [250, 200, 0]);

    desktop.xdotool("mousemove 160 260 mousedown 1 mousemove 360 260");
    while desktop.screenshot().pixel(MIDDLE) != [0x1c, 0x20, 0xd1] {}
    let last_words = visit.end_by_signal("TERM");
    assert!(last_words.ends_with(&[json!({ "event": "stroke" }), json!({ "event": "saved" })]), "{last_words:?}");
    assert_eq!(strokes_kept(folder.path()), 3);
}

#[test]
fn a_killed_studio_keeps_every_stroke_that_it_called_saved() {
    let (desktop, folder, mut saved) = (Desktop::start(SIZE), tempfile::tempdir().unwrap(), 0);
    for (round, pause) in [0, 7, 40].into_iter().enumerate() {
        let mut visit = enter(&desktop, folder.path(), &[]);
        let line = |row: u32| LINE.map(|[x, _]| [x, 60 + 30 * row + 10 * round as u32]);
        desktop.drag(&line(0));
        visit.wait_for(json!({ "event": "saved" }));
        (1..6).for_each(|row| desktop.drag(&line(row)));
        std::thread::sleep(Duration::from_millis(pause));
        saved += visit.end_by_signal("KILL").iter().filter(|event| event["event"] == "saved").count();
        let kept = strokes_kept(folder.path());
        assert!(kept >= saved, "{kept} of {saved}");
        saved = kept;
    }
}
