//! Light in a clear atmosphere: Rayleigh and Mie scattering, and ozone, after Hillaire, *A Scalable and Production Ready
//! Sky and Atmosphere Rendering Technique* (2020). Lengths are in kilometres. Coefficients are means over the bands of
//! red, green and blue: those of three single wavelengths turn twilight purple.

use glam::{Vec2, Vec3, Vec3Swizzles};
use std::{f32::consts::PI, sync::LazyLock};

const EARTH: f32 = 6360.0;
const TOP: f32 = 80.0;
/// Per kilometre at the ground, and the height over which each thins by e.
const RAYLEIGH: (Vec3, f32) = (Vec3::new(6.6e-3, 12.3e-3, 29.4e-3), 8.0);
/// Six times the paper's, which is cleaner air than any lowland has.
const HAZE: (f32, f32) = (0.024, 1.2);
const HAZE_ANISOTROPY: f32 = 0.76;
/// At the layer's middle, the height of that, and half its thickness.
const OZONE: (Vec3, f32, f32) = (Vec3::new(2.3e-3, 1.55e-3, 0.05e-3), 25.0, 15.0);
pub const GROUND_ALBEDO: Vec3 = Vec3::new(0.15, 0.16, 0.12);
/// All later orders of scattering, over the second.
const LATER_ORDERS: f32 = 1.5;
const STEPS: usize = 24;
/// Below this sine of its elevation, the sun lights no air that can be seen.
const LOWEST_SUN: f32 = -0.3;

/// Values on a grid over the unit square, read bilinearly.
struct Table<const N: usize> {
    size: [usize; 2],
    values: Vec<[Vec3; N]>,
}

impl<const N: usize> Table<N> {
    fn new(size @ [width, height]: [usize; 2], value: impl Fn(f32, f32) -> [Vec3; N]) -> Self {
        let unit = |index: usize, count: usize| index as f32 / (count - 1) as f32;
        let values = (0..width * height).map(|i| value(unit(i % width, width), unit(i / width, height))).collect();
        Self { size, values }
    }

    fn at(&self, u: f32, v: f32) -> [Vec3; N] {
        let last = Vec2::new(self.size[0] as f32, self.size[1] as f32) - 1.0;
        let at = (Vec2::new(u, v) * last).clamp(Vec2::ZERO, last - 1e-3);
        let (first, share) = (at.y as usize * self.size[0] + at.x as usize, at.fract());
        std::array::from_fn(|part| {
            let row = |first: usize| self.values[first][part].lerp(self.values[first + 1][part], share.x);
            row(first).lerp(row(first + self.size[0]), share.y)
        })
    }
}

/// Rayleigh's and the haze's scattering at a height, and all extinction there.
fn air_at(height: f32) -> (Vec3, f32, Vec3) {
    let (rayleigh, haze) = (RAYLEIGH.0 * (-height / RAYLEIGH.1).exp(), HAZE.0 * (-height / HAZE.1).exp());
    (rayleigh, haze, rayleigh + haze + OZONE.0 * (1.0 - (height - OZONE.1).abs() / OZONE.2).max(0.0))
}

/// The middles and the lengths of steps out to space from a height, along a direction with this vertical part.
fn march(height: f32, rise: f32) -> impl Iterator<Item = (f32, f32)> {
    let from_centre = EARTH + height;
    let way =
        ((from_centre * rise).powi(2) + (TOP - height) * (2.0 * EARTH + TOP + height)).sqrt() - from_centre * rise;
    // Short at first, where the air is thick.
    let end = move |step: usize| way * (step as f32 / STEPS as f32).powi(2);
    (0..STEPS).map(move |step| ((end(step) + end(step + 1)) / 2.0, end(step + 1) - end(step)))
}

fn height_after(height: f32, rise: f32, way: f32) -> f32 {
    Vec2::new(EARTH + height + way * rise, way * (1.0 - rise * rise).max(0.0).sqrt()).length() - EARTH
}

/// The share of light from space that reaches a height, from a direction with this vertical part.
pub fn transmittance(height: f32, rise: f32) -> Vec3 {
    // Finest at the horizon and at the ground.
    static TABLE: LazyLock<Table<1>> = LazyLock::new(|| {
        Table::new([129, 32], |u, v| {
            let (rise, height) = ((2.0 * u - 1.0) * (2.0 * u - 1.0).abs(), v * v * TOP);
            // Under the ground the air goes on thickening, which gives the Earth's shadow a soft edge.
            let depth = |(way, length)| air_at(height_after(height, rise, way).max(-20.0)).2 * length;
            [(-march(height, rise).map(depth).sum::<Vec3>()).exp()]
        })
    });
    TABLE.at(0.5 + 0.5 * rise.abs().sqrt().copysign(rise), (height.max(0.0) / TOP).sqrt())[0]
}

/// The clear sky, as seen from the ground, under one source of unit illuminance.
pub struct ClearSky {
    toward_source: Vec3,
    /// By the angle around from the source and the root of the rise: what Rayleigh and haze scatter once, before their
    /// phase functions, and the air's opacity.
    table: Option<Table<3>>,
    /// The mean radiance that lights the air once it has been scattered.
    ambient: Vec3,
}

impl ClearSky {
    pub fn new(toward_source: Vec3) -> Self {
        let look = |around: f32, root: f32| {
            let rise = root * root;
            let across = (1.0 - rise * rise).sqrt() * (around * PI).cos() * toward_source.xz().length();
            let cosine = across + rise * toward_source.y;
            let (mut rayleigh, mut haze, mut seen) = (Vec3::ZERO, Vec3::ZERO, Vec3::ONE);
            for (way, length) in march(0.0, rise) {
                let height = height_after(0.0, rise, way);
                let (by_rayleigh, by_haze, extinction) = air_at(height);
                let lit = transmittance(height, (EARTH * toward_source.y + way * cosine) / (EARTH + height));
                let passed = (-extinction * length).exp();
                let light = lit * seen * (1.0 - passed) / extinction;
                (rayleigh, haze, seen) = (rayleigh + light * by_rayleigh, haze + light * by_haze, seen * passed);
            }
            [rayleigh, haze, 1.0 - seen]
        };
        let table = (toward_source.y > LOWEST_SUN).then(|| Table::new([12, 32], look));
        let mut sky = Self { toward_source, table, ambient: Vec3::ZERO };
        let above = irradiance(|toward| sky.radiance(toward));
        let direct = transmittance(0.0, toward_source.y) * toward_source.y.max(0.0);
        sky.ambient = LATER_ORDERS * (above + GROUND_ALBEDO * (above + direct)) / (2.0 * PI);
        sky
    }

    /// Toward a unit direction. Below the horizon it is the horizon's.
    pub fn radiance(&self, toward: Vec3) -> Vec3 {
        let Some(table) = &self.table else { return Vec3::ZERO };
        let level = |direction: Vec3| direction.xz().normalize_or(Vec2::X);
        let around = level(toward).dot(level(self.toward_source)).clamp(-1.0, 1.0).acos() / PI;
        let [rayleigh, haze, opacity] = table.at(around, toward.y.max(0.0).sqrt());
        let cosine = toward.dot(self.toward_source);
        rayleigh * rayleigh_phase(cosine) + haze * haze_phase(cosine) + self.ambient * opacity
    }
}

fn rayleigh_phase(cosine: f32) -> f32 {
    3.0 / (16.0 * PI) * (1.0 + cosine * cosine)
}

/// Henyey and Greenstein's.
fn haze_phase(cosine: f32) -> f32 {
    let g = HAZE_ANISOTROPY;
    let spread = 1.0 + g * g - 2.0 * g * cosine;
    (1.0 - g * g) / (4.0 * PI * spread * spread.sqrt())
}

/// What a sky gives level ground.
pub fn irradiance(radiance: impl Fn(Vec3) -> Vec3) -> Vec3 {
    const SAMPLES: usize = 256;
    const GOLDEN_ANGLE: f32 = 2.399_963;
    // Evenly over the disc under the dome, which is by the cosine over the dome.
    let sample = |index: usize| {
        let area = (index as f32 + 0.5) / SAMPLES as f32;
        let level = Vec2::from_angle(index as f32 * GOLDEN_ANGLE) * area.sqrt();
        radiance(Vec3::new(level.x, (1.0 - area).sqrt(), level.y))
    };
    (0..SAMPLES).map(sample).sum::<Vec3>() * PI / SAMPLES as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn depth_overhead() -> Vec3 {
        RAYLEIGH.0 * RAYLEIGH.1 + HAZE.0 * HAZE.1 + OZONE.0 * OZONE.2
    }

    #[test]
    fn a_high_sun_is_dimmed_by_beers_law_and_one_below_the_horizon_is_hidden() {
        for rise in [1.0, 0.7, 0.4] {
            let truth = (-depth_overhead() / rise).exp();
            assert!(transmittance(0.0, rise).abs_diff_eq(truth, 0.01), "{} for {truth}", transmittance(0.0, rise));
        }
        assert!(transmittance(0.0, -0.1).max_element() < 1e-6);
    }

    #[test]
    fn under_a_sun_overhead_the_zenith_scatters_once_what_the_closed_form_says() {
        // Light comes down and goes on down, so it passes all the air wherever it is scattered.
        let scattered = RAYLEIGH.0 * RAYLEIGH.1 * rayleigh_phase(1.0) + HAZE.0 * HAZE.1 * haze_phase(1.0);
        let once = ClearSky { ambient: Vec3::ZERO, ..ClearSky::new(Vec3::Y) }.radiance(Vec3::Y);
        let ratio = once / (scattered * (-depth_overhead()).exp());
        assert!(ratio.abs_diff_eq(Vec3::ONE, 0.03), "{ratio}");
    }

    #[test]
    fn the_ground_gets_most_of_the_light_that_enters_the_air_and_never_more() {
        for rise in [1.0f32, 0.6, 0.3] {
            let sky = ClearSky::new(Vec3::new((1.0 - rise * rise).sqrt(), rise, 0.0));
            let share = transmittance(0.0, rise) + irradiance(|toward| sky.radiance(toward)) / rise;
            assert!(share.min_element() > 0.55 && share.max_element() < 1.0, "{share} at {rise}");
        }
    }
}
