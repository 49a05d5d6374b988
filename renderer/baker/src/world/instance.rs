//! One object that is baked: its triangles in the world, and what its surface does to light.

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A, Vec4};
use moodroom_assets::{
    Alpha, Image, Mapping, Material, Mesh, MeshId, ObjectId, PaintLayer, Placed, Sampler, Scene, Slot, Texture,
};
use std::sync::Arc;

/// No surface returns more of the light than this, so that bounces always die away.
const WHITEST: f32 = 0.98;

pub struct Instance {
    pub id: ObjectId,
    pub mesh_id: MeshId,
    pub mesh: Arc<Mesh>,
    pub material: Material,
    pub casts_shadow: bool,
    pub world_from_object: Affine3A,
    /// The world's number for its first triangle.
    pub first_triangle: u32,
    /// What is subtracted from world positions.
    centre: Vec3A,
    for_normals: Mat3A,
    is_mirrored: bool,
    images: Vec<(Slot, Texture, Arc<Image>)>,
    paint: Option<PaintLayer>,
}

/// A point on an instance.
#[derive(Clone, Copy)]
pub struct Point<'a> {
    pub instance: &'a Instance,
    /// Of the instance's mesh.
    pub triangle: usize,
    /// For [`Instance::corners`].
    pub weights: Vec3,
}

impl Instance {
    pub fn new(scene: &Scene, placed: &Placed, centre: Vec3A, first_triangle: u32) -> Self {
        // Rays average over many texels anyway, so filtering would only cost time.
        let unfiltered =
            |texture: &Texture| Texture { sampler: Sampler { nearest: true, ..texture.sampler }, ..*texture };
        let image = |(&slot, texture): (&Slot, &Texture)| {
            Some((slot, unfiltered(texture), scene.image(texture.image)?.clone()))
        };
        let Mat3A { x_axis, y_axis, z_axis } = placed.world_from_object.matrix3;
        let is_mirrored = placed.world_from_object.matrix3.determinant() < 0.0;
        // The cofactors, which unlike the inverse also serve an object that is scaled flat.
        let cofactors = Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
        Self {
            id: placed.id,
            mesh_id: placed.shape.mesh,
            mesh: placed.mesh.clone(),
            material: placed.material.clone(),
            casts_shadow: placed.shape.casts_shadow,
            world_from_object: placed.world_from_object,
            first_triangle,
            centre,
            for_normals: if is_mirrored { -cofactors } else { cofactors },
            is_mirrored,
            images: placed.material.textures.iter().filter_map(image).collect(),
            paint: scene.paint(placed.id).filter(|paint| paint.uvs.len() == placed.mesh.indices.len()).cloned(),
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.mesh.triangles().len()
    }

    /// A triangle's places in the mesh's indices, anticlockwise from the front even if the object is mirrored.
    pub fn corners(&self, triangle: usize) -> [usize; 3] {
        if self.is_mirrored { [0, 2, 1] } else { [0, 1, 2] }.map(|corner| 3 * triangle + corner)
    }

    pub fn positions(&self, triangle: usize) -> [Vec3A; 3] {
        let Affine3A { matrix3, translation } = self.world_from_object;
        let position = |corner: usize| Vec3A::from(self.mesh.positions[self.mesh.indices[corner] as usize]);
        self.corners(triangle).map(|corner| matrix3 * position(corner) + (translation - self.centre))
    }

    /// A triangle's normal, as long as its area.
    pub fn face(&self, triangle: usize) -> Vec3A {
        let [a, b, c] = self.mesh.triangle_positions(triangle).map(Vec3A::from);
        self.for_normals * (b - a).cross(c - a) / 2.0
    }

    /// The fastest that the normal turns along an edge of a triangle, in radians a metre. It is always finite.
    pub fn curvature(&self, triangle: usize) -> f32 {
        let (positions, normals) =
            (self.positions(triangle), Vec3::AXES.map(|weights| Point { instance: self, triangle, weights }.normal()));
        let along =
            |i: usize| normals[i].distance(normals[(i + 1) % 3]) / positions[i].distance(positions[(i + 1) % 3]);
        (0..3).map(along).fold(0.0, f32::max).min(1e6)
    }

    pub fn is_masked(&self) -> bool {
        matches!(self.material.alpha, Alpha::Mask(_))
    }

    pub fn is_translucent(&self) -> bool {
        self.material.alpha == Alpha::Blend || self.material.transmission > 0.0
    }

    pub fn glows(&self) -> bool {
        self.material.emissive.is_finite() && self.material.emissive.max_element() > 0.0
    }

    /// Whether it is a cut-out that is seen from both sides alike.
    pub fn is_foliage(&self) -> bool {
        self.is_masked() && self.material.double_sided
    }
}

impl Point<'_> {
    pub fn position(&self) -> Vec3A {
        let [a, b, c] = self.instance.positions(self.triangle);
        a + (b - a) * self.weights.y + (c - a) * self.weights.z
    }

    /// The unit normal of its triangle.
    pub fn face(&self) -> Vec3A {
        self.instance.face(self.triangle).normalize_or(Vec3A::Y)
    }

    /// The unit normal that it is shaded with.
    pub fn normal(&self) -> Vec3A {
        let smooth = self.attribute(&self.instance.mesh.normals).map(|n| self.instance.for_normals * Vec3A::from(n));
        let face = self.face();
        smooth.and_then(Vec3A::try_normalize).filter(|normal| normal.dot(face) > 0.0).unwrap_or(face)
    }

    /// A value that is given for each entry of the mesh's indices.
    pub fn of_corners(&self, values: &[Vec2]) -> Vec2 {
        let [a, b, c] = self.instance.corners(self.triangle).map(|corner| values[corner]);
        a * self.weights.x + b * self.weights.y + c * self.weights.z
    }

    /// The share of light that it returns, as a matte surface.
    pub fn albedo(&self) -> Vec3 {
        let paint = self.paint();
        let albedo = self.base_color().truncate() * (1.0 - self.metallic()) * (1.0 - paint.w) + paint.truncate();
        if albedo.is_finite() { albedo.clamp(Vec3::ZERO, Vec3::splat(WHITEST)) } else { Vec3::ZERO }
    }

    /// In nits.
    pub fn emission(&self) -> Vec3A {
        (self.instance.material.emissive.max(Vec3::ZERO) * self.texture(Slot::Emissive).truncate()).into()
    }

    pub fn is_cut_away(&self) -> bool {
        matches!(self.instance.material.alpha, Alpha::Mask(cutoff) if self.base_color().w < cutoff)
    }

    /// The share of a ray that it stops, and the colour of what passes. Glass does not bend rays.
    pub fn translucency(&self) -> (f32, Vec3A) {
        let (material, color) = (&self.instance.material, self.base_color().max(Vec4::ZERO).min(Vec4::ONE));
        let cover = if material.alpha == Alpha::Blend { color.w } else { 1.0 };
        let clear = material.transmission * self.texture(Slot::Transmission).x * (1.0 - self.metallic());
        let clear = if clear > 0.0 { clear.min(1.0) } else { 0.0 };
        (cover * (1.0 - clear), 1.0 - cover + cover * clear * Vec3A::from_vec4(color))
    }

    fn metallic(&self) -> f32 {
        let factor = self.instance.material.metallic;
        if factor > 0.0 { factor * self.texture(Slot::MetallicRoughness).z } else { 0.0 }
    }

    fn base_color(&self) -> Vec4 {
        let tint = self.attribute(&self.instance.mesh.colors).unwrap_or(Vec4::ONE);
        self.instance.material.base_color * tint * self.texture(Slot::BaseColor)
    }

    fn attribute<T>(&self, values: &[T]) -> Option<T>
    where
        T: Copy + std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>,
    {
        let [a, b, c] = self.instance.corners(self.triangle).map(|corner| self.instance.mesh.indices[corner] as usize);
        Some(*values.get(a)? * self.weights.x + values[b] * self.weights.y + values[c] * self.weights.z)
    }

    fn texture(&self, slot: Slot) -> Vec4 {
        let Some((_, texture, image)) = self.instance.images.iter().find(|image| image.0 == slot) else {
            return Vec4::ONE;
        };
        let uv = match texture.mapping {
            Mapping::Uv => self.attribute(&self.instance.mesh.uvs[0]),
            Mapping::SecondUv => self.attribute(&self.instance.mesh.uvs[1]),
            Mapping::World | Mapping::Screen => {
                // The strongest of the renderer's three projections: upright on walls, and mirrored from no side.
                let (at, face) = (self.position() + self.instance.centre, self.face());
                let axis = face.abs().max_position();
                let [u, v] = [[-at.z, -at.y], [at.x, at.z], [at.x, -at.y]][axis];
                Some(Vec2::new(u * face[axis].signum(), v))
            }
        };
        texture.sample(image, uv.filter(|uv| uv.is_finite()).unwrap_or_default(), slot.is_srgb())
    }

    /// Premultiplied colour, and cover.
    fn paint(&self) -> Vec4 {
        self.instance.paint.as_ref().map_or(Vec4::ZERO, |layer| layer.color_at(self.of_corners(&layer.uvs)))
    }
}
