//! The sun, and a sky with soft clouds over a far line of woods.

use super::{
    noise::{Noise, ramp, rng_for},
    plan::Color,
};
use glam::{Vec2, Vec3, Vec3Swizzles};
use moodroom_assets::{Sky, SkyMap, Sun, luminance};
use serde::Deserialize;

const PANORAMA: [u32; 2] = [768, 384];

/// All but the sun are in nits.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Daylight {
    toward_sun: Vec3,
    sun_color: Color,
    sun_lux: f32,
    zenith: Vec3,
    horizon: Vec3,
    clouds: Vec3,
    /// The haze around the sun. There is no disc, whose light would be counted twice.
    aureole: Vec3,
    land: Vec3,
}

impl Daylight {
    pub fn sun(&self) -> Sun {
        let illuminance = self.sun_color.0 / luminance(self.sun_color.0) * self.sun_lux;
        Sun { illuminance, ..Sun::new(self.toward_sun, self.sun_lux) }
    }

    pub fn sky(&self) -> Sky {
        let rng = &mut rng_for("sky");
        let (vapour, woods) = (Noise::new(rng, [8, 8], 5), Noise::new(rng, [16, 16], 3));
        let toward_sun = self.toward_sun.normalize();
        let radiance = |toward: Vec3| {
            let height = toward.y.max(0.0);
            // The clouds lie on a flattened dome, so they crowd toward the horizon.
            let density = vapour.at(toward.xz() / (height + 0.25) * 0.16 + Vec2::splat(0.5));
            let cloud = self.clouds * (1.0 - 0.3 * ramp(0.4, 1.2, density));
            let clear = self.zenith.lerp(self.horizon, (1.0 - height).powi(5));
            let air = clear.lerp(cloud, ramp(0.05, 0.6, density) * ramp(0.02, 0.15, height))
                + self.aureole * toward.dot(toward_sun).max(0.0).powi(8);
            let skyline = 0.035 + 0.012 * woods.at(toward.xz());
            (self.land * (1.0 + 0.2 * woods.at(toward.xz() + 3.0 * toward.y)))
                .lerp(air, ramp(-0.008, 0.008, toward.y - skyline))
        };
        SkyMap::from_fn(PANORAMA, radiance).into()
    }
}
