//! A weather's sky, lamps and rain together.

use crate::{Climate, Lamps, Precipitation, Weather};
use glam::Vec3;
use moodroom_assets::{Picker, Scene};
use moodroom_renderer::Settings;

/// All that weather does to a scene with no baked light: its [`Climate`], [`Lamps`] and [`Precipitation`].
pub struct Elements {
    climate: Climate,
    lamps: Lamps,
    precipitation: Precipitation,
}

impl Elements {
    /// Gives the scene a weather's sun, sky and lamps.
    pub fn new(scene: &mut Scene, weather: Weather) -> Self {
        let (lamps, precipitation) = Default::default();
        let mut elements = Self { climate: Climate::new(weather), lamps, precipitation };
        elements.shine_on(scene);
        elements
    }

    /// Keeps rain and snow so many metres from the eye, for one that rides in a cabin.
    pub fn dry_within(mut self, metres: f32) -> Self {
        self.precipitation.dry_within = metres;
        self
    }

    /// Changes to another at once.
    pub fn cut_to(&mut self, scene: &mut Scene, weather: Weather) {
        self.climate = Climate::new(weather);
        self.shine_on(scene);
    }

    /// Sets out for another, as [`Climate::drift_to`] does.
    pub fn drift_to(&mut self, weather: Weather, seconds: f32) {
        self.climate.drift_to(Some(weather), seconds);
    }

    /// The weather that the scene has now.
    pub fn weather(&self) -> Weather {
        self.climate.daylight().weather
    }

    /// Lets `dt` seconds pass, and keeps rain and snow around the eye and out from under the `roofs`.
    pub fn update(&mut self, scene: &mut Scene, roofs: &Picker, eye: Vec3, dt: f32) {
        if self.climate.update(dt).is_some() {
            self.shine_on(scene);
        }
        self.climate.blow(dt);
        self.precipitation.update(scene, roofs, eye, &self.climate.daylight().weather, dt);
    }

    /// The same settings with the weather's fog, clouds and wet.
    pub fn seen_with(&self, settings: Settings) -> Settings {
        self.climate.seen_with(self.climate.daylight(), settings)
    }

    fn shine_on(&mut self, scene: &mut Scene) {
        self.climate.daylight().shine_on(scene);
        self.lamps.dim(scene, self.weather().lamps);
    }
}
