//! Packs rectangles by the best-fit rule of Burke, Kendall and Whitwell (2004): the lowest gap in the skyline
//! takes the widest rectangle that fits it.

use glam::UVec2;
use std::collections::BTreeMap;

/// Widths that are tried, as multiples of the side of a square with the rectangles' area.
const WIDTHS_TRIED: [f64; 4] = [1.03, 1.15, 1.3, 1.5];
/// Past this many rectangles, any width packs well.
const MANY: usize = 2000;

/// Rectangles packed into pages that are all of one size.
#[derive(Clone, Debug, PartialEq)]
pub struct Pages {
    /// Each page's width and height.
    pub size: [u32; 2],
    /// How many pages there are.
    pub count: u32,
    /// Where each rectangle went.
    pub spots: Vec<Spot>,
}

/// Where a rectangle lies in [`Pages`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    /// Its page.
    pub page: u32,
    /// Its first column and row.
    pub at: [u32; 2],
}

impl Pages {
    /// Packs rectangles into one small page, or into several of `max_side` if they need it. A rectangle larger than
    /// that makes the pages larger.
    pub fn pack(sizes: &[[u32; 2]], max_side: u32) -> Self {
        let largest = sizes.iter().fold(UVec2::ONE, |largest, &size| largest.max(size.into()));
        let area: f64 = sizes.iter().map(|&[width, height]| f64::from(width) * f64::from(height)).sum();
        let factors = &WIDTHS_TRIED[..if sizes.len() > MANY { 1 } else { WIDTHS_TRIED.len() }];
        let attempt = |width: u32| Self::fill(sizes, largest.max(UVec2::new(width.min(max_side), max_side)));
        let cost = |pages: &Self| (pages.count, u64::from(pages.size[0]) * u64::from(pages.size[1]));
        let attempts = factors.iter().map(|factor| attempt((area.sqrt() * factor).ceil() as u32));
        let best = attempts.min_by_key(cost).filter(|pages| pages.count <= 1);
        best.unwrap_or_else(|| attempt(max_side))
    }

    fn fill(sizes: &[[u32; 2]], page_size: UVec2) -> Self {
        let mut waiting = BTreeMap::<[u32; 2], Vec<usize>>::new();
        for (index, size) in sizes.iter().enumerate().rev() {
            waiting.entry(size.map(|side| side.max(1))).or_default().push(index);
        }
        let (mut spots, mut used, mut page) = (vec![Spot::default(); sizes.len()], UVec2::ONE, 0);
        while !waiting.is_empty() {
            let mut skyline = Skyline(vec![Ledge { x: 0, y: 0, width: page_size.x }]);
            while let Some((gap, ledge)) = skyline.lowest().filter(|(_, ledge)| ledge.y < page_size.y) {
                let mut narrow_enough = waiting.range_mut(..=[ledge.width, u32::MAX]).rev();
                let Some((&size, indices)) = narrow_enough.find(|(size, _)| size[1] <= page_size.y - ledge.y) else {
                    skyline.give_up(gap);
                    continue;
                };
                let row = indices.len().min((ledge.width / size[0]) as usize);
                for (index, column) in indices.drain(indices.len() - row..).zip(0..) {
                    spots[index] = Spot { page, at: [ledge.x + column * size[0], ledge.y] };
                }
                if indices.is_empty() {
                    waiting.remove(&size);
                }
                let taken = UVec2::new(row as u32 * size[0], size[1]);
                used = used.max(UVec2::new(ledge.x, ledge.y) + taken);
                skyline.build(gap, taken);
            }
            page += 1;
        }
        Self { size: used.into(), count: page, spots }
    }
}

#[derive(Clone, Copy)]
struct Ledge {
    x: u32,
    y: u32,
    width: u32,
}

/// The top of what has been packed, from left to right.
struct Skyline(Vec<Ledge>);

impl Skyline {
    fn lowest(&self) -> Option<(usize, Ledge)> {
        self.0.iter().copied().enumerate().min_by_key(|(_, ledge)| ledge.y)
    }

    /// Puts a rectangle on the left end of a ledge.
    fn build(&mut self, index: usize, size: UVec2) {
        let Ledge { x, y, width } = self.0[index];
        if size.x < width {
            self.0.insert(index + 1, Ledge { x: x + size.x, y, width: width - size.x });
        }
        self.0[index].width = size.x;
        self.raise(index, y + size.y);
    }

    /// Fills a gap that nothing fits, up to its lower neighbour.
    fn give_up(&mut self, index: usize) {
        let neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|beside| self.0.get(beside));
        self.raise(index, neighbours.map(|ledge| ledge.y).min().unwrap_or(u32::MAX));
    }

    fn raise(&mut self, index: usize, y: u32) {
        self.0[index].y = y;
        for right in [index + 1, index] {
            if (1..self.0.len()).contains(&right) && self.0[right - 1].y == self.0[right].y {
                self.0[right - 1].width += self.0.remove(right).width;
            }
        }
    }
}
