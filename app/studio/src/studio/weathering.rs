//! Joins the weather to the rest of the site.

use super::{Studio, site::Site};
use crate::{Event, atmosphere::illuminant};
use moodroom_ml::Emotion;

impl Studio {
    /// Goes up whenever the weather changes the light, which a picture's exposure then takes a moment to follow.
    pub fn light_changes(&self) -> u32 {
        self.site.outdoors.changes()
    }

    /// Lets the weather follow the mood, and the eye at the easel follow the weather.
    pub(super) fn follow_weather(&mut self, dt: f32) {
        let site = &mut self.site;
        site.follow_weather(self.atmosphere.emotion(), dt, &mut self.events);
        let at_easel = (site.glide > 0.0 && site.outdoors.has_weather()).then(|| site.camera_at(1.0));
        self.atmosphere.adapt_to(at_easel.and_then(|camera| illuminant(&site.scene, &site.picker, &camera)), dt);
    }
}

impl Site {
    /// Comes straight after the baker's look at the scene, so that it can overlook all that this does.
    fn follow_weather(&mut self, emotion: Option<Emotion>, dt: f32, events: &mut Vec<Event>) {
        if let Some(weather) = self.outdoors.update(&mut self.scene, emotion, dt, events) {
            self.grounds.blow(&mut self.scene, weather.wind_velocity(), weather.rain);
        }
        let eye = self.camera_at(self.glide).eye();
        self.outdoors.blow(&mut self.scene, &self.picker, eye, self.grounds.time());
        self.baking.iter_mut().for_each(|baking| baking.overlook(&self.scene));
    }
}
