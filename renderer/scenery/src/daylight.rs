//! The light of one weather.

use crate::{
    Weather,
    scattering::{ClearSky, GROUND_ALBEDO, irradiance, transmittance},
};
use glam::{FloatExt, Vec2, Vec3};
use moodroom_assets::{Lighting, Scene, Sky, SkyMap, Sun, luminance};
use moodroom_renderer::{Fog, OpenAir, Settings};
use std::f32::consts::{PI, TAU};

const PANORAMA: [u32; 2] = [256, 128];
/// Lux, at the default hour.
const AFTERNOON_SUN: Vec3 = Vec3::new(32_450.0, 29_630.0, 26_180.0);
/// Lux above the air. It is a hundred times the real moon, so that lamps and the night can share a picture, and blue
/// as moonlight looks to the eye.
const MOONLIGHT: Vec3 = Vec3::new(17.0, 24.0, 40.0);
/// Nits at the zenith of a moonless night.
const AIRGLOW: Vec3 = Vec3::new(0.4, 0.55, 1.0);
/// Twilight is raised by this power of how much dimmer it is than the afternoon, and by at most this factor.
const TWILIGHT_LIFT: (f32, f32) = (0.15, 4.0);
/// The clear sky is raised by this against a high sun, as a photographer lifts the shadows.
const FILL: f32 = 1.8;
/// The share of a clear day's light that an overcast sky lets through, and its colour.
const OVERCAST: Vec3 = Vec3::new(0.42, 0.46, 0.53);
/// Kilometres.
const CLOUD_HEIGHT: f32 = 4.0;
/// Extinction per metre in clear air, and what full fog, rain and snow add.
const CLEAR_AIR: f32 = 0.0012;
const MURK: Vec3 = Vec3::new(0.11, 0.006, 0.008);
const FOG_FALLOFF: f32 = 0.03;
/// The nits of a white surface in a room by day, below which the picture darkens.
const DUSK: f32 = 330.0;
/// The share of the sun's illuminance that a typical surface catches, whatever the sun's height.
const SUN_CAUGHT: f32 = 0.5;

/// All that one [`Weather`] does to a picture, but for its [`Lamps`](crate::Lamps) and its
/// [`Precipitation`](crate::Precipitation).
#[derive(Clone, Debug, PartialEq)]
pub struct Daylight {
    /// What it is the light of.
    pub weather: Weather,
    /// The sun, or by night the moon.
    pub sun: Sun,
    /// Without the discs of either, whose light would be counted twice.
    pub sky: Sky,
    /// Haze, even on a clear day.
    pub fog: Fog,
    /// What is seen in the sky and on the ground.
    pub open_air: OpenAir,
    /// Lux on a typical surface out of doors.
    pub level: Vec3,
}

impl Daylight {
    /// Takes a few milliseconds. The sky's reflections, which take more, are worked out when they are first drawn.
    pub fn new(weather: Weather) -> Self {
        let weather @ Weather { cloud, fog, rain, snow, .. } = weather.clamped();
        let (clear, overcast) = (ClearLight::new(&weather), ramp(0.5, 1.0, cloud));
        let on_ground = clear.from_sky + clear.sun * clear.toward.y.max(0.0);
        let grey = on_ground.lerp(Vec3::splat(luminance(on_ground)), 0.6) * OVERCAST * (1.0 - 0.55 * rain) / PI;
        let ambient = clear.from_sky / PI;
        let cloud_light = (ambient + 0.2 * clear.on_clouds).lerp(1.15 * grey, overcast);
        let cloud_shade = (0.8 * ambient + 0.04 * clear.on_clouds).lerp(0.7 * grey, overcast);
        // The CIE's overcast sky is three times as bright overhead as at the horizon; haze evens that out.
        let cloudy = |toward: Vec3| {
            let veiled = clear.radiance(toward).lerp(cloud_light, 0.5 * cloud.powi(3));
            veiled.lerp(grey * (0.7 + 0.45 * toward.y.max(0.0)), overcast)
        };

        let murk = MURK.dot(Vec3::new(fog * fog, rain, snow));
        let through_murk = |rise: f32| (-murk / (FOG_FALLOFF * rise.max(1e-3))).exp();
        let above_murk = clear.sun * (1.0 - overcast).powi(2);
        let sun = above_murk * through_murk(2.0 * clear.toward.y.max(0.35));
        let bearings = (0..16).map(|step| Vec2::from_angle(step as f32 / 16.0 * TAU));
        let horizon = bearings.map(|to| cloudy(Vec3::new(to.x, 0.03, to.y).normalize())).sum::<Vec3>() / 16.0;
        let mist = horizon.lerp((irradiance(cloudy) + 0.25 * above_murk) / PI, fog);
        let above = |toward: Vec3| mist.lerp(cloudy(toward), if murk > 0.0 { through_murk(toward.y) } else { 1.0 });

        let from_sky = irradiance(above);
        let ground = GROUND_ALBEDO.lerp(Vec3::splat(0.7), snow) * (from_sky + sun * clear.toward.y.max(0.0)) / PI;
        let far_land = |toward: Vec3| (toward.y.min(0.0) * 20.0).exp();
        let sky = SkyMap::from_fn(PANORAMA, |toward| ground.lerp(above(toward), far_land(toward)));
        let level = from_sky + SUN_CAUGHT * sun;
        let open_air = OpenAir {
            toward_sun: weather.toward_sun(),
            toward_moon: weather.toward_moon(),
            sun: clear.sun_disc * (1.0 - overcast).powi(2),
            moon: (luminance(MOONLIGHT) * 2.0 + 0.25 * luminance(ambient)) * (1.0 - overcast),
            stars: luminance(MOONLIGHT) * (1.0 - overcast),
            cloud_cover: cloud,
            cloud_opacity: ramp(0.0, 0.1, cloud),
            cloud_drift: Vec2::ZERO,
            cloud_light,
            cloud_shade,
            snow: ramp(0.0, 0.6, snow),
            wet: ramp(0.0, 0.4, rain),
            dusk: DUSK,
        };
        // Never quite out, or every shader would be compiled again without it.
        let sun = Sun { illuminance: sun.max(level * 1e-5), ..Sun::new(clear.toward, 0.0) };
        let fog = Fog { color: mist, density: CLEAR_AIR + murk, falloff: FOG_FALLOFF };
        Self { weather, sun, sky: sky.into(), fog, open_air, level }
    }

    /// The same, but as much brighter or dimmer as a scene's own sun and sky are than the default weather's, so that
    /// its other lights keep their part.
    pub fn suited_to(self, own: &Lighting) -> Self {
        self.times(gain_for(own))
    }

    /// Makes it the scene's sun and sky.
    pub fn shine_on(&self, scene: &mut Scene) {
        scene.set_daylight(Some(self.sun), Some(self.sky.clone()));
    }

    /// The same settings with its fog and its open air.
    pub fn seen_with(&self, settings: Settings) -> Settings {
        Settings { fog: Some(self.fog), open_air: Some(self.open_air), ..settings }
    }

    pub(crate) fn times(mut self, gain: f32) -> Self {
        if let Sky::Map(_, scale) = &mut self.sky {
            *scale *= gain;
        }
        self.sun.illuminance *= gain;
        self.fog.color *= gain;
        Self { open_air: self.open_air.times(gain), level: self.level * gain, ..self }
    }

    /// The same with another's sky, made as bright as its own.
    pub(crate) fn under_sky_of(self, other: &Self) -> Self {
        let from_sky = |it: &Self| luminance(it.level - SUN_CAUGHT * it.sun.illuminance);
        match from_sky(&self) / from_sky(other) {
            gain if gain.is_normal() => Self { sky: other.clone().times(gain).sky, ..self },
            _ => self,
        }
    }

    /// Only a `share` of it, with the rest from a scene's own light, under which lamps are lit.
    pub(crate) fn over(self, own: &Lighting, share: f32) -> Self {
        let Self { weather, sun, sky, fog, open_air: air, level } = self;
        let own_sun = own.sun.unwrap_or(Sun { illuminance: Vec3::ZERO, ..sun });
        let toward = own_sun.toward.lerp(sun.toward, share).normalize_or(sun.toward);
        let sky = SkyMap::from_fn(PANORAMA, |toward| own.sky.radiance(toward).lerp(sky.radiance(toward), share));
        Self {
            weather: Weather { hour: weather.hour, lamps: 1.0, ..Weather::default() }.lerp(weather, share),
            sun: Sun { toward, illuminance: own_sun.illuminance.lerp(sun.illuminance, share), ..sun },
            sky: sky.into(),
            fog: Fog { density: fog.density * share, ..fog },
            open_air: OpenAir {
                cloud_opacity: air.cloud_opacity * share,
                snow: air.snow * share,
                wet: air.wet * share,
                ..air.times(share)
            },
            level: level_of(own).lerp(level, share),
        }
    }
}

fn level_of(own: &Lighting) -> Vec3 {
    irradiance(|toward| own.sky.radiance(toward)) + SUN_CAUGHT * own.sun.map_or(Vec3::ZERO, |sun| sun.illuminance)
}

pub(crate) fn gain_for(own: &Lighting) -> f32 {
    let gain = luminance(level_of(own)) / ClearLight::new(&Weather::default()).level();
    if gain.is_normal() { gain } else { 1.0 }
}

/// An hour's light with no cloud.
struct ClearLight {
    /// The sun's and the moon's, each with its illuminance above the air.
    skies: [(ClearSky, Vec3); 2],
    /// The direction of the one that casts the shadows, and its light on the ground.
    toward: Vec3,
    sun: Vec3,
    sun_disc: Vec3,
    on_clouds: Vec3,
    from_sky: Vec3,
}

impl ClearLight {
    fn new(weather: &Weather) -> Self {
        let (toward_sun, toward_moon) = (weather.toward_sun(), weather.toward_moon());
        let of_sun = ClearSky::new(toward_sun);
        let in_space = AFTERNOON_SUN / transmittance(0.0, Weather::default().toward_sun().y);
        let direct = transmittance(0.0, toward_sun.y) * ramp(-0.01, 0.03, toward_sun.y);
        let real = luminance(in_space * (irradiance(|toward| of_sun.radiance(toward)) + SUN_CAUGHT * direct));
        let dimness = SUN_CAUGHT * luminance(AFTERNOON_SUN) / real.max(1e-6);
        let in_space = in_space * dimness.powf(TWILIGHT_LIFT.0).clamp(1.0, TWILIGHT_LIFT.1);
        // Both are out at the moment when the shadows pass from one to the other.
        let moon = MOONLIGHT * transmittance(0.0, toward_moon.y) * ramp(0.0, 0.1, toward_moon.y);
        let (toward, sun) = match toward_sun.y > -0.01 {
            true => (toward_sun, in_space * direct),
            false => (toward_moon, moon * ramp(0.01, 0.1, -toward_sun.y)),
        };
        let mut light = Self {
            skies: [
                (of_sun, in_space * 1f32.lerp(FILL, ramp(0.0, 0.45, toward_sun.y))),
                (ClearSky::new(toward_moon), MOONLIGHT * 0.6),
            ],
            toward,
            sun,
            sun_disc: in_space * transmittance(0.0, toward_sun.y.max(0.0)) * 20.0,
            // A low sun only grazes them.
            on_clouds: in_space
                * transmittance(CLOUD_HEIGHT, toward_sun.y)
                * 0.35f32.lerp(1.0, ramp(0.0, 0.4, toward_sun.y))
                + 0.6 * moon,
            from_sky: Vec3::ZERO,
        };
        light.from_sky = irradiance(|toward| light.radiance(toward));
        light
    }

    fn radiance(&self, toward: Vec3) -> Vec3 {
        let glow = AIRGLOW * 1f32.lerp(2.2, (1.0 - toward.y.max(0.0)).powi(4));
        self.skies.iter().fold(glow, |sum, (sky, illuminance)| sum + sky.radiance(toward) * illuminance)
    }

    fn level(&self) -> f32 {
        luminance(self.from_sky + SUN_CAUGHT * self.sun)
    }
}

/// Smoothly from 0 at `from` to 1 at `to`.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
