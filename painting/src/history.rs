//! Undo and redo, in bounded memory however large the strokes are.

mod change;
mod shelf;

pub(crate) use change::{LayerChange, free_if_clear};
use moodroom_assets::Scene;
use shelf::{Shelf, Ticket};
use std::{collections::VecDeque, io};

const MAX_STEPS: usize = 1000;
const MEMORY: u64 = 256 << 20;
/// So many steps are kept even if they do not fit in memory, up to `DISK` bytes in all.
const SURE_STEPS: usize = 200;
const DISK: u64 = 8 << 30;

struct Step {
    stroke: u64,
    changes: Vec<LayerChange>,
    bytes: u64,
    /// Where the texels of the first changes are, if not in memory.
    shelved: Vec<Ticket>,
}

pub(crate) struct History {
    steps: VecDeque<Step>,
    /// How many of them are in force.
    done: usize,
    memory: u64,
    shelf: Shelf,
}

impl Default for History {
    fn default() -> Self {
        Self { steps: VecDeque::new(), done: 0, memory: MEMORY, shelf: Shelf::default() }
    }
}

impl History {
    pub fn push(&mut self, stroke: u64, changes: Vec<LayerChange>) {
        self.forget(self.done..self.steps.len());
        self.steps.push_back(Step { stroke, bytes: bytes_of(&changes), changes, shelved: Vec::new() });
        self.done += 1;
        let mut total = 0;
        let fits = |(count, step): &(usize, &Step)| {
            total += step.bytes;
            *count == 0 || total <= if *count < SURE_STEPS { DISK } else { self.memory }
        };
        let kept = self.steps.iter().rev().enumerate().take(MAX_STEPS).take_while(fits).count();
        self.forget(0..self.steps.len() - kept);
        self.make_room();
    }

    /// Returns the stroke that was undone.
    pub fn undo(&mut self, scene: &mut Scene) -> Option<u64> {
        let stroke = self.swap(self.done.checked_sub(1)?, scene)?;
        self.done -= 1;
        self.make_room();
        Some(stroke)
    }

    /// Returns the stroke that was redone.
    pub fn redo(&mut self, scene: &mut Scene) -> Option<u64> {
        let stroke = self.swap(self.done, scene)?;
        self.done += 1;
        self.make_room();
        Some(stroke)
    }

    fn swap(&mut self, step: usize, scene: &mut Scene) -> Option<u64> {
        let step = self.steps.get_mut(step)?;
        step.fetch(&mut self.shelf).ok()?;
        step.changes.iter_mut().for_each(|change| change.swap(scene));
        step.bytes = bytes_of(&step.changes);
        Some(step.stroke)
    }

    fn forget(&mut self, steps: std::ops::Range<usize>) {
        self.done -= steps.end.min(self.done).saturating_sub(steps.start);
        self.steps.drain(steps).flat_map(|step| step.shelved).for_each(|ticket| self.shelf.release(&ticket));
    }

    /// Shelves the steps that are farthest from the present. With no disk to be had, it forgets them.
    fn make_room(&mut self) {
        let in_memory = || self.steps.iter().enumerate().filter(|(_, step)| step.shelved.is_empty());
        if in_memory().map(|(_, step)| step.bytes).sum::<u64>() <= self.memory || in_memory().count() == 1 {
            return;
        }
        let farthest = in_memory().map(|(index, _)| index).max_by_key(|index| (2 * index + 1).abs_diff(2 * self.done));
        let Some(index) = farthest else { return };
        if self.steps[index].shelve(&mut self.shelf).is_err() {
            self.forget(if index < self.done { 0..index + 1 } else { index..self.steps.len() });
        }
        self.make_room();
    }
}

fn bytes_of(changes: &[LayerChange]) -> u64 {
    changes.iter().map(|change| change.bytes() as u64).sum()
}

impl Step {
    fn shelve(&mut self, shelf: &mut Shelf) -> io::Result<()> {
        for change in &mut self.changes {
            self.shelved.push(shelf.put(&change.held)?);
            change.held = Vec::new();
        }
        Ok(())
    }

    fn fetch(&mut self, shelf: &mut Shelf) -> io::Result<()> {
        while let Some(ticket) = self.shelved.last() {
            self.changes[self.shelved.len() - 1].held = shelf.read(ticket)?;
            shelf.release(ticket);
            self.shelved.pop();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use moodroom_assets::{Light, LightKind, Object, PaintLayer};

    #[test]
    fn two_hundred_steps_are_kept_however_little_of_them_fits_in_memory() {
        let mut scene = Scene::new();
        let id = scene.add(Object::light(Light::new(LightKind::Point, 1.0)));
        scene.set_paint(id, Some(PaintLayer::blank([].into(), [3, 1])));
        let (mut history, mut states) = (History { memory: 500_000, ..History::default() }, Vec::new());
        for step in 1..=230 {
            let before = scene.paint(id).unwrap().clone();
            for column in 0..3 {
                scene.paint_tile_mut(id, [column, 0]).unwrap().fill([step, column, 0, step]);
            }
            history.push(step.into(), Vec::from_iter(LayerChange::between(id, &before, scene.paint(id).unwrap())));
            states.push(scene.paint(id).unwrap().clone());
        }
        let in_memory = |history: &History| -> usize {
            history.steps.iter().flat_map(|step| &step.changes).map(LayerChange::bytes).sum()
        };
        for step in (31..=230).rev() {
            assert_eq!(history.undo(&mut scene), Some(step as u64));
            assert!(scene.paint(id) == Some(&states[step - 2]) && in_memory(&history) < 550_000);
        }
        assert_eq!(history.undo(&mut scene), None);
        for state in &states[30..] {
            assert!(history.redo(&mut scene).is_some() && scene.paint(id) == Some(state));
        }
    }

    #[test]
    fn paint_on_a_bare_surface_holds_no_texels_to_undo() {
        let mut layer = PaintLayer::blank([].into(), [1, 1]);
        let bare = layer.clone();
        layer.tiles.insert([0, 0], [[9; 4]; _].into());
        assert!(LayerChange::between(Default::default(), &bare, &layer).unwrap().bytes() < 100);
    }
}
