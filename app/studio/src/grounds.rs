//! A place's grass and water, and the clock that they move by.

use crate::{Event, glances::glances};
use glam::Vec2;
use moodroom_assets::{Camera, Picker, Scene, scene_file::Marks};
use moodroom_scenery::{Garden, Lamps};

/// Seconds without an edit after which the garden grows again around what has moved.
const QUIET: f32 = 0.4;
const TICKS_A_SECOND: f64 = 30.0;
/// Metres. What sways or ripples further away moves too little to be worth a frame.
const NOTICED: f32 = 14.0;
/// The columns and rows of the rays that look for it.
const GLANCES: [u32; 2] = [8, 5];
/// Seconds after which the clock starts over, before a shader's floats grow coarse.
const LONGEST: f64 = 3600.0;

#[derive(Default)]
pub(crate) struct Grounds {
    garden: Garden,
    /// What to grow again, and in how many seconds.
    due: Option<(Marks, f32)>,
    /// The wind and the rain, once they are set.
    weather: Option<(Vec2, f32)>,
    seconds: f64,
}

impl Grounds {
    pub fn new(garden: Garden) -> Self {
        Self { garden, ..Self::default() }
    }

    /// Takes note that the scene's file has changed.
    pub fn outdate(&mut self, marks: &Marks) {
        self.due = Some((marks.clone(), QUIET));
    }

    /// Metres a second along x and z, and from 0 to 1.
    pub fn blow(&mut self, scene: &mut Scene, wind: Vec2, rain: f32) {
        self.weather = Some((wind, rain));
        self.garden.blow(scene, wind, rain);
    }

    /// Grows the garden again, once edits have paused.
    pub fn tend(&mut self, scene: &mut Scene, lamps: &mut Lamps, dt: f32, events: &mut Vec<Event>) {
        self.due.iter_mut().for_each(|(_, seconds)| *seconds -= dt);
        if let Some((marks, _)) = self.due.take_if(|(_, seconds)| *seconds <= 0.0) {
            let known = self.garden.problems().to_vec();
            std::mem::take(&mut self.garden).remove(scene);
            self.garden = lamps.while_lit(scene, |scene| Garden::grow(scene, &marks));
            events.extend(self.garden.problems().iter().filter(|it| !known.contains(it)).map(Event::notice));
            self.weather.into_iter().for_each(|(wind, rain)| self.blow(scene, wind, rain));
        }
    }

    /// The clock runs only while something that moves is in sight, so that the window rests otherwise.
    pub fn update(&mut self, scene: &mut Scene, picker: &Picker, camera: &Camera, sees_weather: bool, dt: f32) {
        self.garden.see_from(scene, picker, camera.eye());
        if sees_weather || self.is_in_sight(scene, picker, camera) {
            self.seconds = (self.seconds + f64::from(dt)) % LONGEST;
        }
    }

    /// The seconds that shaders see.
    pub fn time(&self) -> f32 {
        ((self.seconds * TICKS_A_SECOND).floor() / TICKS_A_SECOND) as f32
    }

    fn is_in_sight(&self, scene: &Scene, picker: &Picker, camera: &Camera) -> bool {
        let mut seen = glances(camera, GLANCES).filter_map(|ray| scene.placed(picker.cast(ray, NOTICED)?.object));
        !self.garden.is_bare() && seen.any(|placed| self.garden.moves(placed.shape.material))
    }
}
