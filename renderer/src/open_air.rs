//! What weather adds to a picture that is too fine for a sky's panorama.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// Clouds, the sun's and the moon's discs and stars over the scene's sky, and snow and wet on the ground under it. They
/// are seen, and give no light. `moodroom-scenery` works all this out from the weather.
///
/// With it, the boxes of reflection probes are rooms, which fog, snow and wet stay out of; and the sky is taken to
/// hold its own fog already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct OpenAir {
    /// The unit direction toward the sun, even when it has set.
    pub toward_sun: Vec3,
    /// The share of the sky that clouds cover.
    pub cloud_cover: f32,
    /// The sun's disc, in nits.
    pub sun: Vec3,
    /// The brightest stars, in nits.
    pub stars: f32,
    /// The unit direction toward the moon. Its phase follows from the sun.
    pub toward_moon: Vec3,
    /// The lit part of its disc, in nits.
    pub moon: f32,
    /// A cloud's lit side, in nits.
    pub cloud_light: Vec3,
    /// From 0 to 1, how white the ground is.
    pub snow: f32,
    /// A cloud's shaded side, in nits.
    pub cloud_shade: Vec3,
    /// From 0 to 1, how wet the ground is.
    pub wet: f32,
    /// How far the clouds have drifted along x and z, in units of their height. They repeat after [`Self::CLOUD_PERIOD`].
    pub cloud_drift: Vec2,
    /// How much the clouds hide, from 0 to 1.
    pub cloud_opacity: f32,
    /// Where a white surface has fewer nits than this, automatic exposure makes up for only a part of the darkness,
    /// as an eye does.
    pub dusk: f32,
}

impl OpenAir {
    /// See [`Self::cloud_drift`].
    pub const CLOUD_PERIOD: f32 = 256.0;

    /// The same with every light multiplied.
    pub fn times(self, gain: f32) -> Self {
        Self {
            sun: self.sun * gain,
            stars: self.stars * gain,
            moon: self.moon * gain,
            cloud_light: self.cloud_light * gain,
            cloud_shade: self.cloud_shade * gain,
            dusk: self.dusk * gain,
            ..self
        }
    }
}
