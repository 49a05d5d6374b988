use crate::Sky;
use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

/// A source of light. It shines down its object's −z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Its shape, which sets the unit of `intensity`.
    pub kind: LightKind,
    /// Linear; multiplies the intensity.
    pub color: Vec3,
    /// In lux, candela or nits.
    pub intensity: f32,
    /// Where it has faded to nothing, in metres: its light is scaled by `(1 − (distance / range)⁴)²`.
    pub range: f32,
    /// Whether things block it while it is drawn live.
    pub casts_shadow: bool,
    /// What the baker takes over.
    pub mode: LightMode,
}

/// The shape of a light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// Parallel rays, in lux. The brightest is the sun.
    Directional,
    /// A point that shines every way, in candela.
    Point,
    /// A cone, in candela, that fades between two angles from its axis as in glTF.
    Spot {
        /// Where it starts to fade, in radians.
        inner: f32,
        /// Where it ends, in radians.
        outer: f32,
    },
    /// A one-sided rectangle, in nits.
    Rectangle {
        /// Along x and y, in metres.
        size: Vec2,
    },
}

/// How a light is shared between the baker and the renderer. Where there is no baked light, all are drawn live.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LightMode {
    /// Its direct light and its bounces are baked; only its highlights are live.
    Baked,
    /// Its direct light is live and its bounces are baked.
    Mixed,
    /// The baker leaves it out.
    Live,
}

impl Light {
    /// A white light with no limit to its range. It casts shadows, and is mixed if directional and baked if not.
    pub fn new(kind: LightKind, intensity: f32) -> Self {
        let mode = if kind == LightKind::Directional { LightMode::Mixed } else { LightMode::Baked };
        Self { kind, color: Vec3::ONE, intensity, range: f32::INFINITY, casts_shadow: true, mode }
    }
}

/// The directional light that has cascaded shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// The unit direction toward it.
    pub toward: Vec3,
    /// Lux on a surface that faces it, for red, green and blue. A white matte one returns this over π.
    pub illuminance: Vec3,
    /// Whether things block it while it is drawn live.
    pub casts_shadow: bool,
    /// What the baker takes over.
    pub mode: LightMode,
}

impl Sun {
    /// A white, mixed sun.
    pub fn new(toward: Vec3, lux: f32) -> Self {
        let toward = toward.normalize_or(Vec3::Y);
        Self { toward, illuminance: Vec3::splat(lux), casts_shadow: true, mode: LightMode::Mixed }
    }
}

/// A light other than the sun, placed in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// The light.
    pub light: Light,
    /// Where it is and how it is turned, with no scale.
    pub world_from_light: Affine3A,
}

impl Lamp {
    /// Where it is.
    pub fn position(&self) -> Vec3 {
        self.world_from_light.translation.into()
    }

    /// The unit direction it shines in.
    pub fn direction(&self) -> Vec3 {
        (-self.world_from_light.matrix3.z_axis).into()
    }
}

/// All that lights a scene, apart from emissive surfaces.
#[derive(Clone, Debug, PartialEq)]
pub struct Lighting {
    /// The sun, if there is one.
    pub sun: Option<Sun>,
    /// The sky.
    pub sky: Sky,
    /// Every other visible light.
    pub lamps: Vec<Lamp>,
}

impl Lighting {
    /// A hash of the lights that a bake depends on. It is the same on every machine and in every release.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = Xxh3::new();
        hash.update(&self.sky.fingerprint().to_le_bytes());
        let mut add = |numbers: &[f32]| numbers.iter().for_each(|&number| hash.update(&coarse(number)));
        if let Some(sun) = self.sun.filter(|sun| sun.mode != LightMode::Live) {
            add(&[sun.mode as u8 as f32]);
            add(&sun.toward.to_array());
            add(&sun.illuminance.to_array());
        }
        for Lamp { light, world_from_light } in self.lamps.iter().filter(|lamp| lamp.light.mode != LightMode::Live) {
            add(&[light.mode as u8 as f32, light.range]);
            add(&(light.color * light.intensity).to_array());
            add(&world_from_light.to_cols_array());
            add(&match light.kind {
                LightKind::Directional => [0.0; 3],
                LightKind::Point => [1.0; 3],
                LightKind::Spot { inner, outer } => [2.0, inner, outer],
                LightKind::Rectangle { size } => [3.0, size.x, size.y],
            });
        }
        hash.digest()
    }
}

/// A number to about four digits, so that rounding which differs between machines seldom changes a hash.
pub(crate) fn coarse(number: f32) -> [u8; 4] {
    let number = if number.abs() < 1e-5 { 0.0 } else { number };
    (number.to_bits().wrapping_add(1 << 9) >> 10).to_le_bytes()
}
