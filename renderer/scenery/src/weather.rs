//! The hour and the weather, and where they put the sun and the moon.

use glam::{FloatExt, Vec2, Vec3};
use std::f32::consts::TAU;

/// In degrees north. The day is an equinox.
const LATITUDE: f32 = 41.1;
/// The moon follows the sun's path this many hours behind, so it is waxing, and lights the first half of the night.
const MOON_LAG: f32 = 7.5;
/// Metres a second at `wind` 1, and the way that it blows along x and z.
const GALE: f32 = 12.0;
const DOWNWIND: Vec2 = Vec2::new(0.28, -0.96);

/// An hour and its weather. East is +x and south is +z. All but the hour go from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Weather {
    /// From 0 to 24. The sun rises at 6 and sets at 18.
    pub hour: f32,
    /// From a clear sky to an overcast one.
    pub cloud: f32,
    /// From calm to a gale.
    pub wind: f32,
    /// From clear air to some 25 metres of sight.
    pub fog: f32,
    /// From none to a downpour.
    pub rain: f32,
    /// From none to a heavy fall.
    pub snow: f32,
    /// How bright [`Lamps`](crate::Lamps) are.
    pub lamps: f32,
}

impl Default for Weather {
    /// A fair afternoon.
    fn default() -> Self {
        Self { hour: 15.42, cloud: 0.35, wind: 0.25, fog: 0.0, rain: 0.0, snow: 0.0, lamps: 0.0 }
    }
}

impl Weather {
    /// The same weather at another hour. Lamps that are out are lit if the sun is low then.
    pub fn at_hour(self, hour: f32) -> Self {
        /// The sine of its elevation.
        const LOW_SUN: f32 = 0.1;
        let then = Self { hour, ..self };
        if then.toward_sun().y < LOW_SUN && then.lamps == 0.0 { Self { lamps: 1.0, ..then } } else { then }
    }

    /// The unit direction toward the sun.
    pub fn toward_sun(&self) -> Vec3 {
        on_the_equator(self.hour)
    }

    /// The unit direction toward the moon.
    pub fn toward_moon(&self) -> Vec3 {
        on_the_equator(self.hour - MOON_LAG)
    }

    /// Metres a second along x and z.
    pub fn wind_velocity(&self) -> Vec2 {
        DOWNWIND * GALE * self.wind
    }

    /// The same with every value in its range. One that is no number is the default's.
    pub fn clamped(self) -> Self {
        let usual = Self::default();
        let hour = if self.hour.is_finite() { self.hour.rem_euclid(24.0) } else { usual.hour };
        self.merged(usual, hour, |own, usual| if own.is_nan() { usual } else { own.clamp(0.0, 1.0) })
    }

    /// A `share` of the way to another, with the hour going the shorter way round the clock.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        if share >= 1.0 {
            return other;
        }
        let hours = (other.hour - self.hour + 12.0).rem_euclid(24.0) - 12.0;
        self.merged(other, (self.hour + hours * share).rem_euclid(24.0), |from, to| from.lerp(to, share))
    }

    fn merged(self, other: Self, hour: f32, merge: impl Fn(f32, f32) -> f32) -> Self {
        Self {
            hour,
            cloud: merge(self.cloud, other.cloud),
            wind: merge(self.wind, other.wind),
            fog: merge(self.fog, other.fog),
            rain: merge(self.rain, other.rain),
            snow: merge(self.snow, other.snow),
            lamps: merge(self.lamps, other.lamps),
        }
    }
}

/// A body on the sky's equator that is highest at 12.
fn on_the_equator(hour: f32) -> Vec3 {
    let ((west, high), (south, up)) = (((hour - 12.0) / 24.0 * TAU).sin_cos(), LATITUDE.to_radians().sin_cos());
    Vec3::new(-west, up * high, south * high)
}
