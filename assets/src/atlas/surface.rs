//! Which triangles of a mesh continue one another smoothly, whatever its vertices share.

use crate::Mesh;
use glam::{Affine3A, Mat3A, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The cosine of the angle between shading normals past which an edge is a crease: light jumps there.
const CREASE: f32 = 0.9;
/// How many of the triangles around one edge are tried as a partner, so that a pile of duplicates stays cheap.
const PARTNERS_TRIED: usize = 8;

/// A mesh at its size in the world, with equal positions welded.
pub(super) struct Surface<'a> {
    mesh: &'a Mesh,
    world_from_object: Mat3A,
    /// Each triangle's unit normal and its area in square metres; both are zero if it is degenerate.
    pub faces: Vec<(Vec3, f32)>,
    /// For each triangle, the one across the edge that starts at each corner.
    pub neighbours: Vec<[Option<u32>; 3]>,
}

impl<'a> Surface<'a> {
    pub fn new(mesh: &'a Mesh, world_from_object: &Affine3A) -> Self {
        let world_from_object = world_from_object.matrix3;
        let face = |triangle| {
            let [a, b, c] = mesh.triangle_positions(triangle);
            let cross = (world_from_object * (b - a)).as_dvec3().cross((world_from_object * (c - a)).as_dvec3());
            let area = cross.length() as f32 / 2.0;
            if area.is_normal() { (cross.normalize().as_vec3(), area) } else { (Vec3::ZERO, 0.0) }
        };
        let faces = (0..mesh.triangles().len()).map(face).collect();
        let mut surface = Self { mesh, world_from_object, faces, neighbours: vec![[None; 3]; mesh.triangles().len()] };
        surface.join_edges();
        surface
    }

    /// A triangle's corners in metres from the first corner of the triangle `origin`, which keeps them precise.
    pub fn corners(&self, triangle: u32, origin: u32) -> [Vec3; 3] {
        let origin = self.mesh.triangle_positions(origin as usize)[0];
        self.mesh.triangle_positions(triangle as usize).map(|position| self.world_from_object * (position - origin))
    }

    fn join_edges(&mut self) {
        let mut first_at = FxHashMap::with_capacity_and_hasher(self.mesh.positions.len(), Default::default());
        // Adding zero turns −0 into 0.
        let weld = |(position, index): (&Vec3, u32)| {
            *first_at.entry((*position + 0.0).to_array().map(f32::to_bits)).or_insert(index)
        };
        let welded: Vec<u32> = self.mesh.positions.iter().zip(0..).map(weld).collect();
        let ends = |corner: usize| [corner, next(corner)].map(|corner| welded[self.mesh.indices[corner] as usize]);

        let edge = |corner: usize| {
            let [from, to] = ends(corner);
            (u64::from(from.min(to)) << 32 | u64::from(from.max(to)), corner as u32)
        };
        let mut edges: Vec<_> = (0..3 * self.faces.len()).filter(|c| self.faces[c / 3].1 > 0.0).map(edge).collect();
        edges.par_sort_unstable();

        for around in edges.chunk_by(|a, b| a.0 == b.0) {
            for (i, &(_, own)) in around.iter().enumerate() {
                let own = own as usize;
                let is_free = |corner: usize| self.neighbours[corner / 3][corner % 3].is_none();
                let fits = |&other: &usize| {
                    is_free(own) && is_free(other) && ends(own)[0] == ends(other)[1] && self.is_smooth(own, other)
                };
                if let Some(other) = around[i + 1..].iter().take(PARTNERS_TRIED).map(|edge| edge.1 as usize).find(fits)
                {
                    self.neighbours[own / 3][own % 3] = Some(other as u32 / 3);
                    self.neighbours[other / 3][other % 3] = Some(own as u32 / 3);
                }
            }
        }
    }

    /// Whether shading is continuous across the edge that starts at these two corners, in opposite directions.
    fn is_smooth(&self, one: usize, other: usize) -> bool {
        let bend = self.faces[one / 3].0.dot(self.faces[other / 3].0);
        if self.mesh.normals.is_empty() {
            return bend > CREASE;
        }
        let normal = |corner: usize| self.mesh.normals[self.mesh.indices[corner] as usize];
        let agree = |a: usize, b: usize| normal(a) == normal(b) || normal(a).dot(normal(b)) > CREASE;
        bend > 0.0 && agree(one, next(other)) && agree(next(one), other)
    }
}

/// The next corner of the same triangle.
fn next(corner: usize) -> usize {
    if corner % 3 == 2 { corner - 2 } else { corner + 1 }
}
