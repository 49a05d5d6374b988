//! The part of a scene that a bake depends on, besides its lights.

use crate::{Alpha, Placed, Scene, Slot, light::coarse};
use bytemuck::cast_slice;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// The textures that decide what a surface does to light.
const BAKED_SLOTS: [Slot; 4] = [Slot::BaseColor, Slot::MetallicRoughness, Slot::Emissive, Slot::Transmission];

impl Placed<'_> {
    /// Whether it is one of the [still shapes](Scene::still_shapes).
    pub fn is_still(&self) -> bool {
        let Self { shape, mesh, movable, .. } = self;
        !movable && shape.skin.is_none() && mesh.morph_targets.is_empty() && !mesh.triangles().is_empty()
    }
}

impl Scene {
    /// The shapes that are baked: those of triangles that are neither movable, skinned nor morphed.
    pub fn still_shapes(&self) -> impl Iterator<Item = Placed<'_>> {
        self.shapes().filter(Placed::is_still)
    }

    /// A hash of the [still shapes](Self::still_shapes)' triangles, places and materials. It is the same on every
    /// machine, and however vertices are shared.
    pub fn surfaces_fingerprint(&self) -> u64 {
        let (mut hash, mut of_meshes, mut of_images) = (Xxh3::new(), FxHashMap::default(), FxHashMap::default());
        for Placed { shape, mesh, material, world_from_object, .. } in self.still_shapes() {
            let of_mesh = *of_meshes.entry(shape.mesh).or_insert_with(|| {
                let corners = || mesh.indices.iter().map(|&index| index as usize);
                let positions: Vec<_> = corners().map(|index| mesh.positions[index]).collect();
                let colors: Vec<_> = corners().map_while(|index| mesh.colors.get(index).copied()).collect();
                xxh3_64(cast_slice(&positions)) ^ xxh3_64(cast_slice(&colors))
            });
            hash.update(&of_mesh.to_le_bytes());

            let alpha = match material.alpha {
                Alpha::Opaque => -1.0,
                Alpha::Blend => -2.0,
                Alpha::Mask(cutoff) => cutoff,
            };
            let mut numbers = vec![alpha, material.metallic, material.transmission, f32::from(material.double_sided)];
            numbers.extend(material.base_color.to_array().into_iter().chain(material.emissive.to_array()));
            numbers.extend(world_from_object.to_cols_array());
            for (slot, texture) in material.textures.iter().filter(|(slot, _)| BAKED_SLOTS.contains(slot)) {
                let texels =
                    || self.image(texture.image).map_or(0, |image| xxh3_64(cast_slice(image.for_one_use().texels())));
                hash.update(&of_images.entry(texture.image).or_insert_with(texels).to_le_bytes());
                numbers.extend(texture.transform.to_cols_array().into_iter().chain([f32::from(*slot as u8)]));
            }
            numbers.into_iter().for_each(|number| hash.update(&coarse(number)));
        }
        hash.digest()
    }
}
