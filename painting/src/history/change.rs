//! The texels that differ on the other side of a step. Swapping them in both undoes and redoes it.

use crate::surface::{RUN, RUNS, TEXELS};
use moodroom_assets::{CornerUvs, ObjectId, PaintLayer, PaintTile, ReliefTile, Scene, TileAt};
use std::{collections::BTreeSet, sync::Arc};

/// A tile's colour and its relief, where it has them.
pub(crate) type Planes<'a> = (Option<&'a PaintTile>, Option<&'a ReliefTile>);

struct Patch {
    at: TileAt,
    is_relief: bool,
    /// The runs that differ, and those of them that are not clear on the other side. Only these are held.
    runs: Runs,
    filled: Runs,
}

/// A bit for each run of a tile.
#[derive(Clone, Copy, Default, PartialEq)]
struct Runs([u64; RUNS / 64]);

impl Runs {
    fn has(&self, index: usize) -> bool {
        self.0[index / 64] & 1 << (index % 64) != 0
    }

    fn add(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    fn hold(&mut self, index: usize, run: &[u16], held: &mut Vec<u16>) {
        if run.iter().fold(0, |bits, value| bits | value) != 0 {
            self.add(index);
            held.extend_from_slice(run);
        }
    }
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
        let (mut runs, mut filled, length) = (Runs::default(), Runs::default(), old.len() / TEXELS * RUN);
        for (index, (old, _)) in old.chunks(length).zip(new.chunks(length)).enumerate().filter(|(_, it)| it.0 != it.1) {
            runs.add(index);
            filled.hold(index, old, &mut self.held);
        }
        self.patches.extend((runs != Runs::default()).then_some(Patch { at, is_relief, runs, filled }));
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.patches) + size_of_val(&*self.held)
    }

    pub fn swap(&mut self, scene: &mut Scene) {
        if !scene.paint(self.object).is_some_and(|layer| Arc::ptr_eq(&layer.uvs, &self.uvs)) {
            return;
        }
        let other_side = std::mem::take(&mut self.held);
        let mut incoming = other_side.as_slice();
        for &mut Patch { at, is_relief, runs, ref mut filled } in &mut self.patches {
            let plane = if is_relief {
                scene.relief_tile_mut(self.object, at).map(|tile| tile.as_mut_slice())
            } else {
                scene.paint_tile_mut(self.object, at).map(|tile| tile.as_flattened_mut())
            };
            let Some(plane) = plane else { return };
            let (length, was_filled) = (plane.len() / TEXELS * RUN, std::mem::take(filled));
            for (index, run) in plane.chunks_mut(length).enumerate().filter(|&(index, _)| runs.has(index)) {
                filled.hold(index, run, &mut self.held);
                match was_filled.has(index).then(|| incoming.split_off(..length)).flatten() {
                    Some(other) => run.copy_from_slice(other),
                    None => run.fill(0),
                }
            }
            free_if_clear(scene, self.object, at);
        }
        self.held.shrink_to_fit();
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
