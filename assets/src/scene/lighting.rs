//! What lights a scene.

use super::hierarchy::unscaled;
use crate::{Change, Content, Grading, Lamp, LightKind, Lighting, ObjectId, Scene, Sky, Sun, luminance};
use glam::Vec3;

/// Lux. Dim for a sun, so that emissive colours of about 1, which is what most files have, still show beside it.
const STAND_IN_SUN_LUX: f32 = 3.0;
const TOWARD_STAND_IN_SUN: Vec3 = Vec3::new(-0.45, 0.75, 0.6);

impl Scene {
    /// Sets the sun, in place of the scene's directional lights.
    pub fn set_sun(&mut self, sun: Sun) {
        self.sun = Some(sun);
        self.log.push(Change::Lighting);
    }

    /// Sets the sky.
    pub fn set_sky(&mut self, sky: Sky) {
        self.sky = Some(sky);
        self.log.push(Change::Lighting);
    }

    /// The sun and the sky, if they were set.
    pub fn daylight(&self) -> (Option<Sun>, Option<&Sky>) {
        (self.sun, self.sky.as_ref())
    }

    /// Sets or unsets both.
    pub fn set_daylight(&mut self, sun: Option<Sun>, sky: Option<Sky>) {
        (self.sun, self.sky) = (sun, sky);
        self.log.push(Change::Lighting);
    }

    /// How its picture should be graded.
    pub fn grading(&self) -> &Grading {
        &self.grading
    }

    /// Sets that. It is not logged as a change, since it is for whoever makes a view's settings to read.
    pub fn set_grading(&mut self, grading: Grading) {
        self.grading = grading;
    }

    /// Every object that is a light, hidden ones too.
    pub fn lights(&self) -> impl Iterator<Item = ObjectId> {
        self.lights.iter().copied()
    }

    /// The sun, the sky and the lamps as they shine now.
    ///
    /// A scene with no light objects gets daylight: a sky unless one was set, and a sun unless either was set.
    pub fn lighting(&self) -> Lighting {
        let lamp = |id| match self.visible(id)? {
            (&Content::Light(light), place) => Some(Lamp { light, world_from_light: unscaled(place) }),
            _ => None,
        };
        let (mut directional, mut lamps): (Vec<_>, Vec<_>) =
            self.lights().filter_map(lamp).partition(|lamp| lamp.light.kind == LightKind::Directional);
        let brightness = |lamp: &Lamp| luminance(lamp.light.color) * lamp.light.intensity;
        directional.sort_by(|a, b| brightness(a).total_cmp(&brightness(b)));
        let own_sun = directional.pop().map(|lamp @ Lamp { light, .. }| Sun {
            toward: -lamp.direction(),
            illuminance: light.color * light.intensity,
            casts_shadow: light.casts_shadow,
            mode: light.mode,
        });
        if self.sun.is_none() {
            lamps.append(&mut directional);
        }

        let needs_daylight = self.lights.is_empty() && self.sky.is_none();
        let stand_in = needs_daylight.then(|| Sun::new(TOWARD_STAND_IN_SUN, STAND_IN_SUN_LUX));
        let sun = self.sun.or(own_sun).or(stand_in);
        let sky = match (&self.sky, sun) {
            (Some(sky), _) => sky.clone(),
            (None, Some(sun)) if needs_daylight => Sky::daylight(luminance(sun.illuminance)),
            (None, _) => Sky::Uniform(Vec3::ZERO),
        };
        Lighting { sun: sun.filter(|sun| sun.illuminance.max_element() > 0.0), sky, lamps }
    }
}
