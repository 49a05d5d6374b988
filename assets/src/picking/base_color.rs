//! The colour and alpha at a point on a surface.

use crate::{Image, ImageId, Mapping, Material, Mesh, Scene, Slot, Texture};
use glam::{Vec2, Vec3, Vec4};
use std::sync::Arc;

/// A material's base colour, with its image looked up.
#[derive(Clone, Debug)]
pub struct BaseColor {
    factor: Vec4,
    texture: Option<(Texture, Arc<Image>)>,
}

impl BaseColor {
    /// That of one of the scene's materials.
    pub fn of(scene: &Scene, material: &Material) -> Self {
        let with_image = |&texture: &Texture| Some((texture, scene.image(texture.image)?.clone()));
        Self { factor: material.base_color, texture: material.textures.get(&Slot::BaseColor).and_then(with_image) }
    }

    /// The linear colour and alpha at a point of one of a mesh's triangles, with its vertex colours. A texture that is
    /// not mapped by UVs is left out.
    pub fn at(&self, mesh: &Mesh, triangle: usize, barycentrics: Vec3) -> Vec4 {
        let [a, b, c] = mesh.triangles()[triangle].map(|index| index as usize);
        let tint = |i: usize| mesh.colors.get(i).copied().unwrap_or(Vec4::ONE);
        let tint = tint(a) + (tint(b) - tint(a)) * barycentrics.y + (tint(c) - tint(a)) * barycentrics.z;
        let textured = self.texture.as_ref().map_or(Vec4::ONE, |(texture, image)| {
            let uvs = match texture.mapping {
                Mapping::Uv => &mesh.uvs[0],
                Mapping::SecondUv => &mesh.uvs[1],
                Mapping::World | Mapping::Screen => return Vec4::ONE,
            };
            let [a, b, c] = [a, b, c].map(|i| uvs.get(i).copied().unwrap_or(Vec2::ZERO));
            texture.sample(image, a * barycentrics.x + b * barycentrics.y + c * barycentrics.z, true)
        });
        self.factor * tint * textured
    }

    pub(super) fn image(&self) -> Option<ImageId> {
        self.texture.as_ref().map(|(texture, _)| texture.image)
    }
}
