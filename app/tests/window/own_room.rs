//! A model that nobody prepared is dropped on the window, walked, painted and rearranged, and is so after a restart.
//!
//! The test reads the model to know where to click, so it takes any furnished place: list files in
//! `MOODROOM_TEST_SCENES` as in `PATH`.

use crate::{SIZE, desktop::Desktop, visit::Visit};
use glam::{Vec2, Vec3};
use moodroom_assets::{
    Aabb, Hit, LoadOptions, Material, Mesh, NavMesh, NavOptions, Object, Picker, Ray, Scene, Viewport,
};
use moodroom_studio::{Home, Options, Place, Studio};
use serde_json::json;
use std::{
    ops::Range,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// Columns and rows of pixels that no card covers while walking, while painting, and with the inspector open.
const ABOVE_THE_HINTS: [Range<u32>; 2] = [40..570, 310..540];
const ABOVE_THE_BAR: [Range<u32>; 2] = [40..530, 230..440];
const BESIDE_THE_SHEET: [Range<u32>; 2] = [330..570, 230..535];
/// How far the pointer is dragged.
const DRAG: u32 = 40;
/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

fn write_model(path: &Path, blocks: &[(&str, [f32; 3], [f32; 3])]) -> PathBuf {
    let mut scene = Scene::new();
    let material = scene.add_material(Material::matte(Vec3::new(0.7, 0.7, 0.6)));
    for &(name, size, at) in blocks {
        let mesh = scene.add_mesh(Mesh::cuboid(size.into())).unwrap();
        scene.add(Object::shape(mesh, material).named(name).at(Vec3::from(at)));
    }
    scene.export(path).unwrap();
    path.into()
}

/// A walled yard, with a bench across it toward either end.
fn write_yard(folder: &Path) -> PathBuf {
    let blocks = [
        ("floor", [4.0, 0.2, 10.0], [0.0, -0.1, 0.0]),
        ("left wall", [0.1, 2.5, 10.0], [-2.0, 1.25, 0.0]),
        ("right wall", [0.1, 2.5, 10.0], [2.0, 1.25, 0.0]),
        ("far wall", [4.0, 2.5, 0.1], [0.0, 1.25, -5.0]),
        ("near wall", [4.0, 2.5, 0.1], [0.0, 1.25, 5.0]),
        ("far bench", [1.6, 0.4, 0.3], [0.0, 0.2, -3.0]),
        ("near bench", [1.6, 0.4, 0.3], [0.0, 0.2, 3.0]),
    ];
    write_model(&folder.join("my yard.glb"), &blocks)
}

/// The place as a visitor sees it on coming in.
struct Entrance {
    scene: Scene,
    picker: Picker,
    eye: Vec3,
    viewport: Viewport,
}

impl Entrance {
    fn of(model: &Path, home: &Path) -> Self {
        let (place, nowhere) =
            (Place::open(Some(model), &LoadOptions::default(), &Home::at(home)), tempfile::tempdir());
        let options = Options { bake: false, volume: 0.0, ..Options::new(Home::at(nowhere.as_ref().unwrap().path())) };
        let studio = Studio::open(place.unwrap(), options);
        let (scene, camera) = (studio.scene().clone(), studio.camera());
        Self { picker: Picker::new(&scene), scene, eye: camera.eye(), viewport: camera.viewport(SIZE) }
    }

    fn hit(&self, [x, y]: [u32; 2]) -> Option<Hit> {
        self.picker.cast(self.viewport.ray(Vec2::new(x as f32, y as f32)), f32::INFINITY)
    }

    /// The pixel that rates highest, of those that have one face all along a drag to their right.
    fn best(&self, [columns, rows]: [Range<u32>; 2], span: u32, rate: impl Fn(&Hit) -> Option<f32>) -> ([u32; 2], Hit) {
        let pixels = rows.step_by(6).flat_map(|y| columns.clone().step_by(6).map(move |x| [x, y]));
        let rated = pixels.filter_map(|[x, y]| {
            let hit = self.hit([x, y])?;
            let is_alike =
                |pixel| self.hit(pixel).is_some_and(|it| it.object == hit.object && it.normal.dot(hit.normal) > 0.9);
            let around = [[x - 3, y - 3], [x - 3, y + 3], [x + span / 2, y], [x + span, y - 3], [x + span, y + 3]];
            Some((rate(&hit).filter(|_| around.into_iter().all(is_alike))?, [x, y], hit))
        });
        let (_, pixel, hit) = rated.max_by(|a, b| a.0.total_cmp(&b.0)).expect("no such thing is in view");
        (pixel, hit)
    }

    fn pixel_of(&self, point: Vec3) -> [u32; 2] {
        self.viewport.screen_from_world(point).expect("it is in view").truncate().as_uvec2().into()
    }

    fn bounds_of(&self, hit: &Hit) -> Aabb {
        let placed = self.scene.placed(hit.object).unwrap();
        placed.mesh.bounds().transformed(&placed.world_from_object)
    }
}

fn is_violet(desktop: &Desktop, pixel: [u32; 2]) -> bool {
    let screenshot = desktop.screenshot();
    let [blue, green, red] = [0, 1, 2].map(|channel| i32::from(screenshot.pixel(pixel)[channel]));
    blue > green + 20 && red > green + 8
}

/// A frame that waits for a shader may hide it for a moment.
fn turns_violet(desktop: &Desktop, pixel: [u32; 2]) -> bool {
    let start = Instant::now();
    std::iter::repeat(()).take_while(|()| start.elapsed() < PATIENCE).any(|()| is_violet(desktop, pixel))
}

fn walk_round_an_obstacle(visit: &mut Visit, desktop: &Desktop, entrance: &Entrance) {
    let feet = entrance.eye - Vec3::Y * 1.6;
    let mesh = NavMesh::new(&entrance.scene, &entrance.picker, feet, &NavOptions::default());
    let detour = |hit: &Hit| {
        let path = mesh.path(feet, hit.position)?;
        let length: f32 = path.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        (path.len() > 2 && path.last()?.distance(hit.position) < 0.03).then(|| length / feet.distance(hit.position))
    };
    let ([x, y], goal) = entrance.best(ABOVE_THE_HINTS, 3, detour);
    desktop.xdotool(&format!("key Escape mousemove {x} {y} click 1"));
    let arrival = visit.wait_for(json!({ "event": "arrived" }));
    let at = Vec3::from(serde_json::from_value::<[f32; 3]>(arrival["at"].clone()).unwrap());
    assert!(arrival["reached"] == true && at.distance(goal.position) < 0.15, "{arrival} for {}", goal.position);
    desktop.xdotool("key Home");
}

/// Gives a point of the paint.
fn paint_a_wall(visit: &mut Visit, desktop: &Desktop, entrance: &Entrance) -> Vec3 {
    let is_wall = |hit: &Hit| {
        let is_high = hit.position.y > entrance.eye.y - 0.4 && entrance.bounds_of(hit).size().y > 2.0;
        is_high && hit.normal.y.abs() < 0.1
    };
    let ([x, y], _) = entrance.best(ABOVE_THE_BAR, DRAG, |hit| is_wall(hit).then_some(-hit.distance));
    let middle = [x + DRAG / 2, y];
    desktop.xdotool("key p");
    visit.wait_for(json!({ "event": "mode", "mode": "painting" }));
    assert!(!is_violet(desktop, middle));
    desktop.xdotool("key 7 key F5 key --repeat 12 bracketright");
    desktop.drag(&[[x, y], [x + DRAG, y]]);
    visit.wait_for(json!({ "event": "stroke" }));
    visit.wait_until_saved();
    desktop.xdotool("key Escape");
    visit.wait_for(json!({ "event": "mode", "mode": "walking" }));
    assert!(turns_violet(desktop, middle));
    entrance.hit(middle).unwrap().position
}

/// Gives where it was gripped, and its name.
fn move_a_thing(visit: &mut Visit, desktop: &Desktop, entrance: &Entrance, paint: Vec3) -> (Hit, serde_json::Value) {
    let painted = entrance.hit(entrance.pixel_of(paint)).map(|hit| hit.object);
    let smallness = |hit: &Hit| {
        // One that hangs on a wall could be dragged into it.
        let beyond = Ray { origin: hit.position, direction: (hit.position - entrance.eye).normalize() };
        let stands_free = entrance.picker.cast_where(beyond, 0.3, |id| id != hit.object).is_none();
        (stands_free && Some(hit.object) != painted).then(|| -entrance.bounds_of(hit).size().length())
    };
    let ([x, y], grip) = entrance.best(BESIDE_THE_SHEET, 3, smallness);
    desktop.xdotool("key Tab");
    visit.wait_for(json!({ "event": "panel", "panel": "inspector" }));
    desktop.drag(&[[x, y], [x + DRAG / 2, y]]);
    let name = visit.wait_for(json!({ "event": "picked" }))["name"].take();
    visit.wait_for(json!({ "event": "edited" }));
    desktop.xdotool("key ctrl+s");
    visit.wait_for(json!({ "event": "scene_saved" }));
    (grip, name)
}

fn move_in(model: &Path, folder: &Path) {
    let (desktop, home) = (Desktop::start(SIZE), tempfile::tempdir().unwrap());
    let (porch, torn) =
        (write_model(&folder.join("porch.glb"), &[("mat", [1.0; 3], [0.0; 3])]), folder.join("torn.glb"));
    std::fs::write(&torn, &std::fs::read(&porch).unwrap()[..100]).unwrap();
    let mut visit = Visit::start(&desktop, home.path(), &["--quality", "draft", porch.to_str().unwrap()]);
    desktop.drop_files(&[&torn]);
    visit.wait_for_notice("torn.glb");
    desktop.drop_files(&[model]);
    visit.wait_for(json!({ "event": "entered" }));

    let before = Entrance::of(model, home.path());
    walk_round_an_obstacle(&mut visit, &desktop, &before);
    let paint = paint_a_wall(&mut visit, &desktop, &before);
    let (grip, name) = move_a_thing(&mut visit, &desktop, &before, paint);
    visit.quit(&desktop);

    let after = Entrance::of(model, home.path());
    let shift = after.bounds_of(&grip).centre() - before.bounds_of(&grip).centre();
    assert!(name.is_string() && shift.length() > 0.02, "{name} has moved by {shift}");
    let mut visit = Visit::start(&desktop, home.path(), &["--quality", "draft", model.to_str().unwrap()]);
    desktop.xdotool("key Tab");
    visit.wait_for(json!({ "event": "panel", "panel": "inspector" }));
    let nearness = |hit: &Hit| (hit.object == grip.object).then(|| -hit.position.distance(grip.position + shift));
    let ([x, y], _) = after.best(BESIDE_THE_SHEET, 3, nearness);
    desktop.xdotool(&format!("mousemove {x} {y} click 1"));
    assert_eq!(visit.wait_for(json!({ "event": "picked" }))["name"], name);
    desktop.xdotool("key Tab");
    visit.wait_for(json!({ "event": "panel", "panel": null }));
    assert!(turns_violet(&desktop, after.pixel_of(paint)), "the paint is back");
    visit.quit(&desktop);
}

#[test]
fn a_dropped_model_is_walked_painted_and_rearranged_and_stays_so() {
    let folder = tempfile::tempdir().unwrap();
    let listed = std::env::var_os("MOODROOM_TEST_SCENES").map(|list| std::env::split_paths(&list).collect());
    listed.unwrap_or_else(|| vec![write_yard(folder.path())]).iter().for_each(|model| move_in(model, folder.path()));
}
