//! Mip chains, averaged in linear light.

use glam::{FloatExt, Vec2, Vec4};
use moodroom_assets::{Image, srgb8_from_linear};
use std::convert::identity;

/// The next smaller mip. Where a side is odd its last texel is shared out, so that nothing shifts or is lost.
/// In a `mask`, the colour of what is cut away does not count, or leaves would darken with distance.
pub fn halve(image: &Image, srgb: bool, mask: bool) -> Image {
    // Keeps some colour where all is cut away.
    const LEAST_WEIGHT: f32 = 1e-4;
    if mask {
        let weigh = |texel: Vec4| (texel * (texel.w + LEAST_WEIGHT)).with_w(texel.w);
        halve_with(image, srgb, weigh, |mean| (mean / (mean.w + LEAST_WEIGHT)).with_w(mean.w))
    } else if !srgb && image.size().iter().all(|side| side.is_multiple_of(2)) {
        halve_bytes(image)
    } else {
        halve_with(image, srgb, identity, identity)
    }
}

/// Most of a scene's texels are in data maps with even sides, whose means need no floats.
fn halve_bytes(image: &Image) -> Image {
    // Alternate channels of a texel, each with room for a sum of four.
    const LANES: u32 = 0x00ff_00ff;
    let [width, height] = image.size();
    let mut half = image::RgbaImage::new(width / 2, height / 2);
    let rows = half.as_chunks_mut::<4>().0.chunks_exact_mut(width as usize / 2);
    for (row, under) in rows.zip(image.texels().chunks_exact(2 * width as usize)) {
        let (upper, lower) = under.split_at(width as usize);
        for (texel, (&[a, b], &[c, d])) in row.iter_mut().zip(upper.as_chunks().0.iter().zip(lower.as_chunks().0)) {
            let four = [a, b, c, d].map(u32::from_ne_bytes);
            let mean = |shift: u32| four.iter().fold(0x0002_0002, |sum, it| sum + ((it >> shift) & LANES)) >> 2;
            *texel = (mean(0) & LANES | (mean(8) & LANES) << 8).to_ne_bytes();
        }
    }
    half.into()
}

fn halve_with(
    image: &Image,
    srgb: bool,
    weigh: impl Fn(Vec4) -> Vec4 + Sync,
    unweigh: impl Fn(Vec4) -> Vec4 + Sync,
) -> Image {
    let [width, height] = image.size();
    let texel = |x, y| weigh(image.linear(x, y, srgb));
    let encode = |mean: Vec4| {
        let mean = unweigh(mean);
        let raw = (mean * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        if srgb {
            [srgb8_from_linear(mean.x), srgb8_from_linear(mean.y), srgb8_from_linear(mean.z), raw[3]]
        } else {
            raw
        }
    };
    if width.is_multiple_of(2) && height.is_multiple_of(2) {
        let pair = |x, y| texel(2 * x, y) + texel(2 * x + 1, y);
        return Image::from_fn([width / 2, height / 2], |x, y| encode((pair(x, 2 * y) + pair(x, 2 * y + 1)) / 4.0));
    }
    Image::from_fn([width / 2, height / 2], |x, y| {
        let row = |y| footprint(x, width).map(|(x, share)| texel(x, y) * share).sum::<Vec4>();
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

/// How many points of a mip are filtered to judge its coverage.
const SAMPLES: usize = 4096;

/// Alpha as a sampler gives it, at points spread evenly over an image and its texels (Roberts' R2 sequence).
fn filtered_alphas(texels: &[[u8; 4]], [width, height]: [u32; 2]) -> impl Iterator<Item = f32> {
    (0..SAMPLES as u32).map(move |index| {
        let unit = Vec2::from([0xC13F_A9A9, 0x91E1_0DA5].map(|step| index.wrapping_mul(step) as f32)) / u32::MAX as f32;
        let at = unit * Vec2::new(width as f32, height as f32);
        let (first, between) = (at.as_uvec2(), at.fract());
        let alpha = |x: u32, y: u32| f32::from(texels[(y % height * width + x % width) as usize][3]);
        let row = |y| alpha(first.x, y).lerp(alpha(first.x + 1, y), between.x);
        row(first.y).lerp(row(first.y + 1), between.y)
    })
}

/// Scales alpha so that as much passes `cutoff` as did at full size; otherwise leaves thin out with distance
/// (Castaño, *Computing Alpha Mipmaps*, 2010). `None` if no scale comes near, as when a fence has blurred to one grey.
pub fn with_coverage(mip: &Image, cutoff: u8, coverage: f32) -> Option<Vec<[u8; 4]>> {
    let (wanted, cutoff) = ((coverage * SAMPLES as f32) as usize, f32::from(cutoff));
    let mut alphas: Vec<_> = filtered_alphas(mip.texels(), mip.size()).collect();
    let (_, least_passing, _) = alphas.select_nth_unstable_by(wanted.saturating_sub(1), |a, b| b.total_cmp(a));
    // A mask that is all there, or all gone, needs no help.
    let scale = if wanted % SAMPLES == 0 { 1.0 } else { cutoff / least_passing.max(1.0) };
    let scaled = |&[r, g, b, alpha]: &[u8; 4]| [r, g, b, (f32::from(alpha) * scale + 0.5) as u8];
    let texels: Vec<_> = mip.texels().iter().map(scaled).collect();
    let passing = filtered_alphas(&texels, mip.size()).filter(|&alpha| alpha >= cutoff).count();
    // Within a fifth, and what so few samples can miss.
    (passing.abs_diff(wanted) <= wanted / 5 + 4).then_some(texels)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_and_white_average_in_linear_light_at_any_size() {
        let stripes = |size| Image::from_fn(size, |x, _| [if x == 0 { 255 } else { 0 }; 4]);
        assert_eq!(halve(&stripes([2, 2]), true, false).texels(), [[188, 188, 188, 128]]);
        assert_eq!(halve(&stripes([3, 1]), false, false).texels(), [[85; 4]]);
    }

    #[test]
    fn a_data_map_halves_to_its_rounded_means() {
        let mut random = fastrand::Rng::with_seed(1);
        let map = Image::from_fn([38, 6], |_, y| if y < 2 { [255; 4] } else { random.u32(..).to_le_bytes() });
        let means = Image::from_fn([19, 3], |x, y| {
            let four = [0, 1, 38, 39].map(|step| map.texels()[(2 * (38 * y + x) + step) as usize]);
            [0, 1, 2, 3].map(|channel| (four.iter().map(|it| f32::from(it[channel])).sum::<f32>() / 4.0).round() as u8)
        });
        assert_eq!(halve(&map, false, false).texels(), means.texels());
    }

    #[test]
    fn sparse_leaves_keep_their_cover() {
        let mut random = fastrand::Rng::with_seed(1);
        let leaves = Image::from_fn([128, 128], |_, _| [0, 0, 0, if random.f32() < 0.25 { 255 } else { 0 }]);
        let far = (0..3).fold(leaves.clone(), |mip, _| halve(&mip, true, true));
        assert!(coverage(&far, 128) < 0.01);
        let kept = with_coverage(&far, 128, coverage(&leaves, 128)).unwrap();
        let share = filtered_alphas(&kept, far.size()).filter(|&alpha| alpha >= 128.0).count() as f32 / SAMPLES as f32;
        assert!((share - 0.25).abs() < 0.05, "{share}");
    }
}
