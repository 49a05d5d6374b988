//! A picture's ground, and whether it is still a blank canvas. Models read one as calm, so this is decided beside them.

use image::{Rgb, RgbImage};
use std::ops::Range;

/// A picture is judged on a grid of this many cells a side.
const CELLS: u32 = 128;
/// In 8-bit sRGB: the darkest that a bare ground's channels can be, and the most that they can differ. A canvas covered
/// in one colour is a painting.
const DARKEST_GROUND: u8 = 170;
const GROUND_TINT: u8 = 40;
/// Paint differs from the ground by this many times the ground's own grain, held between these two 8-bit levels.
const CONTRAST_TO_GRAIN: u8 = 6;
const PAINT_CONTRAST: [u8; 2] = [15, 32];
/// In cells. A canvas is blank up to the first of both, and a painting from the second of either: a line drawing has
/// little area, and a blot little outline.
const BARELY_TOUCHED_AREA: [f32; 2] = [80.0, 240.0];
const BARELY_TOUCHED_OUTLINE: [f32; 2] = [70.0, 120.0];

pub(crate) struct Canvas {
    /// The median colour.
    pub ground: Rgb<u8>,
    /// How far from the ground a pixel must be to count as paint.
    contrast: u8,
    /// From 0 for a painting to 1 for a blank canvas.
    pub blankness: f32,
}

impl Canvas {
    pub fn survey(picture: &RgbImage) -> Self {
        let [least, most] = PAINT_CONTRAST;
        if picture.is_empty() {
            return Self { ground: Rgb([u8::MAX; 3]), contrast: least, blankness: 1.0 };
        }
        let middle = |span: Range<u32>| span.start.midpoint(span.end);
        let samples: Vec<_> = cells(picture).map(|[columns, rows]| picture[(middle(columns), middle(rows))]).collect();
        let ground = [0, 1, 2].map(|channel| median(samples.iter().map(|pixel| pixel[channel])));
        let grain = median(samples.windows(2).map(|pair| difference(pair[0], pair[1])));
        let contrast = grain.saturating_mul(CONTRAST_TO_GRAIN).clamp(least, most);
        let [darkest, _, lightest] = {
            let mut levels = ground;
            levels.sort_unstable();
            levels
        };
        let mut canvas = Self { ground: Rgb(ground), contrast, blankness: 0.0 };
        if darkest >= DARKEST_GROUND && lightest - darkest <= GROUND_TINT {
            canvas.blankness = blankness(&Vec::from_iter(cells(picture).map(|cell| canvas.is_painted(picture, cell))));
        }
        canvas
    }

    pub fn is_paint(&self, pixel: Rgb<u8>) -> bool {
        difference(pixel, self.ground) > self.contrast
    }

    /// A line one pixel wide that goes half way through a cell paints it, and a speck of dust does not.
    fn is_painted(&self, picture: &RgbImage, [columns, rows]: [Range<u32>; 2]) -> bool {
        let side = columns.len().min(rows.len());
        let enough = (side / 2).max(2).min(side);
        let pixels = rows.flat_map(|y| columns.clone().map(move |x| picture[(x, y)]));
        pixels.filter(|&pixel| self.is_paint(pixel)).nth(enough - 1).is_some()
    }
}

/// Each cell's columns and rows of pixels, in reading order. In a small picture, cells share pixels.
fn cells(picture: &RgbImage) -> impl Iterator<Item = [Range<u32>; 2]> {
    let span = |cell: u32, length: u32| {
        let [start, end] = [cell, cell + 1].map(|edge| (u64::from(edge) * u64::from(length) / u64::from(CELLS)) as u32);
        start..end.max(start + 1)
    };
    (0..CELLS * CELLS).map(move |cell| [span(cell % CELLS, picture.width()), span(cell / CELLS, picture.height())])
}

/// From which of the [`cells`] are painted.
fn blankness(painted: &[bool]) -> f32 {
    let area = || (0..painted.len()).filter(|&cell| painted[cell]);
    let is_on_outline = |&cell: &usize| {
        let row = CELLS as isize;
        [-row, -1, 1, row].iter().any(|&step| painted.get(cell.wrapping_add_signed(step)) == Some(&false))
    };
    let by = |count: usize, [blank, painting]: [f32; 2]| (painting - count as f32) / (painting - blank);
    let (area, outline) = (area().count(), area().filter(is_on_outline).count());
    by(area, BARELY_TOUCHED_AREA).min(by(outline, BARELY_TOUCHED_OUTLINE)).clamp(0.0, 1.0)
}

/// In the channel where it is largest.
fn difference(Rgb(one): Rgb<u8>, Rgb(other): Rgb<u8>) -> u8 {
    (0..3).map(|channel| one[channel].abs_diff(other[channel])).fold(0, u8::max)
}

fn median(levels: impl Iterator<Item = u8>) -> u8 {
    let mut levels: Vec<u8> = levels.collect();
    let middle = levels.len() / 2;
    *levels.select_nth_unstable(middle).1
}
