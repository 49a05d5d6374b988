//! Surroundings blurred for every roughness: the "split sum" of Karis, *Real Shading in Unreal Engine 4* (2013).

use crate::{Aabb, SkyMap};
use glam::{Vec2, Vec3, Vec3A, Vec4};
use rayon::prelude::*;
use std::sync::Arc;

/// Radiance in every direction, on six square faces in the GPU's order: +x, −x, +y, −y, +z, −z.
#[derive(Clone, Debug, PartialEq)]
pub struct CubeMap {
    side: usize,
    texels: Vec<Vec3>,
}

impl CubeMap {
    /// A cube that shows `radiance(direction)` at each texel's centre. `side` is rounded up to a power of two,
    /// from 16 to 256.
    pub fn from_fn(side: usize, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let side = side.clamp(Reflections::ROUGHEST_SIDE, Reflections::SHARPEST_SIDE).next_power_of_two();
        let texels = (0..6 * side * side).into_par_iter().map(|i| radiance(texel_point(side, i).normalize())).collect();
        Self { side, texels }
    }

    /// A cube from its texels, face by face and row by row, if they fill one with a side that `from_fn` allows.
    pub fn from_texels(texels: Vec<Vec3>) -> Option<Self> {
        let side = (texels.len() / 6).isqrt();
        let allowed =
            side.is_power_of_two() && (Reflections::ROUGHEST_SIDE..=Reflections::SHARPEST_SIDE).contains(&side);
        (allowed && texels.len() == 6 * side * side).then_some(Self { side, texels })
    }

    /// The point on the cube of side 2 that a face shows at `at`, which runs from −1 to 1, rightward and down.
    pub fn point(face: usize, at: Vec2) -> Vec3 {
        let (u, v) = at.into();
        [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]][face].into()
    }

    /// Texels along each edge.
    pub fn side(&self) -> usize {
        self.side
    }

    /// Radiance, face by face and row by row.
    pub fn texels(&self) -> &[Vec3] {
        &self.texels
    }
}

fn texel_point(side: usize, index: usize) -> Vec3 {
    let at = Vec2::new((index % side) as f32, (index / side % side) as f32);
    CubeMap::point(index / (side * side), (at + 0.5) * 2.0 / side as f32 - 1.0)
}

/// The four texels, on a cube of twice the side, that make up one.
fn quarters(side: usize, index: usize) -> [usize; 4] {
    let first = index / side * 4 * side + index % side * 2;
    [first, first + 1, first + 2 * side, first + 2 * side + 1]
}

/// Cubes that halve in size as they get rougher. The last is also what a white matte surface returns.
#[derive(Debug, PartialEq)]
pub struct Reflections {
    levels: Vec<CubeMap>,
    /// Kept if it is so small that even the first level is blurred.
    surroundings: Option<CubeMap>,
}

impl Reflections {
    /// The side of the cube for a mirror.
    const SHARPEST_SIDE: usize = 256;
    /// The side of the cube for roughness 1.
    pub const ROUGHEST_SIDE: usize = 16;

    /// Blurs `surroundings` for each roughness.
    pub fn new(surroundings: CubeMap) -> Self {
        let pyramid = Pyramid::new(&surroundings);
        let halvings = (surroundings.side / Self::ROUGHEST_SIDE).ilog2();
        let blurred = |side: usize| CubeMap::from_fn(side, |axis| pyramid.blur(axis.into(), side));
        let mut levels: Vec<_> = (1..=halvings).map(|halving| blurred(surroundings.side >> halving)).collect();
        // From half the sharpest side up, a texel is about as wide as its level's lobe.
        if surroundings.side >= Self::SHARPEST_SIDE / 2 {
            levels.insert(0, surroundings);
            return Self { levels, surroundings: None };
        }
        levels.insert(0, blurred(surroundings.side));
        Self { levels, surroundings: Some(surroundings) }
    }

    /// The sum of several, each times a colour. Blurring is linear, so none is needed. The sum is as sharp as the least
    /// sharp of them, and its sharpest cube has at most `side` texels along an edge.
    pub fn sum(parts: &[(&Self, Vec3)], side: usize) -> Self {
        let most = (side / Self::ROUGHEST_SIDE).max(1).ilog2() as usize + 1;
        let level = |halvings: usize| {
            let side = Self::ROUGHEST_SIDE << halvings;
            let mut texels = vec![Vec3::ZERO; 6 * side * side];
            for (part, color) in parts {
                let cube = &part.levels[part.levels.len() - 1 - halvings];
                texels.iter_mut().zip(&cube.texels).for_each(|(sum, texel)| *sum += texel * color);
            }
            CubeMap { side, texels }
        };
        let count = parts.iter().map(|(part, _)| part.levels.len()).fold(most, usize::min);
        Self { levels: (0..count).rev().map(level).collect(), surroundings: None }
    }

    /// What they were made from.
    pub fn surroundings(&self) -> &CubeMap {
        self.surroundings.as_ref().unwrap_or(&self.levels[0])
    }

    pub(crate) fn of_sky(sky: &SkyMap) -> Self {
        let width = sky.size()[0] as usize;
        let side = (width / 2).clamp(2 * Self::ROUGHEST_SIDE, Self::SHARPEST_SIDE).next_power_of_two();
        // About two samples across each texel of the panorama, so that a small sun is never missed.
        let samples = (width / side).div_ceil(2).max(1);
        let mean = |index: usize, samples: usize| {
            let (face, row, column) = (index / (side * side), index / side % side, index % side);
            let sample = |i: usize| {
                let at = Vec2::new((column * samples + i % samples) as f32, (row * samples + i / samples) as f32);
                sky.radiance(CubeMap::point(face, (at + 0.5) * 2.0 / (side * samples) as f32 - 1.0).normalize())
            };
            (0..samples * samples).map(sample).sum::<Vec3>() / (samples * samples) as f32
        };
        let estimates: Vec<_> = (0..6 * side * side).into_par_iter().map(|index| mean(index, samples)).collect();
        // Four times as many beside anything far above the mean, or beside another face, so that it keeps its energy.
        let bright = 16.0 * sky.texels().iter().sum::<Vec3>().max_element() / sky.texels().len() as f32;
        let is_bright =
            |around: usize| estimates[around - 1..=around + 1].iter().any(|near| near.max_element() > bright);
        let texel = |index: usize| {
            let at_edge = [index % side, index / side % side].iter().any(|&at| at == 0 || at == side - 1);
            let needs_care = at_edge || [index - side, index, index + side].into_iter().any(is_bright);
            if needs_care { mean(index, 4 * samples) } else { estimates[index] }
        };
        Self::new(CubeMap { side, texels: (0..6 * side * side).into_par_iter().map(texel).collect() })
    }

    /// From the sharpest to the roughest. Roughness r is `4·(1 − √r)` doublings above [`Self::ROUGHEST_SIDE`].
    pub fn levels(&self) -> &[CubeMap] {
        &self.levels
    }
}

/// What shiny things reflect inside a box, such as a room.
#[derive(Clone, Debug, PartialEq)]
pub struct ReflectionProbe {
    /// Where the surroundings were seen from.
    pub position: Vec3,
    /// Where the probe applies, and where its reflections appear to lie.
    pub bounds: Aabb,
    /// The surroundings, in nits.
    pub reflections: Arc<Reflections>,
}

/// A cube's light gathered into ever larger patches. A blur sums small patches near its axis and large ones far
/// from it, so it has no noise and misses no sun.
struct Pyramid {
    /// By the log of the side.
    levels: Vec<Vec<Patch>>,
    /// A patch with more light than this may hold a sun.
    sunny: f32,
}

#[derive(Clone, Copy)]
struct Patch {
    /// Radiance times solid angle, then the solid angle.
    light: Vec4,
    /// The mean direction by solid angle.
    centre: Vec3A,
    /// The mean direction by light.
    brightest: Vec3A,
}

impl Pyramid {
    const COARSEST: usize = 2;

    fn new(cube: &CubeMap) -> Self {
        let texel = |(index, radiance): (usize, &Vec3)| {
            let point = Vec3A::from(texel_point(cube.side, index));
            let centre = point.normalize();
            Patch { light: radiance.extend(1.0) / point.length().powi(3), centre, brightest: centre }
        };
        let mut levels = vec![cube.texels.par_iter().enumerate().map(texel).collect::<Vec<_>>()];
        for side in (0..cube.side.ilog2()).rev().map(|level| 1 << level) {
            let merge = |index: usize| {
                let parts = quarters(side, index).map(|quarter| levels[0][quarter]);
                let centre = parts.iter().map(|part| part.centre * part.light.w).sum::<Vec3A>().normalize();
                let brightest: Vec3A =
                    parts.iter().map(|part| part.brightest * part.light.truncate().element_sum()).sum();
                Patch {
                    light: parts.iter().map(|part| part.light).sum(),
                    centre,
                    brightest: brightest.normalize_or(centre),
                }
            };
            levels.insert(0, (0..6 * side * side).map(merge).collect());
        }
        let all_light: f32 = levels[0].iter().map(|face| face.light.truncate().element_sum()).sum();
        Self { levels, sunny: all_light / 32.0 }
    }

    /// The GGX-weighted mean around `axis`, for the roughness that cubes of this `side` hold.
    fn blur(&self, axis: Vec3A, side: usize) -> Vec3 {
        let roughness = ((Reflections::SHARPEST_SIDE / side).ilog2() as f32 / 4.0).powi(2);
        let lobe =
            Lobe { axis, alpha: roughness * roughness, finest: (side.ilog2() as usize + 1).min(self.levels.len() - 1) };
        // The roughest cube lights every matte surface, and is small enough to afford finer patches.
        let coarsest = Self::COARSEST + usize::from(side == Reflections::ROUGHEST_SIDE);
        let sum: Vec4 = (0..6 << (2 * coarsest)).map(|index| self.gather(&lobe, coarsest, index)).sum();
        sum.truncate() / sum.w
    }

    fn gather(&self, lobe: &Lobe, level: usize, index: usize) -> Vec4 {
        let patch = &self.levels[level][index];
        let width = 2.0 / (1 << level) as f32; // Radians, at most.
        let near = lobe.axis.distance_squared(patch.centre) < (1.25 * width).powi(2);
        // A sun that is half below the horizon still shines.
        let sets = patch.light.truncate().element_sum() > self.sunny && lobe.axis.dot(patch.centre).abs() < width;
        if (level < lobe.finest && near && width > lobe.alpha) || (sets && level + 1 < self.levels.len()) {
            return quarters(1 << level, index).into_iter().map(|quarter| self.gather(lobe, level + 1, quarter)).sum();
        }
        patch.light * Vec3::splat(lobe.weight(patch.brightest)).extend(lobe.weight(patch.centre))
    }
}

struct Lobe {
    axis: Vec3A,
    alpha: f32,
    finest: usize,
}

impl Lobe {
    /// GGX's distribution times the cosine, up to a constant, for a viewer on the axis.
    fn weight(&self, toward: Vec3A) -> f32 {
        let sin_squared_half = self.axis.distance_squared(toward) / 4.0;
        let spread = sin_squared_half + (1.0 - sin_squared_half) * self.alpha * self.alpha;
        self.axis.dot(toward).max(0.0) / (spread * spread)
    }
}
