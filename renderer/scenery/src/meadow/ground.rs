//! Where grass grows by rule, and how high the ground is there.

use crate::{
    GardenError,
    chart::{Chart, bounds_of, solids_beside, wearing},
};
use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use moodroom_assets::{Aabb, Image, MaterialId, Scene};

/// Metres: a texel's side, and the widest meadow.
const STEP: f32 = super::SNAP;
const WIDEST: f32 = 256.0;
/// Nothing grows where another thing lies between these many metres above the turf: a path, a floor or a pond.
const SMOTHERING: std::ops::Range<f32> = -0.002..1.5;

/// The metres over which mown grass gives way to wild.
const VERGE: f32 = 1.2;

/// From 0 on the mower's way, whose points hold x, z and the metres that it cuts to either side, to 1.
fn wildness(at: Vec2, mown: &[Vec3]) -> f32 {
    let beside = |(&from, &to): (&Vec3, &Vec3)| {
        let way = (to - from).xy();
        let nearest = from.lerp(to, ((at - from.xy()).dot(way) / way.length_squared().max(1e-9)).clamp(0.0, 1.0));
        nearest.xy().distance(at) - nearest.z
    };
    let stretches = mown.iter().zip(mown.iter().skip(1).chain(mown.last()));
    (stretches.map(beside).fold(VERGE, f32::min) / VERGE).max(0.0)
}

pub struct Ground {
    pub chart: Chart,
    /// The lowest and the highest that it may be.
    pub levels: Vec2,
    /// For each texel; −∞ where nothing grows.
    heights: Vec<f32>,
}

impl Ground {
    /// The top of a material's shapes, if there are any.
    pub fn of(scene: &Scene, turf: MaterialId) -> Result<Option<Self>, GardenError> {
        let bounds = bounds_of(wearing(scene, turf));
        let Some(material) = scene.material(turf).filter(|_| !bounds.is_empty()) else { return Ok(None) };
        if bounds.size().xz().max_element() > WIDEST {
            return Err(GardenError::TooWide(material.name.clone(), WIDEST));
        }
        let chart = Chart::over(&bounds, STEP);
        let turves = chart.tops(wearing(scene, turf), |_, _| true);
        let over = chart.tops(solids_beside(scene, turf), |texel, at| SMOTHERING.contains(&(at - turves[texel])));
        let open = |(turf, over): (f32, f32)| if over.is_finite() { f32::NEG_INFINITY } else { turf };
        let heights = turves.into_iter().zip(over).map(open).collect();
        Ok(Some(Self { chart, levels: Vec2::new(bounds.min.y, bounds.max.y), heights }))
    }

    fn height(&self, texel: UVec2) -> Option<f32> {
        texel.cmplt(self.chart.size).all().then(|| self.heights[self.chart.index(texel)]).filter(|it| it.is_finite())
    }

    /// In square metres.
    pub fn area(&self) -> f64 {
        self.heights.iter().filter(|height| height.is_finite()).count() as f64 * f64::from(STEP * STEP)
    }

    /// Red and green are the high and low byte of the height among its `levels`. Blue is how tall grass grows, which
    /// is less toward its edges. Alpha is how wild it is, away from where it is `mown`.
    pub fn image(&self, mown: &[Vec3]) -> Image {
        const AROUND: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        self.chart.image(|texel| {
            let Some(height) = self.height(texel) else { return [0, 0, 0, u8::MAX] };
            let share = (height - self.levels.x) / (self.levels.y - self.levels.x).max(f32::MIN_POSITIVE);
            let [high, low] = ((share * f32::from(u16::MAX)).round() as u16).to_be_bytes();
            let steps = AROUND.into_iter().flat_map(|step| [step, 2 * step]);
            let bare = steps.filter(|&step| self.height(texel.wrapping_add_signed(step)).is_none()).count();
            [high, low, u8::MAX - 22 * bare as u8, (wildness(self.chart.centre(texel), mown) * 255.0) as u8]
        })
    }

    /// The squares of a grid in which something grows, each with the box around that part of the ground.
    pub fn cells(&self, side: f32) -> Vec<(IVec2, Aabb)> {
        let (first, texels) =
            ((self.chart.corner / STEP).round().as_ivec2(), IVec2::splat((side / STEP).round() as i32));
        let size = self.chart.size.as_ivec2();
        let [start, last] = [first, first + size - 1].map(|texel| texel.div_euclid(texels));
        let growing = |cell: IVec2| {
            let [from, to] = [cell, cell + 1].map(|at| (at * texels - first).clamp(IVec2::ZERO, size).as_uvec2());
            let texels = (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| UVec2::new(x, y)));
            let roots = texels.filter_map(|texel| Some(self.chart.centre(texel).extend(self.height(texel)?).xzy()));
            Some((cell, Aabb::around(roots).grown(STEP / 2.0))).filter(|(_, roots)| !roots.is_empty())
        };
        (start.y..=last.y).flat_map(|z| (start.x..=last.x).map(move |x| IVec2::new(x, z))).filter_map(growing).collect()
    }
}
