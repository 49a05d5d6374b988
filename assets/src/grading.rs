//! How a scene wants its picture to look.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Colour adjustments, as the renderer's `Grade` has them. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grading {
    /// Stops added to the automatic exposure.
    pub exposure: f32,
    /// The light that should look white, in kelvin. Higher warms the picture.
    pub temperature: f32,
    /// Higher turns the picture toward magenta.
    pub tint: f32,
    /// ASC CDL's offset.
    pub lift: Vec3,
    /// One over ASC CDL's power.
    pub gamma: Vec3,
    /// ASC CDL's slope.
    pub gain: Vec3,
    /// 0 is grey.
    pub saturation: f32,
    /// The share of light that the corners lose.
    pub vignette: f32,
}

impl Grading {
    /// The least and the most that a file may give each field.
    pub(crate) const RANGES: &[(&[&str], f64, f64)] = &[
        (&["temperature"], 1667.0, 25000.0),
        (&["tint"], -50.0, 50.0),
        (&["exposure"], -20.0, 20.0),
        (&["saturation", "gain"], 0.0, 10.0),
        (&["gamma"], 0.1, 10.0),
        (&["lift"], -1.0, 1.0),
        (&["vignette"], 0.0, 1.0),
    ];
}

impl Default for Grading {
    fn default() -> Self {
        let (lift, gamma, gain) = (Vec3::ZERO, Vec3::ONE, Vec3::ONE);
        Self { exposure: 0.0, temperature: 6504.0, tint: 0.0, lift, gamma, gain, saturation: 1.0, vignette: 0.0 }
    }
}
