//! Changes the light of samples that are right where they lie, but that filtering would spread to where they are wrong.

use crate::{
    denoise::{Light, brightness, mean},
    gather::Outlook,
    stage::Stage,
    world::Tracer,
};
use glam::Vec3A;
use rayon::prelude::*;

/// A sample with more of its view blocked than this is hidden.
const HIDDEN: f32 = 0.9;
/// Light that is this many times that on the other side of a wall shows there as a leak.
const LEAKING: f32 = 6.0;
/// A sample with less of its view far away than this lies in a cavity, where no one sees a leak.
const ROOMY: f32 = 0.08;
/// The links of a sample in a corner of a flat surface are stronger than this together.
const POOLED: f32 = 1.5;

impl Stage {
    /// Gives hidden samples the light of the open ones beside them, or their darkness would creep out.
    pub fn fill_hidden(&self, light: &[Light], outlooks: &[Outlook]) -> Vec<Light> {
        let is_hidden = |sample: usize| outlooks[sample].blocked > HIDDEN;
        let fill = |sample: usize| {
            let open = || self.samples.around(self.samples.all[sample].texel).filter(|&other| !is_hidden(other));
            let filled = is_hidden(sample).then(|| mean(open().map(|other| light[other]))).flatten();
            filled.unwrap_or(light[sample])
        };
        (0..light.len()).into_par_iter().map(fill).collect()
    }

    /// Each sample whose texel reaches under a thin wall into a much darker room, and the sample there whose light it
    /// should take. `gathered` has no lamp's direct light, so that a post's shadow does not pass for such a room.
    pub fn leaks(&self, gathered: &[Light], outlooks: &[Outlook]) -> Vec<(usize, usize)> {
        let level = |sample: usize| brightness(gathered[sample].color);
        // A sample that is not pooled with others may be dark by chance.
        let is_in_room =
            |sample: usize| outlooks[sample].far > ROOMY && self.links[sample].strengths.element_sum() > POOLED;
        let leak = |tracer: &mut Tracer, sample: usize| {
            let mut around = self.samples.around(self.samples.all[sample].texel);
            let is_dark_room = |other: usize| LEAKING * level(other) < level(sample) && is_in_room(other);
            Some((sample, around.find(|&other| is_dark_room(other) && self.reaches_past_wall(tracer, sample, other))?))
        };
        let by_walls = (0..gathered.len()).into_par_iter().filter(|&sample| !self.samples.all[sample].is_clear);
        by_walls.map_init(|| self.world.tracer(), leak).flatten_iter().collect()
    }

    /// Whether a wall stands between two neighbours, and the first one's texel is still read on its far side.
    fn reaches_past_wall(&self, tracer: &mut Tracer, sample: usize, other: usize) -> bool {
        let [own, other] = [sample, other].map(|sample| &self.samples.all[sample]);
        let (from, (toward, distance)) =
            (Vec3A::from(other.origin), Vec3A::from(own.origin - other.origin).normalize_and_length());
        let [own, other] = [own, other].map(|sample| self.world.point(sample.triangle, sample.weights).position());
        let far_side = tracer.nearest_solid(from, toward, distance).map(|hit| from + toward * hit.distance);
        far_side.is_some_and(|far_side| (far_side - other).dot(own - other) > 0.0)
    }
}
