//! Where one passes from a patch to its neighbour.

use super::{CELL, patch::Patch, tile::SIDE};
use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

/// A stretch of a patch's edge.
#[derive(Clone, Copy)]
pub struct Portal {
    /// The patch beyond.
    pub to: usize,
    /// Its ends along x and z, in metres. Turning from the first to the second, as seen from inside, is positive.
    pub ends: [Vec2; 2],
}

/// For each patch, its portals. Every walkable cell is well clear of walls, so two that touch are joined unless they
/// are over `climb` levels apart.
pub fn between(patches: &[Patch], climb: u16) -> Vec<Vec<Portal>> {
    let edge = |corner: IVec2, axis: usize, patch: &Patch| (axis, corner[axis], patch.min[1 - axis].div_euclid(SIDE));
    let mut starting_at = FxHashMap::<_, Vec<usize>>::default();
    for (index, patch) in patches.iter().enumerate() {
        (0..2).for_each(|axis| starting_at.entry(edge(patch.min, axis, patch)).or_default().push(index));
    }
    let mut portals = vec![Vec::new(); patches.len()];
    for (from, patch) in patches.iter().enumerate() {
        for axis in 0..2 {
            for &to in starting_at.get(&edge(patch.max, axis, patch)).into_iter().flatten() {
                for [first, second] in openings(patch, &patches[to], axis, climb) {
                    let [first, second] = if axis == 0 { [first, second] } else { [second, first] };
                    portals[from].push(Portal { to, ends: [first, second] });
                    portals[to].push(Portal { to: from, ends: [second, first] });
                }
            }
        }
    }
    portals
}

/// The stretches over which one can step from `near` to `far`, which starts where `near` ends along `axis`.
fn openings(near: &Patch, far: &Patch, axis: usize, climb: u16) -> Vec<[Vec2; 2]> {
    let across = 1 - axis;
    let cell = |step: i32| IVec2::AXES[axis] * far.min[axis] + IVec2::AXES[across] * step;
    let shared = near.min[across].max(far.min[across])..near.max[across].min(far.max[across]);
    let is_open = |&step: &i32| near.level(cell(step)).abs_diff(far.level(cell(step))) <= climb.into();
    let open: Vec<_> = shared.filter(is_open).collect();
    let ends = |run: &[i32]| [run[0], run[run.len() - 1] + 1].map(|step| cell(step).as_vec2() * CELL);
    open.chunk_by(|step, next| step + 1 == *next).map(ends).collect()
}

/// For each patch, the first of those that it leads to.
pub fn islands(portals: &[Vec<Portal>]) -> Vec<usize> {
    let mut islands = vec![usize::MAX; portals.len()];
    for first in 0..portals.len() {
        let mut pending = vec![first];
        while let Some(patch) = pending.pop() {
            if islands[patch] == usize::MAX {
                islands[patch] = first;
                pending.extend(portals[patch].iter().map(|portal| portal.to));
            }
        }
    }
    islands
}
