//! Turns a file's default scene into objects.

use super::{
    Origin, census, clips,
    error::{Result, lookup},
    file::File,
    habits::Habits,
    nodes::{self, Visit},
    parts::{Part, Parts},
    schema::{self, LightChoice, Lights, Variants, Visibility},
};
use crate::{Content, LightMode, Object, ObjectId, Scene, Shape, Transform, animation::Driven, variants::Outfit};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// About what the scene takes for one object.
const OBJECT_BYTES: usize = 400;

/// What a file's nodes became.
pub(super) struct Imported {
    /// Each node's object, if it is in the default scene.
    pub nodes: Vec<Option<ObjectId>>,
    /// Each node's place in an order that has parents first.
    pub order: Vec<usize>,
    /// Each node's shapes, in order of instance and then of primitive.
    shapes: Vec<Vec<(Origin, ObjectId)>>,
}

impl Imported {
    pub fn shapes_of(&self, node: usize) -> &[(Origin, ObjectId)] {
        self.shapes.get(node).map_or(&[], Vec::as_slice)
    }

    pub fn shape_at(&self, Origin { node, primitive, instance }: Origin) -> Option<ObjectId> {
        let shapes = self.shapes_of(node);
        let found = shapes.binary_search_by_key(&(instance, primitive), |(it, _)| (it.instance, it.primitive));
        Some(shapes[found.ok()?].1)
    }
}

/// Adds the file's default scene under `root`, or makes it the whole of an empty scene. If that fails, only objects
/// under `root` are left behind.
pub(super) fn import(file: &File, scene: &mut Scene, root: Option<ObjectId>) -> Result<()> {
    let mut parts = Parts::default();
    add_all(file, scene, root, &mut parts).inspect_err(|_| parts.remove(scene))
}

fn add_all(file: &File, scene: &mut Scene, root: Option<ObjectId>, parts: &mut Parts) -> Result<()> {
    let document = &file.document;
    let visits = nodes::walk(document)?;
    census::admit(document, &visits)?;
    parts.add(file, scene, visits.iter().filter_map(|visit| Some(document.nodes[visit.node].mesh?.0)))?;

    let mut builder = Builder::new(file, parts, root)?;
    for (order, visit) in visits.iter().enumerate() {
        builder.imported.order[visit.node] = order;
        builder.add_node(scene, visit).map_err(|fault| fault.within("node", visit.node))?;
    }
    let Builder { imported, outfits, .. } = builder;
    bind_skins(file, scene, &visits, &imported)?;
    let read_clip =
        |(index, clip)| clips::read(file, clip, &imported).map_err(|fault| fault.within("animation", index));
    let animations = document.animations.iter().enumerate().map(read_clip).collect::<Result<Vec<_>>>()?;
    let Variants { variants } = document.extensions.get(schema::VARIANTS)?.unwrap_or_default();

    scene.animations.extend(animations);
    scene.variants.add(variants.into_iter().map(|variant| variant.name), outfits);
    if root.is_none() {
        scene.origins.extend(imported.shapes.iter().flatten().map(|&(origin, id)| (id, origin)));
        read_own_extensions(file, scene, &imported)?;
    }
    Ok(())
}

/// Reads what moodroom itself wrote. That describes a whole scene, so it is left out of a file that joins another.
fn read_own_extensions(file: &File, scene: &mut Scene, imported: &Imported) -> Result<()> {
    super::paint::read(file, scene, imported)?;
    super::look::read(file, scene)?;
    super::baked_light::read(file, scene, imported)
}

struct Builder<'a> {
    file: &'a File<'a>,
    parts: &'a Parts,
    root: Option<ObjectId>,
    lights: Vec<schema::Light>,
    /// The nodes that an animation moves, and the descendants of those that were visited.
    moving: FxHashSet<usize>,
    morphing: FxHashSet<usize>,
    imported: Imported,
    outfits: Vec<Outfit>,
}

impl<'a> Builder<'a> {
    fn new(file: &'a File, parts: &'a Parts, root: Option<ObjectId>) -> Result<Self> {
        let document = &file.document;
        let Lights { lights } = document.extensions.get(schema::LIGHTS)?.unwrap_or_default();
        let (mut moving, mut morphing) = (FxHashSet::default(), FxHashSet::default());
        for (node, driven) in document.animations.iter().flat_map(|clip| &clip.channels).filter_map(clips::driven) {
            if driven == Driven::MorphWeights { &mut morphing } else { &mut moving }.insert(node);
        }
        let count = document.nodes.len();
        let imported = Imported { nodes: vec![None; count], order: vec![0; count], shapes: vec![Vec::new(); count] };
        Ok(Self { file, parts, root, lights, moving, morphing, imported, outfits: Vec::new() })
    }

    /// A node that holds one thing becomes that thing. One that holds more becomes a group of them.
    fn add_node(&mut self, scene: &mut Scene, &Visit { node: index, parent }: &Visit) -> Result<()> {
        let document = &self.file.document;
        let node = &document.nodes[index];
        if parent.is_some_and(|parent| self.moving.contains(&parent)) {
            self.moving.insert(index);
        }
        let (moves, habits) = (self.moving.contains(&index), Habits::read(node)?);
        let Visibility { visible } = node.extensions.get(schema::VISIBILITY)?.unwrap_or_default();
        let mut parent = parent.map_or(self.root, |parent| self.imported.nodes[parent]);
        let (mut transform, first_turn) = nodes::transform(node)?;
        if let Some(rotation) = first_turn {
            parent = Some(scene.add(Object { parent, transform, ..Object::new(Content::Group) }));
            transform = Transform { rotation, ..Transform::IDENTITY };
        }
        let mut object = Object {
            name: node.name.clone().unwrap_or_default(),
            parent,
            transform,
            visible: visible.unwrap_or(true),
            movable: moves || habits.movable,
            content: Content::Group,
        };

        let mut fixtures = Vec::new();
        if let Some(camera) = node.camera {
            fixtures.push(Content::Camera(nodes::camera(document, camera.0)?));
        }
        if let Some(LightChoice { light }) = node.extensions.get(schema::LIGHTS)? {
            let mut light = habits.given_to(nodes::light(lookup(&self.lights, "light", light.0)?)?);
            light.mode = if moves { LightMode::Live } else { light.mode };
            fixtures.push(Content::Light(light));
        }
        let parts = node.mesh.map_or(&[][..], |mesh| &self.parts.of_mesh[&mesh.0]);
        let instances = nodes::instances(self.file, node)?;
        let deforms = node.skin.is_some() || self.morphing.contains(&index);
        let mesh = node.mesh.map(|mesh| &document.meshes[mesh.0]);
        let weights = node.weights.as_ref().or(mesh.map(|mesh| &mesh.weights)).map_or(&[][..], Vec::as_slice);
        let shape = |&Part { look: (mesh, material), .. }: &Part| {
            let (morph_weights, casts_shadow) = (weights.to_vec(), !habits.shadowless);
            Content::Shape(Shape { mesh, material, casts_shadow, skin: None, morph_weights, ornament: None })
        };

        let is_single = fixtures.len() + parts.len() == 1 && instances.is_none();
        if is_single {
            object.movable |= deforms;
            object.content = fixtures.pop().unwrap_or_else(|| shape(&parts[0]));
        }
        let id = scene.add(object);
        self.imported.nodes[index] = Some(id);
        let child = |content| Object { parent: Some(id), ..Object::new(content) };
        for fixture in fixtures {
            scene.add(child(fixture));
        }
        let name = mesh.and_then(|mesh| mesh.name.as_deref()).unwrap_or_default();
        for (instance, &transform) in instances.as_deref().unwrap_or(&[Transform::IDENTITY]).iter().enumerate() {
            for part in parts {
                self.file
                    .spend(1, OBJECT_BYTES + name.len() + size_of_val(weights) + size_of_val(&part.variants[..]))?;
                let as_child = || Object { movable: deforms, ..child(shape(part)).named(name).at(transform) };
                let object = if is_single { id } else { scene.add(as_child()) };
                self.imported.shapes[index].push((Origin { node: index, primitive: part.primitive, instance }, object));
                if !part.variants.is_empty() {
                    self.outfits.push(Outfit { object, own: part.look, variants: part.variants.clone() });
                }
            }
        }
        Ok(())
    }
}

/// Joints may come after the shapes that they bend, so skins wait for every node.
fn bind_skins(file: &File, scene: &mut Scene, visits: &[Visit], imported: &Imported) -> Result<()> {
    let (mut skins, mut bindings) = (FxHashMap::default(), Vec::new());
    for &Visit { node, .. } in visits {
        let Some(index) = file.document.nodes[node].skin else { continue };
        let skin = match skins.get(&index) {
            Some(skin) => Arc::clone(skin),
            None => Arc::new(nodes::skin(file, index.0, &imported.nodes)?),
        };
        bindings.extend(imported.shapes_of(node).iter().map(|&(_, id)| (id, skin.clone())));
        skins.insert(index, skin);
    }
    scene.edit_each(bindings, |object, skin| {
        if let Some(shape) = object.as_shape_mut() {
            shape.skin = Some(skin);
        }
    });
    Ok(())
}
