//! Where a probe grid's probes stand. They are in order of x, then y, then z.

use glam::{UVec3, Vec3};
use moodroom_assets::{Aabb, ProbeGrid};

#[derive(Clone, Copy)]
pub struct Grid {
    pub bounds: Aabb,
    /// In cells, each with a probe at its centre.
    pub size: UVec3,
}

impl Grid {
    pub fn of(probes: &ProbeGrid) -> Self {
        Self { bounds: probes.bounds, size: probes.size.into() }
    }

    pub fn cell(self, index: u32) -> UVec3 {
        let UVec3 { x, y, .. } = self.size;
        UVec3::new(index % x, index / x % y, index / (x * y))
    }

    pub fn index(self, cell: UVec3) -> usize {
        (cell.x + self.size.x * (cell.y + self.size.y * cell.z)) as usize
    }

    pub fn centre(self, index: u32) -> Vec3 {
        self.bounds.min + (self.cell(index).as_vec3() + 0.5) / self.size.as_vec3() * self.bounds.size()
    }
}

pub fn cell_centres(probes: &ProbeGrid) -> impl Iterator<Item = Vec3> {
    let grid = Grid::of(probes);
    (0..grid.size.element_product()).map(move |index| grid.centre(index))
}

pub fn nearest_probe(probes: &ProbeGrid, at: Vec3) -> Option<&[Vec3; 4]> {
    let grid @ Grid { bounds, size } = Grid::of(probes);
    let cell = ((at - bounds.min) / bounds.size() * size.as_vec3()).as_uvec3();
    probes.probes.get(grid.index(cell.min(size.saturating_sub(UVec3::ONE))))
}
