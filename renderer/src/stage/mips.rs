//! Mip chains, averaged in linear light.

use glam::Vec4;
use moodroom_assets::{Image, srgb8_from_linear};

/// The next smaller mip. Where a side is odd its last texel is shared out, so that nothing shifts or is lost.
pub fn halve(image: &Image, srgb: bool) -> Image {
    let [width, height] = image.size();
    let encode = |mean: Vec4| {
        let raw = (mean * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        if srgb {
            [srgb8_from_linear(mean.x), srgb8_from_linear(mean.y), srgb8_from_linear(mean.z), raw[3]]
        } else {
            raw
        }
    };
    if width.is_multiple_of(2) && height.is_multiple_of(2) {
        let pair = |x, y| image.linear(2 * x, y, srgb) + image.linear(2 * x + 1, y, srgb);
        return Image::from_fn([width / 2, height / 2], |x, y| encode((pair(x, 2 * y) + pair(x, 2 * y + 1)) / 4.0));
    }
    Image::from_fn([width / 2, height / 2], |x, y| {
        let row = |y| footprint(x, width).map(|(x, share)| image.linear(x, y, srgb) * share).sum::<Vec4>();
        encode(footprint(y, height).map(|(y, share)| row(y) * share).sum())
    })
}

/// The texels of a `side` that lie under one texel of the next mip, with their shares.
fn footprint(texel: u32, side: u32) -> impl Iterator<Item = (u32, f32)> {
    let width = side as f32 / (side / 2).max(1) as f32;
    let (start, end) = (texel as f32 * width, (texel + 1) as f32 * width);
    (start as u32..(end.ceil() as u32).min(side))
        .map(move |at| (at, (end.min(at as f32 + 1.0) - start.max(at as f32)) / width))
}

/// The share of texels whose alpha passes `cutoff`.
pub fn coverage(image: &Image, cutoff: u8) -> f32 {
    image.texels().iter().filter(|texel| texel[3] >= cutoff).count() as f32 / image.texels().len() as f32
}

/// Scales alpha so that as much passes `cutoff` as did at full size; otherwise leaves thin out with distance
/// (Castaño, *Computing Alpha Mipmaps*, 2010).
pub fn with_coverage(mip: &Image, cutoff: u8, coverage: f32) -> Vec<[u8; 4]> {
    let mut counts = [0_usize; 256];
    mip.texels().iter().for_each(|texel| counts[usize::from(texel[3])] += 1);
    let mut passing = 0;
    let misses = (1..=255_u8).rev().map(|alpha| {
        passing += counts[usize::from(alpha)];
        (passing.abs_diff((coverage * mip.texels().len() as f32).round() as usize), alpha.abs_diff(cutoff), alpha)
    });
    let least_passing = misses.min().map_or(cutoff, |(.., alpha)| alpha);
    let scaled = |alpha: u8| (u32::from(alpha) * u32::from(cutoff) / u32::from(least_passing)).min(255) as u8;
    mip.texels().iter().map(|&[r, g, b, alpha]| [r, g, b, scaled(alpha)]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_and_white_average_in_linear_light_at_any_size() {
        let stripes = |size| Image::from_fn(size, |x, _| [if x == 0 { 255 } else { 0 }; 4]);
        assert_eq!(halve(&stripes([2, 2]), true).texels(), [[188, 188, 188, 128]]);
        assert_eq!(halve(&stripes([3, 1]), false).texels(), [[85; 4]]);
    }

    #[test]
    fn sparse_leaves_keep_their_cover() {
        let mut random = fastrand::Rng::with_seed(1);
        let leaves = Image::from_fn([128, 128], |_, _| [0, 0, 0, if random.f32() < 0.25 { 255 } else { 0 }]);
        let far = halve(&halve(&halve(&leaves, true), true), true);
        assert!(coverage(&far, 128) < 0.01);
        let kept = with_coverage(&far, 128, coverage(&leaves, 128));
        let share = kept.iter().filter(|texel| texel[3] >= 128).count() as f32 / kept.len() as f32;
        assert!((share - 0.25).abs() < 0.05, "{share}");
    }
}
