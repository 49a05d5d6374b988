//! Finished paintings, on a wall with their mood and date.

mod archive;
mod hanging;
mod layout;

use crate::Event;
use archive::{Archive, Entry, News};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use hanging::{Exhibit, Joinery};
use moodroom_assets::{ObjectId, Ray, Scene};
use moodroom_ml::Emotion;
use moodroom_scenery::{Label, Lettering};
use std::{collections::BTreeMap, path::Path};

/// Each costs about 5 MB.
const MOST_PAINTINGS: usize = 24;
/// Metres by which what the crosshair is on may stand out from the wall, and still count as the wall.
const RELIEF: f32 = 0.1;
const FOLDER: &str = "gallery";
const INVITATION: &str = "Finished paintings hang here";

/// What the crosshair is on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sight {
    Wall,
    /// By its canvas's number.
    Painting(u32),
}

/// The space for paintings. Its own is in metres from its middle, with +z out of the wall.
#[derive(Clone, Copy, PartialEq)]
struct Wall {
    world_from_wall: Affine3A,
    size: Vec2,
}

impl Wall {
    fn marked_by(mark: ObjectId, scene: &Scene) -> Option<Self> {
        let (scale, turn, middle) = scene.world_from_object(mark)?.to_scale_rotation_translation();
        let wall = Self { world_from_wall: Affine3A::from_rotation_translation(turn, middle), size: scale.xy().abs() };
        wall.world_from_wall.is_finite().then_some(wall)
    }
}

pub(crate) struct Gallery {
    /// The object whose unit square the paintings hang on.
    pub mark: Option<ObjectId>,
    /// Where they were last arranged.
    wall: Option<Wall>,
    archive: Archive,
    /// By their canvases' numbers.
    exhibits: BTreeMap<u32, Exhibit>,
    joinery: Option<Joinery>,
    invitation: Option<Label>,
    is_arranged: bool,
}

impl Gallery {
    /// What hung there before is read on another thread. `paint_folder` is where the place's paint is saved.
    pub fn open(mark: Option<ObjectId>, paint_folder: &Path) -> Self {
        let (wall, exhibits, joinery, invitation) = Default::default();
        Self {
            mark,
            wall,
            archive: Archive::open(paint_folder.join(FOLDER)),
            exhibits,
            joinery,
            invitation,
            is_arranged: true,
        }
    }

    /// Whether it has a wall, or had one at the last update.
    pub fn is_in_use(&self) -> bool {
        self.mark.is_some() || self.wall.is_some()
    }

    /// What a ray meets that goes on for `distance` metres.
    pub fn sight(&self, ray: Ray, distance: f32) -> Option<Sight> {
        let Wall { world_from_wall, size } = self.wall?;
        let wall_from_world = world_from_wall.inverse();
        let (origin, way) =
            (wall_from_world.transform_point3(ray.origin), wall_from_world.transform_vector3(ray.direction));
        let is_reached = origin.z > 0.0 && way.z < 0.0 && origin.z + way.z * distance < RELIEF;
        let point = (origin - way * origin.z / way.z).xy();
        let painting = self.exhibits.iter().find(|(_, exhibit)| exhibit.spot.holds(point));
        (is_reached && point.abs().cmple(size / 2.0).all())
            .then(|| painting.map_or(Sight::Wall, |(&number, _)| Sight::Painting(number)))
    }

    /// Hangs `canvas` as it is now, in place of any older state of it. Says whether there was room.
    pub fn hang(
        &self,
        scene: &Scene,
        (canvas, number): (ObjectId, u32),
        mood: Option<Emotion>,
        events: &mut Vec<Event>,
    ) -> bool {
        let has_room = self.exhibits.len() < MOST_PAINTINGS || self.exhibits.contains_key(&number);
        if has_room {
            self.archive.add(number, mood, scene.clone(), canvas);
        } else {
            events.push(Event::notice("the gallery is full, so take a painting down first"));
        }
        has_room
    }

    pub fn take_down(&mut self, scene: &mut Scene, number: u32) {
        self.replace(scene, number, None);
        self.archive.remove(number);
    }

    /// Puts up what the archive has ready, and keeps the labels in the language that `translate` gives.
    pub fn update(
        &mut self,
        scene: &mut Scene,
        lettering: &mut Lettering,
        translate: impl Fn(&str) -> String,
        events: &mut Vec<Event>,
    ) {
        for news in self.archive.news() {
            match news {
                News::Painting(number, entry, picture) => {
                    let Entry { mood, ref date, .. } = entry;
                    events.push(Event::Hung { canvas: number, emotion: mood, date: date.clone() });
                    let exhibit = Exhibit::new(scene, lettering, entry, picture);
                    self.replace(scene, number, Some(exhibit));
                }
                News::Resized(number, picture) => {
                    if let Some(exhibit) = self.exhibits.get(&number) {
                        exhibit.set_picture(scene, picture);
                    }
                }
                News::Removed(canvas) => {
                    // A newer state of it may have been on its way to the wall.
                    self.replace(scene, canvas, None);
                    events.push(Event::TakenDown { canvas });
                }
                News::Problem(problem) => events.push(Event::notice(problem)),
            }
        }
        let wall = self.mark.and_then(|mark| Wall::marked_by(mark, scene));
        if wall != self.wall || !self.is_arranged {
            (self.wall, self.is_arranged) = (wall, true);
            self.arrange(scene, lettering);
        }
        self.exhibits.values_mut().for_each(|exhibit| exhibit.letter(scene, lettering, &translate));
        self.invitation.iter_mut().for_each(|label| label.set_text(scene, lettering, &translate(INVITATION)));
    }

    /// Has the paintings read as finely as the eye can see them.
    pub fn see_from(&mut self, eye: Vec3) {
        let Some(eye) = self.wall.map(|wall| wall.world_from_wall.inverse().transform_point3(eye)) else { return };
        for (&number, exhibit) in &mut self.exhibits {
            if let Some(pixels) = exhibit.refocus(eye) {
                self.archive.read_again(number, pixels);
            }
        }
    }

    fn replace(&mut self, scene: &mut Scene, number: u32, exhibit: Option<Exhibit>) {
        self.exhibits.remove(&number).into_iter().for_each(|old| old.remove(scene));
        self.exhibits.extend(exhibit.map(|exhibit| (number, exhibit)));
        self.is_arranged = false;
    }

    fn arrange(&mut self, scene: &mut Scene, lettering: &mut Lettering) {
        self.joinery.take().into_iter().for_each(|joinery| joinery.remove(scene));
        self.invitation.take().into_iter().for_each(|label| label.remove(scene));
        let sizes = Vec::from_iter(self.exhibits.values().map(|exhibit| exhibit.entry.size));
        let spots = layout::arrange(&sizes, self.wall.map_or(Vec2::ZERO, |wall| wall.size));
        self.exhibits.values_mut().zip(&spots).for_each(|(exhibit, &spot)| exhibit.place(scene, self.wall, spot));
        match self.wall {
            Some(wall) if spots.is_empty() => self.invitation = Some(hanging::invite(scene, lettering, wall)),
            Some(wall) => self.joinery = Joinery::new(scene, wall, &spots),
            None => {}
        }
    }
}

#[test]
fn a_painting_that_is_taken_down_while_it_is_being_hung_stays_down() {
    use moodroom_assets::{Material, Mesh, Object};

    let (folder, mut scene, mut events) = (tempfile::tempdir().unwrap(), Scene::new(), Vec::new());
    let mesh = scene.add_mesh(Mesh::cuboid(Vec3::new(0.8, 0.6, 0.02))).unwrap();
    let material = scene.add_material(Material::default());
    let canvas = scene.add(Object::shape(mesh, material));
    let (mut gallery, mut lettering) = (Gallery::open(None, folder.path()), Lettering::new());
    gallery.hang(&scene, (canvas, 1), None, &mut events);
    gallery.take_down(&mut scene, 1);
    while !events.contains(&Event::TakenDown { canvas: 1 }) {
        std::thread::yield_now();
        gallery.update(&mut scene, &mut lettering, str::to_owned, &mut events);
    }
    assert!(matches!(events[..], [Event::Hung { .. }, _]), "{events:?}");
    assert_eq!(scene.find("painting"), None);
}
