//! The way back from a weather to the light that the place has of its own.

use super::{Outdoors, daylight_of};
use moodroom_assets::Scene;
use moodroom_scenery::Lamps;

impl Outdoors {
    /// A copy of the scene under its own light, with the bake of that.
    pub(crate) fn unweathered(&self, scene: &Scene) -> Scene {
        self.under_own_light(scene).0
    }

    /// With its lamps as they are there.
    pub(super) fn under_own_light(&self, scene: &Scene) -> (Scene, Lamps) {
        let (mut scene, mut lamps) = (scene.clone(), self.lamps.clone());
        if self.shown.is_some() {
            scene.set_daylight(self.own.0, self.own.1.clone());
            lamps.dim(&mut scene, self.own_lighting.is_some().into());
        }
        if self.bounce.is_relit() {
            scene.set_baked_light(self.bounce.fine.clone());
        }
        (scene, lamps)
    }

    /// Someone who edits the sun or the sky wants to see them, so the weather gives way.
    pub(crate) fn yield_to_edits(&mut self, scene: &mut Scene) {
        let (sun, sky) = daylight_of(scene);
        if (&sun, &sky) != (&self.set.0, &self.set.1) {
            let sky = if sky == self.set.1 { self.own.1.take() } else { sky };
            self.own = (if sun == self.set.0 { self.own.0 } else { sun }, sky);
            self.withdraw(scene);
            *self = Self { changes: self.changes + 1, ..Self::over(scene, &self.home) };
        }
    }

    pub(super) fn withdraw(&mut self, scene: &mut Scene) {
        scene.set_daylight(self.own.0, self.own.1.clone());
        self.lamps.dim(scene, 1.0);
        self.precipitation.remove_from(scene);
        if self.bounce.is_relit() {
            self.bounce.restore(scene);
        }
        (self.set, self.shown, self.next, self.climate) = (self.own.clone(), None, None, None);
    }
}
