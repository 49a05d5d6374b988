//! Mixes colours as paints mix, by Kubelka and Munk's (1931) theory of an opaque layer.
//!
//! A colour stands for a reflectance in eight bands, built from those of ideal paints. What a paint absorbs and what it
//! scatters add up in a mixture. Blue and yellow both reflect some green, and each absorbs the rest of the other.

use glam::{Vec3, Vec4};
use std::ops::{Add, Mul};

/// A value near each of 420, 455, 485, 510, 540, 570, 600 and 650 nm.
#[derive(Clone, Copy)]
struct Spectrum([Vec4; 2]);

const fn spectrum([a, b, c, d, e, f, g, h]: [f32; 8]) -> Spectrum {
    Spectrum([Vec4::new(a, b, c, d), Vec4::new(e, f, g, h)])
}

const WHITE: Spectrum = spectrum([1.0; 8]);
const RED: Spectrum = spectrum([0.16, 0.03, 0.0, 0.0, 0.02, 0.16, 0.7, 1.0]);
const GREEN: Spectrum = spectrum([0.0, 0.0, 0.3, 0.95, 1.0, 0.5, 0.08, 0.0]);
const BLUE: Spectrum = spectrum([1.0, 1.0, 0.7, 0.28, 0.07, 0.0, 0.0, 0.14]);
const CYAN: Spectrum = spectrum([0.95, 1.0, 1.0, 1.0, 0.95, 0.5, 0.15, 0.1]);
const MAGENTA: Spectrum = spectrum([1.0, 1.0, 0.55, 0.08, 0.0, 0.2, 0.9, 1.0]);
const YELLOW: Spectrum = spectrum([0.0, 0.0, 0.3, 0.9, 1.0, 1.0, 1.0, 1.0]);

/// Each band's part in linear red, green and blue. Each sums to 1.
const SEEN_AS: [Spectrum; 3] = [
    spectrum([0.04, 0.0, -0.10, -0.17, -0.17, 0.25, 0.72, 0.43]),
    spectrum([-0.03, -0.06, 0.11, 0.32, 0.50, 0.27, -0.06, -0.05]),
    spectrum([0.30, 0.60, 0.24, 0.0, -0.07, -0.05, -0.02, 0.0]),
];

/// No paint reflects less. One that did would blacken any mixture.
const DARKEST: f32 = 0.035;
/// How much black paint scatters. Light paints scatter more, by their luminance.
const LEAST_SCATTERING: f32 = 0.15;
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

impl Add for Spectrum {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }
}

impl Mul<f32> for Spectrum {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        self.map(|bands| bands * factor)
    }
}

impl Spectrum {
    /// As much white as the colour holds, then a secondary, then a primary (Smits 1999).
    fn of(color: Vec3) -> Self {
        let white = color.min_element();
        let Vec3 { x: red, y: green, z: blue } = color - white;
        let (cyan, magenta, yellow) = (green.min(blue), red.min(blue), red.min(green));
        (WHITE * white + CYAN * cyan + MAGENTA * magenta + YELLOW * yellow)
            + RED * (red - magenta - yellow)
            + GREEN * (green - cyan - yellow)
            + BLUE * (blue - cyan - magenta)
    }

    fn map(self, change: impl Fn(Vec4) -> Vec4) -> Self {
        Self([change(self.0[0]), change(self.0[1])])
    }

    fn sum(self) -> f32 {
        (self.0[0] + self.0[1]).element_sum()
    }

    fn color(self) -> Vec3 {
        let seen = |weights: Self| (weights.0[0] * self.0[0] + weights.0[1] * self.0[1]).element_sum();
        Vec3::new(seen(SEEN_AS[0]), seen(SEEN_AS[1]), seen(SEEN_AS[2]))
    }

    /// From reflectance to absorption over scattering.
    fn absorbance(self) -> Self {
        self.map(|bands| bands * (1.0 - DARKEST) + DARKEST).map(|bands| (1.0 - bands) * (1.0 - bands) / (2.0 * bands))
    }

    /// The way back.
    fn reflectance(self) -> Self {
        let reflected = self.map(|ratio| 1.0 / (1.0 + ratio + (ratio * (ratio + 2.0)).map(f32::sqrt)));
        reflected.map(|bands| (bands - DARKEST) * (1.0 / (1.0 - DARKEST)))
    }
}

/// The linear colour of two paints stirred together, of which `share` is the second.
pub fn mix_pigments(first: Vec3, second: Vec3, share: f32) -> Vec3 {
    if share <= 0.0 || share >= 1.0 {
        return if share <= 0.0 { first } else { second };
    }
    let scattering = |color: Vec3, share: f32| share * (LEAST_SCATTERING + color.dot(LUMINANCE));
    let weight = scattering(second, share) / (scattering(first, 1.0 - share) + scattering(second, share));
    let blend = |first: Spectrum, second: Spectrum| first * (1.0 - weight) + second * weight;
    let (one, other) = (Spectrum::of(first), Spectrum::of(second));
    let mixed = blend(one.absorbance(), other.absorbance()).reflectance();
    // What the spectra miss of the colours is put back, so that a paint mixed with itself keeps its colour.
    let unmixed = blend(one, other);
    let missed = first.lerp(second, weight) - unmixed.color();
    (mixed.color() + missed * (mixed.sum() + DARKEST) / (unmixed.sum() + DARKEST)).clamp(Vec3::ZERO, Vec3::ONE)
}
