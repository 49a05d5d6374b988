//! Shares a quality's texels out among the charts.

use super::Family;
use crate::quality::Budget;
use glam::Vec2;
use moodroom_assets::atlas::Chart;

/// The largest share of the most texels for one chart, in the open and indoors, so that a vast ground leaves some.
const LARGEST_SHARES: [f32; 2] = [0.05, 0.2];
/// A flat chart that is shorter than this many texels is a speck.
const SPECK_SIDE: f32 = 0.5;
/// A chart whose normal turns by less than this many radians from end to end is flat.
const FLAT: f32 = 0.1;
/// The most texels that the charts' borders add to their areas. Past this, the smallest charts become specks too.
const MOST_ON_BORDERS: f32 = 1.5e6;

#[derive(Clone, Copy)]
pub struct Density {
    /// Texels a metre.
    pub full: f32,
    /// The most texels for all charts.
    most: f32,
    /// Any chart with an area of fewer texels is a speck.
    speck_area: f32,
}

impl Density {
    pub(super) fn choose(families: &[Family], budget: &Budget) -> Self {
        let [fewest, most] = budget.texels;
        let mut density = Self { full: budget.density, most, speck_area: 0.0 };
        // Capped charts do not follow the density, so it takes a few steps to settle.
        for _ in 0..8 {
            let texels = total(families, |chart, family| density.area(chart, family));
            let wanted = texels.clamp(fewest.min(most * LARGEST_SHARES[0]), most);
            if texels == 0.0 || wanted == texels {
                break;
            }
            density.full *= (wanted / texels).sqrt();
        }
        let is_crowded =
            |density: Self| total(families, |chart, family| density.border(chart, family)) > MOST_ON_BORDERS.max(most);
        while density.speck_area < most && is_crowded(density) {
            density.speck_area = (2.0 * density.speck_area).max(0.01);
        }
        density
    }

    /// A chart's texels a metre.
    pub(super) fn of(self, chart: Chart, family: &Family) -> f32 {
        let verdict = family.verdicts[chart.index];
        let largest = self.most * LARGEST_SHARES[usize::from(verdict.detail > 0.9)];
        verdict.density(self.full).min((largest / chart.area).sqrt())
    }

    /// Whether one sample is to light the whole chart.
    pub(super) fn is_speck(self, chart: Chart, family: &Family) -> bool {
        let length = chart.size.max_element();
        let is_flat = family.verdicts[chart.index].curvature * length < FLAT;
        is_flat && length * self.of(chart, family) < SPECK_SIDE || self.area(chart, family) < self.speck_area
    }

    /// In texels.
    fn area(self, chart: Chart, family: &Family) -> f32 {
        chart.area * self.of(chart, family).powi(2)
    }

    /// The row and the column of texels that a chart has beyond its area.
    fn border(self, chart: Chart, family: &Family) -> f32 {
        if self.is_speck(chart, family) {
            0.0
        } else {
            (chart.size * self.of(chart, family)).max(Vec2::ONE).element_sum() + 1.0
        }
    }
}

/// The sum over every instance's charts.
fn total(families: &[Family], of_chart: impl Fn(Chart, &Family) -> f32) -> f32 {
    let of_family = |family: &Family| {
        family.charts.iter().map(|chart| f64::from(of_chart(chart, family))).sum::<f64>()
            * family.instances.len() as f64
    };
    families.iter().map(of_family).sum::<f64>() as f32
}
