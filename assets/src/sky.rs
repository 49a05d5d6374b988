use crate::{ImageError, Reflections, light::coarse};
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use std::{
    f32::consts::{PI, TAU},
    path::Path,
    sync::{Arc, LazyLock, OnceLock},
};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// The light from far away, in nits.
#[derive(Clone, Debug, PartialEq)]
pub enum Sky {
    /// The same from every direction.
    Uniform(Vec3),
    /// A panorama, and what its values are multiplied by.
    Map(Arc<SkyMap>, f32),
}

impl Sky {
    /// Reads an equirectangular `.hdr` or `.exr` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImageError> {
        Ok(SkyMap::from_picture(crate::image::open(path.as_ref(), moodroom_files::MOST_FLOAT_PIXELS)?).into())
    }

    /// A clear, pale sky over grey ground, which suits a sun of `sun_lux`.
    pub fn daylight(sun_lux: f32) -> Self {
        static MAP: LazyLock<Arc<SkyMap>> = LazyLock::new(|| {
            let [zenith, horizon, ground] =
                [[0.085, 0.13, 0.21], [0.19, 0.2, 0.21], [0.085, 0.084, 0.082]].map(Vec3::from);
            Arc::new(SkyMap::from_fn([128, 64], |toward| {
                let (pole, steepness) = if toward.y > 0.0 { (zenith, 3) } else { (ground, 6) };
                pole.lerp(horizon, (1.0 - toward.y.abs()).powi(steepness))
            }))
        });
        Self::Map(MAP.clone(), sun_lux)
    }

    /// What is seen toward a unit direction.
    pub fn radiance(&self, toward: Vec3) -> Vec3 {
        match self {
            Self::Uniform(radiance) => *radiance,
            Self::Map(map, scale) => map.radiance(toward) * *scale,
        }
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        match self {
            Self::Uniform(radiance) => xxh3_64(radiance.to_array().map(coarse).as_flattened()),
            Self::Map(map, scale) => xxh3_64_with_seed(&coarse(*scale), map.fingerprint),
        }
    }
}

impl From<SkyMap> for Sky {
    fn from(map: SkyMap) -> Self {
        Self::Map(Arc::new(map), 1.0)
    }
}

/// An equirectangular panorama. Its top row is +y, and its middle column is +x, with +z a quarter turn to the right.
#[derive(Debug)]
pub struct SkyMap {
    size: [u32; 2],
    texels: Vec<Vec3>,
    fingerprint: u64,
    reflections: OnceLock<Arc<Reflections>>,
}

impl PartialEq for SkyMap {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl SkyMap {
    /// A panorama that shows `radiance(direction)` in each unit direction.
    pub fn from_fn(size: [u32; 2], radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let texel_size = 1.0 / Vec2::new(size[0] as f32, size[1] as f32).max(Vec2::ONE);
        Self::from_texels(size, |x, y| radiance(Self::direction((Vec2::new(x as f32, y as f32) + 0.5) * texel_size)))
    }

    pub(crate) fn from_picture(picture: image::DynamicImage) -> Self {
        let picture = picture.into_rgb32f();
        let texel = |x, y| picture.get_pixel_checked(x, y).map_or(Vec3::ZERO, |pixel| Vec3::from_array(pixel.0));
        Self::from_texels(picture.dimensions().into(), texel)
    }

    fn from_texels(size: [u32; 2], texel: impl Fn(u32, u32) -> Vec3 + Sync) -> Self {
        let [width, height] = size.map(|side| side.max(1));
        let usable = |radiance: Vec3| if radiance.is_finite() { radiance.max(Vec3::ZERO) } else { Vec3::ZERO };
        let texels: Vec<_> = (0..width * height).into_par_iter().map(|i| usable(texel(i % width, i / width))).collect();
        let fingerprint = xxh3_64_with_seed(bytemuck::cast_slice(&texels), width.into());
        Self { size: [width, height], texels, fingerprint, reflections: OnceLock::new() }
    }

    /// The unit direction that a point of the panorama, from 0 to 1, shows.
    pub fn direction(uv: Vec2) -> Vec3 {
        let (around, down) = (((uv.x - 0.5) * TAU).sin_cos(), (uv.y * PI).sin_cos());
        Vec3::new(around.1 * down.0, down.1, around.0 * down.0)
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Radiance, row by row; finite and never negative.
    pub fn texels(&self) -> &[Vec3] {
        &self.texels
    }

    /// What is seen toward a unit direction, filtered bilinearly.
    pub fn radiance(&self, toward: Vec3) -> Vec3 {
        let [width, height] = self.size.map(|side| side as i32);
        let uv = Vec2::new(toward.z.atan2(toward.x) / TAU + 0.5, toward.y.clamp(-1.0, 1.0).acos() / PI);
        let at = uv * Vec2::new(width as f32, height as f32) - 0.5;
        let (first, share) = (at.floor().as_ivec2(), at - at.floor());
        let texel = |x: i32, y: i32| self.texels[(y.clamp(0, height - 1) * width + x.rem_euclid(width)) as usize];
        let row = |y: i32| texel(first.x, y).lerp(texel(first.x + 1, y), share.x);
        row(first.y).lerp(row(first.y + 1), share.y)
    }

    /// The panorama as surfaces of every roughness reflect it. The first call works it out.
    pub fn reflections(&self) -> Arc<Reflections> {
        // Not `get_or_init`: a rayon thread that waits inside it could pick up a job that calls this again.
        if let Some(reflections) = self.reflections.get() {
            return reflections.clone();
        }
        let reflections = Arc::new(Reflections::of_sky(self));
        self.reflections.get_or_init(|| reflections).clone()
    }
}
