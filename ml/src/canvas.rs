//! A picture's ground, and whether it is still a blank canvas. Models read one as calm, so this is decided beside them.

use image::{Rgb, RgbImage};

/// A picture is judged on a grid of this many cells a side, each sampled this many times a side. A cell is painted if
/// `TOUCHES` of its samples are, so that a pencil line counts and a speck of dust does not.
const CELLS: u32 = 128;
const SAMPLES: u32 = 4;
const TOUCHES: usize = 2;
/// In 8-bit sRGB: the darkest that a bare ground's channels can be, the most that they can differ, and how far from
/// it a pixel must be to count as paint. A canvas covered in one colour is a painting.
const DARKEST_GROUND: u8 = 170;
const GROUND_TINT: u8 = 40;
const PAINT_CONTRAST: u8 = 20;
/// Shares of the cells: with fewer painted than the first a canvas is blank, and with more than the second a painting.
const BARELY_TOUCHED: [f32; 2] = [0.005, 0.015];

pub(crate) struct Canvas {
    /// The median colour.
    pub ground: Rgb<u8>,
    /// From 0 for a painting to 1 for a blank canvas.
    pub blankness: f32,
}

impl Canvas {
    pub fn survey(picture: &RgbImage) -> Self {
        if picture.is_empty() {
            return Self { ground: Rgb([u8::MAX; 3]), blankness: 1.0 };
        }
        let samples = sample(picture);
        let ground = [0, 1, 2].map(|channel| median(samples.iter().map(|pixel| pixel[channel])));
        let [darkest, _, lightest] = {
            let mut levels = ground;
            levels.sort_unstable();
            levels
        };
        let mut canvas = Self { ground: Rgb(ground), blankness: 0.0 };
        if darkest >= DARKEST_GROUND && lightest - darkest <= GROUND_TINT {
            let is_painted = |cell: &&[Rgb<u8>]| cell.iter().filter(|pixel| canvas.is_paint(pixel)).count() >= TOUCHES;
            let painted = samples.chunks((SAMPLES * SAMPLES) as usize).filter(is_painted).count();
            let ([blank, painting], coverage) = (BARELY_TOUCHED, painted as f32 / (CELLS * CELLS) as f32);
            canvas.blankness = ((painting - coverage) / (painting - blank)).clamp(0.0, 1.0);
        }
        canvas
    }

    pub fn is_paint(&self, pixel: &Rgb<u8>) -> bool {
        (0..3).any(|channel| pixel[channel].abs_diff(self.ground[channel]) > PAINT_CONTRAST)
    }
}

/// Pixels evenly spread over the picture, cell after cell.
fn sample(picture: &RgbImage) -> Vec<Rgb<u8>> {
    let places = |length: u32| -> Vec<u32> {
        let count = u64::from(CELLS * SAMPLES);
        (0..count).map(|index| ((2 * index + 1) * u64::from(length) / (2 * count)) as u32).collect()
    };
    let (columns, rows) = (places(picture.width()), places(picture.height()));
    let mut samples = Vec::with_capacity(columns.len() * rows.len());
    for rows in rows.chunks(SAMPLES as usize) {
        for columns in columns.chunks(SAMPLES as usize) {
            rows.iter().for_each(|&y| samples.extend(columns.iter().map(|&x| picture[(x, y)])));
        }
    }
    samples
}

fn median(levels: impl ExactSizeIterator<Item = u8>) -> u8 {
    let (mut counts, mut below) = ([0; 256], levels.len() / 2);
    levels.for_each(|level| counts[usize::from(level)] += 1);
    let holds_middle = |&level: &u8| below.checked_sub(counts[usize::from(level)]).map(|left| below = left).is_none();
    (0..=u8::MAX).find(holds_middle).unwrap_or(u8::MAX)
}
