//! Shows a finished bake under other lights, with no new bake of that quality.
//!
//! Light adds up, so coarse bakes of separate sources can be mixed into any light. What a change of light does is
//! smooth, so the ratio of that mix to a coarse bake of the old light is enough, and the fine bake supplies the detail.

mod repaint;
mod specks;
mod spots;

use crate::grid::{cell_centres, nearest_probe};
use glam::{Vec3, Vec4};
use half::{f16, slice::HalfFloatSliceExt};
use moodroom_assets::{BakedLight, PackedColors, ProbeGrid, ReflectionProbe, Reflections, Relight, Spot, luminance};
pub use repaint::repaint;
use specks::without_specks;
use spots::spots;
use std::sync::Arc;

/// Texels along the edge of a relit reflection's cube.
const REFLECTION_SIDE: usize = 64;
/// This share of the mean light is added to both sides of a ratio, so that a place that was black can be lit.
const FLOOR: f32 = 1e-3;
/// The largest of the ratios is stored as this, near the top of a half float's range.
const LARGEST_HALF: f32 = 32768.0;
/// Light that is rising counts as at least this share of where it is going, or black would never brighten.
const HEAD_START: f32 = 0.02;
/// Light that is to fall below this share of what it is goes out at once, as steps would never get there.
const BLACK: f32 = 1e-4;

/// The light that a bake is to be shown under.
#[derive(Clone, Debug)]
pub enum Mix {
    /// Its own, times a colour.
    Scaled(Vec3),
    /// A sum of bakes of the same shapes by [`Baker::coarse`](crate::Baker::coarse).
    Layered {
        /// One under the lights that the fine bake had.
        own: Arc<BakedLight>,
        /// Others, each with the colour that it is multiplied by.
        layers: Vec<(Arc<BakedLight>, Vec3)>,
    },
}

/// Takes a bake from one [`Mix`] to the next, in steps.
pub struct Relighting {
    fine: Arc<BakedLight>,
    /// The coarse bake that `ratios` are laid out as, and where the fine one's texels lie in it.
    coarse: Option<Arc<BakedLight>>,
    spots: Arc<[Vec<Spot>]>,
    floor: f32,
    /// Without a coarse bake, there is one.
    ratios: Vec<Vec3>,
    probes: Vec<[Vec3; 4]>,
    rooms: Vec<Arc<Reflections>>,
}

impl Relighting {
    /// Starts from a bake under its own light.
    pub fn new(fine: Arc<BakedLight>) -> Self {
        let (probes, rooms) = surroundings(&fine, &Mix::Scaled(Vec3::ONE));
        Self { fine, coarse: None, spots: [].into(), floor: 0.0, ratios: vec![Vec3::ONE], probes, rooms }
    }

    /// Goes on with a newer bake under the same lights as the first, such as one with more paint.
    pub fn replace_bake(&mut self, fine: Arc<BakedLight>, mix: &Mix) {
        if !Arc::ptr_eq(&self.fine, &fine) {
            (self.probes, self.rooms) = surroundings(&fine, mix);
            if let Some(own) = self.coarse.as_ref().filter(|_| !fine.is_laid_out_as(&self.fine)) {
                self.spots = spots(&fine, own).into();
            }
            self.fine = fine;
        }
    }

    /// Moves toward a mix, making no place brighter or dimmer by more than the factor `most`, which may be infinite.
    /// Only light that comes from black, or goes to it, may jump. Gives what to [show the bake
    /// as](moodroom_assets::Scene::set_relight), and whether that is the mix's. It touches no fine texel.
    pub fn relight(&mut self, mix: &Mix, most: f32) -> (Relight, bool) {
        let wanted = self.wanted_ratios(mix);
        let mut remaining = 0;
        let mut share = |now: Vec3, wanted: Vec3| {
            let leeway = if wanted.cmpge(now).all() { most - 1.0 } else { 1.0 - 1.0 / most };
            let room = leeway * luminance(now.max(wanted * HEAD_START));
            let way = luminance((wanted - now).abs());
            let is_far = most.is_finite() && way > room && luminance(wanted) > BLACK * luminance(now);
            remaining += usize::from(is_far);
            if is_far { room / way } else { 1.0 }
        };
        for (now, wanted) in self.ratios.iter_mut().zip(wanted) {
            *now = now.lerp(wanted, share(*now, wanted));
        }
        let (probes, rooms) = surroundings(&self.fine, mix);
        for (now, wanted) in self.probes.iter_mut().zip(probes) {
            let share = share(now[0], wanted[0]);
            now.iter_mut().zip(wanted).for_each(|(now, wanted)| *now = now.lerp(wanted, share));
        }
        let total = |room: &Reflections| room.levels().last().into_iter().flat_map(|cube| cube.texels()).sum();
        for (now, wanted) in self.rooms.iter_mut().zip(rooms) {
            let share = Vec3::splat(share(total(now), total(&wanted)));
            *now = Reflections::sum(&[(now, 1.0 - share), (&wanted, share)], REFLECTION_SIDE).into();
        }
        (self.as_it_is(), remaining == 0)
    }

    /// The same step, as a bake of its own.
    ///
    /// The light's `lighting` is 0, so a scene must [keep it though it is
    /// stale](moodroom_assets::Scene::keep_stale_baked_light).
    pub fn step(&mut self, mix: &Mix, most: f32) -> (BakedLight, bool) {
        let (relight, has_arrived) = self.relight(mix, most);
        (relight.applied_to(&self.fine), has_arrived)
    }

    /// Also lays the present ratios out as the mix is.
    fn wanted_ratios(&mut self, mix: &Mix) -> Vec<Vec3> {
        let (own, layers) = match mix {
            Mix::Scaled(color) => return vec![*color; self.ratios.len()],
            Mix::Layered { own, layers } => (own, layers),
        };
        let is_new = !self.coarse.as_ref().is_some_and(|known| Arc::ptr_eq(known, own));
        if is_new {
            (self.floor, self.spots) = (floor_of(own), spots(&self.fine, own).into());
        }
        let mut wanted = vec![Vec3::ZERO; count(own)];
        for (layer, color) in layers {
            beside(&mut wanted, layer, |sum, light| *sum += light * color);
        }
        beside(&mut wanted, own, |sum, own| *sum /= own + self.floor);
        let wanted = without_specks(&wanted, own.lightmaps.first().map_or(0, |map| map.size[0] as usize));
        if is_new {
            // After an edit there is no telling which old texel is which new one.
            let was_coarse = self.coarse.replace(own.clone()).is_some();
            self.ratios = if was_coarse { wanted.clone() } else { vec![self.ratios[0]; wanted.len()] };
        }
        wanted
    }

    fn as_it_is(&self) -> Relight {
        let [low, typical] = percentiles(&self.ratios, [5, 50]);
        let mut texels = Vec::from_iter(self.coarse.iter().flat_map(|_| &self.ratios).map(|ratio| ratio.extend(0.0)));
        if let Some(own) = &self.coarse {
            beside(&mut texels, own, |texel, had| texel.w = luminance(had) + self.floor);
        }
        let (largest, brightest) = texels.iter().fold((Vec4::splat(1e-20), Vec4::ZERO), |(largest, brightest), it| {
            (largest.max(*it), brightest.max(it * it.w))
        });
        let unit = largest / LARGEST_HALF;
        texels.iter_mut().for_each(|texel| *texel /= unit);
        let mut ratios = vec![[f16::ZERO; 4]; texels.len()];
        ratios.as_flattened_mut().convert_from_f32_slice(bytemuck::cast_slice(&texels));
        let room =
            |(old, now): (&ReflectionProbe, &Arc<Reflections>)| ReflectionProbe { reflections: now.clone(), ..*old };
        Relight {
            spots: self.spots.clone(),
            ratios,
            unit,
            width: self.coarse.iter().flat_map(|own| own.lightmaps.first()).next().map_or(0, |map| map.size[0]),
            floor: self.floor,
            typical,
            low,
            brightest: (Relight::MOST_DETAIL * brightest.truncate() + brightest_of(&self.fine) * typical).max_element(),
            probes: self.fine.probes.as_ref().map(|grid| ProbeGrid { probes: self.probes.clone(), ..*grid }),
            reflections: self.fine.reflections.iter().zip(&self.rooms).map(room).collect(),
        }
    }
}

/// Visits `values` together with a bake's texels, page by page, which is several times as fast as one long chain.
fn beside<T>(values: &mut [T], light: &BakedLight, visit: impl Fn(&mut T, Vec3)) {
    let texels_a_page = light.lightmaps.first().map_or(1, |map| map.light.len().max(1));
    for (values, map) in values.chunks_mut(texels_a_page).zip(&light.lightmaps) {
        values.iter_mut().zip(map.light.iter()).for_each(|(value, light)| visit(value, light));
    }
}

/// In nits, to within a factor of two.
fn brightest_of(light: &BakedLight) -> f32 {
    light.lightmaps.iter().map(|map| map.light.scale() * PackedColors::TOP).fold(0.0, f32::max)
}

fn texels(light: &BakedLight) -> impl Iterator<Item = Vec3> {
    light.lightmaps.iter().flat_map(|map| map.light.iter())
}

fn count(light: &BakedLight) -> usize {
    light.lightmaps.iter().map(|map| map.light.len()).sum()
}

fn floor_of(light: &BakedLight) -> f32 {
    (FLOOR * luminance(texels(light).sum()) / count(light).max(1) as f32).max(1e-12)
}

/// Of a sample of those that are lit, for light that the coarse bake has not seen.
fn percentiles(ratios: &[Vec3], percents: [usize; 2]) -> [Vec3; 2] {
    let mut some: Vec<_> = ratios.iter().step_by(ratios.len() / 256 + 1).filter(|it| **it != Vec3::ZERO).collect();
    some.sort_by(|a, b| luminance(**a).total_cmp(&luminance(**b)));
    percents.map(|percent| some.get(some.len() * percent / 100).map_or(Vec3::ZERO, |ratio| **ratio))
}

/// What a mix makes of the fine bake's light probes and reflection probes.
fn surroundings(fine: &Arc<BakedLight>, mix: &Mix) -> (Vec<[Vec3; 4]>, Vec<Arc<Reflections>>) {
    let layers = match mix {
        Mix::Scaled(color) => &vec![(fine.clone(), *color)],
        Mix::Layered { layers, .. } => layers,
    };
    let probe = |at: Vec3| {
        let lit = layers.iter().filter_map(|(layer, color)| Some((nearest_probe(layer.probes.as_ref()?, at)?, color)));
        lit.fold([Vec3::ZERO; 4], |sum, (probe, color)| std::array::from_fn(|band| sum[band] + probe[band] * color))
    };
    let room = |room: &ReflectionProbe| {
        let parts = layers.iter().filter_map(|(layer, color)| Some((same_room(room, layer)?, *color)));
        Arc::new(Reflections::sum(&Vec::from_iter(parts), REFLECTION_SIDE))
    };
    (fine.probes.iter().flat_map(cell_centres).map(probe).collect(), fine.reflections.iter().map(room).collect())
}

/// What another bake sees in a room.
fn same_room<'a>(room: &ReflectionProbe, light: &'a BakedLight) -> Option<&'a Reflections> {
    let near = light.reflections.iter().filter(|other| other.bounds.contains(room.position));
    let away = |other: &ReflectionProbe| other.position.distance(room.position);
    near.min_by(|a, b| away(a).total_cmp(&away(b))).map(|same| &*same.reflections)
}
