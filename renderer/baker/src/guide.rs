//! Learns where a cell's light comes from, and aims later rays there: at windows, sunlit patches and bright walls.

use glam::Vec2;

const MAX_SIDE: usize = 16;
/// The share of rays that stay unaimed, to find what has been missed so far.
const UNAIMED: f32 = 0.3;
/// How much of its neighbours' light a bin is credited with, since a window's edge moves across a cell.
const SPILL: f32 = 0.05;

/// A grid over the unit square that a [`Hemisphere`](crate::sequence::Hemisphere) spreads.
pub struct Guide {
    side: usize,
    /// For each bin, the sum of its rays' squared brightness, and their number.
    bins: Vec<Vec2>,
}

/// Bends evenly spread points toward the bright bins, and keeps them well spread.
pub struct Aim {
    side: usize,
    /// Where each row starts, from 0 to 1, and where each bin starts within its row.
    rows: [f32; MAX_SIDE + 1],
    columns: [[f32; MAX_SIDE + 1]; MAX_SIDE],
}

impl Guide {
    /// The more samples learn together, the finer the grid.
    pub fn new(samples: usize) -> Self {
        let side = samples.isqrt().clamp(1, MAX_SIDE);
        Self { side, bins: vec![Vec2::ZERO; side * side] }
    }

    #[inline]
    pub fn learn(&mut self, bin: usize, brightness: f32) {
        self.bins[bin] += Vec2::new(brightness * brightness, 1.0);
    }

    pub fn aim(&self) -> Aim {
        let side = self.side;
        let squares: Vec<f32> = self.bins.iter().map(|bin| bin.x / bin.y.max(1.0)).collect();
        // Variance is least when rays follow the root of the mean square.
        let weight = |bin: usize| {
            let beside = [
                (!bin.is_multiple_of(side), bin.wrapping_sub(1)),
                (bin % side + 1 < side, bin + 1),
                (true, bin.wrapping_sub(side)),
                (true, bin + side),
            ];
            let spilt: f32 =
                beside.into_iter().filter_map(|(exists, other)| squares.get(other).filter(|_| exists)).sum();
            (squares[bin] + SPILL * spilt).sqrt()
        };
        let weights: Vec<f32> = (0..side * side).map(weight).collect();
        let mean = weights.iter().sum::<f32>() / weights.len() as f32;
        let share = |weight: f32| if mean.is_normal() { UNAIMED + (1.0 - UNAIMED) * weight / mean } else { 1.0 };

        let mut aim = Aim { side, rows: [1.0; _], columns: [[1.0; _]; _] };
        let totals = weights
            .chunks(side)
            .zip(&mut aim.columns)
            .map(|(row, starts)| accumulate(row.iter().map(|&w| share(w)), starts));
        accumulate(totals, &mut aim.rows);
        aim
    }
}

/// Writes where each weight starts, as a share of their sum, and returns the sum.
fn accumulate(weights: impl Iterator<Item = f32>, starts: &mut [f32]) -> f32 {
    let (mut sum, mut count) = (0.0, 0);
    for weight in weights {
        starts[count] = sum;
        (sum, count) = (sum + weight, count + 1);
    }
    starts[..count].iter_mut().for_each(|start| *start /= sum);
    sum
}

impl Aim {
    /// The bent point, its bin, and the weight that undoes the bending.
    #[inline]
    pub fn bend(&self, point: Vec2) -> (Vec2, usize, f32) {
        let find = |starts: &[f32; MAX_SIDE + 1], at: f32| {
            let index = starts[1..].iter().map(|&start| u32::from(start <= at)).sum::<u32>() as usize % MAX_SIDE;
            let width = starts[index + 1] - starts[index];
            (index, index as f32 + (at - starts[index]) / width, width)
        };
        let (row, y, height) = find(&self.rows, point.y);
        let (column, x, width) = find(&self.columns[row], point.x);
        let side = self.side as f32;
        (Vec2::new(x, y) / side, row * self.side + column, 1.0 / (width * height * side * side))
    }
}
