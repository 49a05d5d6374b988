//! Which parts of a picture led to a reading: each part is wiped in turn, and the model asked again.

use crate::{Emotion, Error, canvas::Canvas, picture};
use image::{DynamicImage, Rgb, RgbImage};
use rayon::prelude::*;
use std::ops::Range;

/// Cells along each side. They are wiped two by two, in overlapping squares, as one alone is seldom missed.
const CELLS: usize = 7;
const WIPED: usize = 2;
/// A fall in the logarithm of the score that is too small to be shown at full heat, even if there is none larger.
const FAINT: f32 = 0.02;
/// In sRGB, from a little heat to the most, and how much of the picture that hides.
const GLOW: [[f32; 3]; 3] = [[120.0, 30.0, 110.0], [235.0, 80.0, 40.0], [255.0, 220.0, 70.0]];
const GLOW_COVER: f32 = 0.6;

type Scores = [f32; Emotion::ALL.len()];

/// How much each part of a picture speaks for an emotion.
#[derive(Clone, Debug, PartialEq)]
pub struct HeatMap {
    /// The emotion that it explains.
    pub emotion: Emotion,
    cells: [[f32; CELLS]; CELLS],
}

impl HeatMap {
    /// From 0 to 1 for the part that counts most, at a place from (0, 0) at the top left to (1, 1).
    pub fn at(&self, x: f32, y: f32) -> f32 {
        let neighbours = |share: f32| {
            let place = (share * CELLS as f32 - 0.5).clamp(0.0, (CELLS - 1) as f32);
            let past = place.fract().powi(2) * (3.0 - 2.0 * place.fract());
            [(place as usize, 1.0 - past), (place.ceil() as usize, past)]
        };
        let along = |row: usize| neighbours(x).map(|(column, share)| share * self.cells[row][column]);
        neighbours(y).iter().map(|&(row, share)| share * along(row).iter().sum::<f32>()).sum()
    }

    /// The picture in grey, at most `side` pixels a side, glowing where it speaks for the emotion.
    pub fn over(&self, picture: &DynamicImage, side: u32) -> RgbImage {
        let small = (picture.width().max(picture.height()) > side).then(|| picture.thumbnail(side, side));
        let flat = picture::flatten(small.as_ref().unwrap_or(picture));
        RgbImage::from_fn(flat.width(), flat.height(), |x, y| {
            let heat = self.at((x as f32 + 0.5) / flat.width() as f32, (y as f32 + 0.5) / flat.height() as f32);
            // Grey is kept from black and white, so that the glow shows on both.
            let grey = 30.0 + 0.7 * f32::from(image::Pixel::to_luma(&flat[(x, y)])[0]);
            let (step, cover) = (heat * (GLOW.len() - 1) as f32, GLOW_COVER * (1.5 * heat).min(1.0));
            let [low, high] = [step.floor(), step.ceil()].map(|step| GLOW[(step as usize).min(GLOW.len() - 1)]);
            let glow = |channel: usize| low[channel] + (high[channel] - low[channel]) * step.fract();
            Rgb([0, 1, 2].map(|channel| (grey + (glow(channel) - grey) * cover) as u8))
        })
    }

    pub(crate) fn cold(emotion: Emotion) -> Self {
        Self { emotion, cells: Default::default() }
    }

    /// A cell's heat is the mean fall in the score when it is wiped back to the ground. One with no paint has none.
    pub(crate) fn by_wiping(
        input: &RgbImage,
        canvas: &Canvas,
        emotion: Emotion,
        classify: impl Fn(&RgbImage) -> Result<Option<Scores>, Error> + Sync,
    ) -> Result<Option<Self>, Error> {
        let has_paint = |cell: [usize; 2]| pixels(input, cell, 1).any(|pixel| canvas.is_paint(input[pixel]));
        let painted: Vec<_> = grid(0..CELLS, 0..CELLS).filter(|&cell| has_paint(cell)).collect();
        let covers = |corner: [usize; 2], cell: [usize; 2]| (0..2).all(|at| cell[at].wrapping_sub(corner[at]) < WIPED);
        let corners = grid(0..CELLS + 1 - WIPED, 0..CELLS + 1 - WIPED);
        let corners: Vec<_> = corners.filter(|&corner| painted.iter().any(|&cell| covers(corner, cell))).collect();

        let log_score = |corner: Option<&[usize; 2]>| {
            let mut wiped = input.clone();
            corner.into_iter().flat_map(|&at| pixels(input, at, WIPED)).for_each(|pixel| wiped[pixel] = canvas.ground);
            Ok(classify(&wiped)?.map(|scores| scores[emotion as usize].max(f32::EPSILON).ln()))
        };
        let scores: Result<Option<Vec<f32>>, Error> =
            corners.par_iter().map(Some).chain([None]).map(log_score).collect();
        let Some((whole, wiped)) = scores?.and_then(|mut scores| Some((scores.pop()?, scores))) else {
            return Ok(None);
        };

        let mut map = Self::cold(emotion);
        for cell @ [column, row] in painted {
            let wipes = || corners.iter().zip(&wiped).filter(|&(&corner, _)| covers(corner, cell));
            map.cells[row][column] =
                (wipes().map(|(_, wiped)| whole - wiped).sum::<f32>() / wipes().count() as f32).max(0.0);
        }
        let hottest = map.cells.as_flattened().iter().copied().fold(FAINT, f32::max);
        map.cells.as_flattened_mut().iter_mut().for_each(|heat| *heat /= hottest);
        Ok(Some(map))
    }
}

fn grid(columns: Range<usize>, rows: Range<usize>) -> impl Iterator<Item = [usize; 2]> {
    rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
}

/// Those of a square of cells.
fn pixels(picture: &RgbImage, [column, row]: [usize; 2], side: usize) -> impl Iterator<Item = (u32, u32)> {
    let span = |first: usize, length: u32| first * length as usize / CELLS..(first + side) * length as usize / CELLS;
    grid(span(column, picture.width()), span(row, picture.height())).map(|[x, y]| (x as u32, y as u32))
}
