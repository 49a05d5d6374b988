//! Chromatic adaptation by the Bradford transform.

use crate::Grade;
use glam::{Mat3, Vec2, Vec3};

pub(super) const D65_KELVIN: f32 = 6504.0;
/// How far the CIE daylights lie from the black bodies, toward green, in thousandths of uv.
const DAYLIGHT_TINT: f32 = 3.2;
/// Both by rows.
const XYZ_FROM_RGB: [f32; 9] =
    [0.412_391, 0.357_584, 0.180_481, 0.212_639, 0.715_169, 0.072_192, 0.019_331, 0.119_195, 0.950_532];
const CONES_FROM_XYZ: [f32; 9] = [0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296];

fn white_balance(kelvin: f32, tint: f32) -> Mat3 {
    let (light, d65) = (white(kelvin.clamp(1667.0, 25000.0), tint), white(D65_KELVIN, 0.0));
    let [xyz_from_rgb, cones_from_xyz] =
        [XYZ_FROM_RGB, CONES_FROM_XYZ].map(|rows| Mat3::from_cols_array(&rows).transpose());
    let cones =
        |uv: Vec2| cones_from_xyz * (Vec3::new(3.0 * uv.x, 2.0 * uv.y, 4.0 - uv.x - 10.0 * uv.y) / (2.0 * uv.y));
    let cones_from_rgb = cones_from_xyz * xyz_from_rgb;
    cones_from_rgb.inverse() * Mat3::from_diagonal(cones(d65) / cones(light).max(Vec3::splat(0.01))) * cones_from_rgb
}

impl Grade {
    /// The matrix, on linear Rec. 709, that makes light of this temperature and tint white.
    pub fn white_balance(&self) -> Mat3 {
        white_balance(self.temperature, self.tint)
    }

    /// The temperature and tint that make light of this linear colour white, and nothing else.
    pub fn for_light(color: Vec3) -> Self {
        /// From 25,000 K to 1,667 K, in a million over kelvin.
        const MIREDS: std::ops::RangeInclusive<u16> = 40..=600;
        let xyz = Mat3::from_cols_array(&XYZ_FROM_RGB).transpose() * color;
        let uv = Vec2::new(4.0 * xyz.x, 6.0 * xyz.y) / xyz.dot(Vec3::new(1.0, 15.0, 3.0));
        let kelvins =
            MIREDS.map(|mired| 1e6 / f32::from(mired)).map(|kelvin| (black_body(kelvin).distance(uv), kelvin));
        let Some((_, temperature)) = kelvins.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| uv.is_finite()) else {
            return Self::default();
        };
        let (untinted, tinted) = (white(temperature, 0.0), white(temperature, 1.0));
        let tint = (uv - untinted).dot(tinted - untinted) / tinted.distance_squared(untinted);
        Self { temperature, tint, ..Self::default() }
    }
}

fn white(kelvin: f32, tint: f32) -> Vec2 {
    let toward_green = (black_body(kelvin * 0.99) - black_body(kelvin * 1.01)).normalize().perp();
    black_body(kelvin) + toward_green * (DAYLIGHT_TINT + tint) / 1000.0
}

/// A black body's colour in CIE 1960 uv, by Krystek's approximation (1985).
fn black_body(kelvin: f32) -> Vec2 {
    let powers = Vec3::new(1.0, kelvin, kelvin * kelvin);
    Vec2::new(
        powers.dot(Vec3::new(0.860_117_8, 1.541_182_5e-4, 1.286_412e-7))
            / powers.dot(Vec3::new(1.0, 8.424_202e-4, 7.081_452e-7)),
        powers.dot(Vec3::new(0.317_398_7, 4.228_062_4e-5, 4.204_817e-8))
            / powers.dot(Vec3::new(1.0, -2.897_418e-5, 1.614_560_5e-7)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A white of luminance 1, from its CIE 1931 chromaticity.
    fn rgb_of(x: f32, y: f32) -> Vec3 {
        Mat3::from_cols_array(&XYZ_FROM_RGB).transpose().inverse() * Vec3::new(x, y, 1.0 - x - y) / y
    }

    #[test]
    fn the_cie_illuminants_turn_white() {
        // A lies on the black bodies' line, 3.2 thousandths below the daylights'.
        for (kelvin, tint, x, y) in [
            (6504.0, 0.0, 0.3127, 0.3290),
            (5003.0, 0.0, 0.3457, 0.3585),
            (7504.0, 0.0, 0.2990, 0.3149),
            (2856.0, -3.2, 0.4476, 0.4074),
        ] {
            let white = white_balance(kelvin, tint) * rgb_of(x, y);
            assert!(white.abs_diff_eq(Vec3::ONE, 0.01), "{kelvin} K gives {white}");
        }
    }

    #[test]
    fn the_grade_for_a_light_turns_it_white() {
        for light in [Vec3::ONE, Vec3::new(1.0, 0.5, 0.2), Vec3::new(0.7, 1.0, 1.4), Vec3::new(0.9, 1.0, 0.7)] {
            let white = Grade::for_light(light).white_balance() * light;
            assert!((white / white.y).abs_diff_eq(Vec3::ONE, 0.02), "{light} gives {white}");
        }
        assert_eq!(Grade::for_light(Vec3::ZERO), Grade::default());
    }

    #[test]
    fn the_default_changes_nothing_and_tint_turns_toward_magenta() {
        assert!(white_balance(D65_KELVIN, 0.0).abs_diff_eq(Mat3::IDENTITY, 1e-4));
        let tinted = white_balance(D65_KELVIN, 10.0) * Vec3::ONE;
        assert!(tinted.y < tinted.x && tinted.y < tinted.z, "{tinted}");
    }
}
