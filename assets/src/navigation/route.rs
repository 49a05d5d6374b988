//! The way between two spots: A* finds the patches, and a string is pulled tight through them.

use super::{NavMesh, Spot, portals::Portal};
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::{cmp::Reverse, collections::BinaryHeap};

/// A line that misses a portal by less than this many metres passes it.
const GRAZE: f32 = 1e-3;

/// The best way into a patch so far.
#[derive(Clone, Copy)]
struct Arrival {
    at: Vec2,
    walked: f32,
    /// The patch before, and which of its portals leads here.
    by: Option<(usize, usize)>,
    is_final: bool,
}

impl NavMesh {
    /// Both spots are on one island.
    pub(super) fn route(&self, start: Spot, goal: Spot) -> Vec<Vec3> {
        let mut corners: Vec<Spot> = Vec::new();
        // Many rows of patches are about as short as each other, and the string may catch on the side of the one found.
        for corner in self.pull_string(start, &self.corridor(start, goal), goal) {
            while corners.len() >= 2 && self.is_straight(corners[corners.len() - 2], corner) {
                corners.pop();
            }
            corners.push(corner);
        }
        corners.into_iter().map(|corner| corner.at).collect()
    }

    fn corridor(&self, start: Spot, goal: Spot) -> Vec<Portal> {
        let unvisited = Arrival { at: start.at.xz(), walked: f32::INFINITY, by: None, is_final: false };
        let (mut arrivals, end) = (vec![unvisited; self.patches.len()], goal.at.xz());
        arrivals[start.patch].walked = 0.0;
        // The bits of floats that are not negative sort as the floats do.
        let mut frontier = BinaryHeap::from([Reverse((0, start.patch))]);
        while let Some(Reverse((_, patch))) = frontier.pop().filter(|next| next.0.1 != goal.patch) {
            let here = arrivals[patch];
            if std::mem::replace(&mut arrivals[patch].is_final, true) {
                continue;
            }
            for (index, portal) in self.portals[patch].iter().enumerate() {
                let (at, known) = (portal.best_crossing(here.at, end), &mut arrivals[portal.to]);
                let walked = here.walked + here.at.distance(at);
                let estimate = walked + at.distance(end);
                if !known.is_final && estimate < known.walked + known.at.distance(end) {
                    *known = Arrival { at, walked, by: Some((patch, index)), is_final: false };
                    frontier.push(Reverse((estimate.to_bits(), portal.to)));
                }
            }
        }
        let back = std::iter::successors(arrivals[goal.patch].by, |&(patch, _)| arrivals[patch].by);
        let mut corridor: Vec<_> = back.map(|(patch, index)| self.portals[patch][index]).collect();
        corridor.reverse();
        corridor
    }

    /// The funnel algorithm: each side of the funnel narrows until it crosses the other, which then gives a corner.
    fn pull_string(&self, start: Spot, corridor: &[Portal], goal: Spot) -> Vec<Spot> {
        let last = Portal { to: goal.patch, ends: [goal.at.xz(); 2] };
        let portal = |index: usize| corridor.get(index).unwrap_or(&last);
        let (mut corners, mut apex, mut index) = (vec![start], start.at.xz(), 0);
        let mut sides = [(apex, 0); 2];
        while index <= corridor.len() {
            for (side, inward) in [(0, 1.0), (1, -1.0)] {
                let end = portal(index).ends[side];
                let turn_from = |point: Vec2| inward * (point - apex).perp_dot(end - apex);
                let (other, other_index) = sides[1 - side];
                if turn_from(sides[side].0) < 0.0 {
                    continue;
                }
                if turn_from(other) <= 0.0 {
                    sides[side] = (end, index);
                    continue;
                }
                let patch = portal(other_index).to;
                corners.push(Spot { at: self.patches[patch].under(other), patch });
                (apex, index, sides) = (other, other_index, [(other, other_index); 2]);
                break;
            }
            index += 1;
        }
        corners.push(goal);
        corners
    }

    /// Whether the straight line between two spots stays on the mesh.
    fn is_straight(&self, from: Spot, to: Spot) -> bool {
        let (start, along) = (from.at.xz(), (to.at - from.at).xz());
        let (mut crossed, mut done) = (vec![from.patch], 0);
        while let Some(&patch) = crossed.get(done) {
            if patch == to.patch || self.patches[patch].nearest(to.at).distance(to.at) < GRAZE {
                return true;
            }
            // Through a corner, it may pass more than one.
            for portal in self.portals[patch].iter().filter(|portal| portal.is_passed_by(start, along)) {
                if !crossed.contains(&portal.to) {
                    crossed.push(portal.to);
                }
            }
            done += 1;
        }
        false
    }
}

impl Portal {
    /// Its point that makes the way between two others shortest.
    fn best_crossing(&self, from: Vec2, to: Vec2) -> Vec2 {
        let [first, second] = self.ends;
        let [near, far] = [from, to].map(|point| (second - first).perp_dot(point - first).abs());
        from.lerp(to, near / (near + far).max(f32::MIN_POSITIVE)).clamp(first.min(second), first.max(second))
    }

    /// Whether a segment goes out through it.
    fn is_passed_by(&self, start: Vec2, along: Vec2) -> bool {
        let [first, second] = self.ends;
        let share = (first - start).perp_dot(second - first) / along.perp_dot(second - first);
        let meeting = start + along * share.clamp(0.0, 1.0);
        along.perp_dot(second - first) > 0.0
            && meeting.distance(meeting.max(first.min(second)).min(first.max(second))) < GRAZE
    }
}
