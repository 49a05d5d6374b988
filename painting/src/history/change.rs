//! The texels that differ on the other side of a step. Swapping them in both undoes and redoes it.

use crate::surface::{RUN, RUNS, TEXELS};
use moodroom_assets::{CornerUvs, ObjectId, PaintLayer, PaintTile, ReliefTile, Scene, TileAt};
use std::{collections::BTreeSet, sync::Arc};

/// A tile's colour and its relief, where it has them.
pub(crate) type Planes<'a> = (Option<&'a PaintTile>, Option<&'a ReliefTile>);

struct Patch {
    at: TileAt,
    is_relief: bool,
    /// A bit for each run that differs.
    runs: [u64; RUNS / 64],
}

/// What a stroke did to one object.
pub(crate) struct LayerChange {
    pub object: ObjectId,
    /// The patches mean nothing in any other layout.
    uvs: CornerUvs,
    patches: Vec<Patch>,
    /// Their runs, one after another.
    pub(super) held: Vec<u16>,
}

fn planes(layer: &PaintLayer, at: TileAt) -> Planes<'_> {
    (layer.tiles.get(&at).map(|tile| &**tile), layer.relief.get(&at).map(|tile| &**tile))
}

impl LayerChange {
    /// The way back from one state of a layer to an earlier one, unless they are the same.
    pub fn between(object: ObjectId, before: &PaintLayer, after: &PaintLayer) -> Option<Self> {
        let places = [before, after].into_iter().flat_map(|layer| layer.tiles.keys().chain(layer.relief.keys()));
        Self::of(object, after, BTreeSet::from_iter(places).into_iter().map(|&at| (at, planes(before, at))))
    }

    /// The same, given what some tiles were.
    pub fn of<'a>(
        object: ObjectId,
        now: &PaintLayer,
        were: impl Iterator<Item = (TileAt, Planes<'a>)>,
    ) -> Option<Self> {
        let mut change = Self { object, uvs: now.uvs.clone(), patches: Vec::new(), held: Vec::new() };
        for (at, (old_color, old_relief)) in were {
            let (color, relief) = planes(now, at);
            change.add(at, false, [old_color, color].map(|tile| tile.unwrap_or(&[[0; 4]; _]).as_flattened()));
            change.add(at, true, [old_relief, relief].map(|tile| tile.unwrap_or(&[0; _]).as_slice()));
        }
        change.held.shrink_to_fit();
        (!change.patches.is_empty()).then_some(change)
    }

    fn add(&mut self, at: TileAt, is_relief: bool, [old, new]: [&[u16]; 2]) {
        let (mut runs, length) = ([0; _], old.len() / TEXELS * RUN);
        for (index, (old, _)) in old.chunks(length).zip(new.chunks(length)).enumerate().filter(|(_, it)| it.0 != it.1) {
            runs[index / 64] |= 1 << (index % 64);
            self.held.extend_from_slice(old);
        }
        self.patches.extend(runs.iter().any(|&bits| bits != 0).then_some(Patch { at, is_relief, runs }));
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.patches) + size_of_val(&*self.held)
    }

    pub fn swap(&mut self, scene: &mut Scene) {
        if !scene.paint(self.object).is_some_and(|layer| Arc::ptr_eq(&layer.uvs, &self.uvs)) {
            return;
        }
        let mut held = self.held.as_mut_slice();
        for &Patch { at, is_relief, runs } in &self.patches {
            let plane = if is_relief {
                scene.relief_tile_mut(self.object, at).map(|tile| tile.as_mut_slice())
            } else {
                scene.paint_tile_mut(self.object, at).map(|tile| tile.as_flattened_mut())
            };
            let Some(plane) = plane else { return };
            let length = plane.len() / TEXELS * RUN;
            let differs = |index: usize| runs[index / 64] & 1 << (index % 64) != 0;
            for (_, run) in plane.chunks_mut(length).enumerate().filter(|&(index, _)| differs(index)) {
                held.split_off_mut(..length).into_iter().for_each(|other| run.swap_with_slice(other));
            }
            free_if_clear(scene, self.object, at);
        }
    }
}

/// Frees a tile's colour and its relief, each if nothing is left of it.
pub(crate) fn free_if_clear(scene: &mut Scene, object: ObjectId, at: TileAt) {
    let Some((color, relief)) = scene.paint(object).map(|layer| planes(layer, at)) else { return };
    let (is_clear, is_flat) = (color == Some(&[[0; 4]; _]), relief == Some(&[0; _]));
    if is_clear {
        scene.remove_paint_tile(object, at);
    }
    if is_flat {
        scene.remove_relief_tile(object, at);
    }
}
