//! What a drawing adds to a solid: its edges, its outline and its cut face. All are in world space.

use moodroom_renderer::{
    assets::{Mesh, Placed, Topology},
    glam::{Vec2, Vec3},
};
use std::collections::{BTreeMap, HashMap};

/// Faces whose normals are further apart, in radians, meet at an edge.
const CREASE: f32 = 0.5;

/// A shape's triangles, with one vertex wherever corners meet.
pub fn welded(placed: &Placed) -> Mesh {
    let (mut solid, mut seen) = (Mesh::default(), HashMap::new());
    for &index in placed.mesh.triangles().as_flattened() {
        // Adding zero turns −0 into 0.
        let position = placed.world_from_object.transform_point3(placed.mesh.positions[index as usize]) + 0.0;
        solid.indices.push(*seen.entry(position.to_array().map(f32::to_bits)).or_insert_with(|| {
            solid.positions.push(position);
            solid.positions.len() as u32 - 1
        }));
    }
    if placed.world_from_object.matrix3.determinant() < 0.0 {
        solid.indices.reverse();
    }
    solid
}

/// Each triangle that has an area, with its normal.
fn faces(solid: &Mesh) -> impl Iterator<Item = ([u32; 3], Vec3)> {
    solid.triangles().iter().filter_map(|&corners| {
        let [a, b, c] = corners.map(|index| solid.positions[index as usize]);
        Some((corners, (b - a).cross(c - a).try_normalize()?))
    })
}

/// Lines along creases and open borders.
pub fn edges(solid: &Mesh) -> Mesh {
    let mut sides = BTreeMap::<_, Vec<Vec3>>::new();
    for ([a, b, c], normal) in faces(solid) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            sides.entry([from.min(to), from.max(to)]).or_default().push(normal);
        }
    }
    sides.retain(|_, normals| !matches!(normals[..], [one, other] if one.dot(other) > CREASE.cos()));
    Mesh { topology: Topology::Lines, ..Mesh::new(solid.positions.clone(), sides.into_keys().flatten().collect()) }
}

/// The solid inside out, with smooth normals. Swollen along them, it shows only around the solid's rim.
pub fn hull(solid: &Mesh) -> Mesh {
    let mut normals = vec![Vec3::ZERO; solid.positions.len()];
    for ([a, b, c], normal) in faces(solid) {
        for corner in [[a, b, c], [b, c, a], [c, a, b]] {
            let [at, next, last] = corner.map(|index| solid.positions[index as usize]);
            normals[corner[0] as usize] += normal * (next - at).angle_between(last - at);
        }
    }
    let normals = normals.into_iter().map(Vec3::normalize_or_zero).collect();
    Mesh { normals, ..Mesh::new(solid.positions.clone(), solid.indices.iter().rev().copied().collect()) }
}

/// The face that the plane at `z` cuts from a closed solid, and the lines around it.
pub fn section(solid: &Mesh, z: f32) -> [Mesh; 2] {
    let crossing = |[from, to]: [Vec3; 2]| {
        // From the same end in both of an edge's triangles, so that they agree exactly.
        let (behind, ahead) = if from.z <= z { (from, to) } else { (to, from) };
        (behind.z <= z && ahead.z > z).then(|| behind.lerp(ahead, (z - behind.z) / (ahead.z - behind.z)).truncate())
    };
    let segment = |triangle| {
        let [a, b, c] = solid.triangle_positions(triangle);
        let mut ends = [[a, b], [b, c], [c, a]].into_iter().filter_map(crossing);
        ends.next().zip(ends.next()).map(|(one, other)| if one.y < other.y { [one, other] } else { [other, one] })
    };
    let border: Vec<_> = (0..solid.triangles().len()).filter_map(segment).collect();
    let mesh = |topology, points: &[Vec2]| Mesh {
        topology,
        ..Mesh::new(points.iter().map(|point| point.extend(z)).collect(), (0..points.len() as u32).collect())
    };
    [mesh(Topology::Triangles, &fill(border.clone())), mesh(Topology::Lines, border.as_flattened())]
}

/// Triangles inside a border of rising segments: between any two heights, every other gap is inside.
fn fill(mut waiting: Vec<[Vec2; 2]>) -> Vec<Vec2> {
    let mut heights: Vec<_> = waiting.as_flattened().iter().map(|end| end.y).collect();
    heights.sort_by(f32::total_cmp);
    heights.dedup();
    waiting.sort_by(|a, b| b[0].y.total_cmp(&a[0].y));
    let (mut crossing, mut corners) = (Vec::new(), Vec::new());
    for &[low, high] in heights.array_windows() {
        crossing.extend(std::iter::from_fn(|| waiting.pop_if(|[start, _]| start.y <= low)));
        crossing.retain(|[_, end]| end.y >= high);
        let within = |[start, end]: [Vec2; 2]| [low, high].map(|y| start.lerp(end, (y - start.y) / (end.y - start.y)));
        let mut sides: Vec<_> = crossing.iter().copied().map(within).collect();
        sides.sort_by(|a, b| (a[0].x + a[1].x).total_cmp(&(b[0].x + b[1].x)));
        for [left, right] in sides.as_chunks().0 {
            corners.extend([left[0], right[0], right[1], left[0], right[1], left[1]]);
        }
    }
    corners
}
