//! Where on a wall each painting goes.

use glam::Vec2;

/// Metres between two paintings, and between two rows, where the labels are.
const GAP: Vec2 = Vec2::new(0.13, 0.2);
/// The least share of its size that a painting is shown at, even if the wall is then too small.
const SMALLEST: f32 = 0.05;

/// A rectangle, in metres from the wall's middle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Spot {
    pub middle: Vec2,
    pub size: Vec2,
}

impl Spot {
    pub fn holds(&self, point: Vec2) -> bool {
        (point - self.middle).abs().cmplt(self.size / 2.0).all()
    }
}

/// Centred rows from the bottom up, as few as keep the paintings their true size. Where none do, all shrink alike.
pub(super) fn arrange(sizes: &[Vec2], wall: Vec2) -> Vec<Spot> {
    let (count, largest) = (sizes.len(), sizes.iter().copied().fold(Vec2::ZERO, Vec2::max));
    let scale_with = |columns: usize| {
        let cells = Vec2::new(columns as f32, count.div_ceil(columns) as f32);
        ((wall / cells - GAP) / largest).min_element().clamp(SMALLEST, 1.0)
    };
    let columns = (1..=count).max_by(|&a, &b| scale_with(a).total_cmp(&scale_with(b))).unwrap_or(1);
    let scale = scale_with(columns);
    let pitch = largest * scale + GAP;
    let spot = |(index, &size): (usize, &Vec2)| {
        let (row, column) = (index / columns, index % columns);
        let in_row = columns.min(count - row * columns);
        let x = (column as f32 - (in_row - 1) as f32 / 2.0) * pitch.x;
        let y = (row as f32 + 0.5) * pitch.y + (GAP.y - wall.y) / 2.0 - GAP.y / 4.0;
        Spot { middle: Vec2::new(x, y), size: size * scale }
    };
    sizes.iter().enumerate().map(spot).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const WALL: Vec2 = Vec2::new(3.4, 1.96);
    const CANVAS: Vec2 = Vec2::new(1.0, 0.75);

    #[test]
    fn six_canvases_keep_their_size_and_three_their_row() {
        assert!(arrange(&[CANVAS; 6], WALL).iter().all(|spot| spot.size == CANVAS));
        assert!(arrange(&[CANVAS; 7], WALL).iter().all(|spot| spot.size.x < CANVAS.x));
        let [left, middle, right] = arrange(&[CANVAS; 3], WALL)[..] else { panic!() };
        assert_eq!((left.middle.y, middle.middle.x, -left.middle.x), (right.middle.y, 0.0, right.middle.x));
    }

    #[test]
    fn any_paintings_keep_their_shape_on_the_wall_and_clear_of_each_other() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in 0..=24 {
            let sizes = Vec::from_iter((0..count).map(|_| 0.2 + Vec2::new(rng.f32(), rng.f32()) * 2.0));
            let spots = arrange(&sizes, WALL);
            for (index, (spot, size)) in spots.iter().zip(&sizes).enumerate() {
                assert!(spot.size.perp_dot(*size).abs() < 1e-5);
                assert!((spot.middle.abs() + spot.size / 2.0).cmple(WALL / 2.0).all());
                let gap_to = |other: &Spot| (spot.middle - other.middle).abs() - (spot.size + other.size) / 2.0;
                assert!(spots[..index].iter().all(|other| gap_to(other).max_element() > 0.1));
            }
        }
    }
}
