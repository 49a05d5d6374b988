//! How a scene wants its picture to look.

mod white_balance;

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Colour adjustments. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grade {
    /// The colour of the light that should look white, in kelvin, from 1667 to 25000. Higher warms the picture.
    pub temperature: f32,
    /// That light's distance toward green from the line of whites, in thousandths of CIE 1960 uv. Higher turns the
    /// picture toward magenta.
    pub tint: f32,
    /// ASC CDL's offset. With `gain` and `gamma`, an sRGB-encoded value v becomes `(v · gain + lift)^(1 / gamma)`.
    pub lift: Vec3,
    /// One over ASC CDL's power.
    pub gamma: Vec3,
    /// ASC CDL's slope.
    pub gain: Vec3,
    /// ASC CDL's saturation; 0 is grey.
    pub saturation: f32,
    /// The share of light that the corners lose.
    pub vignette: f32,
}

impl Default for Grade {
    fn default() -> Self {
        let (lift, gamma, gain) = (Vec3::ZERO, Vec3::ONE, Vec3::ONE);
        Self { temperature: white_balance::D65_KELVIN, tint: 0.0, lift, gamma, gain, saturation: 1.0, vignette: 0.0 }
    }
}

/// A scene's own look. The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grading {
    /// Stops added to the automatic exposure.
    #[serde(default)]
    pub exposure: f32,
    /// What is done to its colours.
    #[serde(flatten)]
    pub grade: Grade,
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
