//! The inspector, and scenes that follow their files.

use super::{act_until, has_notice, options, wait_after, wait_for, walk};
use glam::{Vec2, Vec3};
use moodroom_assets::{
    LoadOptions, Ray,
    scene_file::{Address, Edit, Setting, Subject},
};
use moodroom_studio::{Action, Event, Home, Inspect, Inspector, Panel, Place, Studio};
use std::{fs, path::PathBuf, sync::Arc, time::Duration};
use tempfile::TempDir;

const YARD: &str = "version = 1
include = ['crates.toml']
start = { eye = [0, 1.6, 3], target = [0, 1.6, 0] }
objects = [
  { name = 'floor', plane = [12, 12] },
  { name = 'crate', prefab = 'crate', at = [0, 0, -1] }, # Heavy.
  { name = 'canvas', sheet = [1, 1], at = [0, 1.6, 0], use = 'canvas' },
]
";
const CRATES: &str = "version = 1\nprefabs.crate = [{ name = 'body', box = [1, 0.5, 1] }]\n";

struct Yard(TempDir);

impl Yard {
    fn new() -> Self {
        let yard = Self(tempfile::tempdir().unwrap());
        yard.save("yard.toml", YARD);
        yard.save("crates.toml", CRATES);
        yard
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// By renaming, as many editors do.
    fn save(&self, name: &str, text: &str) {
        fs::write(self.path("draft"), text).unwrap();
        fs::rename(self.path("draft"), self.path(name)).unwrap();
    }

    fn visit(&self, scene: Option<&str>) -> (Studio, Vec<Event>) {
        let (home, scene) = (self.path("home"), scene.map(|name| self.path(name)));
        let place = Place::open(scene.as_deref(), &LoadOptions::default(), &Home::at(&home)).unwrap();
        let mut studio = Studio::open(place, options(&home));
        let events = act(&mut studio, [Action::Toggle(Panel::Inspector)]);
        (studio, events)
    }

    fn open(&self) -> Studio {
        self.visit(Some("yard.toml")).0
    }
}

/// Also waits until the inspector has done what it was told.
fn act(studio: &mut Studio, actions: impl IntoIterator<Item = Action>) -> Vec<Event> {
    let mut events = super::act(studio, actions);
    while studio.interface().inspector.is_some_and(|face| face.is_busy) {
        std::thread::sleep(Duration::from_millis(1));
        events.extend(super::act(studio, []));
    }
    events
}

fn inspect(studio: &mut Studio, order: Inspect) -> Vec<Event> {
    act(studio, [Action::Inspect(order)])
}

fn face(studio: &Studio) -> Arc<Inspector> {
    studio.interface().inspector.unwrap()
}

fn place_of(studio: &Studio, name: &str) -> Vec3 {
    studio.scene().world_from_object(studio.scene().find(name).unwrap()).unwrap().translation.into()
}

fn put(studio: &mut Studio, name: &str, at: [f32; 3]) {
    let address = face(studio).entries.iter().find(|(other, _)| other == name).unwrap().1.clone();
    inspect(studio, Inspect::Edit(Edit::Set(Subject::Entry(address), "at".into(), Setting::Numbers(at.into()))));
}

fn save(studio: &mut Studio) {
    let events = inspect(studio, Inspect::Save);
    wait_after(studio, events, |event| *event == Event::SceneSaved);
}

/// Through each point in turn, with an update for each.
fn drag(studio: &mut Studio, points: &[Vec3]) -> Vec<Event> {
    let eye = studio.camera().eye();
    let ray = |point: Vec3| Ray { origin: eye, direction: (point - eye).normalize() };
    act(studio, [Action::Press(ray(points[0]))]);
    points.iter().for_each(|&point| _ = act(studio, [Action::Drag(ray(point))]));
    act(studio, [Action::Lift])
}

#[test]
fn a_drag_over_the_floor_or_along_an_arrow_is_one_step_to_undo() {
    let yard = Yard::new();
    let mut studio = yard.open();
    let lid = Vec3::new(0.3, 0.5, -1.2);
    drag(&mut studio, &[lid, lid + Vec3::X * 0.01]);
    assert!(face(&studio).is_saved && face(&studio).selection.as_ref().unwrap().entry.name == "crate");

    drag(&mut studio, &[lid, lid + Vec3::X, lid + Vec3::new(2.0, 0.0, 0.5)]);
    assert_eq!(place_of(&studio, "crate"), Vec3::new(2.0, 0.0, -0.5));
    let shaft = face(&studio).selection.as_ref().unwrap().pivot + Vec3::Y * 0.4;
    drag(&mut studio, &[shaft, shaft + Vec3::Y * 0.5, shaft + Vec3::Y]);
    assert_eq!(place_of(&studio, "crate"), Vec3::new(2.0, 1.0, -0.5));

    for (action, wanted) in
        [(Action::Undo, [2.0, 0.0, -0.5]), (Action::Undo, [0.0, 0.0, -1.0]), (Action::Redo, [2.0, 0.0, -0.5])]
    {
        act(&mut studio, [action]);
        assert_eq!(place_of(&studio, "crate").to_array(), wanted);
    }
    save(&mut studio);
    assert_eq!(fs::read_to_string(yard.path("yard.toml")).unwrap(), YARD.replace("[0, 0, -1]", "[2, 0, -0.5]"));
    assert!(face(&studio).is_saved);
}

#[test]
fn in_a_large_scene_a_thing_keeps_up_with_the_pointer_and_orders_keep_their_turn() {
    let (yard, far) = (Yard::new(), "{ prefab = 'crate', at = [0, 0, 900], hidden = true },\n".repeat(4000));
    let text = YARD.replace("'canvas' },\n", &format!("'canvas' }},\n{far}"));
    yard.save("yard.toml", &text);
    let mut studio = yard.open();
    let (eye, lid) = (studio.camera().eye(), Vec3::new(0.3, 0.5, -1.2));
    let ray = |x: f32| Ray { origin: eye, direction: (lid + Vec3::X * x - eye).normalize() };
    super::act(&mut studio, [Action::Press(ray(0.0))]);
    let pivot = face(&studio).selection.as_ref().unwrap().pivot;
    for x in [0.5, 1.0, 1.5, 2.0] {
        super::act(&mut studio, [Action::Drag(ray(x))]);
        assert!(place_of(&studio, "crate").abs_diff_eq(Vec3::new(x, 0.0, -1.0), 1e-5));
        assert!(face(&studio).selection.as_ref().unwrap().pivot.abs_diff_eq(pivot + Vec3::X * x, 1e-5));
    }
    assert!(!face(&studio).can_undo, "the file waits for the drag's end");
    let toggle = Action::Toggle(Panel::Inspector);
    act(&mut studio, [toggle.clone(), Action::Lift, toggle]);
    assert_eq!(place_of(&studio, "crate").x, 2.0);
    act(&mut studio, [Action::Undo]);
    assert!(place_of(&studio, "crate").x == 0.0 && !face(&studio).can_undo);

    let refused = Edit::Set(Subject::Entry(Address::object(1)), "at".into(), Setting::Numbers(vec![1e12; 3]));
    assert!(has_notice(&inspect(&mut studio, Inspect::Edit(refused)), "finite"));
    assert_eq!(place_of(&studio, "crate"), Vec3::NEG_Z);

    super::act(&mut studio, [Action::Redo, Action::Inspect(Inspect::Save)]);
    drop(studio);
    assert!(fs::read_to_string(yard.path("yard.toml")).unwrap() == text.replace("[0, 0, -1]", "[2, 0, -1]"));
}

#[test]
fn a_saved_file_keeps_the_paint_and_the_visitor_and_a_broken_one_keeps_everything() {
    let yard = Yard::new();
    let mut studio = yard.open();
    act(&mut studio, [Action::Leave]);
    walk(&mut studio, Vec2::Y, 2);
    act_until(&mut studio, [Action::Use], |event| matches!(event, Event::Mode { .. }));
    let events = drag(&mut studio, &[Vec3::new(-0.2, 1.6, 0.0), Vec3::new(0.2, 1.6, 0.0)]);
    wait_after(&mut studio, events, |event| *event == Event::Saved);
    act(&mut studio, [Action::Leave]);
    walk(&mut studio, Vec2::ZERO, 1);
    let canvas = studio.scene().find("canvas").unwrap();
    let (paint, camera) = (studio.scene().paint(canvas).unwrap().clone(), studio.camera());
    assert!(!paint.tiles.is_empty());

    // Not the revision, which the sky moves on its own time.
    let shapes = |studio: &Studio| {
        let shapes = studio.scene().shapes();
        Vec::from_iter(shapes.map(|it| (it.id, it.world_from_object, Arc::as_ptr(it.mesh), it.shape.material)))
    };
    let before = shapes(&studio);
    yard.save("crates.toml", &CRATES.replace("box", "bax"));
    wait_for(&mut studio, |event| {
        has_notice(std::slice::from_ref(event), "crates.toml:2:35: no field is named \"bax\"")
    });
    assert_eq!(shapes(&studio), before);

    yard.save("crates.toml", &CRATES.replace("0.5", "4"));
    wait_for(&mut studio, |event| *event == Event::Reloaded);
    assert_ne!(shapes(&studio), before);
    assert_eq!(studio.scene().bounds().max.y, 4.0);
    assert!(studio.scene().paint(canvas) == Some(&paint) && studio.camera() == camera);
}

#[test]
fn unsaved_edits_outlast_a_change_to_another_file_and_are_set_aside_by_one_to_their_own() {
    let yard = Yard::new();
    let mut studio = yard.open();
    put(&mut studio, "crate", [3.0, 0.0, 0.0]);
    inspect(&mut studio, Inspect::Select(Some(Address::object(1))));
    yard.save("crates.toml", &CRATES.replace("0.5", "4"));
    wait_for(&mut studio, |event| *event == Event::Reloaded);
    assert_eq!((place_of(&studio, "crate").x, studio.scene().bounds().max.y), (3.0, 4.0));

    yard.save("yard.toml", &YARD.replace("objects = [", "objects = [{ name = 'ball', sphere = 0.1 },"));
    assert!(has_notice(&wait_for(&mut studio, |event| *event == Event::Reloaded), "set aside"));
    assert!(place_of(&studio, "crate").x == 0.0 && face(&studio).has_aside);
    assert_eq!(face(&studio).selection.as_ref().unwrap().entry.name, "crate");
    inspect(&mut studio, Inspect::Restore);
    assert!(place_of(&studio, "crate").x == 3.0 && !face(&studio).has_aside && !face(&studio).is_saved);
}

#[test]
fn of_saves_in_quick_succession_the_last_counts_and_none_is_taken_for_another_programs() {
    let yard = Yard::new();
    let mut studio = yard.open();
    let grey = |to| Inspect::Edit(Edit::Set(Subject::Grade, "saturation".into(), Setting::Number(to)));
    let orders = [grey(0.5), Inspect::Save, grey(0.0), Inspect::Save, Inspect::Undo, Inspect::Save];
    super::act(&mut studio, orders.map(Action::Inspect));
    drop(studio);
    assert_eq!(fs::read_to_string(yard.path("yard.toml")).unwrap(), YARD);
    assert!(!yard.path("yard.toml.1.bak").exists());
}

#[test]
fn edits_that_are_unsaved_at_the_end_are_offered_next_time() {
    let yard = Yard::new();
    put(&mut yard.open(), "crate", [3.0, 0.0, 0.0]);
    let (mut studio, events) = yard.visit(Some("yard.toml"));
    assert!(has_notice(&events, "not saved last time") && place_of(&studio, "crate").x == 0.0);
    inspect(&mut studio, Inspect::Restore);
    // Closing waits for it.
    inspect(&mut studio, Inspect::Save);
    drop(studio);
    let studio = yard.open();
    assert!(place_of(&studio, "crate").x == 3.0 && !face(&studio).has_aside);
}

#[test]
fn the_built_in_room_is_edited_in_a_copy_with_a_way_back() {
    let yard = Yard::new();
    let mut studio = yard.visit(None).0;
    let canvas = place_of(&studio, "canvas");
    put(&mut studio, "easel", [1.2, 0.0, 0.3]);
    save(&mut studio);
    drop(studio);

    let mut studio = yard.visit(None).0;
    assert!(place_of(&studio, "canvas").abs_diff_eq(canvas + Vec3::X, 1e-5) && face(&studio).has_original);
    inspect(&mut studio, Inspect::Original);
    save(&mut studio);
    assert_eq!((place_of(&studio, "canvas"), fs::read_dir(yard.path("home/room")).unwrap().count()), (canvas, 0));
    drop(studio);

    yard.save("home/room/studio.toml", "version = ");
    let (studio, events) = yard.visit(None);
    assert!(has_notice(&events, "this is the original") && place_of(&studio, "canvas") == canvas);
}

#[test]
fn a_scenes_grading_shows_in_the_settings() {
    let yard = Yard::new();
    let mut studio = yard.open();
    inspect(&mut studio, Inspect::Edit(Edit::Set(Subject::Grade, "saturation".into(), Setting::Number(0.0))));
    assert_eq!(studio.settings().grade.saturation, 0.0);
    let refused =
        inspect(&mut studio, Inspect::Edit(Edit::Set(Subject::Grade, "saturation".into(), Setting::Number(-1.0))));
    assert!(has_notice(&refused, "from 0 to 10") && studio.settings().grade.saturation == 0.0);
}
