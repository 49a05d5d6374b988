//! One sparse image of tiles with its mips, which knows what has changed in it.

use glam::{U16Vec4, UVec2, UVec4, Vec4};
use moodroom_assets::{PaintTile, TILE_SIDE, TileAt};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The level at which a tile is one texel.
pub const COARSEST: usize = TILE_SIDE.ilog2() as usize;
const SIDE: u32 = TILE_SIDE as u32;
static CLEAR: PaintTile = [[0; 4]; _];

/// The first texel of a rectangle in a tile or a slot, and the one past its last.
pub type Area = [UVec2; 2];
pub type Areas = FxHashMap<TileAt, Area>;

pub fn include(areas: &mut Areas, at: TileAt, [from, to]: Area) {
    areas.entry(at).and_modify(|area| *area = [area[0].min(from), area[1].max(to)]).or_insert([from, to]);
}

#[derive(Default)]
pub struct Pyramid {
    levels: [FxHashMap<TileAt, Arc<PaintTile>>; COARSEST + 1],
}

impl Pyramid {
    fn tile(&self, level: usize, at: TileAt) -> &PaintTile {
        self.levels[level].get(&at).map_or(&CLEAR, |tile| tile)
    }

    /// Replaces a tile of the finest level, and says where it differs.
    pub fn set(&mut self, at: TileAt, tile: Option<Arc<PaintTile>>) -> Option<Area> {
        let old = match tile {
            Some(tile) => self.levels[0].insert(at, tile),
            None => self.levels[0].remove(&at),
        };
        let rows = old.as_deref().unwrap_or(&CLEAR).chunks(TILE_SIDE).zip(self.tile(0, at).chunks(TILE_SIDE));
        let changed = (0..).zip(rows).filter(|(_, (old, new))| old != new).filter_map(|(y, (old, new))| {
            let differs = |&x: &u32| old[x as usize] != new[x as usize];
            Some([UVec2::new((0..SIDE).find(differs)?, y), UVec2::new((0..SIDE).rfind(differs)?, y) + 1])
        });
        changed.reduce(|all, row| [all[0].min(row[0]), all[1].max(row[1])])
    }

    /// Averages some areas of a level into the level above, and says where they went.
    pub fn shrink(&mut self, level: usize, areas: &Areas) -> Areas {
        let ((finer, coarser), mut shrunk) = (self.levels.split_at_mut(level + 1), Areas::default());
        for (at, &[from, to]) in areas {
            let child = finer[level].get(at).map_or(&CLEAR, |tile| tile);
            let parent = Arc::make_mut(coarser[0].entry(at.map(|at| at / 2)).or_insert_with(|| Arc::new(CLEAR)));
            let (corner, from, to) = (UVec2::from(at.map(|at| u32::from(at % 2) * SIDE / 2)), from / 2, (to + 1) / 2);
            for y in from.y..to.y {
                for x in from.x..to.x {
                    let texel = |step: u32| U16Vec4::from(child[(2 * (y * SIDE + x) + step) as usize]).as_uvec4();
                    let sum: UVec4 = texel(0) + texel(1) + texel(SIDE) + texel(SIDE + 1);
                    parent[((corner.y + y) * SIDE + corner.x + x) as usize] = ((sum + 2) / 4).as_u16vec4().into();
                }
            }
            include(&mut shrunk, at.map(|at| at / 2), [corner + from, corner + to]);
        }
        shrunk
    }

    /// An area of a tile from 0 to 1. It may take in the first column and row of the next tiles.
    pub fn texels(&self, level: usize, [x, y]: TileAt, [from, to]: Area) -> Vec<Vec4> {
        let tiles = [0, 1].map(|down| [0, 1].map(|right| self.tile(level, [x + right, y + down])));
        let ([from_x, from_y], [to_x, to_y]) = (from.as_usizevec2().into(), to.as_usizevec2().into());
        let share = |&texel: &[u16; 4]| U16Vec4::from(texel).as_vec4() * (1.0 / 65535.0);
        let mut texels = Vec::with_capacity((to_x - from_x) * (to_y - from_y));
        for row in from_y..to_y {
            let ([own, right], start) = (tiles[row / TILE_SIDE], row % TILE_SIDE * TILE_SIDE);
            texels.extend(own[start + from_x..start + to_x.min(TILE_SIDE)].iter().map(share));
            texels.extend((to_x > TILE_SIDE).then(|| share(&right[start])));
        }
        texels
    }
}
