//! The studio by tracked poses.

mod comfort;
mod painting;
mod panels;
mod things;

use crate::{BRUSHES, CANVAS, block, options, place};
use glam::{Quat, Vec2, Vec3};
use moodroom_assets::{Hit, Material, Mesh, Object, ObjectId, Picker, Ray};
use moodroom_studio::{Controller, Event, Input, Language, Options, Place, Pose, Side, Side::*, Studio, Tracked};
use std::time::{Duration, Instant};

/// From the aim pose to the brush's tip, in metres.
const TIP: f32 = 0.19;
/// The middle of the canvas's front.
const FACE: Vec3 = Vec3::new(CANVAS.x, CANVAS.y, CANVAS.z + 0.01);

/// Someone in a headset. Their methods take points in world space.
struct Wearer {
    studio: Studio,
    tracked: Tracked,
    /// Since they were last taken.
    events: Vec<Event>,
    home: std::sync::Arc<tempfile::TempDir>,
}

impl Wearer {
    fn new() -> Self {
        Self::enter(place(), tempfile::tempdir().unwrap().into())
    }

    fn enter(place: Place, home: std::sync::Arc<tempfile::TempDir>) -> Self {
        let studio = Studio::open(place, Options { language: Some(Language::English), ..options(home.path()) });
        Self::with(studio, home)
    }

    fn with(studio: Studio, home: std::sync::Arc<tempfile::TempDir>) -> Self {
        let at_rest = |x| {
            let pose = Pose { position: Vec3::new(x, 0.9, 0.0), orientation: Quat::from_rotation_x(-1.5) };
            Some(Controller { grip: pose, aim: pose, ..Controller::default() })
        };
        let tracked = Tracked { hands: [-0.3, 0.3].map(at_rest), ..Tracked::default() };
        let mut wearer = Self { studio, tracked, events: Vec::new(), home };
        wearer.step();
        wearer
    }

    /// With the red brush in a hand, half a metre from the canvas.
    fn at_easel(mut self, side: Side) -> Self {
        self.point(side, BRUSHES[0] - Vec3::X * 0.5, BRUSHES[0]).click(side);
        self.stand(FACE.with_y(1.6) + Vec3::Z * 0.5);
        self.events.clear();
        self
    }

    fn step(&mut self) -> &mut Self {
        let events = self.studio.update(&Input { tracked: Some(self.tracked), ..Input::default() }, 1.0 / 72.0);
        self.events.extend(events);
        self
    }

    #[track_caller]
    fn wait(&mut self, wanted: impl Fn(&Event) -> bool) -> &mut Self {
        let start = Instant::now();
        while !self.events.iter().any(&wanted) {
            assert!(start.elapsed() < Duration::from_secs(300), "it never came, after {:?}", self.events);
            std::thread::sleep(Duration::from_millis(2));
            self.step();
        }
        self
    }

    fn mapped(mut self) -> Self {
        self.wait(|event| matches!(event, Event::Walkable { .. })).events.clear();
        self
    }

    fn count(&self, wanted: &Event) -> usize {
        self.events.iter().filter(|&event| event == wanted).count()
    }

    fn on_stage(&self, point: Vec3) -> Vec3 {
        self.studio.world_from_stage().inverse().transform_point3(point)
    }

    fn eye(&self) -> Vec3 {
        self.studio.camera().eye()
    }

    /// Walks there in the real room.
    fn stand(&mut self, eye: Vec3) -> &mut Self {
        self.tracked.head = Some(Pose::at(self.on_stage(eye)));
        self.step()
    }

    fn hand(&mut self, side: Side) -> &mut Controller {
        self.tracked.hands[side as usize].as_mut().unwrap()
    }

    fn set(&mut self, side: Side, change: impl FnOnce(&mut Controller)) -> &mut Self {
        change(self.hand(side));
        self.step()
    }

    fn point(&mut self, side: Side, from: Vec3, at: Vec3) -> &mut Self {
        let pose = Pose::looking_at(self.on_stage(from), self.on_stage(at));
        self.set(side, |hand| (hand.grip, hand.aim) = (pose, pose))
    }

    /// Puts the tip at a point, with the brush along −z.
    fn tip(&mut self, side: Side, at: Vec3) -> &mut Self {
        self.point(side, at + Vec3::Z * TIP, at)
    }

    fn pull(&mut self, side: Side, trigger: f32) -> &mut Self {
        self.set(side, |hand| hand.trigger = trigger)
    }

    fn click(&mut self, side: Side) -> &mut Self {
        self.pull(side, 1.0).pull(side, 0.0)
    }

    fn flick(&mut self, side: Side, stick: Vec2) -> &mut Self {
        self.set(side, |hand| hand.stick = stick).set(side, |hand| hand.stick = Vec2::ZERO)
    }

    fn menu(&mut self) -> &mut Self {
        self.set(Left, |hand| hand.menu = true).set(Left, |hand| hand.menu = false)
    }

    #[track_caller]
    fn landmark(&self, name: &str) -> Vec3 {
        let all = self.studio.landmarks();
        let at = all.get(name).unwrap_or_else(|| panic!("no {name} among {:?}", all.keys()));
        self.studio.world_from_stage().transform_point3((*at).into())
    }

    /// Points at a landmark from the head's side of it, and pulls the trigger.
    #[track_caller]
    fn press(&mut self, side: Side, name: &str) -> &mut Self {
        let at = self.landmark(name);
        self.point(side, at.move_towards(self.eye(), 0.3), at).click(side)
    }

    fn hit(&self, from: Vec3, to: Vec3) -> Hit {
        Picker::new(self.studio.scene()).cast(Ray { origin: from, direction: (to - from).normalize() }, 20.0).unwrap()
    }

    /// The colour of a surface, seen from a centimetre off it along `normal`.
    fn color(&self, at: Vec3, normal: Vec3) -> Vec3 {
        moodroom_painting::pick_color(self.studio.scene(), &self.hit(at + normal * 0.01, at)).unwrap()
    }

    fn is_red(&self, at: Vec3) -> bool {
        self.color(at, Vec3::Z).y < 0.4
    }

    /// The first object of that name that is drawn.
    fn drawn(&self, name: &str) -> Option<ObjectId> {
        let scene = self.studio.scene();
        scene.objects().find(|&(id, object)| object.name == name && scene.drawn(id).is_some()).map(|(id, _)| id)
    }

    fn place_of(&self, object: ObjectId) -> Vec3 {
        self.studio.scene().world_from_object(object).unwrap().translation.into()
    }

    /// Every label that is drawn.
    fn labels(&self) -> Vec<ObjectId> {
        let scene = self.studio.scene();
        scene.objects().filter(|&(id, it)| it.name == "label" && scene.drawn(id).is_some()).map(|(id, _)| id).collect()
    }
}

/// The yard with a table, and a mug on that.
fn place_with_mug() -> (Place, ObjectId) {
    let mut place = place();
    block(&mut place.scene, [1.6, 0.8, 1.2], [2.0, 0.4, -1.0]);
    let mesh = place.scene.add_mesh(Mesh::cuboid(Vec3::splat(0.1))).unwrap();
    let material = place.scene.add_material(Material::default());
    let mug = place.scene.add(Object::shape(mesh, material).named("mug").at(Vec3::new(1.4, 0.85, -1.0)));
    (place, mug)
}
