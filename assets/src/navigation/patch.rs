//! A piece of floor that is a rectangle when seen from above. It may rise and fall, as a flight of stairs does.

use super::{CELL, LEVEL, tile::SIDE};
use crate::Aabb;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rerecast::CompactHeightfield;
use std::sync::Arc;

/// Recast's numbers for the directions +x and +z.
const ALONG: [u8; 2] = [2, 1];

#[derive(Clone)]
pub struct Patch {
    /// In cells along x and z. The second is just outside.
    pub min: IVec2,
    pub max: IVec2,
    /// For each cell, row by row, the first level above the floor; just one if they are all the same.
    levels: Arc<[i32]>,
    pub bounds: Aabb,
}

impl Patch {
    pub fn new(min: IVec2, max: IVec2, mut levels: Vec<i32>) -> Self {
        let (lowest, highest) =
            levels.iter().fold((i32::MAX, i32::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        levels.truncate(if lowest == highest { 1 } else { usize::MAX });
        let corner = |cell: IVec2, level| Vec3::new(cell.x as f32 * CELL, height_of(level), cell.y as f32 * CELL);
        Self { min, max, levels: levels.into(), bounds: Aabb { min: corner(min, lowest), max: corner(max, highest) } }
    }

    /// Patches for all of a tile's floor. `corner` is the tile's first cell, and `base` the level of its bottom.
    pub fn cover(floor: &CompactHeightfield, border: i32, corner: IVec2, base: i32) -> Vec<Self> {
        let is_free = floor.areas.iter().map(|area| area.is_walkable()).collect();
        let (mut cutter, mut patches) = (Cutter { floor, border, is_free }, Vec::new());
        for cell in (0..SIDE * SIDE).map(|index| IVec2::new(index % SIDE, index / SIDE)) {
            for span in cutter.spans_at(cell) {
                if cutter.is_free[span] {
                    let rows = cutter.cut(cell, span);
                    let size = IVec2::new(rows[0].len() as i32, rows.len() as i32);
                    let levels = rows.iter().flatten().map(|&span| base + i32::from(floor.spans[span].y)).collect();
                    patches.push(Self::new(corner + cell, corner + cell + size, levels));
                }
            }
        }
        patches
    }

    /// That of its nearest cell.
    pub fn level(&self, cell: IVec2) -> i32 {
        let within = cell.clamp(self.min, self.max - 1) - self.min;
        *self.levels.get((within.y * (self.max.x - self.min.x) + within.x) as usize).unwrap_or(&self.levels[0])
    }

    /// Its point that is nearest when seen from above.
    pub fn under(&self, point: Vec2) -> Vec3 {
        let point = point.clamp(self.bounds.min.xz(), self.bounds.max.xz());
        Vec3::new(point.x, height_of(self.level((point / CELL).floor().as_ivec2())), point.y)
    }

    pub fn nearest(&self, point: Vec3) -> Vec3 {
        self.under(point.xz())
    }

    pub fn middle(&self) -> Vec3 {
        self.nearest(self.bounds.centre())
    }

    /// No point of it is nearer than the root of this.
    pub fn gap_squared(&self, point: Vec3) -> f32 {
        point.distance_squared(point.max(self.bounds.min).min(self.bounds.max))
    }
}

fn height_of(level: i32) -> f32 {
    (level as f32 - 0.5) * LEVEL
}

/// Cuts rectangles out of a tile's floor. Cells are counted from the tile's corner.
struct Cutter<'a> {
    floor: &'a CompactHeightfield,
    border: i32,
    /// For each span, whether it is walkable and in no patch yet.
    is_free: Vec<bool>,
}

impl Cutter<'_> {
    fn spans_at(&self, cell: IVec2) -> std::ops::Range<usize> {
        self.floor.cell_at((cell.x + self.border) as u16, (cell.y + self.border) as u16).index_range()
    }

    /// The free span that one steps on from `span`, going along an axis.
    fn next(&self, cell: IVec2, span: usize, axis: usize) -> Option<usize> {
        let (layer, cell) = (self.floor.spans[span].con(ALONG[axis])?, cell + IVec2::AXES[axis]);
        Some(self.spans_at(cell).start + usize::from(layer)).filter(|&next| cell[axis] < SIDE && self.is_free[next])
    }

    /// The spans of a rectangle that grows by a column and a row in turn, from `span` for as long as it can.
    fn cut(&mut self, corner: IVec2, span: usize) -> Vec<Vec<usize>> {
        let (mut rows, mut can_grow) = (vec![vec![span]], [true; 2]);
        while can_grow.contains(&true) {
            for (axis, can_grow) in can_grow.iter_mut().enumerate() {
                let (last_row, last_column) = (rows.len() - 1, rows[0].len() - 1);
                let edge = || match axis {
                    0 => self.beyond(corner + IVec2::X * last_column as i32, rows.iter().map(|it| it[last_column]), 0),
                    _ => self.beyond(corner + IVec2::Y * last_row as i32, rows[last_row].iter().copied(), 1),
                };
                match can_grow.then(edge).flatten() {
                    Some(column) if axis == 0 => rows.iter_mut().zip(column).for_each(|(row, span)| row.push(span)),
                    Some(row) => rows.push(row),
                    None => *can_grow = false,
                }
            }
        }
        rows.iter().flatten().for_each(|&span| self.is_free[span] = false);
        rows
    }

    /// The spans one step along `axis` from an edge that starts at `first`, if all are free and join up.
    fn beyond(&self, first: IVec2, edge: impl Iterator<Item = usize>, axis: usize) -> Option<Vec<usize>> {
        let (across, mut line) = (IVec2::AXES[1 - axis], Vec::new());
        for (span, step) in edge.zip(0..) {
            let cell = first + across * step;
            let next = self.next(cell, span, axis)?;
            if line
                .last()
                .is_some_and(|&last| self.next(cell + IVec2::AXES[axis] - across, last, 1 - axis) != Some(next))
            {
                return None;
            }
            line.push(next);
        }
        Some(line)
    }
}
