//! The studio with no window: inputs in, and events out.

mod arriving;
mod editing;
mod gallery;
mod garden;
mod headset;
mod interface;
mod light;
mod mood;
mod painting;
mod things;
mod video;
mod walking;
mod weather;

use glam::{Vec2, Vec3};
use moodroom_assets::{Camera, Material, Mesh, Object, ObjectId, Scene};
use moodroom_studio::{Action, Brush, Event, Home, Input, Options, Place, Studio};
use std::{
    path::Path,
    time::{Duration, Instant},
};

const CANVAS: Vec3 = Vec3::new(0.0, 1.5, -2.0);
const BRUSHES: [Vec3; 2] = [Vec3::new(1.0, 1.2, 1.0), Vec3::new(1.2, 1.2, 1.0)];
const PLAYER: Vec3 = Vec3::new(-1.2, 0.5, 1.0);

fn block(scene: &mut Scene, size: impl Into<Vec3>, at: impl Into<Vec3>) -> ObjectId {
    let mesh = scene.add_mesh(Mesh::cuboid(size.into())).unwrap();
    let material = scene.add_material(Material::matte(Vec3::splat(0.8)));
    scene.add(Object::shape(mesh, material).at(at.into()))
}

/// Six metres square, with walls a millimetre thick and a floor that goes on beyond them.
fn yard() -> Scene {
    let mut scene = Scene::new();
    block(&mut scene, [10.0, 0.2, 10.0], [0.0, -0.1, 0.0]);
    for side in [-3.0, 3.0] {
        block(&mut scene, [0.001, 3.0, 6.0], [side, 1.5, 0.0]);
        block(&mut scene, [6.0, 3.0, 0.001], [0.0, 1.5, side]);
    }
    scene
}

/// The yard, furnished. The visitor stands 3 m from the canvas and faces it.
fn place() -> Place {
    let mut scene = yard();
    let canvas = block(&mut scene, [0.8, 0.6, 0.02], CANVAS);
    scene.edit(canvas, |canvas| canvas.name = "canvas".into());
    let player = block(&mut scene, [0.4, 1.0, 0.4], PLAYER);
    let brush = |(at, (name, color)): (Vec3, (&str, Vec3))| {
        let object = block(&mut scene, [0.01, 0.3, 0.01], at);
        scene.edit(object, |brush| (brush.movable, brush.name) = (true, name.into()));
        Brush { object, name: name.into(), color }
    };
    let brushes = BRUSHES.into_iter().zip([("red", Vec3::X), ("blue", Vec3::Z)]).map(brush).collect();
    let start = Camera::looking_at(Vec3::new(0.0, 1.6, 1.0), CANVAS.with_y(1.6));
    Place { scene, start: Some(start), canvas: Some(canvas), brushes, player: Some(player), ..Place::default() }
}

fn options(home: &Path) -> Options {
    Options { volume: 0.0, bake: false, ..Options::new(Home::at(home)) }
}

fn act(studio: &mut Studio, actions: impl IntoIterator<Item = Action>) -> Vec<Event> {
    studio.update(&Input { actions: actions.into_iter().collect(), ..Input::default() }, 0.0)
}

fn walk(studio: &mut Studio, walk: Vec2, seconds: u32) {
    (0..seconds * 10).for_each(|_| _ = studio.update(&Input { walk, ..Input::default() }, 0.1));
}

fn look_at(studio: &mut Studio, target: Vec3) {
    let angles = |way: Vec3| Vec2::new(way.x.atan2(-way.z), way.normalize().y.asin());
    let turn = angles(target - studio.camera().eye()) - angles(studio.camera().forward());
    studio.update(&Input { turn, ..Input::default() }, 0.0);
}

/// Lets time pass, and gives every event up to the update that has one that is wanted.
#[track_caller]
fn wait_for(studio: &mut Studio, wanted: impl Fn(&Event) -> bool) -> Vec<Event> {
    wait_after(studio, Vec::new(), wanted)
}

#[track_caller]
fn act_until(
    studio: &mut Studio,
    actions: impl IntoIterator<Item = Action>,
    wanted: impl Fn(&Event) -> bool,
) -> Vec<Event> {
    let events = act(studio, actions);
    wait_after(studio, events, wanted)
}

/// Begins with the events of the updates that asked, since a quick thread answers within them.
#[track_caller]
fn wait_after(studio: &mut Studio, mut events: Vec<Event>, wanted: impl Fn(&Event) -> bool) -> Vec<Event> {
    let start = Instant::now();
    while !events.iter().any(&wanted) {
        assert!(start.elapsed() < Duration::from_secs(300), "it never came, after {events:?}");
        std::thread::sleep(Duration::from_millis(2));
        events.extend(studio.update(&Input::default(), 0.1));
    }
    events
}

fn has_notice(events: &[Event], words: &str) -> bool {
    events.iter().any(|event| matches!(event, Event::Notice { text } if text.contains(words)))
}
