//! Cuts a large mesh into compact parts, so that each can be culled and sorted by itself.

use glam::Vec3;
use moodroom_assets::Aabb;
use std::ops::Range;

/// Small enough to cull well; large enough that a draw call's cost does not show.
const MOST_TRIANGLES: usize = 2048;

/// A run of a mesh's indices.
pub struct Part {
    pub indices: Range<u32>,
    /// In object space.
    pub bounds: Aabb,
}

/// Reorders `indices`, which are triangles, into parts. Within a part the triangles keep their order, which is
/// usually a good one for the vertex cache.
pub fn split(indices: &mut [u32], positions: &[Vec3]) -> Vec<Part> {
    let triangles: Vec<[u32; 3]> = indices.as_chunks().0.to_vec();
    let corners = |triangle: &[u32; 3]| triangle.map(|index| positions[index as usize]);
    let mut centres: Vec<(Vec3, u32)> =
        triangles.iter().map(|triangle| corners(triangle).iter().sum()).zip(0..).collect();
    let (mut parts, mut written) = (Vec::new(), 0);
    let mut unsplit = vec![centres.as_mut_slice()];
    while let Some(group) = unsplit.pop() {
        if group.len() > MOST_TRIANGLES {
            let axis = Aabb::around(group.iter().map(|&(centre, _)| centre)).size().max_position();
            let middle = group.len() / 2;
            group.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            unsplit.extend(<[_; 2]>::from(group.split_at_mut(middle)));
            continue;
        }
        group.sort_unstable_by_key(|&(_, triangle)| triangle);
        let run = written..written + 3 * group.len();
        for (slot, &(_, triangle)) in indices[run.clone()].as_chunks_mut().0.iter_mut().zip(&*group) {
            *slot = triangles[triangle as usize];
        }
        let bounds = Aabb::around(indices[run.clone()].iter().map(|&index| positions[index as usize]));
        parts.push(Part { indices: run.start as u32..run.end as u32, bounds });
        written = run.end;
    }
    parts
}
