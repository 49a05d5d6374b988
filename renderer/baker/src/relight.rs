//! Shows a finished bake under other lights, with no new bake of that quality.
//!
//! Light adds up, so coarse bakes of separate sources can be mixed into any light. What a change of light does is
//! smooth, so the ratio of that mix to a coarse bake of the old light is enough, and the fine bake supplies the detail.

mod spots;

use glam::{UVec3, Vec3};
use moodroom_assets::{BakedLight, CubeMap, Lightmap, ProbeGrid, ReflectionProbe, Reflections, luminance};
use rayon::prelude::*;
use spots::Spots;
use std::sync::Arc;

/// Texels along the edge of a relit reflection's cube.
const REFLECTION_SIDE: usize = 64;
/// This share of the mean light is added to both sides of a ratio, so that a place that was black can be lit.
const FLOOR: f32 = 1e-3;
/// A coarse texel speaks for at most this many times its own light. One that is buried in a wall knows nothing of the
/// sunlit face, which would glow by night.
const MOST_DETAIL: f32 = 3.0;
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
    coarse: Option<(Arc<BakedLight>, Spots)>,
    /// Without a coarse bake, there is one.
    ratios: Vec<Vec3>,
    probes: Vec<[Vec3; 4]>,
    cubes: Vec<Vec<Vec3>>,
}

impl Relighting {
    /// Starts from a bake under its own light.
    pub fn new(fine: Arc<BakedLight>) -> Self {
        let (probes, cubes) = surroundings(&fine, &Mix::Scaled(Vec3::ONE));
        Self { fine, coarse: None, ratios: vec![Vec3::ONE], probes, cubes }
    }

    /// Goes on with a newer bake under the same lights as the first, such as one with more paint.
    pub fn replace_bake(&mut self, fine: Arc<BakedLight>, mix: &Mix) {
        if !Arc::ptr_eq(&self.fine, &fine) {
            (self.probes, self.cubes) = surroundings(&fine, mix);
            self.coarse = self.coarse.take().map(|(own, _)| (own.clone(), Spots::new(&fine, &own)));
            self.fine = fine;
        }
    }

    /// Moves toward a mix, making no place brighter or dimmer by more than the factor `most`, which may be infinite.
    /// Only light that comes from black, or goes to it, may jump. Gives the light, and whether that is the mix's.
    ///
    /// The light's `lighting` is 0, so a scene must [keep it though it is
    /// stale](moodroom_assets::Scene::keep_stale_baked_light).
    pub fn step(&mut self, mix: &Mix, most: f32) -> (BakedLight, bool) {
        let wanted = self.wanted_ratios(mix);
        let mut remaining = 0;
        let mut share = |now: Vec3, wanted: Vec3| {
            let room = (1.0 - 1.0 / most) * luminance(now.max(wanted * HEAD_START));
            let way = luminance((wanted - now).abs());
            let is_far = most.is_finite() && way > room && luminance(wanted) > BLACK * luminance(now);
            remaining += usize::from(is_far);
            if is_far { room / way } else { 1.0 }
        };
        for (now, wanted) in self.ratios.iter_mut().zip(wanted) {
            *now = now.lerp(wanted, share(*now, wanted));
        }
        let (probes, cubes) = surroundings(&self.fine, mix);
        for (now, wanted) in self.probes.iter_mut().zip(probes) {
            let share = share(now[0], wanted[0]);
            now.iter_mut().zip(wanted).for_each(|(now, wanted)| *now = now.lerp(wanted, share));
        }
        for (now, wanted) in self.cubes.iter_mut().zip(cubes) {
            let share = share(now.iter().sum(), wanted.iter().sum());
            now.iter_mut().zip(wanted).for_each(|(now, wanted)| *now = now.lerp(wanted, share));
        }
        (self.light(), remaining == 0)
    }

    /// Also lays the present ratios out as the mix is.
    fn wanted_ratios(&mut self, mix: &Mix) -> Vec<Vec3> {
        let (own, layers) = match mix {
            Mix::Scaled(color) => return vec![*color; self.ratios.len()],
            Mix::Layered { own, layers } => (own, layers),
        };
        let mut wanted = vec![Vec3::ZERO; texels(own).count()];
        for (layer, color) in layers {
            wanted.iter_mut().zip(texels(layer)).for_each(|(sum, light)| *sum += light * color);
        }
        let floor = floor_of(own);
        wanted.iter_mut().zip(texels(own)).for_each(|(sum, own)| *sum /= own + floor);
        if !self.coarse.as_ref().is_some_and(|(known, _)| Arc::ptr_eq(known, own)) {
            // After an edit there is no telling which old texel is which new one.
            self.ratios = if self.coarse.is_some() { wanted.clone() } else { vec![self.ratios[0]; wanted.len()] };
            self.coarse = Some((own.clone(), Spots::new(&self.fine, own)));
        }
        wanted
    }

    fn light(&self) -> BakedLight {
        let floor = self.coarse.as_ref().map_or(0.0, |(own, _)| floor_of(own));
        let [low, typical] = percentiles(&self.ratios, [5, 50]);
        // By the light that they had: the ratio of a dark texel behind a picture says little of the wall beside it.
        let had = self.coarse.iter().flat_map(|(own, _)| texels(own));
        let weighted: Vec<_> =
            had.zip(&self.ratios).map(|(had, ratio)| ratio.extend(1.0) * (luminance(*had) + floor)).collect();
        let relit = |(page, map): (usize, &Lightmap)| {
            let relit = |(texel, light): (usize, &Vec3)| {
                let (light, read) = (light + floor, |(_, spots): &(_, Spots)| spots.read(page, texel, &weighted));
                let Some(sum) = self.coarse.as_ref().and_then(read) else { return light * typical };
                let (ratio, explained) = (sum.truncate() / sum.w, (MOST_DETAIL * sum.w / luminance(light)).min(1.0));
                light * ratio.min(low).lerp(ratio, explained)
            };
            let light = map.light.par_iter().enumerate().with_min_len(1 << 12).map(relit).collect();
            Lightmap { size: map.size, light, slope: map.slope.clone() }
        };
        let reflection = |(old, texels): (&ReflectionProbe, &Vec<Vec3>)| {
            let reflections = Arc::new(Reflections::new(CubeMap::from_texels(texels.clone())?));
            Some(ReflectionProbe { reflections, ..old.clone() })
        };
        BakedLight {
            lighting: 0,
            lightmaps: self.fine.lightmaps.iter().enumerate().map(relit).collect(),
            places: self.fine.places.clone(),
            probes: self.fine.probes.as_ref().map(|grid| ProbeGrid { probes: self.probes.clone(), ..*grid }),
            reflections: self.fine.reflections.iter().zip(&self.cubes).filter_map(reflection).collect(),
        }
    }
}

fn texels(light: &BakedLight) -> impl Iterator<Item = &Vec3> {
    light.lightmaps.iter().flat_map(|map| &map.light)
}

fn floor_of(light: &BakedLight) -> f32 {
    (FLOOR * luminance(texels(light).sum()) / texels(light).count().max(1) as f32).max(1e-12)
}

/// Of a sample of those that are lit, for light that the coarse bake has not seen.
fn percentiles(ratios: &[Vec3], percents: [usize; 2]) -> [Vec3; 2] {
    let mut some: Vec<_> = ratios.iter().step_by(ratios.len() / 256 + 1).filter(|it| **it != Vec3::ZERO).collect();
    some.sort_by(|a, b| luminance(**a).total_cmp(&luminance(**b)));
    percents.map(|percent| some.get(some.len() * percent / 100).map_or(Vec3::ZERO, |ratio| **ratio))
}

/// What a mix makes of the fine bake's light probes and reflection probes.
fn surroundings(fine: &Arc<BakedLight>, mix: &Mix) -> (Vec<[Vec3; 4]>, Vec<Vec<Vec3>>) {
    let layers = match mix {
        Mix::Scaled(color) => &vec![(fine.clone(), *color)],
        Mix::Layered { layers, .. } => layers,
    };
    let probe = |at: Vec3| {
        let lit = layers.iter().filter_map(|(layer, color)| Some((nearest_probe(layer.probes.as_ref()?, at)?, color)));
        lit.fold([Vec3::ZERO; 4], |sum, (probe, color)| std::array::from_fn(|band| sum[band] + probe[band] * color))
    };
    let cube = |room: &ReflectionProbe| {
        let mut sum = vec![Vec3::ZERO; 6 * REFLECTION_SIDE * REFLECTION_SIDE];
        for (layer, color) in layers {
            let near = layer.reflections.iter().filter(|other| other.bounds.contains(room.position));
            let away = |other: &ReflectionProbe| other.position.distance(room.position);
            let Some(same) = near.min_by(|a, b| away(a).total_cmp(&away(b))) else { continue };
            let (cube, side) = (same.reflections.surroundings(), same.reflections.surroundings().side());
            let scaled = |index: usize| index * side / REFLECTION_SIDE;
            for (index, sum) in sum.iter_mut().enumerate() {
                *sum += cube.texels()[scaled(index / REFLECTION_SIDE) * side + scaled(index % REFLECTION_SIDE)] * color;
            }
        }
        sum
    };
    (fine.probes.iter().flat_map(cell_centres).map(probe).collect(), fine.reflections.iter().map(cube).collect())
}

fn cell_centres(grid: &ProbeGrid) -> impl Iterator<Item = Vec3> {
    let size = UVec3::from(grid.size);
    let cell = move |index: u32| UVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y));
    (0..size.element_product())
        .map(move |i| grid.bounds.min + (cell(i).as_vec3() + 0.5) / size.as_vec3() * grid.bounds.size())
}

fn nearest_probe(grid: &ProbeGrid, at: Vec3) -> Option<&[Vec3; 4]> {
    let size = UVec3::from(grid.size);
    let cell =
        ((at - grid.bounds.min) / grid.bounds.size() * size.as_vec3()).as_uvec3().min(size.saturating_sub(UVec3::ONE));
    grid.probes.get((cell.x + size.x * (cell.y + size.y * cell.z)) as usize)
}
