//! Cuts a mesh into charts: smooth, connected pieces that can be projected flat with little distortion.

use super::{outline::Outline, surface::Surface};
use crate::Mesh;
use glam::{Affine3A, Vec2, Vec3};
use std::ops::Range;

/// The cosine of the steepest a triangle may lean from its chart's plane, and so the most it is squeezed.
pub(super) const STEEPEST: f32 = 0.66;

/// A mesh cut into flat pieces, measured in metres. Degenerate triangles belong to none.
#[derive(Clone, Debug)]
pub struct Charts {
    pieces: Vec<Piece>,
    /// Chart by chart.
    triangles: Vec<u32>,
    /// For each of the mesh's triangles, its corners from 0 to 1 across its chart's box.
    pub(super) corners: Vec<[Vec2; 3]>,
}

#[derive(Clone, Debug)]
struct Piece {
    triangles: Range<usize>,
    size: Vec2,
    area: f32,
}

/// One of the [`Charts`].
#[derive(Clone, Copy, Debug)]
pub struct Chart<'a> {
    /// Its place in [`Charts::iter`].
    pub index: usize,
    /// Indices into [`Mesh::triangles`].
    pub triangles: &'a [u32],
    /// The width and height of its box, in metres.
    pub size: Vec2,
    /// In square metres.
    pub area: f32,
}

impl Charts {
    /// Cuts up a mesh as it is stretched by `world_from_object`.
    pub fn new(mesh: &Mesh, world_from_object: &Affine3A) -> Self {
        let surface = Surface::new(mesh, world_from_object);
        let count = surface.faces.len();
        let mut seeds: Vec<u32> = (0..count as u32).filter(|&seed| surface.faces[seed as usize].1 > 0.0).collect();
        // Largest first. Only the area's top bits count, so that an even mesh keeps its order, which caches like.
        seeds.sort_by_key(|&seed| std::cmp::Reverse(surface.faces[seed as usize].1.to_bits() >> 22));

        let charts = Self { pieces: Vec::new(), triangles: Vec::new(), corners: vec![[Vec2::ZERO; 3]; count] };
        let mut cutter =
            Cutter { surface, charts, groups: vec![UNCUT; count], last: UNCUT, outline: Outline::default() };
        for seed in seeds {
            if cutter.groups[seed as usize] == UNCUT {
                let axis = cutter.surface.faces[seed as usize].0;
                let triangles = cutter.grow(seed, axis);
                cutter.flatten(&triangles, axis);
            }
        }
        cutter.charts
    }

    /// Every chart.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Chart<'_>> + Clone {
        self.pieces.iter().enumerate().map(|(index, piece)| Chart {
            index,
            triangles: &self.triangles[piece.triangles.clone()],
            size: piece.size,
            area: piece.area,
        })
    }
}

const UNCUT: u32 = 0;

struct Cutter<'a> {
    surface: Surface<'a>,
    charts: Charts,
    /// Which group each triangle is in for now.
    groups: Vec<u32>,
    last: u32,
    outline: Outline,
}

impl Cutter<'_> {
    /// Moves into a new group all that can be reached from `seed` inside its group and faces `axis`, nearest first.
    fn grow(&mut self, seed: u32, axis: Vec3) -> Vec<u32> {
        self.last += 1;
        let from = std::mem::replace(&mut self.groups[seed as usize], self.last);
        let (mut grown, mut done) = (vec![seed], 0);
        while let Some(&triangle) = grown.get(done) {
            for next in self.surface.neighbours[triangle as usize].into_iter().flatten() {
                if self.groups[next as usize] == from && self.surface.faces[next as usize].0.dot(axis) >= STEEPEST {
                    self.groups[next as usize] = self.last;
                    grown.push(next);
                }
            }
            done += 1;
        }
        grown
    }

    /// Makes a chart of a group, or several if it would lie over itself, as a spiral ramp does.
    fn flatten(&mut self, triangles: &[u32], axis: Vec3) {
        let (right, group) = (axis.any_orthonormal_vector(), self.groups[triangles[0] as usize]);
        let up = axis.cross(right);
        self.outline.clear();
        for &triangle in triangles {
            let flat = self.surface.corners(triangle, triangles[0]).map(|at| Vec2::new(at.dot(right), at.dot(up)));
            self.charts.corners[triangle as usize] = flat;
            for (i, neighbour) in self.surface.neighbours[triangle as usize].into_iter().enumerate() {
                if neighbour.is_none_or(|neighbour| self.groups[neighbour as usize] != group) {
                    self.outline.add_edge(flat[i], flat[(i + 1) % 3], flat[(i + 2) % 3]);
                }
            }
        }
        let (turn, [low, high]) = self.outline.straighten();
        let size = (high - low).max(Vec2::splat(f32::MIN_POSITIVE));
        if triangles.len() > 2 && self.outline.overlaps_itself(size.x) {
            return self.halve(triangles, axis);
        }
        for &triangle in triangles {
            for corner in &mut self.charts.corners[triangle as usize] {
                *corner = ((turn.rotate(*corner) - low) / size).max(Vec2::ZERO).min(Vec2::ONE);
            }
        }
        let area = triangles.iter().map(|&triangle| self.surface.faces[triangle as usize].1).sum();
        let first = self.charts.triangles.len();
        self.charts.triangles.extend(triangles);
        self.charts.pieces.push(Piece { triangles: first..first + triangles.len(), size, area });
    }

    fn halve(&mut self, triangles: &[u32], axis: Vec3) {
        for half in triangles.chunks(triangles.len().div_ceil(2)) {
            self.last += 1;
            let group = self.last;
            half.iter().for_each(|&triangle| self.groups[triangle as usize] = group);
            for &seed in half {
                if self.groups[seed as usize] == group {
                    let connected = self.grow(seed, axis);
                    self.flatten(&connected, axis);
                }
            }
        }
    }
}
