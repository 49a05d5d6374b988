//! What the eye sees of the weather that is shown: fog, drifting clouds, and rain or snow.

use super::Outdoors;
use crate::glances::glances;
use glam::Vec3;
use moodroom_assets::{Camera, Picker, Scene};
use moodroom_renderer::Settings;
use moodroom_scenery::Daylight;

/// The columns and rows of the rays that look for weather, and how many must see sky for clouds to be worth a frame.
const GLANCES: [u32; 2] = [6, 4];
const ENOUGH_SKY: usize = 5;

impl Outdoors {
    /// Whether rain or snow is in sight, or much of a sky with clouds.
    pub(crate) fn is_in_sight(&self, scene: &Scene, picker: &Picker, camera: &Camera) -> bool {
        let Some(Daylight { weather, .. }) = &self.shown else { return false };
        let mut seen = glances(camera, GLANCES).map(|ray| picker.cast(ray, f32::INFINITY));
        let is_indoors = |at: Vec3| scene.reflection_probes().iter().any(|room| room.bounds.contains(at));
        match weather.rain + weather.snow > 0.0 {
            true => seen.any(|hit| hit.is_none_or(|hit| !is_indoors(hit.position))),
            false => weather.cloud > 0.0 && seen.filter(Option::is_none).count() >= ENOUGH_SKY,
        }
    }

    /// Lets the clouds drift and the rain fall until the clock shows `time`, in seconds.
    pub(crate) fn blow(&mut self, scene: &mut Scene, picker: &Picker, eye: Vec3, time: f32) {
        let dt = (time - std::mem::replace(&mut self.time, time)).max(0.0);
        if let (Some(climate), Some(shown)) = (&mut self.climate, &self.shown) {
            climate.blow(dt);
            self.precipitation.update(scene, picker, eye, &shown.weather, dt);
        }
    }

    /// The same settings with the weather's fog and sky. `at_easel`, from 0 to 1, the picture does not darken by night.
    pub(crate) fn seen_with(&self, settings: Settings, at_easel: f32) -> Settings {
        let (Some(climate), Some(shown)) = (&self.climate, &self.shown) else { return settings };
        let mut settings = climate.seen_with(shown, settings);
        settings.open_air.iter_mut().for_each(|air| air.dusk *= (1.0 - at_easel).powi(3));
        settings
    }
}
