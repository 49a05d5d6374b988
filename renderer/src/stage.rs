//! The scene's likeness on the GPU. It follows the scene's change log, and can be rebuilt from the scene alone.

mod baked;
mod environment;
mod geometry;
mod items;
mod materials;
mod mips;
mod paint;
mod parts;
mod phase;
mod relight;
mod standard;
mod textures;

pub use self::{
    geometry::vertex_attributes,
    items::{Instance, Item},
    materials::Look,
    phase::Phase,
};
#[cfg(test)]
pub use standard::MaterialUniform;

use crate::{Gpu, Problem};
use moodroom_assets::{Change, LightMode, Lighting, Revision, Scene};

pub struct Stage {
    revision: Revision,
    pub items: items::Items,
    pub materials: materials::Materials,
    pub paint: paint::Paint,
    pub baked: baked::Baked,
    pub environment: environment::Environment,
    pub lighting: Lighting,
}

impl Stage {
    pub fn new(gpu: &Gpu, anisotropy: u16) -> Self {
        let dark = Lighting { sun: None, sky: moodroom_assets::Sky::Uniform(glam::Vec3::ZERO), lamps: Vec::new() };
        Self {
            revision: Revision::default(),
            items: items::Items::default(),
            materials: materials::Materials::new(gpu, anisotropy),
            paint: paint::Paint::new(gpu),
            baked: baked::Baked::new(gpu),
            environment: environment::Environment::new(gpu),
            lighting: dark,
        }
    }

    pub fn follow(&mut self, gpu: &Gpu, scene: &Scene) {
        let mut changes = scene.changes_since(self.revision).map_or_else(|| self.start_over(scene), <[_]>::to_vec);
        self.revision = scene.revision();
        changes.sort_unstable();
        changes.dedup();

        let mut relit = false;
        if changes.iter().any(|change| matches!(change, Change::Lighting | Change::BakedLight)) {
            relit = self.follow_light(gpu, scene);
        }
        self.baked.carry_on(gpu);
        self.paint.follow(gpu, scene, &mut changes);
        let reshaded = self.materials.follow(gpu, scene, &changes);
        self.items.follow(gpu, scene, &changes, relit, self.baked.light.as_deref(), &self.paint);
        reshaded.into_iter().for_each(|material| self.items.disturb_users_of(material));
    }

    /// Forgets everything, and lists the whole scene as changed.
    fn start_over(&mut self, scene: &Scene) -> Vec<Change> {
        self.items.clear();
        self.materials.clear();
        self.paint.clear();
        let materials = scene.materials().map(|(id, _)| Change::Material(id));
        let shapes = scene.objects().map(|(id, _)| Change::Object(id));
        let paint = scene.paint_layers().map(|(id, _)| Change::Paint(id));
        materials.chain(shapes).chain(paint).chain([Change::Lighting]).collect()
    }

    /// Returns whether things lie elsewhere in the baked light than before.
    fn follow_light(&mut self, gpu: &Gpu, scene: &Scene) -> bool {
        let relit = self.baked.follow(gpu, scene);
        self.lighting = scene.lighting();
        self.environment.follow(gpu, &self.lighting.sky, scene.reflection_probes());
        relit
    }

    /// 0 for a light whose diffuse part is baked, and 1 for any other. Highlights depend on the eye, so are always live.
    pub fn diffuse_share(&self, mode: LightMode) -> f32 {
        f32::from(self.baked.light.is_none() || mode != LightMode::Baked)
    }

    pub fn problems(&self) -> impl Iterator<Item = Problem> {
        let baked = (self.baked.source.is_some() && self.baked.light.is_none()).then(|| "the baked light".to_owned());
        let paint = self.paint.pages.is_full.then(|| "some of the paint".to_owned());
        let too_large = self.items.too_large.values().cloned().chain(baked).chain(paint);
        too_large.map(Problem::TooLarge).chain(self.materials.problems())
    }
}
