//! Materials, and the maps that they share.

use super::{
    noise::rng_for,
    plan::{Color, Library, PlanError, named},
};
use glam::{Affine2, Vec3};
use moodroom_assets::{Alpha, Material, MaterialId, Scene, Slot, Texture};
use rayon::prelude::*;
use serde::Deserialize;
use std::collections::BTreeMap;

/// A material as the data has it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finish {
    pub color: Option<Color>,
    roughness: f32,
    texture: Option<String>,
    /// Which of the texture's maps it reads beside the colour. Each costs a fetch at every pixel.
    #[serde(default)]
    maps: Vec<Map>,
    #[serde(default)]
    metal: bool,
    /// A leaf or a cloth: lit and seen on both sides, and cut out by the texture's alpha.
    #[serde(default)]
    thin: bool,
    /// In nits, of its own colour.
    #[serde(default)]
    glow: f32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Map {
    Normal,
    Roughness,
}

impl Finish {
    fn slots(&self) -> impl Iterator<Item = Slot> {
        let slot = |map: &Map| match map {
            Map::Normal => Slot::Normal,
            Map::Roughness => Slot::MetallicRoughness,
        };
        self.maps.iter().map(slot).chain([Slot::BaseColor])
    }

    fn untextured(&self, name: &str) -> Material {
        let color = self.color.map_or(Vec3::ONE, |color| color.0);
        Material {
            name: name.into(),
            roughness: self.roughness,
            metallic: self.metal.into(),
            emissive: color * self.glow,
            double_sided: self.thin,
            alpha: if self.thin { Alpha::Mask(0.5) } else { Alpha::Opaque },
            ..Material::matte(color)
        }
    }
}

/// Adds the library's materials, and gives their handles by name.
pub fn add_materials(scene: &mut Scene, library: &Library) -> Result<BTreeMap<String, MaterialId>, PlanError> {
    let drawn: BTreeMap<_, _> =
        library.textures.par_iter().map(|(name, swatch)| (name.clone(), swatch.draw(&mut rng_for(name)))).collect();
    let (mut images, mut materials) = (BTreeMap::new(), BTreeMap::new());
    for (name, finish) in &library.materials {
        let mut material = finish.untextured(name);
        if let Some(texture) = &finish.texture {
            let texels = named(&drawn, "texture", texture)?;
            let transform = Affine2::from_scale(texels.size.recip());
            for slot in finish.slots() {
                let image = *images.entry((texture, slot)).or_insert_with(|| scene.add_image(texels.map(slot)));
                material.textures.insert(slot, Texture { transform, ..image.into() });
            }
        }
        materials.insert(name.clone(), scene.add_material(material));
    }
    Ok(materials)
}
