//! Undo and redo. A step holds only the texels that its stroke changed, and swapping them in both undoes and redoes it.

use crate::surface::RUN;
use moodroom_assets::{CornerUvs, ObjectId, PaintTile, Scene, TileAt};
use std::{collections::VecDeque, sync::Arc};

/// The oldest steps are forgotten past either of these. The newest is always kept.
const MAX_STEPS: usize = 1000;
const MAX_BYTES: usize = 256 << 20;

type Texels = [[u16; 4]; RUN];

/// The runs of one tile that differ on the other side of a step.
pub(crate) struct Patch {
    at: TileAt,
    runs: Box<[(u16, Texels)]>,
}

impl Patch {
    pub fn between(at: TileAt, before: Option<&PaintTile>, after: &PaintTile) -> Option<Self> {
        let old = |run: u16| before.map_or([[0; 4]; RUN], |before| before.as_chunks().0[usize::from(run)]);
        let runs = (0..).zip(after.as_chunks::<RUN>().0).filter(|&(run, new)| old(run) != *new);
        let runs: Box<[_]> = runs.map(|(run, _)| (run, old(run))).collect();
        (!runs.is_empty()).then_some(Self { at, runs })
    }
}

/// What a stroke did to one object.
pub(crate) struct LayerChange {
    pub object: ObjectId,
    /// The patches mean nothing in any other layout.
    pub uvs: CornerUvs,
    pub patches: Vec<Patch>,
}

impl LayerChange {
    pub fn swap(&mut self, scene: &mut Scene) {
        if !scene.paint(self.object).is_some_and(|layer| Arc::ptr_eq(&layer.uvs, &self.uvs)) {
            return;
        }
        for Patch { at, runs } in &mut self.patches {
            let Some(tile) = scene.paint_tile_mut(self.object, *at) else { continue };
            runs.iter_mut()
                .for_each(|(run, held)| std::mem::swap(&mut tile.as_chunks_mut().0[usize::from(*run)], held));
            if is_clear(tile) {
                scene.remove_paint_tile(self.object, *at);
            }
        }
    }
}

fn is_clear(tile: &PaintTile) -> bool {
    tile.iter().all(|texel| *texel == [0; 4])
}

struct Step {
    stroke: u64,
    changes: Vec<LayerChange>,
    bytes: usize,
}

#[derive(Default)]
pub(crate) struct History {
    steps: VecDeque<Step>,
    /// How many of them are in force.
    done: usize,
    bytes: usize,
}

impl History {
    pub fn push(&mut self, stroke: u64, changes: Vec<LayerChange>) {
        let patches = changes.iter().flat_map(|change| &change.patches);
        let bytes = patches.map(|patch| size_of::<Patch>() + size_of_val(&*patch.runs)).sum();
        self.bytes -= self.steps.drain(self.done..).map(|undone| undone.bytes).sum::<usize>();
        self.bytes += bytes;
        while (self.bytes > MAX_BYTES || self.steps.len() >= MAX_STEPS)
            && let Some(oldest) = self.steps.pop_front()
        {
            self.bytes -= oldest.bytes;
        }
        self.steps.push_back(Step { stroke, changes, bytes });
        self.done = self.steps.len();
    }

    /// Returns the stroke that was undone.
    pub fn undo(&mut self, scene: &mut Scene) -> Option<u64> {
        self.done = self.done.checked_sub(1)?;
        self.swap(self.done, scene)
    }

    /// Returns the stroke that was redone.
    pub fn redo(&mut self, scene: &mut Scene) -> Option<u64> {
        self.swap(self.done, scene).inspect(|_| self.done += 1)
    }

    fn swap(&mut self, step: usize, scene: &mut Scene) -> Option<u64> {
        let step = self.steps.get_mut(step)?;
        step.changes.iter_mut().for_each(|change| change.swap(scene));
        Some(step.stroke)
    }
}
