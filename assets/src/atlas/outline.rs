//! A flattened chart's border: it tells how the chart is best turned, and whether it lies over itself.

use glam::Vec2;

/// How many of the longest edges are tried as the chart's horizontal.
const EDGES_TRIED: usize = 4;
/// How deep a sliver reaches into its triangle, as a share of its edge's length at most.
const SLIVER_DEPTH: f32 = 0.05;
/// Slivers that overlap by less than this share of the chart's size only touch.
const ROUNDING: f32 = 1e-6;

/// For each edge on the border, a thin anticlockwise triangle just inside it; the first two corners are the edge.
#[derive(Default)]
pub(super) struct Outline {
    slivers: Vec<[Vec2; 3]>,
}

impl Outline {
    pub fn clear(&mut self) {
        self.slivers.clear();
    }

    pub fn add_edge(&mut self, from: Vec2, to: Vec2, opposite: Vec2) {
        let middle = from.midpoint(to);
        self.slivers.push([from, to, middle + (opposite - middle).clamp_length_max(SLIVER_DEPTH * from.distance(to))]);
    }

    /// Turns the outline so that its box is small and at least as wide as high. Returns the turn, for
    /// [`Vec2::rotate`], and the box's corners.
    pub fn straighten(&mut self) -> (Vec2, [Vec2; 2]) {
        let along = |[from, to, _]: &[Vec2; 3]| *to - *from;
        let longest = EDGES_TRIED.min(self.slivers.len());
        if longest < self.slivers.len() {
            let by_length = |a: &_, b: &_| along(b).length_squared().total_cmp(&along(a).length_squared());
            self.slivers.select_nth_unstable_by(longest, by_length);
        }
        let directions = self.slivers[..longest].iter().map(along).chain([self.principal_axis()]);
        let sized = directions.map(|direction| {
            let turn = direction.normalize_or(Vec2::X) * Vec2::new(1.0, -1.0);
            let [low, high] = self.bounds(turn);
            (turn, high - low)
        });
        let smallest = sized.min_by(|a, b| a.1.element_product().total_cmp(&b.1.element_product()));
        let turn = smallest.map_or(Vec2::X, |(turn, size)| if size.x < size.y { turn.perp() } else { turn });
        let bounds = self.bounds(turn);
        self.slivers.as_flattened_mut().iter_mut().for_each(|point| *point = turn.rotate(*point));
        (turn, bounds)
    }

    fn bounds(&self, turn: Vec2) -> [Vec2; 2] {
        let points = self.slivers.iter().map(|sliver| turn.rotate(sliver[0]));
        points.fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[low, high], point| [low.min(point), high.max(point)])
    }

    fn principal_axis(&self) -> Vec2 {
        let points = self.slivers.iter().map(|sliver| sliver[0]);
        let mean = points.clone().sum::<Vec2>() / self.slivers.len() as f32;
        // As complex numbers: squaring makes opposite directions agree, and halving the angle undoes it.
        let doubled: Vec2 = points.map(|point| (point - mean).rotate(point - mean)).sum();
        (doubled.normalize_or(Vec2::X) + Vec2::X).normalize_or(Vec2::Y)
    }

    /// A connected chart whose triangles all face one way lies over itself only if its border does.
    pub fn overlaps_itself(&mut self, width: f32) -> bool {
        let low = |[a, b, c]: &[Vec2; 3]| a.min(*b).min(*c);
        let high = |[a, b, c]: &[Vec2; 3]| a.max(*b).max(*c);
        self.slivers.sort_unstable_by(|a, b| low(a).x.total_cmp(&low(b).x));
        let apart = |one: &[Vec2; 3], other: &[Vec2; 3]| {
            (0..3).any(|i| {
                let inward = (one[(i + 1) % 3] - one[i]).normalize_or_zero().perp();
                other.iter().all(|&point| inward.dot(point - one[i]) <= ROUNDING * width)
            })
        };
        self.slivers.iter().enumerate().any(|(i, one)| {
            let (bottom, top) = (low(one), high(one));
            let beside = self.slivers[i + 1..].iter().take_while(|other| low(other).x < top.x);
            let mut near = beside.filter(|other| low(other).y < top.y && high(other).y > bottom.y);
            near.any(|other| !apart(one, other) && !apart(other, one))
        })
    }
}
