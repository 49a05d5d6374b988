//! Adds to a scene the meshes, materials and images that a file's nodes use, each once and decoded in parallel.

use super::{
    census,
    error::{Result, invalid, lookup},
    file::File,
    images::Encoded,
    materials::{self, Draft, UvSets},
    meshes,
    schema::{self, Attributes, Draco, Primitive, VariantMappings, Whole},
    specular_glossiness::Converter,
};
use crate::{Image, ImageId, MaterialId, Mesh, MeshId, Scene, Texture};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::HashMap, hash::Hash};

/// A mesh with a material.
pub(super) type Look = (MeshId, MaterialId);

/// A primitive that has something to draw.
pub(super) struct Part {
    pub primitive: usize,
    pub look: Look,
    /// How it looks in each variant that changes it.
    pub variants: Vec<(usize, Look)>,
}

/// What was added.
#[derive(Default)]
pub(super) struct Parts {
    /// By the index of the file's mesh.
    pub of_mesh: FxHashMap<usize, Vec<Part>>,
    meshes: Vec<MeshId>,
    materials: Vec<MaterialId>,
    images: Vec<ImageId>,
    converter: Converter,
}

/// Work to be done once for each distinct key.
struct Jobs<K, T> {
    by_key: HashMap<K, usize>,
    list: Vec<T>,
}

impl<K, T> Default for Jobs<K, T> {
    fn default() -> Self {
        Self { by_key: HashMap::new(), list: Vec::new() }
    }
}

impl<K: Hash + Eq, T> Jobs<K, T> {
    fn add(&mut self, key: K, job: impl FnOnce() -> Result<T>) -> Result<usize> {
        let index = *self.by_key.entry(key).or_insert(self.list.len());
        if index == self.list.len() {
            self.list.push(job()?);
        }
        Ok(index)
    }
}

type MeshKey<'a> = (&'a Attributes, [Option<Whole>; 2], &'a [Attributes], Option<Draco>, UvSets);

/// Everything to decode. Jobs refer to each other by their places in these lists.
#[derive(Default)]
struct Plan<'a> {
    meshes: Jobs<MeshKey<'a>, (usize, &'a Primitive, UvSets)>,
    materials: Jobs<Option<Whole>, Draft>,
    images: Jobs<(&'a Option<String>, Option<Whole>), usize>,
}

impl<'a> Plan<'a> {
    /// The jobs for a primitive's mesh and for a material on it.
    fn add(
        &mut self,
        file: &'a File,
        mesh: usize,
        primitive: &'a Primitive,
        material: Option<Whole>,
    ) -> Result<[usize; 2]> {
        let material = self.materials.add(material, || {
            let mut draft = materials::read(&file.document, material.map(|index| index.0))?;
            for (_, index, _) in &mut draft.textures {
                let image = lookup(&file.document.images, "image", *index)?;
                *index = self.images.add((&image.uri, image.buffer_view), || Ok(*index))?;
            }
            Ok(draft)
        })?;
        let uv_sets = self.materials.list[material].uv_sets;
        let draco = primitive.extensions.get(schema::DRACO)?;
        let key = (&primitive.attributes, [primitive.indices, primitive.mode], &primitive.targets[..], draco, uv_sets);
        Ok([self.meshes.add(key, || Ok((mesh, primitive, uv_sets)))?, material])
    }

    fn decode(&self, file: &File) -> Result<(Vec<Image>, Vec<Mesh>)> {
        let mesh = |&(index, primitive, uv_sets): &(usize, &Primitive, UvSets)| {
            meshes::read(file, primitive, uv_sets).map_err(|fault| fault.within("mesh", index))
        };
        file.afford(self.meshes.list.iter().map(|(_, primitive, _)| census::bytes(&file.document, primitive)).sum())?;
        // All are paid for before any is decoded. They differ so much in cost that each is a job of its own.
        let encoded = self.images.list.par_iter().map(|&index| file.image(index)).collect::<Result<Vec<_>>>()?;
        let (images, meshes) = rayon::join(
            || encoded.into_par_iter().with_max_len(1).map(Encoded::decode).collect::<Result<_>>(),
            || self.meshes.list.par_iter().map(mesh).collect::<Result<_>>(),
        );
        Ok((images?, meshes?))
    }
}

impl Parts {
    /// Adds what these of the file's meshes need.
    pub fn add(&mut self, file: &File, scene: &mut Scene, used: impl Iterator<Item = usize>) -> Result<()> {
        let (mut plan, mut planned) = (Plan::default(), Vec::new());
        for mesh in used.filter(|&mesh| self.of_mesh.insert(mesh, Vec::new()).is_none()) {
            for (index, primitive) in lookup(&file.document.meshes, "mesh", mesh)?.primitives.iter().enumerate() {
                let own = plan.add(file, mesh, primitive, primitive.material)?;
                let VariantMappings { mappings } = primitive.extensions.get(schema::VARIANTS)?.unwrap_or_default();
                let mut variants = Vec::new();
                for mapping in mappings {
                    let jobs = plan.add(file, mesh, primitive, Some(mapping.material))?;
                    variants.extend(mapping.variants.iter().map(|variant| (variant.0, jobs)));
                }
                planned.push((mesh, index, own, variants));
            }
        }
        let (images, meshes) = plan.decode(file)?;
        self.images.extend(images.into_iter().map(|image| scene.add_image(image)));
        for (mesh, &(index, ..)) in meshes.into_iter().zip(&plan.meshes.list) {
            self.meshes.push(scene.add_mesh(mesh).map_err(|cause| invalid(cause).within("mesh", index))?);
        }
        self.add_materials(file, scene, plan.materials.list)?;

        let look = |[mesh, material]: [usize; 2]| (self.meshes[mesh], self.materials[material]);
        for (mesh, primitive, own, variants) in planned {
            if scene.mesh(look(own).0).is_some_and(|mesh| !mesh.indices.is_empty()) {
                let variants = variants.into_iter().map(|(variant, jobs)| (variant, look(jobs))).collect();
                self.of_mesh.entry(mesh).or_default().push(Part { primitive, look: look(own), variants });
            }
        }
        Ok(())
    }

    fn add_materials(&mut self, file: &File, scene: &mut Scene, drafts: Vec<Draft>) -> Result<()> {
        let mut still_used = FxHashSet::default();
        for Draft { mut material, textures, specular_glossiness, .. } in drafts {
            let bind = |(slot, image, texture): (_, usize, _)| (slot, Texture { image: self.images[image], ..texture });
            material.textures.extend(textures.into_iter().map(bind));
            if let Some(factors) = specular_glossiness {
                self.converter.convert(file, scene, factors, &mut material)?;
            }
            still_used.extend(material.textures.values().map(|texture| texture.image));
            self.materials.push(scene.add_material(material));
        }
        self.images.iter().filter(|image| !still_used.contains(image)).for_each(|&image| scene.remove_image(image));
        Ok(())
    }

    /// Takes it all out of the scene again.
    pub fn remove(self, scene: &mut Scene) {
        self.meshes.into_iter().for_each(|mesh| scene.remove_mesh(mesh));
        self.materials.into_iter().for_each(|material| scene.remove_material(material));
        self.images.into_iter().chain(self.converter.images()).for_each(|image| scene.remove_image(image));
    }
}
