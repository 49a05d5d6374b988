//! Meshes made from a formula, centred on the origin.

use crate::Mesh;
use glam::{Affine3A, Vec2, Vec3};
use std::f32::consts::{PI, TAU};

impl Mesh {
    /// A sheet of `cells` quads. `place` gives the position and the normal at each UV; seen from the front, u runs
    /// right and v runs down.
    pub fn grid(cells: [u32; 2], place: impl Fn(Vec2) -> (Vec3, Vec3)) -> Self {
        let [columns, rows] = cells.map(|count| count.max(1));
        let uv = |column: u32, row: u32| Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
        let uvs: Vec<Vec2> = (0..=rows).flat_map(|row| (0..=columns).map(move |column| uv(column, row))).collect();
        let (positions, normals) = uvs.iter().map(|&uv| place(uv)).unzip();
        let stride = columns + 1;
        let indices = (0..rows)
            .flat_map(|row| (0..columns).map(move |column| row * stride + column))
            .flat_map(|first| [0, stride, 1, 1, stride, stride + 1].map(|step| first + step))
            .collect();
        Self { indices, positions, normals, uvs: [uvs, Vec::new()], ..Self::default() }
    }

    /// A rectangle that faces +y, `size` along x and z.
    pub fn plane(size: Vec2) -> Self {
        Self::grid([1, 1], |uv| (Vec3::new((uv.x - 0.5) * size.x, 0.0, (uv.y - 0.5) * size.y), Vec3::Y))
    }

    /// A box with sharp edges. Each face shows the whole texture.
    pub fn cuboid(size: Vec3) -> Self {
        let mut mesh = Self::default();
        for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            let down = if normal.y == 0.0 { Vec3::NEG_Y } else { Vec3::Z };
            let right = normal.cross(down);
            let face = |uv: Vec2| ((normal / 2.0 + right * (uv.x - 0.5) + down * (uv.y - 0.5)) * size, normal);
            mesh.append(&Self::grid([1, 1], face), &Affine3A::IDENTITY);
        }
        mesh
    }

    /// A smooth ball, with `sectors` around its equator and `stacks` from pole to pole.
    pub fn sphere(radius: f32, sectors: u32, stacks: u32) -> Self {
        let mut mesh = Self::grid([sectors.max(3), stacks.max(2)], |uv| {
            // Exact at the seam and the poles, so that the surface closes.
            let (around, ring) = ((uv.x.fract() * TAU).sin_cos(), (uv.y.min(1.0 - uv.y) * PI).sin());
            let normal = Vec3::new(around.0 * ring, (uv.y * PI).cos(), around.1 * ring);
            (normal * radius, normal)
        });
        let has_area = |[a, b, c]: [Vec3; 3]| a != b && b != c && c != a;
        let kept = (0..mesh.triangles().len()).filter(|&triangle| has_area(mesh.triangle_positions(triangle)));
        mesh.indices = kept.flat_map(|triangle| mesh.triangles()[triangle]).collect();
        mesh
    }

    /// Adds a moved copy of `other`'s positions, normals, UVs and colours. Both meshes must have the same of these.
    pub fn append(&mut self, other: &Self, here_from_other: &Affine3A) {
        let (first_vertex, first_index) = (self.positions.len() as u32, self.indices.len());
        self.indices.extend(other.indices.iter().map(|index| first_vertex + index));
        if here_from_other.matrix3.determinant() < 0.0 {
            self.indices[first_index..].reverse();
        }
        let for_normals = here_from_other.matrix3.inverse().transpose();
        self.positions.extend(other.positions.iter().map(|&position| here_from_other.transform_point3(position)));
        self.normals.extend(other.normals.iter().map(|&normal| (for_normals * normal).normalize_or_zero()));
        self.uvs.iter_mut().zip(&other.uvs).for_each(|(own, added)| own.extend(added));
        self.colors.extend(&other.colors);
    }
}
