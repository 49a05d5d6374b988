//! Turns placed prefabs into objects, with one mesh for each of an object's materials.

use super::{
    materials::add_materials,
    noise::rng_for,
    plan::{Form, Layout, Library, Part, Placement, PlanError, named},
};
use fastrand::Rng;
use glam::{Affine3A, Vec3};
use moodroom_assets::{Content, Mesh, Object, Scene};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Adds the layout's objects. One of several materials is a group, whose children are named "OBJECT/MATERIAL".
pub fn furnish(scene: &mut Scene, layout: &Layout, library: &Library) -> Result<(), PlanError> {
    let assemble = || layout.objects.par_iter().map(|placement| Assembly::of(placement, library)).collect();
    let (materials, assemblies): (_, Result<Vec<_>, _>) = rayon::join(|| add_materials(scene, library), assemble);
    let materials = materials?;

    let mut places = BTreeMap::new();
    for (Placement { name, on, movable, part }, assembly) in layout.objects.iter().zip(assemblies?) {
        let world_from_holder = on.as_ref().map_or(Ok(&Affine3A::IDENTITY), |on| named(&places, "object", on))?;
        let world_from_object = *world_from_holder * part.holder_from_part();
        places.insert(name.clone(), world_from_object);

        let mut shapes = Vec::new();
        for (material, mesh) in assembly.meshes {
            let shape = Object::shape(scene.add_mesh(mesh)?, *named(&materials, "material", material)?);
            shapes.push(shape.named(format!("{name}/{material}")));
        }
        let whole = if shapes.len() == 1 { shapes.remove(0) } else { Object::new(Content::Group) };
        let parent = Some(scene.add(Object { movable: *movable, ..whole.named(name).at(world_from_object) }));
        for shape in shapes {
            scene.add(Object { parent, ..shape });
        }
    }
    Ok(())
}

/// One object's meshes, by the name of their material.
struct Assembly<'a> {
    library: &'a Library,
    /// Seeded by the object's name, so that an edit to one object leaves the rest as they were.
    rng: Rng,
    meshes: BTreeMap<&'a str, Mesh>,
}

/// What a part takes from the prefab that holds it.
#[derive(Clone, Copy)]
struct Holder<'a> {
    object_from_holder: Affine3A,
    material: &'a str,
    color: Option<&'a String>,
}

impl<'a> Assembly<'a> {
    fn of(Placement { name, part, .. }: &'a Placement, library: &'a Library) -> Result<Self, PlanError> {
        let mut assembly = Self { library, rng: rng_for(name), meshes: BTreeMap::new() };
        let object_from_holder = part.holder_from_part().inverse();
        assembly.add(part, Holder { object_from_holder, material: "", color: None })?;
        Ok(assembly)
    }

    fn add(&mut self, part: &'a Part, holder: Holder<'a>) -> Result<(), PlanError> {
        let library = self.library;
        let material = part.material.as_deref().unwrap_or(holder.material);
        let has_color = library.materials.get(material).is_some_and(|finish| finish.color.is_some());
        let mut colors = part.colors.iter().cycle();
        for holder_from_copy in part.copies() {
            let object_from_copy = holder.object_from_holder * holder_from_copy;
            let color = colors.next().or(part.color.as_ref()).or(holder.color.filter(|_| !has_color));
            match &part.form {
                Form::Prefab { prefab } => {
                    for inner in named(&library.prefabs, "prefab", prefab)? {
                        self.add(inner, Holder { object_from_holder: object_from_copy, material, color })?;
                    }
                }
                Form::Shape(shape) => {
                    let tint = color.map_or(Ok(Vec3::ONE), |color| library.color(color))?.extend(1.0);
                    let mut mesh = shape.mesh(&mut self.rng);
                    mesh.colors.iter_mut().for_each(|color| *color *= tint);
                    self.meshes.entry(material).or_default().append(&mesh, &object_from_copy);
                }
            }
        }
        Ok(())
    }
}
