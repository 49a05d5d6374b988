//! A weather at once, for a picture.

use super::{Outdoors, baked_for, suited};
use moodroom_assets::Scene;
use moodroom_baker::{BakeError, Relighting};
use moodroom_scenery::{Daylight, Weather};

impl Outdoors {
    /// Whether the place is the built-in room, which always has a weather.
    pub fn is_built_in(&self) -> bool {
        self.own_lighting.is_none()
    }

    /// Gives the scene a weather's sun, sky and lamps. Its baked light, if it has any, is relit as in a visit, which
    /// may take a few coarse bakes.
    pub fn set_at_once(mut self, scene: &mut Scene, weather: Weather) -> Result<Daylight, BakeError> {
        let (daylight, fine) = (suited(weather, self.own_lighting.as_ref()), scene.baked_light().cloned());
        let is_as_baked = self.is_built_in() && weather == Weather::default();
        if let Some(fine) = fine {
            scene.keep_stale_baked_light(true);
            if !is_as_baked {
                let layers = self.order(scene).bake(&suited(baked_for(weather), self.own_lighting.as_ref()))?;
                scene.set_baked_light(Some(Relighting::new(fine).step(&layers.mix(&daylight), f32::INFINITY).0.into()));
            }
        }
        self.show(daylight.clone(), scene);
        Ok(daylight)
    }
}
