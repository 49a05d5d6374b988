//! Coarse bakes of a scene's sources of light, one by one, to be mixed for any weather.

use crate::{Home, LightCache};
use glam::Vec3;
use moodroom_assets::{BakedLight, Content, Scene, Sky, Sun};
use moodroom_baker::{BakeError, Mix, Progress};
use moodroom_scenery::{Daylight, Lamps, Weather};
use std::sync::Arc;

/// Weathers that are nearer than this, in hours and in the rest, share a bake.
const HOUR_STEP: f32 = 0.1;
const STEP: f32 = 0.1;

/// A bake, and its name in the cache.
type Layer = (u64, Arc<BakedLight>);

#[derive(Clone)]
pub(super) struct Layers {
    /// The scene under its own light, as the fine bake has it.
    own: Layer,
    /// One daylight alone, and its level.
    daylight: (Layer, Vec3),
    /// All else that shines, with the lamps lit and with them out, if anything does.
    lamps: [Option<Layer>; 2],
}

/// All that a bake of the layers needs.
pub(super) struct Order {
    pub home: Home,
    /// Under its own light.
    pub scene: Scene,
    pub lamps: Lamps,
    /// Its layers are used again wherever they still hold.
    pub earlier: Option<Layers>,
    pub progress: Progress,
}

/// The weather whose bake serves for this one.
pub(super) fn baked_for(weather: Weather) -> Weather {
    let [cloud, fog, rain, snow] =
        [weather.cloud, weather.fog, weather.rain, weather.snow].map(|value| (value / STEP).round() * STEP);
    Weather { hour: (weather.hour / HOUR_STEP).round() * HOUR_STEP, cloud, fog, rain, snow, wind: 0.0, lamps: 0.0 }
}

impl Order {
    pub fn bake(mut self, daylight: &Daylight) -> Result<Layers, BakeError> {
        // Paint is in the fine bake. Without it, these serve for every painting.
        for id in self.scene.paint_layers().map(|(id, _)| id).collect::<Vec<_>>() {
            self.scene.set_paint(id, None);
        }
        let by_lamps = |level: f32| {
            let mut scene = self.scene.clone();
            self.lamps.clone().dim(&mut scene, level);
            scene.set_daylight(Some(Sun::new(Vec3::Y, 0.0)), Some(Sky::Uniform(Vec3::ZERO)));
            let glows = scene.still_shapes().any(|placed| placed.material.emissive != Vec3::ZERO);
            (glows || !scene.lighting().lamps.is_empty()).then(|| self.layer(&scene, false)).transpose()
        };
        let (own, lamps) = (self.layer(&self.scene, true)?, [by_lamps(1.0)?, by_lamps(0.0)?]);
        Ok(Layers { own, lamps, daylight: (self.layer(&self.by_daylight_alone(daylight), false)?, daylight.level) })
    }

    fn by_daylight_alone(&self, daylight: &Daylight) -> Scene {
        let mut scene = self.scene.clone();
        daylight.shine_on(&mut scene);
        for id in scene.lights().collect::<Vec<_>>() {
            scene.edit(id, |light| light.content = Content::Group);
        }
        for id in scene.materials().map(|(id, _)| id).collect::<Vec<_>>() {
            scene.edit_material(id, |material| material.emissive = Vec3::ZERO);
        }
        scene
    }

    /// All have one layout, so only the one that `keeps_places` says where things lie in it.
    fn layer(&self, scene: &Scene, keeps_places: bool) -> Result<Layer, BakeError> {
        let cache = LightCache::coarse(&self.home, scene);
        if let Some(known) = self
            .earlier
            .iter()
            .flat_map(Layers::all)
            .find(|known| known.0 == cache.key() && known.1.places.is_empty() != keeps_places)
        {
            return Ok(known.clone());
        }
        let mut light = cache.read_or_bake(&self.progress)?;
        light.lightmaps.iter_mut().for_each(|lightmap| lightmap.slope = Vec::new());
        let places = if keeps_places { light.places } else { Default::default() };
        Ok((cache.key(), BakedLight { places, ..light }.into()))
    }
}

impl Layers {
    /// The bounce of another daylight is taken to be that of the baked one, scaled.
    pub fn mix(&self, daylight: &Daylight) -> Mix {
        let ((by_day, level), lit) = (&self.daylight, daylight.weather.lamps);
        let lamps = self.lamps.iter().zip([lit, 1.0 - lit]);
        let lamps = lamps.filter_map(|(layer, share)| Some((layer.as_ref()?.1.clone(), Vec3::splat(share))));
        Mix::Layered {
            own: self.own.1.clone(),
            layers: lamps.chain([(by_day.1.clone(), daylight.level / level)]).collect(),
        }
    }

    fn all(&self) -> impl Iterator<Item = &Layer> {
        [&self.own, &self.daylight.0].into_iter().chain(self.lamps.iter().flatten())
    }
}
