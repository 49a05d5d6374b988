//! Evenly spread numbers, and the directions they stand for. All depend on indices alone, never on a thread.

use glam::{Vec2, Vec3A};
use std::{
    f32::consts::{FRAC_PI_4, TAU},
    sync::LazyLock,
};

const LENGTH: u32 = 1 << 16;

/// Sobol's first two dimensions, scrambled as in Burley, *Practical Hash-based Owen Scrambling* (2020).
static SOBOL: LazyLock<Vec<[u16; 2]>> = LazyLock::new(|| {
    let second = |index: u32| {
        let columns = std::iter::successors(Some(1u32 << 31), |column| Some(column ^ column >> 1));
        columns.take(16).enumerate().filter(|(bit, _)| index >> bit & 1 != 0).fold(0, |sum, (_, column)| sum ^ column)
    };
    let point = |index: u32| [shuffle(index.reverse_bits(), 1), shuffle(second(index), 2)].map(|x| (x >> 16) as u16);
    (0..LENGTH).map(point).collect()
});

pub fn hash(number: u32) -> u32 {
    let number = (number ^ number >> 16).wrapping_add(0x9e37_79b9).wrapping_mul(0x21f0_aaad);
    let number = (number ^ number >> 15).wrapping_mul(0x735a_2d97);
    number ^ number >> 15
}

/// A number from 0 to 1 that looks random.
pub fn chance(seed: u32) -> f32 {
    (hash(seed) >> 8) as f32 / (1 << 24) as f32
}

/// A permutation that keeps every aligned run of a power of two together.
fn shuffle(number: u32, seed: u32) -> u32 {
    let stir = |bits: u32, factor: &u32| bits ^ bits.wrapping_mul(*factor);
    let bits = number.reverse_bits().wrapping_add(hash(seed));
    [0x6c50_b47c, 0xb82f_1e52, 0xc7af_e638, 0x8d22_f6e6].iter().fold(bits, stir).reverse_bits()
}

/// The `turn`th run of `count` points in the unit square. For a power of two, each run is evenly spread, and so
/// is every aligned group of runs together: texels that take turns in Z order fill one another's gaps (Ahmed and
/// Wonka, 2020).
pub fn points(turn: u32, count: u32, seed: u32) -> impl Iterator<Item = Vec2> {
    let (first, table) = (shuffle(turn, seed).wrapping_mul(count), &**SOBOL);
    let flips = hash(seed ^ hash(first / LENGTH));
    (0..count).map(move |i| {
        let [x, y] = table[(first.wrapping_add(i) % LENGTH) as usize];
        (Vec2::new(f32::from(x ^ flips as u16), f32::from(y ^ (flips >> 16) as u16)) + 0.5) / LENGTH as f32
    })
}

/// A texel's place in Z order.
pub fn z_order(at: [u16; 2]) -> u32 {
    let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
    let [x, y] = at.map(|at| steps.iter().fold(u32::from(at), |bits, (shift, mask)| (bits | bits << shift) & mask));
    x | y << 1
}

/// The directions that a surface faces.
#[derive(Clone, Copy)]
pub struct Hemisphere([Vec3A; 3]);

impl Hemisphere {
    /// Normals that are alike get frames that are alike.
    pub fn around(normal: Vec3A) -> Self {
        const SELDOM_FACED: Vec3A = Vec3A::new(0.36, -0.8, 0.48);
        let right = normal.cross(SELDOM_FACED).try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
        Self([right, normal.cross(right), normal])
    }

    /// Spreads the unit square by the cosine, through Shirley and Chiu's concentric map.
    #[inline]
    pub fn direction(&self, point: Vec2) -> Vec3A {
        let Vec2 { x, y } = point * 2.0 - 1.0;
        let wide = x.abs() > y.abs();
        let (radius, across) = if wide { (x, y) } else { (y, x) };
        let angle = FRAC_PI_4 * across / (radius + f32::MIN_POSITIVE);
        let sine = angle * (1.0 - angle * angle * (1.0 / 6.0 - angle * angle / 120.0));
        let cosine = (1.0 - sine * sine).sqrt();
        let (x, y) = if wide { (cosine, sine) } else { (sine, cosine) };
        (self.0[0] * x + self.0[1] * y) * radius + self.0[2] * (1.0 - radius * radius).max(0.0).sqrt()
    }
}

/// Spreads the unit square evenly over all directions.
pub fn any_direction(point: Vec2) -> Vec3A {
    let height = 1.0 - 2.0 * point.x;
    let around = Vec2::from_angle(point.y * TAU) * (1.0 - height * height).sqrt();
    Vec3A::new(around.x, height, around.y)
}

/// Spreads the unit square evenly over a triangle, as the weights of its second and third corner.
pub fn on_triangle(point: Vec2) -> [f32; 2] {
    let depth = point.x.sqrt();
    [depth * (1.0 - point.y), depth * point.y]
}

/// Chooses among items in proportion to their weights.
pub struct Lottery<T> {
    /// Each with the sum of the weights up to its own.
    items: Vec<(f64, T)>,
}

impl<T: Copy> Lottery<T> {
    /// There is none if nothing has weight.
    pub fn new(weighted: impl Iterator<Item = (f32, T)>) -> Option<Self> {
        let mut sum = 0.0;
        let add = |(weight, item)| {
            sum += f64::from(weight);
            (sum, item)
        };
        let items: Vec<_> = weighted.filter(|(weight, _)| *weight > 0.0 && weight.is_finite()).map(add).collect();
        (!items.is_empty()).then_some(Self { items })
    }

    pub fn total(&self) -> f32 {
        self.items[self.items.len() - 1].0 as f32
    }

    /// The item that `point.x` falls on, and the point stretched to fill the unit square again.
    pub fn draw(&self, point: Vec2) -> (T, Vec2) {
        let ticket = f64::from(point.x) * self.items[self.items.len() - 1].0;
        let index = self.items.partition_point(|item| item.0 <= ticket).min(self.items.len() - 1);
        let (low, (high, item)) = (index.checked_sub(1).map_or(0.0, |before| self.items[before].0), self.items[index]);
        (item, point.with_x(((ticket - low) / (high - low)) as f32))
    }
}

#[test]
fn a_block_of_texels_covers_every_stratum_once() {
    let block = (0..16).flat_map(|i| points(z_order([8 + i % 4, 4 + i / 4]), 4, 7));
    let strata: rustc_hash::FxHashSet<_> = block.map(|point| (point * 8.0).as_uvec2()).collect();
    assert_eq!(strata.len(), 64);
}
