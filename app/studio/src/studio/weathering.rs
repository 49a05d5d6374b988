//! Joins the weather to the rest of the site.

use super::{Studio, site::Site};
use crate::Event;
use moodroom_ml::Emotion;

impl Studio {
    /// Goes up whenever the weather changes the light, which a picture's exposure then takes a moment to follow.
    pub fn light_changes(&self) -> u32 {
        self.site.outdoors.changes()
    }
}

impl Site {
    /// Comes straight after the baker's look at the scene, so that it can overlook all that this does.
    pub fn follow_weather(&mut self, emotion: Option<Emotion>, dt: f32, events: &mut Vec<Event>) {
        if let Some(weather) = self.outdoors.update(&mut self.scene, emotion, dt, events) {
            self.grounds.blow(&mut self.scene, weather.wind_velocity(), weather.rain);
        }
        let eye = self.camera_at(self.glide).eye();
        self.outdoors.blow(&mut self.scene, &self.picker, eye, self.grounds.time());
        self.baking.iter_mut().for_each(|baking| baking.overlook(&self.scene));
    }
}
