//! A coarse texel that is buried, or lit through a crack, is dark in one bake and bright in another by chance. Its
//! ratio would show as a coloured blotch.

use glam::{Vec3, Vec3A};

/// A ratio may be this many times the median of those around it, or this part of it.
const LEEWAY: f32 = 1.25;

/// The ratios are `width` to a row.
pub fn without_specks(ratios: &[Vec3], width: usize) -> Vec<Vec3> {
    let steady = |(at, &own): (usize, &Vec3)| {
        let near = |index: usize| Vec3A::from(ratios.get(index).copied().unwrap_or(own));
        let row = |middle: usize| sorted([middle.wrapping_sub(1), middle, middle.wrapping_add(1)].map(near));
        let rows = [at.wrapping_sub(width), at, at + width].map(row);
        let column = |rank: usize| sorted(rows.map(|row| row[rank]));
        let median = Vec3::from(sorted([column(0)[2], column(1)[1], column(2)[0]])[1]);
        own.max(median / LEEWAY).min(median * LEEWAY)
    };
    ratios.iter().enumerate().map(steady).collect()
}

/// Each channel on its own.
fn sorted([a, b, c]: [Vec3A; 3]) -> [Vec3A; 3] {
    let (low, high) = (a.min(b), a.max(b));
    [low.min(c), low.max(high.min(c)), high.max(c)]
}

#[test]
fn a_speck_goes_and_a_slope_and_an_edge_stay() {
    let map = |ratio: fn(u8, u8) -> f32| Vec::from_iter((0..64).map(|at| Vec3::splat(ratio(at % 8, at / 8))));
    let speck = map(|x, y| if (3..5).contains(&x) && (3..5).contains(&y) { 50.0 } else { 2.0 });
    assert!(without_specks(&speck, 8).iter().all(|ratio| ratio.x <= 2.0 * LEEWAY));
    for kept in [map(|_, y| 1.0 + f32::from(y)), map(|_, y| if y < 4 { 0.01 } else { 9.0 })] {
        assert_eq!(without_specks(&kept, 8), kept);
    }
}
