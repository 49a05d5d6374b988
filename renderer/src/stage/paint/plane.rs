//! A layer's colour or its relief as it was last uploaded, and what has changed since.

use super::{
    TILE,
    mips::{Area, coarsened, hull, within},
};
use glam::{U16Vec2, UVec2};
use moodroom_assets::{TILE_SIDE, TileAt};
use rustc_hash::FxHashMap;
use std::{ops::Range, sync::Arc};

type Tiles<T> = FxHashMap<TileAt, Arc<[T; TILE_SIDE * TILE_SIDE]>>;

pub struct Plane<T> {
    /// The words of its page table.
    pub table: Range<usize>,
    /// In texels.
    pub size: UVec2,
    /// What the GPU's copy was made from. The scene shares them.
    pub shown: Tiles<T>,
}

impl<T: PartialEq> Plane<T> {
    pub fn area_of(&self, at: TileAt) -> Option<Area> {
        let corner = U16Vec2::from(at).as_uvec2() * TILE;
        corner.cmplt(self.size).all().then_some([corner, corner + TILE])
    }

    /// Takes in a tile as it is now, and says where that differs, and `margin` texels around.
    pub fn catch_up(&mut self, now: &Tiles<T>, at: TileAt, margin: u32) -> Option<Area> {
        let [corner, _] = self.area_of(at)?;
        let new = now.get(&at);
        let old = if let Some(new) = new { self.shown.insert(at, new.clone()) } else { self.shown.remove(&at) };
        let [from, to] = match (old, new) {
            (None, None) => None,
            (Some(old), Some(new)) => differing(&*old, &**new),
            _ => Some([UVec2::ZERO, UVec2::splat(TILE)]),
        }?;
        Some([(corner + from).saturating_sub(UVec2::splat(margin)), (corner + to + margin).min(self.size)])
    }

    pub fn has_tiles_under(&self, level: usize, area: Area) -> bool {
        within(coarsened(area, TILE >> level)).any(|tile| self.shown.contains_key(&tile.as_u16vec2().to_array()))
    }
}

fn differing<T: PartialEq>(old: &[T], new: &[T]) -> Option<Area> {
    let rows = (0..).zip(old.chunks(TILE_SIDE).zip(new.chunks(TILE_SIDE))).filter(|(_, (old, new))| old != new);
    let spans = rows.filter_map(|(y, (old, new))| {
        let differs = |&x: &u32| old[x as usize] != new[x as usize];
        Some([UVec2::new((0..TILE).find(differs)?, y), UVec2::new((0..TILE).rfind(differs)?, y) + 1])
    });
    spans.reduce(hull)
}
