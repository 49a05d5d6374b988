//! Starts a bake from an earlier one. What changes when a wall is painted is smooth, so a few rays are enough to
//! measure the change, and the earlier light supplies the detail.

use crate::{
    BakeError, Progress,
    denoise::{Light, Noisy, brightness},
    resample::Reader,
    samples::Sample,
    stage::Stage,
};
use glam::Vec3A;
use moodroom_assets::BakedLight;
use rayon::prelude::*;

/// Denoising steps that the change is measured over.
const STEPS: u32 = 48;
/// No sample's light is scaled by more than this either way: past it, the earlier light says nothing.
const LARGEST_CHANGE: f32 = 4.0;

impl Stage {
    /// `rough` light, with the detail that `earlier` has wherever an object is still in its place.
    pub fn with_detail_of(
        &self,
        earlier: &BakedLight,
        mut rough: Vec<Light>,
        progress: &Progress,
    ) -> Result<Vec<Light>, BakeError> {
        let old = |(sample, rough): (&Sample, &Light)| self.read(earlier, sample).unwrap_or(rough.color);
        let old: Vec<Vec3A> = self.samples.all.par_iter().zip(&rough).map(old).collect();
        let blurred = |colors: Vec<Vec3A>| {
            let variances = colors.iter().map(|&own| (STEPS as f32 * brightness(own)).powi(2)).collect();
            Noisy { light: colors, variances }.denoised(&self.links, STEPS, progress)
        };
        let (new_level, old_level) = (blurred(rough.iter().map(|own| own.color).collect())?, blurred(old.clone())?);
        rough.par_iter_mut().enumerate().for_each(|(sample, rough)| {
            let change = new_level[sample] / old_level[sample];
            let is_alike =
                change.cmplt(Vec3A::splat(LARGEST_CHANGE)) & change.cmpgt(Vec3A::splat(1.0 / LARGEST_CHANGE));
            rough.color = Vec3A::select(is_alike, old[sample] * change, rough.color);
        });
        Ok(rough)
    }

    fn read(&self, earlier: &BakedLight, sample: &Sample) -> Option<Vec3A> {
        let point = self.world.point(sample.triangle, sample.weights);
        Some(Reader::new(earlier, point.instance)?.at(&point).0.into())
    }
}
