//! Named sets of materials for one model, such as a sofa's fabrics.

use crate::{MaterialId, MeshId, ObjectId, Scene};
use std::sync::Arc;

/// How one shape looks in each variant. A material may need other UVs, so each comes with its mesh.
#[derive(Debug)]
pub(crate) struct Outfit {
    pub object: ObjectId,
    pub own: (MeshId, MaterialId),
    /// By index into its file's names.
    pub variants: Vec<(usize, (MeshId, MaterialId))>,
}

/// The variants of one file.
#[derive(Debug)]
struct Wardrobe {
    names: Vec<String>,
    outfits: Vec<Outfit>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Variants(Vec<Arc<Wardrobe>>);

impl Variants {
    pub fn add(&mut self, names: impl Iterator<Item = String>, outfits: Vec<Outfit>) {
        let names: Vec<_> = names.collect();
        self.0.extend((!names.is_empty()).then(|| Arc::new(Wardrobe { names, outfits })));
    }

    /// Adds another scene's variants, given what its objects and looks have become in this one.
    #[cfg(feature = "prefabs")]
    pub fn add_copy(
        &mut self,
        other: &Self,
        object: impl Fn(ObjectId) -> ObjectId,
        look: impl Fn((MeshId, MaterialId)) -> (MeshId, MaterialId),
    ) {
        let copy = |outfit: &Outfit| Outfit {
            object: object(outfit.object),
            own: look(outfit.own),
            variants: outfit.variants.iter().map(|&(index, worn)| (index, look(worn))).collect(),
        };
        for wardrobe in &other.0 {
            self.add(wardrobe.names.iter().cloned(), wardrobe.outfits.iter().map(copy).collect());
        }
    }
}

impl Scene {
    /// The names of the material variants of every file that was loaded, each once.
    pub fn variants(&self) -> impl Iterator<Item = &str> {
        let mut seen = std::collections::HashSet::new();
        self.variants.0.iter().flat_map(|file| &file.names).map(String::as_str).filter(move |&name| seen.insert(name))
    }

    /// Gives shapes the materials of the variant of this name. Returns whether there is one.
    pub fn select_variant(&mut self, name: &str) -> bool {
        let mut exists = false;
        for wardrobe in self.variants.0.clone() {
            if let Some(variant) = wardrobe.names.iter().position(|known| known == name) {
                self.dress(&wardrobe, Some(variant));
                exists = true;
            }
        }
        exists
    }

    /// Gives shapes that have variants the materials that they were loaded with.
    pub fn clear_variant(&mut self) {
        self.variants.0.clone().iter().for_each(|wardrobe| self.dress(wardrobe, None));
    }

    fn dress(&mut self, wardrobe: &Wardrobe, variant: Option<usize>) {
        self.edit_each(wardrobe.outfits.iter().map(|outfit| (outfit.object, outfit)), |object, outfit| {
            let chosen = outfit.variants.iter().find(|&&(index, _)| Some(index) == variant);
            if let Some(shape) = object.as_shape_mut() {
                (shape.mesh, shape.material) = chosen.map_or(outfit.own, |&(_, look)| look);
            }
        });
    }
}
