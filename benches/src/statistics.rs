//! Estimates that a few stray samples do not move.

/// Turns a median absolute deviation into a normal distribution's standard deviation.
const DEVIATION_PER_MAD: f64 = 1.4826;
const MOST_BLOCKS: usize = 10;
pub const FEWEST_SAMPLES: usize = 6;
/// Student's t for 99%, two-sided, from 3 degrees of freedom on.
const STUDENT_T: [f64; 4] = [5.841, 4.604, 4.032, 3.707];

fn sorted(samples: &[f64]) -> Vec<f64> {
    let mut samples = samples.to_vec();
    samples.sort_by(f64::total_cmp);
    samples
}

/// The middle sample, or 0 of none.
pub fn median(samples: &[f64]) -> f64 {
    let (sorted, count) = (sorted(samples), samples.len());
    if count == 0 { 0.0 } else { sorted[(count - 1) / 2].midpoint(sorted[count / 2]) }
}

/// The smallest sample that 95% do not exceed, or 0 of none.
pub fn p95(samples: &[f64]) -> f64 {
    sorted(samples).get((samples.len() * 95).div_ceil(100).saturating_sub(1)).copied().unwrap_or(0.0)
}

pub fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len().max(1) as f64
}

/// The standard deviation of what is left when a series' smooth course is taken out: each sample is set against the
/// mean of its neighbours, which has 1.5 times one sample's variance.
pub fn jitter(series: &[f64]) -> Option<f64> {
    let bumps: Vec<f64> = series.windows(3).map(|three| (three[1] - three[0].midpoint(three[2])).abs()).collect();
    (series.len() >= FEWEST_SAMPLES).then(|| DEVIATION_PER_MAD * median(&bumps) / 1.5_f64.sqrt())
}

/// A series' level, give or take `margin` at 99%.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub value: f64,
    pub margin: f64,
}

impl Level {
    /// Neighbouring frames share their noise, so the unit of evidence is a block of them, by its median. The blocks'
    /// mean is trimmed by a fifth at each end, with Yuen's standard error from their winsorised variance.
    pub fn of(series: &[f64]) -> Option<Self> {
        if series.len() < FEWEST_SAMPLES {
            return None;
        }
        let count = series.len().min(MOST_BLOCKS);
        let edge = |block: usize| block * series.len() / count;
        let blocks = sorted(&(0..count).map(|block| median(&series[edge(block)..edge(block + 1)])).collect::<Vec<_>>());
        let kept = &blocks[count / 5..count - count / 5];
        let winsorised: Vec<f64> = blocks.iter().map(|block| block.clamp(kept[0], kept[kept.len() - 1])).collect();
        let centre = mean(&winsorised);
        let squares: f64 = winsorised.iter().map(|block| (block - centre).powi(2)).sum();
        let freedom = kept.len() - 1;
        let error = (squares / (kept.len() * freedom) as f64).sqrt();
        Some(Self { value: mean(kept), margin: STUDENT_T[freedom - 3] * error })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normal(random: &mut fastrand::Rng) -> f64 {
        (0..12).map(|_| random.f64()).sum::<f64>() - 6.0
    }

    #[test]
    fn jitter_is_the_noise_and_not_the_trend() {
        let random = &mut fastrand::Rng::with_seed(1);
        let series: Vec<f64> = (0..5000).map(|at| (f64::from(at) / 50.0).sin() + 0.02 * normal(random)).collect();
        assert!((jitter(&series).unwrap() - 0.02).abs() < 0.001);
    }

    #[test]
    fn a_margin_holds_the_truth_99_times_in_100_at_any_length() {
        let random = &mut fastrand::Rng::with_seed(2);
        for length in [6, 7, 8, 9, 10, 12, 30, 100] {
            let mut level = || Level::of(&(0..length).map(|_| normal(random)).collect::<Vec<_>>()).unwrap();
            let misses = (0..4000).map(|_| level()).filter(|level| level.value.abs() > level.margin).count();
            assert!((10..80).contains(&misses), "{misses} misses of 4000 with {length} samples");
        }
    }
}
