//! The sky in two parts: an even one that gathered rays find by themselves, and what rises above it, such as a sun
//! in a panorama, which rays must be aimed at.

use super::Arrival;
use crate::{denoise::brightness, sequence::Lottery};
use glam::{UVec2, Vec2, Vec3A};
use moodroom_assets::{Sky, SkyMap};
use std::f32::consts::PI;

/// The even part ends at this many times the sky's mean.
const CEILING: f32 = 40.0;
/// A bright part that gives less than this share of the sky's light is not worth rays of its own.
const NEGLIGIBLE: f32 = 0.02;

pub struct SplitSky {
    pub whole: Sky,
    ceiling: Vec3A,
    size: Vec2,
    /// Texels, each with what it has above the ceiling.
    bright: Option<Lottery<(UVec2, Vec3A)>>,
}

impl SplitSky {
    pub fn new(sky: &Sky) -> Self {
        let even = Self { whole: sky.clone(), ceiling: Vec3A::INFINITY, size: Vec2::ONE, bright: None };
        let Sky::Map(map, scale) = sky else { return even };
        let [width, height] = map.size();
        let solid_angle =
            |row: u32| 2.0 * PI * PI * ((row as f32 + 0.5) / height as f32 * PI).sin() / (width * height) as f32;
        let texels = || {
            map.texels().chunks(width as usize).zip(0..).flat_map(|(texels, row)| {
                let solid_angle = solid_angle(row);
                texels
                    .iter()
                    .zip(0..)
                    .map(move |(&texel, x)| (UVec2::new(x, row), Vec3A::from(texel * *scale), solid_angle))
            })
        };
        let total = texels().map(|(_, radiance, angle)| f64::from(brightness(radiance) * angle)).sum::<f64>() as f32;
        let ceiling = Vec3A::splat(CEILING * total / (4.0 * PI));
        let excess = texels().map(|(at, radiance, angle)| {
            let excess = (radiance - ceiling).max(Vec3A::ZERO);
            (brightness(excess) * angle, (at, excess))
        });
        match Lottery::new(excess).filter(|bright| bright.total() > NEGLIGIBLE * total) {
            Some(bright) => Self { ceiling, size: UVec2::new(width, height).as_vec2(), bright: Some(bright), ..even },
            None => even,
        }
    }

    #[inline]
    pub fn even_part(&self, toward: Vec3A) -> Vec3A {
        Vec3A::from(self.whole.radiance(toward.into())).min(self.ceiling)
    }

    pub fn has_bright_part(&self) -> bool {
        self.bright.is_some()
    }

    /// One direction that stands for the whole bright part.
    pub fn arrival(&self, point: Vec2) -> Option<Arrival> {
        let bright = self.bright.as_ref()?;
        let ((at, excess), within) = bright.draw(point);
        let toward = SkyMap::direction((at.as_vec2() + within) / self.size).into();
        Some(Arrival { toward, distance: f32::MAX, light: excess * (bright.total() / brightness(excess) / PI) })
    }
}
