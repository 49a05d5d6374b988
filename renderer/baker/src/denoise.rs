//! Removes noise by letting light flow between linked samples. The flow is capped at what noise would explain
//! (Charbonnier's diffusion), so shadows keep their edges; and what one sample gives, the other gets, so no energy
//! is lost.

use crate::{BakeError, Progress, links::Links};
use glam::{Vec3A, Vec4};
use rayon::prelude::*;
use std::ops::{Add, AddAssign, Mul};

/// The share of a difference that flows in one step. Above a quarter, a grid would oscillate.
const FLOW: f32 = 0.2;
/// How many standard deviations of the first step's noise count as noise.
const TOLERANCE: f32 = 1.6;
const VARIANCE_STEPS: usize = 3;
const SAMPLES_PER_JOB: usize = 4096;

/// The light at a sample.
#[derive(Clone, Copy, Default)]
pub struct Light {
    /// What a white matte surface returns, in nits.
    pub color: Vec3A,
    /// How fast the brightness changes with the normal.
    pub gradient: Vec3A,
}

pub fn brightness(color: Vec3A) -> f32 {
    color.element_sum() / 3.0
}

/// `None` if there are no lights.
pub fn mean(lights: impl Iterator<Item = Light>) -> Option<Light> {
    let (sum, count) = lights.fold((Light::default(), 0.0), |(sum, count), light| (sum + light, count + 1.0));
    (count > 0.0).then(|| sum * (1.0 / count))
}

impl Add for Light {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { color: self.color + other.color, gradient: self.gradient + other.gradient }
    }
}

impl AddAssign for Light {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<f32> for Light {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self { color: self.color * factor, gradient: self.gradient * factor }
    }
}

/// What can be smoothed: a whole [`Light`], or only its colour.
pub trait Shade: Copy + Send + Sync + Add<Output = Self> + Mul<f32, Output = Self> {
    fn color(&self) -> Vec3A;
}

impl Shade for Light {
    fn color(&self) -> Vec3A {
        self.color
    }
}

impl Shade for Vec3A {
    fn color(&self) -> Vec3A {
        *self
    }
}

/// Light as it was measured, and the variance of each sample's brightness.
pub struct Noisy<T = Light> {
    pub light: Vec<T>,
    pub variances: Vec<f32>,
}

impl<T: Shade> Noisy<T> {
    /// Smooths over a radius of about `√(0.4 · steps)` texels, where nothing but noise is in the way.
    pub fn denoised(self, links: &[Links], steps: u32, progress: &Progress) -> Result<Vec<T>, BakeError> {
        let Self { mut light, mut variances } = self;
        let neighbours = |values: &[f32], links: &Links| Vec4::from_array(links.to.map(|other| values[other as usize]));
        for _ in 0..VARIANCE_STEPS {
            let spread =
                |(links, own): (&Links, &f32)| own + FLOW * links.strengths.dot(neighbours(&variances, links) - own);
            variances = links.par_iter().zip(&variances).map(spread).collect();
        }
        let lesser = |(links, &own): (&Links, &f32)| {
            (neighbours(&variances, links).min(Vec4::splat(own)) * TOLERANCE.powi(2)).max(Vec4::splat(1e-30))
        };
        let noise: Vec<Vec4> = links.par_iter().zip(&variances).map(lesser).collect();
        drop(variances);

        let mut next = Vec::new();
        for step in 1..=steps {
            progress.check()?;
            // The difference that noise makes between neighbours falls in proportion to the steps taken.
            let left = 1.0 / (step * step) as f32;
            let flow = |((links, own), &noise): ((&Links, &T), &Vec4)| {
                let others = links.to.map(|other| &light[other as usize]);
                let difference = Vec4::from_array(others.map(|other| brightness(other.color() - own.color())));
                let noise = noise * left;
                let shares = links.strengths * FLOW * (noise / (noise + difference * difference)).sqrt();
                let kept = *own * (1.0 - shares.element_sum());
                kept + *others[0] * shares.x + *others[1] * shares.y + *others[2] * shares.z + *others[3] * shares.w
            };
            links
                .par_iter()
                .zip(&light)
                .zip(&noise)
                .with_min_len(SAMPLES_PER_JOB)
                .map(flow)
                .collect_into_vec(&mut next);
            std::mem::swap(&mut light, &mut next);
        }
        Ok(light)
    }
}
