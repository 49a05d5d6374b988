//! Light in four bytes a colour, as files and GPUs hold it.

use glam::Vec3;
use rayon::prelude::*;
use std::{borrow::Cow, ops::Range};

/// Colours in the GPU format RGB9E5, times a scale. Each keeps nine bits of its brightest part. Negative parts become 0.
///
/// ```
/// # use moodroom_assets::{PackedColors, glam::Vec3};
/// let colors = PackedColors::from(vec![Vec3::ZERO, Vec3::new(4000.0, 2000.0, 1000.0)]);
/// assert_eq!(colors.get(1), Some(Vec3::new(4000.0, 2000.0, 1000.0)));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct PackedColors {
    pub(crate) words: Vec<u32>,
    pub(crate) scale: f32,
}

impl PackedColors {
    /// What the brightest colour is scaled to, at most. The format holds nearly twice that.
    pub const TOP: f32 = 32768.0;
    const LARGEST: f32 = 65408.0;
    const COLORS_A_JOB: usize = 1 << 12;

    /// So many colours, each from its index. It is asked for twice, so that no unpacked copy is held.
    pub fn from_fn(count: usize, color: impl Fn(usize) -> Vec3 + Sync) -> Self {
        let colors = || (0..count).into_par_iter().with_min_len(Self::COLORS_A_JOB).map(&color);
        let brightest = colors().filter(|color| color.is_finite()).map(Vec3::max_element).reduce(|| 1e-20, f32::max);
        let scale = (brightest / Self::TOP).log2().ceil().exp2();
        Self { words: colors().map(|color| encode(color / scale)).collect(), scale }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// One of them.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Vec3> {
        self.words.get(index).map(|&word| decode(word) * self.scale)
    }

    /// All of them.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Vec3> + Clone {
        self.words.iter().map(|&word| decode(word) * self.scale)
    }

    /// What their words are multiplied by.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Some of them as RGB9E5 words that are to be multiplied by `scale`. It panics if there are fewer.
    pub fn words(&self, range: Range<usize>, scale: f32) -> Cow<'_, [u32]> {
        let (words, gain) = (&self.words[range], self.scale / scale);
        if gain == 1.0 { words.into() } else { words.iter().map(|&word| encode(decode(word) * gain)).collect() }
    }
}

impl From<&[Vec3]> for PackedColors {
    fn from(colors: &[Vec3]) -> Self {
        Self::from_fn(colors.len(), |index| colors[index])
    }
}

impl From<Vec<Vec3>> for PackedColors {
    fn from(colors: Vec<Vec3>) -> Self {
        colors.as_slice().into()
    }
}

#[inline]
fn encode(color: Vec3) -> u32 {
    let color = color.max(Vec3::ZERO).min(Vec3::splat(PackedColors::LARGEST));
    // The exponent of the largest part once it is rounded to nine bits.
    let exponent = ((color.max_element().to_bits() + (1 << 14)) >> 23).saturating_sub(127 - 16);
    let [red, green, blue] = (color / step(exponent) + 0.5).as_uvec3().to_array().map(|part| part.min(511));
    red | green << 9 | blue << 18 | exponent << 27
}

#[inline]
fn decode(word: u32) -> Vec3 {
    Vec3::from([0, 9, 18].map(|shift| (word >> shift & 511) as f32)) * step(word >> 27)
}

/// 2 to the power of `exponent − 24`.
#[inline]
fn step(exponent: u32) -> f32 {
    f32::from_bits((exponent + 127 - 24) << 23)
}

#[test]
fn colors_keep_nine_bits_at_every_brightness_and_scale() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut color = || Vec3::new(random.f32(), random.f32(), 1.0) * (random.f32() * 26.0 - 8.0).exp2();
    let colors: Vec<_> = (0..2000).map(|_| color()).chain([Vec3::ZERO, Vec3::splat(0.9999)]).collect();
    let packed = PackedColors::from(colors.clone());
    let scale = 4.0 * packed.scale();
    let rescaled = PackedColors { words: packed.words(0..colors.len(), scale).into(), scale };
    for (read, color) in packed.iter().chain(rescaled.iter()).zip(colors.iter().cycle()) {
        assert!(read.abs_diff_eq(*color, color.max_element() / 500.0), "{read} for {color}");
    }
}
