//! Looks through a frame for its backdrop.

use super::{Backdrop, STRAY, chroma, hue, turn, unlikeness, usual_reach};
use crate::Frame;
use glam::Vec3;
use std::ops::Range;

/// How many pixels are looked at, across and down.
const GRID: [u32; 2] = [80, 60];
const BINS: usize = 72;
const BIN_DEGREES: f32 = 360.0 / BINS as f32;
/// The hues of grass and leaves, and of sky and water.
const OUTDOOR_HUES: [Range<f32>; 2] = [65.0..98.0, 190.0..220.0];

struct Sample {
    color: Vec3,
    hue: f32,
    /// How far it is from its neighbour, over its brightness.
    roughness: f32,
    /// The part of that which is not light and shade, and so is mostly the camera's noise.
    grain: f32,
    is_near_edge: bool,
    is_in_upper_half: bool,
}

/// A sparse look at one frame.
pub(crate) struct Survey {
    /// Of every sample that is coloured.
    colors: Vec<Vec3>,
    /// Those that are coloured, and like their neighbours.
    samples: Vec<Sample>,
    /// The share of the picture that has such samples within a bin and a half of each hue.
    shares: [f32; BINS],
    /// The share that is not opaque.
    pub see_through: f32,
}

impl Survey {
    const SAMPLE_SHARE: f32 = 1.0 / (GRID[0] * GRID[1]) as f32;
    const EDGE_SHARE: f32 = 1.0 - 0.8 * 0.8;

    pub fn of(frame: &Frame) -> Self {
        let mut survey = Self { colors: Vec::new(), samples: Vec::new(), shares: [0.0; BINS], see_through: 0.0 };
        let step = (frame.size[1] / 200).max(1);
        let color = |[red, green, blue, _]: [u8; 4]| Vec3::from([red, green, blue].map(f32::from)) / 255.0;
        for place in (0..GRID[1]).flat_map(|row| (0..GRID[0]).map(move |column| [column, row])) {
            let [x, y] = [0, 1].map(|axis| (2 * place[axis] + 1) * frame.size[axis] / (2 * GRID[axis]));
            let pixel = frame.pixel(x, y);
            survey.see_through += if pixel[3] < 250 { Self::SAMPLE_SHARE } else { 0.0 };
            let (here, near) = (color(pixel), color(frame.pixel(x + step, y + step)));
            let color = here.midpoint(near);
            let is_coloured = chroma(color) > (0.22 * color.max_element()).max(0.08);
            survey.colors.extend(is_coloured.then_some(color));
            if is_coloured && here.distance(near) < 0.05 + 0.2 * chroma(color) {
                let is_near_edge = (0..2).any(|axis| !(GRID[axis] / 10..GRID[axis] * 9 / 10).contains(&place[axis]));
                let hue = hue(color);
                (-1..=1).for_each(|by| survey.shares[bin(hue + by as f32 * BIN_DEGREES)] += Self::SAMPLE_SHARE);
                let (roughness, is_in_upper_half) = (here.distance(near) / color.length(), place[1] < GRID[1] / 2);
                let grain = unlikeness(here, near);
                survey.samples.push(Sample { color, hue, roughness, grain, is_near_edge, is_in_upper_half });
            }
        }
        survey
    }

    /// With a `hint`, the likeliest backdrop near that hue, however little of it shows.
    pub fn backdrop(&self, hint: Option<Backdrop>) -> Option<Backdrop> {
        let mut votes = [0.0; BINS];
        let is_allowed = |sample: &&Sample| hint.is_none_or(|hint| turn(sample.hue, hue(hint.color)) < 35.0);
        for sample in self.samples.iter().filter(is_allowed) {
            let weight = chroma(sample.color).sqrt() * if sample.is_near_edge { 3.0 } else { 1.0 };
            for (by, share) in [(-2.0, 1.0), (-1.0, 2.0), (0.0, 3.0), (1.0, 2.0), (2.0, 1.0)] {
                votes[bin(sample.hue + by * BIN_DEGREES)] += weight * share * plausibility(sample.hue);
            }
        }
        let peak = ((0..BINS).max_by(|&one, &other| votes[one].total_cmp(&votes[other]))? as f32 + 0.5) * BIN_DEGREES;
        let near: Vec<_> = self.samples.iter().filter(is_allowed).filter(|it| turn(it.hue, peak) < 15.0).collect();
        let color = Vec3::from([0, 1, 2].map(|channel| median(near.iter().map(|it| it.color[channel]).collect())));

        let share = near.len() as f32 * Self::SAMPLE_SHARE;
        let of_edge = near.iter().filter(|it| it.is_near_edge).count() as f32 * Self::SAMPLE_SHARE / Self::EDGE_SHARE;
        // Light and shade change a backdrop's brightness, and hardly its saturation. A sky's or a meadow's varies.
        let spread = median(near.iter().map(|it| unlikeness(it.color, color)).collect());
        let flanks = self.shares[bin(peak - 22.0)] + self.shares[bin(peak + 22.0)];
        let saturation = chroma(color) / color.max_element();
        let is_backdrop = match plausibility(peak) {
            _ if hint.is_some() => share > 0.005,
            // Too near black, or part of a run of hues.
            _ if chroma(color) < 0.13 || flanks > 0.3 * share => false,
            _ if self.doubt(color, &near, of_edge) > 1.0 => false,
            1.0 => saturation > 0.33 && spread < 0.09 && share > 0.1 && (of_edge > 0.3 || share > 0.25),
            0.25 => saturation > 0.7 && spread < 0.04 && of_edge > 0.55,
            _ => saturation > 0.45 && spread < 0.06 && of_edge > 0.4,
        };
        is_backdrop.then(|| Backdrop { color, reach: self.reach(hue(color)) })
    }

    /// How much an area looks like scenery or clothing. A poor screen may show any one sign, but seldom two, and it
    /// takes two to pass 1. The exception is an area that is all in the lower half, where no screen hangs.
    fn doubt(&self, color: Vec3, area: &[&Sample], of_edge: f32) -> f32 {
        let ramp = |value: f32, from: f32, to: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
        let middling = |measure: fn(&&Sample) -> f32| median(area.iter().map(measure).collect());
        let (roughness, grain) = (middling(|it| it.roughness), middling(|it| it.grain));
        let kin: Vec<_> = self.colors.iter().filter(|&&it| turn(hue(it), hue(color)) < 25.0).collect();
        let purity =
            kin.iter().filter(|&&&it| unlikeness(it, color) < STRAY.hypot(grain)).count() as f32 / kin.len() as f32;
        let upper = area.iter().filter(|it| it.is_in_upper_half).count() as f32 / area.len() as f32;

        let pale = 0.8 * ramp(chroma(color) / color.max_element(), 0.55, 0.42);
        let mottled = 0.9 * ramp(purity, 0.85, 0.6);
        let rough = 0.7 * ramp(roughness - 1.3 * grain, 0.015, 0.04);
        let has_horizon = 0.6 * ramp(upper, 0.72, 0.9) + 1.1 * ramp(upper, 0.3, 0.05);
        let hemmed_in = 0.45 * ramp(of_edge, 0.5, 0.25);
        let outdoor = if OUTDOOR_HUES.iter().any(|hues| hues.contains(&hue(color))) { 0.5 } else { 0.0 };
        pale + mottled + rough + has_horizon + hemmed_in + outdoor
    }

    /// The share of the picture that has this backdrop's colour, in any light.
    pub fn share_of(&self, backdrop: Backdrop) -> f32 {
        let is_alike = |sample: &&Sample| unlikeness(sample.color, backdrop.color) < 1.5 * STRAY;
        self.samples.iter().filter(is_alike).count() as f32 * Self::SAMPLE_SHARE
    }

    /// The reach stops short of a hue that the subject wears, such as purple before blue. Blends with the backdrop
    /// thin out away from its hue, while a garment makes a second peak.
    fn reach(&self, hue: f32) -> [f32; 2] {
        let usual = usual_reach(hue);
        [(usual[0], -1.0), (usual[1], 1.0)].map(|(usual, sign)| {
            let mut valley = f32::MAX;
            let mut turns = (2..).map(|bins| bins as f32 * BIN_DEGREES).take_while(|&turn| turn < usual);
            let worn = turns.find(|turn| {
                let share = self.shares[bin(hue + sign * turn)];
                valley = valley.min(share);
                *turn >= 20.0 && share > 0.012 + 3.0 * valley
            });
            worn.unwrap_or(usual)
        })
    }
}

/// How readily a hue is taken for a backdrop's: green and blue, then the rest, and last the hues of skin and wood.
fn plausibility(hue: f32) -> f32 {
    match hue {
        80.0..255.0 => 1.0,
        48.0..340.0 => 0.6,
        _ => 0.25,
    }
}

fn median(mut values: Vec<f32>) -> f32 {
    let middle = values.len() / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f32::total_cmp).1 }
}

fn bin(hue: f32) -> usize {
    ((hue + 360.0) / BIN_DEGREES) as usize % BINS
}
